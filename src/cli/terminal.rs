//! Text that is safe to print. File names and old labels may hold escape sequences and direction overrides.

use std::fmt::Display;
use std::io::{self, Write};

use crate::recognizer::label::is_control;

/// One line, with each control character spelt out.
pub fn printable(text: impl Display) -> String {
    let spelt =
        |letter: char| if is_control(letter) { letter.escape_default().to_string() } else { letter.into() };
    text.to_string().chars().map(spelt).collect()
}

/// Compact JSON in which those characters are escaped too; the standard asks that of only a few.
pub struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        fragment.chars().try_for_each(|letter| match is_control(letter) {
            true => write!(writer, "\\u{:04x}", u32::from(letter)),
            false => writer.write_all(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}
