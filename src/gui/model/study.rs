//! Choosing what the alignment view shows.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Entry, Model, Tab};
use crate::recognizer::Take;
use crate::store::audio_file;
use crate::{Error, Recognizer, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Result,
    TwoSounds,
    Numbers,
}

#[derive(Clone)]
pub struct Sound {
    pub title: String,
    pub samples: Arc<[f32]>,
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.samples, &other.samples)
    }
}

impl Sound {
    /// The word in a take, without the room around it. `index` counts from 0.
    pub fn of_take(recognizer: &Recognizer, label: &str, takes: &[Take], index: usize) -> Result<Self> {
        let take = takes[index];
        let samples = recognizer.samples_of(take)?;
        let word = recognizer.template_of(take).map_or(&samples[..], |template| template.part_of(&samples));
        Ok(Self { title: format!("Take {} of “{label}”", index + 1), samples: word.into() })
    }
}

impl Model {
    pub fn study(&mut self, entry: Arc<Entry>, rank: usize) {
        (self.topic, self.studied) = (Topic::Result, Some((entry, rank)));
        self.open(Tab::Alignment);
    }

    /// One take against the others, and in particular against `rival`.
    pub fn study_take(
        &mut self,
        recognizer: &Arc<Recognizer>,
        title: String,
        take: Take,
        rival: Option<&str>,
    ) {
        let (recognizer, rival) = (recognizer.clone(), rival.map(str::to_owned));
        self.in_background("Matching", move |_| {
            let recognition =
                recognizer.recognize_take(take)?.ok_or(Error::NothingSaid { what: title.clone() })?;
            let rank =
                recognition.candidates.iter().position(|candidate| Some(&candidate.word) == rival.as_ref());
            let entry = Entry::new(title, recognition, &recognizer);
            Ok(Box::new(move |model| model.study(entry.into(), rank.unwrap_or(0))))
        });
    }

    /// `side` is 0 for A and 1 for B.
    pub fn compare(&mut self, side: usize, sound: Result<Sound>) {
        match sound {
            Ok(sound) => (self.topic, self.compared[side]) = (Topic::TwoSounds, Some(sound)),
            Err(error) => self.complain(error),
        }
    }

    /// The first file goes to `side`, and a second to the other side.
    pub fn compare_files(&mut self, side: usize, paths: Vec<PathBuf>) {
        for (side, path) in [side, 1 - side].into_iter().zip(paths) {
            self.in_background("Reading", move |_| {
                let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let sound = audio_file::read(&path).map(|samples| Sound { title, samples: samples.into() });
                Ok(Box::new(move |model| model.compare(side, sound)))
            });
        }
    }
}
