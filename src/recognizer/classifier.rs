//! Ranks the words by their DTW distance from an utterance, and accepts or rejects the best.

use std::ops::Range;
use std::sync::Arc;

use super::confidence::Context;
use super::endpointer::LONGEST_FRAMES;
use super::recognition::NearestTake;
use super::scorer::{RULE, Ranking, SKIP_COST, Score, Scorer};
use super::utterance::{LONGEST_PAUSE_FRAMES, Utterance};
use super::{Candidate, Evidence, Lexicon, Recognition, Rejection, TaughtWord, Template};
use crate::Error;
use crate::algorithms::dtw::{self, Alignment, Distance, Fit, Series};
use crate::front_end::{Features, frames_from_ms};

/// Stands in for the spread of the starter's synthetic voices, which are more alike than any of
/// them is to a person.
const STRANGERS_SPREAD: f32 = 0.5;
/// The weight of both sides together in a stretch of about 150 ms.
const STRETCH_WEIGHT: f32 = 30.0;
/// The worst stretch is that of whichever of a word's nearest takes has the best.
const TAKES_FOR_WORST_STRETCH: usize = 3;

pub trait Classifier: Send + Sync {
    /// Decides as if nothing else had been said.
    /// `left_out` is the number of a template that does not count.
    fn classify(&self, utterance: Utterance, left_out: Option<usize>) -> Recognition;

    fn unusable_phrases(&self) -> &[Error] {
        &[]
    }
}

/// Words' numbers and their candidates, best first.
pub type Ranked = Vec<(usize, Candidate)>;

/// The default method, on which the others build.
pub struct WordClassifier {
    pub lexicon: Lexicon,
    pub scorer: Arc<Scorer>,
    pub features: Features,
    /// More speech than this is no single word of the vocabulary.
    pub most_speech_frames: f32,
    longest_take_frames: usize,
    longest_pause_frames: usize,
}

impl Classifier for WordClassifier {
    fn classify(&self, utterance: Utterance, left_out: Option<usize>) -> Recognition {
        self.decide(utterance, left_out, |ranking| self.candidates(ranking))
    }
}

impl WordClassifier {
    pub fn new(lexicon: Lexicon, features: Features) -> Self {
        Self::with_scorer(Scorer::new(&lexicon, features).into(), lexicon, features)
    }

    /// Keeps the scorer if only labels and settings have changed.
    pub fn updated(&self, lexicon: Lexicon) -> Self {
        let takes = |word: &TaughtWord| Vec::from_iter(word.templates.iter().map(|template| template.take));
        match self.lexicon.words.iter().map(takes).eq(lexicon.words.iter().map(takes)) {
            true => Self::with_scorer(self.scorer.clone(), lexicon, self.features),
            false => Self::new(lexicon, self.features),
        }
    }

    fn with_scorer(scorer: Arc<Scorer>, lexicon: Lexicon, features: Features) -> Self {
        let wanted = || {
            lexicon
                .words
                .iter()
                .filter(|word| word.standing_rejection().is_none())
                .flat_map(|word| &word.templates)
        };
        Self {
            longest_take_frames: wanted().map(|take| take.frames.len()).max().unwrap_or(0),
            longest_pause_frames: wanted().map(|take| take.longest_pause_frames).max().unwrap_or(0),
            most_speech_frames: most_speech_frames(wanted()),
            lexicon,
            scorer,
            features,
        }
    }

    /// How long a pause inside a word may last: longer for those who ask, or whose takes have long ones.
    pub fn patience_frames(&self) -> usize {
        let least = if self.lexicon.allows_long_pauses { LONGEST_PAUSE_FRAMES } else { frames_from_ms(1300) };
        (self.longest_pause_frames * 3 / 2).clamp(least, LONGEST_PAUSE_FRAMES)
    }

    /// How long an utterance may last: longer for those whose takes are.
    pub fn longest_utterance_frames(&self) -> usize {
        LONGEST_FRAMES.max(self.longest_take_frames * 3 / 2)
    }

    pub fn candidates(&self, ranking: &Ranking) -> Ranked {
        ranking.scores.iter().map(|score| (score.word, self.candidate(score, &ranking.fits))).collect()
    }

    pub fn candidate(&self, score: &Score, fits: &[Fit]) -> Candidate {
        let template = self.scorer.templates()[score.nearest_take].clone();
        Candidate {
            word: self.lexicon.words[score.word].label.clone(),
            distance: score.distance,
            take_distance: fits[score.nearest_take].distance,
            aligner: Arc::new(NearestTake(template.clone())),
            template,
        }
    }

