//! Finding a label from a part of it, a misspelling or a word that sounds like it.

use super::{edit_distance, folded, soundex};

/// More of a text than this is not looked at, which bounds the work.
const MOST_LETTERS: usize = 256;
/// Short words that differ in one letter, such as "on" and "in", are told apart well enough.
const LEAST_LETTERS_TO_RHYME: usize = 4;

/// Text made ready for comparing.
struct Spelling {
    letters: Vec<char>,
    /// Each word's Soundex code, or the word itself where it has none.
    sounds: Vec<String>,
}

impl Spelling {
    fn of(text: &str) -> Self {
        let text: String = folded(text.trim()).take(MOST_LETTERS).collect();
        let sounds =
            text.split_whitespace().map(|word| soundex(word).unwrap_or_else(|| word.into())).collect();
        Self { letters: text.chars().collect(), sounds }
    }

    /// The edit distance, if it is small enough for a slip of the hand or of the ear.
    fn slip(&self, other: &Self) -> Option<usize> {
        let (distance, length) = (self.distance(other), self.letters.len().max(other.letters.len()));
        let swapped = || {
            let mut differing = self.letters.iter().zip(&other.letters).filter(|(a, b)| a != b);
            differing
                .next()
                .zip(differing.next())
                .is_some_and(|(first, second)| first == (second.1, second.0))
        };
        (3 * distance <= length || (distance == 2 && swapped()) || self.sounds_as(other)).then_some(distance)
    }

    fn distance(&self, other: &Self) -> usize {
        edit_distance(&self.letters, &other.letters)
    }

    /// Soundex hears only three consonants, so the spellings must be half alike as well.
    fn sounds_as(&self, other: &Self) -> bool {
        self.sounds == other.sounds && 2 * self.distance(other) <= self.letters.len().max(other.letters.len())
    }

    fn rhymes_with(&self, other: &Self) -> bool {
        let is_long_word = |spelling: &Self| {
            spelling.letters.len() >= LEAST_LETTERS_TO_RHYME
                && spelling.letters.iter().all(char::is_ascii_alphabetic)
        };
        is_long_word(self) && is_long_word(other) && self.distance(other) == 1
    }
}

/// The labels that hold the query, and then those that it could be a slip for, best first. Case and
/// accents do not count. An empty query finds them all, in their order.
pub fn search<'a>(query: &str, labels: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let query = Spelling::of(query);
    if query.letters.is_empty() {
        return labels.into_iter().collect();
    }
    ranked(labels, |label| {
        match label.letters.windows(query.letters.len()).position(|part| part == query.letters) {
            Some(place) => Some((0, place, label.letters.len())),
            None => query.slip(label).map(|distance| (1, distance, 0)),
        }
    })
}

/// The label that a mistyped one is nearest to, if any is near.
pub fn did_you_mean<'a>(typed: &str, labels: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = Spelling::of(typed);
    ranked(labels, |label| typed.slip(label).map(|distance| (distance, !typed.sounds_as(label))))
        .first()
        .copied()
}

/// The same as the end of a message about the mistyped label; empty if none is near.
pub fn suggestion<'a>(typed: &str, labels: impl IntoIterator<Item = &'a str>) -> String {
    did_you_mean(typed, labels).map(|label| format!("; did you mean “{label}”?")).unwrap_or_default()
}

/// Another label that would, by its spelling, sound like this new one in English. A label in
/// another script is found only if it differs in nothing but case or accents.
pub fn sounds_like<'a>(new: &str, labels: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (spelling, others) = (Spelling::of(new), labels.into_iter().filter(|&label| label != new));
    let alike = |label: &Spelling| spelling.sounds_as(label) || spelling.rhymes_with(label);
    ranked(others, |label| alike(label).then(|| spelling.distance(label))).first().copied()
}

/// Those that have a rank, lowest first.
fn ranked<'a, Rank: Ord>(
    labels: impl IntoIterator<Item = &'a str>,
    rank: impl Fn(&Spelling) -> Option<Rank>,
) -> Vec<&'a str> {
    let mut found: Vec<_> =
        labels.into_iter().filter_map(|label| Some((rank(&Spelling::of(label))?, label))).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.into_iter().map(|(_, label)| label).collect()
}
