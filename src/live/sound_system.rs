//! What the engine needs of microphones and loudspeakers.

use crate::Result;
use crate::front_end::audio::Clip;

/// Where the engine hears and plays. None of these may wait.
pub trait SoundSystem: Send {
    /// Appends the 16 kHz mono samples that have arrived since the last call.
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus;
    /// None is the system's default.
    fn select_input(&mut self, id: Option<String>);
    /// Replaces whatever is playing.
    fn play(&mut self, clip: Clip);
    /// A failure to play is reported once.
    fn is_playing(&mut self) -> Result<bool>;
}

/// The state of a microphone.
#[derive(Clone, Debug, PartialEq)]
pub enum InputStatus {
    /// No sound has come yet.
    Opening,
    /// With the device's name.
    Open(String),
    /// With the cause. The engine keeps trying.
    Failed(String),
}
