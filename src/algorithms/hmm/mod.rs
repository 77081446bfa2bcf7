//! Hidden Markov models: evaluation, decoding and learning. All probabilities are kept as natural
//! logarithms, so no sequence is long enough to underflow.
//!
//! ```
//! use warpword::hmm::{Chain, Discrete, Hmm};
//!
//! // A fair coin, and one that always shows heads (0).
//! let chain = Chain::new(&[0.5, 0.5], &[[0.9, 0.1], [0.1, 0.9]])?;
//! let coins = Hmm::new(chain, vec![Discrete::new(&[0.5, 0.5])?, Discrete::new(&[1.0, 0.0])?])?;
//! assert_eq!(coins.decode(&[1, 1, 0, 0, 0, 0, 0]).expect("possible").states, [0, 0, 1, 1, 1, 1, 1]);
//! # Ok::<(), warpword::Error>(())
//! ```

mod chain;
mod emission;

pub use self::chain::{Chain, Decoding, Table, Transition};
pub use self::emission::{Discrete, Emission, Gaussian, GaussianMixture};
use crate::{Error, Result};

/// A hidden Markov model: a chain of states, and what each of them emits.
#[derive(Clone, Debug)]
pub struct Hmm<E> {
    chain: Chain,
    emissions: Vec<E>,
}

impl<E: Emission> Hmm<E> {
    /// With an emission for each of the chain's states.
    pub fn new(chain: Chain, emissions: Vec<E>) -> Result<Self> {
        if chain.states() != emissions.len() {
            return Err(Error::Invalid(format!(
                "{} states have {} emissions",
                chain.states(),
                emissions.len()
            )));
        }
        Ok(Self { chain, emissions })
    }

    /// Its states and transitions.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// One for each state.
    pub fn emissions(&self) -> &[E] {
        &self.emissions
    }

    fn scores(&self, observations: &[E::Observation]) -> Table {
        let row =
            |observation| self.emissions.iter().map(|state| state.log_probability(observation)).collect();
        observations.iter().map(row).collect()
    }

    /// The forward algorithm: the log probability of the observations, over all paths.
    pub fn log_likelihood(&self, observations: &[E::Observation]) -> f64 {
        self.chain.log_likelihood(&self.scores(observations))
    }

    /// The log probability of the observations together with one path, which has a state for each.
    pub fn log_joint(&self, observations: &[E::Observation], states: &[usize]) -> f64 {
        if observations.len() != states.len() || states.iter().any(|&state| state >= self.emissions.len()) {
            return f64::NEG_INFINITY;
        }
        let emitted =
            states.iter().zip(observations).map(|(&state, seen)| self.emissions[state].log_probability(seen));
        self.chain.log_probability(states) + emitted.sum::<f64>()
    }

    /// Viterbi's algorithm: the likeliest path. None if there are no observations, or they are impossible.
    pub fn decode(&self, observations: &[E::Observation]) -> Option<Decoding> {
        self.chain.viterbi(&self.scores(observations))
    }

    /// One round of Baum-Welch, which never lowers the sequences' likelihood; its logarithm before
    /// the round is returned. Impossible sequences are left out, and unvisited states left alone.
    pub fn reestimate(&mut self, sequences: &[impl AsRef<[E::Observation]>]) -> f64 {
        let sequences = sequences.iter().map(AsRef::as_ref);
        let (observations, counts): (Vec<_>, Vec<_>) = sequences
            .filter_map(|seen| Some((seen, self.chain.expected_counts(&self.scores(seen))?)))
            .unzip();
        for (state, emission) in self.emissions.iter_mut().enumerate() {
            let shares = counts.iter().flat_map(|counts| &counts.visits).map(|visits| visits[state]);
            let shared: Vec<_> =
                observations.iter().copied().flatten().zip(shares).filter(|seen| seen.1 > 0.0).collect();
            if !shared.is_empty() {
                emission.refit(&shared);
            }
        }
        self.chain.refit(&counts);
        counts.iter().map(|counts| counts.log_likelihood).sum()
    }

    /// Mixes in a share of the chain that learning began from, so that a transition which a few
    /// sequences happened not to take stays possible.
    pub(crate) fn smooth_towards(&mut self, first: &Chain, share: f64) {
        for (own, first) in self.chain.transitions.iter_mut().zip(&first.transitions) {
            own.log_probability =
                log_add(own.log_probability + (1.0 - share).ln(), first.log_probability + share.ln());
        }
    }
}

/// The logarithm of the sum of two probabilities, from theirs.
fn log_add(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

fn log_sum(logs: impl Iterator<Item = f64>) -> f64 {
    logs.fold(f64::NEG_INFINITY, log_add)
}

fn checked_logs(probabilities: &[f64]) -> Result<Vec<f64>> {
    if probabilities.iter().all(|&p| p >= 0.0) && (probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-6 {
        return Ok(probabilities.iter().map(|p| p.ln()).collect());
    }
    Err(Error::Invalid(format!("{probabilities:?} are not probabilities that add up to 1")))
}
