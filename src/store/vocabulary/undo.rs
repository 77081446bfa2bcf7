//! Removing and replacing things so that it can be taken back.

use std::collections::HashSet;
use std::time::SystemTime;

use super::manifest::Contents;
use super::trash::{Change, Kept};
use super::{Binding, Recording, Storage, Take, Vocabulary, Word};
use crate::Result;
use crate::algorithms::text::counted;
use crate::dialogue::Action;

/// The change that [`Vocabulary::undo`] would take back.
#[derive(Clone, Debug, PartialEq)]
pub struct Undoable {
    pub description: String,
    pub time: SystemTime,
}

impl Vocabulary {
    /// Removes a word with its recordings and its action. In a folder, [`undo`](Self::undo) can
    /// bring it back for 30 days.
    pub fn remove_word(&mut self, label: &str) -> Result<()> {
        self.remove(label, None, true).map(drop)
    }

    /// Likewise removes one take, and the word with its last one.
    pub fn remove_take(&mut self, take: Take) -> Result<()> {
        let word = self.words().iter().find(|word| word.takes.iter().any(|kept| kept.id == take.id));
        word.map(|word| word.label.clone())
            .map_or(Ok(()), |label| self.remove(&label, Some(take), true).map(drop))
    }

    /// Removes the word, or `only` one of its takes, and says what went. Unless it is to be `kept`,
    /// it is gone for good, and so is whatever was removed from the word before.
    pub(crate) fn remove(&mut self, label: &str, only: Option<Take>, kept: bool) -> Result<String> {
        let change = self.change_and_keep(kept, |contents| {
            let place = contents.find(label)?;
            let before = contents.words[place].clone();
            contents.words[place].takes.retain(|take| only.is_some_and(|only| only.id != take.id));
            let after = Some(contents.words[place].clone()).filter(|word| !word.takes.is_empty());
            contents.words.retain(|word| !word.takes.is_empty());
            let description = describe_removal(&before, only, after.is_none());
            Ok(Change { description, place, before: Some(before), after, plan: Vec::new() })
        })?;
        if !kept && change.after.is_none() {
            let is_about_it =
                |old: &Change| old.before.iter().zip(&change.before).any(|(a, b)| is_same_word(a, b));
            self.erase_removed_where(is_about_it)?;
        }
        Ok(change.description)
    }

    /// Sets or removes what the word does in the program. An action stays off until the user approves it.
    pub fn set_action(&mut self, label: &str, action: Option<Action>) -> Result<()> {
        let (binding, had_one) = (action.map(Binding::new).transpose()?, self.word(label)?.binding.is_some());
        let edit = |contents: &mut Contents| {
            let (place, verb) =
                (contents.find(label)?, if binding.is_some() { "Replaced" } else { "Removed" });
            let (before, word) = (contents.words[place].clone(), &mut contents.words[place]);
            word.binding = binding;
            let description =
                format!("{verb} the action of “{}”{}.", word.label, in_brackets(before.action()));
            Ok(Change {
                description,
                place,
                before: Some(before),
                after: Some(word.clone()),
                plan: Vec::new(),
            })
        };
        self.change_and_keep(had_one, edit).map(drop)
    }

    /// Forgets the list of words to teach.
    pub(crate) fn forget_plan(&mut self) -> Result<()> {
        let edit = |contents: &mut Contents| {
            let plan = std::mem::take(&mut contents.plan);
            Ok(Change { description: "Forgot the list.".into(), plan, ..Change::default() })
        };
        self.change_and_keep(true, edit).map(drop)
    }

    /// Adds a take that `undo` removes again.
    pub(crate) fn add_undoably(
        &mut self,
        label: &str,
        ignored: bool,
        recording: Recording,
        description: String,
    ) -> Result<()> {
        let Some(take) = self.add_take(label, ignored, recording)? else { return Ok(()) };
        let record = |contents: &mut Contents| {
            let place = contents.find(label)?;
            let (mut before, after) = (contents.words[place].clone(), Some(contents.words[place].clone()));
            before.takes.retain(|other| other.id != take.id);
            Ok(Change { description, place, before: Some(before), after, plan: Vec::new() })
        };
        self.change_and_keep(true, record).map(drop)
    }

    /// Takes back the last change, by any program, that removed or replaced something, and gives its
    /// description. None if there is none. Later changes to the word stay.
    pub fn undo(&mut self) -> Result<Option<String>> {
        while let Some((kept, change)) = last_change(&self.storage) {
            let reverted = self.change(|storage, contents| {
                let before = contents.clone();
                revert(&change, &kept, storage, contents).map(|()| *contents != before)
            })?;
            kept.erase()?;
            self.undoable = last_undoable(&self.storage);
            // A program that was killed can leave the record of a change that it never made.
            if reverted {
                return Ok(Some(change.description));
            }
        }
        Ok(None)
    }

