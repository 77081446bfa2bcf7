//! The worker thread that feeds a session from a microphone. It takes commands and sends events; the window
//! and the command line are its clients.

mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use self::worker::Worker;
use super::SoundSystem;
use super::session::{Event, Mode, Session, Setup};
use crate::front_end::audio::Clip;
use crate::{Method, Progress, Result, Vocabulary};

pub type Edit = Box<dyn FnOnce(&mut Vocabulary) -> Result<()> + Send>;

pub enum Command {
    /// What is being said is still heard to its end by the mode before.
    SetMode(Mode),
    /// Forgets what is being said.
    Discard,
    /// Ends a pause that a word began.
    Resume,
    SetMethod(Method),
    /// Goes on with another vocabulary.
    Open {
        vocabulary: Vocabulary,
        starter_may_stand_in: bool,
    },
    /// Has the microphone open for this long, for its level or for a word that may be coming.
    KeepOpen(Duration),
    SelectInput(Option<String>),
    /// Changes the user's vocabulary.
    Edit(Edit),
    /// The microphone is not heard while this plays.
    Play(Clip),
    /// Recognizes a clip that did not come from the microphone.
    Recognize(Arc<[f32]>),
}

/// Dropping it saves a take that is under way, acts on no further word, and ends the thread.
pub struct Engine {
    running: Option<(Sender<Command>, JoinHandle<()>)>,
    progress: Arc<Progress>,
}

impl Engine {
    /// `report` is called on other threads.
    pub fn start(
        setup: Setup,
        sound: impl SoundSystem + 'static,
        report: impl Fn(Event) + Send + Sync + 'static,
    ) -> Self {
        let ((commands, inbox), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let shared = progress.clone();
        let thread = thread::spawn(move || {
            Worker::new(Session::new(setup, report, shared), Box::new(sound)).run(&inbox)
        });
        Self { running: Some((commands, thread)), progress }
    }

    /// How many takes have been read, of the vocabulary that was last opened.
    pub fn takes_read(&self) -> (usize, usize) {
        self.progress.steps()
    }

    pub fn send(&self, command: Command) {
        if let Some((commands, _)) = &self.running {
            commands.send(command).ok();
        }
    }

    pub fn edit(&self, edit: impl FnOnce(&mut Vocabulary) -> Result<()> + Send + 'static) {
        self.send(Command::Edit(Box::new(edit)));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.running.take() {
            self.progress.cancel();
            drop(commands);
            thread.join().ok();
        }
    }
}
