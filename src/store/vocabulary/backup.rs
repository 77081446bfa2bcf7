//! Undoing a deletion.

use std::collections::HashSet;

use super::{Take, Vocabulary, Word};
use crate::Result;

/// A word as it was, with its recordings in memory.
#[derive(Debug)]
pub struct Backup {
    place: usize,
    word: Word,
    /// Each with its place among the word's takes.
    recordings: Vec<(usize, Take, Vec<u8>)>,
}

impl Vocabulary {
    /// Keeps one take of a word, or all of them, so that deleting it can be undone.
    pub fn back_up(&self, label: &str, only: Option<Take>) -> Result<Backup> {
        let place = self.contents.find(label)?;
        let word = self.contents.words[place].clone();
        let takes = word
            .takes
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, take)| only.is_none_or(|only| only.id == take.id));
        // A take whose recording is already lost must still be deletable.
        let recordings =
            takes.filter_map(|(at, take)| Some((at, take, self.storage.wav(take).ok()?))).collect();
        Ok(Backup { place, word, recordings })
    }

    /// Puts back whichever of the kept takes are gone.
    pub fn restore(&mut self, backup: &Backup) -> Result<()> {
        self.change(|storage, contents| {
            let present = contents.take_ids();
            let mut gone =
                backup.recordings.iter().filter(|(_, take, _)| !present.contains(&take.id)).peekable();
            if gone.peek().is_none() {
                return Ok(());
            }
            // The word may have been renamed since.
            let ids: HashSet<_> = backup.word.takes.iter().map(|take| take.id).collect();
            let sibling =
                contents.words.iter().position(|word| word.takes.iter().any(|kept| ids.contains(&kept.id)));
            let place = sibling.or(contents.find(&backup.word.label).ok()).unwrap_or_else(|| {
                let place = backup.place.min(contents.words.len());
                contents.words.insert(place, Word { takes: Vec::new(), ..backup.word.clone() });
                place
            });
            let takes = &mut contents.words[place].takes;
            for (at, take, wav) in gone {
                storage.write_recordings(&[(take.id, &wav[..])].into())?;
                takes.insert(takes.len().min(*at), *take);
            }
            Ok(())
        })
    }
}
