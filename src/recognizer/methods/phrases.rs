//! Cutting a phrase into the labels that it is made of.

use std::collections::HashMap;

use crate::algorithms::connected::Grammar;
use crate::algorithms::text::suggestion;
use crate::recognizer::label;
use crate::{Error, Result};

/// Enough to show what is wrong with a list.
const MOST_COMPLAINTS: usize = 10;

/// The tree of phrases made of these labels, and why the first few of the others are left out.
pub fn grammar_of(phrases: &[String], labels: &[&str]) -> (Grammar, Vec<Error>) {
    let (known_labels, mut strings, mut complaints) = (Labels::of(labels), Vec::new(), Vec::new());
    for phrase in phrases {
        match known_labels.split(phrase).into_iter().collect() {
            Ok(string) => strings.push(string),
            Err(unknown) if complaints.len() < MOST_COMPLAINTS => {
                let hint = suggestion(&unknown, labels.iter().copied());
                let cause = Error::NoSuchWord(unknown);
                complaints.push(Error::Invalid(format!("the phrase “{phrase}” is left out: {cause}{hint}")));
            }
            Err(_) => {}
        }
    }
    (Grammar::tree(strings), complaints)
}

/// A phrase cut into labels, which may hold spaces themselves. What is no label is cut at spaces.
pub fn words_of(phrase: &str, labels: &[&str]) -> Vec<String> {
    let words = Labels::of(labels).split(phrase).into_iter();
    words.map(|word| word.map_or_else(|unknown| unknown, |number| labels[number].to_owned())).collect()
}

struct Labels<'a> {
    numbers: HashMap<Vec<&'a str>, usize>,
    most_pieces: usize,
}

impl<'a> Labels<'a> {
    fn of(labels: &[&'a str]) -> Self {
        let numbers: HashMap<Vec<&str>, usize> =
            labels.iter().map(|label| label.split_whitespace().collect()).zip(0..).collect();
        Self { most_pieces: numbers.keys().map(Vec::len).max().unwrap_or(0), numbers }
    }

    /// The number of the longest label at each point, or else the piece that begins no label.
    fn split(&self, phrase: &str) -> Vec<Result<usize, String>> {
        let phrase = label::normalized(phrase);
        let (pieces, mut words) = (phrase.split_whitespace().collect::<Vec<_>>(), Vec::new());
        let mut rest = &pieces[..];
        while let Some(&first) = rest.first() {
            let mut lengths = (1..=self.most_pieces.min(rest.len())).rev();
            let known = lengths.find_map(|length| Some((length, Ok(*self.numbers.get(&rest[..length])?))));
            let (length, word) = known.unwrap_or_else(|| (1, Err(first.to_owned())));
            words.push(word);
            rest = &rest[length..];
        }
        words
    }
}
