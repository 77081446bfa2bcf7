//! Which word may follow which: any at all, or those of a list of phrases, as a prefix tree.

/// Places between words, numbered from the start at 0. Words are numbered too.
#[derive(Clone, Debug, PartialEq)]
pub struct Grammar {
    /// For each place, the words that may be said there, and the place that each leads to.
    pub(super) onward: Vec<Vec<(usize, usize)>>,
    pub(super) may_end: Vec<bool>,
}

impl Grammar {
    /// Any string of this many words.
    pub fn any_of(words: usize) -> Self {
        Self { onward: vec![(0..words).map(|word| (word, 0)).collect()], may_end: vec![true] }
    }

    /// These strings only. Those that begin alike share their beginning, which is searched once.
    pub fn tree(strings: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let mut tree = Self { onward: vec![Vec::new()], may_end: vec![false] };
        for string in strings {
            let end = string.into_iter().fold(0, |place, word| tree.place_after(place, word));
            tree.may_end[end] = true;
        }
        tree
    }

    fn place_after(&mut self, place: usize, word: usize) -> usize {
        if let Some(&(_, next)) = self.onward[place].iter().find(|(known, _)| *known == word) {
            return next;
        }
        let next = self.onward.len();
        self.onward[place].push((word, next));
        self.onward.push(Vec::new());
        self.may_end.push(false);
        next
    }
}
