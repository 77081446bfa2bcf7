//! What identifies one recording of a word.
//!
//! Keep the fields in alphabetical order: a manifest's checksum is of JSON with sorted keys.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// One recording of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Take {
    /// CRC-32 of the WAV file.
    pub checksum: u32,
    /// Names the WAV file.
    pub id: Uuid,
    /// Where the user has marked the word, if they have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trim: Option<Trim>,
}

/// The part of a recording that the user has marked as the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trim {
    /// Milliseconds into the recording at which the word ends.
    pub end_ms: u32,
    /// Milliseconds into the recording at which it begins.
    pub start_ms: u32,
}
