//! One-pass decoding: frame-synchronous DTW of a long series against all takes at once, beside a
//! background that explains whatever no take does.

use std::ops::Range;

use super::Series;
use super::bank::{Bank, Group, LANES, Lanes, ROWS_AT_A_TIME};
use crate::algorithms::kernels::vectorized;

/// A take that was found in a longer series.
#[derive(Clone, Debug, PartialEq)]
pub struct Spotted {
    /// Its number in the bank.
    pub take: usize,
    /// The frames of the series that it explains.
    pub frames: Range<usize>,
}

/// For each frame of sixteen takes: the cost of the best path that is there now, and where it entered the take.
#[derive(Clone, Copy)]
struct Tokens {
    costs: Lanes,
    starts: [u32; LANES],
}

impl Bank {
    /// The best way to explain the series as takes in any order, with background between them.
    ///
    /// Each frame of the series and of a chosen take is paid for once, by its weight, as in
    /// [`fit`](Self::fit). Costs are counted from `background_cost`, so a take is chosen where its
    /// distance is lower than that by enough to make up for `take_penalty`. Frames of weight 0 are
    /// pauses, and are free both inside a take and between takes.
    pub fn spot(&self, series: &Series, background_cost: f32, take_penalty: f32) -> Vec<Spotted> {
        let unreached = Tokens { costs: [f32::INFINITY; LANES], starts: [0; LANES] };
        let mut rows: Vec<Vec<Tokens>> =
            self.groups.iter().map(|group| vec![unreached; group.weights.len()]).collect();
        let mut products = vec![Vec::new(); self.groups.len()];
        // The cost of the best path that is in the background, and for each frame the take that it left there.
        let (mut best, mut endings) = (0.0, Vec::<Option<Spotted>>::new());
        let pieces = series.frames.as_flat().chunks(ROWS_AT_A_TIME * series.frames.width());
        for (frames, weights) in pieces.zip(series.weights.chunks(ROWS_AT_A_TIME)) {
            self.groups
                .iter()
                .zip(&mut products)
                .for_each(|(group, products)| group.frames.multiply(frames, products));
            for (index, &weight) in weights.iter().enumerate() {
                let (now, mut ending) = (endings.len(), None);
                let entering = Tokens { costs: [best + take_penalty; LANES], starts: [now as u32; LANES] };
                for ((group, row), products) in self.groups.iter().zip(&mut rows).zip(&products) {
                    let likeness = &products.as_chunks().0[index * row.len()..][..row.len()];
                    vectorized(
                        #[inline(always)]
                        || self.advance(group, row, entering, likeness, weight, background_cost),
                    );
                    for (lane, &(take, length, _)) in group.takes.iter().enumerate() {
                        let Tokens { costs, starts } = &row[length - 1];
                        if costs[lane] < best {
                            (best, ending) =
                                (costs[lane], Some(Spotted { take, frames: starts[lane] as usize..now + 1 }));
                        }
                    }
                }
                endings.push(ending);
            }
        }
        backtrack(&endings)
    }

    /// Moves a group's paths on by one frame of the series.
    #[inline(always)]
    fn advance(
        &self,
        group: &Group,
        row: &mut [Tokens],
        entering: Tokens,
        likeness: &[Lanes],
        weight: f32,
        background_cost: f32,
    ) {
        let (mut corner, mut left) = (entering, Tokens { costs: [f32::INFINITY; LANES], ..entering });
        for ((cell, likeness), take_weight) in row.iter_mut().zip(likeness).zip(&group.weights) {
            let (above, likeness, take_weight) = (*cell, *likeness, *take_weight);
            for lane in 0..LANES {
                let cost = 1.0 - likeness[lane] - background_cost;
                let diagonal =
                    (corner.costs[lane] + (weight + take_weight[lane]) * cost, corner.starts[lane]);
                let down = (above.costs[lane] + weight * (cost + self.warp_cost), above.starts[lane]);
                let across =
                    (left.costs[lane] + take_weight[lane] * (cost + self.warp_cost), left.starts[lane]);
                (left.costs[lane], left.starts[lane]) = cheaper(cheaper(diagonal, down), across);
            }
            (*cell, corner) = (left, above);
        }
    }
}

#[inline(always)]
fn cheaper(a: (f32, u32), b: (f32, u32)) -> (f32, u32) {
    if b.0 < a.0 { b } else { a }
}

fn backtrack(mut endings: &[Option<Spotted>]) -> Vec<Spotted> {
    let mut found = Vec::new();
    while let Some(last) = endings.iter().rev().find_map(Option::as_ref) {
        found.push(last.clone());
        endings = &endings[..last.frames.start];
    }
    found.reverse();
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Frames;

    /// Unit vectors at right angles, one for each number.
    fn series(sounds: &[usize]) -> Series {
        Frames::from_fn(sounds.len(), 256, |at, column| f32::from(column == sounds[at])).into()
    }

    #[test]
    fn takes_are_found_in_order_at_any_pace_with_or_without_background_between() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..30 {
            let takes: Vec<Vec<usize>> =
                (0..20).map(|take| Vec::from_iter(10 * take..10 * take + rng.usize(3..10))).collect();
            let (mut sounds, mut expected) = (Vec::new(), Vec::new());
            for _ in 0..rng.usize(0..8) {
                sounds.extend(vec![255; rng.usize(0..3)]);
                let (take, start) = (rng.usize(..takes.len()), sounds.len());
                takes[take].iter().for_each(|&sound| sounds.extend(vec![sound; rng.usize(1..4)]));
                expected.push(Spotted { take, frames: start..sounds.len() });
            }
            let takes: Vec<Series> = takes.iter().map(|take| series(take)).collect();
            assert_eq!(
                Bank::new(&Vec::from_iter(&takes), 0.9, 0.02).spot(&series(&sounds), 0.2, 0.5),
                expected
            );
        }
    }

    #[test]
    fn a_take_wins_over_its_own_beginning_even_across_a_pause() {
        let (takes, mut heard) =
            ([series(&[1, 2, 3]), series(&[1, 2, 3, 4, 5, 6])], series(&[1, 2, 3, 0, 0, 0, 4, 5, 6]));
        heard.weights[3..6].fill(0.0);
        let bank = Bank::new(&Vec::from_iter(&takes), 0.9, 0.02);
        assert_eq!(bank.spot(&heard, 0.5, 0.5), [Spotted { take: 1, frames: 0..9 }]);
        assert_eq!(bank.spot(&series(&[1, 2, 3, 9]), 0.5, 0.5), [Spotted { take: 0, frames: 0..3 }]);
    }
}
