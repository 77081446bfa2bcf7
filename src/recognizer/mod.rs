//! From frame vectors to words. It works on templates in memory, and knows of no file.

mod classifier;
mod confidence;
pub mod endpointer;
pub mod label;
mod lexicon;
pub mod listener;
pub mod methods;
mod recognition;
pub mod recorder;
mod rejection;
mod scorer;
mod sensitivity;
pub mod sketch;
mod stream_buffer;
mod take;
mod template;
pub mod utterance;

use std::sync::Arc;

use self::classifier::{Classifier, WordClassifier};
pub use self::confidence::Evidence;
pub use self::lexicon::{Lexicon, TaughtWord, TemplateSource};
pub use self::methods::{Matcher, Method};
pub use self::recognition::{Candidate, Recognition, Reference, TimedWord};
pub use self::rejection::Rejection;
pub use self::scorer::RULE;
pub use self::sensitivity::Sensitivity;
pub use self::take::{Take, Trim};
pub use self::template::{Detail, TakeSource, Template};
use self::utterance::Utterance;
use crate::front_end::Features;
use crate::{Error, Progress, Result};

/// Tells which of a vocabulary's words a sound is, or that it is none of them.
///
/// It holds a template for each take, as the vocabulary stood when it was made. It can be shared
/// between threads. Use [`recognize`](Self::recognize) for a clip, and a [`Listener`](crate::Listener)
/// for a stream.
pub struct Recognizer {
    method: Method,
    words: Arc<WordClassifier>,
    /// `words` itself, or another method built on it.
    classifier: Arc<dyn Classifier>,
}

impl Recognizer {
    /// Makes whichever templates are not cached, on all cores. A take that cannot be used is left
    /// out: see [`unusable_takes`](Self::unusable_takes).
    pub fn new(vocabulary: impl TemplateSource, method: impl Into<Method>) -> Self {
        Self::with_progress(vocabulary, method.into(), &Progress::default())
    }

    /// Like `new`, counting the takes. If it is cancelled, the rest of them are left out.
    pub fn with_progress(vocabulary: impl TemplateSource, method: Method, progress: &Progress) -> Self {
        let lexicon = vocabulary.lexicon(method.features, &[], progress);
        Self::of_words(WordClassifier::new(lexicon, method.features), method)
    }

    /// A recognizer for a later state of the vocabulary. It reuses this one's templates.
    pub fn updated(&self, vocabulary: impl TemplateSource) -> Self {
        let lexicon = vocabulary.lexicon(self.features(), self.templates(), &Progress::default());
        Self::of_words(self.words.updated(lexicon), self.method())
    }

    fn of_words(words: WordClassifier, method: Method) -> Self {
        let words = Arc::new(words);
        Self { classifier: method.classifier(&words), words, method }
    }

    /// The best-matching utterance in a recording of 16 kHz mono samples. For connected words, all
    /// of its speech is one utterance.
    pub fn recognize(&self, samples: &[f32]) -> Recognition {
        let best = match self.method.connected {
            true => Utterance::all_of(samples, self.features()).map(|all| self.classify(all, 0.0)),
            false => listener::best_utterance(self, samples),
        };
        best.unwrap_or_else(|| Recognition::without_candidates(Rejection::NothingHeard))
    }

    /// One of the vocabulary's takes against all the others. None if no speech can be heard in it.
    pub fn recognize_take(&self, take: Take) -> Result<Option<Recognition>> {
        let utterance = Utterance::of_take(take, &self.samples_of(take)?, self.features());
        let left_out = self.templates().iter().position(|template| template.take == take);
        Ok(utterance.map(|utterance| self.classifier.classify(utterance, 0.0, left_out)))
    }

    /// What its frame vectors are made of.
    pub fn features(&self) -> Features {
        self.method.features
    }

    /// How it compares utterances with takes.
    pub fn method(&self) -> Method {
        self.method.clone()
    }

    /// Those of all usable takes, word by word.
    pub fn templates(&self) -> &[Arc<Template>] {
        self.words.scorer.templates()
    }

    /// The takes that are left out of matching, each with the cause.
    pub fn unusable_takes(&self) -> &[(Take, Error)] {
        &self.words.lexicon.unusable
    }

    /// Why phrases of the method's list are left out; only the first few are named.
    pub fn unusable_phrases(&self) -> &[Error] {
        self.classifier.unusable_phrases()
    }

    pub(crate) fn words(&self) -> &[TaughtWord] {
        &self.words.lexicon.words
    }

    pub(crate) fn word(&self, label: &str) -> Option<&TaughtWord> {
        self.words().iter().find(|word| word.label == label)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.words().iter().map(|word| word.label.as_str())
    }

    /// Whether it has the starter vocabulary.
    pub(crate) fn is_starter(&self) -> bool {
        self.words.lexicon.is_synthetic
    }

    pub(crate) fn hears_connected_words(&self) -> bool {
        self.method.connected
    }

    /// None for a take that cannot be used.
    pub(crate) fn template_of(&self, take: Take) -> Option<&Arc<Template>> {
        self.templates().iter().find(|template| template.take == take)
    }

    /// A take's untrimmed recording.
    pub(crate) fn samples_of(&self, take: Take) -> Result<Vec<f32>> {
        self.words.lexicon.recordings.samples(take)
    }

    /// `prior` is the log odds, before hearing it, that the utterance is one of the words.
    fn classify(&self, utterance: Utterance, prior: f64) -> Recognition {
        self.classifier.classify(utterance, prior, None)
    }
}
