//! Text files, and their rows of cells, by way of the `csv` crate.

use std::borrow::Cow;
use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Result};

/// A file's text: UTF-8, or as its byte-order mark says. None for sound, whose headers all hold a zero byte.
pub fn text_in(bytes: &[u8]) -> Option<Cow<'_, str>> {
    (Encoding::for_bom(bytes).is_some() || !bytes.contains(&0)).then(|| UTF_8.decode(bytes).0)
}

pub struct Rows {
    /// With line feeds alone, which are what `csv` counts.
    text: String,
    delimiter: char,
}

pub struct Row<'a> {
    /// Counted from 1.
    pub line: usize,
    /// Trimmed, and without empty ones at the end. There is at least one.
    pub cells: Vec<&'a str>,
    /// Whether spaces separate them.
    pub is_spaced: bool,
}

impl Row<'_> {
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::Invalid(format!("line {}: {cause}", self.line))
    }
}

impl Rows {
    /// The delimiter must be ASCII. Comments count as blank lines.
    pub fn new(text: &str, delimiter: char, is_comment: impl Fn(&str) -> bool) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let kept = lines.flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"]);
        Self { text: kept.collect(), delimiter }
    }

    /// Visits each row that is not blank.
    pub fn try_for_each(&self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter as u8);
        let (mut reader, mut record) = (builder.from_reader(self.text.as_bytes()), csv::StringRecord::new());
        let is_spaced = self.delimiter == ' ';
        while reader.read_record(&mut record).map_err(|error| Error::Invalid(error.to_string()))? {
            let mut cells: Vec<&str> =
                record.iter().map(str::trim).filter(|cell| !(is_spaced && cell.is_empty())).collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if !cells.is_empty() {
                visit(&Row { line: reader.position().line() as usize - 1, cells, is_spaced })?;
            }
        }
        Ok(())
    }

    pub fn only_has_cells(&self, are_so: impl Fn(&str) -> bool) -> bool {
        let check =
            |row: &Row| row.cells.iter().all(|cell| are_so(cell)).then_some(()).ok_or_else(|| row.fault(""));
        self.try_for_each(check).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf_16_is_text_and_sound_is_not() {
        let bytes: Vec<u8> = "\u{feff}é\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(text_in(&bytes).unwrap(), "é\t2");
        assert_eq!(text_in(&crate::audio::wav_bytes(&[0.5])), None);
    }
}
