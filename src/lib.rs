//! Recognizes isolated words, in any language, from a few recordings of each.
//!
//! ```
//! use warpword::{Features, Listener, Recognizer, Recording, Vocabulary};
//!
//! // Recordings are 16 kHz mono, as `warpword::audio_file::read("open.wav")` gives them.
//! // Here the built-in starter vocabulary lends some.
//! let starter = Vocabulary::starter();
//! let said = |word, take: usize| starter.samples(starter.word(word)?.takes[take]);
//!
//! # let folder = tempfile::tempdir().unwrap();
//! // `Vocabulary::in_memory()` needs no folder.
//! let mut vocabulary = Vocabulary::open_or_new(folder.path())?;
//! for word in ["left", "right"] {
//!     for take in 0..3 {
//!         vocabulary.add(word, Recording::new(&said(word, take)?)?)?;
//!     }
//! }
//!
//! let recognizer = Recognizer::new(vocabulary, Features::default());
//! assert_eq!(recognizer.recognize(&said("left", 3)?).word(), Some("left"));
//! assert_eq!(recognizer.recognize(&said("7", 3)?).word(), None);
//!
//! // A stream is heard in pieces of any size.
//! let mut listener = Listener::new(recognizer);
//! let mut heard = listener.push(&said("right", 3)?);
//! heard.extend(listener.finish());
//! assert_eq!(heard[0].recognition.word(), Some("right"));
//! # Ok::<(), warpword::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Keep words and their recordings, in a folder or in memory | [`Vocabulary`], [`Recording`] |
//! | Recognize a clip | [`Recognizer`], which gives a [`Recognition`] |
//! | Find the words in a stream | [`Listener`], which gives a [`Detection`] for each |
//! | Get sound | [`audio`], and `Microphone` with the `device` feature |
//! | Use the algorithms on your own data | [`dtw`], [`hmm`], [`text`], [`audio::mfcc`] |
//!
//! The repository's `examples` folder has whole programs, and `docs/architecture.md` maps the code.

#![deny(missing_docs)]
// Much of the crate serves only the command line or only the window.
#![cfg_attr(not(all(feature = "cli", feature = "gui")), allow(dead_code, unused_imports))]

mod error;
mod progress;

// The way of the data. Each uses only those before it.
mod algorithms;

mod front_end;

mod recognizer;

#[allow(missing_docs, reason = "not part of the API")]
mod dialogue;

mod store;

#[cfg(feature = "app")]
#[allow(missing_docs, reason = "not part of the API")]
mod analysis;

#[cfg(feature = "app")]
mod outputs;

mod live;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "gui")]
#[allow(missing_docs, reason = "not part of the API")]
mod gui;

#[doc(hidden)]
pub mod internal;

pub use algorithms::{Frames, dtw, hmm, text};
pub use error::{Error, Result};
pub use front_end::Features;
#[cfg(feature = "device")]
pub use live::{InputStatus, device::Microphone};
pub use progress::Progress;
pub use recognizer::listener::{Detection, Listener};
pub use recognizer::{
    Candidate, Matcher, Method, Recognition, Recognizer, Rejection, Sensitivity, Take, TimedWord,
};
pub use store::vocabulary::{Imported, Recording, Vocabulary, Word};

/// Sound as the library takes it: 16 kHz mono `f32` samples, with full scale at 1.
pub mod audio {
    pub use crate::front_end::audio::SAMPLE_RATE_HZ;
    pub use crate::front_end::{Converter, mfcc_of as mfcc};
    pub use crate::store::audio_file::{AudioReader, read, wav_bytes};
}
