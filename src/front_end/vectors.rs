//! The unit vectors that DTW compares, and the weight of each.

use super::encoder::{PITCH, SOUND};
use super::mel::{BANDS, mean_power};
use super::{COEFFICIENTS, Features, Frame, loudness, mfcc};
use crate::Frames;
use crate::algorithms::dtw::Series;
use crate::algorithms::kernels::dot;

/// Raise this when a change here or in finding a take's word alters templates, so that cached
/// ones are made again.
pub const REVISION: u32 = 1;

const CEPSTRAL_WIDTH: usize = 2 * COEFFICIENTS;
/// Added to every band, as a share of the word's mean band power: what is weaker than this
/// differs between rooms more than between words.
const SPECTRAL_FLOOR: f32 = 0.02;
const DELTA_WEIGHT: f32 = 2.5;
/// The shares of the cost that come from the MFCCs and the pitch; the rest is the encoder's.
const CEPSTRAL_SHARE: f32 = 0.3;
const PITCH_SHARE: f32 = 0.1;
/// What is left of those two shares against other people's takes.
const OTHER_VOICES_DISCOUNT: f32 = 0.4;
/// A constant beside the pitch makes level pitch a direction like any other.
const LEVEL_PITCH: f32 = 0.35;
/// The encoder's sureness of clear speech, at which a frame has weight 1.
const USUAL_SURENESS: f32 = 0.75;

/// How many numbers a vector has.
pub fn width(features: Features) -> usize {
    match features {
        Features::Learned => SOUND + CEPSTRAL_WIDTH + PITCH + 1,
        Features::Mfcc => CEPSTRAL_WIDTH,
    }
}

/// The series of one utterance. Its MFCCs are normalized over the utterance itself.
pub fn series(features: Features, frames: &[Frame]) -> Series {
    let weights = match features {
        Features::Learned => {
            let peak = frames.iter().map(|frame| frame.encoded.speech).fold(1e-6, f32::max);
            let weight = |Frame { encoded, .. }: &Frame| {
                (encoded.speech / peak).powi(2) * encoded.sureness() / USUAL_SURENESS
            };
            frames.iter().map(weight).collect()
        }
        Features::Mfcc => loudness::weights(frames),
    };
    let cepstra = cepstra(frames, &weights);
    if features == Features::Mfcc {
        return Series { frames: cepstra, weights };
    }
    let mut vectors = Frames::filled(frames.len(), width(features), 0.0);
    for (at, (vector, cepstrum)) in vectors.rows_mut().zip(cepstra.rows()).enumerate() {
        // The encoder answers once for two frames; the sum of the neighbours glides between answers.
        let [before, after] =
            [at.saturating_sub(1), (at + 1).min(frames.len() - 1)].map(|at| &frames[at].encoded);
        let own = &frames[at].encoded;
        let sound: [f32; SOUND] =
            std::array::from_fn(|k| before.sound[k] + 2.0 * own.sound[k] + after.sound[k]);
        let [slope, height] = own.pitch;
        let parts = [
            (&sound[..], 1.0 - CEPSTRAL_SHARE - PITCH_SHARE),
            (cepstrum, CEPSTRAL_SHARE),
            (&[slope, height, LEVEL_PITCH], PITCH_SHARE),
        ];
        let mut rest = vector;
        for (values, share) in parts {
            let part = rest.split_off_mut(..values.len()).expect("the parts fill the vector");
            part.copy_from_slice(values);
            set_length(part, share.sqrt());
        }
    }
    Series { frames: vectors, weights }
}

/// Shifts the shares of a query's learned vectors from the MFCCs and the pitch, which tell of the
/// voice as well as the word, to the encoder. The takes stay as they are.
pub fn discount_voice(query: &mut Series) {
    let voice_share = CEPSTRAL_SHARE + PITCH_SHARE;
    let sound_gain = (1.0 - OTHER_VOICES_DISCOUNT * voice_share) / (1.0 - voice_share);
    for vector in query.frames.rows_mut() {
        let (sound, voice) = vector.split_at_mut(SOUND);
        sound.iter_mut().for_each(|value| *value *= sound_gain);
        voice.iter_mut().for_each(|value| *value *= OTHER_VOICES_DISCOUNT);
    }
}

fn set_length(vector: &mut [f32], length: f32) {
    let scale = length / (dot(vector, vector).sqrt() + 1e-9);
    vector.iter_mut().for_each(|value| *value *= scale);
}

/// Normalized MFCCs and their deltas, at unit length.
fn cepstra(frames: &[Frame], weights: &[f32]) -> Frames {
    let speech_frames = weights.iter().sum::<f32>() + 1e-9;
    let mean_of = |value: &dyn Fn(usize) -> f32| {
        weights.iter().enumerate().map(|(at, weight)| weight * value(at)).sum::<f32>() / speech_frames
    };
    let voice: Vec<[f32; BANDS]> = frames.iter().map(Frame::voice).collect();
    let floor = SPECTRAL_FLOOR * mean_of(&|at| mean_power(&voice[at]));
    let mut plain = mfcc(voice.iter().map(|bands| bands.map(|power| power + floor)));
    for order in 0..COEFFICIENTS {
        let mean = mean_of(&|at| plain[at][order]);
        let deviation = mean_of(&|at| (plain[at][order] - mean).powi(2)).sqrt();
        let scale = 1.0 / (deviation + 1e-3);
        plain.rows_mut().for_each(|row| row[order] = (row[order] - mean) * scale);
    }
    let near = |at: usize, offset: isize| &plain[at.saturating_add_signed(offset).min(frames.len() - 1)];
    let mut vectors =
        Frames::from_fn(frames.len(), CEPSTRAL_WIDTH, |at, column| match column.checked_sub(COEFFICIENTS) {
            None => plain[at][column],
            Some(order) => {
                let rise = |reach| near(at, reach)[order] - near(at, -reach)[order];
                DELTA_WEIGHT * (rise(1) + 2.0 * rise(2)) / 10.0
            }
        });
    vectors.rows_mut().for_each(|vector| set_length(vector, 1.0));
    vectors
}
