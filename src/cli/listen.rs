//! `listen`: a line for each utterance in a stream.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::Result;
use clap::Args;

use super::context::{Context, note};
use super::input::{Raw, open_audio};
use super::progress::showing;
use super::{actions, report};
use crate::live::session::{Event, Mode, Session, Setup};
use crate::{Progress, Recognizer};

#[derive(Args)]
pub struct Listen {
    /// Listen to this file and not the microphone; - is standard input
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The microphone, by the name or id that `devices` shows
    #[arg(long, conflicts_with = "input")]
    pub device: Option<String>,
    /// Carry out no action
    #[arg(long)]
    no_actions: bool,
    /// Carry out actions even though the input is a file
    #[arg(long, requires = "input", conflicts_with = "no_actions")]
    actions: bool,
    #[command(flatten)]
    pub raw: Raw,
}

impl Listen {
    /// Playing back a recording must not press keys unasked.
    fn acts(&self) -> bool {
        self.actions || (!self.no_actions && self.input.as_ref().is_none_or(|input| input == "-"))
    }

    pub fn setup(&self, context: &Context) -> Result<Setup> {
        let vocabulary = context.vocabulary()?;
        Ok(Setup {
            actions: self.acts().then(|| actions::home_for(&vocabulary)).flatten(),
            vocabulary,
            starter_may_stand_in: context.starter_may_stand_in(),
            method: context.method.clone(),
        })
    }
}

/// Prints a session's events.
#[derive(Default)]
pub struct Printer(Option<Arc<Recognizer>>);

impl Printer {
    pub fn print(&mut self, context: &Context, event: Event) -> Result<()> {
        match (event, &self.0) {
            (Event::Detected(detection, response), Some(recognizer)) => {
                report::detection(context, recognizer, &detection, &response)?;
            }
            (Event::Vocabulary { recognizer, .. }, _) => context.introduce(self.0.insert(recognizer)),
            (Event::Notice(text), _) => note(text),
            (Event::Problem(error), _) => note(error),
            _ => {}
        }
        Ok(())
    }
}

pub fn to_file(context: &Context, input: &Path, args: &Listen) -> Result<()> {
    let (setup, (sender, events), progress) =
        (args.setup(context)?, mpsc::channel(), Arc::<Progress>::default());
    let start = || Session::new(setup, move |event| drop(sender.send(event)), progress.clone());
    let (mut session, mut printer) = (showing("Reading takes", &progress, start), Printer::default());
    let mut print_events = || events.try_iter().try_for_each(|event| printer.print(context, event));
    session.start(&Mode::Listen { spectrum: false });
    print_events()?;
    let mut reader = open_audio(input, &args.raw)?;
    for piece in &mut reader {
        piece.map_or_else(|error| context.fail(error), |samples| session.push(&samples));
        print_events()?;
    }
    if reader.has_holes() {
        note(format_args!(
            "{}: parts of its sound are damaged, and were heard as silence",
            reader.name().display()
        ));
    }
    session.stop();
    drop(session);
    print_events()
}
