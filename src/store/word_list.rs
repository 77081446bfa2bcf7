//! Lists of words to teach and of phrases to allow, as people paste and save them.

use std::collections::HashSet;

use super::text_file::Rows;
use super::vocabulary::limits;
use crate::recognizer::label::checked;
use crate::{Error, Result};

const SEPARATORS: [char; 7] = ['\t', ';', ',', '，', '；', '、', '،'];
const HEADINGS: [&str; 4] = ["word", "words", "label", "labels"];
const MOST_PHRASES: usize = 10_000;
/// More than can be said in one utterance.
const MOST_WORDS_A_PHRASE: usize = 100;

/// The words of a pasted list: one a line, or separated by commas, semicolons or tabs. Under a heading
/// such as "word", only that column counts. Blank entries and repeats are left out.
pub fn list(text: &str) -> Result<Vec<String>> {
    let is_unquoted = |mark: &char| text.split('"').step_by(2).any(|part| part.contains(*mark));
    let delimiter = SEPARATORS.into_iter().filter(char::is_ascii).find(is_unquoted).unwrap_or(',');
    let mut rows: Vec<Vec<String>> = Vec::new();
    Rows::new(text, delimiter, |_| false).try_for_each(|row| {
        rows.push(row.cells.iter().map(|&cell| cell.into()).collect());
        Ok(())
    })?;
    let is_heading = |cell: &String| HEADINGS.contains(&cell.to_lowercase().as_str());
    let entries: Vec<&str> = match rows.get(1).and_then(|_| rows[0].iter().position(is_heading)) {
        Some(column) => rows[1..].iter().filter_map(|row| row.get(column)).map(String::as_str).collect(),
        None if text.contains('"') => rows.iter().flatten().map(String::as_str).collect(),
        // A list that was typed may mix its separators.
        None => rows.iter().flatten().flat_map(|cell| cell.split(SEPARATORS)).collect(),
    };
    let (mut labels, mut seen) = (Vec::new(), HashSet::new());
    for entry in entries.into_iter().filter(|entry| !entry.trim().is_empty()) {
        let label = checked(entry)?;
        if seen.insert(label.clone()) {
            labels.push(label);
            limits::check_counts(labels.len(), 0)?;
        }
    }
    Ok(labels)
}

/// The phrases of a text that has one on each line. Blank lines are passed over.
pub fn phrase_list(text: &str) -> Result<Vec<String>> {
    let mut phrases = Vec::new();
    Rows::new(text, '\t', |_| false).try_for_each(|row| {
        let phrase = row.cells.join(" ");
        if phrases.len() == MOST_PHRASES {
            return Err(Error::TooLong { what: "the list of phrases".into(), limit: "10,000 lines".into() });
        } else if phrase.contains('\n') {
            return Err(row.fault("a quotation mark is not closed"));
        } else if phrase.split_whitespace().count() > MOST_WORDS_A_PHRASE {
            return Err(Error::TooLong {
                what: "a phrase".into(),
                limit: format!("{MOST_WORDS_A_PHRASE} words"),
            });
        }
        phrases.push(phrase.trim().to_owned());
        Ok(())
    })?;
    Ok(phrases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_of_a_list_gives_the_same_words() {
        for text in [
            "up\nlights on\ncaf\u{e9}",
            "\u{feff}Word\r\nup\r\n\r\nlights on\r\ncafe\u{301}\r\nup\r\n",
            "up, lights on; caf\u{e9},\r",
            "\"up\"\t\"lights on\"\r\"caf\u{e9}\"",
            "number;label;note\n1;up;a\n2;lights on;\n;;\n3;caf\u{e9};\"b; c\"",
        ] {
            assert_eq!(list(text).unwrap(), ["up", "lights on", "caf\u{e9}"], "{text:?}");
        }
    }

    #[test]
    fn phrases_are_read_with_any_line_ending_and_as_spreadsheets_quote_them() {
        for text in ["open left\rclose right\r", "\u{feff}\"open left\"\r\n\r\nclose\tright\t"] {
            assert_eq!(phrase_list(text).unwrap(), ["open left", "close right"]);
        }
    }

    #[test]
    fn what_only_looks_like_a_separator_or_a_heading_is_kept() {
        assert_eq!(list("\"yes, please\",\"a \"\"b\"\"\"").unwrap(), ["yes, please", "a \"b\""]);
        assert_eq!(list("word, letter").unwrap(), ["word", "letter"]);
    }
}
