//! The commands that use a microphone.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::Error;
use crate::algorithms::text::counted;
use crate::live::InputStatus;
use crate::live::device::{self, Devices};
use crate::live::engine::{Command, Engine};
use crate::live::session::{Event, MicrophoneProblem, Mode, Setup, Status};
use crate::recognizer::label;
use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::context::{Context, note};
use super::listen::{Listen, Printer};
use super::stop::Stop;
use super::teach::{Add, mention_soundalike};

const HEED_STOP_EVERY: Duration = Duration::from_millis(100);
/// A headset takes seconds to wake, and macOS first asks for permission.
const RECORDING_WAITS: Duration = Duration::from_secs(10);

pub fn devices(context: &Context) -> Result<()> {
    let inputs = device::inputs()?;
    if inputs.is_empty() {
        note("no microphone was found");
    }
    inputs.iter().try_for_each(|input| {
        let default = if input.default { ", the default" } else { "" };
        context.print(input, format_args!("{}  ({}{default})", input.name, input.id))
    })
}

/// The engine's events, until the program is asked to stop or the deadline passes.
struct Events {
    engine: Option<Engine>,
    events: Receiver<Event>,
    stop: Stop,
    deadline: Option<Instant>,
}

impl Events {
    fn start(setup: Setup, device: Option<&str>, mode: Mode) -> Result<Self> {
        let id = device.map(device::find_input).transpose()?.map(|input| input.id);
        let ((report, events), stop) = (mpsc::channel(), Stop::on_signals()?);
        let engine = Engine::start(setup, Devices::new(id), move |event| drop(report.send(event)));
        engine.send(Command::SetMode(mode));
        Ok(Self { engine: Some(engine), events, stop, deadline: None })
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        while !self.stop.is_asked() && self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            match self.events.recv_timeout(HEED_STOP_EVERY) {
                Err(RecvTimeoutError::Timeout) => {}
                event => return event.ok(),
            }
        }
        // Ending the engine can save one more take.
        self.engine = None;
        self.events.try_recv().ok()
    }
}

fn mention_loss(cause: &str) {
    note(format_args!("waiting for the microphone: {cause}"));
}

/// Each is told once only: a microphone with a noise gate falls silent after every word.
fn mention(problem: MicrophoneProblem, told: &mut Vec<MicrophoneProblem>) {
    if !told.contains(&problem) {
        told.push(problem);
        note(problem);
    }
}

pub fn listen(context: &Context, args: &Listen) -> Result<()> {
    let (setup, mut printer, mut told) = (args.setup(context)?, Printer::default(), Vec::new());
    let mut events = Events::start(setup, args.device.as_deref(), Mode::Listen { spectrum: false })?;
    for event in &mut events {
        match event {
            Event::Input(InputStatus::Open(name)) => note(format_args!("listening to {name}; Ctrl-C ends")),
            Event::Input(InputStatus::Failed(cause)) => mention_loss(&cause),
            Event::Status(Status { problem: Some(problem), .. }) => mention(problem, &mut told),
            event => printer.print(context, event)?,
        }
    }
    ensure!(events.stop.is_asked(), "listening stopped unexpectedly");
    Ok(())
}

pub fn record(context: &Context, add: &Add) -> Result<()> {
    let (vocabulary, word) = (context.vocabulary_to_add_to()?, label::checked(&add.word)?);
    if vocabulary.is_starter() {
        bail!(Error::ReadOnly);
    }
    mention_soundalike(&vocabulary, &word);
    let mode = Mode::Record { label: word.clone(), ignored: add.ignore, pause_ms: add.pause.into() };
    let mut events = Events::start(
        Setup { vocabulary, starter_may_stand_in: false, method: context.method.clone(), actions: None },
        add.device.as_deref(),
        mode,
    )?;
    let (mut saved, mut told, mut has_opened) = (0, Vec::new(), false);
    while let Some(event) = events.next() {
        match event {
            Event::Input(InputStatus::Open(name)) => {
                has_opened = true;
                events.deadline = None;
                note(format_args!(
                    "listening to {name}; say “{word}” {}, with a pause after each",
                    counted((add.takes - saved).into(), "time")
                ));
            }
            Event::Input(InputStatus::Failed(cause)) => {
                mention_loss(&cause);
                if !has_opened {
                    events.deadline.get_or_insert(Instant::now() + RECORDING_WAITS);
                }
            }
            Event::Status(Status { problem: Some(problem), .. }) => mention(problem, &mut told),
            Event::Notice(text) => note(text),
            Event::Problem(error) => bail!(error),
            Event::TakeSaved { .. } => {
                saved += 1;
                context.print(
                    json!({"word": word, "take": saved}),
                    format_args!("Saved take {saved} of {}.", add.takes),
                )?;
                if saved == add.takes {
                    return Ok(());
                }
            }
            _ => {}
        }
    }
    ensure!(events.stop.is_asked(), "no microphone could be opened");
    bail!("recording stopped with {saved} of {} saved", counted(add.takes.into(), "take"))
}
