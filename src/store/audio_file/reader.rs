//! Decodes a file or a pipe, piece by piece.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use symphonia::core::io::{MediaSource, ReadOnlySource};

use super::causes::Cause;
use super::decoder::{Decoder, Layout};
use crate::error::AtPath;
use crate::front_end::Converter;
use crate::front_end::audio::samples_from_ms;
use crate::{Error, Result};

/// The longest recording that is read into memory whole. A stream has no limit.
const LONGEST_CLIP_MINUTES: usize = 30;

/// Reads a whole file as 16 kHz mono.
///
/// It may be WAV, FLAC, MP3, Ogg Vorbis, AIFF or M4A, or the sound of an MP4, MOV, MKV or WebM
/// video. Opus needs the `opus` feature.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<f32>> {
    AudioReader::open(path)?.read_all()
}

/// An iterator over pieces of 16 kHz mono sound.
pub struct AudioReader {
    name: PathBuf,
    source: Source,
    /// Made from the first piece's format, which a header may not state; taken at the end.
    converter: Option<Converter>,
    interleaved: Vec<f32>,
    has_holes: bool,
}

enum Source {
    Encoded(Decoder),
    Raw { input: Box<dyn BufRead + Send>, rate_hz: u32, bytes: Vec<u8> },
    Ended,
}

impl AudioReader {
    /// A file in any format that [`read`] takes.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into()).at(path);
        }
        Self::decode(path, Box::new(File::open(path).at(path)?))
    }

    /// A file held in memory. `name` is for messages.
    pub fn from_bytes(name: &Path, bytes: Vec<u8>) -> Result<Self> {
        Self::decode(name, Box::new(Cursor::new(bytes)))
    }

    /// A file arriving through a pipe.
    pub fn from_stream(name: &Path, input: impl Read + Send + Sync + 'static) -> Result<Self> {
        Self::decode(name, Box::new(ReadOnlySource::new(input)))
    }

    /// Headerless mono samples: signed, 16 bits, little-endian.
    pub fn from_raw_pcm(name: &Path, input: impl Read + Send + 'static, rate_hz: u32) -> Self {
        let input = Box::new(BufReader::with_capacity(1 << 15, input));
        Self::new(name, Source::Raw { input, rate_hz, bytes: Vec::new() })
    }

    fn new(name: &Path, source: Source) -> Self {
        Self { name: name.to_owned(), source, converter: None, interleaved: Vec::new(), has_holes: false }
    }

    fn decode(name: &Path, input: Box<dyn MediaSource>) -> Result<Self> {
        let decoder = Decoder::new(input).map_err(|cause| cause.at(name))?;
        Ok(Self::new(name, Source::Encoded(decoder)))
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// All of the sound, up to 30 minutes.
    pub fn read_all(mut self) -> Result<Vec<f32>> {
        self.read_rest()
    }

    /// Like `read_all`, but refuses sound that [has holes](Self::has_holes).
    pub fn read_intact(mut self) -> Result<Vec<f32>> {
        let samples = self.read_rest()?;
        if self.has_holes { Err(Cause::DamagedPackets.at(&self.name)) } else { Ok(samples) }
    }

    /// Whether some of the sound so far could not be decoded, and was given as silence.
    pub fn has_holes(&self) -> bool {
        self.has_holes
    }

    fn read_rest(&mut self) -> Result<Vec<f32>> {
        let mut samples = Vec::new();
        while let Some(piece) = self.next() {
            samples.extend(piece?);
            if samples.len() > samples_from_ms(LONGEST_CLIP_MINUTES * 60_000) {
                let what = self.name.display().to_string();
                return Err(Error::TooLong { what, limit: format!("{LONGEST_CLIP_MINUTES} minutes") });
            }
        }
        Ok(samples)
    }

    fn next_piece(&mut self) -> Result<Vec<f32>> {
        let mut piece = Vec::new();
        let layout = self.source.next(&mut self.interleaved).map_err(|cause| cause.at(&self.name))?;
        self.has_holes |= matches!(&self.source, Source::Encoded(decoder) if decoder.has_holes);
        if let Some(Layout { rate_hz, channels }) = layout {
            let converter = match &mut self.converter {
                Some(converter) => converter,
                none => none.insert(Converter::new(rate_hz, channels).map_err(|error| {
                    Error::UnsupportedAudio { path: self.name.clone(), cause: error.to_string() }
                })?),
            };
            converter.push(&self.interleaved, &mut piece);
        } else {
            if let Source::Encoded(decoder) = std::mem::replace(&mut self.source, Source::Ended) {
                decoder.finish().map_err(|cause| cause.at(&self.name))?;
            }
            if let Some(converter) = self.converter.take() {
                converter.finish(&mut piece);
            }
        }
        Ok(piece)
    }
}

impl Iterator for AudioReader {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        if matches!(self.source, Source::Ended) {
            return None;
        }
        Some(self.next_piece().inspect_err(|_| self.source = Source::Ended))
    }
}

impl Source {
    /// Fills `interleaved`, or gives None at the end.
    fn next(&mut self, interleaved: &mut Vec<f32>) -> Result<Option<Layout>, Cause> {
        match self {
            Self::Encoded(decoder) => decoder.next(interleaved),
            Self::Raw { input, rate_hz, bytes } => {
                let arrived = input.fill_buf()?;
                let count = arrived.len();
                bytes.extend(arrived);
                input.consume(count);
                let (pairs, odd_byte) = bytes.as_chunks();
                *interleaved =
                    pairs.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect();
                *bytes = odd_byte.to_vec();
                Ok((count > 0).then_some(Layout { rate_hz: *rate_hz, channels: 1 }))
            }
            Self::Ended => Ok(None),
        }
    }
}
