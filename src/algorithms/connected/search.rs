//! One pass through time over all the words that the grammar allows, pruned to a beam.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Grammar;
use super::lattice::{Ending, Lattice};
use crate::algorithms::hmm::{Chain, Table};

/// Scores are asked for this many frames at a time, and only of units that are inside the beam.
const FRAMES_AT_A_TIME: usize = 64;
/// These two bound the work and the memory where everything fits about as badly.
const MOST_VISITS: usize = 4000;
const MOST_ENDINGS_A_FRAME: usize = 100;

/// One way to say a word: a take, or a model.
pub struct Unit<'a> {
    pub word: usize,
    pub chain: &'a Chain,
}

/// Scores are log probabilities, so higher is better.
pub struct Search<'a> {
    pub grammar: &'a Grammar,
    pub units: &'a [Unit<'a>],
    /// A word is given up once it lies this far behind the best.
    pub beam: f64,
    /// Taken off for each word, so that one word is not heard as several short ones.
    pub word_penalty: f64,
}

/// The best path to a state, and the frame at which it entered the unit.
#[derive(Clone, Copy)]
struct Token {
    score: f64,
    since: usize,
}

impl Token {
    const NONE: Self = Self { score: f64::NEG_INFINITY, since: 0 };

    fn plus(self, score: f64) -> Self {
        Self { score: self.score + score, ..self }
    }

    fn or_better(self, other: Self) -> Self {
        if other.score > self.score { other } else { self }
    }
}

/// A unit being said at one place of the grammar.
struct Visit {
    leads_to: usize,
    tokens: Vec<Token>,
    best: f64,
}

impl Visit {
    /// One frame of Viterbi's algorithm. Gives the best path that leaves the unit after it.
    fn advance(&mut self, chain: &Chain, entering: Token, scores: &[f64]) -> Token {
        let mut next: Vec<Token> = chain.log_start.iter().map(|&log| entering.plus(log)).collect();
        for step in &chain.transitions {
            next[step.to] = next[step.to].or_better(self.tokens[step.from].plus(step.log_probability));
        }
        next.iter_mut().zip(scores).for_each(|(token, score)| token.score += score);
        self.best = next.iter().copied().fold(Token::NONE, Token::or_better).score;
        self.tokens = next;
        self.tokens
            .iter()
            .zip(&chain.log_end)
            .map(|(token, &log)| token.plus(log))
            .fold(Token::NONE, Token::or_better)
    }
}

impl Search<'_> {
    /// `pauses` has each frame's score as a pause, which may come before, between and after words.
    /// `scores` gives those of a unit's states for some of the frames.
    pub fn run(&self, pauses: &[f64], scores: impl Fn(usize, Range<usize>) -> Table) -> Lattice {
        let mut units_of_word: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.units
            .iter()
            .zip(0..)
            .for_each(|(unit, at)| units_of_word.entry(unit.word).or_default().push(at));
        let mut lattice = Lattice::new(self.grammar, pauses);
        let (mut visits, mut tables) = (BTreeMap::new(), Vec::new());
        for frame in 0..pauses.len() {
            if frame % FRAMES_AT_A_TIME == 0 {
                tables = vec![None; self.units.len()];
            }
            let places = lattice.places_before(frame);
            for &place in places.keys() {
                for &(word, leads_to) in &self.grammar.onward[place] {
                    for &unit in units_of_word.get(&word).into_iter().flatten() {
                        let tokens = || vec![Token::NONE; self.units[unit].chain.states()];
                        visits.entry((place, unit)).or_insert_with(|| Visit {
                            leads_to,
                            tokens: tokens(),
                            best: 0.0,
                        });
                    }
                }
            }
            let first = frame - frame % FRAMES_AT_A_TIME;
            let mut endings = Vec::new();
            for (&(from, unit), visit) in &mut visits {
                let table: &Table = tables[unit]
                    .get_or_insert_with(|| scores(unit, first..pauses.len().min(first + FRAMES_AT_A_TIME)));
                let entering = places.get(&from).map_or(Token::NONE, |&score| Token { score, since: frame });
                let Token { score, since } =
                    visit.advance(self.units[unit].chain, entering, &table[frame - first]);
                let (word, score) = (self.units[unit].word, score - self.word_penalty);
                endings.push(Ending { word, unit, from, to: visit.leads_to, since, score });
            }
            let pausing = places.values().map(|score| score + pauses[frame]);
            let floor = self.floor(visits.values().map(|visit| visit.best).chain(pausing).collect());
            visits.retain(|_, visit| visit.best >= floor);
            endings.retain(|ending| ending.score.is_finite() && ending.score >= floor);
            endings.sort_by(|a, b| b.score.total_cmp(&a.score));
            endings.truncate(MOST_ENDINGS_A_FRAME);
            endings.shrink_to_fit();
            lattice.add_frame(endings, floor);
        }
        lattice
    }

    /// The least score that stays in the beam.
    fn floor(&self, mut scores: Vec<f64>) -> f64 {
        let floor = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max) - self.beam;
        let most = MOST_VISITS.max(2 * self.units.len());
        if scores.len() <= most {
            return floor;
        }
        floor.max(*scores.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1)
    }
}
