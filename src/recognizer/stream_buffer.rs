//! The recent part of a stream, from which utterances are cut.

use std::ops::Range;

use super::endpointer::LONGEST_FRAMES;
use super::utterance::{LONGEST_PAUSE_FRAMES, Utterance, padded};
use crate::front_end::audio::samples_from_ms;
use crate::front_end::{Features, Frame, FrontEnd, HOP_SAMPLES, frames_from_ms};

/// Enough of the room's sound for the encoder to tell it from speech.
const LEAD_IN_FRAMES: usize = frames_from_ms(400);

/// A stream's frames and samples, kept for as long as an utterance could need them.
pub struct StreamBuffer {
    features: Features,
    /// None once the stream has ended.
    front_end: Option<FrontEnd>,
    /// How many frames are kept, at least.
    kept_frames: usize,
    first_frame: usize,
    frames: Vec<Frame>,
    samples: Vec<f32>,
}

impl StreamBuffer {
    /// The most that one call of `record` should be given.
    pub const PIECE_SAMPLES: usize = samples_from_ms(1200);

    pub fn new(features: Features) -> Self {
        let front_end = Some(FrontEnd::new(features));
        Self {
            features,
            front_end,
            kept_frames: 2 * (LONGEST_FRAMES + LONGEST_PAUSE_FRAMES),
            first_frame: 0,
            frames: Vec::new(),
            samples: Vec::new(),
        }
    }

    /// Takes more of the stream, or None at its end, and gives the numbers of the new frames.
    pub fn record(&mut self, samples: Option<&[f32]>) -> Range<usize> {
        if self.frames.len() > self.kept_frames * 3 / 2 {
            let old = self.frames.len() - self.kept_frames;
            self.frames.drain(..old);
            self.samples.drain(..old * HOP_SAMPLES);
            self.first_frame += old;
        }
        let before = self.frame_count();
        self.samples.extend(samples.unwrap_or_default());
        self.frames.extend(
            match samples {
                Some(samples) => self.front_end.as_mut().map(|front_end| front_end.push(samples)),
                None => self.front_end.take().map(FrontEnd::finish),
            }
            .unwrap_or_default(),
        );
        before..self.frame_count()
    }

    /// Keeps enough for an utterance this long that is being waited on, the pause after it, and the next.
    pub fn make_room_for(&mut self, utterance_frames: usize) {
        self.kept_frames = self.kept_frames.max(2 * (utterance_frames + LONGEST_PAUSE_FRAMES));
    }

    pub fn frame_count(&self) -> usize {
        self.first_frame + self.frames.len()
    }

    pub fn frame(&self, number: usize) -> &Frame {
        &self.frames[number - self.first_frame]
    }

    /// How much of the stream had to be heard to know its first `frames` frames.
    pub fn samples_heard(&self, frames: usize) -> usize {
        self.features.samples_needed(frames).min(self.first_frame * HOP_SAMPLES + self.samples.len())
    }

    /// Uses no frame from `now` on, so that the size of the stream's pieces cannot matter.
    pub fn utterance(&self, speech: &Range<usize>, now: usize) -> Option<Utterance> {
        Utterance::cut(self.features, padded(speech, now), self.first_frame, &self.frames, &self.samples)
    }

    /// The parts as if they had been said without the pauses between them. The encoder hears
    /// them afresh, since what it makes of a sound depends on the sounds around it.
    pub fn spliced(&self, parts: &[Range<usize>], now: usize) -> Option<Utterance> {
        let whole = padded(&(parts.first()?.start..parts.last()?.end), now);
        let first = whole.start.saturating_sub(LEAD_IN_FRAMES);
        let mut samples = self.samples(first..parts[0].start).to_vec();
        parts.iter().for_each(|part| samples.extend(self.samples(part.clone())));
        samples.extend(self.samples(parts.last()?.end..whole.end));
        let frames = FrontEnd::frames_of(self.features, &samples);
        Utterance::cut(self.features, whole.start..first + frames.len(), first, &frames, &samples)
    }

    /// The samples of those of these frames that are still kept.
    pub fn samples(&self, frames: Range<usize>) -> &[f32] {
        let place =
            |frame: usize| (frame.saturating_sub(self.first_frame) * HOP_SAMPLES).min(self.samples.len());
        &self.samples[place(frames.start)..place(frames.end)]
    }
}
