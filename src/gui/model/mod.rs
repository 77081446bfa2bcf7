//! What the engine last reported, and what the user is in the middle of.

mod history;
mod lesson;
mod settings;
mod study;
mod transfer;
mod undo;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::{self, mutex::Mutex};

pub use self::history::{Entry, History, Spectrum};
pub use self::lesson::{Assignment, Lesson};
pub use self::settings::{Colours, Settings};
pub use self::study::{Sound, Topic};
use self::transfer::Continuation;
use super::Start;
use super::chooser::Chooser;
use super::task::Task;
use crate::front_end::audio::Clip;
use crate::live::engine::{Command, Engine};
use crate::live::session::{Event, Mode, Setup, Status};
use crate::live::{InputStatus, SoundSystem};
use crate::recognizer::recorder::Recorder;
use crate::store::Home;
use crate::{Method, Recognizer, Vocabulary};

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Vocabulary,
    Recognize,
    Alignment,
    Health,
}

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
}

pub struct Model {
    ctx: egui::Context,
    pub engine: Engine,
    events: Receiver<Event>,
    mode_sent: Mode,
    pub home: Home,
    chooser: Chooser,
    pub settings: Settings,
    pub tab: Tab,

    /// The user's words, which may be none.
    pub own: Vocabulary,
    pub method: Method,
    /// None while the engine reads the vocabulary.
    pub recognizer: Option<Arc<Recognizer>>,
    /// The words whose actions await the user's approval.
    pub unapproved: Vec<String>,
    /// The word on show.
    pub selected: Option<String>,
    pub lesson: Option<Lesson>,

    pub input: InputStatus,
    pub status: Status,
    pub talk_button_held: bool,
    pub spectrum: Arc<Mutex<Spectrum>>,
    pub history: History,
    /// The result on show under Recognize.
    pub shown: Option<Arc<Entry>>,
    pub demos_played: usize,

    /// What is on show under Alignment: a result with one of its candidates, or two sounds.
    pub topic: Topic,
    pub studied: Option<(Arc<Entry>, usize)>,
    pub compared: [Option<Sound>; 2],

    /// Stays until it is dismissed, or something else is done.
    pub notice: Option<Notice>,
    pub jobs: Vec<(&'static str, Option<Task<Continuation>>)>,
    pub loose_files: Vec<PathBuf>,
}

impl Model {
    pub fn new(ctx: &egui::Context, start: Start, sound: impl SoundSystem + 'static) -> Self {
        let Start { home, vocabulary, method, chooser } = start;
        let settings: Settings = home.settings();
        let method = method.unwrap_or_else(|| settings.method.clone());
        let ((report, events), spectrum) = (mpsc::channel(), Arc::<Mutex<Spectrum>>::default());
        let (window, live) = (ctx.clone(), spectrum.clone());
        let report = move |event| {
            if matches!(event, Event::NewStream) {
                *live.lock() = Spectrum::default();
            }
            let worth_waking = match event {
                Event::Spectrum(frames) => live.lock().push(frames),
                event => report.send(event).is_ok(),
            };
            if worth_waking {
                window.request_repaint();
            }
        };
        let setup = Setup {
            vocabulary: vocabulary.clone(),
            starter_may_stand_in: vocabulary.path() == Some(&home.own_vocabulary()),
            method: method.clone(),
            actions: Some(home.clone()),
        };
        Self {
            ctx: ctx.clone(),
            engine: Engine::start(setup, sound, report),
            events,
            mode_sent: Mode::Idle,
            home,
            chooser,
            settings,
            tab: Tab::Recognize,
            own: vocabulary,
            method,
            recognizer: None,
            unapproved: Vec::new(),
            selected: None,
            lesson: None,
            input: InputStatus::Closed,
            status: Status::default(),
            talk_button_held: false,
            spectrum,
            history: History::default(),
            shown: None,
            demos_played: 0,
            topic: Topic::Result,
            studied: None,
            compared: [None, None],
            notice: None,
            jobs: Vec::new(),
            loose_files: Vec::new(),
        }
    }

    pub fn catch_up(&mut self) {
        loop {
            match self.events.try_recv() {
                Ok(event) => self.take_in(event),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    (self.settings.listening, self.lesson) = (false, None);
                    break self.complain(
                        "A fault has stopped warpword. Your takes are safe; please start it again.",
                    );
                }
            }
        }
        self.finish_jobs();
        self.send_mode();
    }

