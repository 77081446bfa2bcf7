//! `add`, `import` and `export`: takes that come from files and go into one.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use super::actions;
use super::context::{Context, note};
use super::input::{Raw, open_audio};
use super::progress::{meanwhile, showing_progress};
use super::stop::Stop;
use crate::algorithms::text::{self, counted};
use crate::recognizer::{Detail, label};
use crate::store::import::Import;
use crate::{Imported, Vocabulary};

#[derive(Args)]
pub struct Add {
    /// Any text, in any language
    pub word: String,
    /// A file for each take; - is standard input [default: record the takes]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// This is a sound to ignore: whatever is most like it is rejected
    #[arg(long)]
    pub ignore: bool,
    /// Keep each file as one take, even if it holds the word three times or more
    #[arg(long)]
    pub whole: bool,
    /// How many takes to record
    #[arg(long, default_value_t = 3, conflicts_with = "files", value_parser = clap::value_parser!(u16).range(1..))]
    pub takes: u16,
    /// The silence that ends a recorded take; raise it if you pause inside words
    #[arg(long, value_name = "MS", default_value_t = 600, conflicts_with = "files")]
    #[arg(value_parser = clap::value_parser!(u16).range(400..=3000))]
    pub pause: u16,
    /// The microphone, by the name or id that `devices` shows
    #[arg(long, conflicts_with = "files")]
    pub device: Option<String>,
    #[command(flatten)]
    pub raw: Raw,
}

pub fn add(context: &Context, add: &Add) -> Result<()> {
    let (mut vocabulary, word) = (context.vocabulary_to_add_to()?, label::checked(&add.word)?);
    mention_soundalike(&vocabulary, &word);
    let (import, mut imported) = (Import { ignored: add.ignore, whole: add.whole }, Imported::default());
    for file in &add.files {
        import.one(&mut vocabulary, &word, open_audio(file, &add.raw), &mut imported)?;
    }
    // Making the templates now finds takes without speech, and lets the next command start at once.
    if let Ok(word) = vocabulary.word(&word) {
        let template = |index| vocabulary.template(word, index, context.method.features, Detail::Whole);
        (0..word.takes.len()).filter_map(|index| template(index).err()).for_each(note);
    }
    report(context, &imported)
}

pub fn import(context: &Context, source: &Path, whole: bool) -> Result<()> {
    let mut vocabulary = context.vocabulary_to_add_to()?;
    let import = Import { ignored: false, whole };
    let imported =
        showing_progress("Importing", |progress| import.source(&mut vocabulary, source, progress))?;
    actions::mention_unapproved(&vocabulary);
    // For its templates, as in `add`.
    context.recognizer_of(vocabulary);
    report(context, &imported)
}

pub fn export(context: &Context, file: &Path, force: bool) -> Result<()> {
    let write = if force { Vocabulary::export_over } else { Vocabulary::export };
    let (vocabulary, stop) = (context.vocabulary()?, Stop::on_signals()?);
    let lost = showing_progress("Exporting", |progress| {
        // Being killed would leave the unfinished file behind.
        let heed = || {
            if stop.is_asked() {
                progress.cancel();
            }
        };
        let lost = meanwhile(heed, || write(&vocabulary, file, progress))?;
        ensure!(!progress.is_cancelled(), "the export was stopped");
        Ok(lost)
    })?;
    lost.iter().for_each(|error| context.fail(error));
    let takes = vocabulary.take_count() - lost.len();
    context.print(json!({"exported": takes}), format_args!("Exported {}.", counted(takes, "take")))
}

fn report(context: &Context, imported: &Imported) -> Result<()> {
    let Imported { added, repeated, refused, notes } = imported;
    notes.iter().for_each(note);
    refused.iter().for_each(|error| context.fail(error));
    let repeats = if *repeated > 0 {
        format!("; left out {}", counted(*repeated, "repeated recording"))
    } else {
        String::new()
    };
    context.print(
        json!({"added": added, "repeated": repeated, "refused": refused.len()}),
        format_args!("Added {}{repeats}.", counted(*added, "take")),
    )
}

pub fn mention_soundalike(vocabulary: &Vocabulary, word: &str) {
    if let Some(other) =
        text::sounds_like(word, vocabulary.labels()).filter(|_| vocabulary.word(word).is_err())
    {
        note(format_args!("“{word}” may sound like “{other}”, and the two could be confused"));
    }
}
