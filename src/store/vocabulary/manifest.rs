//! `vocabulary.json`: which words there are, and which recordings belong to each.
//!
//! Keep each struct's fields in alphabetical order: the checksum is of JSON with sorted keys.

use std::ops::Not;
use std::path::Path;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::limits::LARGEST_MANIFEST_BYTES;
use crate::dialogue::Action;
use crate::recognizer::{Sensitivity, Take};
use crate::{Error, Result};

/// Raise this with any change that an older release would drop or misread.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    #[serde(default, skip_serializing_if = "Not::not")]
    pub actions_off: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<String>,
    pub sensitivity: Sensitivity,
    pub words: Vec<Word>,
}

/// A word of a [`Vocabulary`](super::Vocabulary), or a sound to ignore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// What it sets off in the program, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<Binding>,
    /// A sound to ignore: whatever is most like it is rejected.
    pub ignored: bool,
    /// Its name: any text.
    pub label: String,
    /// Switched off by the user.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub off: bool,
    /// Overrides the vocabulary's.
    pub sensitivity: Option<Sensitivity>,
    /// Its recordings, oldest first.
    pub takes: Vec<Take>,
}

impl Word {
    pub(crate) fn action(&self) -> Option<&Action> {
        self.binding.as_ref().map(|binding| &binding.action)
    }

    pub(crate) fn new(label: String, ignored: bool) -> Self {
        Self { label, ignored, sensitivity: None, off: false, binding: None, takes: Vec::new() }
    }
}

/// A word's action. The id is new each time one is set or imported, and approvals go by it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub action: Action,
    pub id: Uuid,
}

impl Binding {
    pub(super) fn new(action: Action) -> Result<Self> {
        Ok(Self { id: Uuid::new_v4(), action: action.checked()? })
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    /// CRC-32 of the contents as compact JSON with sorted keys, so line endings do not matter.
    checksum: u32,
    contents: T,
}

#[derive(Deserialize)]
struct AnyFormat {
    format: u32,
}

fn checksum(contents: &Contents) -> u32 {
    crc32fast::hash(&serde_json::to_vec(contents).expect("the contents are plain data"))
}

/// Refuses what `decode` would.
pub fn encode(contents: &Contents) -> Result<Vec<u8>> {
    contents.check()?;
    let envelope = Envelope { format: FORMAT, checksum: checksum(contents), contents };
    let bytes = serde_json::to_vec_pretty(&envelope).expect("the contents are plain data");
    if bytes.len() as u64 > LARGEST_MANIFEST_BYTES {
        let limit = format!("{} MB", LARGEST_MANIFEST_BYTES >> 20);
        return Err(Error::TooLong { what: "the vocabulary's manifest".into(), limit });
    }
    Ok(bytes)
}

pub fn decode(path: &Path, bytes: &[u8]) -> Result<Contents> {
    let bytes = without_byte_order_mark(bytes);
    let damaged = |cause: String| Error::DamagedVocabulary { path: path.to_owned(), cause };
    let unreadable = |error: serde_json::Error| match error.is_eof() {
        true => damaged("it is cut short".into()),
        false => damaged(format!("line {} cannot be read", error.line())),
    };
    let AnyFormat { format } = serde_json::from_slice(bytes).map_err(unreadable)?;
    if format > FORMAT {
        return Err(Error::NewerVocabulary { path: path.to_owned(), format });
    }
    let envelope: Envelope<Contents> = serde_json::from_slice(bytes).map_err(unreadable)?;
    envelope.contents.check().map_err(|error| damaged(error.to_string()))?;
    if envelope.checksum != checksum(&envelope.contents) {
        return Err(damaged("its checksum is wrong, as after editing by hand".into()));
    }
    Ok(envelope.contents)
}

/// Whatever can be read of a damaged manifest: all of one that was edited, and the whole takes of
/// one that was cut short. The contents are not checked.
pub fn salvage(bytes: &[u8]) -> Option<Contents> {
    /// What would follow the brace that ends a take, a word, the contents or the file.
    const ENDINGS: [&[u8]; 4] = [b"]}]}}", b"]}}", b"}", b""];
    let bytes = without_byte_order_mark(bytes);
    let last_braces = (0..bytes.len()).rev().filter(|&at| bytes[at] == b'}').take(ENDINGS.len());
    let mut completed = last_braces.flat_map(|at| ENDINGS.map(|ending| [&bytes[..=at], ending].concat()));
    completed.find_map(|json| Some(serde_json::from_slice::<Envelope<Contents>>(&json).ok()?.contents))
}

/// Notepad adds one.
fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
