//! `setting`: the switches of a vocabulary.

use anyhow::Result;
use clap::ValueEnum;
use serde_json::json;

use super::actions::Switch;
use super::context::Context;
use crate::Vocabulary;

#[derive(Clone, Copy, ValueEnum)]
pub enum Setting {
    /// A word may have a pause of up to 3 seconds in it
    LongPauses,
}

impl Setting {
    fn is_on(self, vocabulary: &Vocabulary) -> bool {
        match self {
            Self::LongPauses => vocabulary.allows_long_pauses(),
        }
    }

    fn switch(self, vocabulary: &mut Vocabulary, on: bool) -> crate::Result<()> {
        match self {
            Self::LongPauses => vocabulary.allow_long_pauses(on),
        }
    }
}

/// Prints the setting, or all of them, after any change.
pub fn run(context: &Context, setting: Option<Setting>, state: Option<Switch>) -> Result<()> {
    let mut vocabulary = if state.is_some() { context.vocabulary_to_add_to() } else { context.vocabulary() }?;
    if let Some((setting, state)) = setting.zip(state) {
        setting.switch(&mut vocabulary, state.is_on())?;
    }
    for setting in setting.as_ref().map_or(Setting::value_variants(), std::slice::from_ref) {
        let (value, on) = (setting.to_possible_value().expect("none is hidden"), setting.is_on(&vocabulary));
        let name = value.get_name();
        context.print(
            json!({"setting": name, "on": on}),
            format_args!("{name}: {}", if on { "on" } else { "off" }),
        )?;
    }
    Ok(())
}
