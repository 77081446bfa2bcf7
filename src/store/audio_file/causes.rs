//! Why a file cannot be read, and what to do about it, in place of the decoder's own words.

use std::io;
use std::path::Path;

use symphonia::core::errors::Error as DecodeError;

use crate::Error;

const CONVERT: &str = "convert it with `ffmpeg -i FILE plain.wav`";
/// How files of some kinds that cannot be read begin.
const KINDS: [(&[u8], &str); 7] = [
    (b"RF64", "an RF64 file, the form of WAV for very long recordings"),
    (b"BW64", "a BW64 file, the form of WAV for very long recordings"),
    (b"RIFX", "a big-endian WAV file"),
    (b"riff", "a Wave64 file"),
    (b"\x30\x26\xb2\x75", "a Windows Media file"),
    (b"#!AMR", "an AMR file"),
    (b".snd", "a Sun audio file"),
];

#[derive(Debug)]
pub enum Cause {
    Decoder(DecodeError),
    /// The file's first bytes, where it could not even be opened.
    Unopened(Vec<u8>),
    NoSoundTrack,
    Codec,
    PaddedSamples,
    StatedEmpty,
    LongerThanStated,
    CutShort,
    DamagedPackets,
}

impl From<DecodeError> for Cause {
    fn from(error: DecodeError) -> Self {
        Self::Decoder(error)
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        Self::Decoder(error.into())
    }
}

impl Cause {
    pub fn at(self, path: &Path) -> Error {
        let unsupported = |cause: String| Error::UnsupportedAudio { path: path.into(), cause };
        let damaged = |cause: String| Error::DamagedAudio { path: path.into(), cause };
        let ignore_length = "`ffmpeg -ignore_length 1 -i FILE mended.wav` mends it";
        match self {
            Self::Decoder(DecodeError::IoError(cause)) if cause.kind() != io::ErrorKind::UnexpectedEof => {
                Error::Io { path: path.into(), cause }
            }
            Self::Decoder(DecodeError::ResetRequired) => {
                unsupported(format!("it is several recordings joined end to end; {CONVERT}"))
            }
            Self::Decoder(_) | Self::DamagedPackets => {
                damaged("part of its sound cannot be decoded; record or copy it again".into())
            }
            Self::Unopened(head) if states_no_length(&head) => Self::StatedEmpty.at(path),
            Self::Unopened(head) => {
                unsupported(match KINDS.iter().find(|(start, _)| head.starts_with(start)) {
                    Some((_, kind)) => format!("it is {kind}, which warpword cannot read; {CONVERT}"),
                    None if head.is_empty() => "the file is empty".into(),
                    None if head.starts_with(b"RIFF") => {
                        format!("its header is unusual or damaged; {CONVERT}")
                    }
                    None => format!("it is no sound file that warpword can read; if it does play, {CONVERT}"),
                })
            }
            Self::NoSoundTrack => unsupported("it holds no sound track".into()),
            Self::Codec => unsupported(format!(
                "its sound is compressed in a way that this build of warpword cannot read; {CONVERT}"
            )),
            Self::PaddedSamples => {
                unsupported(format!("it holds 24-bit samples padded to 32 bits; {CONVERT}"))
            }
            Self::StatedEmpty => damaged(format!(
                "its header states that it is empty, as when a recorder crashes; {ignore_length}"
            )),
            Self::LongerThanStated => {
                damaged(format!("it goes on past the 2 GB that its header states; {ignore_length}"))
            }
            Self::CutShort => {
                damaged(format!("it is shorter than its header states; to keep what there is, {CONVERT}"))
            }
        }
    }
}

/// A WAV file's length must at least cover its own header.
fn states_no_length(head: &[u8]) -> bool {
    head.strip_prefix(b"RIFF")
        .and_then(<[u8]>::first_chunk)
        .is_some_and(|&length| u32::from_le_bytes(length) <= 36)
}
