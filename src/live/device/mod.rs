//! Microphones and loudspeakers: the only user of cpal and of PulseAudio's protocol.
//!
//! Opening or dropping a stream can hang for as long as a sound server is frozen, so each stream
//! lives on a thread of its own that nobody waits for.

mod capture;
mod cpal_host;
mod microphone;
mod playback;
#[cfg(target_os = "linux")]
mod pulse;
mod ring;
mod sample_clock;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

pub use self::microphone::Microphone;
use self::playback::Playback;
use crate::front_end::audio::Clip;
use crate::live::{InputStatus, SoundSystem};
use crate::{Error, Result};

const LISTING_PATIENCE: Duration = Duration::from_secs(5);
/// A frozen server, a suspended source or a suspended program gives neither sound nor an error.
const LONGEST_GAP: Duration = Duration::from_millis(1500);
const NOT_CONNECTED: &str = "it is not connected";
const NO_ANSWER: &str = "the sound system does not answer";

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Input {
    /// Stays the same between runs.
    pub id: String,
    pub name: String,
    pub default: bool,
}

/// The devices that can be recorded from. Takes a few seconds to fail if the sound system is frozen.
pub fn inputs() -> Result<Vec<Input>> {
    let (answer, listed) = mpsc::channel();
    thread::spawn(move || answer.send(list_inputs()));
    listed.recv_timeout(LISTING_PATIENCE).map_err(|_| Error::Device(NO_ANSWER.into()))?
}

fn list_inputs() -> Result<Vec<Input>> {
    #[cfg(target_os = "linux")]
    if let Some(socket) = pulse::socket() {
        return pulse::Server::greet(socket)?.inputs();
    }
    cpal_host::inputs()
}

fn is_id(text: &str) -> bool {
    #[cfg(target_os = "linux")]
    if text.starts_with(pulse::ID_PREFIX) {
        return true;
    }
    cpal_host::is_id(text)
}

/// The input with this id or name, or the only one whose name holds this text. An id need not be
/// connected yet.
pub fn find_input(wanted: &str) -> Result<Input> {
    let inputs = inputs()?;
    let exact = inputs.iter().find(|input| input.id == wanted || input.name == wanted);
    let like: Vec<&Input> =
        inputs.iter().filter(|input| input.name.to_lowercase().contains(&wanted.to_lowercase())).collect();
    match (exact, &like[..]) {
        (Some(input), _) | (None, &[input]) => Ok(input.clone()),
        (None, []) if is_id(wanted) => Ok(Input { id: wanted.into(), name: wanted.into(), default: false }),
        (None, []) => {
            Err(Error::Device(format!("there is no microphone “{wanted}”; `warpword devices` lists them")))
        }
        (None, _) => {
            Err(Error::Device(format!("“{wanted}” fits several microphones; `warpword devices` lists them")))
        }
    }
}

/// The computer's microphone and loudspeaker.
pub struct Devices {
    input: Option<String>,
    /// None while it is not needed.
    microphone: Option<Microphone>,
    playback: Option<Playback>,
}

impl Devices {
    /// With the input of this id, or the default one.
    pub fn new(input: Option<String>) -> Self {
        Self { input, microphone: None, playback: None }
    }
}

impl SoundSystem for Devices {
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        self.microphone.get_or_insert_with(|| Microphone::new(self.input.clone())).poll(samples)
    }

    fn take_loss(&mut self) -> Option<Duration> {
        self.microphone.as_mut()?.take_loss()
    }

    fn close_input(&mut self) {
        self.microphone = None;
    }

    fn select_input(&mut self, id: Option<String>) {
        (self.input, self.microphone) = (id, None);
    }

    fn play(&mut self, clip: Clip) {
        self.playback = Some(Playback::start(clip));
    }

    fn is_playing(&mut self) -> Result<bool> {
        let Some(outcome) = self.playback.as_ref().map(Playback::outcome) else { return Ok(false) };
        let Some(outcome) = outcome else { return Ok(true) };
        self.playback = None;
        outcome.map(|()| false)
    }
}
