//! Step patterns: which moves a warping path may make, and what each costs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// One way to reach a cell. Offsets count back from that cell, as (frames of A, frames of B).
#[derive(Debug, PartialEq)]
pub struct Move {
    /// How many frames of A and of B back it begins.
    pub from: (usize, usize),
    /// The cells paid for on the way, in order, each with the weight of its local cost.
    pub cells: &'static [(usize, usize, f32)],
}

/// The moves that a path may make, and how its cost is normalized.
#[derive(Debug, PartialEq)]
pub struct StepPattern {
    /// As in the papers and in dtw-python, such as `symmetric2`.
    pub name: &'static str,
    /// Where two moves tie, the earlier one wins.
    pub moves: &'static [Move],
    /// How much the lengths of A and of B count when a total cost is normalized.
    pub divisor: (f32, f32),
    /// Multiplies what a move costs in the first row and the first column.
    pub edge_factor: f32,
    /// Whether the path must keep to the line between the corners.
    pub straight: bool,
}

const fn step(from: (usize, usize), cells: &'static [(usize, usize, f32)]) -> Move {
    Move { from, cells }
}

const fn pattern(name: &'static str, divisor: (f32, f32), moves: &'static [Move]) -> StepPattern {
    StepPattern { name, moves, divisor, edge_factor: 1.0, straight: false }
}

const BOTH_LENGTHS: (f32, f32) = (1.0, 1.0);
const MEAN_LENGTH: (f32, f32) = (0.5, 0.5);
const LENGTH_OF_A: (f32, f32) = (1.0, 0.0);

const HALF: &[(usize, usize, f32)] = &[(0, 0, 0.5)];
const ONCE: &[(usize, usize, f32)] = &[(0, 0, 1.0)];
const TWICE: &[(usize, usize, f32)] = &[(0, 0, 2.0)];
const THIRD: f32 = 1.0 / 3.0;

/// Every frame of both series is paid for once.
pub static SYMMETRIC2: StepPattern =
    pattern("symmetric2", BOTH_LENGTHS, &[step((1, 1), TWICE), step((0, 1), ONCE), step((1, 0), ONCE)]);

/// Every cell on the path is paid for once, which favours the diagonal.
pub static SYMMETRIC1: StepPattern =
    pattern("symmetric1", MEAN_LENGTH, &[step((1, 1), ONCE), step((0, 1), ONCE), step((1, 0), ONCE)]);

/// Every frame of A is paid for once, and frames of B may be jumped over.
pub static ASYMMETRIC: StepPattern =
    pattern("asymmetric", LENGTH_OF_A, &[step((1, 0), ONCE), step((1, 1), ONCE), step((1, 2), ONCE)]);

/// No warping: the shorter series is stretched evenly, and each cell on the way is paid for once.
pub static LINEAR: StepPattern =
    StepPattern { straight: true, ..pattern("linear", MEAN_LENGTH, SYMMETRIC1.moves) };

/// A move along one series costs half the local cost, but all of it in the first row and column.
pub static HALF_WEIGHT: StepPattern = StepPattern {
    edge_factor: 2.0,
    ..pattern("half-weight", MEAN_LENGTH, &[step((1, 1), ONCE), step((0, 1), HALF), step((1, 0), HALF)])
};

/// All paths have as many steps, so there is none where one length is odd and the other even.
pub static EQUAL_STEPS: StepPattern =
    pattern("equal-steps", MEAN_LENGTH, &[step((1, 1), ONCE), step((0, 2), ONCE), step((2, 0), ONCE)]);

/// Sakoe and Chiba's pattern with slopes from 1/3 to 3.
pub static SYMMETRIC_P05: StepPattern = pattern(
    "symmetricP05",
    BOTH_LENGTHS,
    &[
        step((1, 3), &[(0, 2, 2.0), (0, 1, 1.0), (0, 0, 1.0)]),
        step((1, 2), &[(0, 1, 2.0), (0, 0, 1.0)]),
        step((1, 1), TWICE),
        step((2, 1), &[(1, 0, 2.0), (0, 0, 1.0)]),
        step((3, 1), &[(2, 0, 2.0), (1, 0, 1.0), (0, 0, 1.0)]),
    ],
);

/// Slopes from 1/2 to 2.
pub static SYMMETRIC_P1: StepPattern = pattern(
    "symmetricP1",
    BOTH_LENGTHS,
    &[
        step((1, 2), &[(0, 1, 2.0), (0, 0, 1.0)]),
        step((1, 1), TWICE),
        step((2, 1), &[(1, 0, 2.0), (0, 0, 1.0)]),
    ],
);

/// Slopes from 2/3 to 3/2.
pub static SYMMETRIC_P2: StepPattern = pattern(
    "symmetricP2",
    BOTH_LENGTHS,
    &[
        step((2, 3), &[(1, 2, 2.0), (0, 1, 2.0), (0, 0, 1.0)]),
        step((1, 1), TWICE),
        step((3, 2), &[(2, 1, 2.0), (1, 0, 2.0), (0, 0, 1.0)]),
    ],
);

/// The moves of [`SYMMETRIC_P05`], paying for each frame of A once.
pub static ASYMMETRIC_P05: StepPattern = pattern(
    "asymmetricP05",
    LENGTH_OF_A,
    &[
        step((1, 3), &[(0, 2, THIRD), (0, 1, THIRD), (0, 0, THIRD)]),
        step((1, 2), &[(0, 1, 0.5), (0, 0, 0.5)]),
        step((1, 1), ONCE),
        step((2, 1), &[(1, 0, 1.0), (0, 0, 1.0)]),
        step((3, 1), &[(2, 0, 1.0), (1, 0, 1.0), (0, 0, 1.0)]),
    ],
);

/// The moves of [`SYMMETRIC_P1`], paying for each frame of A once.
pub static ASYMMETRIC_P1: StepPattern = pattern(
    "asymmetricP1",
    LENGTH_OF_A,
    &[
        step((1, 2), &[(0, 1, 0.5), (0, 0, 0.5)]),
        step((1, 1), ONCE),
        step((2, 1), &[(1, 0, 1.0), (0, 0, 1.0)]),
    ],
);

/// The moves of [`SYMMETRIC_P2`], paying for each frame of A once.
pub static ASYMMETRIC_P2: StepPattern = pattern(
    "asymmetricP2",
    LENGTH_OF_A,
    &[
        step((2, 3), &[(1, 2, 2.0 * THIRD), (0, 1, 2.0 * THIRD), (0, 0, 2.0 * THIRD)]),
        step((1, 1), ONCE),
        step((3, 2), &[(2, 1, 1.0), (1, 0, 1.0), (0, 0, 1.0)]),
    ],
);

impl StepPattern {
    /// Every built-in pattern.
    pub const ALL: [&Self; 12] = [
        &SYMMETRIC2,
        &SYMMETRIC1,
        &ASYMMETRIC,
        &SYMMETRIC_P05,
        &SYMMETRIC_P1,
        &SYMMETRIC_P2,
        &ASYMMETRIC_P05,
        &ASYMMETRIC_P1,
        &ASYMMETRIC_P2,
        &LINEAR,
        &HALF_WEIGHT,
        &EQUAL_STEPS,
    ];
}

impl fmt::Display for StepPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for &'static StepPattern {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = StepPattern::ALL.into_iter().find(|pattern| pattern.name == name);
        known.ok_or_else(|| Error::Invalid(format!("there is no step pattern “{name}”")))
    }
}

impl Serialize for StepPattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for &'static StepPattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
