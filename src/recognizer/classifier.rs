//! Ranks the words by their DTW distance from an utterance, and accepts or rejects the best.

use std::ops::Range;
use std::sync::Arc;

use super::confidence::could_be_beginning;
use super::endpointer::LONGEST_FRAMES;
use super::recognition::NearestTake;
use super::scorer::{Ranking, Score, Scorer};
use super::utterance::{LONGEST_PAUSE_FRAMES, Utterance};
use super::{Candidate, Evidence, Lexicon, Recognition, Rejection, TaughtWord, Template};
use crate::Error;
use crate::algorithms::dtw::Fit;
use crate::front_end::{Features, frames_from_ms};

/// Stands in for the spread of the starter's synthetic voices, which are more alike than any of
/// them is to a person.
const STRANGERS_SPREAD: f32 = 0.5;
/// Said this many times faster or slower than the nearest take, an utterance is encoded again.
const PACE_DIFFERENCES: Range<f32> = 1.3..2.6;
/// DTW can stretch a chirp over a whole take, but nobody says a word in less than this share of its time.
const LEAST_SHARE_OF_TAKE: f32 = 0.2;

pub trait Classifier: Send + Sync {
    /// `prior` is the log odds, before hearing it, that the utterance is one of the words.
    /// `left_out` is the number of a template that does not count.
    fn classify(&self, utterance: Utterance, prior: f64, left_out: Option<usize>) -> Recognition;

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
    /// More speech than this is no word that could be accepted.
    pub most_speech_frames: f32,
    longest_take_frames: usize,
    longest_pause_frames: usize,
}

impl Classifier for WordClassifier {
    fn classify(&self, utterance: Utterance, prior: f64, left_out: Option<usize>) -> Recognition {
        self.decide(utterance, prior, left_out, |ranking| self.candidates(ranking))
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
            most_speech_frames: most_speech_frames(wanted()),
            longest_take_frames: wanted().map(|take| take.frames.len()).max().unwrap_or(0),
            longest_pause_frames: wanted().map(|take| take.longest_pause_frames).max().unwrap_or(0),
            lexicon,
            scorer,
            features,
        }
    }

    /// How long an utterance may last: longer for those whose takes are.
    pub fn longest_utterance_frames(&self) -> usize {
        LONGEST_FRAMES.max(self.longest_take_frames * 3 / 2)
    }

    /// How long a pause inside a word may last: longer for those whose takes have long ones.
    pub fn patience_frames(&self) -> usize {
        (self.longest_pause_frames * 3 / 2).clamp(frames_from_ms(1300), LONGEST_PAUSE_FRAMES)
    }

    /// The distances to every take, at the better of two paces. None if there is no take.
    pub fn rank(&self, utterance: Utterance, left_out: Option<usize>) -> Option<Ranking> {
        let first = self.scorer.score(utterance, left_out)?;
        let second =
            self.at_pace_of_nearest_take(&first).and_then(|utterance| self.scorer.score(utterance, left_out));
        Some(second.filter(|second| second.scores[0].distance < first.scores[0].distance).unwrap_or(first))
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
        prior: f64,
        left_out: Option<usize>,
        order: impl FnOnce(&Ranking) -> Ranked,
    ) -> Recognition {
        let Some(ranking) = self.rank(utterance, left_out) else {
            return Recognition::without_candidates(Rejection::NoWords);
        };
        let (words, candidates): (Vec<_>, Vec<_>) = order(&ranking).into_iter().unzip();
        let Some((best, evidence)) =
            words.first().and_then(|&best| Some((best, self.evidence(&ranking, best)?)))
        else {
            return Recognition::without_candidates(Rejection::NoPath);
        };
        let (Ranking { utterance, fits, scores, .. }, word) = (ranking, &self.lexicon.words[best]);
        let probabilities = evidence.probabilities(self.features, prior);
        let (confidence, rejection) = if evidence.speech_frames > most_speech_frames(&word.templates) {
            (0.0, Some(Rejection::TooLong))
        } else if evidence.speech_frames < LEAST_SHARE_OF_TAKE * evidence.take_speech_frames {
            (0.0, Some(Rejection::Unlike))
        } else {
            let doubt = || probabilities.doubt(word.sensitivity, &utterance, &candidates);
            (probabilities.confidence(), word.standing_rejection().or_else(doubt))
        };
        // An accepted word is not held back as the beginning of one of its own takes.
        let is_rival = |take: &usize| rejection.is_some() || !self.scorer.takes_of(best).contains(take);
        let beginnings = (0..fits.len()).filter(is_rival).map(|take| fits[take].beginning_distance);
        let whole_distance = fits[scores[0].nearest_take].distance;
        let beginning_distance = beginnings
            .min_by(f32::total_cmp)
            .filter(|&distance| could_be_beginning(distance, whole_distance));
        Recognition {
            candidates,
            confidence,
            rejection,
            evidence: Some(evidence),
            utterance: Some(Arc::new(utterance)),
            words: Vec::new(),
            whole_distance,
            beginning_distance,
        }
    }

    /// The inputs of the confidence. They are the default method's distances whichever method chose
    /// the word, since the confidence is fitted to those.
    pub fn evidence(&self, ranking: &Ranking, word: usize) -> Option<Evidence> {
        let own = ranking.scores.iter().find(|score| score.word == word)?;
        let others = ranking.scores.iter().filter(|score| score.word != word);
        let distances: Vec<f32> = [own].into_iter().chain(others).map(|score| score.distance).collect();
        let spread = match self.lexicon.is_synthetic {
            true => Some(STRANGERS_SPREAD),
            false => self.scorer.spread(word, ranking.left_out),
        };
        let take_speech_frames = self.scorer.templates()[own.nearest_take].speech_frames();
        Some(Evidence::gather(&ranking.utterance, &distances, take_speech_frames, spread))
    }

    /// None where the pace is near enough, or too far off for it to be that word.
    fn at_pace_of_nearest_take(&self, ranking: &Ranking) -> Option<Utterance> {
        let take = &self.scorer.templates()[ranking.scores[0].nearest_take];
        let stretch = take.speech_frames() / ranking.utterance.series.total_weight();
        let worth_it =
            self.features == Features::Learned && PACE_DIFFERENCES.contains(&stretch.max(1.0 / stretch));
        worth_it.then(|| ranking.utterance.at_pace(stretch.clamp(0.5, 2.0)))?
    }
}

/// More frames of speech than this are none of these takes, even at half their pace.
fn most_speech_frames<'a>(takes: impl IntoIterator<Item = &'a Arc<Template>>) -> f32 {
    2.5 * takes.into_iter().map(|take| take.speech_frames()).fold(0.0, f32::max) + 20.0
}
