//! The learned encoder, run on a stream. `assets/encoder/recipe/model.py` is its twin.

use std::collections::VecDeque;
use std::sync::LazyLock;

use half::f16;
use half::slice::HalfFloatSliceExt;
use safetensors::SafeTensors;

use super::mel::{BANDS, mean_power};
use crate::algorithms::kernels::{Packed, dot, vectorized};

static WEIGHTS: &[u8] = include_bytes!("../../assets/encoder/encoder.safetensors");

pub const FRAMES_A_STEP: usize = 2;
/// Each of the first blocks looks one step ahead, so the output is this many steps late.
pub const DELAY_STEPS: usize = 4;
pub const SOUND: usize = 64;
pub const PITCH: usize = 2;
const GAINS: usize = BANDS / 2;
const OUTPUTS: usize = SOUND + PITCH + 2 + GAINS;
const INPUTS: usize = BANDS + 2;
const WIDTH: usize = 192;
const HIDDEN: usize = 320;
const TAPS: usize = 5;
const DILATIONS: [usize; 8] = [1, 1, 1, 1, 2, 2, 3, 3];
const SHAPE_FLOOR: f32 = 1e-4;
const PEAK_FRAMES: usize = 80;
/// Most of what the encoder was trained on is speech, and most of what a microphone hears is not.
const SPEECH_PRIOR_SHIFT: f32 = -1.5;

/// What the encoder makes of 20 ms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoded {
    /// Its direction says which speech sound this is, and its length, up to about 1, how surely.
    pub sound: [f32; SOUND],
    /// The pitch's slope, and its height above the last half second; 0 where unvoiced.
    pub pitch: [f32; PITCH],
    /// The probability that this is part of a word.
    pub speech: f32,
    /// The same for the newest sound heard, `DELAY_STEPS` later.
    pub speech_ahead: f32,
    /// For each pair of bands, the share of the power that is the voice's and not noise or echo.
    pub gains: [f32; GAINS],
}

impl Encoded {
    pub const NOTHING: Self = Self {
        sound: [0.0; SOUND],
        pitch: [0.0; PITCH],
        speech: 0.0,
        speech_ahead: 0.0,
        gains: [1.0; GAINS],
    };

    pub fn sureness(&self) -> f32 {
        dot(&self.sound, &self.sound).sqrt()
    }

    fn from_outputs(outputs: &[f32; OUTPUTS]) -> Self {
        let probability = |logit: f32| 1.0 / (1.0 + (-logit).exp());
        Self {
            sound: std::array::from_fn(|at| outputs[at] / (SOUND as f32).sqrt()),
            pitch: std::array::from_fn(|at| outputs[SOUND + at]),
            speech: probability(outputs[SOUND + PITCH] + SPEECH_PRIOR_SHIFT),
            speech_ahead: probability(outputs[SOUND + PITCH + 1] + SPEECH_PRIOR_SHIFT),
            gains: std::array::from_fn(|at| probability(outputs[OUTPUTS - GAINS + at])),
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
        expand: Linear::load(&file, &format!("blocks.{index}.expand"), WIDTH, HIDDEN),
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
        hidden.iter_mut().for_each(|value| *value = value.max(0.0));
        self.project.apply(hidden, x);
        let carried = &history[reach - self.look_ahead * WIDTH..];
        x.iter_mut().zip(carried).for_each(|(value, carried)| *value += carried);
        history.drain(..x.len());
    }
}

pub struct Encoder {
    levels: VecDeque<f32>,
    inputs: Vec<f32>,
    histories: Vec<Vec<f32>>,
    delay_left: usize,
}

impl Default for Encoder {
    fn default() -> Self {
        Self {
            levels: VecDeque::with_capacity(PEAK_FRAMES),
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
        frames.iter().for_each(|bands| self.queue(bands));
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

    /// A frame's shape, its level below the recent peak and the level's change: none depends on gain.
    fn queue(&mut self, bands: &[f32; BANDS]) {
        let power = mean_power(bands);
        let level = power.ln();
        let change = level - self.levels.back().unwrap_or(&level);
        if self.levels.len() == PEAK_FRAMES {
            self.levels.pop_front();
        }
        self.levels.push_back(level);
        let peak = self.levels.iter().copied().fold(level, f32::max);
        self.inputs.extend(bands.iter().map(|band| (band / power + SHAPE_FLOOR).ln() / 3.0 + 1.0));
        self.inputs.extend([(level - peak).max(-12.0) / 3.0 + 1.0, change.clamp(-3.0, 3.0)]);
    }
}
