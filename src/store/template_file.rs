//! The files that save making templates again.

use half::f16;
use half::slice::HalfFloatSliceExt;
use half::vec::HalfFloatVecExt;
use serde::{Deserialize, Serialize};

use crate::Frames;
use crate::algorithms::dtw::Series;
use crate::front_end::{self, Features};
use crate::recognizer::{Take, Trim};

const MAGIC: [u8; 4] = *b"WWT2";
/// Above the head of the largest template, from a take of 60 s; bincode would otherwise trust any length.
const LARGEST_HEAD_BYTES: usize = 1 << 16;
/// A frame of clear speech weighs about 1.
const HEAVIEST_WEIGHT: f32 = 100.0;

/// What is known of a take besides its series.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Facts {
    pub first_frame: u32,
    pub frame_count: u32,
    pub longest_pause_frames: u32,
    /// How the recording's file looked when it was last found intact.
    pub file_stamp: u64,
}

/// A file is the magic number, this, the vectors as 16-bit floats, and a CRC-32 of all that.
#[derive(Serialize, Deserialize)]
struct Head {
    /// The front end's stamp, the recording's checksum and the trim.
    origin: (u32, u32, Option<Trim>),
    facts: Facts,
    weights: Vec<f32>,
}

fn config() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<LARGEST_HEAD_BYTES>()
}

pub fn encode(take: Take, features: Features, facts: Facts, series: &Series) -> Vec<u8> {
    let head =
        Head { origin: (features.stamp(), take.checksum, take.trim), facts, weights: series.weights.clone() };
    let mut bytes = MAGIC.to_vec();
    bincode::serde::encode_into_std_write(head, &mut bytes, config()).expect("writing to memory cannot fail");
    bytes.extend(
        Vec::<f16>::from_f32_slice(series.frames.as_flat()).iter().flat_map(|value| value.to_le_bytes()),
    );
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// None unless it is valid, and was made from this very take with these features.
pub fn decode(bytes: &[u8], take: Take, features: Features) -> Option<(Facts, Series)> {
    let (body, checksum) = bytes.split_last_chunk()?;
    let body =
        body.strip_prefix(&MAGIC).filter(|_| crc32fast::hash(body) == u32::from_le_bytes(*checksum))?;
    let (Head { origin, facts, weights }, head_bytes) =
        bincode::serde::decode_from_slice(body, config()).ok()?;
    let vectors =
        Vec::from_iter(body[head_bytes..].as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes)));
    let (vectors, width) = (vectors.to_f32_vec(), front_end::width(features));
    // A right checksum is not enough, since the cache comes along with someone else's folder.
    let is_valid = !weights.is_empty()
        && vectors.len() == weights.len() * width
        && weights.iter().all(|weight| (0.0..HEAVIEST_WEIGHT).contains(weight))
        && vectors.iter().fold(true, |all, value| all & (value.abs() <= 1.0));
    (is_valid && origin == (features.stamp(), take.checksum, take.trim))
        .then(|| (facts, Series { frames: Frames::from_flat(width, vectors), weights }))
}