    fn take_in(&mut self, event: Event) {
        let (recognition, response, seconds) = match event {
            Event::Input(status) => return self.input = status,
            Event::Status(status) => return self.status = status,
            Event::NewStream => return self.history.marks.clear(),
            Event::Spectrum(_) => return,
            // The last report about one vocabulary may come after another was opened.
            Event::Vocabulary { own, .. } if own.path() != self.own.path() => return,
            Event::Vocabulary { own, recognizer } => {
                // A notice would hide the offer to undo.
                self.notice.take_if(|_| {
                    own.undoable().map(|done| done.time) > self.own.undoable().map(|done| done.time)
                });
                if let Some(fault) = recognizer.unusable_phrases().first() {
                    self.complain(fault);
                }
                (self.own, self.recognizer) = (own, Some(recognizer));
                return self.check_approvals();
            }
            Event::TakeSaved { label, take } => return self.count_take(&label, take),
            Event::Problem(error) => return self.complain(error),
            Event::Notice(text) => return self.inform(text),
            Event::Detected(heard, response) => (heard.recognition, response, Some(heard.start..heard.end)),
            Event::Recognized(recognition) => (recognition, Default::default(), None),
        };
        let Some(recognizer) = &self.recognizer else { return };
        // A new utterance must not pull away the alignment that is being studied.
        let undisturbed = self.tab == Tab::Alignment && self.studied.is_some() && seconds.is_some();
        let vocabulary = self.own.path().filter(|_| !recognizer.is_starter()).map(Into::into);
        let entry =
            Entry { response, vocabulary, ..Entry::new("What was heard".into(), recognition, recognizer) };
        let entry = self.history.add(entry, seconds);
        if !undisturbed {
            self.studied = Some((entry.clone(), 0));
        }
        self.shown = Some(entry);
    }

    pub fn check_approvals(&mut self) {
        self.unapproved =
            self.home.unapproved(&self.own).into_iter().map(|word| word.label.clone()).collect();
    }

    pub fn toggle_listening(&mut self) {
        self.settings.listening ^= true;
        if self.settings.listening {
            self.engine.send(Command::Resume);
        }
    }

    pub fn is_listening(&self) -> bool {
        self.lesson.is_none() && (self.settings.listening || self.talk_button_held)
    }

    /// Tells the engine what to do with the microphone.
    pub fn send_mode(&mut self) {
        let pause_ms =
            if self.settings.patient { Recorder::LONGEST_PAUSE_MS } else { Recorder::DEFAULT_PAUSE_MS };
        let mode = match self.lesson.as_ref().map(|lesson| lesson.queue[0].clone()) {
            Some(Assignment { label, ignored, .. }) => Mode::Record { label, ignored, pause_ms },
            None if self.is_listening() => Mode::Listen { spectrum: true },
            None => Mode::Idle,
        };
        if mode != self.mode_sent {
            self.engine.send(Command::SetMode(mode.clone()));
            self.mode_sent = mode;
        }
    }

    /// Nothing is recorded out of sight.
    pub fn open(&mut self, tab: Tab) {
        if tab != self.tab {
            (self.tab, self.lesson, self.talk_button_held) = (tab, None, false);
        }
    }

    pub fn open_vocabulary(&mut self, vocabulary: Vocabulary) {
        (self.lesson, self.selected, self.recognizer, self.notice) = (None, None, None, None);
        self.send_mode();
        self.settings.vocabulary =
            vocabulary.path().filter(|path| *path != self.home.own_vocabulary()).map(Into::into);
        self.own = vocabulary.clone();
        self.engine
            .send(Command::Open { vocabulary, starter_may_stand_in: self.settings.vocabulary.is_none() });
    }

    pub fn set_method(&mut self, method: Method) {
        if method != self.method {
            (self.settings.method, self.method) = (method.clone(), method.clone());
            (self.recognizer, self.lesson) = (None, None);
            self.engine.send(Command::SetMethod(method));
        }
    }

    pub fn complain(&mut self, problem: impl ToString) {
        self.notice = Some(Notice { text: problem.to_string(), is_problem: true });
    }

    pub fn inform(&mut self, text: impl ToString) {
        self.notice = Some(Notice { text: text.to_string(), is_problem: false });
    }

    pub fn play(&self, samples: &[f32]) {
        self.engine.send(Command::Play(Clip::mono(samples)));
    }

    /// Says what is going on, for whoever sees only the task bar.
    pub fn title(&self) -> String {
        let last_word = self.history.marks.front().and_then(|(_, entry)| entry.word());
        match (self.lesson.as_ref().map(|lesson| &lesson.queue[0]), last_word) {
            _ if matches!(self.input, InputStatus::Failed(_)) && self.mode_sent != Mode::Idle => {
                "warpword: no microphone".into()
            }
            (Some(Assignment { label, saved, wanted, .. }), _) => {
                format!("warpword: recording {label}, take {} of {wanted}", saved + 1)
            }
            (None, Some(word)) if self.settings.listening => format!("warpword: heard {word}"),
            (None, None) if self.settings.listening => "warpword: listening".into(),
            _ => "warpword".into(),
        }
    }
}
