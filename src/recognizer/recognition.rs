//! What the recognizer answers.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::utterance::Utterance;
use super::{Evidence, RULE, Rejection, Template};
use crate::Frames;
use crate::algorithms::dtw::{self, Alignment, Distance};

/// A word, or a string of connected words with spaces between, and how well it matched.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The label.
    pub word: String,
    /// Made of the distances of its nearest few takes.
    pub distance: f32,
    /// The nearest take; of a string, its first word's.
    pub template: Arc<Template>,
    /// The distance of the alignment with that take, or with the model or the string.
    pub take_distance: f32,
    pub(crate) aligner: Arc<dyn Aligner>,
}

/// Works out, when someone wants to see it, the alignment by which a candidate was scored.
pub trait Aligner: Debug + Send + Sync {
    fn align(&self, utterance: &Utterance) -> Option<Alignment>;
    /// What the alignment's columns stand for, from first to last.
    fn references(&self) -> Vec<Reference>;
    /// For connected words, each reference's word and the utterance's frames that it takes up.
    fn words(&self) -> Vec<(String, Range<usize>)> {
        Vec::new()
    }
}

/// What an utterance, or one word of it, was aligned with.
pub enum Reference {
    /// These frames of a take.
    Take(Arc<Template>, Range<usize>),
    /// The mean of each state of a model.
    States(Frames),
}

impl Reference {
    pub fn whole_take(template: &Arc<Template>) -> Self {
        Self::Take(template.clone(), 0..template.frames.len())
    }
}

#[derive(Debug)]
pub struct NearestTake(pub Arc<Template>);

impl Aligner for NearestTake {
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        dtw::align(&utterance.series, &self.0.series(), Distance::UnitCosine, &RULE).ok()?
    }

    fn references(&self) -> Vec<Reference> {
        vec![Reference::whole_take(&self.0)]
    }
}

/// One of several connected words. Times are seconds into the stream or the recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TimedWord {
    /// The label.
    pub word: String,
    /// Where it begins.
    pub start: f64,
    /// Where it ends.
    pub end: f64,
}

/// What the recognizer made of one utterance.
#[derive(Clone, Debug)]
pub struct Recognition {
    /// Best first; empty where there was nothing to match.
    pub candidates: Vec<Candidate>,
    /// The probability that the best candidate is what was said, whether or not it was accepted.
    pub confidence: f64,
    /// None if the best candidate was accepted.
    pub rejection: Option<Rejection>,
    /// What the confidence was worked out from.
    pub evidence: Option<Evidence>,
    /// The sound that was matched, and its vectors.
    pub utterance: Option<Arc<Utterance>>,
    /// The best string's words, accepted or not. Empty unless the method is for connected words.
    pub words: Vec<TimedWord>,
    /// The usual distance to the nearest take, whatever the method.
    pub(crate) whole_distance: f32,
    /// The distance to the beginning of a longer take, where that explains the utterance as well.
    pub(crate) beginning_distance: Option<f32>,
}

impl Recognition {
    pub(crate) fn without_candidates(rejection: Rejection) -> Self {
        Self {
            candidates: Vec::new(),
            confidence: 0.0,
            rejection: Some(rejection),
            evidence: None,
            utterance: None,
            words: Vec::new(),
            whole_distance: f32::INFINITY,
            beginning_distance: None,
        }
    }

    /// The word or the string of words, if it was accepted.
    pub fn word(&self) -> Option<&str> {
        self.best().filter(|_| self.rejection.is_none()).map(|best| best.word.as_str())
    }

    /// The confidence for a person to read. It never rounds up to certainty.
    pub fn percent(&self) -> u8 {
        (100.0 * self.confidence).round().min(99.0) as u8
    }

    /// The nearest word, accepted or not.
    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.first()
    }

    /// How many frames of speech were heard.
    pub(crate) fn speech_frames(&self) -> f32 {
        self.evidence.map_or(0.0, |evidence| evidence.speech_frames)
    }

    /// The alignment by which one of the candidates was scored.
    pub fn alignment(&self, candidate: &Candidate) -> Option<Alignment> {
        candidate.aligner.align(self.utterance.as_ref()?)
    }
}
