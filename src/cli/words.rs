//! The commands that show or change a vocabulary.

use anyhow::{Context as _, Result};
use serde_json::json;

use super::context::{Context, note};
use crate::algorithms::text::{self, counted};
use crate::{Error, Sensitivity};

/// What to add to the message about a word that the vocabulary does not have.
pub fn hint(context: &Context, error: &anyhow::Error) -> String {
    let Some(Error::NoSuchWord(typed)) = error.downcast_ref() else { return String::new() };
    context.vocabulary().map(|vocabulary| text::suggestion(typed, vocabulary.labels())).unwrap_or_default()
}

pub fn list(context: &Context, search: &str) -> Result<()> {
    let vocabulary = context.vocabulary()?;
    if vocabulary.words().is_empty() {
        note("there are no words yet; teach one with `warpword add WORD`, or see `warpword list --starter`");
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

pub fn remove(context: &Context, word: &str, take: Option<usize>) -> Result<()> {
    let mut vocabulary = context.vocabulary()?;
    let Some(number) = take else {
        return Ok(vocabulary.remove_word(word)?);
    };
    let takes = &vocabulary.word(word)?.takes;
    let take = number.checked_sub(1).and_then(|index| takes.get(index).copied());
    let take =
        take.with_context(|| format!("“{word}” has {}, and no take {number}", counted(takes.len(), "take")))?;
    Ok(vocabulary.remove_take(take)?)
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
