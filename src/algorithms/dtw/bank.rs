//! One query against many takes at once, each take in its own vector lane.

use super::Series;
use crate::algorithms::kernels::{Packed, vectorized};

const LANES: usize = 16;
/// Rows of local costs computed at a time: few enough to stay in the cache.
const ROWS_AT_A_TIME: usize = 24;

type Lanes = [f32; LANES];

/// How well a query matches one take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// What [`align`](super::align) gives with `symmetric2`, open ends and `UnitCosine`.
    pub distance: f32,
    /// The least distance to a beginning of the take that leaves a good part of it unsaid.
    pub beginning_distance: f32,
}

impl Fit {
    /// The fit of a take that was not matched.
    pub const NONE: Self = Self { distance: f32::INFINITY, beginning_distance: f32::INFINITY };
    /// The least weight left unsaid by a beginning: about a short syllable.
    const UNSAID_WEIGHT: f32 = 16.0;
}

/// Takes of similar length, padded with frames of weight 0.
struct Group {
    /// For each lane in use: the take's index, its length and its total weight.
    takes: Vec<(usize, usize, f32)>,
    /// A column for each frame and lane.
    frames: Packed,
    weights: Vec<Lanes>,
}

/// Many takes, packed so that a query is matched with sixteen at a time.
pub struct Bank {
    groups: Vec<Group>,
    takes: usize,
    skip_cost: f32,
    warp_cost: f32,
}

impl Bank {
    /// The takes must not be empty, and their frames must be as wide as a query's.
    pub fn new(takes: &[&Series], skip_cost: f32, warp_cost: f32) -> Self {
        let mut by_length: Vec<usize> = (0..takes.len()).collect();
        by_length.sort_by_key(|&index| std::cmp::Reverse(takes[index].weights.len()));
        let group = |indices: &[usize]| {
            let longest = &takes[indices[0]].frames;
            let take = |lane: usize, j: usize| {
                indices.get(lane).map(|&i| takes[i]).filter(|take| j < take.weights.len())
            };
            let column = |column: usize| {
                let (j, lane) = (column / LANES, column % LANES);
                take(lane, j).map_or(&[][..], |take| &take.frames[j]).iter().copied()
            };
            let weights = |j| std::array::from_fn(|lane| take(lane, j).map_or(0.0, |take| take.weights[j]));
            Group {
                takes: indices
                    .iter()
                    .map(|&i| (i, takes[i].weights.len(), takes[i].total_weight()))
                    .collect(),
                frames: Packed::from_columns(longest.width(), longest.len() * LANES, column),
                weights: (0..longest.len()).map(weights).collect(),
            }
        };
        Self {
            groups: by_length.chunks(LANES).map(group).collect(),
            takes: takes.len(),
            skip_cost,
            warp_cost,
        }
    }

    /// A fit for each take, in the order given.
    pub fn fit(&self, query: &Series) -> Vec<Fit> {
        let (mut fits, mut products, query_weight) =
            (vec![Fit::NONE; self.takes], Vec::new(), query.total_weight());
        for group in &self.groups {
            let totals = vectorized(
                #[inline(always)]
                || self.totals(group, query, &mut products),
            );
            for (lane, &(index, length, total_weight)) in group.takes.iter().enumerate() {
                let (fit, mut said) = (&mut fits[index], 0.0);
                for (total, weights) in totals.iter().zip(&group.weights).take(length) {
                    said += weights[lane];
                    fit.distance = total[lane].max(0.0) / (query_weight + said);
                    if total_weight - said >= Fit::UNSAID_WEIGHT {
                        fit.beginning_distance = fit.beginning_distance.min(fit.distance);
                    }
                }
            }
        }
        fits
    }

    /// For each frame of the takes, the least cost of explaining the query by the take up to there.
    #[inline(always)]
    fn totals(&self, group: &Group, query: &Series, products: &mut Vec<f32>) -> Vec<Lanes> {
        let length = group.weights.len();
        let mut row = vec![[f32::INFINITY; LANES]; length];
        let mut totals = row.clone();
        let mut skipped = 0.0;
        let pieces = query.frames.as_flat().chunks(ROWS_AT_A_TIME * query.frames.width());
        for (frames, weights) in pieces.zip(query.weights.chunks(ROWS_AT_A_TIME)) {
            group.frames.multiply(frames, products);
            for (likeness, &weight) in products.as_chunks::<LANES>().0.chunks_exact(length).zip(weights) {
                let (mut left, mut corner) = ([f32::INFINITY; LANES], [skipped; LANES]);
                // A path's first cell is paid for once, and a diagonal step twice.
                let mut diagonal_share = 0.5;
                let skip = self.skip_cost * weight;
                for (((cell, total), likeness), take_weight) in
                    row.iter_mut().zip(&mut totals).zip(likeness).zip(&group.weights)
                {
                    let (above, before, likeness, take_weight) = (*cell, *total, *likeness, *take_weight);
                    let mut after = [0.0; LANES];
                    for lane in 0..LANES {
                        let cost = 1.0 - likeness[lane];
                        let warped = cost + self.warp_cost;
                        let diagonal = corner[lane] + diagonal_share * (weight + take_weight[lane]) * cost;
                        let down = above[lane] + weight * warped;
                        left[lane] = least(least(diagonal, down), left[lane] + take_weight[lane] * warped);
                        after[lane] = least(before[lane] + skip, left[lane]);
                    }
                    (*cell, *total, corner, diagonal_share) = (left, after, above, 1.0);
                }
                skipped += skip;
            }
        }
        totals
    }
}

/// One instruction, where `f32::min` spends more on NaN.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
