//! Users' text, made fit to draw.

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

pub use crate::algorithms::text::counted;

/// egui draws each Arabic or Hebrew word from right to left, but sets the words themselves from
/// left to right. This puts them in the order in which they must stand.
pub fn visual(text: &str) -> String {
    let paragraph = ParagraphBidiInfo::new(text, None);
    if !paragraph.has_rtl() {
        return text.to_owned();
    }
    let is_letter = |letter: &char| {
        matches!(bidi_class(*letter), BidiClass::R | BidiClass::AL | BidiClass::NSM | BidiClass::BN)
    };
    let (levels, runs) = paragraph.visual_runs(0..text.len());
    let in_order = runs.into_iter().map(|run| {
        let letters: Vec<char> = text[run.clone()].chars().collect();
        match levels[run.start].is_rtl() {
            true => letters.chunk_by(|a, b| is_letter(a) && is_letter(b)).rev().flat_map(mirrored).collect(),
            false => String::from_iter(letters),
        }
    });
    in_order.collect()
}

fn mirrored(word: &[char]) -> impl Iterator<Item = char> {
    word.iter().map(|&letter| match letter {
        '(' => ')',
        ')' => '(',
        other => other,
    })
}

/// At most about `most` characters, keeping the end too, where similar names tend to differ.
pub fn shortened(text: &str, most: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= most {
        return text.to_owned();
    }
    letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - most / 2..]).collect()
}

/// Shortened, and in the order for drawing.
pub fn brief(text: &str, most: usize) -> String {
    visual(&shortened(text, most))
}

#[cfg(test)]
mod tests {
    use super::visual;

    #[test]
    fn words_that_run_from_the_right_change_places_and_keep_their_letters() {
        assert_eq!(visual("افتح الباب"), "الباب افتح");
        assert_eq!(visual("Say “افتح الباب” now"), "Say “الباب افتح” now");
        assert_eq!(visual("قناة 12"), "12 قناة");
        assert_eq!(visual("बत्ती जलाओ 开灯"), "बत्ती जलाओ 开灯");
    }
}
