//! Sounds made ready for any frame distance.

use std::f32::consts::FRAC_2_PI;

use crate::algorithms::dtw::{Distance, Rule, Series, Whitening};
use crate::front_end::lpc_series;
use crate::recognizer::scorer::{RULE, SKIP_COST, WARP_COST};

/// A few takes say little of the weakest directions, and dividing by those would let noise rule.
const RIDGE: f64 = 1.0;
const UNRELATED_ITAKURA: f32 = 1.5;

/// [`RULE`], with its costs on the scale that a distance has between vectors of sound this wide.
pub fn rule_for(distance: Distance, width: usize) -> Rule {
    let (chord, width) = ((2.0 * SKIP_COST).sqrt(), width as f32);
    let unrelated = match distance {
        Distance::Cosine | Distance::UnitCosine => return RULE,
        Distance::Euclidean => chord,
        Distance::Manhattan => chord * (FRAC_2_PI * width).sqrt(),
        Distance::Mahalanobis => chord * (width / (1.0 + 2.0 * RIDGE as f32)).sqrt(),
        Distance::Itakura => UNRELATED_ITAKURA,
    };
    Rule { open_ends: Some(unrelated), warp_cost: WARP_COST * unrelated / SKIP_COST, ..RULE }
}

/// A frame distance, with what it needs done to the series first.
#[derive(Debug)]
pub struct Metric {
    /// What to compare the prepared series by.
    pub distance: Distance,
    whitening: Option<Whitening>,
}

impl Metric {
    /// Mahalanobis's distance takes its covariance from `known`.
    pub fn new(distance: Distance, known: &[&Series]) -> Self {
        match distance {
            Distance::Cosine => Self { distance: Distance::UnitCosine, whitening: None },
            Distance::Mahalanobis => {
                Self { distance: Distance::Euclidean, whitening: Some(Whitening::of(known, RIDGE)) }
            }
            distance => Self { distance, whitening: None },
        }
    }

    pub fn prepare(&self, series: &Series, samples: &[f32]) -> Series {
        match &self.whitening {
            Some(whitening) => whitening.apply(series),
            None if self.distance == Distance::Itakura => lpc_series(samples, &series.weights),
            None => series.clone(),
        }
    }
}
