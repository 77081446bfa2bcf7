//! Listening as it happens: microphones, loudspeakers and the thread that serves them.

#[cfg(feature = "device")]
pub mod device;
#[cfg(feature = "app")]
#[allow(missing_docs, reason = "not part of the API")]
pub mod engine;
#[cfg(feature = "app")]
#[allow(missing_docs, reason = "not part of the API")]
pub mod session;
mod sound_system;

pub use self::sound_system::{InputStatus, SoundSystem};
