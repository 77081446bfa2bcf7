//! Keeps a microphone open: notices when it fails, and opens it again when it is back.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::{LONGEST_GAP, NO_ANSWER};
use crate::Result;
use crate::live::InputStatus;

const RETRY_AFTER: Duration = Duration::from_secs(1);
const FIRST_PATIENCE: Duration = Duration::from_secs(4);

enum State {
    Opening(Receiver<Result<Capture>>),
    Open(Box<Capture>),
    Closed,
}

/// A microphone that is opened in the background, and again whenever it has been lost.
pub struct Microphone {
    id: Option<String>,
    state: State,
    /// When the state began, or sound last arrived.
    since: Instant,
    /// How long an attempt to open may hang. Each one given up keeps its thread, so this doubles.
    patience: Duration,
    status: InputStatus,
    lost: Option<Duration>,
}

impl Microphone {
    /// Starts opening the input with this id, as `warpword devices` shows it, or the default one.
    pub fn new(id: Option<String>) -> Self {
        Self {
            state: State::Opening(Capture::open(id.clone())),
            id,
            since: Instant::now(),
            patience: FIRST_PATIENCE,
            status: InputStatus::Opening,
            lost: None,
        }
    }

    /// Appends what has been captured, as 16 kHz mono. Never waits.
    pub fn poll(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        let waited = self.since.elapsed();
        match &mut self.state {
            State::Opening(opened) => match opened.try_recv() {
                Ok(Ok(capture)) => {
                    self.patience = FIRST_PATIENCE;
                    self.enter(State::Open(Box::new(capture)));
                }
                Ok(Err(error)) => self.fail(error.to_string()),
                Err(TryRecvError::Disconnected) => self.fail("it could not be opened".into()),
                Err(TryRecvError::Empty) if waited > self.patience => {
                    self.patience *= 2;
                    self.enter(State::Closed);
                }
                Err(TryRecvError::Empty) if waited > LONGEST_GAP => {
                    self.status = InputStatus::Failed(NO_ANSWER.into());
                }
                Err(TryRecvError::Empty) => {}
            },
            State::Open(capture) => match capture.read(samples) {
                Ok((false, None)) if waited > LONGEST_GAP => self.fail("it has stopped sending sound".into()),
                Ok((false, None)) => {}
                Ok((_, lost)) => {
                    (self.since, self.status) = (Instant::now(), InputStatus::Open(capture.name.clone()));
                    self.lost = self.lost.into_iter().chain(lost).reduce(|sum, more| sum + more);
                }
                Err(error) => self.fail(error.to_string()),
            },
            State::Closed if waited > RETRY_AFTER => {
                self.enter(State::Opening(Capture::open(self.id.clone())))
            }
            State::Closed => {}
        }
        self.status.clone()
    }

    /// How much sound has been lost since this was last asked. Ask after each `poll`: the samples
    /// that come next do not follow on from those before.
    pub fn take_loss(&mut self) -> Option<Duration> {
        self.lost.take()
    }

    fn enter(&mut self, state: State) {
        (self.state, self.since) = (state, Instant::now());
    }

    fn fail(&mut self, cause: String) {
        self.status = InputStatus::Failed(cause);
        self.enter(State::Closed);
    }
}
