//! The plain full-matrix algorithm: the reference for faster ones, and the source of every path.

use std::ops::Range;

use super::step::Move;
use super::{Distance, End, Rule, Series};
use crate::{Error, Frames, Result};

/// A minute by a minute, which takes 330 MB.
const MOST_CELLS: usize = 6000 * 6000;

/// The cheapest path between two series, and the matrices that it was found in.
#[derive(Clone, Debug)]
pub struct Alignment {
    /// The local cost of every pair of frames, with a row for each frame of A.
    pub costs: Frames,
    /// The cost of the cheapest path to each cell; infinite where none may go.
    pub accumulated: Frames,
    /// `[frame of A, frame of B]`, from first to last.
    pub path: Vec<[usize; 2]>,
    /// The sum of the costs along the path.
    pub total_cost: f32,
    /// The total cost, normalized as the step pattern says.
    pub distance: f32,
    pub(crate) choices: Choices,
}

impl Alignment {
    /// Where the last move of the cheapest path to a cell came from. None where that path begins,
    /// where no path may go, and throughout the trellis of a model.
    pub fn predecessor(&self, [i, j]: [usize; 2]) -> Option<[usize; 2]> {
        self.choices.move_to(i, j).map(|step| [i - step.from.0, j - step.from.1])
    }

    /// Refuses more cells than an alignment may have.
    pub fn check_size(rows: usize, columns: usize) -> Result<()> {
        if rows.saturating_mul(columns) <= MOST_CELLS {
            return Ok(());
        }
        let what = format!("an alignment of {rows} by {columns} frames");
        Err(Error::TooLong { what, limit: "36 million cells, such as 6,000 by 6,000".into() })
    }
}

/// The move that reached each cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choices {
    moves: &'static [Move],
    /// Counted from 1, with 0 for no move.
    numbers: Vec<u8>,
    columns: usize,
}

impl Choices {
    fn move_to(&self, i: usize, j: usize) -> Option<&'static Move> {
        self.moves.get(
            usize::from(*self.numbers.get(i * self.columns + j).filter(|_| j < self.columns)?)
                .checked_sub(1)?,
        )
    }
}

/// The cheapest path, or None where the rule allows no path.
pub fn align(a: &Series, b: &Series, distance: Distance, rule: &Rule) -> Result<Option<Alignment>> {
    check_shapes(&a.frames, &b.frames)?;
    if a.frames.is_empty() || b.frames.is_empty() {
        return Ok(None);
    }
    Ok(align_costs(distance.costs(a, b)?, &a.weights, &b.weights, rule))
}

pub(super) fn check_shapes<T: Copy>(a: &Frames<T>, b: &Frames<T>) -> Result<()> {
    if a.width() != b.width() {
        let (a, b) = (a.width(), b.width());
        return Err(Error::Invalid(format!("frames of {a} numbers cannot be compared with frames of {b}")));
    }
    Alignment::check_size(a.len(), b.len())
}

/// Like `align`, from the local costs and the weights of both series.
pub(crate) fn align_costs(costs: Frames, a: &[f32], b: &[f32], rule: &Rule) -> Option<Alignment> {
    let grid = Grid::fill(a, b, costs, rule);
    let (path, total_cost) = grid.cheapest_path()?;
    let divisor = rule.step.divisor.0 * a.iter().sum::<f32>() + rule.step.divisor.1 * b.iter().sum::<f32>();
    let Grid { costs, accumulated, choices, .. } = grid;
    Some(Alignment {
        costs,
        accumulated,
        path,
        total_cost,
        distance: total_cost / divisor.max(f32::EPSILON),
        choices,
    })
}

struct Grid<'a> {
    a: &'a [f32],
    b: &'a [f32],
    costs: Frames,
    rule: &'a Rule,
    /// The weight of the frames of A before each one, and then of them all.
    weight_before: Vec<f32>,
    accumulated: Frames,
    choices: Choices,
}

impl<'a> Grid<'a> {
    fn fill(a: &'a [f32], b: &'a [f32], costs: Frames, rule: &'a Rule) -> Self {
        let mut weight_before = vec![0.0];
        a.iter().enumerate().for_each(|(i, weight)| weight_before.push(weight_before[i] + weight));
        let accumulated = Frames::filled(costs.len(), costs.width(), f32::INFINITY);
        let choices = Choices {
            moves: rule.step.moves,
            numbers: Vec::with_capacity(a.len() * b.len()),
            columns: b.len(),
        };
        let mut grid = Self { a, b, costs, rule, weight_before, accumulated, choices };
        // Moves along a row build on what the others have put there, so they come last.
        let mut moves: Vec<(u8, &Move)> = (1..).zip(rule.step.moves).collect();
        moves.sort_by_key(|(_, step)| step.from.0 == 0);
        (0..grid.a.len()).for_each(|i| grid.fill_row(i, &moves));
        grid
    }

