//! Changes of sample rate and channel count, on a stream.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

use super::audio::SAMPLE_RATE_HZ;
use super::downmix::Downmix;
use crate::{Error, Result};

/// Some float files are scaled like 16-bit ones. Far beyond that, powers would overflow.
const LOUDEST_SAMPLE: f32 = 32768.0;

/// Resamples a mono stream, with the filter's delay taken out.
pub struct Resampler {
    /// None when the rates are equal.
    filter: Option<Fft<f32>>,
    waiting: Vec<f32>,
    delay_left: usize,
    ratio: f64,
    taken: usize,
    given: usize,
}

impl Resampler {
    /// Both rates must lie between 4 and 768 kHz.
    pub fn new(from_hz: u32, to_hz: u32) -> Result<Self> {
        if let Some(&rate) = [from_hz, to_hz].iter().find(|rate| !(4_000..=768_000).contains(*rate)) {
            return Err(Error::SampleRate(rate));
        }
        let (from, to) = (from_hz as usize, to_hz as usize);
        let filter = (from != to)
            .then(|| Fft::new(from, to, from / 50, 1, FixedSync::Both).expect("the rates are not 0"));
        let delay_left = filter.as_ref().map_or(0, Fft::output_delay);
        Ok(Self {
            filter,
            waiting: Vec::new(),
            delay_left,
            ratio: to as f64 / from as f64,
            taken: 0,
            given: 0,
        })
    }

    /// Appends to `output` whatever the new samples complete.
    pub fn push(&mut self, samples: impl ExactSizeIterator<Item = f32>, output: &mut Vec<f32>) {
        let Some(filter) = &mut self.filter else {
            return output.extend(samples);
        };
        self.taken += samples.len();
        self.waiting.extend(samples);
        let size = filter.input_frames_next();
        for chunk in self.waiting.chunks_exact(size) {
            let chunk = InterleavedSlice::new(chunk, 1, size).expect("the chunk is whole");
            let resampled =
                filter.process(&chunk, None).expect("the chunk has the size asked for").take_data();
            let skipped = self.delay_left.min(resampled.len());
            self.delay_left -= skipped;
            self.given += resampled.len() - skipped;
            output.extend(&resampled[skipped..]);
        }
        self.waiting.drain(..self.waiting.len() / size * size);
    }

    /// Appends what the filter still holds.
    pub fn finish(mut self, output: &mut Vec<f32>) {
        let total = (self.taken as f64 * self.ratio).round() as usize;
        while self.given < total {
            self.push([0.0; 256].into_iter(), output);
        }
        output.truncate(output.len().saturating_sub(self.given - total));
    }
}

/// Turns interleaved samples at any rate into 16 kHz mono.
pub struct Converter {
    resampler: Resampler,
    downmix: Downmix,
}

impl Converter {
    /// The rate must lie between 4 and 768 kHz.
    pub fn new(rate_hz: u32, channels: usize) -> Result<Self> {
        Ok(Self {
            resampler: Resampler::new(rate_hz, SAMPLE_RATE_HZ)?,
            downmix: Downmix::new(rate_hz, channels.max(1)),
        })
    }

    /// Takes one sample for each channel in turn, and appends to `output`.
    pub fn push(&mut self, interleaved: &[f32], output: &mut Vec<f32>) {
        let tame = |sample: &f32| {
            if sample.is_finite() { sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE) } else { 0.0 }
        };
        self.resampler.push(self.downmix.push(interleaved.iter().map(tame)).into_iter(), output);
    }

    /// Appends what is still held back, at the end of the stream.
    pub fn finish(mut self, output: &mut Vec<f32>) {
        self.resampler.push(self.downmix.finish().into_iter(), output);
        self.resampler.finish(output);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(rate_hz: u32, at: usize) -> f32 {
        (std::f64::consts::TAU * 440.0 * at as f64 / f64::from(rate_hz)).sin() as f32
    }

    #[test]
    fn a_tone_on_the_second_channel_keeps_its_pitch_time_and_length_at_every_rate() {
        let mut rng = fastrand::Rng::with_seed(2);
        for rate_hz in [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000, 192_000] {
            let stereo: Vec<f32> = (0..rate_hz as usize).flat_map(|at| [0.0, tone(rate_hz, at)]).collect();
            let (mut converter, mut mono) = (Converter::new(rate_hz, 2).unwrap(), Vec::new());
            stereo.chunks(2 * rng.usize(1..3000)).for_each(|piece| converter.push(piece, &mut mono));
            converter.finish(&mut mono);
            assert_eq!(mono.len(), 16_000, "{rate_hz} Hz");
            for (at, sample) in mono.iter().enumerate().take(15_000).skip(1000) {
                assert!((sample - tone(16_000, at) / 2.0).abs() < 0.07, "{rate_hz} Hz, sample {at}");
            }
        }
    }

    #[test]
    fn an_absurd_rate_is_refused() {
        assert!(matches!(Converter::new(0, 1), Err(Error::SampleRate(0))));
        assert!(Converter::new(u32::MAX, 1).is_err());
    }
}
