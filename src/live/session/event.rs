//! What a session tells its client.

use std::sync::Arc;

use super::monitor::{MicrophoneProblem, QUIETEST_DB};
use crate::dialogue::{ListeningState, Response};
use crate::front_end::BANDS;
use crate::live::InputStatus;
use crate::recognizer::Take;
use crate::{Detection, Error, Recognition, Recognizer, Vocabulary};

pub enum Event {
    Input(InputStatus),
    /// Sent when it changes.
    Status(Status),
    /// Times count from 0 again.
    NewStream,
    /// The power in each mel band, for the stream's next frames.
    Spectrum(Vec<[f32; BANDS]>),
    /// The user's vocabulary, and the recognizer, which may have the starter one in its place.
    Vocabulary {
        own: Vocabulary,
        recognizer: Arc<Recognizer>,
    },

    Detected(Detection, Response),
    Recognized(Recognition),
    TakeSaved {
        label: String,
        take: Take,
    },
    /// Something that the user should know, though nothing has failed.
    Notice(String),
    Problem(Error),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// The microphone's recent peak, in steps that can be seen.
    pub peak_db: f32,
    pub speech: bool,
    pub problem: Option<MicrophoneProblem>,
    pub state: ListeningState,
}

impl Default for Status {
    fn default() -> Self {
        Self { peak_db: QUIETEST_DB, speech: false, problem: None, state: ListeningState::Ready }
    }
}
