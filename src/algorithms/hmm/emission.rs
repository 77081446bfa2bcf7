//! What a state emits: symbols, or vectors of numbers.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use super::{checked_logs, log_sum};
use crate::{Error, Result};

/// The distribution of what one state emits.
pub trait Emission {
    /// A symbol or a vector.
    type Observation;

    /// Negative infinity for what cannot be emitted.
    fn log_probability(&self, observation: &Self::Observation) -> f64;

    /// Becomes the likeliest source of possible observations, each counted by its positive share.
    fn refit(&mut self, shared: &[(&Self::Observation, f64)]);
}

/// Symbols, numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Discrete {
    logs: Vec<f64>,
}

impl Discrete {
    /// With a probability for each symbol. They must add up to 1.
    pub fn new(probabilities: &[f64]) -> Result<Self> {
        Ok(Self { logs: checked_logs(probabilities)? })
    }
}

impl Emission for Discrete {
    type Observation = usize;

    fn log_probability(&self, &symbol: &usize) -> f64 {
        self.logs.get(symbol).copied().unwrap_or(f64::NEG_INFINITY)
    }

    fn refit(&mut self, shared: &[(&usize, f64)]) {
        let mut counts = vec![0.0; self.logs.len()];
        shared.iter().for_each(|&(&symbol, share)| counts[symbol] += share);
        let total: f64 = counts.iter().sum();
        self.logs = counts.iter().map(|count| (count / total).ln()).collect();
    }
}

/// One part of a mixture, with a diagonal covariance.
#[derive(Clone, Debug, PartialEq)]
pub struct Gaussian {
    /// Its share of the mixture.
    pub weight: f64,
    /// One for each dimension.
    pub mean: Vec<f64>,
    /// One for each dimension; the covariance is diagonal.
    pub variances: Vec<f64>,
}

/// Emits vectors, from a weighted sum of Gaussians.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianMixture {
    parts: Vec<Gaussian>,
    /// Each part's weighted log density at its mean.
    log_peaks: Vec<f64>,
    variance_range: RangeInclusive<f64>,
}

impl GaussianMixture {
    /// Learning keeps variances inside the range, so that no part shrinks onto one observation.
    pub fn new(parts: Vec<Gaussian>, variance_range: RangeInclusive<f64>) -> Result<Self> {
        checked_logs(&parts.iter().map(|part| part.weight).collect::<Vec<_>>())?;
        let is_valid = |part: &Gaussian| {
            [part.mean.len(), part.variances.len()] == [parts[0].mean.len(); 2]
                && part.mean.iter().chain(&part.variances).all(|value| value.is_finite())
                && part.variances.iter().all(|variance| variance_range.contains(variance))
        };
        if *variance_range.start() > 0.0 && !variance_range.is_empty() && parts.iter().all(is_valid) {
            return Ok(Self { log_peaks: parts.iter().map(log_peak).collect(), parts, variance_range });
        }
        Err(Error::Invalid(
            "a mixture needs finite means of one width, and variances in a range above 0".into(),
        ))
    }

    /// Its Gaussians.
    pub fn parts(&self) -> &[Gaussian] {
        &self.parts
    }

    fn log_densities(&self, vector: &[f32]) -> impl Iterator<Item = f64> {
        self.parts.iter().zip(&self.log_peaks).map(move |(part, log_peak)| {
            let terms = vector.iter().zip(&part.mean).zip(&part.variances);
            log_peak
                - terms.map(|((&x, mean), variance)| (f64::from(x) - mean).powi(2) / variance).sum::<f64>()
                    / 2.0
        })
    }
}

fn log_peak(part: &Gaussian) -> f64 {
    part.weight.ln() - part.variances.iter().map(|variance| (TAU * variance).ln()).sum::<f64>() / 2.0
}

impl Emission for GaussianMixture {
    type Observation = Vec<f32>;

    fn log_probability(&self, vector: &Vec<f32>) -> f64 {
        let log = log_sum(self.log_densities(vector).filter(|log| !log.is_nan()));
        if vector.len() == self.parts[0].mean.len() { log } else { f64::NEG_INFINITY }
    }

    fn refit(&mut self, shared: &[(&Vec<f32>, f64)]) {
        let divided = |&(vector, share): &(&Vec<f32>, f64)| {
            let logs: Vec<f64> = self.log_densities(vector).collect();
            let whole = log_sum(logs.iter().copied());
            logs.into_iter().map(|log| share * (log - whole).exp()).collect()
        };
        let shares: Vec<Vec<f64>> = shared.iter().map(divided).collect();
        let total: f64 = shares.iter().flatten().sum();
        if total == 0.0 {
            return;
        }
        for (at, part) in self.parts.iter_mut().enumerate() {
            let count: f64 = shares.iter().map(|shares| shares[at]).sum();
            part.weight = count / total;
            for k in (0..part.mean.len()).filter(|_| count > 0.0) {
                let values =
                    || shared.iter().zip(&shares).map(|(seen, shares)| (f64::from(seen.0[k]), shares[at]));
                let mean = values().map(|(x, share)| share * x).sum::<f64>() / count;
                let variance = values().map(|(x, share)| share * (x - mean).powi(2)).sum::<f64>() / count;
                part.mean[k] = mean;
                part.variances[k] = variance.clamp(*self.variance_range.start(), *self.variance_range.end());
            }
        }
        self.log_peaks = self.parts.iter().map(log_peak).collect();
    }
}
