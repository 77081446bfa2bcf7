//! How large a vocabulary can grow.

use crate::{Error, Result};

/// People use dozens of words, and a field worker's word list has one or two thousand.
pub const MOST_WORDS: usize = 10_000;
/// Five for each of the most words.
pub const MOST_TAKES: usize = 50_000;
pub(super) const LONGEST_TAKE_SECONDS: usize = 60;
/// The longest take has 1.92 MB.
pub(super) const LARGEST_RECORDING_BYTES: u64 = 2 << 20;
/// The most takes fill 6 MB, and the most words with the longest names 10 MB.
pub(super) const LARGEST_MANIFEST_BYTES: u64 = 32 << 20;

pub(crate) fn check_counts(words: usize, takes: usize) -> Result<()> {
    match (words > MOST_WORDS, takes > MOST_TAKES) {
        (true, _) => Err(Error::TooMany { things: "words", count: words, limit: MOST_WORDS }),
        (_, true) => Err(Error::TooMany { things: "takes", count: takes, limit: MOST_TAKES }),
        _ => Ok(()),
    }
}
