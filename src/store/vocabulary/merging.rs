//! Taking in the words of another vocabulary.

use std::path::Path;

use super::folder::recording_name;
use super::manifest::Contents;
use super::{Binding, Imported, Recording, Sensitivity, Take, Vocabulary, Word};
use crate::store::audio_file::AudioReader;
use crate::{Error, Progress, Result};

impl Vocabulary {
    /// Adds the takes of an exported vocabulary, or of one in a folder. Words that are here already
    /// keep their settings and actions.
    pub fn import(&mut self, source: &Path, progress: &Progress) -> Result<Imported> {
        if !source.is_dir() {
            return self.import_archive(source, progress);
        }
        let other = Self::read(source, false)?.ok_or_else(|| Error::NoVocabulary(source.into()))?;
        let mut imported = self.merge(source, &other.contents, |take| other.storage.wav(take), progress)?;
        imported.notes.extend(other.recovery_note);
        Ok(imported)
    }

    /// `source` is for messages.
    pub(super) fn merge(
        &mut self,
        source: &Path,
        other: &Contents,
        mut wav_of: impl FnMut(Take) -> Result<Vec<u8>>,
        progress: &Progress,
    ) -> Result<Imported> {
        other.check_limits()?;
        self.change(|_, contents| {
            contents.adopt_settings(other);
            Ok(())
        })?;
        let offer = |(word, take): (&Word, &Take)| {
            let reader = AudioReader::from_bytes(&source.join(recording_name(take.id)), wav_of(*take)?)?;
            Ok((arriving(word)?, vec![Recording { trim: take.trim, ..Recording::read(reader)? }]))
        };
        let takes = other.words.iter().flat_map(|word| word.takes.iter().map(move |take| (word, take)));
        let mut imported = Imported::default();
        progress.begin(other.takes().count());
        self.add_each(takes.take_while(|_| progress.step()).map(offer), &mut imported)?;
        Ok(imported)
    }
}

impl Contents {
    /// Only while there are no words, and only what has not been set.
    fn adopt_settings(&mut self, other: &Self) {
        if !self.words.is_empty() {
            return;
        }
        if self.sensitivity == Sensitivity::default() {
            self.sensitivity = other.sensitivity;
        }
        if self.plan.is_empty() {
            self.plan.clone_from(&other.plan);
        }
        self.name = self.name.take().or_else(|| other.name.clone());
        self.actions_off |= other.actions_off;
    }
}

/// The word without its takes. Its action gets a new id, which nobody has approved.
fn arriving(word: &Word) -> Result<Word> {
    Ok(Word {
        binding: word.binding.clone().map(|binding| Binding::new(binding.action)).transpose()?,
        off: word.off,
        sensitivity: word.sensitivity,
        ..Word::new(word.label.clone(), word.ignored)
    })
}
