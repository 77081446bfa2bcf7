//! One capture stream, from opening it to its failure.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, SystemTime};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SizedSample, StreamConfig};

use super::{is_pulse_audio, name_of, with_sample_type};
use crate::front_end::Converter;
use crate::{Error, Result};

/// Covers the worker being busy, as when it rebuilds templates.
const RING_SECONDS: usize = 10;
/// PulseAudio's own choice is blocks of about 280 ms.
const BLOCKS_A_SECOND: u32 = 50;
const WATCH_EVERY: Duration = Duration::from_millis(300);

/// A frozen server, a suspended source or a suspended program gives neither sound nor an error.
pub const LONGEST_GAP: Duration = Duration::from_millis(1500);

pub struct Capture {
    pub name: String,
    ring: rtrb::Consumer<f32>,
    converter: Converter,
    failure: Arc<OnceLock<cpal::Error>>,
    /// Dropping this ends the stream's thread.
    _keep_open: Sender<()>,
}

impl Capture {
    /// Opens the input with this id, or the default one, on a thread that then keeps the stream.
    pub fn open(id: Option<String>) -> Receiver<Result<Self>> {
        let (answer, opened) = mpsc::channel();
        thread::spawn(move || {
            let (keep_open, closed) = mpsc::channel();
            let (capture, _stream, is_in_order) = match Self::start(id, keep_open) {
                Ok(started) => started,
                Err(error) => return drop(answer.send(Err(error))),
            };
            // Opening can take long, and a failure found now keeps every sample from being read.
            is_in_order();
            answer.send(Ok(capture)).ok();
            while closed.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) && is_in_order() {}
        });
        opened
    }

    /// Gives the stream, and a check to run now and then that it still hears the right device.
    fn start(id: Option<String>, keep_open: Sender<()>) -> Result<(Self, cpal::Stream, impl Fn() -> bool)> {
        let host = super::host();
        let device = wanted(&host, id.as_deref())?;
        let supported = device.default_input_config()?;
        let (rate_hz, channels) = (supported.sample_rate(), usize::from(supported.channels()));
        let converter = Converter::new(rate_hz, channels)?;
        let failure = Arc::new(OnceLock::new());
        let build = |buffer_size| {
            let (producer, ring) = rtrb::RingBuffer::new(RING_SECONDS * rate_hz as usize * channels);
            let config = StreamConfig { buffer_size, ..supported.config() };
            let stream = with_sample_type!(
                supported.sample_format(),
                build_stream(&device, config, producer, failure.clone())
            )?;
            Ok::<_, Error>((stream, ring))
        };
        let (stream, ring) =
            build(BufferSize::Fixed(rate_hz / BLOCKS_A_SECOND)).or_else(|_| build(BufferSize::Default))?;
        stream.play()?;
        let capture = Self {
            name: name_of(&device)?,
            ring,
            converter,
            failure: failure.clone(),
            _keep_open: keep_open,
        };
        let is_in_order = move || {
            if !is_still_wanted(&host, id.as_deref(), &device) {
                let cause = "it was unplugged, or another was chosen";
                failure.set(cpal::Error::with_message(ErrorKind::DeviceNotAvailable, cause)).ok();
            }
            failure.get().is_none()
        };
        Ok((capture, stream, is_in_order))
    }

    /// Appends what has arrived, as 16 kHz mono, and says whether anything had.
    pub fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool> {
        if let Some(error) = self.failure.get() {
            return Err(Error::Device(error.to_string()));
        }
        let arrived = self.ring.read_chunk(self.ring.slots()).expect("that many have arrived");
        let (first, second) = arrived.as_slices();
        self.converter.push(first, samples);
        self.converter.push(second, samples);
        let any = !arrived.is_empty();
        arrived.commit_all();
        Ok(any)
    }
}

/// PulseAudio moves a stream to another source without a word. ALSA cannot list a device that is in
/// use, but its default may lead to a PulseAudio that was away, and then could not be watched.
fn is_still_wanted(host: &cpal::Host, id: Option<&str>, opened: &cpal::Device) -> bool {
    if is_pulse_audio(host) {
        wanted(host, id).is_ok_and(|now| now == *opened)
    } else {
        id.is_some() || super::host().id() == host.id()
    }
}

fn wanted(host: &cpal::Host, id: Option<&str>) -> Result<cpal::Device> {
    let device = match id {
        Some(id) => id.parse().ok().and_then(|id| host.device_by_id(&id)),
        // With no microphone left, the default falls to whatever the loudspeakers play.
        None => host
            .default_input_device()
            .filter(|device| device.id().is_ok_and(|id| !id.to_string().ends_with(".monitor"))),
    };
    device.ok_or_else(|| Error::Device("it is not connected".into()))
}

fn build_stream<T>(
    device: &cpal::Device,
    config: StreamConfig,
    mut ring: rtrb::Producer<f32>,
    failure: Arc<OnceLock<cpal::Error>>,
) -> Result<cpal::Stream>
where
    T: SizedSample,
    f32: FromSample<T>,
{
    // The wall clock, which also runs while the computer sleeps.
    let (mut last_block, interrupted) = (None::<SystemTime>, failure.clone());
    let on_data = move |block: &[T], _: &cpal::InputCallbackInfo| {
        let gap = last_block.replace(SystemTime::now()).and_then(|last| last.elapsed().ok());
        if gap > Some(LONGEST_GAP) {
            // What the sound system has kept meanwhile is stale.
            interrupted
                .set(cpal::Error::with_message(ErrorKind::StreamInvalidated, "its sound was interrupted"))
                .ok();
        }
        // A block that does not fit is dropped whole: the callback must never wait.
        if let (None, Ok(room)) = (interrupted.get(), ring.write_chunk_uninit(block.len())) {
            room.fill_from_iter(block.iter().map(|sample| sample.to_sample()));
        }
    };
    let on_error = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            failure.set(error).ok();
        }
    };
    Ok(device.build_input_stream(config, on_data, on_error, None)?)
}
