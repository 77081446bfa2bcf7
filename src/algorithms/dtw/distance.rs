//! The local cost of pairing two frames.

use std::fmt;
use std::ops::Sub;

use serde::{Deserialize, Serialize};

use super::full::check_shapes;
use super::{Series, Whitening, itakura};
use crate::algorithms::kernels::{Packed, vectorized};
use crate::{Error, Frames, Result};

/// Mahalanobis's and Itakura's distances take time by the square or the cube of this.
const WIDEST_MODELLED_FRAME: usize = 256;

/// The local cost of pairing two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Distance {
    /// One less the cosine of the angle between the frames
    Cosine,
    /// The straight line between them
    Euclidean,
    /// The sum of the absolute differences
    Manhattan,
    /// Euclidean, once the covariance of the vocabulary, or else of the two series, is divided out
    Mahalanobis,
    /// How much worse the linear predictor of B's frame predicts A's than its own does
    Itakura,
    /// One less the dot product: the cosine distance between frames of unit length.
    UnitCosine,
}

impl Distance {
    /// Those for a person to choose from.
    pub const ALL: [Self; 5] =
        [Self::Cosine, Self::Euclidean, Self::Manhattan, Self::Mahalanobis, Self::Itakura];

    /// The cost of every pair of frames, with a row for each frame of A. Neither may be empty.
    pub(crate) fn costs(self, a: &Series, b: &Series) -> Result<Frames> {
        if matches!(self, Self::Mahalanobis | Self::Itakura) && a.frames.width() > WIDEST_MODELLED_FRAME {
            let what = format!("a frame of {} numbers", a.frames.width());
            return Err(Error::TooLong {
                what,
                limit: format!("{WIDEST_MODELLED_FRAME} for the {self} distance"),
            });
        }
        Ok(match self {
            Self::UnitCosine => unit_cosines(&a.frames, &b.frames),
            Self::Cosine => unit_cosines(&directions(&a.frames), &directions(&b.frames)),
            Self::Euclidean => by_differences(&a.frames, &b.frames, |gap| gap * gap, f64::sqrt),
            Self::Manhattan => by_differences(&a.frames, &b.frames, f64::abs, |sum| sum),
            Self::Mahalanobis => {
                let whitening = Whitening::of(&[a, b], 0.0);
                Self::Euclidean.costs(&whitening.apply(a), &whitening.apply(b))?
            }
            Self::Itakura => itakura::costs(&a.frames, &b.frames)?,
        })
    }

    /// Like `costs`, taking differences before any digit is rounded away.
    pub(crate) fn precise_costs(self, a: &Frames<f64>, b: &Frames<f64>) -> Result<Frames> {
        check_shapes(a, b)?;
        let origin = if self == Self::Mahalanobis { a[0].to_vec() } else { vec![0.0; a.width()] };
        let rounded = |frames: &Frames<f64>| {
            Series::from(Frames::from_fn(frames.len(), frames.width(), |at, k| {
                (frames[at][k] - origin[k]) as f32
            }))
        };
        match self {
            Self::Euclidean => Ok(by_differences(a, b, |gap| gap * gap, f64::sqrt)),
            Self::Manhattan => Ok(by_differences(a, b, f64::abs, |sum| sum)),
            _ => self.costs(&rounded(a), &rounded(b)),
        }
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cosine | Self::UnitCosine => "cosine",
            Self::Euclidean => "euclidean",
            Self::Manhattan => "manhattan",
            Self::Mahalanobis => "mahalanobis",
            Self::Itakura => "itakura",
        })
    }
}

fn unit_cosines(a: &Frames, b: &Frames) -> Frames {
    let mut costs = Vec::new();
    Packed::from_columns(b.width(), b.len(), |j| b[j].iter().copied()).multiply(a.as_flat(), &mut costs);
    costs.iter_mut().for_each(|cost| *cost = (1.0 - *cost).max(0.0));
    Frames::from_flat(b.len(), costs)
}

/// At unit length. Frames of zeros get a direction of their own, at right angles to all others.
fn directions(frames: &Frames) -> Frames {
    let length = |row: &[f32]| row.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    let lengths: Vec<f64> = frames.rows().map(length).collect();
    Frames::from_fn(frames.len(), frames.width() + 1, |at, column| match frames[at].get(column) {
        Some(&value) => (f64::from(value) / lengths[at].max(f64::MIN_POSITIVE)) as f32,
        None => f32::from(lengths[at] == 0.0),
    })
}

/// Sums in f64, where squares cannot overflow, and for all of B's frames at once, which vectorizes.
fn by_differences<T: Copy + Sub<Output: Into<f64>>>(
    a: &Frames<T>,
    b: &Frames<T>,
    term: impl Fn(f64) -> f64,
    finish: impl Fn(f64) -> f64,
) -> Frames {
    let columns = Frames::from_fn(b.width(), b.len(), |column, j| b[j][column]);
    let (mut costs, mut sums) = (Vec::with_capacity(a.len() * b.len()), vec![0.0; b.len()]);
    for row in a.rows() {
        sums.fill(0.0);
        vectorized(
            #[inline(always)]
            || {
                for (value, others) in row.iter().zip(columns.rows()) {
                    for (sum, other) in sums.iter_mut().zip(others) {
                        *sum += term((*value - *other).into());
                    }
                }
            },
        );
        costs.extend(sums.iter().map(|&sum| finish(sum) as f32));
    }
    Frames::from_flat(b.len(), costs)
}
