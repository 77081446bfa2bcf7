//! Series of numbers as people type them and spreadsheets save them: a row for each frame.

use super::text_file::{Row, Rows};
use crate::algorithms::text::counted;
use crate::{Error, Frames, Result};

const LARGEST_TEXT_BYTES: usize = 32 << 20;
/// What programs write for a missing value, in lower case.
const MISSING: [&str; 11] = ["n/a", "na", "n.a.", "nan", "null", "none", "nil", "missing", "inf", "?", "-"];
/// Beside the point or the comma, these may stand between thousands.
const THOUSANDS_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Debug)]
pub struct Table {
    pub frames: Frames<f64>,
    /// The lines before the last frame that are headings, comments or blank.
    pub passed_over: usize,
}

impl Table {
    /// One line of several numbers is a series, and not a single frame.
    pub fn with_a_frame_for_each_number(self) -> Self {
        Self { frames: Frames::from_flat(1, self.frames.as_flat().to_vec()), ..self }
    }
}

/// Cells are separated by semicolons, or else tabs, or else commas, or else spaces.
pub fn parse(text: &str) -> Result<Table> {
    if text.len() > LARGEST_TEXT_BYTES {
        return Err(Error::TooLong {
            what: "the series".into(),
            limit: format!("{} MB", LARGEST_TEXT_BYTES >> 20),
        });
    }
    let data =
        || text.split(['\n', '\r']).filter(|line| !is_comment(line)).skip_while(|line| !has_a_number(line));
    let delimiter = [';', '\t', ','].into_iter().find(|&mark| data().any(|line| line.trim().contains(mark)));
    let rows = Rows::new(text, delimiter.unwrap_or(' '), is_comment);
    let (mut heading, mut frames, mut last_line) = (0, None::<Frames<f64>>, 0);
    let decimal_mark = decimal_mark(&rows, delimiter)?;
    rows.try_for_each(|row| {
        if frames.is_none() && is_heading(row) {
            heading = row.cells.len();
            return Ok(());
        }
        let width = frames.as_ref().map_or(row.cells.len(), Frames::width);
        if frames.is_none()
            && heading == 1
            && width == 2
            && delimiter == Some(',')
            && rows.only_has_cells(is_whole_number)
        {
            return Err(row.fault(AMBIGUOUS_COMMA));
        } else if row.cells.len() != width {
            return Err(
                row.fault(format!("{}, where earlier rows have {width}", counted(row.cells.len(), "number")))
            );
        }
        let numbers = (1..).zip(&row.cells).map(|(column, cell)| {
            number(cell, decimal_mark).ok_or_else(|| match *cell {
                "" => row.fault(format!("cell {column} is empty")),
                cell if delimiter == Some(',') && cell.contains(' ') && has_a_number(cell) => {
                    row.fault(AMBIGUOUS_COMMA)
                }
                cell => row.fault(format!("{:?} is not a number below 1e30", format!("{cell:.40}"))),
            })
        });
        frames.get_or_insert_with(|| Frames::new(width)).push(&numbers.collect::<Result<Vec<f64>>>()?);
        last_line = row.line;
        Ok(())
    })?;
    let frames = frames.ok_or_else(|| Error::Invalid("there are no numbers".into()))?;
    Ok(Table { passed_over: last_line - frames.len(), frames })
}

const AMBIGUOUS_COMMA: &str = "a comma could be a decimal mark or a separator; write decimals with a point, or separate cells with semicolons";

/// Spreadsheets write their errors in capitals, as #DIV/0! and #N/A, or as a row of #.
fn is_comment(line: &str) -> bool {
    let first_cell = line.trim_start().split([',', ';', '\t', ' ']).next().unwrap_or_default();
    let is_error = first_cell.chars().any(char::is_uppercase) && !first_cell.chars().any(char::is_lowercase);
    let hides_a_number =
        first_cell.starts_with("###") && has_a_number(line) && !line.contains(char::is_alphabetic);
    first_cell.starts_with('#') && !is_error && !hides_a_number
}

fn begins_as_a_number(cell: &str) -> bool {
    cell.trim_matches([' ', '"'])
        .trim_start_matches(['+', '-', '−', '.'])
        .starts_with(|first: char| first.is_ascii_digit())
}

fn has_a_number(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').split([',', ';', '\t']).any(begins_as_a_number)
}

fn is_whole_number(cell: &str) -> bool {
    !begins_as_a_number(cell) || cell.parse::<i64>().is_ok()
}

/// It has names, and none of them stands for a value.
fn is_heading(row: &Row) -> bool {
    let is_value =
        |cell: &&str| cell.starts_with('#') && cell.len() > 1 || MISSING.contains(&&*cell.to_lowercase());
    !has_a_number(&row.cells.join(if row.is_spaced { " " } else { ";" })) && !row.cells.iter().any(is_value)
}

