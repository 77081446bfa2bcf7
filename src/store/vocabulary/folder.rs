//! The files of a vocabulary, and how to change them without ever losing one.

use std::collections::{HashMap, HashSet};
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
/// Holds a copy of the manifest, and earlier copies that named takes which the manifest has lost.
pub const BACKUP: &str = "backup";
pub const MANIFEST_COPY: &str = "backup/manifest.json";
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

    /// The takes that have a recording here, apart from those that are being added or deleted.
    pub fn recordings(&self) -> HashSet<Uuid> {
        let ids = |folder: &str| -> HashSet<Uuid> {
            let id = |entry: fs::DirEntry| {
                Uuid::try_parse(entry.file_name().to_str()?.trim_end_matches(".wav")).ok()
            };
            entries(&self.0.join(folder)).filter_map(id).collect()
        };
        &ids(TAKES) - &ids(UNFINISHED)
    }

    /// Whether a vocabulary lies here, intact or not.
    pub fn holds_vocabulary(&self) -> bool {
        self.0.join(MANIFEST).is_file()
            || self.0.join(MANIFEST_COPY).is_file()
            || !self.recordings().is_empty()
    }

    /// None where no vocabulary has been made yet.
    pub fn read_manifest(&self) -> Result<Option<Contents>> {
        let path = self.0.join(MANIFEST);
        match files::read(&path, LARGEST_MANIFEST_BYTES) {
            Ok(bytes) => manifest::decode(&path, &bytes).map(Some),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at(&path),
            Err(_) if !self.holds_vocabulary() => Ok(None),
            // A writer has made it meanwhile.
            Err(_) if path.is_file() => self.read_manifest(),
            Err(_) => Err(Error::DamagedVocabulary { path, cause: "it is missing".into() }),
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

    /// Keeps other writers out until the file is dropped.
    pub fn lock(&self) -> Result<File> {
        create_private_folder(&self.0).at(&self.0)?;
        let path = self.0.join(LOCK);
        files::lock(&path, LOCK_PATIENCE).at(&path)
    }

    /// Waits for other writers, edits the contents as they left them, and saves them. Recordings are
    /// written before the manifest names them, and deleted after it stops.
    pub fn change<T>(&self, edit: impl FnOnce(&mut Contents) -> Result<T>) -> Result<(Contents, T)> {
        let _lock = self.lock()?;
        let before = match self.read_manifest()? {
            Some(contents) => contents,
            None => self.write_manifest(&Contents::default()).map(|()| Contents::default())?,
        };
        self.keep_superseded_copy(&before);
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

    /// Only under the lock. Both files are written before either is renamed, so a full disk changes neither.
    pub fn write_manifest(&self, contents: &Contents) -> Result<()> {
        let (bytes, aside) = (manifest::encode(contents)?, self.0.join(UNFINISHED));
        let [path, copy] = [MANIFEST, MANIFEST_COPY].map(|name| self.0.join(name));
        let new_copy = files::write_aside(&aside, &bytes, |_| Ok(())).at(&path)?;
        create_private_folder(&self.0.join(BACKUP)).at(&copy)?;
        self.write(&path, &bytes, File::sync_all)?;
        new_copy.persist(&copy).map_err(io::Error::from).at(&copy)?;
        sync_folder(&self.0).at(&self.0)
    }

    /// For a vocabulary that has none, such as one from release 0.1. Failing does no harm yet.
    pub fn ensure_copy(&self) {
        let (copy, lock) = (self.0.join(MANIFEST_COPY), self.0.join(LOCK));
        if !copy.metadata().is_ok_and(|file| file.len() > 0)
            && let Ok(_lock) = files::lock(&lock, Duration::ZERO)
            && let Ok(bytes) = files::read(&self.0.join(MANIFEST), LARGEST_MANIFEST_BYTES)
        {
            self.write(&copy, &bytes, |_| Ok(())).ok();
        }
    }

    /// False once anything but warpword has touched it.
    pub fn manifest_equals_its_copy(&self) -> bool {
        let [manifest, copy] = [MANIFEST, MANIFEST_COPY].map(|name| read_or_empty(&self.0.join(name)));
        !manifest.is_empty() && manifest == copy
    }

    /// A sync program may have put another computer's manifest here. Our copy then holds the only
    /// labels of the takes that were lost with that.
    fn keep_superseded_copy(&self, standing: &Contents) {
        let copy = read_or_empty(&self.0.join(MANIFEST_COPY));
        let knows_more =
            || manifest::salvage(&copy).is_some_and(|old| !old.take_ids().is_subset(&standing.take_ids()));
        if !self.manifest_equals_its_copy() && knows_more() {
            let path = self.0.join(BACKUP).join(format!("{:08x}.json", crc32fast::hash(&copy)));
            self.write(&path, &copy, File::sync_all).ok();
        }
    }

    pub fn write(&self, path: &Path, bytes: &[u8], flush: Flush) -> Result<()> {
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

/// A manifest's bytes, or none if they cannot be read.
pub fn read_or_empty(path: &Path) -> Vec<u8> {
    files::read(path, LARGEST_MANIFEST_BYTES).unwrap_or_default()
}

pub fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
