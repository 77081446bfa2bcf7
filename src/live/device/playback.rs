//! Plays one clip through the default loudspeaker.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::cpal_host;
use crate::front_end::audio::Clip;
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
        thread::spawn(move || end.send(play(&clip, length, &stopped)));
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

fn play(clip: &Clip, length: Duration, stopped: &Receiver<()>) -> Result<()> {
    #[cfg(target_os = "linux")]
    if let Some(socket) = super::pulse::socket() {
        let (server, end) = (super::pulse::Server::greet(socket)?, Instant::now() + length);
        return server
            .play(clip, || Instant::now() < end && stopped.try_recv() == Err(mpsc::TryRecvError::Empty));
    }
    cpal_host::play(clip).map(|_stream| stopped.recv_timeout(length).unwrap_or_default())
}
