//! The textbook algorithms, on plain matrices and strings.

#[allow(missing_docs, reason = "not part of the API")]
pub mod connected;
pub mod dtw;
mod frames;
pub mod hmm;
pub mod kernels;
pub mod text;

pub use self::frames::Frames;
