//! Ranks words under any warping rule and frame distance.

use std::sync::Arc;

use super::{Method, Metric, Reranker, rule_for};
use crate::algorithms::dtw::{self, Alignment, Distance, Fit, Rule, Series, step};
use crate::front_end;
use crate::recognizer::classifier::{Ranked, WordClassifier};
use crate::recognizer::recognition::Aligner;
use crate::recognizer::scorer::{Ranking, Score};
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Candidate, Reference, Template};

/// Enough to tell a covariance from.
const MOST_TAKES_FOR_WHITENING: usize = 512;

#[derive(Clone, Debug)]
pub struct Warping {
    metric: Arc<Metric>,
    rule: Rule,
}

impl Warping {
    pub fn new(&Method { step, window, band_frames, distance, .. }: &Method, words: &WordClassifier) -> Self {
        let templates = words.scorer.templates();
        let sample = templates.iter().step_by(templates.len().div_ceil(MOST_TAKES_FOR_WHITENING).max(1));
        let known: Vec<_> =
            sample.filter(|_| distance == Distance::Mahalanobis).map(|take| take.series()).collect();
        Self {
            metric: Metric::new(distance, &Vec::from_iter(known.iter().map(AsRef::as_ref))).into(),
            rule: Rule { step, window, band_frames, ..rule_for(distance, front_end::width(words.features)) },
        }
    }

    fn query(&self, utterance: &Utterance) -> Series {
        self.metric.prepare(&utterance.series, &utterance.samples)
    }

    /// None where the rule allows no path, or the recording is needed and cannot be read.
    fn align(&self, query: &Series, template: &Template) -> Option<Alignment> {
        let samples =
            if self.metric.distance == Distance::Itakura { template.samples().ok()? } else { Vec::new() };
        let mut take = self.metric.prepare(&template.series(), &samples);
        if *self.rule.step == step::EQUAL_STEPS && query.frames.len() % 2 != take.frames.len() % 2 {
            take.repeat_last_frame();
        }
        dtw::align(query, &take, self.metric.distance, &self.rule).ok()?
    }
}

impl Reranker for Warping {
    fn rerank(&self, words: &WordClassifier, ranking: &Ranking) -> Ranked {
        let query = self.query(&ranking.utterance);
        // Takes that were left out, or whose sketches were far off, have no distance to begin with.
        let fit = |(usual, template): (&Fit, &Arc<Template>)| {
            let found = usual.distance.is_finite().then(|| self.align(&query, template)).flatten();
            found.map_or(Fit::NONE, |found| Fit { distance: found.distance, ..Fit::NONE })
        };
        let fits: Vec<Fit> = ranking.fits.iter().zip(words.scorer.templates()).map(fit).collect();
        let candidate = |score: &Score| {
            let usual = words.candidate(score, &fits);
            let aligner = Arc::new(WarpedTake(self.clone(), usual.template.clone()));
            (score.word, Candidate { aligner, ..usual })
        };
        words.scorer.rank(&fits).iter().map(candidate).collect()
    }
}

#[derive(Debug)]
struct WarpedTake(Warping, Arc<Template>);

impl Aligner for WarpedTake {
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        self.0.align(&self.0.query(utterance), &self.1)
    }

    fn references(&self) -> Vec<Reference> {
        vec![Reference::whole_take(&self.1)]
    }
}
