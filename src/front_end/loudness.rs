//! Finding words by loudness alone, for plain MFCCs.

use std::collections::VecDeque;

use super::mel::{BANDS, mean_power};
use super::{Frame, frames_from_ms};

/// Longer than any stretch of a word that has no dip.
const FLOOR_FRAMES: usize = frames_from_ms(1500);
/// A stream may begin in the middle of a word, so at first the floor is taken to be silence.
const FIRST_FRAMES: usize = frames_from_ms(400);
/// The level of 16-bit dither.
const SILENCE_DB: f32 = -62.0;
const ABOVE_FLOOR_DB: f32 = 7.0;
const BELOW_PEAK_DB: f32 = 28.0;

/// The mean of the bands' decibels would follow hiss, and their power only the loudest; the
/// cube root lies between.
fn level_db(bands: &[f32; BANDS]) -> f32 {
    (30.0 * mean_power(&bands.map(f32::cbrt)).log10()).max(SILENCE_DB)
}

fn soft_step(above_db: f32) -> f32 {
    1.0 / (1.0 + (-above_db / 1.5).exp())
}

/// Follows the quietest level of the recent past.
#[derive(Default)]
pub struct NoiseFloor {
    levels: VecDeque<f32>,
}

impl NoiseFloor {
    /// From 0 to 1, how clearly the next frame stands above the floor.
    pub fn rise_above(&mut self, bands: &[f32; BANDS]) -> f32 {
        if self.levels.len() == FLOOR_FRAMES {
            self.levels.pop_front();
        }
        let level = level_db(bands);
        self.levels.push_back(level);
        let (floor, peak) = extremes(self.levels.iter().copied().skip(usize::from(self.levels.len() > 1)));
        let floor = if self.levels.len() < FIRST_FRAMES { SILENCE_DB } else { floor };
        soft_step(level - (floor + ABOVE_FLOOR_DB).max(peak - BELOW_PEAK_DB - 5.0))
    }
}

fn extremes(levels: impl Iterator<Item = f32>) -> (f32, f32) {
    levels.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), level| (low.min(level), high.max(level)))
}

/// How much each frame of a region belongs to a word, now that all of the region is known.
pub fn weights(frames: &[Frame]) -> Vec<f32> {
    let levels: Vec<f32> = frames.iter().map(|frame| level_db(&frame.bands)).collect();
    // The window of a stream's first and last frame reaches into silence.
    let inner = levels.get(1..levels.len().saturating_sub(1)).unwrap_or_default();
    let (floor, peak) = extremes(inner.iter().copied());
    let threshold = (floor + ABOVE_FLOOR_DB).max(peak - BELOW_PEAK_DB);
    let weights = levels.iter().map(|level| soft_step(level - threshold));
    weights.map(|weight| if weight < 0.1 { 0.0 } else { weight }).collect()
}
