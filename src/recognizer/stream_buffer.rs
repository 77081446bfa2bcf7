//! The recent part of a stream, from which utterances are cut.

use std::ops::Range;

use super::endpointer::LONGEST_FRAMES;
use super::utterance::{LONGEST_PAUSE_FRAMES, Utterance, padded};
use crate::front_end::audio::samples_from_ms;
use crate::front_end::{Features, Frame, FrontEnd, HOP_SAMPLES};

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
        self.cut(padded(speech, now))
    }

    /// Just these frames.
    pub fn cut(&self, frames: Range<usize>) -> Option<Utterance> {
        Utterance::cut(self.features, frames, self.first_frame, &self.frames, &self.samples)
    }

    /// Those of these frames that are still kept, with their numbers.
    pub fn frames(&self, numbers: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &Frame)> {
        (numbers.start.max(self.first_frame)..numbers.end).map(|number| (number, self.frame(number)))
    }

    /// The samples of those of these frames that are still kept.
    pub fn samples(&self, frames: Range<usize>) -> &[f32] {
        let place =
            |frame: usize| (frame.saturating_sub(self.first_frame) * HOP_SAMPLES).min(self.samples.len());
        &self.samples[place(frames.start)..place(frames.end)]
    }
}
