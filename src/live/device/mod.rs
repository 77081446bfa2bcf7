//! Microphones and loudspeakers: the only user of cpal.
//!
//! Opening or dropping a stream can hang for as long as a sound server is frozen, so each stream
//! lives on a thread of its own that nobody waits for.

mod capture;
mod microphone;
mod playback;

use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait};

pub use self::microphone::Microphone;
use self::playback::Playback;
use crate::front_end::audio::Clip;
use crate::live::{InputStatus, SoundSystem};
use crate::{Error, Result};

const LISTING_PATIENCE: Duration = Duration::from_secs(5);
const NO_ANSWER: &str = "the sound system does not answer";

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Input {
    /// Stays the same between runs.
    pub id: String,
    pub name: String,
    pub default: bool,
}

impl From<cpal::Error> for Error {
    fn from(error: cpal::Error) -> Self {
        Self::Device(error.to_string())
    }
}

/// The sound system that is there now. Waits for as long as its server is frozen.
fn host() -> Arc<cpal::Host> {
    // A connection to PulseAudio is kept while it works: one that is dropped often stays open, and
    // the server has only so many for all programs.
    static LAST: Mutex<Option<Arc<cpal::Host>>> = Mutex::new(None);
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    // ALSA would print eight lines on standard error at each failed attempt, beside the error it returns.
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();
    let kept = last().clone();
    kept.filter(|host| is_pulse_audio(host) && host.devices().is_ok()).unwrap_or_else(|| {
        let host = Arc::new(cpal::default_host());
        last().insert(host).clone()
    })
}

fn is_pulse_audio(host: &cpal::Host) -> bool {
    host.id().to_string() == "pulseaudio"
}

fn name_of(device: &cpal::Device) -> Result<String> {
    Ok(device.description()?.name().to_owned())
}

/// The devices that can be recorded from. Takes a few seconds to fail if the sound system is frozen.
pub fn inputs() -> Result<Vec<Input>> {
    let (answer, listed) = mpsc::channel();
    thread::spawn(move || answer.send(list_inputs()));
    listed.recv_timeout(LISTING_PATIENCE).map_err(|_| Error::Device(NO_ANSWER.into()))?
}

fn list_inputs() -> Result<Vec<Input>> {
    let host = host();
    let default = host.default_input_device().and_then(|device| device.id().ok());
    let describe = |device: cpal::Device| {
        let id = device.id()?;
        Ok(Input { default: default.as_ref() == Some(&id), id: id.to_string(), name: name_of(&device)? })
    };
    host.input_devices()?.map(describe).collect()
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
        (None, []) if wanted.parse::<cpal::DeviceId>().is_ok() => {
            Ok(Input { id: wanted.into(), name: wanted.into(), default: false })
        }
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
    microphone: Microphone,
    playback: Option<Playback>,
}

impl Devices {
    /// Starts opening the input with this id, or the default one.
    pub fn new(input: Option<String>) -> Self {
        Self { microphone: Microphone::new(input), playback: None }
    }
}

impl SoundSystem for Devices {
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        self.microphone.poll(samples)
    }

    fn select_input(&mut self, id: Option<String>) {
        self.microphone = Microphone::new(id);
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

/// Calls a function that is generic over the sample type with the type of a `SampleFormat`.
macro_rules! with_sample_type {
    ($format:expr, $function:ident($($argument:expr),*)) => {
        $crate::live::device::with_sample_type!(@cases $format, $function, ($($argument),*),
            I8 i8, U8 u8, I16 i16, U16 u16, I24 cpal::I24, U24 cpal::U24, I32 i32, U32 u32, F32 f32, F64 f64)
    };
    (@cases $format:expr, $function:ident, $arguments:tt, $($name:ident $type:ty),*) => {
        match $format {
            $(cpal::SampleFormat::$name => $function::<$type> $arguments,)*
            other => Err($crate::Error::Device(format!("the device's samples are {other}, which warpword does not take"))),
        }
    };
}
use with_sample_type;
