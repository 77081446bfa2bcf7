//! Words as text: how far apart two spellings are, and whether they sound alike.
//!
//! ```
//! use warpword::text::{did_you_mean, edit_distance, soundex};
//!
//! assert_eq!(edit_distance(b"conscience", b"concise"), 4);
//! assert_eq!(soundex("Chapman").as_deref(), Some("C155"));
//! assert_eq!(did_you_mean("lihgts", ["open", "lights"]), Some("lights"));
//! ```

mod edit;
mod lookup;
mod soundex;

pub use self::edit::{Edit, WordErrors, edit_distance, edits};
pub use self::lookup::{did_you_mean, search, sounds_like, suggestion};
pub use self::soundex::soundex;

use unicode_normalization::UnicodeNormalization;

/// In lower case and without accents. Marks that are vowels, as in Indic scripts, stay.
fn folded(text: &str) -> impl Iterator<Item = char> {
    text.nfkd().flat_map(char::to_lowercase).filter(|letter| !('\u{300}'..='\u{36f}').contains(letter))
}

/// "1 take" or "3 takes".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
