//! Mixes channels into one without letting them cancel.

const BLOCKS_A_SECOND: usize = 100;
/// What is left of a block's evidence after the next one; it lasts about a second.
const MEMORY: f64 = 0.99;
/// One signal wired both ways round correlates at -1. Two microphones in a room stay short of this.
const SAME_SIGNAL_CORRELATION: f64 = 0.9;

/// Averages the channels. One that is the first upside down, as a balanced microphone gives in a
/// stereo socket, is turned over first.
pub struct Downmix {
    channels: Vec<Channel>,
    block_samples: usize,
    waiting: Vec<f32>,
}

#[derive(Clone)]
struct Channel {
    sign: f32,
    variance: f64,
    covariance_with_first: f64,
}

impl Downmix {
    pub fn new(rate_hz: u32, channels: usize) -> Self {
        Self {
            channels: vec![Channel { sign: 1.0, variance: 0.0, covariance_with_first: 0.0 }; channels],
            block_samples: rate_hz as usize / BLOCKS_A_SECOND * channels,
            waiting: Vec::new(),
        }
    }

    /// The mono samples that these interleaved ones complete.
    pub fn push(&mut self, interleaved: impl Iterator<Item = f32>) -> Vec<f32> {
        if self.channels.len() == 1 {
            return interleaved.collect();
        }
        self.waiting.extend(interleaved);
        let whole = self.waiting.len() / self.block_samples * self.block_samples;
        let mut mono = Vec::new();
        for block in self.waiting[..whole].chunks(self.block_samples) {
            choose_signs(&mut self.channels, block);
            mono.extend(mix(&self.channels, block));
        }
        self.waiting.drain(..whole);
        mono
    }

    pub fn finish(self) -> Vec<f32> {
        mix(&self.channels, &self.waiting).collect()
    }
}

fn choose_signs(channels: &mut [Channel], block: &[f32]) {
    let count = channels.len();
    let samples = |channel: usize| block[channel..].iter().step_by(count).map(|&sample| f64::from(sample));
    let covariance = |a: usize, b: usize| {
        let add = |[sum_a, sum_b, products]: [f64; 3], (a, b)| [sum_a + a, sum_b + b, products + a * b];
        let [sum_a, sum_b, products] = samples(a).zip(samples(b)).fold([0.0; 3], add);
        products - sum_a * sum_b / (block.len() / count) as f64
    };
    channels[0].variance = MEMORY * channels[0].variance + covariance(0, 0);
    let first_variance = channels[0].variance;
    for (index, channel) in channels.iter_mut().enumerate().skip(1) {
        channel.variance = MEMORY * channel.variance + covariance(index, index);
        channel.covariance_with_first = MEMORY * channel.covariance_with_first + covariance(0, index);
        let correlation = channel.covariance_with_first / (first_variance * channel.variance).sqrt();
        if correlation.abs() > SAME_SIGNAL_CORRELATION {
            channel.sign = correlation.signum() as f32;
        }
    }
}

fn mix(channels: &[Channel], interleaved: &[f32]) -> impl Iterator<Item = f32> {
    interleaved.chunks_exact(channels.len()).map(move |frame| {
        frame.iter().zip(channels).map(|(sample, channel)| sample * channel.sign).sum::<f32>()
            / channels.len() as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mixed(frames: &[[f32; 2]], piece_frames: usize) -> Vec<f32> {
        let mut downmix = Downmix::new(16_000, 2);
        let pieces = frames.chunks(piece_frames);
        let mono: Vec<f32> = pieces.flat_map(|piece| downmix.push(piece.iter().flatten().copied())).collect();
        [mono, downmix.finish()].concat()
    }

    #[test]
    fn opposite_channels_add_up_and_unrelated_ones_are_averaged_in_pieces_of_any_size() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..20 {
            let frames: Vec<[f32; 2]> =
                (0..rng.usize(200..5000)).map(|_| [rng.f32() - 0.5, rng.f32() - 0.5]).collect();
            let opposite: Vec<[f32; 2]> = frames.iter().map(|&[left, _]| [left, -left]).collect();
            let piece_frames = rng.usize(1..700);
            assert!(mixed(&opposite, piece_frames).into_iter().eq(frames.iter().map(|frame| frame[0])));
            assert!(mixed(&frames, piece_frames).into_iter().eq(frames.iter().map(|[a, b]| (a + b) / 2.0)));
        }
    }
}
