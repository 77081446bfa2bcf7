//! Getting back from a damaged manifest, and from recordings that no word names.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;

use uuid::Uuid;

use super::folder::{BACKUP, Folder, MANIFEST, MANIFEST_COPY, entries, read_or_empty, recording_name};
use super::manifest::{self, Contents};
use super::{Take, Vocabulary, Word, label};
use crate::algorithms::text::counted;
use crate::front_end::Features;
use crate::recognizer::recorder::are_alike;
use crate::recognizer::utterance::Utterance;
use crate::store::audio_file::AudioReader;
use crate::{Error, Result};

/// A recording whose word is not known is compared with this many of the words made before it.
const WORDS_COMPARED: usize = 50;

/// What was brought back.
#[derive(Debug, Default, PartialEq)]
pub struct Recovered {
    pub takes: usize,
    /// The words that had to be given a new name, and are switched off until the user has heard them.
    pub unknown_words: usize,
}

impl Recovered {
    pub fn advice(&self) -> String {
        match self.unknown_words {
            0 => String::new(),
            words => format!(
                " The names of {} are lost: they are called “recovered 1” and so on, and are switched off until you switch them on.",
                counted(words, "word")
            ),
        }
    }
}

impl Vocabulary {
    /// How many recordings in its folder belong to no word, as a sync conflict can leave them.
    pub(crate) fn unnamed_recordings(&self) -> usize {
        self.storage
            .folder()
            .map_or(0, |folder| folder.recordings().difference(&self.contents.take_ids()).count())
    }

    /// Gives those recordings back to their words.
    pub(crate) fn recover_unnamed(&mut self) -> Result<Recovered> {
        self.change(|storage, contents| {
            Ok(storage.folder().map(|folder| folder.adopt_unnamed(contents)).unwrap_or_default())
        })
    }
}

impl Folder {
    /// Like `read_manifest`, but recovers from damage, and then gives a note for the user too. With
    /// `repair`, the recovered manifest is saved if that is possible.
    pub(super) fn read_or_recover(&self, repair: bool) -> Result<Option<(Contents, Option<String>)>> {
        let read = || self.read_manifest().map(|found| found.map(|contents| (contents, None)));
        let lock = match read() {
            Err(Error::DamagedVocabulary { .. }) => repair.then(|| self.lock().ok()).flatten(),
            intact => return intact,
        };
        // Another program may have repaired it while we waited.
        let (path, cause) = match read() {
            Err(Error::DamagedVocabulary { path, cause }) => (path, cause),
            intact => return intact,
        };
        let damaged = read_or_empty(&path);
        let copy = manifest::decode(&path, &read_or_empty(&self.0.join(MANIFEST_COPY))).ok();
        let salvaged = || manifest::salvage(&damaged).filter(|contents| contents.check().is_ok());
        let mut contents = copy.or_else(salvaged).unwrap_or_default();
        let advice = self.adopt_unnamed(&mut contents).advice();
        let kept = self.0.join(format!("vocabulary.damaged-{:08x}.json", crc32fast::hash(&damaged)));
        let save = || {
            if path.exists() {
                self.write(&kept, &damaged, File::sync_all)?;
            }
            self.write_manifest(&contents)
        };
        let outcome = match lock.is_some() && save().is_ok() {
            true if kept.exists() => format!(" The damaged file is kept as {}.", kept.display()),
            true => String::new(),
            false => " The folder was left as it is.".into(),
        };
        let (words, takes) =
            (counted(contents.words.len(), "word"), counted(contents.takes().count(), "take"));
        let note = format!(
            "{} was damaged ({cause}). Recovered {words} with {takes}.{advice}{outcome}",
            path.display()
        );
        Ok(Some((contents, Some(note))))
    }

    fn adopt_unnamed(&self, contents: &mut Contents) -> Recovered {
        let mut unnamed = &self.recordings() - &contents.take_ids();
        let before = contents.takes().count();
        if !unnamed.is_empty() {
            self.other_manifests().for_each(|other| adopt_from(other, &mut unnamed, contents));
        }
        let unknown_words = self.adopt_by_sound(unnamed, contents);
        Recovered { takes: contents.takes().count() - before, unknown_words }
    }

    /// The manifest itself, our copies, and those that sync programs leave beside it.
    fn other_manifests(&self) -> impl Iterator<Item = Contents> {
        let stem = MANIFEST.trim_end_matches(".json").as_bytes();
        let beside =
            entries(&self.0).filter(move |entry| entry.file_name().as_encoded_bytes().starts_with(stem));
        entries(&self.0.join(BACKUP))
            .chain(beside)
            .filter_map(|entry| manifest::salvage(&read_or_empty(&entry.path())))
    }

    /// Makes a word of each group of recordings that sound alike, and gives the number of words.
    fn adopt_by_sound(&self, unnamed: HashSet<Uuid>, contents: &mut Contents) -> usize {
        let saved_at = |id| self.0.join(recording_name(id)).metadata().and_then(|file| file.modified()).ok();
        let mut in_order: Vec<Uuid> = unnamed.into_iter().collect();
        in_order.sort_by_cached_key(|&id| (saved_at(id), id));
        let (first, taken) = (contents.words.len(), contents.places());
        let mut labels =
            (1..).map(|number| format!("recovered {number}")).filter(|label| !taken.contains_key(label));
        let mut examples: Vec<(usize, Utterance)> = Vec::new();
        for id in in_order {
            let Ok(wav) = self.read_recording(id) else { continue };
            let take = Take { id, checksum: crc32fast::hash(&wav), trim: None };
            let samples = AudioReader::from_bytes(Path::new(""), wav).and_then(AudioReader::read_all);
            let said = samples.ok().and_then(|samples| Utterance::find_in(&samples, Features::Learned));
            let alike = examples
                .iter()
                .rev()
                .find(|(_, other)| said.as_ref().is_some_and(|said| are_alike(said, other)));
            let place = alike.map_or(contents.words.len(), |(place, _)| *place);
            if place == contents.words.len() {
                let label = labels.next().expect("there is no last number");
                contents.words.push(Word { off: true, ..Word::new(label, false) });
                examples.extend(said.map(|said| (place, said)));
                examples.drain(..examples.len().saturating_sub(WORDS_COMPARED));
            }
            contents.words[place].takes.push(take);
        }
        contents.words.len() - first
    }
}

/// Moves the takes that `other` has a word for from `unnamed` into `contents`.
fn adopt_from(other: Contents, unnamed: &mut HashSet<Uuid>, contents: &mut Contents) {
    let words = contents.words.iter().enumerate();
    let place_of_take: HashMap<Uuid, usize> =
        words.flat_map(|(place, word)| word.takes.iter().map(move |take| (take.id, place))).collect();
    let mut places = contents.places();
    for word in
        other.words.into_iter().filter(|word| label::is_stored_form(&word.label) && word.check().is_ok())
    {
        let takes: Vec<Take> = word.takes.iter().copied().filter(|take| unnamed.remove(&take.id)).collect();
        // The word may have been renamed since.
        let sibling = word.takes.iter().find_map(|take| place_of_take.get(&take.id));
        match sibling.or(places.get(&word.label)) {
            _ if takes.is_empty() => {}
            Some(&place) => contents.words[place].takes.extend(takes),
            None => {
                places.insert(word.label.clone(), contents.words.len());
                contents.words.push(Word { takes, ..word });
            }
        }
    }
}