    /// Deletes for good all that [`undo`](Self::undo) could bring back, and gives the number of recordings.
    pub fn erase_removed(&mut self) -> Result<usize> {
        self.erase_removed_where(|_| true)
    }

    pub(crate) fn undoable(&self) -> Option<&Undoable> {
        self.undoable.as_deref()
    }

    /// The checksums of the takes that the user has removed, for as long as that can be undone.
    pub(super) fn removed_checksums(&self) -> HashSet<u32> {
        let changes = trash(&self.storage).into_iter().filter_map(|kept| kept.change());
        changes.flat_map(|change| change.removed_takes()).map(|(_, take)| take.checksum).collect()
    }

    fn erase_removed_where(&mut self, is_chosen: impl Fn(&Change) -> bool) -> Result<usize> {
        if trash(&self.storage).is_empty() {
            return Ok(0);
        }
        // As a change, so that it waits for one under way and other programs notice.
        self.change(|storage, _| {
            let all = trash(storage).into_iter().map(|kept| (kept.change(), kept));
            let chosen = all.filter(|(change, _)| change.as_ref().is_none_or(&is_chosen));
            chosen
                .map(|(change, kept)| {
                    kept.erase().map(|()| change.map_or(0, |change| change.removed_takes().len()))
                })
                .sum()
        })
    }

    fn change_and_keep(
        &mut self,
        keep: bool,
        edit: impl FnOnce(&mut Contents) -> Result<Change>,
    ) -> Result<Change> {
        let mut kept = None;
        let outcome = self.change(|storage, contents| {
            let change = edit(contents)?;
            kept = storage.folder().filter(|_| keep).map(|folder| folder.keep(&change)).transpose()?;
            Ok(change)
        });
        outcome.inspect_err(|_| kept.iter().for_each(|kept| drop(kept.erase())))
    }
}

fn trash(storage: &Storage) -> Vec<Kept> {
    storage.folder().map(|folder| folder.trash()).unwrap_or_default()
}

fn last_change(storage: &Storage) -> Option<(Kept, Change)> {
    trash(storage).into_iter().find_map(|kept| kept.change().map(|change| (kept, change)))
}

pub(super) fn last_undoable(storage: &Storage) -> Option<Box<Undoable>> {
    last_change(storage)
        .map(|(kept, change)| Undoable { description: change.description, time: kept.time() }.into())
}

fn describe_removal(word: &Word, only: Option<Take>, word_went: bool) -> String {
    let (label, takes) = (&word.label, counted(word.takes.len(), "take"));
    let action = word.action().map(|action| format!(" and its action ({action})")).unwrap_or_default();
    match only.and_then(|only| word.takes.iter().position(|take| take.id == only.id)) {
        Some(_) if word_went => format!("Removed the last take of “{label}”, and with it the word{action}."),
        Some(index) => format!("Removed take {} of “{label}”.", index + 1),
        None => format!("Removed “{label}” with its {takes}{action}."),
    }
}

fn in_brackets(action: Option<&Action>) -> String {
    action.map(|action| format!(" ({action})")).unwrap_or_default()
}

/// It may have been renamed.
fn is_same_word(a: &Word, b: &Word) -> bool {
    a.label == b.label || shares_a_take(a, b)
}

fn shares_a_take(a: &Word, b: &Word) -> bool {
    let ids: HashSet<_> = a.takes.iter().map(|take| take.id).collect();
    b.takes.iter().any(|take| ids.contains(&take.id))
}

fn revert(change: &Change, kept: &Kept, storage: &Storage, contents: &mut Contents) -> Result<()> {
    let forgotten: Vec<_> =
        change.plan.iter().filter(|label| !contents.plan.contains(label)).cloned().collect();
    contents.plan.extend(forgotten);
    let Some(before) = &change.before else { return Ok(()) };
    let found = [before]
        .into_iter()
        .chain(&change.after)
        .find_map(|old| contents.words.iter().position(|word| shares_a_take(word, old)));
    let (present, place) = (contents.take_ids(), found.or(contents.find(&before.label).ok()));
    let place = place.unwrap_or_else(|| {
        let place = change.place.min(contents.words.len());
        contents.words.insert(place, Word { takes: Vec::new(), ..before.clone() });
        place
    });
    let word = &mut contents.words[place];
    if word.binding.as_ref() == change.after.as_ref().and_then(|after| after.binding.as_ref()) {
        word.binding.clone_from(&before.binding);
    }
    let added = change.added_takes();
    word.takes.retain(|take| added.iter().all(|(_, added)| added.id != take.id));
    for (at, take) in change.removed_takes().into_iter().filter(|(_, take)| !present.contains(&take.id)) {
        if let Some(wav) = kept.recording(take.id)? {
            storage.write_recordings(&[(take.id, &wav[..])].into())?;
        }
        word.takes.insert(word.takes.len().min(at), take);
    }
    contents.words.retain(|word| !word.takes.is_empty());
    Ok(())
}
