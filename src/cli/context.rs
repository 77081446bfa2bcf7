//! What every command shares: the vocabulary that was named, and how results and notes are printed.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::progress::showing_progress;
use super::terminal::{SafeJson, printable};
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
        let mut vocabulary =
            self.vocab.as_ref().map_or_else(|| self.vocabulary_or_new(), Vocabulary::open)?;
        vocabulary.take_recovery_note().into_iter().for_each(note);
        Ok(vocabulary)
    }

    /// Says so if the folder that was named holds none, since the name may be mistyped.
    pub fn vocabulary_to_add_to(&self) -> Result<Vocabulary> {
        if let Some(path) = self.vocab.as_ref().filter(|path| !Vocabulary::lies_in(path)) {
            note(format_args!("{} holds no vocabulary, so a new one is made there", path.display()));
        }
        let mut vocabulary = self.vocabulary_or_new()?;
        vocabulary.take_recovery_note().into_iter().for_each(note);
        Ok(vocabulary)
    }

    pub fn vocabulary_or_new(&self) -> crate::Result<Vocabulary> {
        match &self.vocab {
            _ if self.starter => Ok(Vocabulary::starter()),
            Some(path) => Vocabulary::open_or_new(path),
            None => Vocabulary::open_or_new(Home::of_user()?.own_vocabulary()),
        }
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
        self.print_lines(json, [text])
    }

    pub fn print_lines(
        &self,
        json: impl serde::Serialize,
        lines: impl IntoIterator<Item: Display>,
    ) -> Result<()> {
        let mut output = io::BufWriter::new(io::stdout().lock());
        if self.json {
            json.serialize(&mut serde_json::Serializer::with_formatter(&mut output, SafeJson))
                .map_err(io::Error::from)?;
            writeln!(output)?;
        } else {
            lines.into_iter().try_for_each(|line| writeln!(output, "{}", printable(line)))?;
        }
        Ok(output.flush()?)
    }

    /// Reports a failure that does not stop the rest of the work.
    pub fn fail(&self, cause: impl Display) {
        note(cause);
        self.failed.set(true);
    }
}

pub fn note(message: impl Display) {
    writeln!(io::stderr(), "warpword: {}", printable(message)).ok();
}
