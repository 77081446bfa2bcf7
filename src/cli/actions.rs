//! `action` and `actions`: what words set off.

use crate::algorithms::text::counted;
use crate::dialogue::{Action, Click, KeyCombination};
use crate::store::Home;
use crate::store::vocabulary::Word;
use crate::{Vocabulary, outputs};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::choices;
use super::context::{Context, note};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

impl Switch {
    pub fn is_on(self) -> bool {
        self == Self::On
    }
}

#[derive(Args)]
pub struct SetAction {
    word: String,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Args)]
#[group(multiple = false)]
struct Choice {
    /// Type this text
    #[arg(long = "type", value_name = "TEXT", allow_hyphen_values = true)]
    text: Option<String>,
    /// Press keys together, such as ctrl+shift+t
    #[arg(long)]
    keys: Option<KeyCombination>,
    /// Click where the pointer is
    #[arg(long, value_name = "BUTTON", value_parser = choices::click())]
    click: Option<Click>,
    /// Scroll down, or up if negative
    #[arg(long, value_name = "NOTCHES", allow_negative_numbers = true)]
    scroll: Option<i32>,
    /// Run a program with all the arguments that follow, and no shell
    #[arg(long, value_name = "PROGRAM", num_args = 1.., allow_hyphen_values = true)]
    run: Option<Vec<String>>,
    /// Reject other words until the one that resumes
    #[arg(long)]
    pause: bool,
    /// End a pause
    #[arg(long)]
    resume: bool,
    /// Reject other words unless this one came just before
    #[arg(long)]
    attention: bool,
    /// Take the action away
    #[arg(long)]
    none: bool,
    /// Allow the action that came with someone else's vocabulary
    #[arg(long)]
    approve: bool,
}

impl Choice {
    fn action(self) -> Option<Action> {
        let given = [
            self.text.map(Action::Type),
            self.keys.map(Action::Keys),
            self.click.map(Action::Click),
            self.scroll.map(Action::Scroll),
            self.run.map(Action::Run),
            self.pause.then_some(Action::Pause),
            self.resume.then_some(Action::Resume),
            self.attention.then_some(Action::Attention),
        ];
        given.into_iter().flatten().next()
    }
}

pub fn of_word(context: &Context, SetAction { word, choice }: SetAction) -> Result<()> {
    let (mut vocabulary, home) = (context.vocabulary()?, Home::of_user()?);
    match (choice.approve, choice.none, choice.action()) {
        (true, ..) => home.approve(&vocabulary, vocabulary.word(&word)?)?,
        (_, false, None) => {}
        (_, _, action) => home.set_action(&mut vocabulary, &word, action)?,
    }
    warn_of_desktop(&vocabulary);
    print(context, &home, &vocabulary, vocabulary.word(&word)?)
}

pub fn all(context: &Context, state: Option<Switch>) -> Result<()> {
    let (mut vocabulary, home) = (context.vocabulary()?, Home::of_user()?);
    if let Some(state) = state {
        // First, since a running program looks at the pause when the vocabulary is saved.
        home.set_paused(&vocabulary, home.is_paused(&vocabulary) && !state.is_on())?;
        vocabulary.switch_actions(state.is_on())?;
    }
    let words: Vec<&Word> = vocabulary.words().iter().filter(|word| word.binding.is_some()).collect();
    if words.is_empty() {
        note("no word has an action; `warpword action --help` tells how to set one");
    }
    words.into_iter().try_for_each(|word| print(context, &home, &vocabulary, word))
}

fn print(context: &Context, home: &Home, vocabulary: &Vocabulary, word: &Word) -> Result<()> {
    let (action, approved) =
        (word.binding.as_ref().map(|binding| &binding.action), home.has_approved(vocabulary, word));
    let text = match action {
        None => "no action".to_owned(),
        Some(action) if !approved => format!("{action}  (not approved)"),
        Some(action) if !vocabulary.actions_are_on() => format!("{action}  (all actions are off)"),
        Some(action) => action.to_string(),
    };
    context.print(
        json!({"word": word.label, "action": action, "approved": approved, "on": vocabulary.actions_are_on()}),
        format_args!("{}: {text}", word.label),
    )
}

/// Where the approvals are, for `listen` to act. Says what would keep an action from working.
pub fn home_for(vocabulary: &Vocabulary) -> Option<Home> {
    let home = Home::of_user().ok()?;
    mention_unapproved(vocabulary);
    warn_of_desktop(vocabulary);
    if home.is_paused(vocabulary) {
        note("a word has paused listening; say the one that resumes, or run `warpword actions on`");
    }
    Some(home)
}

pub fn mention_unapproved(vocabulary: &Vocabulary) {
    let waiting = Home::of_user().map_or(0, |home| home.unapproved(vocabulary).len());
    if waiting > 0 {
        let actions = counted(waiting, "action");
        note(format_args!(
            "{actions} not approved, and so off: see `warpword actions`, then `warpword action WORD --approve`"
        ));
    }
}

fn warn_of_desktop(vocabulary: &Vocabulary) {
    let needed =
        vocabulary.words().iter().flat_map(|word| &word.binding).any(|binding| binding.action.is_input());
    outputs::desktop_warning().filter(|_| needed).into_iter().for_each(note);
}
