//! Words, their takes, and the folder that keeps them.

mod adding;
mod archive;
mod contents;
mod editing;
mod folder;
pub mod limits;
mod manifest;
mod merging;
mod recording;
mod recovery;
mod storage;
mod trash;
mod undo;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::adding::Imported;
pub(crate) use self::adding::Offer;
pub use self::archive::ARCHIVE_ENDING;
use self::folder::{Folder, MANIFEST};
use self::manifest::Contents;
pub use self::manifest::{Binding, Word};
pub use self::recording::Recording;
use self::storage::STARTER;
pub use self::storage::Storage;
pub use self::trash::DAYS_KEPT;
use self::undo::{Undoable, last_undoable};
pub use self::watch::Watch;
use crate::recognizer::{Sensitivity, Take, Trim, label};
use crate::{Error, Result};

/// Words and their recordings: in a folder, in memory, or built in.
///
/// This is the vocabulary as it was last read. In a folder, every change is saved at once, on top
/// of whatever other programs have saved meanwhile. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    storage: Arc<Storage>,
    contents: Arc<Contents>,
    places: Arc<HashMap<String, usize>>,
    undoable: Option<Box<Undoable>>,
    recovery_note: Option<String>,
}

impl Vocabulary {
    fn new(storage: impl Into<Arc<Storage>>, contents: Contents) -> Self {
        let (storage, places) = (storage.into(), contents.places().into());
        Self {
            undoable: last_undoable(&storage),
            storage,
            places,
            contents: contents.into(),
            recovery_note: None,
        }
    }

    /// The vocabulary in this folder. A damaged manifest is repaired: see
    /// [`take_recovery_note`](Self::take_recovery_note).
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        Self::read(&path, true)?.ok_or(Error::NoVocabulary(path))
    }

    /// Like `open`, but where there is no vocabulary this gives an empty one, whose folder is made
    /// at its first change.
    pub fn open_or_new(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        Ok(Self::read(&path, true)?
            .unwrap_or_else(|| Self::new(Storage::Folder(Folder(path)), Contents::default())))
    }

    /// Unless it may `maintain` the folder, it writes nothing there.
    fn read(path: &Path, maintain: bool) -> Result<Option<Self>> {
        let folder = Folder(path.into());
        let Some((contents, recovery_note)) = folder.read_or_recover(maintain)? else { return Ok(None) };
        if maintain && recovery_note.is_none() {
            folder.ensure_copy();
            folder.erase_expired();
        }
        Ok(Some(Self { recovery_note, ..Self::new(Storage::Folder(folder), contents) }))
    }

    /// What the user should be told, if the manifest was found damaged since this was last asked.
    pub fn take_recovery_note(&mut self) -> Option<String> {
        self.recovery_note.take()
    }

    /// An empty vocabulary that touches no file. [`export`](Self::export) can save it.
    pub fn in_memory() -> Self {
        Self::new(Storage::Memory(Default::default()), Contents::default())
    }

    /// The digits and ten commands, in synthetic English voices. Read-only.
    pub fn starter() -> Self {
        let manifest = STARTER.get_file(MANIFEST).expect("the starter vocabulary is built in");
        let contents = manifest::decode(manifest.path(), manifest.contents());
        Self::new(Storage::Starter, contents.expect("the starter vocabulary is valid"))
    }

    /// Whether the folder holds one, intact or not.
    pub(crate) fn lies_in(folder: &Path) -> bool {
        Folder(folder.into()).holds_vocabulary()
    }

    /// Whether it has ever had a take.
    pub(crate) fn was_taught(&self) -> bool {
        !self.words().is_empty() || self.storage.folder().is_some_and(Folder::has_had_takes)
    }

    /// Picks up what other programs have saved.
    pub fn reload(&mut self) -> Result<()> {
        if let Some(path) = self.path() {
            *self = Self::open_or_new(path)?;
        }
        Ok(())
    }

    /// Whether it is the built-in one.
    pub fn is_starter(&self) -> bool {
        *self.storage == Storage::Starter
    }

    /// Its folder, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.storage.folder().map(Folder::path)
    }

    /// In the order in which they were taught. Each has at least one take.
    pub fn words(&self) -> &[Word] {
        &self.contents.words
    }

    /// The words' names, in the same order.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.words().iter().map(|word| word.label.as_str())
    }

    /// The word of this name. Letter case counts.
    pub fn word(&self, label: &str) -> Result<&Word> {
        let label = label::normalized(label);
        self.places.get(&label).map(|&place| &self.words()[place]).ok_or(Error::NoSuchWord(label))
    }

    /// That of every word which has none of its own.
    pub fn sensitivity(&self) -> Sensitivity {
        self.contents.sensitivity
    }

    /// What the window calls it.
    pub fn name(&self) -> Option<&str> {
        self.contents.name.as_deref()
    }

    /// The takes of all words together.
    pub fn take_count(&self) -> usize {
        self.contents.takes().count()
    }

    /// The switch for all actions.
    pub fn actions_are_on(&self) -> bool {
        !self.contents.actions_off
    }

    /// The words that the user has set out to teach.
    pub fn plan(&self) -> &[String] {
        &self.contents.plan
    }

    /// A take's untrimmed recording, as 16 kHz mono samples.
    pub fn samples(&self, take: Take) -> Result<Vec<f32>> {
        self.storage.decode(take)
    }

    pub(super) fn storage(&self) -> &Arc<Storage> {
        &self.storage
    }

    fn change<T>(&mut self, edit: impl FnOnce(&Storage, &mut Contents) -> Result<T>) -> Result<T> {
        let storage = self.storage.clone();
        let (contents, outcome) = match &*storage {
            Storage::Starter => return Err(Error::ReadOnly),
            Storage::Folder(folder) => {
                if !folder.manifest_equals_its_copy() {
                    self.reload()?;
                }
                folder.change(|contents| edit(&storage, contents))?
            }
            Storage::Memory(_) => {
                let mut contents = Contents::clone(&self.contents);
                edit(&storage, &mut contents).map(|outcome| (contents, outcome))?
            }
        };
        *self = Self { recovery_note: self.recovery_note.take(), ..Self::new(storage, contents) };
        Ok(outcome)
    }
}
