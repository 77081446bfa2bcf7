//! What every command shares: the vocabulary that was named, and how results and notes are printed.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::progress::showing_progress;
use crate::store::Home;
use crate::{Method, Recognizer, Vocabulary};

pub struct Context {
    pub vocab: Option<PathBuf>,
    pub starter: bool,
    pub json: bool,
    pub method: Method,
    pub failed: Cell<bool>,
}

impl Context {
    /// A folder that was named must hold a vocabulary; the user's own may not exist yet.
    pub fn vocabulary(&self) -> Result<Vocabulary> {
        match &self.vocab {
            Some(path) => Ok(Vocabulary::open(path)?),
            None => Ok(self.vocabulary_to_add_to()?),
        }
    }

    pub fn vocabulary_to_add_to(&self) -> crate::Result<Vocabulary> {
        if self.starter {
            return Ok(Vocabulary::starter());
        }
        Vocabulary::open_or_new(
            self.vocab.clone().map_or_else(|| Home::of_user().map(|home| home.own_vocabulary()), Ok)?,
        )
    }

    pub fn recognizer(&self) -> Result<Recognizer> {
        let own = self.vocabulary()?;
        let stands_in = self.starter_may_stand_in() && !own.was_taught();
        Ok(self.recognizer_of(if stands_in { Vocabulary::starter() } else { own }))
    }

    pub fn starter_may_stand_in(&self) -> bool {
        self.vocab.is_none()
    }

    pub fn recognizer_of(&self, vocabulary: Vocabulary) -> Recognizer {
        let method = self.method.clone();
        let recognizer = showing_progress("Reading takes", |progress| {
            Recognizer::with_progress(vocabulary, method, progress)
        });
        self.introduce(&recognizer);
        recognizer
    }

    /// Tells of anything unexpected about what is being listened for.
    pub fn introduce(&self, recognizer: &Recognizer) {
        if recognizer.is_starter() && !self.starter {
            note("you have no words of your own yet, so the starter vocabulary stands in");
        } else if recognizer.words().is_empty() {
            note("the vocabulary has no words, so nothing can be recognized");
        }
        recognizer.unusable_takes().iter().for_each(|(_, cause)| note(cause));
        recognizer.unusable_phrases().iter().for_each(|cause| self.fail(cause));
    }

    /// Prints one result, for a script or for a person.
    pub fn print(&self, json: impl serde::Serialize, text: impl Display) -> Result<()> {
        let line = if self.json { serde_json::to_string(&json)? } else { text.to_string() };
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    /// Reports a failure that does not stop the rest of the work.
    pub fn fail(&self, cause: impl Display) {
        note(cause);
        self.failed.set(true);
    }
}

pub fn note(message: impl Display) {
    writeln!(io::stderr(), "warpword: {message}").ok();
}
