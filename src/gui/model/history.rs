//! What was heard. It is kept in memory only.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::dialogue::Response;
use crate::front_end::BANDS;
use crate::{Method, Recognition, Recognizer};

const HISTORY_LENGTH: usize = 100;

pub struct Entry {
    /// Counts up from 1; 0 for a take that was tested against the others.
    pub number: usize,
    pub title: String,
    pub recognition: Recognition,
    pub response: Response,
    /// The folder of the vocabulary that it was matched with. None for the starter, and for a take.
    pub vocabulary: Option<PathBuf>,
    pub method: Method,
}

impl Entry {
    pub fn new(title: String, recognition: Recognition, recognizer: &Recognizer) -> Self {
        let (response, method) = (Response::default(), recognizer.method());
        Self { number: 0, title, recognition, response, vocabulary: None, method }
    }

    /// The word, if it was accepted and counted.
    pub fn word(&self) -> Option<&str> {
        self.recognition.word().filter(|_| self.response.refusal.is_none())
    }

    /// Empty where no speech was heard.
    pub fn samples(&self) -> &[f32] {
        self.recognition.utterance.as_ref().map_or(&[], |utterance| &utterance.samples)
    }
}

/// An entry is equal to itself alone.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Default)]
pub struct History {
    /// Newest first.
    pub entries: VecDeque<Arc<Entry>>,
    /// Those of the current stream, with their seconds in it.
    pub marks: VecDeque<(Range<f64>, Arc<Entry>)>,
}

impl History {
    pub fn add(&mut self, entry: Entry, seconds: Option<Range<f64>>) -> Arc<Entry> {
        let number = self.entries.front().map_or(1, |newest| newest.number + 1);
        let entry = Arc::new(Entry { number, ..entry });
        self.entries.push_front(entry.clone());
        self.entries.truncate(HISTORY_LENGTH);
        if let Some(seconds) = seconds {
            self.marks.push_front((seconds, entry.clone()));
            self.marks.truncate(HISTORY_LENGTH);
        }
        entry
    }
}

/// The last seconds of the stream. The engine's thread fills it, so that a window which does not
/// show it need not wake.
#[derive(Default)]
pub struct Spectrum {
    pub frames: VecDeque<[f32; BANDS]>,
    /// How many frames the stream has had.
    pub count: usize,
    /// Set by the view, which then is woken for the next frames.
    pub watched: bool,
}

impl Spectrum {
    pub const FRAMES: usize = 800;

    /// Gives whether to wake the window.
    pub fn push(&mut self, frames: Vec<[f32; BANDS]>) -> bool {
        self.count += frames.len();
        self.frames.extend(frames);
        self.frames.drain(..self.frames.len().saturating_sub(Self::FRAMES));
        std::mem::take(&mut self.watched)
    }
}
