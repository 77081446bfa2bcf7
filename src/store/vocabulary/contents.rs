//! Looking things up in a manifest's contents, and the rules that they keep.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::manifest::Contents;
use super::{Take, Word, label, limits};
use crate::{Error, Result};

impl Contents {
    /// For one look-up; `places` is for many.
    pub(super) fn find(&self, label: &str) -> Result<usize> {
        let label = label::normalized(label);
        self.words.iter().position(|word| word.label == label).ok_or(Error::NoSuchWord(label))
    }

    /// Each word's index, by its label.
    pub(super) fn places(&self) -> HashMap<String, usize> {
        self.words.iter().enumerate().map(|(place, word)| (word.label.clone(), place)).collect()
    }

    pub(super) fn takes(&self) -> impl Iterator<Item = Take> {
        self.words.iter().flat_map(|word| word.takes.iter().copied())
    }

    pub(super) fn take_ids(&self) -> HashSet<Uuid> {
        self.takes().map(|take| take.id).collect()
    }

    /// Only additions are held to the limits, so that whatever was once saved can be opened.
    pub(super) fn check_limits(&self) -> Result<()> {
        limits::check_counts(self.words.len(), self.takes().count())
    }

    /// Holds for whatever is saved or read, since a manifest may come from anyone.
    pub(super) fn check(&self) -> Result<()> {
        let labels = self.words.iter().map(|word| &word.label);
        for label in labels.chain(&self.plan).chain(&self.name) {
            require(label::is_stored_form(label), "a name is not in its normal form")?;
        }
        require(self.places().len() == self.words.len(), "a word is listed twice")?;
        require(self.take_ids().len() == self.takes().count(), "a take is listed twice")?;
        self.words.iter().try_for_each(Word::check)
    }
}

impl Word {
    pub(super) fn check(&self) -> Result<()> {
        require(!self.takes.is_empty(), "a word has no takes")?;
        self.binding.iter().try_for_each(|binding| binding.action.clone().checked().map(drop))
    }
}

fn require(holds: bool, fault: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Error::Invalid(fault.into()))
}