/// Goes by the numbers that leave no doubt: 1,5 and 1.234,5 do, but 1,234 does not.
fn decimal_mark(rows: &Rows, delimiter: Option<char>) -> Result<char> {
    let (mut certain, mut doubt) = (None, None);
    rows.try_for_each(|row| {
        for cell in row.cells.iter().filter(|cell| begins_as_a_number(cell)) {
            match (number(cell, '.'), number(cell, ',')) {
                (Some(_), None) => certain = certain.or(Some('.')),
                (None, Some(_)) => certain = certain.or(Some(',')),
                (Some(a), Some(b)) if a != b && cell.contains(',') && doubt.is_none() => {
                    doubt = Some(row.fault(format!("the comma in {cell} could mark decimals or thousands; write it without thousands marks, and decimals with a point")));
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    match (certain, doubt) {
        (Some(mark), _) => Ok(mark),
        // Spreadsheets separate with semicolons just where the comma marks decimals.
        (None, Some(_)) if delimiter == Some(';') => Ok(','),
        (None, doubt) => doubt.map_or(Ok('.'), Err),
    }
}

fn number(cell: &str, decimal_mark: char) -> Option<f64> {
    let in_range = |text: &str| text.parse::<f64>().ok().filter(|value| value.abs() < 1e30);
    if !cell.contains(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-') {
        return in_range(cell);
    }
    let cell = cell.replace('−', "-");
    let (whole, fraction) = cell.split_once(decimal_mark).unwrap_or((&cell, ""));
    let groups: Vec<&str> =
        whole.split(|mark| matches!(mark, '.' | ',') || THOUSANDS_MARKS.contains(&mark)).collect();
    let leading = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = || {
        (1..=3).contains(&leading.len())
            && !leading.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    };
    let point = if cell.contains(decimal_mark) { "." } else { "" };
    in_range(&format!("{}{point}{fraction}", groups.concat())).filter(|_| groups.len() == 1 || is_grouped())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_same_frames() {
        let expected = Frames::from_flat(2, vec![1.0, 2.5, -3.0, 4000.0]);
        for text in [
            "1 2.5\n-3   4000",
            "time (s),mfcc 1\r1,2.5,\r-3,4000,\r",
            "\u{feff}x,y\r\n1,2.5\r\n\r\n-3, 4000\r\n",
            "# a \"note\n1;2.5\n-3;4e3\n;\n",
            "\"1\"\t\"2.5\"\n-3\t4000",
            "sep=;\nx;y\n1;2,5\n−3;4.000",
            "1\t2,5\n-3\t4\u{a0}000,0",
            "1,\"2,5\"\n-3,4000",
            "My data\n\nx,y\n1,2.5\n-3,\"4,000.00\"",
        ] {
            assert_eq!(parse(text).unwrap().frames, expected, "{text:?}");
        }
    }

    #[test]
    fn what_is_wrong_or_ambiguous_is_named_with_its_line() {
        for (text, cause) in [
            ("1 2\n3", "line 2: 1 number,"),
            ("1\r\n\r\nNaN", "line 3: \"NaN\""),
            ("1,5 2,5", "line 1: a comma"),
            ("level\n1,5\n2,25", "line 2: a comma"),
            ("1,234\t5", "line 1: the comma in 1,234"),
            ("1,5;2.5", "line 1: \"2.5\""),
            ("1,,3\n4,5,", "line 1: cell 2 is empty"),
            ("1\t2\t3\n\t5\t6", "line 2: cell 1 is empty"),
            ("x,y\n1,2\n#DIV/0!,4", "line 3: \"#DIV/0!\""),
            ("#N/A\n1", "line 1: \"#N/A\""),
            ("level\nn/a\nNA\n1", "line 2: \"n/a\""),
            ("\n", "no numbers"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text:?}: {message}");
        }
    }

    #[test]
    fn any_table_is_read_back_as_any_country_writes_it_and_no_line_goes_uncounted() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let frames =
                Frames::from_fn(rng.usize(1..6), rng.usize(2..5), |_, _| f64::from(rng.i32(..)) + 0.25);
            let (delimiter, mark) = [(",", "."), (";", ","), ("\t", ","), (" ", ".")][rng.usize(..4)];
            let line = |row: &[f64]| {
                Vec::from_iter(row.iter().map(|value| value.to_string().replace('.', mark))).join(delimiter)
            };
            let end = ["\n", "\r", "\r\n"][rng.usize(..3)];
            let table = parse(&Vec::from_iter(frames.rows().map(line)).join(&end.repeat(2))).unwrap();
            assert_eq!((table.passed_over, &table.frames), (frames.len() - 1, &frames));
        }
    }
}