    /// Accepts or rejects the word that `order` puts first.
    pub fn decide(
        &self,
        utterance: Utterance,
        left_out: Option<usize>,
        order: impl FnOnce(&Ranking) -> Ranked,
    ) -> Recognition {
        let Some(ranking) = self.scorer.score(utterance, left_out) else {
            return Recognition::without_candidates(Rejection::NoWords);
        };
        let (words, candidates): (Vec<_>, Vec<_>) = order(&ranking).into_iter().unzip();
        let Some((best, (evidence, unexplained_frames))) =
            words.first().and_then(|&best| Some((best, self.evidence(&ranking, best)?)))
        else {
            return Recognition::without_candidates(Rejection::NoPath);
        };
        let (Ranking { utterance, fits, scores, .. }, word) = (ranking, &self.lexicon.words[best]);
        let is_too_long = utterance.series.total_weight() > most_speech_frames(&word.templates);
        let recognition = Recognition {
            candidates,
            confidence: 0.0,
            rejection: is_too_long.then_some(Rejection::TooLong).or(word.standing_rejection()),
            evidence: Some(evidence),
            utterance: Some(Arc::new(utterance)),
            words: Vec::new(),
            sensitivity: word.sensitivity,
            could_be_beginning: false,
            unexplained_frames,
        };
        let recognition = recognition.decided(Context::QUIET);
        // An accepted word is not held back as the beginning of one of its own takes.
        let is_rival =
            |take: &usize| recognition.rejection.is_some() || !self.scorer.takes_of(best).contains(take);
        let is_wanted = |take: &usize| !self.lexicon.words[self.scorer.word_of(*take)].ignored;
        let whole_distance = fits[scores[0].nearest_take].distance;
        let mut beginnings =
            (0..fits.len()).filter(|&take| could_be_beginning(fits[take].beginning_distance, whole_distance));
        Recognition {
            could_be_beginning: beginnings.any(|take| is_rival(&take) && is_wanted(&take)),
            ..recognition
        }
    }

    /// The inputs of the confidence, and the frames of speech that the word leaves out. They are the
    /// default method's whichever method chose the word, since the confidence is fitted to those.
    pub fn evidence(&self, ranking: &Ranking, word: usize) -> Option<(Evidence, f32)> {
        let own = ranking.scores.iter().find(|score| score.word == word)?;
        let others = ranking.scores.iter().filter(|score| score.word != word);
        let distances: Vec<f32> = [own].into_iter().chain(others).map(|score| score.distance).collect();
        let spread = match self.lexicon.is_synthetic {
            true => Some(STRANGERS_SPREAD),
            false => self.scorer.spread(word, ranking.left_out),
        };
        let (heard, alignments) = (&ranking.utterance.series, self.alignments(ranking, word));
        let worst =
            alignments.iter().map(|(take, alignment)| worst_stretch(heard, take, alignment)).reduce(f32::min);
        let explained =
            |path: &[[usize; 2]]| heard.weights[path[0][0]..=path[path.len() - 1][0]].iter().sum::<f32>();
        let unexplained =
            alignments.first().map_or(0.0, |(_, nearest)| heard.total_weight() - explained(&nearest.path));
        Some((
            Evidence::gather(&ranking.utterance, &distances, worst.unwrap_or(own.distance), spread),
            unexplained,
        ))
    }

    /// The alignments with a word's nearest takes, nearest first.
    fn alignments(&self, ranking: &Ranking, word: usize) -> Vec<(Arc<Series>, Alignment)> {
        let distance = |take: &usize| ranking.fits[*take].distance;
        let mut takes: Vec<usize> =
            self.scorer.takes_of(word).filter(|take| distance(take).is_finite()).collect();
        takes.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let align = |&take: &usize| {
            let series = self.scorer.templates()[take].series();
            let alignment =
                dtw::align(&ranking.utterance.series, &series, Distance::UnitCosine, &RULE).ok()??;
            Some((series, alignment))
        };
        takes.iter().take(TAKES_FOR_WORST_STRETCH).filter_map(align).collect()
    }
}

/// More frames of speech than this are none of these takes, even at half their pace.
fn most_speech_frames<'a>(takes: impl IntoIterator<Item = &'a Arc<Template>>) -> f32 {
    2.5 * takes.into_iter().map(|take| take.speech_frames()).fold(0.0, f32::max) + 20.0
}

/// The highest mean cost in any stretch of a path, counting the speech that it leaves out.
fn worst_stretch(heard: &Series, take: &Series, Alignment { path, costs, .. }: &Alignment) -> f32 {
    let skipped = |frames: Range<usize>| frames.map(|i| (heard.weights[i], SKIP_COST));
    let paid = |(at, &[i, j]): (usize, &[usize; 2])| {
        let is_new = |side: usize| at == 0 || path[at - 1][side] != path[at][side];
        (f32::from(is_new(0)) * heard.weights[i] + f32::from(is_new(1)) * take.weights[j], costs[i][j])
    };
    let (first, last) = (path[0][0], path[path.len() - 1][0]);
    let steps: Vec<(f32, f32)> = skipped(0..first)
        .chain(path.iter().enumerate().map(paid))
        .chain(skipped(last + 1..heard.weights.len()))
        .collect();
    let (mut worst, mut start, mut weight, mut cost) = (0.0_f32, 0, 0.0, 0.0);
    for &(step_weight, step_cost) in &steps {
        (weight, cost) = (weight + step_weight, cost + step_weight * step_cost);
        while weight - steps[start].0 >= STRETCH_WEIGHT {
            (weight, cost, start) =
                (weight - steps[start].0, cost - steps[start].0 * steps[start].1, start + 1);
        }
        worst = worst.max(cost / weight.max(STRETCH_WEIGHT));
    }
    worst
}

/// Whether a take's beginning fits well enough, beside the best whole take, to wait for the rest.
fn could_be_beginning(beginning_distance: f32, whole_distance: f32) -> bool {
    beginning_distance < (1.15 * whole_distance + 0.05).min(0.5)
}
