//! Saving new takes.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Recording, Storage, Take, Vocabulary, Word, label};
use crate::{Error, Result};

/// These bound the memory that an import takes, and what an interrupted one has to do again.
const OFFERS_A_SAVE: usize = 500;
const BYTES_A_SAVE: usize = 64 << 20;

/// Recordings, and their word as it is to be made if it is new.
pub(crate) type Offer = (Word, Vec<Recording>);

/// What an import did.
#[derive(Debug, Default)]
pub struct Imported {
    /// How many takes were saved.
    pub added: usize,
    /// Recordings that their word had already.
    pub repeated: usize,
    /// Why each of the others was left out.
    pub refused: Vec<Error>,
    /// What else the user should know, such as each file that was passed over.
    pub notes: Vec<String>,
}

impl Vocabulary {
    /// Saves a take, making the word if need be. False if the word had this very recording already.
    pub fn add(&mut self, label: &str, recording: Recording) -> Result<bool> {
        Ok(self.add_take(label, false, recording)?.is_some())
    }

    /// Like `add`, giving the new take. If `ignored`, the word is a sound to ignore: whatever is most
    /// like it is rejected.
    pub fn add_take(&mut self, label: &str, ignored: bool, recording: Recording) -> Result<Option<Take>> {
        let mut imported = Imported::default();
        self.add_each([Ok((Word::new(label::checked(label)?, ignored), vec![recording]))], &mut imported)?;
        imported.refused.pop().map_or(Ok(()), Err)?;
        Ok(self.word(label)?.takes.last().copied().filter(|_| imported.added == 1))
    }

    /// Saves many offers with each change.
    pub(crate) fn add_each(
        &mut self,
        offers: impl IntoIterator<Item = Result<Offer>>,
        imported: &mut Imported,
    ) -> Result<()> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for offer in offers {
            let Ok(offer) = offer.map_err(|error| imported.refused.push(error)) else { continue };
            bytes += offer.1.iter().map(|recording| recording.wav.len()).sum::<usize>();
            batch.push(offer);
            if batch.len() == OFFERS_A_SAVE || bytes >= BYTES_A_SAVE {
                self.save(&std::mem::take(&mut batch), imported)?;
                bytes = 0;
            }
        }
        if batch.is_empty() { Ok(()) } else { self.save(&batch, imported) }
    }

    fn save(&mut self, offers: &[Offer], imported: &mut Imported) -> Result<()> {
        let added = self.change(|storage, contents| {
            let (mut places, mut unsaved) = (contents.places(), HashMap::new());
            for (offered, recordings) in offers {
                let place = *places.entry(offered.label.clone()).or_insert_with(|| {
                    contents.words.push(offered.clone());
                    contents.words.len() - 1
                });
                let word = &mut contents.words[place];
                if word.ignored != offered.ignored {
                    let kind = if word.ignored { "a sound to ignore" } else { "a word to recognize" };
                    imported.refused.push(Error::Invalid(format!("“{}” is already {kind}", word.label)));
                    continue;
                }
                for Recording { wav, trim } in recordings {
                    let take = Take { id: Uuid::new_v4(), checksum: crc32fast::hash(wav), trim: *trim };
                    let is_twin =
                        |old: &Take| old.checksum == take.checksum && holds(storage, &unsaved, *old, wav);
                    if word.takes.iter().any(is_twin) {
                        imported.repeated += 1;
                    } else {
                        word.takes.push(take);
                        unsaved.insert(take.id, wav.as_slice());
                    }
                }
            }
            contents.check_limits()?;
            storage.write_recordings(&unsaved)?;
            Ok(unsaved.len())
        })?;
        imported.added += added;
        Ok(())
    }
}

/// False for a take whose recording is lost, so that it can be added again.
fn holds(storage: &Storage, unsaved: &HashMap<Uuid, &[u8]>, take: Take, wav: &[u8]) -> bool {
    unsaved.get(&take.id) == Some(&wav) || storage.wav(take).is_ok_and(|saved| saved == wav)
}
