//! Takes as the recognizer matches them.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::Take;
use crate::Result;
use crate::algorithms::dtw::Series;
use crate::front_end::{Features, HOP_SAMPLES};

/// Gives what a template leaves out of memory.
pub trait TakeSource: Debug + Send + Sync {
    /// The untrimmed recording.
    fn samples(&self, take: Take) -> Result<Vec<f32>>;
    /// The vectors of the word in it.
    fn series(&self, take: Take, features: Features) -> Option<Series>;
}

/// How much of a take is in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Whole,
    /// A sketch; the whole series, with these features, is read when it is needed.
    Sketch(Features),
}

/// The frame vectors of the word in one take.
#[derive(Debug)]
pub struct Template {
    pub(crate) take: Take,
    /// Where the word lies in the take's recording.
    pub(crate) frames: Range<usize>,
    pub(crate) longest_pause_frames: usize,
    pub(crate) in_memory: Arc<Series>,
    pub(crate) detail: Detail,
    pub(crate) source: Arc<dyn TakeSource>,
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        (self.take, &self.frames, self.series()) == (other.take, &other.frames, other.series())
    }
}

impl Template {
    /// The take that it was made from.
    pub fn take(&self) -> Take {
        self.take
    }

    /// A vector and a weight for every 10 ms. If they can no longer be read, the sketch stands in.
    pub fn series(&self) -> Arc<Series> {
        let Detail::Sketch(features) = self.detail else { return self.in_memory.clone() };
        self.source.series(self.take, features).map_or_else(|| self.in_memory.clone(), Arc::new)
    }

    pub(crate) fn speech_frames(&self) -> f32 {
        self.in_memory.total_weight()
    }

    /// The word's samples, read from the take's recording.
    pub(crate) fn samples(&self) -> Result<Vec<f32>> {
        Ok(self.part_of(&self.source.samples(self.take)?).to_vec())
    }

    /// The word's samples, out of those of the whole take.
    pub(crate) fn part_of<'a>(&self, recording: &'a [f32]) -> &'a [f32] {
        recording.get(self.frames.start * HOP_SAMPLES..self.frames.end * HOP_SAMPLES).unwrap_or(recording)
    }
}
