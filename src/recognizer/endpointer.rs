//! Proposes where utterances are. DTW finds the word inside each proposal.

use std::ops::Range;

use crate::front_end::{Frame, frames_from_ms};

/// Longer speech is cut here, which bounds memory and work, unless some take is about as long.
pub const LONGEST_FRAMES: usize = frames_from_ms(12_000);
/// Kept on each side of the speech, for sounds too weak to be noticed.
pub const PADDING_FRAMES: usize = frames_from_ms(100);
/// The pause that ends a fluent utterance; the encoder's look-ahead must be quiet as well.
pub const FLUENT_PAUSE_FRAMES: usize = frames_from_ms(140);
/// A frame belongs to a burst if its speech probability is this share of the burst's highest, so
/// that a word half drowned in noise is still proposed.
const SHARE_OF_PEAK: f32 = 0.35;
const FAINTEST_SPEECH: f32 = 0.06;
/// Anything shorter is a click.
const FEWEST_SPEECH_FRAMES: f32 = 5.0;

/// Speech between two pauses.
#[derive(Clone, Debug, PartialEq)]
pub struct Burst {
    /// Counted from the start of the stream, without padding.
    pub frames: Range<usize>,
    /// The highest speech probability in it.
    pub peak: f32,
    /// The sum of the frames' speech probabilities.
    pub speech_frames: f32,
}

impl Burst {
    /// Whether it is more likely noise than speech.
    pub fn is_faint(&self) -> bool {
        self.peak < 0.6
    }
}

pub struct Endpointer {
    pause_frames: usize,
    pub longest_frames: usize,
    next_frame: usize,
    open: Option<Burst>,
}

impl Endpointer {
    /// A burst ends after `pause_frames` without speech.
    pub fn new(pause_frames: usize) -> Self {
        Self { pause_frames, longest_frames: LONGEST_FRAMES, next_frame: 0, open: None }
    }

    /// All bursts of a whole recording.
    pub fn bursts_of(frames: &[Frame]) -> Vec<Burst> {
        let mut endpointer = Self::new(FLUENT_PAUSE_FRAMES);
        let mut bursts: Vec<Burst> = frames.iter().filter_map(|frame| endpointer.push(frame)).collect();
        bursts.extend(endpointer.close());
        bursts
    }

    /// The burst that this frame shows to be over, if any.
    pub fn push(&mut self, frame: &Frame) -> Option<Burst> {
        let at = self.next_frame;
        self.next_frame += 1;
        let speech = frame.encoded.speech;
        let peak = self.open.as_ref().map_or(0.0, |burst| burst.peak);
        if speech > (SHARE_OF_PEAK * peak).max(FAINTEST_SPEECH) {
            // Beside this frame, all before it was background.
            self.open.take_if(|_| peak < SHARE_OF_PEAK * speech);
            let burst = self.open.get_or_insert(Burst { frames: at..at, peak, speech_frames: 0.0 });
            (burst.frames.end, burst.peak) = (at + 1, peak.max(speech));
            burst.speech_frames += speech;
        }
        let Range { start, end } = self.open.as_ref()?.frames;
        let paused = self.next_frame - end >= self.pause_frames && frame.encoded.speech_ahead < 0.5;
        if paused || self.next_frame - start >= self.longest_frames { self.close() } else { None }
    }

    /// Ends the burst under way, as at the end of a stream.
    pub fn close(&mut self) -> Option<Burst> {
        self.open.take().filter(|burst| burst.speech_frames >= burst.peak * FEWEST_SPEECH_FRAMES)
    }

    /// Where the burst under way began, unless it is faint.
    pub fn speaking_since(&self) -> Option<usize> {
        self.open.as_ref().filter(|burst| !burst.is_faint()).map(|burst| burst.frames.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front_end::{BANDS, Encoded};

    /// Runs of (frames, speech probability).
    fn bursts(runs: &[(usize, f32)]) -> Vec<(usize, usize)> {
        let frame = |speech| Frame { bands: [1.0; BANDS], encoded: Encoded { speech, ..Encoded::NOTHING } };
        let frames: Vec<Frame> =
            runs.iter().flat_map(|&(count, speech)| vec![frame(speech); count]).collect();
        Endpointer::bursts_of(&frames)
            .into_iter()
            .map(|burst| (burst.frames.start, burst.frames.end))
            .collect()
    }

    #[test]
    fn speech_may_fill_a_stream_from_end_to_end() {
        assert_eq!(bursts(&[(30, 1.0)]), [(0, 30)]);
    }

    #[test]
    fn a_short_pause_stays_inside_and_a_long_one_divides() {
        assert_eq!(
            bursts(&[(5, 0.0), (20, 1.0), (10, 0.0), (20, 1.0), (50, 0.0), (20, 1.0)]),
            [(5, 55), (105, 125)]
        );
    }

    #[test]
    fn a_click_is_no_burst() {
        assert_eq!(bursts(&[(3, 1.0), (30, 0.0), (20, 1.0), (30, 0.0), (3, 1.0)]), [(33, 53)]);
    }

    #[test]
    fn a_murmur_is_proposed_alone_but_does_not_lengthen_a_word() {
        assert_eq!(bursts(&[(20, 0.2), (30, 0.0), (40, 0.2), (20, 1.0), (10, 0.2)]), [(0, 20), (90, 110)]);
    }

    #[test]
    fn endless_speech_is_cut_at_the_limit() {
        assert_eq!(
            bursts(&[(LONGEST_FRAMES + 50, 1.0)]),
            [(0, LONGEST_FRAMES), (LONGEST_FRAMES, LONGEST_FRAMES + 50)]
        );
    }
}
