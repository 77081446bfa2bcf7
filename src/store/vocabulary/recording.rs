//! Sound that is fit to become a take.

use super::Trim;
use super::limits::LONGEST_TAKE_SECONDS;
use crate::front_end::audio::samples_from_ms;
use crate::store::audio_file::{self, AudioReader};
use crate::{Error, Result};

const SHORTEST_TAKE_MS: usize = 80;
/// Eight steps of a 16-bit sample: dither, and no more.
const SILENT_SWING: f32 = 8.0 / 32768.0;

/// A recording of one word, as the WAV file that will be stored.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(super) wav: Vec<u8>,
    pub(super) trim: Option<Trim>,
}

impl Recording {
    /// From 16 kHz mono samples.
    pub fn new(samples: &[f32]) -> Result<Self> {
        Self::named("the recording".into(), samples)
    }

    /// From a file or a pipe.
    pub fn read(reader: AudioReader) -> Result<Self> {
        Self::named(reader.name().display().to_string(), &reader.read_intact()?)
    }

    pub(crate) fn named(what: String, samples: &[f32]) -> Result<Self> {
        if samples.len() > samples_from_ms(LONGEST_TAKE_SECONDS * 1000) {
            Err(Error::TooLong { what, limit: format!("{LONGEST_TAKE_SECONDS} seconds for a take") })
        } else if samples.len() < samples_from_ms(SHORTEST_TAKE_MS) || is_silent(samples) {
            Err(Error::NothingSaid { what })
        } else {
            Ok(Self { wav: audio_file::wav_bytes(samples), trim: None })
        }
    }
}

/// At whatever offset.
fn is_silent(samples: &[f32]) -> bool {
    let extreme = |pick| samples.iter().copied().reduce(pick).unwrap_or(0.0);
    let [highest, lowest] = [f32::max as fn(f32, f32) -> f32, f32::min].map(extreme);
    highest - lowest <= SILENT_SWING
}
