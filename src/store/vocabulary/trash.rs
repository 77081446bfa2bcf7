//! What was removed or replaced: a folder for each change, with its record and its recordings.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::folder::{Folder, entries};
use super::limits::{LARGEST_MANIFEST_BYTES, LARGEST_RECORDING_BYTES};
use super::{Take, Word};
use crate::Result;
use crate::error::AtPath;
use crate::store::files;

const REMOVED: &str = "removed";
const RECORD: &str = "change.json";
pub const DAYS_KEPT: u64 = 30;

/// A change to one word, or to the list of words to teach.
#[derive(Default, Serialize, Deserialize)]
pub struct Change {
    /// What the user is told.
    pub description: String,
    /// Where the word stood among the others.
    pub place: usize,
    pub before: Option<Word>,
    pub after: Option<Word>,
    /// The list, if it was forgotten.
    pub plan: Vec<String>,
}

impl Change {
    /// Each with its place among the word's takes.
    pub fn removed_takes(&self) -> Vec<(usize, Take)> {
        takes_only_in(&self.before, &self.after)
    }

    pub fn added_takes(&self) -> Vec<(usize, Take)> {
        takes_only_in(&self.after, &self.before)
    }
}

fn takes_only_in(word: &Option<Word>, other: &Option<Word>) -> Vec<(usize, Take)> {
    let others: std::collections::HashSet<Uuid> =
        other.iter().flat_map(|word| &word.takes).map(|take| take.id).collect();
    word.iter()
        .flat_map(|word| &word.takes)
        .copied()
        .enumerate()
        .filter(|(_, take)| !others.contains(&take.id))
        .collect()
}

/// One change's folder, which is named after its time in milliseconds.
pub struct Kept {
    path: PathBuf,
    milliseconds: u64,
}

impl Kept {
    pub fn time(&self) -> SystemTime {
        UNIX_EPOCH + Duration::from_millis(self.milliseconds)
    }

    /// None if its record was never finished, or is damaged.
    pub fn change(&self) -> Option<Change> {
        serde_json::from_slice(&files::read(&self.path.join(RECORD), 2 * LARGEST_MANIFEST_BYTES).ok()?).ok()
    }

    /// None if it was lost before it was removed.
    pub fn recording(&self, take: Uuid) -> Result<Option<Vec<u8>>> {
        let path = self.recording_path(take);
        path.exists().then(|| files::read(&path, LARGEST_RECORDING_BYTES).at(&path)).transpose()
    }

    pub fn erase(&self) -> Result<()> {
        fs::remove_dir_all(&self.path).at(&self.path)
    }

    fn recording_path(&self, take: Uuid) -> PathBuf {
        self.path.join(format!("{}.wav", take.simple()))
    }
}

impl Folder {
    /// Newest first.
    pub(super) fn trash(&self) -> Vec<Kept> {
        let kept = |entry: fs::DirEntry| {
            // Far enough ahead for any clock, and near enough for every platform's time.
            let milliseconds = entry.file_name().to_str()?.parse().ok().filter(|&ms| ms < 1 << 46)?;
            Some(Kept { path: entry.path(), milliseconds })
        };
        let mut all: Vec<Kept> = entries(&self.0.join(REMOVED)).filter_map(kept).collect();
        all.sort_by_key(|kept| std::cmp::Reverse(kept.milliseconds));
        all
    }

    pub(super) fn erase_expired(&self) {
        let is_old =
            |kept: &Kept| kept.time().elapsed().is_ok_and(|age| age.as_secs() > DAYS_KEPT * 24 * 3600);
        self.trash().into_iter().filter(is_old).for_each(|kept| drop(kept.erase()));
    }

    /// Only within `change`, while the recordings are still there.
    pub(super) fn keep(&self, change: &Change) -> Result<Kept> {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let milliseconds = self.trash().first().map_or(now, |newest| now.max(newest.milliseconds + 1));
        let kept = Kept { path: self.0.join(REMOVED).join(milliseconds.to_string()), milliseconds };
        let write = || {
            // A take whose recording is already lost must still be removable.
            for (_, take) in change.removed_takes() {
                if let Ok(wav) = self.read_recording(take.id) {
                    self.write(&kept.recording_path(take.id), &wav, File::sync_all)?;
                }
            }
            let record = serde_json::to_vec_pretty(change).expect("a change is plain data");
            self.write(&kept.path.join(RECORD), &record, File::sync_all)?;
            files::sync_folder(&kept.path).at(&kept.path)
        };
        write().inspect_err(|_| drop(kept.erase()))?;
        Ok(kept)
    }
}
