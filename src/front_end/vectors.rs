//! The unit vectors that DTW compares, and the weight of each. A frame's vector depends on the
//! sound before it, and not on where an utterance begins or ends.

use std::collections::VecDeque;

use super::encoder::SOUND;
use super::mel::{BANDS, mean_power};
use super::{COEFFICIENTS, Encoded, Features, Frame, mfcc};
use crate::Frames;
use crate::algorithms::dtw::Series;
use crate::algorithms::kernels::dot;

/// Raise this when a change here or in finding a take's word alters templates, so that cached
/// ones are made again.
pub const REVISION: u32 = 3;

const CEPSTRAL_WIDTH: usize = 2 * COEFFICIENTS;
const PITCH_WIDTH: usize = 3;
pub const WIDEST: usize = SOUND + CEPSTRAL_WIDTH + PITCH_WIDTH;
/// A delta is the change over this many frames.
const DELTA_FRAMES: usize = 4;
const DELTA_GAIN: f32 = 0.8;
/// How much each coefficient usually varies within a word.
const DEVIATIONS: [f32; COEFFICIENTS] =
    [5.7, 4.5, 3.1, 2.9, 2.1, 2.0, 1.6, 1.4, 1.3, 1.2, 1.1, 1.1, 1.1, 1.0, 0.9, 0.9];
/// What is left of the past in the coefficients' running mean after one frame.
const MEAN_DECAY: f32 = 0.97;
/// What a pause counts in that mean, which so never lacks a value.
const LEAST_WEIGHT: f32 = 0.003;
/// What is left of the peak power after one frame.
const PEAK_DECAY: f32 = 0.93;
/// As a share of the peak power. It hides what is left of the noise.
const SPECTRAL_FLOOR: f32 = 0.01;
/// The shares of a frame's cost. The rest is the encoder's speech sound.
const CEPSTRAL_SHARE: f32 = 0.27;
const PITCH_SHARE: f32 = 0.08;
const VOICE_SHARE: f32 = CEPSTRAL_SHARE + PITCH_SHARE;
/// What is left of that share against other people's takes.
const OTHER_VOICES_DISCOUNT: f32 = 0.4;
/// A constant beside the pitch makes level pitch a direction like any other.
const LEVEL_PITCH: f32 = 0.35;
/// Above 1, so that doubtful frames count for little.
const PRESENCE_POWER: f32 = 1.5;
/// The encoder's sureness of clear speech, at which a frame has weight 1.
const USUAL_SURENESS: f32 = 0.9;

/// How many numbers a vector has.
pub fn width(features: Features) -> usize {
    match features {
        Features::Learned => WIDEST,
        Features::Mfcc => CEPSTRAL_WIDTH,
    }
}

/// The vectors and weights of some frames.
pub fn series(features: Features, frames: &[Frame]) -> Series {
    let vectors = frames.iter().flat_map(|frame| &frame.vector[..width(features)]).copied().collect();
    Series {
        frames: Frames::from_flat(width(features), vectors),
        weights: frames.iter().map(|frame| frame.weight).collect(),
    }
}

/// Shifts the shares of a query's learned vectors from the MFCCs and the pitch, which tell of the
/// voice as well as the word, to the encoder. The takes stay as they are.
pub fn discount_voice(query: &mut Series) {
    let sound_gain = (1.0 - OTHER_VOICES_DISCOUNT * VOICE_SHARE) / (1.0 - VOICE_SHARE);
    for vector in query.frames.rows_mut() {
        let (sound, voice) = vector.split_at_mut(SOUND);
        sound.iter_mut().for_each(|value| *value *= sound_gain);
        voice.iter_mut().for_each(|value| *value *= OTHER_VOICES_DISCOUNT);
    }
}

