//! Samples in, events out: listening, recording takes, following the vocabulary and acting on words.
//! The window, the microphone commands and `listen --input` all go through this.

mod actor;
mod event;
mod job;
mod monitor;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use self::actor::Actor;
pub use self::event::{Event, Status};
use self::job::{Job, Outcome};
use self::monitor::Monitor;
pub use self::monitor::{MicrophoneProblem, QUIETEST_DB};
use crate::dialogue::ListeningState;
use crate::front_end::audio::{samples_from_ms, seconds_from_samples};
use crate::store::Home;
use crate::store::vocabulary::Watch;
use crate::{Error, Method, Progress, Recognizer, Recording, Result, Vocabulary};

/// People begin to speak as they press a button.
const PRE_ROLL_SAMPLES: usize = samples_from_ms(500);
/// Sound that comes this many seconds late has stalled, as when the computer sleeps.
const STALL_SECONDS: f64 = 1.0;

type Report = Arc<dyn Fn(Event) + Send + Sync>;

pub struct Setup {
    pub vocabulary: Vocabulary,
    /// Whether the starter vocabulary is listened for until this one gets its first take.
    pub starter_may_stand_in: bool,
    pub method: Method,
    /// Where the approved actions are recorded. With None, no action is carried out.
    pub actions: Option<Home>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    Idle,
    Listen {
        /// Whether to send `Event::Spectrum`.
        spectrum: bool,
    },
    /// Every utterance is saved as a take of this word.
    Record {
        label: String,
        ignored: bool,
        pause_ms: usize,
    },
}

/// Dropping it waits for the actions that are queued.
pub struct Session {
    report: Report,
    progress: Arc<Progress>,
    own: Vocabulary,
    starter_stands_in: bool,
    watch: Watch,
    recognizer: Arc<Recognizer>,
    actor: Option<Actor>,
    job: Option<Job>,
    recent: VecDeque<f32>,
    monitor: Monitor,
    /// The dialogue's clock: the seconds of sound so far, and those for which it stalled.
    now: f64,
    last_sound_at: SystemTime,
}

impl Session {
    /// Reads the takes, counting them in `progress`. `report` is also called on other threads.
    pub fn new(
        setup: Setup,
        report: impl Fn(Event) + Send + Sync + 'static,
        progress: Arc<Progress>,
    ) -> Self {
        let (Setup { vocabulary, starter_may_stand_in, method, actions }, report) =
            (setup, Arc::new(report) as Report);
        let mut session = Self {
            actor: actions.map(|home| Actor::new(home, report.clone())),
            report,
            progress,
            own: Vocabulary::in_memory(),
            starter_stands_in: false,
            watch: Watch::default(),
            recognizer: Recognizer::new(Vocabulary::in_memory(), method).into(),
            job: None,
            recent: VecDeque::new(),
            monitor: Monitor::default(),
            now: 0.0,
            last_sound_at: SystemTime::now(),
        };
        session.open(vocabulary, starter_may_stand_in);
        session
    }

    /// Stops, and goes on with another vocabulary.
    pub fn open(&mut self, vocabulary: Vocabulary, starter_may_stand_in: bool) {
        self.stop();
        self.starter_stands_in = starter_may_stand_in && !vocabulary.was_taught();
        (self.own, self.watch) = (vocabulary, Watch::default());
        self.own.take_recovery_note().into_iter().for_each(|note| self.report(Event::Notice(note)));
        if let Some(actor) = &mut self.actor {
            actor.end_attention();
            actor.load_pause(&self.own);
        }
        self.set_method(self.recognizer.method());
    }

    /// Stops, and reads the takes again.
    pub fn set_method(&mut self, method: Method) {
        self.stop();
        self.use_recognizer(Recognizer::with_progress(self.listened_for(), method, &self.progress));
    }

    /// Begins a new stream, with the last half second if nothing has heard that yet.
    pub fn start(&mut self, mode: &Mode) {
        self.stop();
        self.job = Job::new(mode, &self.recognizer, self.recent.len());
        self.report(Event::NewStream);
        self.feed_job(&Vec::from(self.recent.clone()));
    }

    /// Ends the stream, and deals with what was being said.
    pub fn stop(&mut self) {
        let Some(job) = self.job.take() else { return };
        let stream_began = self.now - job.seconds_listened();
        job.finish().into_iter().for_each(|outcome| self.deal_with(outcome, stream_began));
        // What one job has heard must not reach the next.
        self.recent.clear();
    }

    /// Ends the stream, and forgets what was being said.
    pub fn discard(&mut self) {
        (self.job, self.recent) = Default::default();
    }

    /// The sound has broken off.
    pub fn interrupt(&mut self) {
        let outcomes = self.job.as_mut().map(|job| job.interrupt(&self.recognizer));
        self.deal_with_all(outcomes);
        (self.recent, self.monitor) = Default::default();
    }

    /// Sound is missing from the last half second, so whatever is not yet decided is dropped.
    pub fn skip_gap(&mut self, lost: Duration) {
        self.now += lost.as_secs_f64();
        self.job.iter_mut().for_each(|job| job.skip_gap(&self.recognizer, lost));
        self.recent.clear();
    }

