//! The hidden chain of states, and the passes over its trellis. It knows observations only by
//! their `scores`: for each, its log probability in every state.

use super::{checked_logs, log_add, log_sum};
use crate::{Error, Result};

/// A row for each observation, and a column for each state.
pub type Table = Vec<Vec<f64>>;

/// A move between two states, which are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// The state that it leaves.
    pub from: usize,
    /// The state that it enters.
    pub to: usize,
    /// The natural logarithm of its probability.
    pub log_probability: f64,
}

/// Only possible transitions are listed, so a left-to-right chain takes time by its length.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub(crate) log_start: Vec<f64>,
    pub(crate) transitions: Vec<Transition>,
    /// Added for the state in which a path ends.
    pub(crate) log_end: Vec<f64>,
}

/// The likeliest path.
#[derive(Clone, Debug)]
pub struct Decoding {
    /// The state at each observation.
    pub states: Vec<usize>,
    /// Of the path and the observations together.
    pub log_probability: f64,
    /// The same for the likeliest path to each state at each time.
    pub trellis: Table,
}

/// What one sequence says of how the chain was used.
pub(super) struct Counts {
    pub log_likelihood: f64,
    /// The probability of each state at each time.
    pub visits: Table,
    /// How often each transition is expected to have been taken.
    pub taken: Vec<f64>,
}

impl Chain {
    /// From the probability of starting in each state, and for each state those of going to each.
    pub fn new(start: &[f64], transitions: &[impl AsRef<[f64]>]) -> Result<Self> {
        let states = start.len();
        if transitions.len() != states || transitions.iter().any(|row| row.as_ref().len() != states) {
            return Err(Error::Invalid(format!("{states} states need {states} by {states} transitions")));
        }
        let mut possible = Vec::new();
        for (from, row) in transitions.iter().enumerate() {
            let logs = checked_logs(row.as_ref())?.into_iter().enumerate().filter(|(_, log)| log.is_finite());
            possible.extend(logs.map(|(to, log_probability)| Transition { from, to, log_probability }));
        }
        Ok(Self { log_start: checked_logs(start)?, transitions: possible, log_end: vec![0.0; states] })
    }

    /// From the first state to the last. `moves` has the odds of staying, of going one state on, and
    /// so forth; those that would lead past the last state are left out.
    pub fn left_to_right(states: usize, moves: &[f64]) -> Self {
        let only = |state: usize| (0..states).map(|at| f64::from(at == state).ln()).collect();
        let moves_from = |from: usize| {
            let possible = &moves[..moves.len().min(states - from)];
            let total: f64 = possible.iter().sum();
            (from..).zip(possible).map(move |(to, odds)| Transition {
                from,
                to,
                log_probability: (odds / total).ln(),
            })
        };
        let transitions = (0..states).flat_map(moves_from).collect();
        Self { log_start: only(0), transitions, log_end: only(states.saturating_sub(1)) }
    }

    /// With a state before and a state after, in which a path may wait for free or not at all.
    pub(crate) fn between_waits(&self) -> Self {
        let (last, never) = (self.states() + 1, f64::NEG_INFINITY);
        let step = |from, to, log_probability| Transition { from, to, log_probability };
        let mut transitions = vec![step(0, 0, 0.0), step(last, last, 0.0)];
        transitions.extend((1..).zip(&self.log_start).map(|(to, &log)| step(0, to, log)));
        transitions.extend((1..).zip(&self.log_end).map(|(from, &log)| step(from, last, log)));
        transitions.extend(self.transitions.iter().map(|t| step(t.from + 1, t.to + 1, t.log_probability)));
        transitions.retain(|t| t.log_probability > never);
        let log_start = [&[0.0], &self.log_start[..], &[never]].concat();
        Self { log_start, transitions, log_end: [&[never], &self.log_end[..], &[0.0]].concat() }
    }

    /// How many states there are.
    pub fn states(&self) -> usize {
        self.log_start.len()
    }

    /// The log probability of beginning in each state.
    pub fn log_start(&self) -> &[f64] {
        &self.log_start
    }

