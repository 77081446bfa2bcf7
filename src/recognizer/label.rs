//! The text that names a word.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::{Error, Result};

const LONGEST_LABEL_CHARACTERS: usize = 200;
const BRAILLE_BLANK: char = '\u{2800}';

/// The form in which labels are stored and compared. macOS spells accented file names
/// decomposed, and a keyboard types them composed; both are one word. Letter case counts.
pub fn normalized(label: &str) -> String {
    label.trim().nfc().collect()
}

/// A label fit for a new word.
pub fn checked(label: &str) -> Result<String> {
    let label = normalized(label);
    let is_visible =
        |letter: char| !letter.is_whitespace() && letter != BRAILLE_BLANK && letter.width() != Some(0);
    if !label.chars().any(is_visible) {
        Err(Error::Invalid("a word needs a name that can be seen".into()))
    } else if label.chars().count() > LONGEST_LABEL_CHARACTERS {
        Err(Error::TooLong {
            what: "the word's name".into(),
            limit: format!("{LONGEST_LABEL_CHARACTERS} characters"),
        })
    } else if label.chars().any(is_control) {
        Err(Error::Invalid(format!("the name {label:?} holds a control character")))
    } else {
        Ok(label)
    }
}

/// Whether a manifest may hold this label. That is more than `checked` allows, since release 0.1 stored more.
pub fn is_stored_form(label: &str) -> bool {
    (1..=LONGEST_LABEL_CHARACTERS).contains(&label.chars().count())
        && !label.chars().any(char::is_control)
        && normalized(label) == label
}

/// Whether a character can command a terminal, or change the order in which the text after it is shown.
pub fn is_control(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_must_show_what_it_is() {
        for label in ["\u{200b}", "\u{3164}\u{2800}", "\u{fe0f} \u{200d}", "a\u{202e}b", "\u{2067}x"] {
            assert!(checked(label).is_err() && is_stored_form(label), "{label:?}");
        }
        for label in ["می\u{200c}خواهم", "👨\u{200d}👩", "⠁"] {
            assert_eq!(checked(label).unwrap(), label);
        }
    }
}
