//! American Soundex.

use super::folded;

/// Consonants that sound alike in English, numbered from 1.
const GROUPS: [&str; 6] = ["bfpv", "cgjkqsxz", "dt", "l", "mn", "r"];

/// The first letter and three digits. Accents and punctuation are passed over. None unless the
/// word is all letters from A to Z, since the code says nothing of digits or other alphabets.
pub fn soundex(word: &str) -> Option<String> {
    let letters: Vec<char> = folded(word).filter(|letter| letter.is_alphanumeric()).collect();
    let (&first, rest) = letters.split_first().filter(|_| letters.iter().all(char::is_ascii_alphabetic))?;
    let group =
        |letter: char| ('1'..).zip(GROUPS).find(|(_, group)| group.contains(letter)).map(|found| found.0);
    // A vowel parts two consonants of one group; H and W do not.
    let mut groups = vec![group(first)];
    groups.extend(rest.iter().filter(|letter| !matches!(letter, 'h' | 'w')).map(|&letter| group(letter)));
    groups.dedup();
    let digits = groups.into_iter().skip(1).flatten().chain(['0'; 3]).take(3);
    Some([first.to_ascii_uppercase()].into_iter().chain(digits).collect())
}
