//! What a recognized word means just now. A plain state machine: it is told the time, and does nothing itself.

mod action;
mod keys;

use std::fmt;
use std::ops::Range;

pub use self::action::{Action, Click};
pub use self::keys::{KEY_NAMES, Key, KeyCombination};
use crate::recognizer::listener::Detection;

/// A word must begin this soon after the attention word, or after the word before it.
pub const ATTENTION_SECONDS: f64 = 8.0;

/// Which words have which actions.
pub trait Bindings {
    /// The word's action, if it may be carried out.
    fn action_of(&self, word: &str) -> Option<Action>;
    /// Whether some word has this action, even one that is switched off or not approved.
    fn is_bound(&self, action: &Action) -> bool;
    /// Whether saying some word would carry this action out.
    fn can_be_said(&self, action: &Action) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ListeningState {
    #[default]
    Ready,
    Paused,
    WaitingForAttention,
}

/// Why a word that was recognized does not count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Paused,
    NoAttention,
    AttentionWordIsOff,
}

impl Refusal {
    /// A name for scripts, which will not change.
    pub fn code(self) -> &'static str {
        match self {
            Self::Paused => "paused",
            Self::NoAttention | Self::AttentionWordIsOff => "no-attention",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Paused => "listening is paused",
            Self::NoAttention => "the attention word must come first",
            Self::AttentionWordIsOff => "the attention word must come first, and it is off or not approved",
        })
    }
}

/// What comes of an utterance.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// To be carried out in turn.
    pub actions: Vec<Action>,
    /// Set if none of its words counted.
    pub refusal: Option<Refusal>,
}

#[derive(Default)]
pub struct Dialogue {
    pub paused: bool,
    attentive_until: Option<f64>,
}

impl Dialogue {
    /// A guard fails closed: it holds for as long as its word is bound, even if that cannot be said.
    pub fn state(&self, bindings: &impl Bindings, now: f64) -> ListeningState {
        if self.paused && (bindings.is_bound(&Action::Pause) || bindings.is_bound(&Action::Resume)) {
            ListeningState::Paused
        } else if self.attentive_until.is_none_or(|until| now > until)
            && bindings.is_bound(&Action::Attention)
        {
            ListeningState::WaitingForAttention
        } else {
            ListeningState::Ready
        }
    }

    pub fn end_attention(&mut self) {
        self.attentive_until = None;
    }

    /// `stream_began` is the time, on this dialogue's clock, from which the detection's times count.
    pub fn respond(
        &mut self,
        bindings: &impl Bindings,
        detection: &Detection,
        stream_began: f64,
    ) -> Response {
        let words = detection.accepted_words().into_iter();
        let outcomes: Vec<_> = words
            .map(|said| self.hear(bindings, &said.word, stream_began + said.start..stream_began + said.end))
            .collect();
        let refusal = outcomes.first().filter(|_| outcomes.iter().all(Result::is_err)).cloned();
        Response {
            refusal: refusal.and_then(Result::err),
            actions: outcomes.into_iter().flatten().flatten().collect(),
        }
    }

    fn hear(
        &mut self,
        bindings: &impl Bindings,
        word: &str,
        seconds: Range<f64>,
    ) -> Result<Option<Action>, Refusal> {
        let action = bindings.action_of(word);
        self.paused = match (self.state(bindings, seconds.start), &action) {
            (ListeningState::Paused, Some(Action::Resume)) => false,
            // With no word to resume, nobody could get out again.
            (ListeningState::Paused, Some(Action::Pause)) => bindings.can_be_said(&Action::Resume),
            (ListeningState::Paused, _) => return Err(Refusal::Paused),
            (_, Some(Action::Pause)) => true,
            (_, Some(Action::Attention)) | (ListeningState::Ready, _) => false,
            _ if bindings.can_be_said(&Action::Attention) => return Err(Refusal::NoAttention),
            _ => return Err(Refusal::AttentionWordIsOff),
        };
        let holds_attention = !matches!(action, Some(Action::Pause | Action::Resume));
        self.attentive_until = holds_attention.then_some(seconds.end + ATTENTION_SECONDS);
        Ok(action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Action::{Attention, Pause, Resume};

    /// Words, their actions, and whether each is switched on.
    impl<const N: usize> Bindings for [(&str, Action, bool); N] {
        fn action_of(&self, word: &str) -> Option<Action> {
            self.iter().find(|bound| bound.0 == word && bound.2).map(|bound| bound.1.clone())
        }

        fn is_bound(&self, action: &Action) -> bool {
            self.iter().any(|bound| bound.1 == *action)
        }

        fn can_be_said(&self, action: &Action) -> bool {
            self.iter().any(|bound| bound.1 == *action && bound.2)
        }
    }

    fn passed(mut dialogue: Dialogue, bindings: impl Bindings, said: &[(f64, &str)]) -> Vec<bool> {
        said.iter().map(|&(at, word)| dialogue.hear(&bindings, word, at..at + 0.5).is_ok()).collect()
    }

    #[test]
    fn a_pause_lasts_until_the_word_that_resumes() {
        let said = [(0.0, "sleep"), (1.0, "go"), (2.0, "sleep"), (3.0, "go"), (4.0, "wake"), (5.0, "go")];
        let both = [("sleep", Pause, true), ("wake", Resume, true)];
        assert_eq!(passed(Dialogue::default(), both, &said), [true, false, true, false, true, true]);
        assert_eq!(
            passed(Dialogue::default(), [("sleep", Pause, true)], &said[..4]),
            [true, false, true, true]
        );
    }

    #[test]
    fn attention_lasts_while_words_keep_coming() {
        let said = [(0.0, "go"), (1.0, "hey"), (8.0, "go"), (15.0, "go"), (30.0, "go")];
        assert_eq!(
            passed(Dialogue::default(), [("hey", Attention, true)], &said),
            [false, true, true, true, false]
        );
    }

    #[test]
    fn a_guard_whose_word_is_off_stays_shut() {
        let said = [(0.0, "guard"), (1.0, "go")];
        assert_eq!(passed(Dialogue::default(), [("guard", Attention, false)], &said), [false, false]);
        let paused = Dialogue { paused: true, ..Dialogue::default() };
        assert_eq!(passed(paused, [("guard", Pause, false)], &said), [false, false]);
    }
}