    /// One move at a time over the whole row, which vectorizes.
    fn fill_row(&mut self, i: usize, moves: &[(u8, &Move)]) {
        let allowed = self.rule.columns(i, [self.a.len() - 1, self.b.len() - 1]);
        let (mut row, mut chosen) = (vec![f32::INFINITY; self.b.len()], vec![0; self.b.len()]);
        if allowed.contains(&0) && (i == 0 || self.rule.is_open(End::First)) {
            let skipped = self.rule.open_ends.unwrap_or(0.0) * self.weight_before[i];
            row[0] = skipped + (self.a[i] + self.b[0]) / 2.0 * self.costs[i][0];
        }
        for &(number, step) in moves {
            let (back_a, back_b) = step.from;
            let columns = allowed.start.max(back_b)..allowed.end;
            if back_a > i || columns.is_empty() {
                continue;
            }
            let offer = |cost: f32, best: &mut f32, choice: &mut u8| {
                let wins = (cost < *best) | ((cost == *best) & (number < *choice));
                (*best, *choice) = if wins { (cost, number) } else { (*best, *choice) };
            };
            let prices = self.prices(step, i, columns.clone());
            if back_a == 0 {
                columns
                    .zip(prices)
                    .for_each(|(j, price)| offer(row[j - back_b] + price, &mut row[j], &mut chosen[j]));
            } else {
                let arrivals = self.accumulated[i - back_a][columns.start - back_b..].iter().zip(prices);
                let cells = row[columns.clone()].iter_mut().zip(&mut chosen[columns]);
                arrivals
                    .zip(cells)
                    .for_each(|((before, price), (best, choice))| offer(before + price, best, choice));
            }
        }
        self.accumulated[i].copy_from_slice(&row);
        self.choices.numbers.extend(chosen);
    }

    /// What a move costs that ends in each of these cells. A cell's cost is scaled by the weight
    /// of the frames that the path advances to there.
    fn prices(&self, step: &Move, i: usize, columns: Range<usize>) -> Vec<f32> {
        let (mut previous, mut prices) = (step.from, vec![0.0; columns.len()]);
        for &(back_a, back_b, weight) in step.cells {
            let (share_a, share_b, warp_cost) = match (previous.0 > back_a, previous.1 > back_b) {
                (true, true) => (0.5, 0.5, 0.0),
                (true, false) => (1.0, 0.0, self.rule.warp_cost),
                (false, _) => (0.0, 1.0, self.rule.warp_cost),
            };
            let (i, j) = (i - back_a, columns.start - back_b);
            let of_a = share_a * self.a[i];
            for ((price, cost), b) in prices.iter_mut().zip(&self.costs[i][j..]).zip(&self.b[j..]) {
                *price += weight * ((of_a + share_b * b) * (cost + warp_cost));
            }
            previous = (back_a, back_b);
        }
        let on_edge = if i == 0 { prices.len() } else { usize::from(columns.start == 0) };
        prices[..on_edge].iter_mut().for_each(|price| *price *= self.rule.step.edge_factor);
        prices
    }

    fn cheapest_path(&self) -> Option<(Vec<[usize; 2]>, f32)> {
        let (rows, mut j) = (self.a.len(), self.b.len() - 1);
        let total_from = |i: usize| {
            let left_out = self.weight_before[rows] - self.weight_before[i + 1];
            (i, self.accumulated[i][j] + self.rule.open_ends.unwrap_or(0.0) * left_out)
        };
        let first_end = if self.rule.is_open(End::Last) { 0 } else { rows - 1 };
        let ends = (first_end..rows).map(total_from).filter(|(_, total)| total.is_finite());
        let (mut i, total) = ends.min_by(|x, y| x.1.total_cmp(&y.1))?;
        let mut path = Vec::with_capacity(i + j + 1);
        while let Some(step) = self.choices.move_to(i, j) {
            path.extend(step.cells.iter().rev().map(|&(back_a, back_b, _)| [i - back_a, j - back_b]));
            (i, j) = (i - step.from.0, j - step.from.1);
        }
        path.push([i, j]);
        path.reverse();
        Some((path, total))
    }
}
