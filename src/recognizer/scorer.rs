//! Distances from an utterance to words, and between the words themselves.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::sketch::{shortlist, sketch_of};
use super::{Detail, Lexicon, Template};
use crate::algorithms::dtw::{Bank, Fit, Rule, Series, Window, step};
use crate::front_end::{self, Features};
use crate::recognizer::utterance::Utterance;

/// What a frame of speech costs when no part of the take explains it.
pub const SKIP_COST: f32 = 0.9;
pub const WARP_COST: f32 = 0.02;
/// The rule by which every take is scored, unless another is chosen.
pub const RULE: Rule = Rule {
    step: &step::SYMMETRIC2,
    window: Window::Slanted,
    pinned: None,
    band_frames: None,
    open_ends: Some(SKIP_COST),
    warp_cost: WARP_COST,
};
/// More takes tell no more of a word.
const MOST_TAKES_SAMPLED: usize = 32;
const MOST_TAKES_IN_A_STRING: usize = 512;
/// Enough takes to tell how much a word varies, and enough words to tell it of a vocabulary.
const TAKES_FOR_SPREAD: usize = 6;
const WORDS_FOR_VOICES: usize = 7;
/// Nine in ten words of one speaker have a smaller spread, and nine in ten of three speakers a larger.
const SEVERAL_VOICES_SPREAD: f32 = 0.27;

/// Whose takes a vocabulary holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Voices {
    /// Presumably the speaker's own.
    One,
    /// Then the speaker is likely none of them.
    Several,
}

impl Voices {
    fn word_distance(self, fits: &[Fit]) -> Option<f32> {
        let mut distances: Vec<f32> =
            fits.iter().map(|fit| fit.distance).filter(|distance| distance.is_finite()).collect();
        distances.sort_by(f32::total_cmp);
        let nearest = *distances.first()?;
        let mean =
            |count: usize| distances.iter().take(count).sum::<f32>() / count.min(distances.len()) as f32;
        Some(match self {
            // Only the nearest few count, so that more takes never count against a word.
            Self::One => (nearest + mean(3)) / 2.0,
            // Another word can be near one stranger's take by chance, but seldom near most of them.
            Self::Several => mean(3.max(distances.len() * 2 / 3)),
        })
    }
}

/// How well a word matched. Words and takes are numbered in the order given to the scorer.
pub struct Score {
    pub word: usize,
    pub distance: f32,
    pub nearest_take: usize,
}

/// How well an utterance fits every take and every word.
pub struct Ranking {
    /// As it was matched.
    pub utterance: Utterance,
    pub fits: Vec<Fit>,
    /// Best first, and never empty.
    pub scores: Vec<Score>,
    /// A take that does not count.
    pub left_out: Option<usize>,
}

pub struct Scorer {
    features: Features,
    voices: Voices,
    templates: Vec<Arc<Template>>,
    /// Each word's places in `templates`; empty if none of its takes can be used.
    words: Vec<Range<usize>>,
    /// Of the takes or, if they are very many, of their sketches.
    bank: Bank,
    is_sketched: bool,
    /// For each word, worked out when it is first needed: as one voice, and as several.
    spreads: Vec<[OnceLock<Option<f32>>; 2]>,
}

impl Scorer {
    pub fn new(lexicon: &Lexicon, features: Features) -> Self {
        let (mut templates, mut words) = (Vec::<Arc<Template>>::new(), Vec::new());
        for word in &lexicon.words {
            words.push(templates.len()..templates.len() + word.templates.len());
            templates.extend_from_slice(&word.templates);
        }
        let mut scorer = Self {
            features,
            voices: Voices::One,
            bank: bank_of(templates.iter().map(|template| template.in_memory.clone())),
            is_sketched: templates.iter().any(|template| template.detail != Detail::Whole),
            spreads: vec![Default::default(); words.len()],
            templates,
            words,
        };
        scorer.voices = if lexicon.is_synthetic { Voices::Several } else { scorer.guess_voices() };
        scorer
    }

    fn guess_voices(&self) -> Voices {
        let spreads = (0..self.words.len()).filter_map(|word| self.spread(word, None));
        let several = self.features == Features::Learned
            && median(spreads.take(WORDS_FOR_VOICES)).is_some_and(|spread| spread > SEVERAL_VOICES_SPREAD);
        if several { Voices::Several } else { Voices::One }
    }

    pub fn templates(&self) -> &[Arc<Template>] {
        &self.templates
    }

    pub fn takes_of(&self, word: usize) -> Range<usize> {
        self.words[word].clone()
    }

