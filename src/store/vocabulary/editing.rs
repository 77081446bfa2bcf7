//! Changes that leave the recordings as they are.

use super::{Sensitivity, Take, Trim, Vocabulary, Word, label, limits};
use crate::{Error, Result};

impl Vocabulary {
    /// Gives a word another name. It never merges two words.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let new = label::checked(new)?;
        self.change(|_, contents| {
            let index = contents.find(old)?;
            if contents.find(&new).is_ok_and(|other| other != index) {
                return Err(Error::WordExists(new));
            }
            contents.words[index].label = new;
            Ok(())
        })
    }

    /// Sets that of every word which has none of its own.
    pub fn set_sensitivity(&mut self, sensitivity: Sensitivity) -> Result<()> {
        self.change(|_, contents| {
            contents.sensitivity = sensitivity;
            Ok(())
        })
    }

    /// With None, the word follows the vocabulary's sensitivity again.
    pub fn set_word_sensitivity(&mut self, label: &str, sensitivity: Option<Sensitivity>) -> Result<()> {
        self.change_word(label, |word| word.sensitivity = sensitivity)
    }

    /// A word that is off is still matched, so that it is not taken for another, but always rejected.
    pub fn switch_word(&mut self, label: &str, on: bool) -> Result<()> {
        self.change_word(label, |word| word.off = !on)
    }

    /// Switches all of the vocabulary's actions on or off.
    pub fn switch_actions(&mut self, on: bool) -> Result<()> {
        self.change(|_, contents| {
            contents.actions_off = !on;
            Ok(())
        })
    }

    /// Marks where the word lies in a take. With None it is found by itself again.
    pub fn set_trim(&mut self, take: Take, trim: Option<Trim>) -> Result<()> {
        if trim.is_some_and(|trim| trim.end_ms <= trim.start_ms) {
            return Err(Error::Invalid("a trim must end after it starts".into()));
        }
        self.change(|_, contents| {
            let takes = contents.words.iter_mut().flat_map(|word| &mut word.takes);
            takes.filter(|kept| kept.id == take.id).for_each(|kept| kept.trim = trim);
            Ok(())
        })
    }

    /// Sets what the window calls it.
    pub fn set_name(&mut self, name: &str) -> Result<()> {
        let name = label::checked(name)?;
        self.change(|_, contents| {
            contents.name = Some(name);
            Ok(())
        })
    }

    /// Keeps a list of words to teach, so that teaching can go on another day.
    pub fn set_plan(&mut self, labels: &[String]) -> Result<()> {
        limits::check_counts(labels.len(), 0)?;
        let plan = labels.iter().map(|label| label::checked(label)).collect::<Result<_>>()?;
        self.change(|_, contents| {
            contents.plan = plan;
            Ok(())
        })
    }

    fn change_word(&mut self, label: &str, edit: impl FnOnce(&mut Word)) -> Result<()> {
        self.change(|_, contents| {
            let index = contents.find(label)?;
            edit(&mut contents.words[index]);
            Ok(())
        })
    }
}
