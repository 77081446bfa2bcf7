//! Where a vocabulary's recordings are kept.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use include_dir::{Dir, include_dir};
use uuid::Uuid;

use super::folder::{Folder, recording_name};
use crate::recognizer::Take;
use crate::store::audio_file::AudioReader;
use crate::{Error, Result};

pub(super) static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/starter");

type WavFiles = HashMap<Uuid, Vec<u8>>;

#[derive(Debug)]
pub enum Storage {
    Starter,
    Folder(Folder),
    Memory(Mutex<WavFiles>),
}

impl Storage {
    pub fn folder(&self) -> Option<&Folder> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    /// The take's WAV file, if it is the one that was saved.
    pub fn wav(&self, take: Take) -> Result<Vec<u8>> {
        let name = recording_name(take.id);
        let wav = match self {
            Self::Starter => STARTER.get_file(&name).map_or_else(Vec::new, |file| file.contents().to_vec()),
            Self::Folder(folder) => folder.read_recording(take.id)?,
            Self::Memory(files) => locked(files).get(&take.id).cloned().unwrap_or_default(),
        };
        if crc32fast::hash(&wav) != take.checksum {
            let path = self.folder().map_or(Path::new(""), Folder::path).join(name);
            return Err(Error::DamagedAudio { path, cause: "it is not the file that was saved".into() });
        }
        Ok(wav)
    }

    pub fn decode(&self, take: Take) -> Result<Vec<f32>> {
        AudioReader::from_bytes(recording_name(take.id).as_ref(), self.wav(take)?)?.read_all()
    }

    /// Changes whenever the recording's file is written.
    pub fn file_stamp(&self, take: Take) -> Result<u64> {
        self.folder().map_or(Ok(0), |folder| folder.file_stamp(take.id))
    }

    /// Only within a change, before the contents name these takes.
    pub fn write_recordings(&self, recordings: &HashMap<Uuid, &[u8]>) -> Result<()> {
        match self {
            Self::Starter => return Err(Error::ReadOnly),
            Self::Folder(folder) => folder.write_recordings(recordings)?,
            Self::Memory(files) => {
                locked(files).extend(recordings.iter().map(|(&id, wav)| (id, wav.to_vec())))
            }
        }
        Ok(())
    }
}

fn locked(files: &Mutex<WavFiles>) -> MutexGuard<'_, WavFiles> {
    files.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PartialEq for Storage {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Starter, Self::Starter) => true,
            (Self::Folder(a), Self::Folder(b)) => a == b,
            _ => std::ptr::eq(self, other),
        }
    }
}
