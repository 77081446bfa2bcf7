//! Frames for linear prediction: the autocorrelation, from which a frame's predictor follows.

use super::mel::{HOP_SAMPLES, OVERHANG_SAMPLES, WINDOW_SAMPLES, emphasized, windowed};
use crate::Frames;
use crate::algorithms::dtw::Series;
use crate::algorithms::kernels::dot;

/// Two poles for each of the eight or so resonances below 8 kHz.
const ORDER: usize = 16;
/// White noise 30 dB below the frame keeps the predictor from modelling an empty band.
const NOISE_SHARE: f32 = 1e-3;
/// Makes digital silence white noise.
const LEAST_ENERGY: f32 = 1e-9;

/// What [`Distance::Itakura`](crate::algorithms::dtw::Distance::Itakura) compares: lags 0 to 16 of the same
/// windows as the MFCCs', scaled so that lag 0 is 1. There is a frame for each weight.
pub fn lpc_series(samples: &[f32], weights: &[f32]) -> Series {
    let mut padded = vec![0.0; OVERHANG_SAMPLES];
    padded.extend(emphasized(samples, &mut 0.0));
    padded.resize(weights.len() * HOP_SAMPLES + WINDOW_SAMPLES, 0.0);
    let mut frames = Frames::new(ORDER + 1);
    for frame in padded.array_windows().step_by(HOP_SAMPLES).take(weights.len()).map(windowed) {
        let energy = dot(&frame, &frame) * (1.0 + NOISE_SHARE) + LEAST_ENERGY;
        let at_lag = |lag: usize| dot(&frame[lag..], &frame[..WINDOW_SAMPLES - lag]) / energy;
        frames.push(&std::array::from_fn::<_, { ORDER + 1 }, _>(
            |lag| if lag == 0 { 1.0 } else { at_lag(lag) },
        ));
    }
    Series { frames, weights: weights.to_vec() }
}
