//! Heat maps and the strips along their edges, as pixels.

use crate::Frames;
use crate::front_end::{BANDS, COEFFICIENTS, HOP_SAMPLES, MelBank, audio, mfcc};

const SPECTROGRAM_RANGE_DB: f32 = 55.0;
const WAVEFORM_ROWS: usize = 96;
const WAVEFORM_COLUMN_SAMPLES: usize = HOP_SAMPLES / 8;
const WIDEST_WAVEFORM: usize = 2048;

/// Pixels in rows from the top.
#[derive(Clone, Debug)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub rgb: Vec<[u8; 3]>,
}

impl Image {
    /// Frames run to the right and their values upwards. `shade` maps a value to 0..1.
    pub fn heat_map(frames: &Frames, colours: colorous::Gradient, shade: impl Fn(f32) -> f32) -> Self {
        let palette: [[u8; 3]; 256] = std::array::from_fn(|at| colours.eval_rational(at, 256).into_array());
        let (width, height) = (frames.len(), frames.width());
        let pixel = |at: usize| {
            palette[usize::from((shade(frames[at % width][height - 1 - at / width]) * 255.0) as u8)]
        };
        Self { width, height, rgb: (0..width * height).map(pixel).collect() }
    }

    /// Turned anticlockwise, so that time runs upwards.
    pub fn upright(&self) -> Self {
        let pixel = |at: usize| self.rgb[at % self.height * self.width + self.width - 1 - at / self.height];
        Self { width: self.height, height: self.width, rgb: (0..self.rgb.len()).map(pixel).collect() }
    }

    /// The level in each mel band, a column for each 10 ms.
    pub fn spectrogram(samples: &[f32]) -> Self {
        Self::of_bands(&MelBank::bands_of(samples), 0.0)
    }

    /// Band powers are drawn relative to the greatest, or to `least_peak` if that is more.
    pub fn of_bands(bands: &[[f32; BANDS]], least_peak: f32) -> Self {
        let levels = Frames::from_fn(bands.len(), BANDS, |frame, band| 10.0 * bands[frame][band].log10());
        let peak = extremes(&levels).1.max(10.0 * least_peak.log10());
        Self::heat_map(&levels, colorous::MAGMA, |level| 1.0 + (level - peak) / SPECTROGRAM_RANGE_DB)
    }

    /// c0 at the bottom. Each is drawn relative to its own mean and spread: red above, blue below.
    pub fn mfccs(samples: &[f32]) -> Self {
        let mut cepstra =
            mfcc(MelBank::bands_of(samples).into_iter().map(|bands| bands.map(|power| power + 1e-8)));
        for order in 0..COEFFICIENTS {
            let mean = cepstra.rows().map(|row| row[order]).sum::<f32>() / cepstra.len() as f32;
            let furthest = cepstra.rows().map(|row| (row[order] - mean).abs()).fold(1e-6, f32::max);
            cepstra.rows_mut().for_each(|row| row[order] = (row[order] - mean) / furthest);
        }
        Self::heat_map(&cepstra, colorous::RED_BLUE, |value| 0.5 - value / 2.0)
    }

    pub fn waveform(samples: &[f32]) -> Self {
        let columns = samples.chunks(WAVEFORM_COLUMN_SAMPLES.max(samples.len().div_ceil(WIDEST_WAVEFORM)));
        let ranges: Vec<_> = columns.map(|column| extremes(&Frames::from_flat(1, column.to_vec()))).collect();
        let row_height = 2.0 * audio::peak(samples).max(1e-6) / WAVEFORM_ROWS as f32;
        let filled = Frames::from_fn(ranges.len(), WAVEFORM_ROWS, |column, row| {
            let ((low, high), level) =
                (ranges[column], (row as f32 - WAVEFORM_ROWS as f32 / 2.0) * row_height);
            f32::from((low - row_height..=high).contains(&level))
        });
        Self::heat_map(&filled, colorous::MAGMA, |filled| 0.05 + 0.8 * filled)
    }

    pub fn of_numbers(frames: &Frames) -> Self {
        let (low, high) = extremes(frames);
        Self::heat_map(frames, colorous::MAGMA, |value| (value - low) / (high - low))
    }
}

pub fn extremes(frames: &Frames) -> (f32, f32) {
    let values = frames.as_flat().iter().filter(|value| value.is_finite());
    values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &value| (low.min(value), high.max(value)))
}
