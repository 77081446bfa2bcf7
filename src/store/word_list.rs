//! Lists of words to teach, as people paste them.

use std::collections::HashSet;

use super::vocabulary::limits;
use crate::Result;
use crate::recognizer::label::checked;

const SEPARATORS: [char; 7] = [',', ';', '\t', '，', '；', '、', '،'];
const HEADINGS: [&str; 4] = ["word", "words", "label", "labels"];

/// The words of a pasted list: one a line, or separated by commas, semicolons or tabs. Under a heading
/// such as "word", only that column counts. Blank entries and repeats are left out.
pub fn list(text: &str) -> Result<Vec<String>> {
    let lines =
        text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let is_heading = |cell: String| HEADINGS.contains(&cell.to_lowercase().as_str());
    let column = lines.clone().nth(1).and_then(|_| cells(lines.clone().next()?).position(is_heading));
    let (skipped_lines, skipped_cells, kept_cells) =
        column.map_or((0, 0, usize::MAX), |column| (1, column, 1));
    let entries = lines.skip(skipped_lines).flat_map(|line| cells(line).skip(skipped_cells).take(kept_cells));
    let (mut labels, mut seen) = (Vec::new(), HashSet::new());
    for entry in entries.filter(|entry| !entry.is_empty()) {
        let label = checked(&entry)?;
        if seen.insert(label.clone()) {
            labels.push(label);
            limits::check_counts(labels.len(), 0)?;
        }
    }
    Ok(labels)
}

/// A cell in quotation marks may hold separators, as spreadsheets write it.
fn cells(line: &str) -> impl Iterator<Item = String> {
    let mut quoted = false;
    let cells = line.split(move |letter| {
        quoted ^= letter == '"';
        !quoted && SEPARATORS.contains(&letter)
    });
    cells.map(str::trim).map(|cell| match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(inner) => inner.trim().replace("\"\"", "\""),
        None => cell.to_owned(),
    })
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
    fn what_only_looks_like_a_separator_or_a_heading_is_kept() {
        assert_eq!(list("\"yes, please\",\"a \"\"b\"\"\"").unwrap(), ["yes, please", "a \"b\""]);
        assert_eq!(list("word, letter").unwrap(), ["word", "letter"]);
    }
}
