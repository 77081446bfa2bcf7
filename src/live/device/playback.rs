//! Plays one clip through the default loudspeaker.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, FromSample, SizedSample, StreamConfig};

use super::with_sample_type;
use crate::front_end::Resampler;
use crate::front_end::audio::{Clip, SAMPLE_RATE_HZ};
use crate::{Error, Result};

/// Time for the end of the clip to get through the sound system's buffers, and to die away in the room.
const DRAIN: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it stops the sound.
pub struct Playback {
    ended: Receiver<Result<()>>,
    deadline: Instant,
    _keep_playing: Sender<()>,
}

impl Playback {
    pub fn start(clip: Clip) -> Self {
        let length = Duration::from_secs_f64(clip.seconds()) + DRAIN;
        let ((keep_playing, stopped), (end, ended)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let played = open(&clip).map(|_stream| stopped.recv_timeout(length).unwrap_or_default());
            end.send(played).ok();
        });
        Self { ended, deadline: Instant::now() + length + PATIENCE, _keep_playing: keep_playing }
    }

    /// None while it plays.
    pub fn outcome(&self) -> Option<Result<()>> {
        let stuck = || {
            (Instant::now() > self.deadline)
                .then(|| Err(Error::Device("the loudspeaker does not answer".into())))
        };
        self.ended.try_recv().ok().or_else(stuck)
    }
}

fn open(clip: &Clip) -> Result<cpal::Stream> {
    let device = super::host().default_output_device();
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
        with_sample_type!(supported.sample_format(), build_stream(&device, config, resampled.clone()))
    };
    let stream =
        build(BufferSize::Fixed(supported.sample_rate() / 25)).or_else(|_| build(BufferSize::Default))?;
    stream.play()?;
    Ok(stream)
}

fn build_stream<T>(device: &cpal::Device, config: StreamConfig, sides: [Vec<f32>; 2]) -> Result<cpal::Stream>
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
