//! Makes a vocabulary's templates, and caches them beside its recordings.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;

use super::template_file::{self, Facts};
use super::vocabulary::{Storage, Vocabulary, Word};
use crate::algorithms::dtw::Series;
use crate::front_end::Features;
use crate::recognizer::sketch::{detail_for, sketch_of};
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Detail, Lexicon, Take, TakeSource, TaughtWord, Template, TemplateSource};
use crate::{Error, Progress, Result};

/// A frame that weighs less than this is a pause.
const PAUSE_WEIGHT: f32 = 0.1;

impl TemplateSource for Vocabulary {
    fn lexicon(&self, features: Features, known: &[Arc<Template>], progress: &Progress) -> Lexicon {
        let detail = detail_for(self.take_count(), features);
        let known = known.iter().filter(|template| template.detail == detail);
        let known: HashMap<Take, &Arc<Template>> = known.map(|template| (template.take, template)).collect();
        let load_word = |word: &Word| {
            let takes = word.takes.par_iter().enumerate().filter(|_| progress.step());
            let (templates, unusable): (_, Vec<_>) = takes.partition_map(|(index, &take)| {
                let loaded = known.get(&take).map(|&template| Ok(template.clone()));
                match loaded.unwrap_or_else(|| self.template(word, index, features, detail)) {
                    Ok(template) => Either::Left(template),
                    Err(error) => Either::Right((take, error)),
                }
            });
            let Word { label, ignored, off, sensitivity, takes, .. } = word.clone();
            let sensitivity = sensitivity.unwrap_or(self.sensitivity());
            (TaughtWord { label, ignored, off, sensitivity, takes, templates }, unusable)
        };
        progress.begin(self.take_count());
        let (words, unusable): (_, Vec<_>) = self.words().par_iter().map(load_word).unzip();
        Lexicon {
            words,
            is_synthetic: self.is_starter(),
            recordings: self.storage().clone(),
            unusable: unusable.into_iter().flatten().collect(),
        }
    }
}

impl Vocabulary {
    /// The template of a word's take, from the cache or else from the recording. `index` counts from 0.
    pub(crate) fn template(
        &self,
        word: &Word,
        index: usize,
        features: Features,
        detail: Detail,
    ) -> Result<Arc<Template>> {
        let (storage, take) = (self.storage(), word.takes[index]);
        let found = match detail {
            // A cached template must not hide that its recording is gone or damaged.
            Detail::Whole => storage.wav(take).and_then(|_| whole(storage, take, features))?,
            Detail::Sketch(_) => sketch(storage, take, features)?,
        };
        let (facts, series) =
            found.ok_or_else(|| Error::NoSpeechInTake { word: word.label.clone(), number: index + 1 })?;
        let [first, count, longest_pause_frames] =
            [facts.first_frame, facts.frame_count, facts.longest_pause_frames].map(|frames| frames as usize);
        let (frames, in_memory, source) = (first..first + count, series.into(), storage.clone());
        Ok(Arc::new(Template { take, frames, longest_pause_frames, in_memory, detail, source }))
    }
}

impl TakeSource for Storage {
    fn samples(&self, take: Take) -> Result<Vec<f32>> {
        self.decode(take)
    }

    fn series(&self, take: Take, features: Features) -> Option<Series> {
        Some(whole(self, take, features).ok()??.1)
    }
}

/// Reads the recording only if its file has been touched since the sketch was made.
fn sketch(storage: &Storage, take: Take, features: Features) -> Result<Option<(Facts, Series)>> {
    let (kind, file_stamp) = (format!("{features}-sketch"), storage.file_stamp(take)?);
    if let Some(found) =
        cached(storage, &kind, take, features).filter(|(facts, _)| facts.file_stamp == file_stamp)
    {
        return Ok(Some(found));
    }
    storage.wav(take)?;
    let Some((facts, series)) = whole(storage, take, features)? else { return Ok(None) };
    Ok(cache(storage, &kind, take, features, Facts { file_stamp, ..facts }, &sketch_of(&series)))
}

fn whole(storage: &Storage, take: Take, features: Features) -> Result<Option<(Facts, Series)>> {
    let kind = features.to_string();
    if let Some(found) = cached(storage, &kind, take, features) {
        return Ok(Some(found));
    }
    let Some(Utterance { frames, series, .. }) = Utterance::of_take(take, &storage.decode(take)?, features)
    else {
        return Ok(None);
    };
    let longest_pause = series.weights.split(|&weight| weight > PAUSE_WEIGHT).map(<[f32]>::len).max();
    let [first_frame, frame_count, longest_pause_frames] =
        [frames.start, series.weights.len(), longest_pause.unwrap_or(0)].map(|frames| frames as u32);
    let facts = Facts { first_frame, frame_count, longest_pause_frames, file_stamp: 0 };
    Ok(cache(storage, &kind, take, features, facts, &series))
}

fn cached(storage: &Storage, kind: &str, take: Take, features: Features) -> Option<(Facts, Series)> {
    template_file::decode(&storage.folder()?.read_cache(kind, take)?, take, features)
}

/// Gives the series back in its stored form, so that a fresh template rounds as a cached one does.
fn cache(
    storage: &Storage,
    kind: &str,
    take: Take,
    features: Features,
    facts: Facts,
    series: &Series,
) -> Option<(Facts, Series)> {
    let bytes = template_file::encode(take, features, facts, series);
    if let Some(folder) = storage.folder() {
        folder.write_cache(kind, take, &bytes);
    }
    template_file::decode(&bytes, take, features)
}
