//! How well a vocabulary works: on labelled recordings, or on its own takes.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::algorithms::text::{WordErrors, edits};
use crate::recognizer::methods::words_of;
use crate::recognizer::{Recognition, Recognizer, Take, TaughtWord};
use crate::store::audio_file;
use crate::store::labelled_files::LabelledFile;
use crate::{Error, Progress, Result};

/// One recording, what it really was, and what the recognizer made of it.
#[derive(Debug)]
pub struct Trial {
    /// The file, or the take, for a person to find.
    pub name: String,
    pub label: String,
    /// Whether the label is one of the words, so that the recording ought to be accepted.
    pub taught: bool,
    /// None for a file.
    pub take: Option<Take>,
    /// Without its sound, and with only the nearest few candidates.
    pub recognition: Recognition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    Wrong,
    Missed,
    RightlyRejected,
    FalselyAccepted,
}

impl Trial {
    pub fn outcome(&self) -> Outcome {
        match (self.taught, self.recognition.word()) {
            (true, Some(word)) if word == self.label => Outcome::Right,
            (true, Some(_)) => Outcome::Wrong,
            (true, None) => Outcome::Missed,
            (false, None) => Outcome::RightlyRejected,
            (false, Some(_)) => Outcome::FalselyAccepted,
        }
    }

    pub fn went_wrong(&self) -> bool {
        !matches!(self.outcome(), Outcome::Right | Outcome::RightlyRejected)
    }
}

#[derive(Debug, Default)]
pub struct Evaluation {
    pub trials: Vec<Trial>,
    pub unreadable: Vec<Error>,
}

/// How often each label was heard as each word.
#[derive(Debug, PartialEq)]
pub struct Confusion {
    pub said: Vec<String>,
    /// The last is None: rejected.
    pub heard: Vec<Option<String>>,
    /// By `said`, then by `heard`.
    pub counts: Vec<Vec<usize>>,
}

const CANDIDATES_KEPT: usize = 5;

/// There may be very many trials, and the rest can be worked out again.
fn in_brief(mut recognition: Recognition) -> Recognition {
    recognition.utterance = None;
    recognition.candidates.truncate(CANDIDATES_KEPT);
    recognition.candidates.shrink_to_fit();
    recognition
}

/// For connected words, a recording's label is what was said, with spaces between the words.
fn words_in(recognizer: &Recognizer, label: &str) -> Vec<String> {
    match recognizer.hears_connected_words() {
        true => words_of(label, &Vec::from_iter(recognizer.labels())),
        false => vec![label.to_owned()],
    }
}

impl Evaluation {
    /// A label that is not in the vocabulary marks recordings that ought to be rejected.
    pub fn of_files(recognizer: &Recognizer, files: &[LabelledFile], progress: &Progress) -> Self {
        progress.begin(files.len());
        Self::gather(files.par_iter().filter(|_| progress.step()).map(|file| {
            let recognition = in_brief(recognizer.recognize(&audio_file::read(&file.path)?));
            let is_taught =
                |label: &String| recognizer.word(label).is_some_and(|word| !word.ignored && !word.off);
            let taught = words_in(recognizer, &file.label).iter().all(is_taught);
            Ok(Trial {
                name: file.path.display().to_string(),
                label: file.label.clone(),
                taught,
                take: None,
                recognition,
            })
        }))
    }

    /// Each take against all the others. A word with a single take cannot be tested.
    pub fn leaving_one_out(recognizer: &Recognizer, progress: &Progress) -> Self {
        let trial = |word: &TaughtWord, number: usize, take: Take| {
            let recognition = recognizer.recognize_take(take)?;
            let recognition = in_brief(
                recognition.ok_or_else(|| Error::NoSpeechInTake { word: word.label.clone(), number })?,
            );
            Ok(Trial {
                name: format!("take {number} of “{}”", word.label),
                label: word.label.clone(),
                taught: true,
                take: Some(take),
                recognition,
            })
        };
        let words =
            recognizer.words().iter().filter(|word| word.takes.len() > 1 && !word.ignored && !word.off);
        let takes: Vec<_> = words
            .flat_map(|word| (1..).zip(&word.takes).map(move |(number, &take)| (word, number, take)))
            .collect();
        progress.begin(takes.len());
        Self::gather(
            takes
                .into_par_iter()
                .filter(|_| progress.step())
                .map(|(word, number, take)| trial(word, number, take)),
        )
    }

    fn gather(outcomes: impl ParallelIterator<Item = Result<Trial>>) -> Self {
        let (trials, unreadable) = outcomes.partition_map(|outcome| match outcome {
            Ok(trial) => rayon::iter::Either::Left(trial),
            Err(error) => rayon::iter::Either::Right(error),
        });
        Self { trials, unreadable }
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.trials.iter().filter(|trial| trial.outcome() == outcome).count()
    }

    /// The share of trials that went right; None if there were none.
    pub fn accuracy(&self) -> Option<f64> {
        let right = self.trials.iter().filter(|trial| !trial.went_wrong()).count();
        (!self.trials.is_empty()).then(|| right as f64 / self.trials.len() as f64)
    }

    /// The edits from the connected words of each taught label to the best string, accepted or not.
    pub fn word_errors(&self, recognizer: &Recognizer) -> WordErrors {
        let both = |trial: &Trial| {
            let heard = trial.recognition.words.iter().map(|timed| timed.word.clone());
            (words_in(recognizer, &trial.label), heard.collect::<Vec<_>>())
        };
        let strings: Vec<_> = self.trials.iter().filter(|trial| trial.taught).map(both).collect();
        strings.iter().flat_map(|(said, heard)| edits(said, heard)).collect()
    }

    pub fn confusion(&self) -> Confusion {
        Confusion::of(self.trials.iter())
    }
}

impl Confusion {
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone) -> Self {
        let mut counts = BTreeMap::new();
        for trial in trials.clone() {
            *counts.entry((trial.label.as_str(), trial.recognition.word())).or_insert(0) += 1;
        }
        let taught = trials.clone().filter(|trial| trial.taught).map(|trial| trial.label.as_str());
        let words: BTreeSet<&str> = taught.chain(counts.keys().filter_map(|pair| pair.1)).collect();
        // Taught labels first, so that the right answers form the diagonal.
        let said: BTreeSet<(bool, &str)> =
            trials.map(|trial| (!trial.taught, trial.label.as_str())).collect();
        let heard: Vec<Option<&str>> = words.into_iter().map(Some).chain([None]).collect();
        let row =
            |label| heard.iter().map(|&word| counts.get(&(label, word)).copied().unwrap_or(0)).collect();
        Self {
            counts: said.iter().map(|&(_, label)| row(label)).collect(),
            said: said.iter().map(|&(_, label)| label.to_owned()).collect(),
            heard: heard.iter().map(|word| word.map(str::to_owned)).collect(),
        }
    }
}
