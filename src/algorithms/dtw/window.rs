//! Windows: the cells that a path may visit.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Rule;

/// The shape of the region that a path must stay in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    /// A band around the line between the corners
    #[default]
    Slanted,
    /// A band around the diagonal, where both series are at the same frame
    SakoeChiba,
    /// The parallelogram that slopes of 1/2 and 2 reach from both corners
    Itakura,
}

impl Window {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Slanted, Self::SakoeChiba, Self::Itakura];
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slanted => "slanted",
            Self::SakoeChiba => "sakoe-chiba",
            Self::Itakura => "itakura",
        })
    }
}

impl Rule {
    /// The frames of B that frame `i` of A may be paired with. `last` is the far corner.
    pub(super) fn columns(&self, i: usize, last: [usize; 2]) -> Range<usize> {
        let allowed =
            |j: &usize| self.in_window([i, *j], last) && (!self.step.straight || on_line([i, *j], last));
        let first = (0..=last[1]).find(allowed).unwrap_or(0);
        first..(first..=last[1]).rfind(allowed).map_or(first, |j| j + 1)
    }

    fn in_window(&self, [i, j]: [usize; 2], [last_i, last_j]: [usize; 2]) -> bool {
        let band = self.band_frames.unwrap_or(usize::MAX);
        // Measured along the shorter series, so that a band of 1 always holds a path.
        let near_line = (i * last_j).abs_diff(j * last_i) <= band.saturating_mul(last_i.max(last_j));
        // A's first two frames may both go with B's first.
        let in_reach = |i: usize, j: usize| j <= 2 * i && i / 2 <= j;
        match self.window {
            Window::Slanted => near_line,
            Window::SakoeChiba => i.abs_diff(j) <= band,
            Window::Itakura => near_line && in_reach(i, j) && in_reach(last_i - i, last_j - j),
        }
    }
}

/// Whether the shorter series' frame is the one nearest to the longer's when stretched evenly.
fn on_line([i, j]: [usize; 2], [last_i, last_j]: [usize; 2]) -> bool {
    if last_i < last_j {
        return on_line([j, i], [last_j, last_i]);
    }
    j == (2 * i * last_j + last_i) / (2 * last_i).max(1)
}
