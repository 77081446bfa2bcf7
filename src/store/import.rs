//! Takes from audio files, and from folders of them laid out as `<word>/<audio file>`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::recognizer::{label, recorder};
use crate::store::audio_file::AudioReader;
use crate::store::files::visible_entries;
use crate::store::vocabulary::{Imported, Offer, Recording, Vocabulary, Word, limits};
use crate::{Error, Progress, Result};

/// Files with other endings are notes or pictures. Some of these cannot be decoded, and are
/// listed so that the user hears of it.
const AUDIO_ENDINGS: [&str; 28] = [
    "wav", "wave", "flac", "mp3", "ogg", "oga", "opus", "aif", "aiff", "aifc", "m4a", "mp4", "aac", "caf",
    "mka", "webm", "wma", "amr", "3gp", "au", "3gpp", "m4b", "mp2", "w64", "rf64", "bwf", "wv", "ape",
];

/// Keeps the cores busy, with few long recordings in memory at a time.
const FILES_A_CORE: usize = 8;

#[derive(Clone, Debug)]
pub struct LabelledFile {
    pub label: String,
    pub path: PathBuf,
}

/// Every audio file one folder down, in order of name. Hidden files and folders are left out.
pub fn labelled_files(folder: &Path) -> Result<Vec<LabelledFile>> {
    if Vocabulary::lies_in(folder) {
        let folder = folder.display();
        return Err(Error::Invalid(format!("{folder}: this is a vocabulary, with no folder for each word")));
    }
    let mut files = Vec::new();
    for word in visible_entries(folder)?.into_iter().filter(|path| path.is_dir()) {
        files.extend(files_of_word(&word)?);
    }
    if files.is_empty() {
        let folder = folder.display();
        return Err(Error::Invalid(format!(
            "{folder}: no recordings found; they belong in {folder}/<word>/"
        )));
    }
    Ok(files)
}

/// The audio files in a folder that is named after their word.
pub fn files_of_word(folder: &Path) -> Result<Vec<LabelledFile>> {
    let name = folder.file_name().unwrap_or_default();
    let labelled = |path| {
        // Replacing the stray bytes could make two words one.
        let label = name.to_str().ok_or_else(|| {
            Error::Invalid(format!("{}: the folder's name is not UTF-8; rename it", folder.display()))
        })?;
        Ok(LabelledFile { label: label::normalized(label), path })
    };
    visible_entries(folder)?.into_iter().filter(|path| is_audio(path)).map(labelled).collect()
}

/// Goes by the name's ending.
pub fn is_audio(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| AUDIO_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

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
            self.files(vocabulary, &labelled_files(source)?, progress)
        }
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
        let (name, samples) = (reader.name().display().to_string(), reader.read_all()?);
        let repetitions = if self.whole { None } else { recorder::repetitions(&samples) };
        let takes = repetitions.unwrap_or_else(|| vec![samples]);
        let takes = takes.iter().map(|take| Recording::named(name.clone(), take)).collect::<Result<_>>()?;
        Ok((Word::new(label::checked(label)?, self.ignored), takes))
    }
}
