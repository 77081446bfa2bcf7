//! Joins the dialogue to the user's approvals and to the outputs.

use super::{Event, Report};
use crate::dialogue::{Action, Bindings, Dialogue, ListeningState, Response};
use crate::outputs::Outputs;
use crate::store::Home;
use crate::{Detection, Vocabulary, Word};

pub struct Actor {
    home: Home,
    dialogue: Dialogue,
    outputs: Outputs,
    report: Report,
}

impl Actor {
    pub fn new(home: Home, report: Report) -> Self {
        let complain = report.clone();
        let outputs = Outputs::start(move |error| complain(Event::Problem(error)));
        Self { home, dialogue: Dialogue::default(), outputs, report }
    }

    /// Sets off the utterance's actions, without waiting for them.
    pub fn respond(&mut self, vocabulary: &Vocabulary, detection: &Detection, stream_began: f64) -> Response {
        let was_paused = self.dialogue.paused;
        let response = self.dialogue.respond(&Approved(&self.home, vocabulary), detection, stream_began);
        response.actions.iter().for_each(|action| self.outputs.send(action.clone()));
        if self.dialogue.paused != was_paused {
            self.save_pause(vocabulary);
        }
        response
    }

    pub fn state(&self, vocabulary: &Vocabulary, now: f64) -> ListeningState {
        self.dialogue.state(&Approved(&self.home, vocabulary), now)
    }

    pub fn end_attention(&mut self) {
        self.dialogue.end_attention();
    }

    pub fn load_pause(&mut self, vocabulary: &Vocabulary) {
        self.dialogue.paused = self.home.is_paused(vocabulary);
    }

    pub fn resume(&mut self, vocabulary: &Vocabulary) {
        self.dialogue = Dialogue::default();
        self.save_pause(vocabulary);
    }

    fn save_pause(&self, vocabulary: &Vocabulary) {
        if let Err(error) = self.home.set_paused(vocabulary, self.dialogue.paused) {
            (self.report)(Event::Problem(error));
        }
    }
}

struct Approved<'a>(&'a Home, &'a Vocabulary);

impl Approved<'_> {
    fn words_with(&self, action: &Action) -> impl Iterator<Item = &Word> {
        let has_it = move |word: &&Word| self.1.actions_are_on() && word.action() == Some(action);
        self.1.words().iter().filter(has_it)
    }

    fn may_act(&self, word: &Word) -> bool {
        self.1.actions_are_on() && !word.off && !word.ignored && self.0.has_approved(self.1, word)
    }
}

impl Bindings for Approved<'_> {
    fn action_of(&self, word: &str) -> Option<Action> {
        self.1.word(word).ok().filter(|word| self.may_act(word))?.action().cloned()
    }

    fn is_bound(&self, action: &Action) -> bool {
        self.words_with(action).next().is_some()
    }

    fn can_be_said(&self, action: &Action) -> bool {
        self.words_with(action).any(|word| self.may_act(word))
    }
}
