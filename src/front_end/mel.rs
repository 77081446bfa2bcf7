//! From samples to the power in mel bands, 40 ms at a time.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use super::{FRAME_LENGTH_MS, FRAME_SHIFT_MS};
use crate::algorithms::kernels::{Packed, vectorized};
use crate::front_end::audio::{SAMPLE_RATE_HZ, samples_from_ms};

pub const BANDS: usize = 64;
/// Starting above the first bin leaves out a DC offset exactly.
const LOW_HZ: f32 = 40.0;
const HIGH_HZ: f32 = 7600.0;
const PRE_EMPHASIS: f32 = 0.97;
/// Below the noise of 16-bit samples; keeps digital silence finite.
const POWER_FLOOR: f32 = 1e-9;
/// Far above full scale, and far below where squares overflow.
const LARGEST_SAMPLE: f32 = 1e6;

pub const WINDOW_SAMPLES: usize = samples_from_ms(FRAME_LENGTH_MS);
pub const HOP_SAMPLES: usize = samples_from_ms(FRAME_SHIFT_MS);
/// How far a frame reaches beyond its own hop, on each side.
pub const OVERHANG_SAMPLES: usize = (WINDOW_SAMPLES - HOP_SAMPLES) / 2;
/// Its spectra stay in the cache.
const PIECE_SAMPLES: usize = 24 * HOP_SAMPLES;
const BINS: usize = WINDOW_SAMPLES / 2 + 1;

/// The frequency at a place in the filter bank: band `b` peaks at `b + 1`. HTK's mel scale.
fn hz_from_band_edge(edge: f32) -> f32 {
    let (low, high) = ((LOW_HZ / 700.0).ln_1p(), (HIGH_HZ / 700.0).ln_1p());
    700.0 * (low + (high - low) * edge / (BANDS + 1) as f32).exp_m1()
}

struct Tables {
    fft: Arc<dyn RealToComplex<f32>>,
    hamming: [f32; WINDOW_SAMPLES],
    triangles: Packed,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    fft: RealFftPlanner::new().plan_fft_forward(WINDOW_SAMPLES),
    hamming: std::array::from_fn(|at| 0.54 - 0.46 * (TAU * at as f32 / WINDOW_SAMPLES as f32).cos()),
    triangles: Packed::from_columns(BINS, BANDS, |band| {
        let [low, middle, high] = [0, 1, 2].map(|corner| hz_from_band_edge((band + corner) as f32));
        (0..BINS).map(move |bin| {
            let hz = (bin * SAMPLE_RATE_HZ as usize) as f32 / WINDOW_SAMPLES as f32;
            ((hz - low) / (middle - low)).min((high - hz) / (high - middle)).max(0.0)
        })
    }),
});

/// Frame `i` is centred on the middle of the stream's `i`th 10 ms, with silence before the start.
pub struct MelBank {
    previous: f32,
    emphasized: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Default for MelBank {
    fn default() -> Self {
        Self {
            previous: 0.0,
            emphasized: vec![0.0; OVERHANG_SAMPLES],
            spectrum: TABLES.fft.make_output_vec(),
            scratch: TABLES.fft.make_scratch_vec(),
        }
    }
}

impl MelBank {
    /// A frame for each 10 ms of a whole recording.
    pub fn bands_of(samples: &[f32]) -> Vec<[f32; BANDS]> {
        let mut mel = Self::default();
        let mut bands = mel.push(samples);
        bands.extend(mel.push(&[0.0; OVERHANG_SAMPLES]));
        bands
    }

    /// The frames that these samples complete.
    pub fn push(&mut self, samples: &[f32]) -> Vec<[f32; BANDS]> {
        let (mut frames, mut powers, mut bands) =
            (Vec::with_capacity(samples.len() / HOP_SAMPLES + 1), Vec::new(), Vec::new());
        for piece in samples.chunks(PIECE_SAMPLES) {
            vectorized(
                #[inline(always)]
                || self.power_spectra(piece, &mut powers),
            );
            TABLES.triangles.multiply(&powers, &mut bands);
            frames.extend(bands.as_chunks().0.iter().map(|frame| frame.map(|power| power + POWER_FLOOR)));
        }
        frames
    }

    #[inline(always)]
    fn power_spectra(&mut self, samples: &[f32], powers: &mut Vec<f32>) {
        self.emphasized.extend(emphasized(samples, &mut self.previous));
        powers.clear();
        for frame in self.emphasized.array_windows::<WINDOW_SAMPLES>().step_by(HOP_SAMPLES) {
            let done =
                TABLES.fft.process_with_scratch(&mut windowed(frame), &mut self.spectrum, &mut self.scratch);
            done.expect("the plan made the buffers");
            powers.extend(self.spectrum.iter().map(Complex32::norm_sqr));
        }
        self.emphasized.drain(..powers.len() / BINS * HOP_SAMPLES);
    }
}

/// `previous` is the sample before these, and is left at their last.
pub fn emphasized(samples: &[f32], previous: &mut f32) -> impl Iterator<Item = f32> {
    samples.iter().map(move |&sample| {
        let sample = if sample.abs() < LARGEST_SAMPLE { sample } else { 0.0 };
        sample - PRE_EMPHASIS * std::mem::replace(previous, sample)
    })
}

#[inline(always)]
pub fn windowed(frame: &[f32; WINDOW_SAMPLES]) -> [f32; WINDOW_SAMPLES] {
    let hamming = &TABLES.hamming;
    std::array::from_fn(|at| frame[at] * hamming[at])
}

pub fn mean_power(bands: &[f32; BANDS]) -> f32 {
    bands.iter().sum::<f32>() / BANDS as f32
}