    /// Those that are possible.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    pub(super) fn log_probability(&self, states: &[usize]) -> f64 {
        let Some((&first, &last)) = states.first().zip(states.last()) else { return 0.0 };
        let step = |&[from, to]: &[usize; 2]| {
            log_sum(
                self.transitions.iter().filter(|t| (t.from, t.to) == (from, to)).map(|t| t.log_probability),
            )
        };
        self.log_start[first] + states.array_windows().map(step).sum::<f64>() + self.log_end[last]
    }

    /// The forward pass where `merge` adds the paths that meet, and Viterbi's where it keeps the best.
    fn trellis(&self, scores: &Table, merge: impl Fn(f64, f64) -> f64) -> Table {
        let mut trellis = Table::with_capacity(scores.len());
        for scores in scores {
            let mut row = self.log_start.clone();
            if let Some(before) = trellis.last() {
                row.fill(f64::NEG_INFINITY);
                self.transitions
                    .iter()
                    .for_each(|t| row[t.to] = merge(row[t.to], before[t.from] + t.log_probability));
            }
            row.iter_mut().zip(scores).for_each(|(cell, score)| *cell += score);
            trellis.push(row);
        }
        trellis
    }

    fn endings(&self, last_row: &[f64]) -> impl Iterator<Item = f64> {
        last_row.iter().zip(&self.log_end).map(|(so_far, end)| so_far + end)
    }

    pub(super) fn log_likelihood(&self, scores: &Table) -> f64 {
        self.trellis(scores, log_add).last().map_or(0.0, |row| log_sum(self.endings(row)))
    }

    pub(crate) fn viterbi(&self, scores: &Table) -> Option<Decoding> {
        let likelier = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
        let trellis = self.trellis(scores, f64::max);
        let (last_row, earlier) = trellis.split_last()?;
        let (mut state, log_probability) =
            self.endings(last_row).enumerate().max_by(likelier).filter(|best| best.1.is_finite())?;
        let mut states = vec![state];
        for row in earlier.iter().rev() {
            let arrivals = self.transitions.iter().filter(|t| t.to == state);
            state = arrivals.map(|t| (t.from, row[t.from] + t.log_probability)).max_by(likelier)?.0;
            states.push(state);
        }
        states.reverse();
        Some(Decoding { states, log_probability, trellis })
    }

    /// The forward-backward algorithm. None for an empty or impossible sequence.
    pub(super) fn expected_counts(&self, scores: &Table) -> Option<Counts> {
        let mut visits = self.trellis(scores, log_add);
        let log_likelihood = Some(log_sum(self.endings(visits.last()?))).filter(|log| log.is_finite())?;
        let (mut backward, mut taken) = (self.log_end.clone(), vec![0.0; self.transitions.len()]);
        for (time, forward) in visits.iter_mut().enumerate().rev() {
            if let Some(next_scores) = scores.get(time + 1) {
                let after = std::mem::replace(&mut backward, vec![f64::NEG_INFINITY; self.states()]);
                for (t, count) in self.transitions.iter().zip(&mut taken) {
                    let onward = t.log_probability + next_scores[t.to] + after[t.to];
                    backward[t.from] = log_add(backward[t.from], onward);
                    *count += (forward[t.from] + onward - log_likelihood).exp();
                }
            }
            forward
                .iter_mut()
                .zip(&backward)
                .for_each(|(cell, rest)| *cell = (*cell + rest - log_likelihood).exp());
        }
        Some(Counts { log_likelihood, visits, taken })
    }

    pub(super) fn refit(&mut self, counts: &[Counts]) {
        if counts.is_empty() {
            return;
        }
        for (state, log) in self.log_start.iter_mut().enumerate() {
            *log =
                (counts.iter().map(|counts| counts.visits[0][state]).sum::<f64>() / counts.len() as f64).ln();
        }
        let taken = |at: usize| counts.iter().map(|counts| counts.taken[at]).sum::<f64>();
        let mut left = vec![0.0; self.states()];
        self.transitions.iter().enumerate().for_each(|(at, t)| left[t.from] += taken(at));
        for (at, t) in self.transitions.iter_mut().enumerate().filter(|(_, t)| left[t.from] > 0.0) {
            t.log_probability = (taken(at) / left[t.from]).ln();
        }
    }
}
