//! Dynamic time warping. A is what was heard and runs down the rows; B is the take.
//!
//! ```
//! use warpword::Frames;
//! use warpword::dtw::{Distance, Rule, Series, align};
//!
//! let a = Series::from(Frames::from_flat(1, vec![0.0, 0.0, 3.0, 5.0]));
//! let b = Series::from(Frames::from_flat(1, vec![0.0, 4.0, 5.0]));
//! let alignment = align(&a, &b, Distance::Euclidean, &Rule::default())?.expect("a path");
//! assert_eq!(alignment.path, [[0, 0], [1, 0], [2, 1], [3, 2]]);
//! assert_eq!(alignment.total_cost, 2.0);
//! # Ok::<(), warpword::Error>(())
//! ```

mod bank;
mod distance;
mod full;
mod itakura;
pub mod step;
mod whitening;
mod window;

pub use bank::{Bank, Fit};
pub use distance::Distance;
pub(crate) use full::align_costs;
pub use full::{Alignment, align};
pub use step::StepPattern;
pub use whitening::Whitening;
pub use window::Window;

use crate::Frames;

/// Frames, and how much each counts. A frame of weight 0, such as a pause, is passed for free.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// A row for each frame.
    pub frames: Frames,
    /// One for each frame, from 0 up.
    pub weights: Vec<f32>,
}

impl Series {
    /// The length in frames that count.
    pub fn total_weight(&self) -> f32 {
        self.weights.iter().sum()
    }

    pub(crate) fn repeat_last_frame(&mut self) {
        if let Some(&weight) = self.weights.last() {
            let last = self.frames[self.weights.len() - 1].to_vec();
            self.frames.push(&last);
            self.weights.push(weight);
        }
    }
}

impl From<Frames> for Series {
    fn from(frames: Frames) -> Self {
        Self { weights: vec![1.0; frames.len()], frames }
    }
}

/// One end of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Where B's first frame is matched.
    First,
    /// Where B's last frame is matched.
    Last,
}

/// Which paths are allowed, and what they cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The moves that a path may make.
    pub step: &'static StepPattern,
    /// The cells that it may visit.
    pub window: Window,
    /// How many frames a path may stray from the window's middle; None for any number.
    pub band_frames: Option<usize>,
    /// With a cost, B may begin and end anywhere in A, and each frame of A left out costs that.
    pub open_ends: Option<f32>,
    /// An end that stays closed all the same.
    pub pinned: Option<End>,
    /// Added to the local cost where only one series advances.
    pub warp_cost: f32,
}

impl Rule {
    fn is_open(&self, end: End) -> bool {
        self.open_ends.is_some() && self.pinned != Some(end)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            step: &step::SYMMETRIC2,
            window: Window::Slanted,
            band_frames: None,
            open_ends: None,
            pinned: None,
            warp_cost: 0.0,
        }
    }
}
