//! The command line's grammar and help.

use std::path::PathBuf;

use crate::recognizer::Sensitivity;
use clap::{Parser, Subcommand};

use super::actions::{SetAction, Switch};
use super::align::Align;
use super::eval::Eval;
use super::listen::Listen;
use super::method::MethodOptions;
use super::recognize::Recognize;
use super::teach::Add;

const EXAMPLES: &str = "\
Examples:
  warpword                               open the window
  warpword add lights                    say \"lights\" three times to teach it
  warpword listen --json                 print a line for each utterance
  warpword recognize --starter five.wav  try the built-in words on a file
  warpword align --plot a.png x.wav y.wav

Exit status: 0 when all went well, rejections included; 1 if a file or device failed; 2 for wrong usage.";

/// Teach it a word by saying it three times, in any language. It then recognizes that word offline.
///
/// With no command, the window opens.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Cli {
    /// The vocabulary's folder [default: your own, in the platform's data folder]
    #[arg(long, global = true, value_name = "FOLDER", display_order = 100)]
    pub vocab: Option<PathBuf>,
    /// Use the built-in, read-only vocabulary: the digits and ten English commands
    #[arg(long, global = true, conflicts_with = "vocab", display_order = 101)]
    pub starter: bool,
    /// Print JSON, one object a line
    #[arg(long, global = true, display_order = 102)]
    pub json: bool,
    #[command(flatten)]
    pub method: MethodOptions,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Add takes of one word, from files or from the microphone
    Add(Add),
    /// Add every FOLDER/<word>/<audio file> as a take, or the words of another vocabulary
    Import {
        #[arg(value_name = "FOLDER|FILE")]
        source: PathBuf,
        /// Keep each file as one take, even if it holds the word three times or more
        #[arg(long)]
        whole: bool,
    },
    /// Write the vocabulary into one file, such as words.warpword
    Export {
        file: PathBuf,
        /// Replace the file even if it is something else, or holds takes that this export lacks
        #[arg(long)]
        force: bool,
    },
    /// List the words and how many takes each has
    List {
        /// Only the words that hold this text, or that are spelled or sound like it
        search: Option<String>,
    },
    /// Remove a word with its recordings and action, or one take of it; `undo` brings it back for 30 days
    Remove {
        word: String,
        /// Remove only this take, counted from 1
        #[arg(long, value_name = "NUMBER")]
        take: Option<usize>,
        /// Delete the recordings at once, so that nothing can bring them back
        #[arg(long)]
        forever: bool,
    },
    /// Take back the last change that removed or replaced something
    Undo,
    /// Delete for good all that `undo` could bring back
    Purge,
    /// Bring back recordings that belong to no word, as after a sync conflict
    Recover,
    /// Give a word another name
    Rename { old: String, new: String },
    /// Switch a word off, or on again, keeping its takes
    Switch { word: String, state: Switch },
    /// Show, set or approve what a word does when `listen` or the window hears it
    Action(SetAction),
    /// List the actions, or switch them all off or on
    Actions { state: Option<Switch> },
    /// Show or set how readily words are accepted
    Sensitivity {
        /// From 0 (only when certain) to 1 (whatever is nearest); 0.5 at first
        #[arg(value_parser = sensitivity)]
        value: Option<Sensitivity>,
        /// For this word alone
        #[arg(long)]
        word: Option<String>,
        /// Let the word follow the vocabulary's sensitivity again
        #[arg(long, requires = "word", conflicts_with = "value")]
        reset: bool,
    },
    /// Say which word each file holds
    Recognize(Recognize),
    /// Report each utterance as it is heard
    Listen(Listen),
    /// Align two audio files, or two text files with a row of numbers for each frame
    Align(Align),
    /// Test the vocabulary on labelled recordings, or on its own takes
    Eval(Eval),
    /// List the microphones
    Devices,
    /// Print the script that makes a shell complete warpword's commands
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Manual { folder: PathBuf },
}

fn sensitivity(text: &str) -> anyhow::Result<Sensitivity> {
    Ok(text.parse::<f64>()?.try_into()?)
}
