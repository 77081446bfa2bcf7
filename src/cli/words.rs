//! The commands that show or change a vocabulary.

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::{Context, note};
use crate::algorithms::text::{self, counted};
use crate::store::vocabulary::DAYS_KEPT;
use crate::{Error, Sensitivity};

/// What to add to an error's message, so that the user knows what to do.
pub fn hint(context: &Context, error: &anyhow::Error) -> String {
    if let Some(Error::NotReplaced { .. }) = error.downcast_ref() {
        return "; choose another name, or give --force".into();
    }
    let Some(Error::NoSuchWord(typed)) = error.downcast_ref() else { return String::new() };
    context.vocabulary().map(|vocabulary| text::suggestion(typed, vocabulary.labels())).unwrap_or_default()
}

pub fn list(context: &Context, search: &str) -> Result<()> {
    let vocabulary = context.vocabulary()?;
    if vocabulary.words().is_empty() {
        note("there are no words yet; teach one with `warpword add WORD`, or see `warpword list --starter`");
    }
    if let unnamed @ 1.. = vocabulary.unnamed_recordings() {
        note(format_args!(
            "no word names {} in the folder; see `warpword recover`",
            counted(unnamed, "recording")
        ));
    }
    for label in text::search(search, vocabulary.labels()) {
        let word = vocabulary.word(label)?;
        let mut line = json!({"word": word.label, "takes": word.takes.len()});
        let mut text = format!("{:>9}  {}", counted(word.takes.len(), "take"), word.label);
        if word.ignored {
            line["ignored"] = true.into();
            text += "  (ignored)";
        }
        if word.off {
            line["off"] = true.into();
            text += "  (off)";
        }
        if let Some(sensitivity) = word.sensitivity.map(f64::from) {
            line["sensitivity"] = sensitivity.into();
            text += &format!("  (sensitivity {sensitivity})");
        }
        context.print(line, text)?;
    }
    Ok(())
}

pub fn remove(context: &Context, word: &str, number: Option<usize>, forever: bool) -> Result<()> {
    let mut vocabulary = context.vocabulary()?;
    let before = vocabulary.word(word)?.clone();
    let take = number.map(|number| {
        let take = number.checked_sub(1).and_then(|index| before.takes.get(index).copied());
        take.with_context(|| {
            format!("“{word}” has {}, and no take {number}", counted(before.takes.len(), "take"))
        })
    });
    let description = vocabulary.remove(word, take.transpose()?, !forever)?;
    let takes_left = vocabulary.word(word).map_or(0, |word| word.takes.len());
    let (days, outlook) = match forever {
        true => (0, "It is gone for good.".into()),
        false => (DAYS_KEPT, format!("`warpword undo` brings it back within {DAYS_KEPT} days.")),
    };
    let action = before.action().filter(|_| takes_left == 0);
    context.print(
        json!({"word": before.label, "removed": before.takes.len().saturating_sub(takes_left), "takes": takes_left, "action": action, "kept_days": days}),
        format_args!("{description} {outlook}"),
    )
}

pub fn undo(context: &Context) -> Result<()> {
    let undone = context.vocabulary()?.undo()?.context("there is nothing to undo")?;
    context.print(json!({"undone": undone}), format_args!("Undone: {undone}"))
}

pub fn purge(context: &Context) -> Result<()> {
    let erased = context.vocabulary()?.erase_removed()?;
    context.print(
        json!({"erased": erased}),
        format_args!("Erased {} for good.", counted(erased, "removed recording")),
    )
}

pub fn recover(context: &Context) -> Result<()> {
    let mut vocabulary = context.vocabulary()?;
    let recovered = match vocabulary.unnamed_recordings() {
        0 => Default::default(),
        _ => vocabulary.recover_unnamed()?,
    };
    context.print(
        json!({"recovered": recovered.takes, "unknown_words": recovered.unknown_words}),
        format_args!("Brought back {}.{}", counted(recovered.takes, "take"), recovered.advice()),
    )
}

pub fn sensitivity(
    context: &Context,
    value: Option<Sensitivity>,
    word: Option<&str>,
    reset: bool,
) -> Result<()> {
    let mut vocabulary = context.vocabulary()?;
    match (word, value) {
        (None, Some(value)) => vocabulary.set_sensitivity(value)?,
        (Some(word), _) if value.is_some() || reset => vocabulary.set_word_sensitivity(word, value)?,
        _ => {}
    }
    let own = word.map(|word| vocabulary.word(word)).transpose()?.and_then(|word| word.sensitivity);
    let value = f64::from(own.unwrap_or(vocabulary.sensitivity()));
    context.print(json!({"word": word, "sensitivity": value}), value)
}
