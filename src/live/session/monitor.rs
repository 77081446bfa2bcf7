//! Watches the microphone's level, and tells what is wrong with its sound.

use std::collections::VecDeque;
use std::fmt;

use crate::algorithms::kernels::dot;
use crate::front_end::audio::{self, samples_from_ms};

const BLOCK_SAMPLES: usize = samples_from_ms(50);
/// Five seconds, in which anyone who talks also pauses.
const BLOCKS_REMEMBERED: usize = 100;
const CLIPPED_BLOCKS: usize = 3;
/// Noise that never falls below -36 dBFS is within some 15 dB of usual speech.
const NOISY_POWER: f32 = 2.5e-4;
pub const QUIETEST_DB: f32 = -60.0;
const METER_FALL_DB_A_BLOCK: f32 = 2.5;
/// The meter moves by no less, so that a quiet room does not keep the window drawing.
const METER_STEP_DB: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MicrophoneProblem {
    /// Only zeros, which a noise gate gives too.
    Silent,
    Clipping,
    Noisy,
}

impl fmt::Display for MicrophoneProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Silent => "The microphone gives no sound at all. Is it muted?",
            Self::Clipping => "The microphone is clipping. Turn it down, or move back a little.",
            Self::Noisy => {
                "The microphone hears a lot of noise. Words are surer in a quieter place, or closer to it."
            }
        })
    }
}

struct Block {
    power: f32,
    clipped: bool,
}

#[derive(Default)]
pub struct Monitor {
    unread: Vec<f32>,
    blocks: VecDeque<Block>,
    /// Decibels above the quietest level: as it is, and as it is shown.
    level: f32,
    shown: f32,
}

impl Monitor {
    pub fn push(&mut self, samples: &[f32]) {
        self.unread.extend(samples);
        let (blocks, rest) = self.unread.as_chunks::<BLOCK_SAMPLES>();
        for block in blocks {
            let level = 20.0 * audio::peak(block).log10() - QUIETEST_DB;
            self.level = level.max(self.level - METER_FALL_DB_A_BLOCK).max(0.0);
            let mean = block.iter().sum::<f32>() / BLOCK_SAMPLES as f32;
            let power = dot(block, block) / BLOCK_SAMPLES as f32 - mean * mean;
            self.blocks.push_back(Block { power, clipped: audio::is_clipped(block) });
        }
        self.unread = rest.to_vec();
        self.blocks.drain(..self.blocks.len().saturating_sub(BLOCKS_REMEMBERED));
        if (self.level - self.shown).abs() >= METER_STEP_DB || self.level == 0.0 {
            self.shown = self.level;
        }
    }

    pub fn peak_db(&self) -> f32 {
        QUIETEST_DB + self.shown
    }

    pub fn problem(&self) -> Option<MicrophoneProblem> {
        let always = |holds: fn(&Block) -> bool| {
            self.blocks.len() == BLOCKS_REMEMBERED && self.blocks.iter().all(holds)
        };
        if self.blocks.iter().filter(|block| block.clipped).count() >= CLIPPED_BLOCKS {
            Some(MicrophoneProblem::Clipping)
        } else if always(|block| block.power <= 0.0) {
            Some(MicrophoneProblem::Silent)
        } else {
            always(|block| block.power > NOISY_POWER).then_some(MicrophoneProblem::Noisy)
        }
    }
}
