//! What the encoder is told of each frame. `assets/encoder/recipe/front_end.py` is its twin.

use std::collections::VecDeque;

use super::mel::{BANDS, mean_power};

const GROUPS: usize = 16;
pub const INPUTS: usize = BANDS + 4 + GROUPS;
const SHAPE_FLOOR: f32 = 1e-4;
const PEAK_FRAMES: usize = 80;
const MEMORY_FRAMES: usize = 240;
/// Of the natural logarithm of the power, a frame: 2 dB a second.
const PEAK_DECAY: f32 = 0.005;

/// Levels are natural logarithms of power.
#[derive(Default)]
pub struct EncoderInput {
    levels: VecDeque<f32>,
    frames_remembered: usize,
    falling_peak: Option<f32>,
    usual_peak: f32,
    usual_groups: [f32; GROUPS],
}

impl EncoderInput {
    /// Appends the frame's spectral shape, and its levels against those before it. None depends on gain.
    #[inline(always)]
    pub fn push(&mut self, bands: &[f32; BANDS], inputs: &mut Vec<f32>) {
        let power = mean_power(bands);
        inputs.extend(bands.iter().map(|band| (band / power + SHAPE_FLOOR).ln() / 3.0 + 1.0));

        let level = power.ln();
        let change = level - self.levels.back().unwrap_or(&level);
        if self.levels.len() == PEAK_FRAMES {
            self.levels.pop_front();
        }
        self.levels.push_back(level);
        let peak = self.levels.iter().copied().fold(level, f32::max);
        let falling_peak =
            *self.falling_peak.insert(self.falling_peak.map_or(level, |peak| level.max(peak - PEAK_DECAY)));
        self.frames_remembered = MEMORY_FRAMES.min(self.frames_remembered + 1);
        let rate = 1.0 / self.frames_remembered as f32;
        let below = |peak: f32| (level - peak).max(-12.0) / 3.0 + 1.0;
        let against_mean = |level: f32, mean: &mut f32, newest: f32| {
            *mean += rate * (newest - *mean);
            (level - *mean).clamp(-9.0, 9.0) / 3.0
        };
        inputs.extend([
            change.clamp(-3.0, 3.0),
            below(peak),
            below(falling_peak),
            against_mean(level, &mut self.usual_peak, peak),
        ]);
        for (group, mean) in bands.as_chunks::<{ BANDS / GROUPS }>().0.iter().zip(&mut self.usual_groups) {
            let level = (group.iter().sum::<f32>() / group.len() as f32).ln();
            inputs.push(against_mean(level, mean, level));
        }
    }
}
