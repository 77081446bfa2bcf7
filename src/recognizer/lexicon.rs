//! The words that a recognizer listens for, with their templates.

use std::sync::Arc;

use super::{Rejection, Sensitivity, Take, TakeSource, Template};
use crate::front_end::Features;
use crate::{Error, Progress};

/// Words from which a [`Recognizer`](crate::Recognizer) can be made. A [`Vocabulary`](crate::Vocabulary) is one.
pub trait TemplateSource {
    /// Loads or makes a template for each take, unless one is among those `known`.
    fn lexicon(&self, features: Features, known: &[Arc<Template>], progress: &Progress) -> Lexicon;
}

/// A vocabulary as the recognizer needs it.
#[derive(Debug)]
pub struct Lexicon {
    pub(crate) words: Vec<TaughtWord>,
    /// Whether the takes are in synthetic voices, as the starter vocabulary's are.
    pub(crate) is_synthetic: bool,
    pub(crate) recordings: Arc<dyn TakeSource>,
    /// The takes that have no template, each with the cause.
    pub(crate) unusable: Vec<(Take, Error)>,
}

#[derive(Debug)]
pub struct TaughtWord {
    pub label: String,
    pub ignored: bool,
    pub off: bool,
    pub sensitivity: Sensitivity,
    pub takes: Vec<Take>,
    /// Of those takes that can be used.
    pub templates: Vec<Arc<Template>>,
}

impl TaughtWord {
    /// Why the word is never accepted, if it is not.
    pub fn standing_rejection(&self) -> Option<Rejection> {
        let off = self.off.then(|| Rejection::SwitchedOff(self.label.clone()));
        off.or_else(|| self.ignored.then(|| Rejection::Ignored(self.label.clone())))
    }
}
