//! The user's own data folder: their vocabularies, their settings and the actions they have approved.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use crate::dialogue::Action;
use crate::error::AtPath;
use crate::recognizer::label;
use crate::store::files;
use crate::store::vocabulary::{Binding, Imported, Vocabulary, Word};
use crate::{Error, Progress, Result};

const FURTHER_VOCABULARIES: &str = "vocabularies";
const SETTINGS: &str = "settings.json";

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// In the platform's data folder.
    pub fn of_user() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "warpword");
        let folders =
            folders.ok_or_else(|| Error::Invalid("there is no home folder to keep data in".into()))?;
        Ok(Self::at(folders.data_dir()))
    }

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The vocabulary that is used when none is named.
    pub fn own_vocabulary(&self) -> PathBuf {
        self.0.join("vocabulary")
    }

    /// The folders of those made with [`new_vocabulary`](Self::new_vocabulary).
    pub fn further_vocabularies(&self) -> Vec<PathBuf> {
        files::visible_entries(&self.0.join(FURTHER_VOCABULARIES)).unwrap_or_default()
    }

    pub fn new_vocabulary(&self, name: &str) -> Result<Vocabulary> {
        let mut vocabulary = self.unsaved_vocabulary()?;
        vocabulary.set_name(name)?;
        Ok(vocabulary)
    }

    /// Copies an export, or a vocabulary's folder, into a further one. Unless it has a name, it takes the file's.
    pub fn import_vocabulary(&self, source: &Path, progress: &Progress) -> Result<(Vocabulary, Imported)> {
        let mut vocabulary = self.unsaved_vocabulary()?;
        let imported = vocabulary.import(source, progress)?;
        if vocabulary.name().is_none() {
            let stem = source.file_stem().unwrap_or_default().to_string_lossy();
            vocabulary.set_name(&label::checked(&stem).unwrap_or_else(|_| "Imported".into()))?;
        }
        Ok((vocabulary, imported))
    }

    fn unsaved_vocabulary(&self) -> Result<Vocabulary> {
        Vocabulary::open_or_new(self.0.join(FURTHER_VOCABULARIES).join(Uuid::new_v4().simple().to_string()))
    }

    /// The defaults where none can be read.
    pub fn settings<T: DeserializeOwned + Default>(&self) -> T {
        let bytes = fs::read(self.0.join(SETTINGS)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn save_settings(&self, settings: &impl Serialize) -> Result<()> {
        let (path, json) = (self.0.join(SETTINGS), serde_json::to_vec_pretty(settings));
        let json = json.map_err(|error| Error::Invalid(format!("the settings cannot be saved: {error}")))?;
        files::replace(&path, &json, |_| Ok(())).at(&path)
    }

    /// Gives a word an action that the user has chosen, and so approves of, or takes its action away.
    pub fn set_action(&self, vocabulary: &mut Vocabulary, label: &str, action: Option<Action>) -> Result<()> {
        if vocabulary.word(label)?.action() != action.as_ref() {
            vocabulary.set_action(label, action)?;
        }
        self.approve(vocabulary, vocabulary.word(label)?)
    }

    /// Lets the word's action be carried out, as it now stands and in this vocabulary. Approvals are
    /// kept here, so that a vocabulary from someone else cannot bring its own.
    pub fn approve(&self, vocabulary: &Vocabulary, word: &Word) -> Result<()> {
        let Some((path, text)) = self.approval(vocabulary, word) else { return Ok(()) };
        files::replace(&path, &text, fs::File::sync_all).at(&path)
    }

    pub fn has_approved(&self, vocabulary: &Vocabulary, word: &Word) -> bool {
        self.approval(vocabulary, word)
            .is_some_and(|(path, text)| fs::read(path).is_ok_and(|saved| saved == text))
    }

    /// The words whose actions are off for want of approval.
    pub fn unapproved<'a>(&self, vocabulary: &'a Vocabulary) -> Vec<&'a Word> {
        vocabulary
            .words()
            .iter()
            .filter(|word| word.binding.is_some() && !self.has_approved(vocabulary, word))
            .collect()
    }

    /// Whether a word has paused listening to this vocabulary. That outlasts the program.
    pub fn is_paused(&self, vocabulary: &Vocabulary) -> bool {
        self.pause_mark(vocabulary).is_some_and(|mark| mark.exists())
    }

    pub fn set_paused(&self, vocabulary: &Vocabulary, paused: bool) -> Result<()> {
        match self.pause_mark(vocabulary).filter(|mark| mark.exists() != paused) {
            Some(mark) if paused => files::replace(&mark, b"", |_| Ok(())).at(&mark),
            Some(mark) => fs::remove_file(&mark).at(&mark),
            None => Ok(()),
        }
    }

    fn pause_mark(&self, vocabulary: &Vocabulary) -> Option<PathBuf> {
        Some(self.0.join("paused").join(format!("{:08x}", crc32fast::hash(&identity_of(vocabulary)?))))
    }

    /// The file that records an approval, and what it holds.
    fn approval(&self, vocabulary: &Vocabulary, word: &Word) -> Option<(PathBuf, Vec<u8>)> {
        let Binding { id, action } = word.binding.as_ref()?;
        let folder = &identity_of(vocabulary)?[..];
        let name = format!("{}-{:08x}", id.simple(), crc32fast::hash(folder));
        Some((
            self.0.join("approved").join(name),
            [folder, b"\n", &serde_json::to_vec(action).ok()?].concat(),
        ))
    }
}

/// The path of its folder, however that was reached.
fn identity_of(vocabulary: &Vocabulary) -> Option<Vec<u8>> {
    Some(vocabulary.path()?.canonicalize().ok()?.into_os_string().into_encoded_bytes())
}
