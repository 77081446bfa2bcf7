//! Which word may follow which: any at all, or those of a list of phrases, as a prefix tree.

use std::collections::{HashMap, HashSet};

/// Places between words, numbered from the start at 0. Words are numbered too.
#[derive(Clone, Debug, PartialEq)]
pub enum Grammar {
    /// Any words in any order, or none.
    Any,
    /// Listed strings only. Those that begin alike share their beginning, which is searched once.
    Tree {
        /// The place that a word leads to from a place.
        onward: HashMap<(usize, usize), usize>,
        /// The places at which a string is whole.
        ends: HashSet<usize>,
    },
}

impl Grammar {
    /// These strings only.
    pub fn tree(strings: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let mut onward = HashMap::new();
        let mut place_after = |place, word| {
            let unused = onward.len() + 1;
            *onward.entry((place, word)).or_insert(unused)
        };
        let ends = strings.into_iter().map(|string| string.into_iter().fold(0, &mut place_after)).collect();
        Self::Tree { onward, ends }
    }

    pub(super) fn place_after(&self, place: usize, word: usize) -> Option<usize> {
        match self {
            Self::Any => Some(0),
            Self::Tree { onward, .. } => onward.get(&(place, word)).copied(),
        }
    }

    pub(super) fn may_end_at(&self, place: usize) -> bool {
        match self {
            Self::Any => true,
            Self::Tree { ends, .. } => ends.contains(&place),
        }
    }
}
