//! A vocabulary as one file: a ZIP archive of its manifest and recordings.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::folder::{MANIFEST, recording_name};
use super::limits::{LARGEST_MANIFEST_BYTES, LARGEST_RECORDING_BYTES};
use super::manifest::{self, Contents};
use super::{Imported, Vocabulary};
use crate::algorithms::text::counted;
use crate::error::AtPath;
use crate::store::files;
use crate::{Error, Progress, Result};

pub const ARCHIVE_ENDING: &str = "warpword";
/// We store entries as they are. Someone who packs them again halves them, or little better.
const MOST_COMPRESSION: u64 = 50;

impl Vocabulary {
    /// Writes the words and their recordings into one file, and gives the cause for each recording
    /// that could not be read. Cancelling leaves no file.
    ///
    /// It replaces only an earlier export, and only if that holds no take which the new one lacks,
    /// apart from those that the user has just removed.
    pub fn export(&self, path: &Path, progress: &Progress) -> Result<Vec<Error>> {
        let is_there = path.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file());
        let refuse = |cause: String| Error::NotReplaced { path: path.into(), cause };
        let earlier =
            is_there.then(|| Archive::open(path).and_then(Archive::checksums_of_export)).transpose();
        let earlier = earlier.map_err(|_| refuse("it is no exported vocabulary".into()))?.unwrap_or_default();
        let check = |contents: &Contents| {
            let mut accounted_for = self.removed_checksums();
            accounted_for.extend(contents.takes().map(|take| take.checksum));
            match earlier.iter().filter(|checksum| !accounted_for.contains(checksum)).count() {
                0 => Ok(()),
                lacking => {
                    Err(refuse(format!("it holds {} that this export would lack", counted(lacking, "take"))))
                }
            }
        };
        self.write_archive(path, progress, check)
    }

    /// Like `export`, replacing whatever file is there.
    pub fn export_over(&self, path: &Path, progress: &Progress) -> Result<Vec<Error>> {
        self.write_archive(path, progress, |_| Ok(()))
    }

    fn write_archive(
        &self,
        path: &Path,
        progress: &Progress,
        check: impl Fn(&Contents) -> Result<()>,
    ) -> Result<Vec<Error>> {
        let path = &std::path::absolute(path).at(path)?;
        let file = NamedTempFile::new_in(path.parent().unwrap_or(path)).at(path)?;
        let mut zip = ZipWriter::new(BufWriter::new(file.as_file()));
        let mut write = |name: &str, bytes: &[u8]| {
            zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(bytes)
        };
        let (mut contents, mut lost) = (Contents::clone(&self.contents), Vec::new());
        progress.begin(self.take_count());
        for word in &mut contents.words {
            for take in std::mem::take(&mut word.takes) {
                if !progress.step() {
                    return Ok(lost);
                }
                match self.storage.wav(take) {
                    Ok(wav) => {
                        write(&recording_name(take.id), &wav).at(path).map(|()| word.takes.push(take))?
                    }
                    Err(error) => lost.push(error),
                }
            }
        }
        contents.words.retain(|word| !word.takes.is_empty());
        if contents.words.is_empty() {
            return Err(lost.pop().unwrap_or_else(|| Error::Invalid("there are no words to export".into())));
        }
        check(&contents)?;
        write(MANIFEST, &manifest::encode(&contents)?).at(path)?;
        zip.finish().map_err(Into::into).and_then(|mut writer| writer.flush()).at(path)?;
        file.as_file().sync_all().at(path)?;
        file.persist(path).map_err(|error| error.error).at(path)?;
        Ok(lost)
    }

    pub(super) fn import_archive(&mut self, path: &Path, progress: &Progress) -> Result<Imported> {
        let mut archive = Archive::open(path)?;
        let contents = manifest::decode(path, &archive.read(MANIFEST, LARGEST_MANIFEST_BYTES)?)?;
        self.merge(
            path,
            &contents,
            |take| archive.read(&recording_name(take.id), LARGEST_RECORDING_BYTES),
            progress,
        )
    }
}

/// Entries are looked up by the names that we give them; no name in the archive becomes a path.
struct Archive<'a> {
    path: &'a Path,
    zip: ZipArchive<BufReader<File>>,
}

impl<'a> Archive<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).at(path)?;
        let most_bytes = MOST_COMPRESSION * file.metadata().at(path)?.len();
        let check = |mut zip: ZipArchive<_>| {
            let mut bytes = 0_u64;
            for index in 0..zip.len() {
                let entry = zip.by_index_raw(index)?;
                entry.enclosed_name().ok_or_else(|| io::Error::other("it names a path outside itself"))?;
                bytes = bytes.saturating_add(entry.size());
            }
            if bytes > most_bytes {
                return Err(io::Error::other(format!(
                    "it unpacks to over {MOST_COMPRESSION} times its size"
                )));
            }
            zip.index_for_name(MANIFEST).ok_or_else(|| io::Error::other(format!("it has no {MANIFEST}")))?;
            Ok(zip)
        };
        let zip = ZipArchive::new(BufReader::new(file)).map_err(io::Error::from).and_then(check);
        let refuse =
            |cause| Error::Invalid(format!("{}: not an exported vocabulary ({cause})", path.display()));
        Ok(Self { path, zip: zip.map_err(refuse)? })
    }

    /// Those of its takes. Fails for an archive that holds any other file, since the user made that.
    fn checksums_of_export(mut self) -> Result<Vec<u32>> {
        let contents = manifest::decode(self.path, &self.read(MANIFEST, LARGEST_MANIFEST_BYTES)?)?;
        let checksums: Vec<u32> = contents.takes().map(|take| take.checksum).collect();
        let has_no_more = self.zip.len() == checksums.len() + 1;
        has_no_more.then_some(checksums).ok_or_else(|| Error::Invalid("it holds other files".into()))
    }

    fn read(&mut self, name: &str, most_bytes: u64) -> Result<Vec<u8>> {
        let mut read = || {
            let (entry, mut bytes) = (self.zip.by_name(name)?, Vec::new());
            let stated = entry.size();
            files::check_size(stated, most_bytes)?;
            if entry.take(stated + 1).read_to_end(&mut bytes)? as u64 != stated {
                return Err(io::Error::other("it has not the size that the archive states"));
            }
            Ok(bytes)
        };
        read().at(&self.path.join(name))
    }
}
