//! Audio files, by way of symphonia.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::LazyLock;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::registry::CodecRegistry;
use symphonia::core::errors::Error as DecodeError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes, SeekBuffered};

use super::causes::Cause;

/// A program that writes to a pipe states 2 GB for its length, which is over 11 minutes in any usual format.
const LONGEST_BELIEVED_SECONDS: f64 = 600.0;
const END_OF_PIPED_WAV: Range<u64> = 0x7ff0_0000..0x8010_0000;
/// A recorder that is stopped may leave out its last block.
const TOLERATED_SHORTFALL_SECONDS: f64 = 0.1;
/// Some seconds of sound. After so many, the rest is unlikely to be any better.
const MOST_BAD_PACKETS_IN_A_ROW: usize = 250;
const HEAD_BYTES: u64 = 36;

static CODECS: LazyLock<CodecRegistry> = LazyLock::new(|| {
    let mut codecs = CodecRegistry::new();
    symphonia::default::register_enabled_codecs(&mut codecs);
    #[cfg(feature = "opus")]
    codecs.register_audio_decoder::<symphonia_adapter_libopus::OpusDecoder>();
    codecs
});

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
    bad_in_a_row: usize,
    /// Whether a packet between two good ones was bad.
    pub has_holes: bool,
}

impl Decoder {
    pub fn new(input: Box<dyn MediaSource>) -> Result<Self, Cause> {
        let (mut stream, mut head) = (MediaSourceStream::new(input, Default::default()), Vec::new());
        stream.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        stream.seek_buffered_rev(head.len());
        if has_padded_samples(&head) {
            return Err(Cause::PaddedSamples);
        }
        let format = symphonia::default::get_probe().probe(
            &Hint::new(),
            stream,
            Default::default(),
            Default::default(),
        );
        let format = format.map_err(|_| Cause::Unopened(head))?;
        let (track, parameters) = format
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or(Cause::NoSoundTrack)?;
        let stated = track.num_frames.zip(parameters.sample_rate);
        Ok(Self {
            codec: CODECS.make_audio_decoder(parameters, &Default::default()).map_err(|_| Cause::Codec)?,
            track_id: track.id,
            stated_seconds: stated.map(|(frames, rate_hz)| frames as f64 / f64::from(rate_hz)),
            decoded_seconds: 0.0,
            layout: None,
            bad_in_a_row: 0,
            has_holes: false,
            format,
        })
    }

    /// Fills `interleaved`, or gives None at the end. A packet that cannot be decoded becomes silence.
    pub fn next(&mut self, interleaved: &mut Vec<f32>) -> Result<Option<Layout>, Cause> {
        loop {
            let decoded = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => self.codec.decode(&packet),
                Ok(Some(_)) => continue,
                Err(error) if is_early_end(&error) && self.is_cut_short() => return Err(Cause::CutShort),
                Err(error @ DecodeError::DecodeError(_)) => Err(error),
                Err(error) if !is_early_end(&error) => return Err(error.into()),
                _ => return Ok(None),
            };
            let layout = match (decoded, self.layout) {
                (Ok(sound), _) => {
                    sound.copy_to_vec_interleaved(interleaved);
                    self.has_holes |= std::mem::take(&mut self.bad_in_a_row) > 0 && self.layout.is_some();
                    Layout { rate_hz: sound.spec().rate(), channels: sound.spec().channels().count() }
                }
                (Err(_), _) if self.bad_in_a_row == MOST_BAD_PACKETS_IN_A_ROW => {
                    return Err(Cause::DamagedPackets);
                }
                (Err(_), layout) => {
                    self.bad_in_a_row += 1;
                    let Some(layout) = layout else { continue };
                    // As long as the packet before it, so that later times stay right.
                    interleaved.fill(0.0);
                    layout
                }
            };
            if *self.layout.get_or_insert(layout) != layout {
                return Err(DecodeError::ResetRequired.into());
            }
            self.decoded_seconds +=
                (interleaved.len() / layout.channels.max(1)) as f64 / f64::from(layout.rate_hz);
            return Ok(Some(layout));
        }
    }

    fn is_cut_short(&self) -> bool {
        self.stated_seconds.is_some_and(|stated| {
            stated < LONGEST_BELIEVED_SECONDS && stated > self.decoded_seconds + TOLERATED_SHORTFALL_SECONDS
        })
    }

    /// Sound beyond the stated length must not be dropped without a word.
    pub fn finish(self) -> Result<(), Cause> {
        let mut rest = self.format.into_inner();
        let cause = match self.layout {
            None if self.bad_in_a_row > 0 => return Err(Cause::DamagedPackets),
            None => Cause::StatedEmpty,
            Some(_) if END_OF_PIPED_WAV.contains(&rest.pos()) => Cause::LongerThanStated,
            Some(_) => return Ok(()),
        };
        rest.read_byte().map_or(Ok(()), |_| Err(cause))
    }
}

/// `arecord -f S24_LE` puts 24 bits in 4 bytes and marks them as plain PCM, which symphonia decodes to noise.
fn has_padded_samples(head: &[u8]) -> bool {
    let Some(head) = head.first_chunk::<{ HEAD_BYTES as usize }>() else { return false };
    let [tag, channels, frame_bytes, bits] =
        [20, 22, 32, 34].map(|at| u32::from(u16::from_le_bytes([head[at], head[at + 1]])));
    head[8..16] == *b"WAVEfmt " && (tag, bits, frame_bytes) == (1, 24, 4 * channels)
}

fn is_early_end(error: &DecodeError) -> bool {
    matches!(error, DecodeError::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof)
}
