//! The command line: the only user of clap.

mod actions;
mod align;
mod args;
mod choices;
mod context;
mod eval;
mod input;
mod listen;
mod method;
#[cfg(feature = "device")]
mod microphone;
mod plot_file;
mod progress;
mod recognize;
mod reference;
mod report;
mod stop;
mod teach;
mod terminal;
mod words;

use std::cell::Cell;
use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command};
use self::context::{Context, note};
use self::listen::Listen;
use crate::{Method, Vocabulary};

/// Opens the window, with the vocabulary and the method that were named, if any.
pub type OpenWindow = fn(Option<crate::Result<Vocabulary>>, Option<Method>) -> crate::Result<()>;

/// Carries out the program's arguments. With no command among them, it opens the window.
pub fn run(open_window: Option<OpenWindow>) -> ExitCode {
    let Cli { vocab, starter, json, method, command } = Cli::parse();
    let Ok(method) = method.into_method().map_err(|error| note(format_args!("{error:#}"))) else {
        return ExitCode::FAILURE;
    };
    let context = Context { vocab, starter, json, method, failed: Cell::new(false) };
    match command.map_or_else(|| window(&context, open_window), |command| dispatch(&context, command)) {
        // The reader of our output has gone, as `head` does.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) => {}
        Err(error) => context.fail(format_args!("{error:#}{}", words::hint(&context, &error))),
        Ok(()) => {}
    }
    ExitCode::from(u8::from(context.failed.get()))
}

fn window(context: &Context, open_window: Option<OpenWindow>) -> Result<()> {
    let Some(open_window) = open_window else {
        anyhow::bail!("this build of warpword has no window; `warpword --help` lists the commands");
    };
    let named = (context.starter || context.vocab.is_some()).then(|| context.vocabulary_or_new());
    Ok(open_window(named, Some(context.method.clone()).filter(|method| *method != Method::default()))?)
}

fn dispatch(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Add(add) if !add.files.is_empty() => teach::add(context, &add),
        Command::Import { source, whole } => teach::import(context, &source, whole),
        Command::Export { file, force } => teach::export(context, &file, force),
        Command::Switch { word, state } => Ok(context.vocabulary()?.switch_word(&word, state.is_on())?),
        Command::Action(action) => actions::of_word(context, action),
        Command::Actions { state } => actions::all(context, state),
        Command::List { search } => words::list(context, &search.unwrap_or_default()),
        Command::Remove { word, take, forever } => words::remove(context, &word, take, forever),
        Command::Undo => words::undo(context),
        Command::Purge => words::purge(context),
        Command::Recover => words::recover(context),
        Command::Rename { old, new } => Ok(context.vocabulary()?.rename(&old, &new)?),
        Command::Sensitivity { value, word, reset } => {
            words::sensitivity(context, value, word.as_deref(), reset)
        }
        Command::Recognize(args) => recognize::files(context, &args),
        Command::Listen(ref args @ Listen { input: Some(ref input), .. }) => {
            listen::to_file(context, input, args)
        }
        Command::Align(align) => align::run(context, &align),
        Command::Completions { shell } => reference::completions(Cli::command(), shell),
        Command::Manual { folder } => reference::manual(Cli::command(), &folder),
        Command::Eval(args) => eval::run(context, &args),
        #[cfg(feature = "device")]
        Command::Add(add) => microphone::record(context, &add),
        #[cfg(feature = "device")]
        Command::Listen(listen) => microphone::listen(context, &listen),
        #[cfg(feature = "device")]
        Command::Devices => microphone::devices(context),
        #[cfg(not(feature = "device"))]
        _ => anyhow::bail!("this build of warpword has no microphone; give it a file"),
    }
}
