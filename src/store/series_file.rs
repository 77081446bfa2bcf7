//! Series of numbers as people type them: a row for each frame.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Frames, Result};

const LARGEST_TEXT_BYTES: usize = 32 << 20;
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// A file's text: UTF-8, or as its byte-order mark says. None for sound, whose headers all hold a zero byte.
pub fn text_in(bytes: &[u8]) -> Option<Cow<'_, str>> {
    (Encoding::for_bom(bytes).is_some() || !bytes.contains(&0)).then(|| UTF_8.decode(bytes).0)
}

/// Numbers are separated by spaces, tabs, commas or semicolons. Blank lines, lines that begin
/// with `#` and a first row of column names are passed over.
pub fn parse(text: &str) -> Result<Frames> {
    if text.len() > LARGEST_TEXT_BYTES {
        return Err(Error::TooLong {
            what: "the series".into(),
            limit: format!("{} MB", LARGEST_TEXT_BYTES >> 20),
        });
    }
    let mut frames: Option<Frames> = None;
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(lines) {
        let invalid = |cause: String| Error::Invalid(format!("line {number}: {cause}"));
        if frames.is_none() && is_heading(line) {
            continue;
        }
        let cells = cells(line).map_err(invalid)?;
        if cells.is_empty() {
            continue;
        }
        let value = |cell: &&str| {
            let value = cell.parse::<f32>().ok().filter(|value| value.abs() < 1e30);
            value.ok_or_else(|| invalid(format!("{:?} is not a number below 1e30", format!("{cell:.40}"))))
        };
        let row = cells.iter().map(value).collect::<Result<Vec<f32>>>()?;
        let frames = frames.get_or_insert_with(|| Frames::new(row.len()));
        if row.len() != frames.width() {
            return Err(invalid(format!(
                "{} numbers, where earlier rows have {}",
                row.len(),
                frames.width()
            )));
        }
        frames.push(&row);
    }
    frames.ok_or_else(|| Error::Invalid("there are no numbers".into()))
}

/// Some column has a name, and none begins as a number does.
fn is_heading(line: &str) -> bool {
    let names = line.split(SEPARATORS).map(|name| name.trim().trim_matches('"'));
    let is_number = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_digit() || "+-−.".contains(first))
            || name.split(' ').next().is_some_and(|first| first.parse::<f32>().is_ok())
    };
    line.contains(char::is_alphabetic) && !names.into_iter().any(is_number)
}

fn cells(line: &str) -> Result<Vec<&str>, String> {
    if line.trim_start().starts_with('#') {
        return Ok(Vec::new());
    }
    let commas_separate =
        !line.contains([';', '\t', '"']) && line.split(',').all(|cell| !cell.trim().contains(' '));
    let is_inside_number =
        |around: &[u8]| around[0].is_ascii_digit() && around[1] == b',' && around[2].is_ascii_digit();
    if !commas_separate && line.as_bytes().windows(3).any(is_inside_number) {
        return Err("a comma could be a decimal mark or a separator; write decimals with a point".into());
    }
    // Passing over an empty cell would shift the rest into other columns.
    let filled =
        line.trim().trim_end_matches(|letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter));
    if !filled.is_empty() && filled.split([',', ';']).any(|cell| cell.trim().is_empty()) {
        return Err("a cell is empty".into());
    }
    let cells = line.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
    Ok(cells.filter(|cell| !cell.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_same_frames() {
        let expected = Frames::from_flat(2, vec![1.0, 2.5, -3.0, 4.0]);
        for text in [
            "1 2.5\n-3 4",
            "time (s),mfcc 1\r1,2.5,\r-3,4,\r",
            "\u{feff}x,y\r\n1,2.5\r\n\r\n-3, 4\r\n",
            "# note\n1;2.5\n-3;4e0\n;\n",
            "\"1\"\t\"2.5\"\n-3\t4",
        ] {
            assert_eq!(parse(text).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn utf_16_is_text_and_sound_is_not() {
        let bytes: Vec<u8> = "\u{feff}é\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(text_in(&bytes).unwrap(), "é\t2");
        assert_eq!(text_in(&crate::store::audio_file::wav_bytes(&[0.5])), None);
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
        for (text, cause) in [
            ("1 2\n3", "line 2: 1 numbers"),
            ("1\nNaN", "line 2: \"NaN\""),
            ("1,5;2,5", "line 1: a comma"),
            ("1,5 2,5", "line 1: a comma"),
            ("1,,3\n4,5,", "line 1: a cell is empty"),
            ("\n", "no numbers"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
