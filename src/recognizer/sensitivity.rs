//! The user's choice between missed words and false ones.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How readily a word is accepted, from 0 (only when certain) to 1 (whatever is nearest).
///
/// The default is 0.5. Make another with `Sensitivity::try_from(0.8)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Sensitivity {
    /// Whole, so that the manifest's checksum does not hang on how a float is printed.
    percent: u8,
}

impl Default for Sensitivity {
    fn default() -> Self {
        Self { percent: 50 }
    }
}

impl TryFrom<f64> for Sensitivity {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        if (0.0..=1.0).contains(&value) {
            Ok(Self { percent: (value * 100.0).round() as u8 })
        } else {
            Err(Error::Invalid(format!("a sensitivity lies between 0 and 1, and {value} does not")))
        }
    }
}

impl From<Sensitivity> for f64 {
    fn from(sensitivity: Sensitivity) -> Self {
        f64::from(sensitivity.percent) / 100.0
    }
}
