//! Levenshtein's edit distance, of letters or of words.

use serde::Serialize;

/// One step in turning a sequence into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit<T> {
    /// The item is in both.
    Keep(T),
    /// The first is replaced by the second.
    Substitute(T, T),
    /// The item is only in the second sequence.
    Insert(T),
    /// The item is only in the first.
    Delete(T),
}

/// The fewest substitutions, insertions and deletions that turn `from` into `to`.
pub fn edit_distance<T: PartialEq>(from: &[T], to: &[T]) -> usize {
    rows(from, to).last().map_or(0, |row| row[to.len()])
}

/// Those edits, in order, with what is kept between them.
pub fn edits<'a, T: PartialEq>(from: &'a [T], to: &'a [T]) -> Vec<Edit<&'a T>> {
    let table: Vec<Vec<usize>> = rows(from, to).collect();
    let (mut i, mut j, mut edits) = (from.len(), to.len(), Vec::new());
    while i > 0 || j > 0 {
        if i > 0 && j > 0 && table[i][j] == table[i - 1][j - 1] + usize::from(from[i - 1] != to[j - 1]) {
            (i, j) = (i - 1, j - 1);
            edits.push(if from[i] == to[j] {
                Edit::Keep(&from[i])
            } else {
                Edit::Substitute(&from[i], &to[j])
            });
        } else if i > 0 && table[i][j] == table[i - 1][j] + 1 {
            i -= 1;
            edits.push(Edit::Delete(&from[i]));
        } else {
            j -= 1;
            edits.push(Edit::Insert(&to[j]));
        }
    }
    edits.reverse();
    edits
}

/// For each beginning of `from`, its distance to each beginning of `to`.
fn rows<T: PartialEq>(from: &[T], to: &[T]) -> impl Iterator<Item = Vec<usize>> {
    let mut items = from.iter();
    std::iter::successors(Some((0..=to.len()).collect()), move |above: &Vec<usize>| {
        let (item, mut row) = (items.next()?, vec![above[0] + 1]);
        for (j, other) in to.iter().enumerate() {
            row.push((above[j] + usize::from(item != other)).min(above[j + 1] + 1).min(row[j] + 1));
        }
        Some(row)
    })
}

/// A tally of the edits from what was said to what was heard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WordErrors {
    /// How many were said.
    pub words: usize,
    /// Words heard as others.
    pub substitutions: usize,
    /// Words heard that were not said.
    pub insertions: usize,
    /// Words said that were not heard.
    pub deletions: usize,
}

impl WordErrors {
    /// Errors for each word said, which insertions can take above 1. None if nothing was said.
    pub fn rate(&self) -> Option<f64> {
        let errors = self.substitutions + self.insertions + self.deletions;
        (self.words > 0).then(|| errors as f64 / self.words as f64)
    }
}

impl<T> FromIterator<Edit<T>> for WordErrors {
    fn from_iter<I: IntoIterator<Item = Edit<T>>>(edits: I) -> Self {
        let mut errors = Self::default();
        for edit in edits {
            errors.words += usize::from(!matches!(edit, Edit::Insert(_)));
            match edit {
                Edit::Keep(_) => {}
                Edit::Substitute(..) => errors.substitutions += 1,
                Edit::Insert(_) => errors.insertions += 1,
                Edit::Delete(_) => errors.deletions += 1,
            }
        }
        errors
    }
}
