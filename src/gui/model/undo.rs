//! The changes that can be taken back: deletions, and corrections.

use std::time::Duration;

use super::{Entry, Model};
use crate::algorithms::text::counted;
use crate::{Recording, Take, Vocabulary};

/// After this, a change can still be undone from the vocabulary's menu.
const OFFERED_FOR: Duration = Duration::from_secs(3600);

impl Model {
    /// Deletes one take, or the whole word.
    pub fn delete(&self, label: &str, take: Option<Take>) {
        let label = label.to_owned();
        self.engine.edit(move |vocabulary| vocabulary.remove(&label, take, true).map(drop));
    }

    pub fn remove_action(&self, label: &str) {
        let label = label.to_owned();
        self.engine.edit(move |vocabulary| vocabulary.set_action(&label, None));
    }

    pub fn forget_list(&self) {
        self.engine.edit(Vocabulary::forget_plan);
    }

    /// Saves what was heard as a take of a word or, with None, as a new sound to ignore.
    pub fn correct(&self, entry: &Entry, label: Option<&str>) {
        let (samples, label) = (entry.samples().to_vec(), label.map(str::to_owned));
        self.engine.edit(move |vocabulary| {
            // Unrelated sounds under one name would blur each other.
            let unused =
                || (1..).map(|n| format!("ignored sound {n}")).find(|name| vocabulary.word(name).is_err());
            let is_ignored =
                label.as_ref().is_none_or(|label| vocabulary.word(label).is_ok_and(|word| word.ignored));
            let label = label.or_else(unused).expect("there is no last number");
            let description = match is_ignored {
                true => format!("Saved as “{label}”. Sounds like it now set nothing off."),
                false => format!("Saved as a take of “{label}”."),
            };
            vocabulary.add_undoably(&label, is_ignored, Recording::new(&samples)?, description)
        });
    }

    /// What Undo would take back, if that was done lately.
    pub fn recent_undoable(&self) -> Option<&str> {
        let undoable = self.own.undoable()?;
        (undoable.time.elapsed().unwrap_or_default() < OFFERED_FOR).then_some(&undoable.description)
    }

    pub fn undo(&self) {
        self.engine.edit(|vocabulary| vocabulary.undo().map(drop));
    }

    pub fn erase_removed(&mut self) {
        self.edit_in_background("Erasing", |vocabulary| {
            Ok(format!("Erased {} for good.", counted(vocabulary.erase_removed()?, "removed recording")))
        });
    }

    pub fn recover_unnamed(&mut self) {
        self.edit_in_background("Recovering", |vocabulary| {
            let recovered = vocabulary.recover_unnamed()?;
            Ok(format!("Brought back {}.{}", counted(recovered.takes, "take"), recovered.advice()))
        });
    }

    /// The edit gives what to tell the user.
    fn edit_in_background(
        &mut self,
        doing: &'static str,
        edit: fn(&mut Vocabulary) -> crate::Result<String>,
    ) {
        let mut vocabulary = self.own.clone();
        self.in_background(doing, move |_| {
            let text = edit(&mut vocabulary)?;
            Ok(Box::new(move |model| {
                model.engine.edit(Vocabulary::reload);
                model.inform(text);
            }))
        });
    }
}
