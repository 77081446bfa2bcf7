//! Reading files within a limit, and writing private ones so that a crash leaves the old one or the new.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::Result;
use crate::error::AtPath;

const TRY_LOCK_EVERY: Duration = Duration::from_millis(5);

pub type Flush = fn(&File) -> io::Result<()>;

/// Refuses a file of more than `most_bytes`.
pub fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size, most_bytes)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe states no size.
    check_size(file.take(most_bytes + 1).read_to_end(&mut bytes)? as u64, most_bytes)?;
    Ok(bytes)
}

pub fn check_size(bytes: u64, most_bytes: u64) -> io::Result<()> {
    let cause = || format!("it is larger than the limit of {} MB", most_bytes >> 20);
    (bytes <= most_bytes).then_some(()).ok_or_else(|| io::Error::new(io::ErrorKind::FileTooLarge, cause()))
}

/// Writes aside and renames, so that a reader or a crash sees the old file or the new.
pub fn replace(path: &Path, bytes: &[u8], flush: Flush) -> io::Result<()> {
    replace_through(folder_of(path), path, bytes, flush)
}

/// Like `replace`, writing in the folder `aside`, which must be on the same file system.
pub fn replace_through(aside: &Path, path: &Path, bytes: &[u8], flush: Flush) -> io::Result<()> {
    create_private_folder(folder_of(path))?;
    write_aside(aside, bytes, flush)?.persist(path)?;
    Ok(())
}

/// A file that is deleted unless it is renamed.
pub fn write_aside(folder: &Path, bytes: &[u8], flush: Flush) -> io::Result<NamedTempFile> {
    create_private_folder(folder)?;
    let file = NamedTempFile::new_in(folder)?;
    file.as_file().write_all(bytes)?;
    flush(file.as_file())?;
    Ok(file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().expect("a file lies in a folder")
}

/// The lock lasts until the file is dropped or the program ends.
pub fn lock(path: &Path, patience: Duration) -> io::Result<File> {
    let (file, began) = (File::create(path)?, Instant::now());
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if began.elapsed() < patience => std::thread::sleep(TRY_LOCK_EVERY),
            Err(TryLockError::WouldBlock) => {
                let cause = "another program is saving and does not finish; is it suspended?";
                return Err(io::Error::new(io::ErrorKind::TimedOut, cause));
            }
        }
    }
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes renames survive a power cut. Windows cannot open a folder as a file.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// In order of name, without hidden files.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_never_released_is_not_waited_for_without_end() {
        let file = NamedTempFile::new().unwrap();
        let held = lock(file.path(), Duration::ZERO).unwrap();
        assert_eq!(lock(file.path(), TRY_LOCK_EVERY).unwrap_err().kind(), io::ErrorKind::TimedOut);
        drop(held);
        assert!(lock(file.path(), Duration::from_secs(30)).is_ok());
    }
}
