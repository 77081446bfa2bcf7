//! One capture stream, from opening it to its failure.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::cpal_host;
use super::ring::{Health, RingReader, RingWriter, ring};
use crate::front_end::Converter;
use crate::{Error, Result};

/// What is asked for. PulseAudio's own choice is blocks of about 280 ms.
pub const BLOCKS_A_SECOND: u32 = 50;

/// Dropping it closes the stream.
pub struct Capture {
    pub name: String,
    ring: RingReader,
    converter: Converter,
}

/// The stream's side of a capture.
pub struct Opening {
    /// Taken when the capture is delivered.
    answer: Option<Sender<Result<Capture>>>,
    health: Arc<Health>,
}

impl Opening {
    pub fn prepare(&self, name: String, rate_hz: u32, channels: usize) -> Result<(Capture, RingWriter)> {
        let converter = Converter::new(rate_hz, channels)?;
        let (writer, ring) = ring(rate_hz as usize * channels, self.health.clone());
        Ok((Capture { name, ring, converter }, writer))
    }

    pub fn deliver(&mut self, capture: Capture) {
        self.answer.take().and_then(|answer| answer.send(Ok(capture)).ok());
    }

    pub fn is_wanted(&self) -> bool {
        self.health.failure().is_none()
    }
}

impl Capture {
    /// Opens the input with this id, or the default one, on a thread that then keeps the stream.
    pub fn open(id: Option<String>) -> Receiver<Result<Self>> {
        let (answer, opened) = mpsc::channel();
        thread::spawn(move || {
            let mut opening = Opening { answer: Some(answer), health: Arc::default() };
            match (record(id.as_deref(), &mut opening), opening.answer) {
                (Err(error), Some(answer)) => drop(answer.send(Err(error))),
                (Err(error), None) => opening.health.fail(error.to_string()),
                (Ok(()), _) => {}
            }
        });
        opened
    }

    /// Appends what has arrived, as 16 kHz mono. Gives whether anything had, and how much was lost after it.
    pub fn read(&mut self, samples: &mut Vec<f32>) -> Result<(bool, Option<Duration>)> {
        // What came before a failure is still delivered, since it may complete a take.
        let (failure, mut any) = (self.ring.health.failure().cloned(), false);
        let lost = self.ring.read(|arrived| {
            any = true;
            self.converter.push(arrived, samples);
        });
        failure.filter(|_| !any).map_or(Ok((any, lost)), |cause| Err(Error::Device(cause)))
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.ring.health.fail("it was closed".into());
    }
}

#[cfg(target_os = "linux")]
fn record(id: Option<&str>, opening: &mut Opening) -> Result<()> {
    use super::pulse;
    match pulse::socket().filter(|_| id.is_none_or(|id| id.starts_with(pulse::ID_PREFIX))) {
        Some(socket) => pulse::Server::greet(socket)?.record(id, opening),
        // ALSA's default may lead to a server that has come back, and could not be watched through it.
        None => cpal_host::record(id, opening, || id.is_none() && pulse::socket().is_some()),
    }
}

#[cfg(not(target_os = "linux"))]
fn record(id: Option<&str>, opening: &mut Opening) -> Result<()> {
    cpal_host::record(id, opening, || false)
}
