//! The ways through spotted words that a grammar allows, and the best strings among them.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap, HashSet};
use std::ops::Range;

use super::Grammar;

/// Bounds the work where a long list of phrases all fit about as badly.
const MOST_PLACES_A_FRAME: usize = 200;

/// A word that may have been said.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// Its number in the grammar.
    pub word: usize,
    /// Never empty.
    pub frames: Range<usize>,
    /// Beside leaving these frames to the background, so below 0 for a good match.
    pub cost: f32,
}

/// A string of words.
#[derive(Clone, Debug, PartialEq)]
pub struct Hypothesis {
    /// The sum of its words' costs.
    pub cost: f64,
    /// In order.
    pub spans: Vec<Span>,
}

/// A span between two places of the grammar.
struct Link<'a> {
    span: &'a Span,
    from: usize,
    to: usize,
}

/// Every string of some spans that a grammar allows.
pub struct Lattice<'a> {
    grammar: &'a Grammar,
    /// Before each frame and after the last, the least cost of reaching each place.
    places: Vec<BTreeMap<usize, f64>>,
    /// Those that end with each frame.
    links: Vec<Vec<Link<'a>>>,
}

/// The end of a string, from a place and a frame on.
struct Tail {
    /// Of the best whole string that ends so.
    cost: f64,
    place: usize,
    frame: usize,
    /// Last word first.
    spans: Vec<Span>,
}

impl<'a> Lattice<'a> {
    /// `endings` has, for each frame, the spans that end with it.
    pub fn new(grammar: &'a Grammar, endings: &'a [Vec<Span>]) -> Self {
        let mut lattice = Self { grammar, places: vec![BTreeMap::from([(0, 0.0)])], links: Vec::new() };
        endings.iter().for_each(|spans| lattice.add_frame(spans));
        lattice
    }

    fn add_frame(&mut self, spans: &'a [Span]) {
        let (mut places, mut links) = (self.places[self.links.len()].clone(), Vec::new());
        for span in spans {
            for (&from, before) in &self.places[span.frames.start] {
                let Some(to) = self.grammar.place_after(from, span.word) else { continue };
                let cost = before + f64::from(span.cost);
                places.entry(to).and_modify(|least| *least = least.min(cost)).or_insert(cost);
                links.push(Link { span, from, to });
            }
        }
        if places.len() > MOST_PLACES_A_FRAME {
            let mut cheapest = Vec::from_iter(places);
            cheapest.sort_by(|a, b| a.1.total_cmp(&b.1));
            places = cheapest.into_iter().take(MOST_PLACES_A_FRAME).collect();
            links.retain(|link| places.contains_key(&link.to));
        }
        self.places.push(places);
        self.links.push(links);
    }

    /// The different strings of words, best first. This is a best-first search from the end, for
    /// which the forward pass knows exactly how good the rest can be, so it never goes astray.
    pub fn best_strings(&self) -> impl Iterator<Item = Hypothesis> {
        let frame = self.links.len();
        let last_places = self.places[frame].iter().filter(|(place, _)| self.grammar.may_end_at(**place));
        let mut queue: BinaryHeap<Tail> =
            last_places.map(|(&place, &cost)| Tail { cost, place, frame, spans: Vec::new() }).collect();
        let mut met = HashSet::new();
        std::iter::from_fn(move || {
            while let Some(tail) = queue.pop() {
                let words: Vec<usize> = tail.spans.iter().map(|span| span.word).collect();
                if !met.insert((tail.place, tail.frame, words)) {
                    continue;
                } else if tail.frame == 0 {
                    return Some(Hypothesis {
                        cost: tail.cost,
                        spans: tail.spans.into_iter().rev().collect(),
                    });
                }
                queue.extend(self.longer_tails(&tail));
            }
            None
        })
    }

    /// With a frame of background before it, or with any word that ends there.
    fn longer_tails(&self, tail: &Tail) -> impl Iterator<Item = Tail> {
        let own_cost = tail.cost - self.places[tail.frame][&tail.place];
        let longer = move |place: usize, frame: usize, span: Option<&Span>| {
            let cost = self.places[frame].get(&place)? + span.map_or(0.0, |span| span.cost.into()) + own_cost;
            Some(Tail { cost, place, frame, spans: tail.spans.iter().chain(span).cloned().collect() })
        };
        let links = self.links[tail.frame - 1].iter().filter(|link| link.to == tail.place);
        let after_words = links.map(move |link| longer(link.from, link.span.frames.start, Some(link.span)));
        after_words.chain([longer(tail.place, tail.frame - 1, None)]).flatten()
    }
}

impl Ord for Tail {
    /// The cheaper goes first. Of equals it is the one nearest to the start, so that ties do not multiply.
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(other.frame.cmp(&self.frame))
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
