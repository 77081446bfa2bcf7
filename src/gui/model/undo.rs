//! The changes that can be taken back: deletions, and corrections.

use super::{Entry, Model};
use crate::recognizer::Take;
use crate::{Recording, Result, Vocabulary};

/// What the user is told was done, and the edit that undoes it.
pub type Undoable = (String, Box<dyn Fn(&mut Vocabulary) -> Result<()> + Send>);

impl Model {
    fn undoably(&self, edit: impl FnOnce(&mut Vocabulary) -> Result<Option<Undoable>> + Send + 'static) {
        let done = self.done.0.clone();
        self.engine.edit(move |vocabulary| {
            edit(vocabulary)?.and_then(|undoable| done.send(undoable).ok());
            Ok(())
        });
    }

    /// Deletes one take, or the whole word.
    pub fn delete(&self, label: &str, take: Option<Take>) {
        let label = label.to_owned();
        self.undoably(move |vocabulary| {
            let backup = vocabulary.back_up(&label, take)?;
            let what = match take {
                Some(take) => vocabulary.remove_take(take).map(|()| "a take of "),
                None => vocabulary.remove_word(&label).map(|()| ""),
            }?;
            Ok(Some((format!("Deleted {what}“{label}”."), Box::new(move |again| again.restore(&backup)))))
        });
    }

    pub fn remove_action(&self, label: &str) {
        let (label, home) = (label.to_owned(), self.home.clone());
        self.undoably(move |vocabulary| {
            let word = vocabulary.word(&label)?;
            let approved = home.has_approved(vocabulary, word);
            let action = word.binding.clone().map(|binding| binding.action);
            vocabulary.set_action(&label, None)?;
            let text = format!("Removed the action of “{label}”.");
            let restore = move |again: &mut Vocabulary| match approved {
                true => home.set_action(again, &label, action.clone()),
                false => again.set_action(&label, action.clone()),
            };
            Ok(Some((text, Box::new(restore))))
        });
    }

    pub fn forget_list(&self) {
        self.undoably(|vocabulary| {
            let plan = vocabulary.plan().to_vec();
            vocabulary.set_plan(&[])?;
            Ok(Some(("Forgot the list.".into(), Box::new(move |again| again.set_plan(&plan)))))
        });
    }

    /// Saves what was heard as a take of a word or, with None, as a new sound to ignore.
    pub fn correct(&self, entry: &Entry, label: Option<&str>) {
        let (samples, label) = (entry.samples().to_vec(), label.map(str::to_owned));
        self.undoably(move |vocabulary| {
            // Unrelated sounds under one name would blur each other.
            let unused =
                || (1..).map(|n| format!("ignored sound {n}")).find(|name| vocabulary.word(name).is_err());
            let is_ignored =
                label.as_ref().is_none_or(|label| vocabulary.word(label).is_ok_and(|word| word.ignored));
            let label = label.or_else(unused).expect("there is no last number");
            let Some(take) = vocabulary.add_take(&label, is_ignored, Recording::new(&samples)?)? else {
                return Ok(None);
            };
            let text = match is_ignored {
                true => format!("Saved as “{label}”. Sounds like it now set nothing off."),
                false => format!("Saved as a take of “{label}”."),
            };
            Ok(Some((text, Box::new(move |again| again.remove_take(take)))))
        });
    }

    /// What Undo would take back.
    pub fn last_undoable(&self) -> Option<&str> {
        self.undoable.last().map(|(text, _)| text.as_str())
    }

    /// If it fails, as on a full disk, it can be tried again.
    pub fn undo(&mut self) {
        let Some(undoable) = self.undoable.pop() else { return };
        let done = self.done.0.clone();
        self.engine.edit(move |vocabulary| undoable.1(vocabulary).inspect_err(|_| drop(done.send(undoable))));
    }
}
