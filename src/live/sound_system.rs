//! What the engine needs of microphones and loudspeakers.

use std::time::Duration;

use crate::Result;
use crate::front_end::audio::Clip;

/// Where the engine hears and plays. None of these may wait.
pub trait SoundSystem: Send {
    /// Appends the 16 kHz mono samples that have arrived since the last call. Opens the microphone
    /// if it is closed.
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus;
    /// How much sound has been lost since this was last asked, after the samples that were last given.
    fn take_loss(&mut self) -> Option<Duration> {
        None
    }
    /// Lets go of the microphone until the next `capture`.
    fn close_input(&mut self) {}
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
    /// Nothing needs it.
    Closed,
    /// No sound has come yet.
    Opening,
    /// With the device's name.
    Open(String),
    /// With the cause. Opening is tried again every second.
    Failed(String),
}
