//! Audio files and standard input, as commands name them.

use std::io;
use std::path::Path;

use clap::Args;

use crate::store::audio_file::AudioReader;

#[derive(Args)]
pub struct Raw {
    /// Standard input is raw mono PCM (signed, 16 bits, little-endian) at this rate, not a file
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(4_000..=768_000))]
    pub rate: Option<u32>,
}

pub fn open_audio(path: &Path, raw: &Raw) -> crate::Result<AudioReader> {
    let name = Path::new("standard input");
    match raw.rate {
        Some(_) if path != "-" => {
            Err(crate::Error::Invalid(format!("{}: --rate is for standard input only", path.display())))
        }
        None if path != "-" => AudioReader::open(path),
        Some(rate_hz) => Ok(AudioReader::from_raw_pcm(name, io::stdin(), rate_hz)),
        None => AudioReader::from_stream(name, io::stdin()),
    }
}
