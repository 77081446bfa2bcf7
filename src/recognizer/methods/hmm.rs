//! Ranks words by a hidden Markov model of each.

use std::sync::{Arc, OnceLock};

use super::Reranker;
use super::word_model::{self, WordModel};
use crate::algorithms::dtw::Alignment;
use crate::recognizer::classifier::{Ranked, WordClassifier};
use crate::recognizer::recognition::Aligner;
use crate::recognizer::scorer::{Ranking, Score, Scorer};
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Candidate, Reference};

/// Each word's model, learned when the word is first a candidate.
pub struct WordModels(Vec<OnceLock<Option<Arc<WordModel>>>>);

impl WordModels {
    pub fn new(words: &WordClassifier) -> Self {
        Self(vec![OnceLock::new(); words.lexicon.words.len()])
    }

    fn model(&self, scorer: &Scorer, word: usize, left_out: Option<usize>) -> Option<Arc<WordModel>> {
        let learn = |left_out| {
            Some(WordModel::learned_from(&scorer.sample_without(word, left_out))?.between_pauses().into())
        };
        match left_out.filter(|&take| scorer.sample_of(word).any(|sampled| sampled == take)) {
            None => self.0[word].get_or_init(|| learn(None)).clone(),
            some => learn(some),
        }
    }
}

impl Reranker for WordModels {
    fn rerank(&self, words: &WordClassifier, ranking: &Ranking) -> Ranked {
        let series = &ranking.utterance.series;
        let observations = word_model::observations(series);
        let by_model = |score: &Score| {
            let model = self.model(&words.scorer, score.word, ranking.left_out)?;
            let distance = model.trellis(&observations, series.total_weight())?.distance;
            let usual = words.candidate(score, &ranking.fits);
            Some((score.word, Candidate { distance, take_distance: distance, aligner: model, ..usual }))
        };
        let mut ranked: Ranked = ranking.scores.iter().filter_map(by_model).collect();
        ranked.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        ranked
    }
}

impl Aligner for WordModel {
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        self.trellis(&word_model::observations(&utterance.series), utterance.series.total_weight())
    }

    fn references(&self) -> Vec<Reference> {
        vec![self.reference()]
    }
}
