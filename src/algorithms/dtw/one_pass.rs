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
    /// Beside leaving those frames to the background, so below 0 for a good match.
    pub cost: f32,
}

/// What one-pass DTW charges.
#[derive(Clone, Copy, Debug)]
pub struct Background {
    /// For each frame of the series that no take explains.
    pub cost: f32,
    /// What each frame of a chosen take is expected to cost. Without it, short takes would be favoured.
    pub take_allowance: f32,
    /// For entering a take, so that one word is not heard as several short ones.
    pub take_penalty: f32,
}

/// For each frame of sixteen takes: the cost of the best path that is there now, and where it entered the take.
#[derive(Clone, Copy)]
struct Tokens {
    costs: Lanes,
    starts: [u32; LANES],
}

impl Bank {
    /// For each frame of the series, the takes that end there on the `most` cheapest paths, cheapest first.
    ///
    /// A path goes through takes in any order, with background between them. Each frame of the
    /// series and of a chosen take is paid for once, by its weight, as in [`fit`](Self::fit).
    /// Frames of weight 0 are pauses, and are free both inside a take and between takes.
    pub fn spot(&self, series: &Series, background: Background, most: usize) -> Vec<Vec<Spotted>> {
        let unreached = Tokens { costs: [f32::INFINITY; LANES], starts: [0; LANES] };
        let mut rows: Vec<Vec<Tokens>> =
            self.groups.iter().map(|group| vec![unreached; group.weights.len()]).collect();
        let mut products = vec![Vec::new(); self.groups.len()];
        // Before each frame, the cost of the best path that is in the background.
        let (mut best, mut endings, mut ended) = (vec![0.0], Vec::new(), Vec::new());
        let pieces = series.frames.as_flat().chunks(ROWS_AT_A_TIME * series.frames.width());
        for (frames, weights) in pieces.zip(series.weights.chunks(ROWS_AT_A_TIME)) {
            self.groups
                .iter()
                .zip(&mut products)
                .for_each(|(group, products)| group.frames.multiply(frames, products));
            for (index, &weight) in weights.iter().enumerate() {
                let now = endings.len();
                let entering = Tokens {
                    costs: [best[now] + background.take_penalty; LANES],
                    starts: [now as u32; LANES],
                };
                for ((group, row), products) in self.groups.iter().zip(&mut rows).zip(&products) {
                    let likeness = &products.as_chunks().0[index * row.len()..][..row.len()];
                    vectorized(
                        #[inline(always)]
                        || self.advance(group, row, entering, likeness, weight, background),
                    );
                    for (lane, &(take, length, _)) in group.takes.iter().enumerate() {
                        let Tokens { costs, starts } = &row[length - 1];
                        ended.push((costs[lane], take, starts[lane] as usize));
                    }
                }
                let cheaper = |a: &(f32, usize, usize), b: &(f32, usize, usize)| a.0.total_cmp(&b.0);
                if ended.len() > most {
                    ended.select_nth_unstable_by(most, cheaper);
                    ended.truncate(most);
                }
                ended.sort_by(cheaper);
                best.push(ended.first().map_or(best[now], |cheapest| cheapest.0.min(best[now])));
                let spotted =
                    |(cost, take, start)| Spotted { take, frames: start..now + 1, cost: cost - best[start] };
                endings.push(ended.drain(..).map(spotted).collect());
            }
        }
        endings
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
        background: Background,
    ) {
        let (mut corner, mut left) = (entering, Tokens { costs: [f32::INFINITY; LANES], ..entering });
        for ((cell, likeness), take_weight) in row.iter_mut().zip(likeness).zip(&group.weights) {
            let (above, likeness, take_weight) = (*cell, *likeness, *take_weight);
            for lane in 0..LANES {
                let heard = weight * (1.0 - likeness[lane] - background.cost);
                let taken = take_weight[lane] * (1.0 - likeness[lane] - background.take_allowance);
                let diagonal = (corner.costs[lane] + heard + taken, corner.starts[lane]);
                let down = (above.costs[lane] + heard + weight * self.warp_cost, above.starts[lane]);
                let across =
                    (left.costs[lane] + taken + take_weight[lane] * self.warp_cost, left.starts[lane]);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Frames;
    use crate::algorithms::connected::{Grammar, Lattice, Span};

    /// Unit vectors at right angles, one for each number.
    fn series(sounds: &[usize]) -> Series {
        Frames::from_fn(sounds.len(), 256, |at, column| f32::from(column == sounds[at])).into()
    }

    /// The takes on the cheapest path, with their frames.
    fn found(takes: &[Series], heard: &Series, cost: f32) -> Vec<(usize, Range<usize>)> {
        let background = Background { cost, take_allowance: cost, take_penalty: 0.5 };
        let span = |Spotted { take, frames, cost }| Span { word: take, frames, cost };
        let spotted = Bank::new(&Vec::from_iter(takes), 0.9, 0.02).spot(heard, background, 1);
        let endings = Vec::from_iter(spotted.into_iter().map(|some| some.into_iter().map(span).collect()));
        let best = Lattice::new(&Grammar::Any, &endings).best_strings().next().unwrap();
        best.spans.into_iter().map(|span| (span.word, span.frames)).collect()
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
                expected.push((take, start..sounds.len()));
            }
            let takes: Vec<Series> = takes.iter().map(|take| series(take)).collect();
            assert_eq!(found(&takes, &series(&sounds), 0.2), expected);
        }
    }

    #[test]
    fn a_take_wins_over_its_own_beginning_even_across_a_pause() {
        let (takes, mut heard) =
            ([series(&[1, 2, 3]), series(&[1, 2, 3, 4, 5, 6])], series(&[1, 2, 3, 0, 0, 0, 4, 5, 6]));
        heard.weights[3..6].fill(0.0);
        assert_eq!(found(&takes, &heard, 0.5), [(1, 0..9)]);
        assert_eq!(found(&takes, &series(&[1, 2, 3, 9]), 0.5), [(0, 0..3)]);
    }
}
