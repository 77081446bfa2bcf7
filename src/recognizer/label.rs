//! The text that names a word.

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

const LONGEST_LABEL_CHARACTERS: usize = 200;

/// The form in which labels are stored and compared. macOS spells accented file names
/// decomposed, and a keyboard types them composed; both are one word. Letter case counts.
pub fn normalized(label: &str) -> String {
    label.trim().nfc().collect()
}

/// A label fit for a new word.
pub fn checked(label: &str) -> Result<String> {
    let label = normalized(label);
    if label.is_empty() {
        Err(Error::Invalid("a word needs a name".into()))
    } else if label.chars().count() > LONGEST_LABEL_CHARACTERS {
        Err(Error::TooLong {
            what: "the word's name".into(),
            limit: format!("{LONGEST_LABEL_CHARACTERS} characters"),
        })
    } else if label.chars().any(char::is_control) {
        Err(Error::Invalid(format!("the name {label:?} holds a control character")))
    } else {
        Ok(label)
    }
}