    /// The takes that stand for a word: all of them, or an even spread of very many.
    pub fn sample_of(&self, word: usize) -> impl Iterator<Item = usize> + use<> {
        let takes = self.takes_of(word);
        takes.clone().step_by(takes.len().div_ceil(MOST_TAKES_SAMPLED).max(1))
    }

    pub fn sample_without(&self, word: usize, left_out: Option<usize>) -> Vec<&Arc<Template>> {
        self.sample_of(word)
            .filter(|&take| Some(take) != left_out)
            .map(|take| &self.templates[take])
            .collect()
    }

    /// The takes that may be part of a string of words: all, or in a large vocabulary those whose
    /// sketches fit some stretch of it best.
    pub fn takes_within(&self, query: &Series) -> Vec<usize> {
        let mut takes: Vec<usize> = (0..self.templates.len()).collect();
        if self.is_sketched {
            let (rough, heard) = (self.bank.fit(&sketch_of(query)), query.total_weight());
            // What a take saves beside leaving all of the query out, for each of its own frames.
            let saving = |take: usize| {
                let own = self.templates[take].speech_frames();
                (SKIP_COST * heard - rough[take].distance * (heard + own)) / own
            };
            takes.sort_by(|&a, &b| saving(b).total_cmp(&saving(a)));
            takes.truncate(MOST_TAKES_IN_A_STRING);
        }
        takes
    }

    pub fn word_of(&self, take: usize) -> usize {
        self.words.partition_point(|takes| takes.end <= take)
    }

    /// An utterance's series as it is matched against these takes.
    pub fn query(&self, mut series: Series) -> Series {
        if (self.features, self.voices) == (Features::Learned, Voices::Several) {
            front_end::discount_voice(&mut series);
        }
        series
    }

    /// None if there is no take to match.
    pub fn score(&self, mut utterance: Utterance, left_out: Option<usize>) -> Option<Ranking> {
        utterance.series = self.query(utterance.series);
        let mut fits = self.fit(&utterance.series);
        if let Some(take) = left_out {
            fits[take] = Fit::NONE;
        }
        let scores = self.rank(&fits);
        (!scores.is_empty()).then_some(Ranking { utterance, fits, scores, left_out })
    }

    /// A fit for each take: exact, or else `Fit::NONE` for one whose sketch is far off.
    fn fit(&self, query: &Series) -> Vec<Fit> {
        if !self.is_sketched {
            return self.bank.fit(query);
        }
        let rough = self.bank.fit(&sketch_of(query));
        let takes = shortlist(
            &rough,
            &Vec::from_iter(self.rank(&rough).iter().map(|score| self.takes_of(score.word))),
        );
        let exact = bank_of(takes.iter().map(|&take| self.templates[take].series())).fit(query);
        let mut fits = vec![Fit::NONE; rough.len()];
        takes.into_iter().zip(exact).for_each(|(take, fit)| fits[take] = fit);
        fits
    }

    /// The words that have takes, best first.
    pub fn rank(&self, fits: &[Fit]) -> Vec<Score> {
        let score = |(word, takes): (usize, &Range<usize>)| {
            let nearest_take =
                takes.clone().min_by(|&a, &b| fits[a].distance.total_cmp(&fits[b].distance))?;
            Some(Score { word, distance: self.voices.word_distance(&fits[takes.clone()])?, nearest_take })
        };
        let mut scores: Vec<Score> = self.words.iter().enumerate().filter_map(score).collect();
        scores.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        scores
    }

    /// How far a word's takes lie from one another: the median of their distances to the rest.
    pub fn spread(&self, word: usize, left_out: Option<usize>) -> Option<f32> {
        match left_out.filter(|&take| self.sample_of(word).any(|sampled| sampled == take)) {
            None => *self.spreads[word][self.voices as usize].get_or_init(|| self.spread_without(word, None)),
            some => self.spread_without(word, some),
        }
    }

    fn spread_without(&self, word: usize, left_out: Option<usize>) -> Option<f32> {
        let takes = self.sample_without(word, left_out);
        let bank = (takes.len() > 1).then(|| bank_of(takes.iter().map(|template| template.series())))?;
        median(takes.iter().enumerate().take(TAKES_FOR_SPREAD).filter_map(|(at, template)| {
            let mut fits = bank.fit(&self.query(Series::clone(&template.series())));
            fits.remove(at);
            self.voices.word_distance(&fits)
        }))
    }
}

fn bank_of(series: impl Iterator<Item = Arc<Series>>) -> Bank {
    let series: Vec<_> = series.collect();
    Bank::new(&Vec::from_iter(series.iter().map(AsRef::as_ref)), SKIP_COST, WARP_COST)
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
