//! Reading and writing audio files.

mod causes;
mod decoder;
mod reader;

use std::io::Cursor;

pub use self::reader::{AudioReader, read};
use crate::front_end::audio::{SAMPLE_RATE_HZ, peak};

/// A 16-bit WAV file of the samples.
pub fn wav_bytes(samples: &[f32]) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE_HZ,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    // Float files and resampling can pass full scale; turning down loses less than clipping.
    let gain = 32768.0 / peak(samples).max(1.0);
    let mut bytes = Vec::new();
    let mut write = || {
        let mut writer = hound::WavWriter::new(Cursor::new(&mut bytes), spec)?;
        samples.iter().try_for_each(|sample| writer.write_sample((sample * gain).round() as i16))?;
        writer.finalize()
    };
    write().expect("writing to memory cannot fail");
    bytes
}
