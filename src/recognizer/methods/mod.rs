//! The choice of method, and the methods other than the default. They rank the default's
//! candidates again, and leave accepting or rejecting to it.

mod connected;
mod hmm;
mod metric;
mod phrases;
mod warping;
mod word_model;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::connected::ConnectedWords;
use self::hmm::WordModels;
pub use self::metric::{Metric, rule_for};
pub use self::phrases::words_of;
use self::warping::Warping;
use super::classifier::{Classifier, Ranked, WordClassifier};
use super::scorer::Ranking;
use super::utterance::Utterance;
use super::{RULE, Recognition};
use crate::algorithms::dtw::{Distance, StepPattern, Window};
use crate::front_end::Features;

/// What stands for a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Matcher {
    /// Each take, warped in time
    #[default]
    Dtw,
    /// One hidden Markov model, learned from the word's takes
    Hmm,
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dtw => "dtw",
            Self::Hmm => "hmm",
        })
    }
}

/// How utterances are compared with takes. The default is the most accurate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Method {
    /// What a frame's vector is made of.
    pub features: Features,
    /// What stands for a word.
    pub matcher: Matcher,
    /// This and the next three count only where [`warps_by_rule`](Self::warps_by_rule).
    pub step: &'static StepPattern,
    /// The cells that a path may visit.
    pub window: Window,
    /// How many frames a path may stray from the window's middle; None for any number.
    pub band_frames: Option<usize>,
    /// The cost of pairing two frames.
    pub distance: Distance,
    /// Whether an utterance may be several words.
    pub connected: bool,
    /// What may be said as connected words: labels with spaces between. Empty allows any string.
    pub phrases: Vec<String>,
}

impl Method {
    /// Models and connected words have moves and a distance of their own.
    pub fn warps_by_rule(&self) -> bool {
        self.matcher == Matcher::Dtw && !self.connected
    }

    /// Whether the step pattern, the window and the distance are the default's.
    pub fn has_usual_rule(&self) -> bool {
        (self.step, self.window, self.band_frames, self.distance)
            == (RULE.step, RULE.window, RULE.band_frames, Distance::Cosine)
    }

    pub(super) fn classifier(&self, words: &Arc<WordClassifier>) -> Arc<dyn Classifier> {
        let words = words.clone();
        let reranker: Option<Box<dyn Reranker>> = match self.matcher {
            Matcher::Hmm => Some(Box::new(WordModels::new(&words))),
            Matcher::Dtw if self.connected || self.has_usual_rule() => None,
            Matcher::Dtw => Some(Box::new(Warping::new(self, &words))),
        };
        match reranker {
            _ if self.connected => Arc::new(ConnectedWords::new(self, words, reranker)),
            Some(reranker) => Arc::new(Reranked { words, reranker }),
            None => words,
        }
    }
}

trait Reranker: Send + Sync {
    /// Leaves out a word to which no path leads.
    fn rerank(&self, words: &WordClassifier, ranking: &Ranking) -> Ranked;
}

struct Reranked {
    words: Arc<WordClassifier>,
    reranker: Box<dyn Reranker>,
}

impl Classifier for Reranked {
    fn classify(&self, utterance: Utterance, prior: f64, left_out: Option<usize>) -> Recognition {
        self.words.decide(utterance, prior, left_out, |ranking| self.reranker.rerank(&self.words, ranking))
    }
}

impl Default for Method {
    fn default() -> Self {
        Self {
            features: Features::default(),
            matcher: Matcher::default(),
            step: RULE.step,
            window: RULE.window,
            band_frames: RULE.band_frames,
            distance: Distance::Cosine,
            connected: false,
            phrases: Vec::new(),
        }
    }
}

impl From<Features> for Method {
    fn from(features: Features) -> Self {
        Self { features, ..Self::default() }
    }
}
