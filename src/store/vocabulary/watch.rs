//! Noticing what other programs save.

use std::time::{Duration, Instant, SystemTime};

use super::Vocabulary;

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Tells when a vocabulary has been saved. Cheap enough to ask with every piece of sound.
#[derive(Debug, Default)]
pub struct Watch {
    looked_at: Option<Instant>,
    seen: Option<(SystemTime, Vec<u8>)>,
}

impl Watch {
    /// Also true at first, since something may have been saved since the vocabulary was opened.
    pub fn was_saved(&mut self, vocabulary: &Vocabulary) -> bool {
        if self.looked_at.is_some_and(|then| then.elapsed() < LOOK_EVERY) {
            return false;
        }
        self.looked_at = Some(Instant::now());
        let now = vocabulary.storage.folder().and_then(|folder| folder.version());
        let changed = now != self.seen;
        self.seen = now;
        changed
    }
}
