//! The learned encoder, run on a stream. `assets/encoder/recipe/model.py` is its twin.

use std::sync::LazyLock;

use half::f16;
use half::slice::HalfFloatSliceExt;
use safetensors::SafeTensors;

use super::encoder_input::{EncoderInput, INPUTS};
use super::mel::BANDS;
use crate::algorithms::kernels::{Packed, dot, vectorized};

static WEIGHTS: &[u8] = include_bytes!("../../assets/encoder/encoder.safetensors");

pub const FRAMES_A_STEP: usize = 2;
/// Each of the first blocks looks one step ahead, so the output is this many steps late.
pub const DELAY_STEPS: usize = 4;
pub const SOUND: usize = 64;
const PITCH: usize = 3;
const GAINS: usize = BANDS / 2;
pub const SPEAKER: usize = 24;
const OUTPUTS: usize = SOUND + PITCH + 3 + GAINS + SPEAKER + 2;
const WIDTH: usize = 224;
const HIDDEN: usize = 256;
const TAPS: usize = 5;
const DILATIONS: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 4];
/// Most of what the encoder was trained on is speech, and most of what a microphone hears is not.
const SPEECH_PRIOR_SHIFT: f32 = -1.0;

/// What the encoder makes of 20 ms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoded {
    /// Its direction says which speech sound this is, and its length, up to about 1, how surely.
    pub sound: [f32; SOUND],
    /// The pitch's slope, its height above the last half second, and its height; 0 where unvoiced.
    pub pitch: [f32; PITCH],
    /// The probability that the nearest voice is speaking.
    pub speech: f32,
    /// The same for the newest sound heard, `DELAY_STEPS` later.
    pub speech_ahead: f32,
    /// The probability that something stands out from the last few seconds, as a television does not.
    pub foreground: f32,
    /// For each pair of bands, the share of the power that is the foreground's and not noise or echo.
    pub gains: [f32; GAINS],
    /// Summed over a word, its direction says whose voice this is.
    pub speaker: [f32; SPEAKER],
    /// The probability that there is talk behind the voice in front.
    pub talk_behind: f32,
    /// The same for music.
    pub music_behind: f32,
}

impl Encoded {
    pub const NOTHING: Self = Self {
        sound: [0.0; SOUND],
        pitch: [0.0; PITCH],
        speech: 0.0,
        speech_ahead: 0.0,
        foreground: 1.0,
        gains: [1.0; GAINS],
        speaker: [1.0; SPEAKER],
        talk_behind: 0.0,
        music_behind: 0.0,
    };

    pub fn sureness(&self) -> f32 {
        dot(&self.sound, &self.sound).sqrt()
    }

    /// From 0 to 1, how surely this is speech in the foreground.
    pub fn presence(&self) -> f32 {
        self.speech * self.foreground
    }

    fn from_outputs(outputs: &[f32; OUTPUTS]) -> Self {
        let probability = |logit: f32| 1.0 / (1.0 + (-logit).exp());
        let rest = &outputs[SOUND + PITCH..];
        Self {
            sound: std::array::from_fn(|at| outputs[at] / (SOUND as f32).sqrt()),
            pitch: std::array::from_fn(|at| outputs[SOUND + at]),
            speech: probability(rest[0] + SPEECH_PRIOR_SHIFT),
            speech_ahead: probability(rest[1] + SPEECH_PRIOR_SHIFT),
            foreground: probability(rest[2]),
            gains: std::array::from_fn(|at| probability(rest[3 + at])),
            speaker: std::array::from_fn(|at| rest[3 + GAINS + at]),
            talk_behind: probability(outputs[OUTPUTS - 2]),
            music_behind: probability(outputs[OUTPUTS - 1]),
        }
    }
}

struct Linear {
    weights: Packed,
    bias: Vec<f32>,
}

impl Linear {
    fn load(file: &SafeTensors, name: &str, inputs: usize, outputs: usize) -> Self {
        let weights = tensor(file, &format!("{name}.weight"), &[outputs, inputs]);
        Self {
            weights: Packed::from_columns(inputs, outputs, |at| {
                weights[at * inputs..][..inputs].iter().copied()
            }),
            bias: tensor(file, &format!("{name}.bias"), &[outputs]),
        }
    }

    #[inline(always)]
    fn apply(&self, rows: &[f32], output: &mut Vec<f32>) {
        self.weights.multiply(rows, output);
        for row in output.chunks_exact_mut(self.bias.len()) {
            row.iter_mut().zip(&self.bias).for_each(|(value, bias)| *value += bias);
        }
    }
}

fn tensor(file: &SafeTensors, name: &str, shape: &[usize]) -> Vec<f32> {
    let tensor = file.tensor(name).expect("the built-in weights are complete");
    assert_eq!(tensor.shape(), shape, "the shape of {name}");
    let halves: Vec<f16> =
        tensor.data().as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes)).collect();
    halves.to_f32_vec()
}

