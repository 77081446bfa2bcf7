//! From distances to a confidence, and from the confidence to accepting or rejecting.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Candidate, Rejection};
use crate::front_end::{Features, audio};
use crate::recognizer::Sensitivity;
use crate::recognizer::utterance::Utterance;

/// The confidence needed at the middle sensitivity: a false trigger is taken to cost three misses.
const DEFAULT_THRESHOLD: f64 = 0.75;
/// The distances of unrelated words. They stand in where a vocabulary is too small to have any.
const UNRELATED_RIVAL: f32 = 0.65;
const UNRELATED_FIELD: f32 = 0.75;
/// How far a word's takes usually lie from one another, and the range that is believed.
const USUAL_SPREAD: f32 = 0.22;
const SPREAD_RANGE: (f32, f32) = (0.1, 0.5);
/// Noise excuses a poor match only down to here; below, the sound is hardly speech.
const LEAST_CLARITY: f32 = 0.58;
/// Only a copy of a take comes nearer.
const LEAST_DISTANCE: f32 = 0.04;
/// -46 dBFS.
const QUIET_PEAK: f32 = 0.005;

/// What a confidence is worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The best word's distance.
    pub distance: f32,
    /// The next word's.
    pub rival: f32,
    /// The mean of the three words after that.
    pub field: f32,
    /// How far the best word's takes lie from one another.
    pub spread: f32,
    /// How sure the encoder was of what it heard; noise and echo lower it.
    pub clarity: f32,
    /// How many frames of speech were heard.
    pub speech_frames: f32,
    /// How many the nearest take has.
    pub take_speech_frames: f32,
    /// The runner-up's distance over the best word's.
    pub lead: f32,
}

/// Fitted by `assets/confidence/calibrate.py`.
#[derive(Deserialize)]
struct Calibration {
    bias: f64,
    /// The weights of a logistic regression on the logarithms of the evidence, for whether a word of
    /// the vocabulary was said. `lead` alone gives the odds that it was the best word and not the runner-up.
    powers: Evidence,
}

impl Calibration {
    fn of(features: Features) -> &'static Self {
        fn parse(json: &str) -> Calibration {
            serde_json::from_str(json).expect("the built-in calibration is valid")
        }
        static LEARNED: LazyLock<Calibration> =
            LazyLock::new(|| parse(include_str!("../../assets/confidence/learned.json")));
        static MFCC: LazyLock<Calibration> =
            LazyLock::new(|| parse(include_str!("../../assets/confidence/mfcc.json")));
        match features {
            Features::Learned => &LEARNED,
            Features::Mfcc => &MFCC,
        }
    }
}

impl Evidence {
    /// `distances` has the word's own first, and then the others' in order.
    pub(super) fn gather(
        utterance: &Utterance,
        distances: &[f32],
        take_speech_frames: f32,
        spread: Option<f32>,
    ) -> Self {
        let nth = |rank: usize| distances.get(rank).map_or(1.0, |distance| distance.max(LEAST_DISTANCE));
        Self {
            distance: nth(0),
            rival: nth(1).min(UNRELATED_RIVAL),
            field: (2..5).map(|rank| nth(rank).min(UNRELATED_FIELD)).sum::<f32>() / 3.0,
            spread: spread.unwrap_or(USUAL_SPREAD).clamp(SPREAD_RANGE.0, SPREAD_RANGE.1),
            clarity: utterance.clarity.max(LEAST_CLARITY),
            speech_frames: utterance.series.total_weight(),
            take_speech_frames,
            lead: nth(1) / nth(0),
        }
    }

    /// Halfway between that of a string's typical word and its farthest one. None for no words.
    pub(super) fn of_string(words: &[Self], lead: f32) -> Option<Self> {
        let farthest = words.iter().max_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let log_sum = |at: usize| words.iter().map(|word| word.factors()[at].ln()).sum::<f32>();
        let [distance, rival, field, spread, clarity, speech_frames, take_speech_frames] =
            std::array::from_fn(|at| {
                ((log_sum(at) / words.len() as f32).exp() * farthest.factors()[at]).sqrt()
            });
        Some(Self { distance, rival, field, spread, clarity, speech_frames, take_speech_frames, lead })
    }

    fn factors(&self) -> [f32; 7] {
        [
            self.distance,
            self.rival,
            self.field,
            self.spread,
            self.clarity,
            self.speech_frames,
            self.take_speech_frames,
        ]
    }