/// Makes frames of a stream's band powers and of what the encoder made of them.
pub struct Vectorizer {
    features: Features,
    peak_power: f32,
    /// The last few frames' MFCCs, oldest first.
    recent: VecDeque<[f32; COEFFICIENTS]>,
    /// Their running sum over speech, and the weight in it.
    sums: [f32; COEFFICIENTS],
    summed_weight: f32,
    last_sound: [f32; SOUND],
}

impl Vectorizer {
    pub fn new(features: Features) -> Self {
        Self {
            features,
            peak_power: 0.0,
            recent: VecDeque::new(),
            sums: [0.0; COEFFICIENTS],
            summed_weight: 0.0,
            last_sound: [0.0; SOUND],
        }
    }

    pub fn push(&mut self, heard: &[([f32; BANDS], Encoded)], frames: &mut Vec<Frame>) {
        let coefficients =
            mfcc(heard.iter().map(|(bands, encoded)| self.foreground_spectrum(bands, encoded)));
        for (&(bands, encoded), coefficients) in heard.iter().zip(coefficients.rows()) {
            let weight = match self.features {
                Features::Learned => {
                    encoded.presence().powf(PRESENCE_POWER) * encoded.sureness() / USUAL_SURENESS
                }
                Features::Mfcc => encoded.presence(),
            };
            let (cepstrum, mut vector) = (self.normalized(coefficients, weight), [0.0; WIDEST]);
            // The encoder answers once for two frames, and the first of them lies between two answers.
            let before = std::mem::replace(&mut self.last_sound, encoded.sound);
            let sound: [f32; SOUND] = std::array::from_fn(|at| before[at] + encoded.sound[at]);
            let pitch = [encoded.pitch[0], encoded.pitch[1], LEVEL_PITCH];
            let parts: &[(&[f32], f32)] = match self.features {
                Features::Learned => {
                    &[(&sound, 1.0 - VOICE_SHARE), (&cepstrum, CEPSTRAL_SHARE), (&pitch, PITCH_SHARE)]
                }
                Features::Mfcc => &[(&cepstrum, 1.0)],
            };
            let mut rest = &mut vector[..];
            for (values, share) in parts {
                let part = rest.split_off_mut(..values.len()).expect("the parts fit the vector");
                let scale = share.sqrt() / (dot(values, values).sqrt() + 1e-9);
                part.iter_mut().zip(*values).for_each(|(scaled, value)| *scaled = value * scale);
            }
            frames.push(Frame { power: mean_power(&bands), encoded, vector, weight });
        }
    }

    /// With noise and echo turned down, as shares of the recent peak, above a floor.
    fn foreground_spectrum(&mut self, bands: &[f32; BANDS], encoded: &Encoded) -> [f32; BANDS] {
        let spectrum: [f32; BANDS] = std::array::from_fn(|band| bands[band] * encoded.gains[band / 2]);
        self.peak_power = mean_power(&spectrum).max(self.peak_power * PEAK_DECAY).max(f32::MIN_POSITIVE);
        spectrum.map(|power| power / self.peak_power + SPECTRAL_FLOOR)
    }

    /// The coefficients and their deltas. Taking off the mean of the last third of a second of
    /// speech removes what the microphone and the room add.
    fn normalized(&mut self, coefficients: &[f32], weight: f32) -> [f32; CEPSTRAL_WIDTH] {
        let now: [f32; COEFFICIENTS] = std::array::from_fn(|order| coefficients[order] / DEVIATIONS[order]);
        let weight = weight + LEAST_WEIGHT;
        self.sums.iter_mut().zip(now).for_each(|(sum, now)| *sum = MEAN_DECAY * *sum + weight * now);
        self.summed_weight = MEAN_DECAY * self.summed_weight + weight;
        self.recent.push_back(now);
        let before = self.recent[0];
        self.recent.drain(..self.recent.len().saturating_sub(DELTA_FRAMES));
        std::array::from_fn(|column| match column.checked_sub(COEFFICIENTS) {
            None => now[column] - self.sums[column] / self.summed_weight,
            Some(order) => DELTA_GAIN * (now[order] - before[order]),
        })
    }
}
