//! What the recognizer answers.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::confidence::{Context, LEAST_CLARITY, threshold};
use super::utterance::Utterance;
use super::{Evidence, RULE, Rejection, Sensitivity, Template};
use crate::Frames;
use crate::algorithms::dtw::{self, Alignment, Distance};
use crate::front_end::audio;

/// -46 dBFS.
const QUIET_PEAK: f32 = 0.005;
/// Half a second of it in the last three.
const MUCH_TALK_BEHIND: f32 = 1.5;
/// About twice the share of the encoder's training scenes that have music.
const LIKELY_MUSIC: f32 = 0.3;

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
    Take(Arc<Template>),
    /// The mean of each state of a model.
    States(Frames),
}

impl Reference {
    /// How many columns of an alignment it takes up.
    pub fn length(&self) -> usize {
        match self {
            Self::Take(template) => template.frames.len(),
            Self::States(means) => means.len(),
        }
    }
}

#[derive(Debug)]
pub struct NearestTake(pub Arc<Template>);

impl Aligner for NearestTake {
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        dtw::align(&utterance.series, &self.0.series(), Distance::UnitCosine, &RULE).ok()?
    }

    fn references(&self) -> Vec<Reference> {
        vec![Reference::Take(self.0.clone())]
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
    /// What the confidence is held against.
    pub(crate) sensitivity: Sensitivity,
    /// Whether the beginning of a longer take explains the utterance about as well.
    pub(crate) could_be_beginning: bool,
    /// How many frames of speech the best word's path leaves out.
    pub(crate) unexplained_frames: f32,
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
            sensitivity: Sensitivity::default(),
            could_be_beginning: false,
            unexplained_frames: 0.0,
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

    /// The probability that it is some word of the vocabulary, whatever was said around it.
    pub(super) fn likeness(&self) -> f32 {
        let both =
            self.evidence.zip(self.utterance.as_ref()).filter(|_| self.rejection != Some(Rejection::TooLong));
        both.map_or(0.0, |(evidence, utterance)| evidence.probabilities(utterance.features).alike as f32)
    }

    /// Works the confidence out from the evidence, and accepts or rejects. A rejection that does
    /// not rest on the confidence stands.
    pub(super) fn decided(mut self, context: Context) -> Self {
        let (Some(evidence), Some(utterance)) = (&mut self.evidence, &self.utterance) else { return self };
        evidence.context = context;
        let (probabilities, threshold) =
            (evidence.probabilities(utterance.features), threshold(self.sensitivity));
        self.confidence = probabilities.alike * probabilities.alone * probabilities.not_the_rival;
        self.rejection = match (self.rejection, &self.candidates[..]) {
            (Some(Rejection::TooLong), _) => {
                return Self { confidence: 0.0, rejection: Some(Rejection::TooLong), ..self };
            }
            (standing @ Some(Rejection::Ignored(_) | Rejection::SwitchedOff(_)), _) => standing,
            _ if self.confidence >= threshold => None,
            _ if probabilities.alike * probabilities.not_the_rival >= threshold => Some(Rejection::AmidTalk),
            (_, [first, second, ..]) if probabilities.alike >= threshold => {
                Some(Rejection::Between(first.word.clone(), second.word.clone()))
            }
            _ if audio::peak(&utterance.samples) < QUIET_PEAK => Some(Rejection::TooQuiet),
            _ if audio::is_clipped(&utterance.samples) => Some(Rejection::Clipped),
            _ if utterance.music_behind > LIKELY_MUSIC => Some(Rejection::DrownedInMusic),
            _ if utterance.talk_behind > 0.5 && context.talk_behind > MUCH_TALK_BEHIND => {
                Some(Rejection::DrownedInTalk)
            }
            _ if utterance.clarity < LEAST_CLARITY => Some(Rejection::Drowned),
            _ => Some(Rejection::Unlike),
        };
        self
    }

    /// The alignment by which one of the candidates was scored.
    pub fn alignment(&self, candidate: &Candidate) -> Option<Alignment> {
        candidate.aligner.align(self.utterance.as_ref()?)
    }
}