    pub(super) fn probabilities(&self, features: Features, prior: f64) -> Probabilities {
        let Calibration { bias, powers } = Calibration::of(features);
        let log_power = |(value, power): (f32, f32)| f64::from(power * value.ln());
        let probability = |log_odds: f64| 1.0 / (1.0 + (-log_odds).exp());
        let log_odds = bias + self.factors().into_iter().zip(powers.factors()).map(log_power).sum::<f64>();
        Probabilities {
            alike: probability(log_odds),
            meant: probability(log_odds + prior),
            not_the_rival: probability(log_power((self.lead, powers.lead))),
        }
    }
}

pub struct Probabilities {
    /// That a word of the vocabulary was said, going by the sound alone.
    alike: f64,
    /// The same, minding what came before.
    meant: f64,
    not_the_rival: f64,
}

impl Probabilities {
    pub fn confidence(&self) -> f64 {
        self.meant * self.not_the_rival
    }

    /// None if the confidence is enough; otherwise the likeliest cause.
    pub fn doubt(
        &self,
        sensitivity: Sensitivity,
        utterance: &Utterance,
        candidates: &[Candidate],
    ) -> Option<Rejection> {
        let threshold = threshold(sensitivity);
        if self.confidence() >= threshold {
            None
        } else if self.alike * self.not_the_rival >= threshold {
            Some(Rejection::AmidTalk)
        } else if let [first, second, ..] = candidates
            && self.alike >= threshold
        {
            Some(Rejection::Between(first.word.clone(), second.word.clone()))
        } else if audio::peak(&utterance.samples) < QUIET_PEAK {
            Some(Rejection::TooQuiet)
        } else if audio::is_clipped(&utterance.samples) {
            Some(Rejection::Clipped)
        } else if utterance.clarity < LEAST_CLARITY {
            Some(Rejection::Drowned)
        } else {
            Some(Rejection::Unlike)
        }
    }
}

/// The confidence needed. Its odds are those of the default threshold, divided by the sensitivity's.
fn threshold(sensitivity: Sensitivity) -> f64 {
    let sensitivity = f64::from(sensitivity).max(0.002);
    let against = DEFAULT_THRESHOLD * (1.0 - sensitivity);
    against / (against + (1.0 - DEFAULT_THRESHOLD) * sensitivity)
}

/// Whether a take's beginning fits well enough, beside the best whole take, to wait for the rest.
pub fn could_be_beginning(beginning_distance: f32, whole_distance: f32) -> bool {
    beginning_distance < (1.15 * whole_distance + 0.08).min(0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAR: Evidence = Evidence {
        distance: 0.15,
        rival: 0.6,
        field: 0.7,
        spread: 0.15,
        clarity: 0.75,
        speech_frames: 45.0,
        take_speech_frames: 45.0,
        lead: 4.0,
    };

    fn confidence(evidence: Evidence, prior: f64) -> f64 {
        evidence.probabilities(Features::Learned, prior).confidence()
    }

    #[test]
    fn a_worse_match_a_nearer_rival_and_a_lower_prior_each_lower_the_confidence() {
        assert!(confidence(CLEAR, 0.0) > 0.95);
        assert!(confidence(Evidence { distance: 0.3, ..CLEAR }, 0.0) < confidence(CLEAR, 0.0));
        assert!(confidence(Evidence { rival: 0.2, ..CLEAR }, 0.0) < confidence(CLEAR, 0.0));
        assert!(confidence(CLEAR, -5.0) < confidence(CLEAR, 0.0));
    }

    #[test]
    fn a_tie_between_two_words_is_even_odds() {
        assert_eq!(Evidence { lead: 1.0, ..CLEAR }.probabilities(Features::Learned, 0.0).not_the_rival, 0.5);
    }

    #[test]
    fn a_string_is_judged_between_its_typical_word_and_its_worst() {
        let string = Evidence::of_string(&[CLEAR, Evidence { distance: 0.6, ..CLEAR }], 2.0).unwrap();
        assert!(0.3 < string.distance && string.distance < 0.6);
        assert_eq!(Evidence::of_string(&[], 2.0), None);
    }

    #[test]
    fn the_threshold_falls_from_near_certainty_to_nothing() {
        let thresholds =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|sensitivity| threshold(sensitivity.try_into().unwrap()));
        assert_eq!(thresholds.map(|threshold| (100.0 * threshold).round()), [100.0, 90.0, 75.0, 50.0, 0.0]);
    }
}
