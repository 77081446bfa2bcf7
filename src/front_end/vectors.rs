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
pub const REVISION: u32 = 2;

const CEPSTRAL_WIDTH: usize = 2 * COEFFICIENTS;
const PITCH_WIDTH: usize = 3;
pub const WIDEST: usize = SOUND + CEPSTRAL_WIDTH + PITCH_WIDTH;
/// A delta is the change over this many frames.
const DELTA_FRAMES: usize = 4;
const DELTA_GAIN: f32 = 1.5;
const LIFTER_POWER: f32 = 0.7;
/// What is left of the peak power after one frame.
const PEAK_DECAY: f32 = 0.93;
/// As a share of the peak power. It hides what is left of the noise.
const SPECTRAL_FLOOR: f32 = 0.01;
/// The shares of a frame's cost. The rest is the encoder's speech sound.
const CEPSTRAL_SHARE: f32 = 0.15;
const PITCH_SHARE: f32 = 0.08;
const VOICE_SHARE: f32 = CEPSTRAL_SHARE + PITCH_SHARE;
/// What is left of that share against other people's takes.
const OTHER_VOICES_DISCOUNT: f32 = 0.4;
/// A constant beside the pitch makes level pitch a direction like any other.
const LEVEL_PITCH: f32 = 0.35;
/// Above 1, so that doubtful frames count for little.
const PRESENCE_POWER: f32 = 1.5;
/// The encoder's sureness of clear speech, at which a frame has weight 1.
const USUAL_SURENESS: f32 = 0.75;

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
    last_sound: [f32; SOUND],
}

impl Vectorizer {
    pub fn new(features: Features) -> Self {
        Self { features, peak_power: 0.0, recent: VecDeque::new(), last_sound: [0.0; SOUND] }
    }

    pub fn push(&mut self, heard: &[([f32; BANDS], Encoded)], frames: &mut Vec<Frame>) {
        let coefficients =
            mfcc(heard.iter().map(|(bands, encoded)| self.foreground_spectrum(bands, encoded)));
        for (&(bands, encoded), coefficients) in heard.iter().zip(coefficients.rows()) {
            let (cepstrum, mut vector) = (self.with_deltas(coefficients), [0.0; WIDEST]);
            // The encoder answers once for two frames, and the first of them lies between two answers.
            let before = std::mem::replace(&mut self.last_sound, encoded.sound);
            let sound: [f32; SOUND] = std::array::from_fn(|at| before[at] + encoded.sound[at]);
            let pitch = [encoded.pitch[0], encoded.pitch[1], LEVEL_PITCH];
            let (parts, weight): (&[(&[f32], f32)], _) = match self.features {
                Features::Learned => (
                    &[(&sound, 1.0 - VOICE_SHARE), (&cepstrum, CEPSTRAL_SHARE), (&pitch, PITCH_SHARE)],
                    encoded.presence().powf(PRESENCE_POWER) * encoded.sureness() / USUAL_SURENESS,
                ),
                Features::Mfcc => (&[(&cepstrum, 1.0)], encoded.presence()),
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

    /// Liftered, so that the higher coefficients count about as much as the lower.
    fn with_deltas(&mut self, coefficients: &[f32]) -> [f32; CEPSTRAL_WIDTH] {
        let now: [f32; COEFFICIENTS] =
            std::array::from_fn(|order| coefficients[order] * (1.0 + order as f32).powf(LIFTER_POWER));
        self.recent.push_back(now);
        let before = if self.recent.len() > DELTA_FRAMES {
            self.recent.pop_front()
        } else {
            self.recent.front().copied()
        };
        let before = before.unwrap_or(now);
        std::array::from_fn(|column| match column.checked_sub(COEFFICIENTS) {
            // These two are mostly the level and the microphone's tilt.
            None if column < 2 => 0.0,
            None => now[column],
            Some(order) => DELTA_GAIN * (now[order] - before[order]),
        })
    }
}
