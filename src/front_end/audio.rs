//! The one form of sound that the pipeline takes: 16 kHz mono `f32`, with full scale at 1.

use std::sync::Arc;

/// The sample rate of all sound that the library takes and gives.
pub const SAMPLE_RATE_HZ: u32 = 16_000;

/// Sound to play: 16 kHz samples for the left ear and for the right.
#[derive(Clone, Debug)]
pub struct Clip(pub [Arc<[f32]>; 2]);

impl Clip {
    /// The same for both ears.
    pub fn mono(samples: &[f32]) -> Self {
        let samples: Arc<[f32]> = samples.into();
        Self([samples.clone(), samples])
    }

    /// How long it plays.
    pub fn seconds(&self) -> f64 {
        seconds_from_samples(self.0[0].len().max(self.0[1].len()))
    }
}

/// How long this many samples last.
pub fn seconds_from_samples(samples: usize) -> f64 {
    samples as f64 / f64::from(SAMPLE_RATE_HZ)
}

/// How many samples last this long.
pub const fn samples_from_ms(ms: usize) -> usize {
    ms * SAMPLE_RATE_HZ as usize / 1000
}

/// The largest absolute sample; 1 is full scale.
pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// Whether more than one sample in a hundred is at full scale.
pub fn is_clipped(samples: &[f32]) -> bool {
    samples.iter().filter(|sample| sample.abs() > 0.98).count() > samples.len() / 100
}
