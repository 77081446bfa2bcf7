//! The files of a vocabulary, and how to change them without ever losing one.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use uuid::Uuid;

use super::limits::{LARGEST_MANIFEST_BYTES, LARGEST_RECORDING_BYTES};
use super::manifest::{self, Contents};
use crate::error::AtPath;
use crate::recognizer::Take;
use crate::store::files::{self, Flush, create_private_folder, sync_folder};
use crate::{Error, Result};

pub const MANIFEST: &str = "vocabulary.json";
const TAKES: &str = "takes";
const CACHE: &str = "cache";
const LOCK: &str = "lock";
/// Holds files that are being written, and an empty one named after each take that is being added or deleted.
const UNFINISHED: &str = ".unfinished";

/// Only a program that is suspended in the middle of a save keeps the lock for so long.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
/// The manifest's checksum lies within these.
const MANIFEST_HEAD_BYTES: u64 = 64;
const LARGEST_CACHE_BYTES: u64 = 16 << 20;

/// Where a take's recording lies inside a vocabulary.
pub fn recording_name(take: Uuid) -> String {
    format!("{TAKES}/{}.wav", take.simple())
}

#[derive(Clone, Debug, PartialEq)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has_had_takes(&self) -> bool {
        self.0.join(TAKES).is_dir()
    }

    /// None where no vocabulary has been made yet.
    pub fn read_manifest(&self) -> Result<Option<Contents>> {
        // Looked at first: a writer makes the manifest before any recording.
        let has_recordings = entries(&self.0.join(TAKES)).next().is_some();
        let path = self.0.join(MANIFEST);
        match files::read(&path, LARGEST_MANIFEST_BYTES) {
            Ok(bytes) => manifest::decode(&path, &bytes).map(Some),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at(&path),
            Err(_) if has_recordings => Err(Error::DamagedVocabulary {
                path: self.0.clone(),
                cause: format!("{MANIFEST} is missing"),
            }),
            Err(_) => Ok(None),
        }
    }

    /// Changes with every save: the manifest's time and, for file systems that keep time in whole
    /// seconds, its checksum.
    pub fn version(&self) -> Option<(SystemTime, Vec<u8>)> {
        let (file, mut head) = (File::open(self.0.join(MANIFEST)).ok()?, Vec::new());
        let saved_at = file.metadata().and_then(|file| file.modified()).ok()?;
        file.take(MANIFEST_HEAD_BYTES).read_to_end(&mut head).ok()?;
        Some((saved_at, head))
    }

    /// Waits for other writers, edits the contents as they left them, and saves them. Recordings are
    /// written before the manifest names them, and deleted after it stops.
    pub fn change<T>(&self, edit: impl FnOnce(&mut Contents) -> Result<T>) -> Result<(Contents, T)> {
        create_private_folder(&self.0).at(&self.0)?;
        let path = self.0.join(LOCK);
        let _lock = files::lock(&path, LOCK_PATIENCE).at(&path)?;
        let before = match self.read_manifest()? {
            Some(contents) => contents,
            None => self.write_manifest(&Contents::default()).map(|()| Contents::default())?,
        };
        // First too, since what a crash left may be what fills the disk.
        self.tidy(&before);
        let mut after = before.clone();
        let saved = edit(&mut after).and_then(|outcome| {
            before.take_ids().difference(&after.take_ids()).try_for_each(|&take| self.mark(take))?;
            self.write_manifest(&after).map(|()| outcome)
        });
        if saved.is_ok() {
            self.tidy(&after);
        } else if let Ok(Some(standing)) = self.read_manifest() {
            self.tidy(&standing);
        }
        Ok((after, saved?))
    }

    fn write_manifest(&self, contents: &Contents) -> Result<()> {
        self.write(&self.0.join(MANIFEST), &manifest::encode(contents)?, File::sync_all)?;
        sync_folder(&self.0).at(&self.0)
    }

    fn write(&self, path: &Path, bytes: &[u8], flush: Flush) -> Result<()> {
        files::replace_through(&self.0.join(UNFINISHED), path, bytes, flush).at(path)
    }

    /// Has `tidy` delete this take's files unless the manifest names it.
    fn mark(&self, take: Uuid) -> Result<()> {
        let folder = self.0.join(UNFINISHED);
        let create = |()| File::create(folder.join(take.simple().to_string())).map(drop);
        create_private_folder(&folder).and_then(create).at(&self.0)
    }

    /// Clears up after changes, finished or not. A recording without a mark is never deleted: the
    /// manifest may have come back from an older backup.
    fn tidy(&self, saved: &Contents) {
        let named = saved.take_ids();
        for entry in entries(&self.0.join(UNFINISHED)) {
            let marked = Uuid::try_parse_ascii(entry.file_name().as_encoded_bytes()).ok();
            if let Some(take) = marked.filter(|take| !named.contains(take)) {
                fs::remove_file(self.0.join(recording_name(take))).ok();
                for kind in entries(&self.0.join(CACHE)) {
                    fs::remove_file(self.cache_path(kind.file_name(), take)).ok();
                }
            }
            fs::remove_file(entry.path()).ok();
        }
    }

    pub fn read_recording(&self, take: Uuid) -> Result<Vec<u8>> {
        let path = self.0.join(recording_name(take));
        files::read(&path, LARGEST_RECORDING_BYTES).at(&path)
    }

    pub fn file_stamp(&self, take: Uuid) -> Result<u64> {
        let path = self.0.join(recording_name(take));
        let file = path.metadata().at(&path)?;
        let written = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(written.unwrap_or_default().as_nanos() as u64 ^ file.len())
    }

    /// Only within `change`.
    pub fn write_recordings(&self, recordings: &HashMap<Uuid, &[u8]>) -> Result<()> {
        recordings.par_iter().try_for_each(|(&take, wav)| {
            self.mark(take)?;
            self.write(&self.0.join(recording_name(take)), wav, File::sync_all)
        })?;
        let path = self.0.join(TAKES);
        create_private_folder(&path).and_then(|()| sync_folder(&path)).at(&path)
    }

    fn cache_path(&self, kind: impl AsRef<Path>, take: Uuid) -> PathBuf {
        self.0.join(CACHE).join(kind).join(take.simple().to_string())
    }

    pub fn read_cache(&self, kind: &str, take: Take) -> Option<Vec<u8>> {
        files::read(&self.cache_path(kind, take.id), LARGEST_CACHE_BYTES).ok()
    }

    /// A cache that cannot be written only costs time.
    pub fn write_cache(&self, kind: &str, take: Take, bytes: &[u8]) {
        self.write(&self.cache_path(kind, take.id), bytes, |_| Ok(())).ok();
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
