//! Audio files, by way of symphonia.

use std::io;
use std::ops::Range;
use std::path::Path;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes, SeekBuffered};

use crate::Error;

/// A program that writes to a pipe states 2 GB for its length, which is over 11 minutes in any usual format.
const LONGEST_BELIEVED_SECONDS: f64 = 600.0;
const END_OF_PIPED_WAV: Range<u64> = 0x7ff0_0000..0x8010_0000;
/// A recorder that is stopped may leave out its last block.
const TOLERATED_SHORTFALL_SECONDS: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub rate_hz: u32,
    pub channels: usize,
}

pub struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    stated_seconds: Option<f64>,
    decoded_seconds: f64,
    layout: Option<Layout>,
}

impl Decoder {
    pub fn new(input: Box<dyn MediaSource>) -> Result<Self, DecodeError> {
        let mut stream = MediaSourceStream::new(input, Default::default());
        refuse_padded_samples(&mut stream)?;
        let probe = symphonia::default::get_probe();
        let format = probe.probe(&Hint::new(), stream, Default::default(), Default::default())?;
        let (track, parameters) = format
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or(DecodeError::Unsupported("no sound track"))?;
        let stated = track.num_frames.zip(parameters.sample_rate);
        Ok(Self {
            codec: symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?,
            track_id: track.id,
            stated_seconds: stated.map(|(frames, rate_hz)| frames as f64 / f64::from(rate_hz)),
            decoded_seconds: 0.0,
            layout: None,
            format,
        })
    }

    /// Fills `interleaved`, or gives None at the end.
    pub fn next(&mut self, interleaved: &mut Vec<f32>) -> Result<Option<Layout>, DecodeError> {
        let packet = loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => break packet,
                Ok(Some(_)) => {}
                Err(error) if is_early_end(&error) && self.is_cut_short() => {
                    return Err(DecodeError::DecodeError("it is shorter than its header states"));
                }
                Err(error) if !is_early_end(&error) => return Err(error),
                _ => return Ok(None),
            }
        };
        let sound = self.codec.decode(&packet)?;
        let layout = Layout { rate_hz: sound.spec().rate(), channels: sound.spec().channels().count() };
        if *self.layout.get_or_insert(layout) != layout {
            return Err(DecodeError::ResetRequired);
        }
        self.decoded_seconds += sound.frames() as f64 / f64::from(layout.rate_hz);
        sound.copy_to_vec_interleaved(interleaved);
        Ok(Some(layout))
    }

    fn is_cut_short(&self) -> bool {
        self.stated_seconds.is_some_and(|stated| {
            stated < LONGEST_BELIEVED_SECONDS && stated > self.decoded_seconds + TOLERATED_SHORTFALL_SECONDS
        })
    }

    /// Sound beyond the stated length must not be dropped without a word.
    pub fn finish(self) -> Result<(), DecodeError> {
        let mut rest = self.format.into_inner();
        let cause = match self.layout {
            // As a recorder leaves it when it crashes.
            None => "its header states that it is empty",
            Some(_) if END_OF_PIPED_WAV.contains(&rest.pos()) => {
                "it goes on past the 2 GB that its header states"
            }
            Some(_) => return Ok(()),
        };
        rest.read_byte().map_or(Ok(()), |_| Err(DecodeError::DecodeError(cause)))
    }
}

/// `arecord -f S24_LE` puts 24 bits in 4 bytes and marks them as plain PCM, which symphonia decodes to noise.
fn refuse_padded_samples(stream: &mut MediaSourceStream) -> Result<(), DecodeError> {
    let mut head = [0; 36];
    stream.read_buf_exact(&mut head)?;
    stream.seek_buffered_rev(head.len());
    let [tag, channels, frame_bytes, bits] =
        [20, 22, 32, 34].map(|at| u32::from(u16::from_le_bytes([head[at], head[at + 1]])));
    if head[8..16] == *b"WAVEfmt " && (tag, bits, frame_bytes) == (1, 24, 4 * channels) {
        return Err(DecodeError::Unsupported("wav: 24-bit samples padded to 32 bits"));
    }
    Ok(())
}

fn is_early_end(error: &DecodeError) -> bool {
    matches!(error, DecodeError::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof)
}

pub fn describe(name: &Path, error: DecodeError) -> Error {
    let path = name.to_owned();
    match error {
        DecodeError::IoError(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => {
            Error::Io { path, cause }
        }
        DecodeError::Unsupported(cause) => Error::UnsupportedAudio { path, cause: cause.to_owned() },
        DecodeError::ResetRequired => {
            Error::UnsupportedAudio { path, cause: "several recordings joined end to end".into() }
        }
        DecodeError::DecodeError(cause) => Error::DamagedAudio { path, cause: cause.to_owned() },
        other => Error::DamagedAudio { path, cause: other.to_string() },
    }
}
