//! The front end: from 16 kHz samples to frames, and from frames to the vectors that are matched.

pub mod audio;
mod convert;
mod downmix;
mod encoder;
mod loudness;
mod lpc;
mod mel;
mod mfcc;
mod vectors;

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::convert::{Converter, Resampler};
pub use self::encoder::Encoded;
use self::encoder::{DELAY_STEPS, Encoder, FRAMES_A_STEP};
use self::loudness::NoiseFloor;
pub use self::lpc::lpc_series;
pub use self::mel::{BANDS, HOP_SAMPLES, MelBank};
pub use self::mfcc::{COEFFICIENTS, mfcc, mfcc_of};
pub use self::vectors::{discount_voice, series, width};

pub const FRAME_LENGTH_MS: usize = 40;
pub const FRAME_SHIFT_MS: usize = 10;

pub const fn frames_from_ms(ms: usize) -> usize {
    ms / FRAME_SHIFT_MS
}

pub fn seconds_from_frames(frames: usize) -> f64 {
    (frames * FRAME_SHIFT_MS) as f64 / 1000.0
}

/// What a frame's vector is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Features {
    /// MFCCs beside the output of a small built-in encoder: the most accurate
    #[default]
    Learned,
    /// MFCCs alone, with words found by loudness: for teaching, and for sounds that are not speech
    Mfcc,
}

impl Features {
    /// Differs between any two front ends that would give different vectors.
    pub fn stamp(self) -> u32 {
        match self {
            Self::Learned => vectors::REVISION ^ encoder::weights_checksum(),
            Self::Mfcc => vectors::REVISION,
        }
    }

    /// How many samples of a stream it takes to complete its first `frames` frames.
    pub fn samples_needed(self, frames: usize) -> usize {
        let heard = match self {
            Self::Learned => frames.next_multiple_of(FRAMES_A_STEP) + DELAY_STEPS * FRAMES_A_STEP,
            Self::Mfcc => frames,
        };
        heard * HOP_SAMPLES + mel::OVERHANG_SAMPLES
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Learned => "learned",
            Self::Mfcc => "mfcc",
        })
    }
}

/// All that is known of 10 ms of sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The power in each mel band.
    pub bands: [f32; BANDS],
    /// With `Features::Mfcc` only its speech probabilities are filled in, from loudness.
    pub encoded: Encoded,
}

impl Frame {
    /// The band powers with noise and echo turned down.
    pub fn voice(&self) -> [f32; BANDS] {
        std::array::from_fn(|band| self.bands[band] * self.encoded.gains[band / 2])
    }
}

/// The learned frames of a recording, with the encoder hearing it `stretch` times as long as it is.
/// What the encoder makes of a sound depends on how long the sounds before it lasted.
pub fn frames_at_pace(samples: &[f32], stretch: f32) -> Vec<Frame> {
    let bands = MelBank::bands_of(samples);
    let length = (bands.len() as f32 * stretch).ceil() as usize + (DELAY_STEPS + 1) * FRAMES_A_STEP;
    let Some(last) = bands.last() else { return Vec::new() };
    let stretched: Vec<_> =
        (0..length).map(|at| *bands.get(((at as f32 + 0.5) / stretch) as usize).unwrap_or(last)).collect();
    let steps = Encoder::default().push(&stretched);
    let frame = |(at, &bands)| Frame {
        bands,
        encoded: steps[((at as f32 + 0.5) * stretch) as usize / FRAMES_A_STEP],
    };
    bands.iter().enumerate().map(frame).collect()
}

enum VoiceActivityDetector {
    Encoder(Encoder),
    Loudness(NoiseFloor),
}

/// Turns a stream into frames. However the stream is cut into pieces, the frames are the same.
pub struct FrontEnd {
    features: Features,
    mel: MelBank,
    detector: VoiceActivityDetector,
    /// Frames that the encoder has not answered for yet.
    waiting: VecDeque<[f32; BANDS]>,
    samples_taken: usize,
    frames_given: usize,
}

impl FrontEnd {
    /// At the start of a stream.
    pub fn new(features: Features) -> Self {
        let detector = match features {
            Features::Learned => VoiceActivityDetector::Encoder(Encoder::default()),
            Features::Mfcc => VoiceActivityDetector::Loudness(NoiseFloor::default()),
        };
        Self {
            features,
            mel: MelBank::default(),
            detector,
            waiting: VecDeque::new(),
            samples_taken: 0,
            frames_given: 0,
        }
    }

    /// The frames of a whole recording.
    pub fn frames_of(features: Features, samples: &[f32]) -> Vec<Frame> {
        let mut front_end = Self::new(features);
        let mut frames = front_end.push(samples);
        frames.extend(front_end.finish());
        frames
    }

    /// The frames that these samples complete.
    pub fn push(&mut self, samples: &[f32]) -> Vec<Frame> {
        let mut frames = Vec::with_capacity(samples.len() / HOP_SAMPLES + FRAMES_A_STEP);
        // Pieces of about a second keep the work in the cache.
        for piece in samples.chunks(120 * HOP_SAMPLES) {
            let bands = self.mel.push(piece);
            match &mut self.detector {
                VoiceActivityDetector::Encoder(encoder) => {
                    self.waiting.extend(&bands);
                    for encoded in encoder.push(&bands) {
                        frames.extend(
                            self.waiting.drain(..FRAMES_A_STEP).map(|bands| Frame { bands, encoded }),
                        );
                    }
                }
                VoiceActivityDetector::Loudness(floor) => frames.extend(bands.into_iter().map(|bands| {
                    let speech = floor.rise_above(&bands);
                    Frame { bands, encoded: Encoded { speech, speech_ahead: speech, ..Encoded::NOTHING } }
                })),
            }
        }
        self.samples_taken += samples.len();
        self.frames_given += frames.len();
        frames
    }

    /// The last frames of a stream that has ended.
    pub fn finish(mut self) -> Vec<Frame> {
        let total = self.samples_taken / HOP_SAMPLES;
        let missing = total - self.frames_given;
        let mut frames = self.push(&vec![0.0; self.features.samples_needed(total) - self.samples_taken]);
        frames.truncate(missing);
        frames
    }
}