struct Block {
    /// For each channel, a weight for the newest step, then for each earlier one.
    taps: Vec<f32>,
    dilation: usize,
    look_ahead: usize,
    expand: Linear,
    project: Linear,
}

struct Network {
    input: Linear,
    blocks: Vec<Block>,
    output: Linear,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let file = SafeTensors::deserialize(WEIGHTS).expect("the built-in weights are well-formed");
    let block = |(index, &dilation)| Block {
        taps: tensor(&file, &format!("blocks.{index}.taps"), &[TAPS, WIDTH]),
        dilation,
        look_ahead: usize::from(index < DELAY_STEPS),
        expand: Linear::load(&file, &format!("blocks.{index}.expand"), WIDTH, 2 * HIDDEN),
        project: Linear::load(&file, &format!("blocks.{index}.project"), HIDDEN, WIDTH),
    };
    Network {
        input: Linear::load(&file, "input", FRAMES_A_STEP * INPUTS, WIDTH),
        blocks: DILATIONS.iter().enumerate().map(block).collect(),
        output: Linear::load(&file, "output", WIDTH, OUTPUTS),
    }
});

/// Changes whenever the weights do.
pub fn weights_checksum() -> u32 {
    static CHECKSUM: LazyLock<u32> = LazyLock::new(|| crc32fast::hash(WEIGHTS));
    *CHECKSUM
}

#[inline(always)]
fn to_unit_rms(row: &mut [f32]) {
    let scale = 1.0 / (dot(row, row) / row.len() as f32 + 1e-5).sqrt();
    row.iter_mut().for_each(|value| *value *= scale);
}

impl Block {
    /// Replaces the steps in `x` with this block's output. `history` keeps the last few inputs.
    #[inline(always)]
    fn apply(&self, history: &mut Vec<f32>, x: &mut Vec<f32>, hidden: &mut Vec<f32>) {
        let reach = history.len();
        history.extend_from_slice(x);
        x.fill(0.0);
        for (step, mixed) in x.chunks_exact_mut(WIDTH).enumerate() {
            for (age, taps) in self.taps.chunks_exact(WIDTH).enumerate() {
                let past = &history[reach + step * WIDTH - age * self.dilation * WIDTH..];
                mixed.iter_mut().zip(past).zip(taps).for_each(|((sum, value), tap)| *sum += value * tap);
            }
            to_unit_rms(mixed);
        }
        self.expand.apply(x, hidden);
        x.clear();
        for [gates, values] in hidden.as_chunks::<HIDDEN>().0.as_chunks().0 {
            x.extend(gates.iter().zip(values).map(|(gate, value)| gate.max(0.0) * value));
        }
        self.project.apply(x, hidden);
        std::mem::swap(x, hidden);
        let carried = &history[reach - self.look_ahead * WIDTH..];
        x.iter_mut().zip(carried).for_each(|(value, carried)| *value += carried);
        history.drain(..x.len());
    }
}

pub struct Encoder {
    input: EncoderInput,
    inputs: Vec<f32>,
    histories: Vec<Vec<f32>>,
    delay_left: usize,
}

impl Default for Encoder {
    fn default() -> Self {
        Self {
            input: EncoderInput::default(),
            inputs: Vec::new(),
            histories: DILATIONS.iter().map(|dilation| vec![0.0; (TAPS - 1) * dilation * WIDTH]).collect(),
            delay_left: DELAY_STEPS,
        }
    }
}

impl Encoder {
    /// The steps that these frames complete. The `n`th one ever returned describes the `n`th
    /// pair of frames.
    pub fn push(&mut self, frames: &[[f32; BANDS]]) -> Vec<Encoded> {
        vectorized(
            #[inline(always)]
            || frames.iter().for_each(|bands| self.input.push(bands, &mut self.inputs)),
        );
        let whole = self.inputs.len() - self.inputs.len() % (FRAMES_A_STEP * INPUTS);
        let (network, mut x, mut scratch) = (&*NETWORK, Vec::new(), Vec::new());
        vectorized(
            #[inline(always)]
            || {
                network.input.apply(&self.inputs[..whole], &mut x);
                for (block, history) in network.blocks.iter().zip(&mut self.histories) {
                    block.apply(history, &mut x, &mut scratch);
                }
                x.chunks_exact_mut(WIDTH).for_each(to_unit_rms);
                network.output.apply(&x, &mut scratch);
            },
        );
        self.inputs.drain(..whole);
        let steps = scratch.as_chunks().0;
        let skipped = self.delay_left.min(steps.len());
        self.delay_left -= skipped;
        steps[skipped..].iter().map(Encoded::from_outputs).collect()
    }
}
