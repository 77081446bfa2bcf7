//! Takes from audio files, and from folders of them.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use crate::recognizer::{label, recorder};
use crate::store::audio_file::AudioReader;
use crate::store::labelled_files::{Found, LabelledFile, labelled_files};
use crate::store::vocabulary::{Imported, Offer, Recording, Vocabulary, Word, limits};
use crate::{Progress, Result};

/// Keeps the cores busy, with few long recordings in memory at a time.
const FILES_A_CORE: usize = 8;

/// How files become takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Import {
    /// They are sounds to ignore.
    pub ignored: bool,
    /// A file is one take, even if it holds the word three times or more.
    pub whole: bool,
}

impl Import {
    /// Takes a folder with a folder for each word, an exported vocabulary, or a vocabulary's folder.
    pub fn source(self, vocabulary: &mut Vocabulary, source: &Path, progress: &Progress) -> Result<Imported> {
        if source.is_file() || Vocabulary::lies_in(source) {
            vocabulary.import(source, progress)
        } else {
            self.found(vocabulary, vec![labelled_files(source)?], progress)
        }
    }

    /// Like `files`, with a note for each file that was passed over.
    pub fn found(
        self,
        vocabulary: &mut Vocabulary,
        folders: Vec<Found>,
        progress: &Progress,
    ) -> Result<Imported> {
        let (files, skipped): (Vec<_>, Vec<_>) =
            folders.into_iter().map(|found| (found.files, found.skipped)).unzip();
        Ok(Imported { notes: skipped.concat(), ..self.files(vocabulary, &files.concat(), progress)? })
    }

    /// A file that cannot be used does not stop the others.
    pub fn files(
        self,
        vocabulary: &mut Vocabulary,
        files: &[LabelledFile],
        progress: &Progress,
    ) -> Result<Imported> {
        let labels: HashSet<&str> = files.iter().map(|file| file.label.as_str()).collect();
        limits::check_counts(labels.len(), files.len())?;
        let read = |file: &LabelledFile| self.read(&file.label, AudioReader::open(&file.path)?);
        let offers = files
            .chunks(FILES_A_CORE * rayon::current_num_threads())
            .flat_map(|files| files.par_iter().filter(|_| progress.step()).map(read).collect::<Vec<_>>());
        let mut imported = Imported::default();
        progress.begin(files.len());
        vocabulary.add_each(offers, &mut imported)?;
        Ok(imported)
    }

    /// Like `files`, for one that may be a pipe. The outcome is added to `imported`.
    pub fn one(
        self,
        vocabulary: &mut Vocabulary,
        label: &str,
        reader: Result<AudioReader>,
        imported: &mut Imported,
    ) -> Result<()> {
        vocabulary.add_each([reader.and_then(|reader| self.read(label, reader))], imported)
    }

    fn read(self, label: &str, reader: AudioReader) -> Result<Offer> {
        let (name, samples) = (reader.name().display().to_string(), reader.read_intact()?);
        let repetitions = if self.whole { None } else { recorder::repetitions(&samples) };
        let takes = repetitions.unwrap_or_else(|| vec![samples]);
        let takes = takes.iter().map(|take| Recording::named(name.clone(), take)).collect::<Result<_>>()?;
        Ok((Word::new(label::checked(label)?, self.ignored), takes))
    }
}
