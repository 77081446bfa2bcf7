//! ALSA, CoreAudio and WASAPI, through cpal.

use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, FromSample, SizedSample, StreamConfig};

use super::capture::{BLOCKS_A_SECOND, Opening};
use super::ring::RingWriter;
use super::{Input, NOT_CONNECTED};
use crate::front_end::Resampler;
use crate::front_end::audio::{Clip, SAMPLE_RATE_HZ};
use crate::{Error, Result};

const WATCH_EVERY: Duration = Duration::from_millis(300);

impl From<cpal::Error> for Error {
    fn from(error: cpal::Error) -> Self {
        Self::Device(error.to_string())
    }
}

/// Calls a function that is generic over the sample type with the type of a `SampleFormat`.
macro_rules! with_sample_type {
    ($format:expr, $function:ident($($argument:expr),*)) => {
        with_sample_type!(@cases $format, $function, ($($argument),*),
            I8 i8, U8 u8, I16 i16, U16 u16, I24 cpal::I24, U24 cpal::U24, I32 i32, U32 u32, F32 f32, F64 f64)
    };
    (@cases $format:expr, $function:ident, $arguments:tt, $($name:ident $type:ty),*) => {
        match $format {
            $(cpal::SampleFormat::$name => $function::<$type> $arguments,)*
            other => Err($crate::Error::Device(format!("the device's samples are {other}, which warpword does not take"))),
        }
    };
}

fn host() -> cpal::Host {
    // ALSA would print eight lines on standard error at each failed attempt, beside the error it returns.
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();
    cpal::default_host()
}

fn name_of(device: &cpal::Device) -> Result<String> {
    Ok(device.description()?.name().to_owned())
}

pub fn is_id(text: &str) -> bool {
    text.parse::<cpal::DeviceId>().is_ok()
}

pub fn inputs() -> Result<Vec<Input>> {
    let host = host();
    let default = host.default_input_device().and_then(|device| device.id().ok());
    let describe = |device: cpal::Device| {
        let id = device.id()?;
        Ok(Input { default: default.as_ref() == Some(&id), id: id.to_string(), name: name_of(&device)? })
    };
    host.input_devices()?.map(describe).collect()
}

/// Records until the capture is dropped or fails, or `is_superseded` says so.
pub fn record(id: Option<&str>, opening: &mut Opening, is_superseded: impl Fn() -> bool) -> Result<()> {
    let device = match id {
        Some(id) => id.parse().ok().and_then(|id| host().device_by_id(&id)),
        None => host().default_input_device(),
    };
    let device = device.ok_or_else(|| Error::Device(NOT_CONNECTED.into()))?;
    let supported = device.default_input_config()?;
    let (rate_hz, channels) = (supported.sample_rate(), usize::from(supported.channels()));
    let build = |buffer_size| {
        let (capture, ring) = opening.prepare(name_of(&device)?, rate_hz, channels)?;
        let config = StreamConfig { buffer_size, ..supported.config() };
        Ok::<_, Error>((
            capture,
            with_sample_type!(supported.sample_format(), input_stream(&device, config, ring))?,
        ))
    };
    let (capture, stream) =
        build(BufferSize::Fixed(rate_hz / BLOCKS_A_SECOND)).or_else(|_| build(BufferSize::Default))?;
    stream.play()?;
    // Opening can take long, so the first look comes before any sample is delivered.
    if !is_superseded() {
        opening.deliver(capture);
    }
    while opening.is_wanted() {
        if is_superseded() {
            return Err(Error::Device("a sound server has started".into()));
        }
        std::thread::sleep(WATCH_EVERY);
    }
    Ok(())
}

fn input_stream<T>(device: &cpal::Device, config: StreamConfig, mut ring: RingWriter) -> Result<cpal::Stream>
where
    T: SizedSample,
    f32: FromSample<T>,
{
    let health = ring.health();
    let on_data = move |block: &[T], _: &cpal::InputCallbackInfo| {
        ring.write(block.iter().map(|sample| sample.to_sample()))
    };
    let on_error = move |error: cpal::Error| match error.kind() {
        // Its length is not told.
        ErrorKind::Xrun => health.lose(Duration::from_millis(1)),
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => health.fail(error.to_string()),
    };
    Ok(device.build_input_stream(config, on_data, on_error, None)?)
}

/// The clip plays for as long as the stream is kept.
pub fn play(clip: &Clip) -> Result<cpal::Stream> {
    let device = host().default_output_device();
    let device = device.ok_or_else(|| Error::Device("there is no loudspeaker to play through".into()))?;
    let supported = device.default_output_config()?;
    let mut resampled = [Vec::new(), Vec::new()];
    for (samples, resampled) in clip.0.iter().zip(&mut resampled) {
        let mut resampler = Resampler::new(SAMPLE_RATE_HZ, supported.sample_rate())?;
        resampler.push(samples.iter().copied(), resampled);
        resampler.finish(resampled);
    }
    let build = |buffer_size| {
        let config = StreamConfig { buffer_size, ..supported.config() };
        with_sample_type!(supported.sample_format(), output_stream(&device, config, resampled.clone()))
    };
    let stream =
        build(BufferSize::Fixed(supported.sample_rate() / 25)).or_else(|_| build(BufferSize::Default))?;
    stream.play()?;
    Ok(stream)
}

fn output_stream<T>(device: &cpal::Device, config: StreamConfig, sides: [Vec<f32>; 2]) -> Result<cpal::Stream>
where
    T: SizedSample + FromSample<f32>,
{
    let (channels, mut sides) = (usize::from(config.channels), sides.map(Vec::into_iter));
    let on_data = move |block: &mut [T], _: &cpal::OutputCallbackInfo| {
        for frame in block.chunks_mut(channels) {
            let [left, right] = sides.each_mut().map(|side| side.next().unwrap_or(0.0).clamp(-1.0, 0.9999));
            frame.fill(T::from_sample(left.midpoint(right)));
            if let [first, second, ..] = frame {
                (*first, *second) = (T::from_sample(left), T::from_sample(right));
            }
        }
    };
    Ok(device.build_output_stream(config, on_data, |_| {}, None)?)
}