    pub fn end_attention(&mut self) {
        self.actor.iter_mut().for_each(Actor::end_attention);
    }

    /// Takes the next 16 kHz mono samples, which may be none, and picks up changes to the vocabulary.
    pub fn push(&mut self, samples: &[f32]) {
        self.monitor.push(samples);
        self.hear(samples);
    }

    /// Like `push`, for sound that is only to be metered, since it holds our own playback.
    pub fn push_muted(&mut self, samples: &[f32]) {
        self.monitor.push(samples);
        self.hear(&vec![0.0; samples.len()]);
    }

    pub fn recognize(&self, clip: &[f32]) {
        self.report(Event::Recognized(self.recognizer.recognize(clip)));
    }

    /// Ends a pause that a word began.
    pub fn resume(&mut self) {
        self.actor.iter_mut().for_each(|actor| actor.resume(&self.own));
    }

    /// Changes the user's vocabulary. A failure is reported.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Vocabulary) -> Result<T>) -> Option<T> {
        let before = self.own.clone();
        let outcome = edit(&mut self.own).map_err(|error| self.report(Event::Problem(error))).ok();
        self.own.take_recovery_note().into_iter().for_each(|note| self.report(Event::Notice(note)));
        if self.own != before {
            self.starter_stands_in &= !self.own.was_taught();
            self.use_recognizer(self.recognizer.updated(self.listened_for()));
        }
        outcome
    }

    pub fn is_active(&self) -> bool {
        self.job.is_some()
    }

    pub fn is_recording(&self) -> bool {
        self.job.as_ref().is_some_and(Job::is_recording)
    }

    pub fn status(&self) -> Status {
        let listening = self.actor.as_ref().filter(|_| self.is_active() && !self.is_recording());
        Status {
            peak_db: self.monitor.peak_db(),
            speech: self.job.as_ref().is_some_and(Job::is_hearing_speech),
            problem: self
                .monitor
                .problem()
                .filter(|&problem| problem != MicrophoneProblem::Silent || self.is_active()),
            state: listening.map_or(ListeningState::Ready, |actor| actor.state(&self.own, self.now)),
        }
    }

    pub fn report(&self, event: Event) {
        (self.report)(event);
    }

    fn listened_for(&self) -> Vocabulary {
        if self.starter_stands_in { Vocabulary::starter() } else { self.own.clone() }
    }

    fn use_recognizer(&mut self, recognizer: Recognizer) {
        self.recognizer = recognizer.into();
        self.job.iter_mut().for_each(|job| job.set_recognizer(&self.recognizer));
        self.report(Event::Vocabulary { own: self.own.clone(), recognizer: self.recognizer.clone() });
    }

    fn hear(&mut self, samples: &[f32]) {
        if self.watch.was_saved(&self.own) {
            self.reload();
        }
        if samples.is_empty() {
            return;
        }
        // The wall clock, which also runs while the computer sleeps.
        let waited = std::mem::replace(&mut self.last_sound_at, SystemTime::now()).elapsed();
        let (waited, length) =
            (waited.unwrap_or_default().as_secs_f64(), seconds_from_samples(samples.len()));
        self.now += if waited > length + STALL_SECONDS { waited } else { length };
        self.recent.extend(samples);
        self.recent.drain(..self.recent.len().saturating_sub(PRE_ROLL_SAMPLES));
        self.feed_job(samples);
    }

    fn reload(&mut self) {
        let had_words = !self.own.words().is_empty();
        self.edit(Vocabulary::reload);
        match self.own.path() {
            Some(path) if had_words && !Vocabulary::lies_in(path) => {
                self.report(Event::Problem(Error::NoVocabulary(path.into())));
            }
            _ => self.actor.iter_mut().for_each(|actor| actor.load_pause(&self.own)),
        }
    }

    fn feed_job(&mut self, samples: &[f32]) {
        let outcomes = self.job.as_mut().map(|job| job.push(samples));
        self.deal_with_all(outcomes);
    }

    fn deal_with_all(&mut self, outcomes: Option<Vec<Outcome>>) {
        let stream_began = self.now - self.job.as_ref().map_or(0.0, Job::seconds_listened);
        outcomes.into_iter().flatten().for_each(|outcome| self.deal_with(outcome, stream_began));
    }

    fn deal_with(&mut self, outcome: Outcome, stream_began: f64) {
        match outcome {
            Outcome::Detected(detection) => {
                let response =
                    self.actor.as_mut().map(|actor| actor.respond(&self.own, &detection, stream_began));
                self.report(Event::Detected(detection, response.unwrap_or_default()));
            }
            Outcome::Spectrum(bands) => self.report(Event::Spectrum(bands)),
            Outcome::Take { label, ignored, samples } => {
                if let Some(Some(take)) =
                    self.edit(|own| own.add_take(&label, ignored, Recording::new(&samples)?))
                {
                    self.report(Event::TakeSaved { label, take });
                }
            }
        }
    }
}
