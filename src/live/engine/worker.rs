//! The engine's loop.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Command;
use crate::Error;
use crate::front_end::audio::seconds_from_samples;
use crate::live::session::{Event, Mode, Session, Status};
use crate::live::{InputStatus, SoundSystem};

const POLL_EVERY: Duration = Duration::from_millis(20);
/// People let go of a button before they have finished speaking.
const POST_ROLL: Duration = Duration::from_millis(300);
/// The microphone stays open this long after its last use, since one word often follows another.
const LINGER: Duration = Duration::from_secs(2);
/// A word that is acted on later than this is no longer what its speaker wants.
const STALE_AFTER: Duration = Duration::from_secs(3);

pub struct Worker {
    session: Session,
    sound: Box<dyn SoundSystem>,
    heard_at: Instant,
    /// Whether something was playing when sound was last fetched, and so during some of the next.
    was_playing: bool,
    mode: Mode,
    /// When listening that has been told to stop does so.
    listening_ends: Option<Instant>,
    /// Until when the microphone stays open though nothing listens.
    open_until: Instant,
    lost: Duration,
    input: InputStatus,
    status: Status,
}

impl Worker {
    pub fn new(session: Session, sound: Box<dyn SoundSystem>) -> Self {
        Self {
            session,
            sound,
            heard_at: Instant::now(),
            was_playing: false,
            mode: Mode::Idle,
            listening_ends: None,
            open_until: Instant::now(),
            lost: Duration::ZERO,
            input: InputStatus::Closed,
            status: Status::default(),
        }
    }

    pub fn run(mut self, commands: &Receiver<Command>) {
        loop {
            match commands.recv_timeout(POLL_EVERY) {
                Ok(command) => self.obey(command),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.session.interrupt(),
            }
            self.hear();
            if self.listening_ends.take_if(|end| Instant::now() >= *end).is_some() {
                self.session.stop();
            }
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::SetMode(mode) if mode == self.mode => {}
            // Not after a take: one more repetition would be saved cut off.
            Command::SetMode(Mode::Idle) if matches!(self.mode, Mode::Listen { .. }) => {
                (self.mode, self.listening_ends) = (Mode::Idle, Some(Instant::now() + POST_ROLL))
            }
            Command::SetMode(mode) => {
                self.mode = mode;
                self.restart();
            }
            Command::SetMethod(method) => {
                self.session.set_method(method);
                self.restart();
            }
            Command::Open { vocabulary, starter_may_stand_in } => {
                self.session.open(vocabulary, starter_may_stand_in);
                self.restart();
            }
            Command::Discard => {
                self.session.discard();
                self.restart();
            }
            Command::Resume => self.session.resume(),
            Command::KeepOpen(length) => self.keep_open(length),
            Command::SelectInput(id) => self.sound.select_input(id),
            Command::Edit(edit) => drop(self.session.edit(edit)),
            Command::Play(clip) => self.sound.play(clip),
            Command::Recognize(samples) => self.session.recognize(&samples),
        }
    }

    fn restart(&mut self) {
        self.listening_ends = None;
        self.session.stop();
        if self.heard_at.elapsed() > STALE_AFTER {
            // What has piled up while takes were read is not for the new mode.
            self.hear();
        }
        self.session.start(&self.mode);
    }

    fn hear(&mut self) {
        let mut samples = Vec::new();
        if self.session.is_active() {
            self.keep_open(LINGER);
        }
        let input = if Instant::now() < self.open_until {
            self.sound.capture(&mut samples)
        } else {
            self.sound.close_input();
            InputStatus::Closed
        };
        self.drop_if_stale(&mut samples);
        if input != self.input {
            if matches!(self.input, InputStatus::Open(_)) {
                self.session.interrupt();
            }
            if matches!(input, InputStatus::Failed(_)) {
                self.session.end_attention();
            }
            self.input = input.clone();
            self.session.report(Event::Input(input));
        }
        let is_playing =
            self.sound.is_playing().map_err(|error| self.session.report(Event::Problem(error))) == Ok(true);
        if std::mem::replace(&mut self.was_playing, is_playing) || is_playing {
            self.session.push_muted(&samples);
        } else {
            self.session.push(&samples);
        }
        if let Some(lost) = self.sound.take_loss() {
            self.deal_with_loss(lost);
        }
        let status = self.session.status();
        if std::mem::replace(&mut self.status, status) != status {
            self.session.report(Event::Status(status));
        }
    }

    fn keep_open(&mut self, length: Duration) {
        self.open_until = self.open_until.max(Instant::now() + length);
    }

    fn deal_with_loss(&mut self, lost: Duration) {
        let spoils_a_take = self.session.is_recording() && self.session.status().speech;
        self.session.skip_gap(lost);
        if self.session.is_active() {
            self.lost += lost;
            let (lost, in_all) = (lost.as_millis().max(1), self.lost.as_millis().max(1));
            let advice = if spoils_a_take { "; that take was not saved, so please say it again" } else { "" };
            let text = format!("{lost} ms of the microphone's sound were lost ({in_all} ms in all){advice}");
            self.session.report(Event::Notice(text));
        }
    }

    /// Takes are kept however late they are.
    fn drop_if_stale(&mut self, samples: &mut Vec<f32>) {
        let away = std::mem::replace(&mut self.heard_at, Instant::now()).elapsed();
        let backlog = Duration::from_secs_f64(seconds_from_samples(samples.len()));
        if away.min(backlog) <= STALE_AFTER || self.session.is_recording() {
            return;
        }
        samples.clear();
        self.session.end_attention();
        self.session.interrupt();
        if self.session.is_active() {
            let cause = format!("the computer was too busy to listen for {} seconds", away.as_secs());
            self.session.report(Event::Problem(Error::Device(cause)));
        }
    }
}
