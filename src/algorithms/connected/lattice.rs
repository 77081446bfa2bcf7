//! The words that the search saw end, and the best strings through them.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap, HashSet};
use std::ops::Range;

use super::Grammar;

/// A word of a string: the unit that it was heard as, and when.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub word: usize,
    pub unit: usize,
    pub frames: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    pub score: f64,
    /// In order, and never empty.
    pub spans: Vec<Span>,
}

/// The best path on which a unit ends at some frame, between two places of the grammar.
pub(super) struct Ending {
    pub word: usize,
    pub unit: usize,
    pub from: usize,
    pub to: usize,
    pub since: usize,
    pub score: f64,
}

pub struct Lattice {
    may_end: Vec<bool>,
    pauses: Vec<f64>,
    /// Before each frame and after the last, the best score at each place inside the beam.
    places: Vec<BTreeMap<usize, f64>>,
    endings: Vec<Vec<Ending>>,
}

/// The end of a string, from a place and a frame on.
struct Tail {
    /// Of the best whole string that ends so.
    score: f64,
    place: usize,
    frame: usize,
    /// Last word first.
    spans: Vec<Span>,
}

impl Lattice {
    pub(super) fn new(grammar: &Grammar, pauses: &[f64]) -> Self {
        let (may_end, places) = (grammar.may_end.clone(), vec![BTreeMap::from([(0, 0.0)])]);
        Self { may_end, pauses: pauses.to_vec(), places, endings: Vec::new() }
    }

    pub(super) fn places_before(&self, frame: usize) -> &BTreeMap<usize, f64> {
        &self.places[frame]
    }

    pub(super) fn add_frame(&mut self, endings: Vec<Ending>, floor: f64) {
        let (frame, mut places) = (self.endings.len(), BTreeMap::new());
        let pausing = self.places[frame].iter().map(|(&place, score)| (place, score + self.pauses[frame]));
        let arriving = endings.iter().map(|ending| (ending.to, ending.score));
        for (place, score) in pausing.chain(arriving).filter(|&(_, score)| score >= floor) {
            places.entry(place).and_modify(|best: &mut f64| *best = best.max(score)).or_insert(score);
        }
        self.places.push(places);
        self.endings.push(endings);
    }

    /// The different strings of words, best first. This is a best-first search from the end, for
    /// which the forward pass knows exactly how good the rest can be, so it never goes astray.
    pub fn best_strings(&self) -> impl Iterator<Item = Hypothesis> {
        let frame = self.endings.len();
        let last_places = self.places[frame].iter().filter(|(place, _)| self.may_end[**place]);
        let mut queue: BinaryHeap<Tail> =
            last_places.map(|(&place, &score)| Tail { score, place, frame, spans: Vec::new() }).collect();
        let mut met = HashSet::new();
        std::iter::from_fn(move || {
            while let Some(tail) = queue.pop() {
                let words: Vec<usize> = tail.spans.iter().map(|span| span.word).collect();
                if !met.insert((tail.place, tail.frame, words)) {
                    continue;
                } else if tail.frame > 0 {
                    queue.extend(self.longer_tails(&tail));
                } else if !tail.spans.is_empty() {
                    return Some(Hypothesis {
                        score: tail.score,
                        spans: tail.spans.into_iter().rev().collect(),
                    });
                }
            }
            None
        })
    }

    /// With a frame of pause before it, or with any word that ends there.
    fn longer_tails(&self, tail: &Tail) -> Vec<Tail> {
        let &Tail { place, frame, ref spans, .. } = tail;
        let own_score = tail.score - self.places[frame][&place];
        let after_pause = self.places[frame - 1].get(&place).map(|before| Tail {
            score: before + self.pauses[frame - 1] + own_score,
            place,
            frame: frame - 1,
            spans: spans.clone(),
        });
        // A word's endings come best first, and a worse one that began at the same frame adds nothing.
        let mut met = HashSet::new();
        let endings = self.endings[frame - 1].iter().filter(|ending| ending.to == place);
        let after_words = endings.filter(|ending| met.insert((ending.word, ending.since))).map(|ending| {
            let span = Span { word: ending.word, unit: ending.unit, frames: ending.since..frame };
            let spans = spans.iter().cloned().chain([span]).collect();
            Tail { score: ending.score + own_score, place: ending.from, frame: ending.since, spans }
        });
        after_words.chain(after_pause).collect()
    }
}

impl Ord for Tail {
    /// Of equals, the one nearest to the start goes first, so that ties do not multiply.
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then(other.frame.cmp(&self.frame))
    }
}

impl PartialOrd for Tail {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Tail {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Tail {}
