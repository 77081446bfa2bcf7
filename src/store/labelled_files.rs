//! Finds the recordings in a folder, and which word each is of.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::vocabulary::Vocabulary;
use crate::recognizer::label;
use crate::{Error, Result};

/// Some of these cannot be decoded, and are listed so that the user is told how to convert them.
const SOUND_ENDINGS: [&str; 35] = [
    "wav", "wave", "flac", "mp3", "ogg", "oga", "opus", "aif", "aiff", "aifc", "m4a", "mp4", "aac", "caf",
    "mka", "webm", "wma", "amr", "3gp", "au", "3gpp", "m4b", "mp2", "w64", "rf64", "bwf", "wv", "ape",
    "weba", "mov", "m4v", "mkv", "ogv", "avi", "wmv",
];
/// Notes, pictures and what file managers leave, which are passed over without a word.
const OTHER_ENDINGS: [&str; 16] = [
    "txt", "md", "json", "csv", "tsv", "pdf", "lab", "textgrid", "png", "jpg", "jpeg", "gif", "svg", "db",
    "ini", "xml",
];

#[derive(Clone, Debug)]
pub struct LabelledFile {
    pub label: String,
    pub path: PathBuf,
}

#[derive(Debug, Default)]
pub struct Found {
    /// In order of path.
    pub files: Vec<LabelledFile>,
    /// A sentence for each file that might be a recording, and is not among them.
    pub skipped: Vec<String>,
}

/// The recordings anywhere below `<folder>/<word>/`. If there are none, those in the folder itself,
/// which are named after their word as `open_01.wav` is. Hidden files and folders are left out.
pub fn labelled_files(folder: &Path) -> Result<Found> {
    let word_in = |file: &Path| Some(word_in_name(&file.file_stem()?.to_string_lossy())?.to_owned());
    let is_numbered = |file: &Path| word_in(file).is_some_and(|word| file.file_stem() != Some(word.as_ref()));
    // With no numbered name, it is more likely one word's folder, or no folder of takes at all.
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_flat = entries.any(|entry| ends_in(&entry.path(), &SOUND_ENDINGS) && is_numbered(&entry.path()));
    find(folder, |file| word_in(file).filter(|_| is_flat))
}

/// Like `labelled_files`, but a folder may also be named after the word of all its recordings. It
/// is taken to be unless their names tell of several words, each said several times.
pub fn dropped_folder(folder: &Path) -> Result<Found> {
    let by_name = labelled_files(folder);
    let has_several_words = |found: &Found| {
        let words: std::collections::HashSet<_> = found.files.iter().map(|file| &file.label).collect();
        words.len() > 1 && words.len() < found.files.len()
    };
    match by_name.as_ref().is_ok_and(has_several_words) {
        true => by_name,
        false => find(folder, |_| Some(folder.file_name()?.to_str()?.to_owned())),
    }
}

/// "open" in "open_01", "open 2" and "open (3)", and "7" in "7_01". None in a bare number.
pub fn word_in_name(stem: &str) -> Option<&str> {
    let is_separator = |letter: char| letter.is_whitespace() || "_-.()".contains(letter);
    let word = stem.trim_end_matches(')').trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some(word.trim_end_matches(is_separator)).filter(|word| !word.is_empty())
}

/// `word_at_top` labels the files in the folder itself, if no folder in it holds a recording.
fn find(folder: &Path, word_at_top: impl Fn(&Path) -> Option<String>) -> Result<Found> {
    let name = folder.display();
    if Vocabulary::lies_in(folder) {
        return Err(Error::Invalid(format!("{name}: this is a vocabulary, with no folder for each word")));
    }
    let mut found = Found::default();
    let (at_top, below): (Vec<_>, Vec<_>) = recordings_below(folder, &mut found.skipped)?
        .into_iter()
        .partition(|path| path.parent() == Some(folder));
    for path in at_top {
        match word_at_top(&path).filter(|word| below.is_empty() && !word.contains('\u{fffd}')) {
            Some(word) => found.files.push(LabelledFile { label: label::normalized(&word), path }),
            None => {
                found.skipped.push(format!("{}: skipped, since it lies in no word's folder", path.display()))
            }
        }
    }
    for path in below {
        let word = path.ancestors().find(|above| above.parent() == Some(folder)).unwrap_or(folder);
        // Replacing the stray bytes could make two words one.
        let label = word.file_name().unwrap_or_default().to_str().ok_or_else(|| {
            Error::Invalid(format!("{}: the folder's name is not UTF-8; rename it", word.display()))
        })?;
        found.files.push(LabelledFile { label: label::normalized(label), path });
    }
    if found.files.is_empty() {
        return Err(Error::Invalid(format!(
            "{name}: no recordings found; they belong in {name}/<word>/, or are named like {name}/<word>_01.wav"
        )));
    }
    Ok(found)
}

fn recordings_below(folder: &Path, skipped: &mut Vec<String>) -> Result<Vec<PathBuf>> {
    std::fs::read_dir(folder).map_err(|cause| Error::Io { path: folder.into(), cause })?;
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let mut recordings = Vec::new();
    for entry in entries.filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || ends_in(entry.path(), &OTHER_ENDINGS) => {}
            Ok(entry) if ends_in(entry.path(), &SOUND_ENDINGS) => recordings.push(entry.into_path()),
            Ok(entry) => skipped.push(format!(
                "{}: skipped, since its name does not end as a recording's does",
                entry.path().display()
            )),
            Err(error) => skipped.push(format!("skipped: {error}")),
        }
    }
    Ok(recordings)
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
