//! The accept model: a product of three logistic regressions, from the evidence for a word to the probability that it was said.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Sensitivity;
use super::utterance::Utterance;
use crate::front_end::Features;

/// The confidence needed at the middle sensitivity: a false trigger is taken to cost three misses.
const DEFAULT_THRESHOLD: f64 = 0.75;
/// The distances of unrelated words. They stand in where a vocabulary is too small to have any.
const UNRELATED_RIVAL: f32 = 0.65;
const UNRELATED_FIELD: f32 = 0.75;
/// How far a word's takes usually lie from one another, and the range that is believed.
const USUAL_SPREAD: f32 = 0.22;
const SPREAD_RANGE: (f32, f32) = (0.16, 0.5);
/// Noise excuses a poor match only down to here; below, the sound is hardly speech.
pub const LEAST_CLARITY: f32 = 0.45;
/// Only a copy of a take comes nearer.
const LEAST_DISTANCE: f32 = 0.04;

/// What a confidence is worked out from. Each is above 0, and the model takes its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The best word's distance.
    pub distance: f32,
    /// The next word's.
    pub rival: f32,
    /// The mean of the three words after that.
    pub field: f32,
    /// e to the power of the distance in the part of the word that fits worst.
    pub worst_stretch: f32,
    /// The length, to the power of that distance: in a long phrase, a wrong part barely shows in the mean.
    pub worst_by_length: f32,
    /// How far the best word's takes lie from one another.
    pub spread: f32,
    /// How sure the encoder was of what it heard; noise and echo lower it.
    pub clarity: f32,
    /// How surely the encoder found it to be in the foreground.
    pub foreground: f32,
    /// How many frames of speech were heard.
    pub speech_frames: f32,
    /// How many times longer or shorter than the nearest take that is.
    pub pace: f32,
    /// What was heard around it.
    #[serde(flatten)]
    pub context: Context,
    /// The runner-up's distance over the best word's.
    pub lead: f32,
}

/// The sound around a word that is no word of the vocabulary. Each is 1 where there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// Grows with the speech, about as loud as the word and in a like voice, that runs up to it.
    pub talk_before: f32,
    /// Likewise for the speech that follows straight on.
    pub talk_after: f32,
    /// Grows with such speech in the last three seconds.
    pub recent_talk: f32,
    /// Grows with the quieter speech in those seconds, such as a television's.
    pub talk_behind: f32,
    /// Grows with the power of all sound in those seconds, against the word's.
    pub background: f32,
}

impl Context {
    pub const QUIET: Self =
        Self { talk_before: 1.0, talk_after: 1.0, recent_talk: 1.0, talk_behind: 1.0, background: 1.0 };
}

/// Fitted by `assets/confidence/calibrate.py`.
#[derive(Deserialize)]
struct Model {
    /// The CRC-32 of the encoder's weights that it was fitted for.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test compares it"))]
    encoder: Option<u32>,
    /// That the sound is a word of the vocabulary.
    alike: Factor,
    /// That it was said on its own, and not as part of other talk.
    alone: Factor,
    /// That it is the best word, and not the runner-up.
    not_the_rival: Factor,
}

/// One logistic regression. A weight that is left out is 0.
#[derive(Deserialize)]
struct Factor {
    bias: f32,
    #[serde(flatten)]
    weights: Evidence,
}

impl Factor {
    fn probability(&self, evidence: &Evidence) -> f64 {
        let terms = self
            .weights
            .values()
            .into_iter()
            .zip(evidence.values())
            .map(|(weight, value)| weight * value.ln());
        1.0 / (1.0 + f64::from(-self.bias - terms.sum::<f32>()).exp())
    }
}

impl Model {
    fn of(features: Features) -> &'static Self {
        fn parse(json: &str) -> Model {
            serde_json::from_str(json).expect("the built-in model is valid")
        }
        static LEARNED: LazyLock<Model> =
            LazyLock::new(|| parse(include_str!("../../assets/confidence/learned.json")));
        static MFCC: LazyLock<Model> =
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
        worst_stretch: f32,
        take_frames: f32,
        spread: Option<f32>,
    ) -> Self {
        let nth = |rank: usize| distances.get(rank).map_or(1.0, |distance| distance.max(LEAST_DISTANCE));
        let speech_frames = utterance.series.total_weight();
        Self {
            distance: nth(0),
            rival: nth(1).min(UNRELATED_RIVAL),
            field: (2..5).map(|rank| nth(rank).min(UNRELATED_FIELD)).sum::<f32>() / 3.0,
            worst_stretch: worst_stretch.exp(),
            worst_by_length: speech_frames.powf(worst_stretch),
            spread: spread.unwrap_or(USUAL_SPREAD).clamp(SPREAD_RANGE.0, SPREAD_RANGE.1),
            clarity: utterance.clarity.max(LEAST_CLARITY),
            foreground: utterance.foreground,
            speech_frames,
            pace: (speech_frames / take_frames).max(take_frames / speech_frames),
            context: Context::QUIET,
            lead: nth(1) / nth(0),
        }
    }

    /// That of a string's word which is least likely to be one at all. None for no words.
    pub(super) fn of_string(words: &[Self], lead: f32, features: Features) -> Option<Self> {
        let alike = |word: &Self| word.probabilities(features).alike;
        Some(Self { lead, ..*words.iter().min_by(|a, b| alike(a).total_cmp(&alike(b)))? })
    }

    fn values(&self) -> [f32; 16] {
        let Self {
            distance,
            rival,
            field,
            worst_stretch,
            worst_by_length,
            spread,
            clarity,
            foreground,
            speech_frames,
            pace,
            context,
            lead,
        } = *self;
        let Context { talk_before, talk_after, recent_talk, talk_behind, background } = context;
        [
            distance,
            rival,
            field,
            worst_stretch,
            worst_by_length,
            spread,
            clarity,
            foreground,
            speech_frames,
            pace,
            talk_before,
            talk_after,
            recent_talk,
            talk_behind,
            background,
            lead,
        ]
    }

    pub(super) fn probabilities(&self, features: Features) -> Probabilities {
        let Model { alike, alone, not_the_rival, .. } = Model::of(features);
        let [alike, alone, not_the_rival] =
            [alike, alone, not_the_rival].map(|factor| factor.probability(self));
        Probabilities { alike, alone, not_the_rival }
    }
}

/// As the model's factors give them. The confidence is their product.
pub struct Probabilities {
    pub alike: f64,
    pub alone: f64,
    pub not_the_rival: f64,
}

/// The confidence needed. Its odds are those of the default threshold, divided by the sensitivity's.
pub fn threshold(sensitivity: Sensitivity) -> f64 {
    let sensitivity = f64::from(sensitivity).max(0.002);
    let against = DEFAULT_THRESHOLD * (1.0 - sensitivity);
    against / (against + (1.0 - DEFAULT_THRESHOLD) * sensitivity)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAR: Evidence = Evidence {
        distance: 0.15,
        rival: 0.6,
        field: 0.7,
        worst_stretch: 1.25,
        worst_by_length: 2.3,
        spread: 0.15,
        clarity: 0.75,
        foreground: 0.97,
        speech_frames: 45.0,
        pace: 1.1,
        context: Context::QUIET,
        lead: 4.0,
    };

    #[test]
    fn the_model_was_fitted_for_the_built_in_encoder() {
        assert_eq!(Model::of(Features::Learned).encoder, Some(crate::front_end::weights_checksum()));
    }

    #[test]
    fn a_worse_match_and_talk_around_it_lower_the_confidence() {
        let confidence = |evidence: Evidence| {
            let Probabilities { alike, alone, .. } = evidence.probabilities(Features::Learned);
            alike * alone
        };
        assert!(confidence(CLEAR) > 0.95);
        for worse in [
            Evidence { distance: 0.3, ..CLEAR },
            Evidence { worst_stretch: 2.0, worst_by_length: 14.0, ..CLEAR },
            Evidence { context: Context { talk_before: 5.0, ..Context::QUIET }, ..CLEAR },
            Evidence { context: Context { talk_after: 5.0, ..Context::QUIET }, ..CLEAR },
        ] {
            assert!(confidence(worse) < confidence(CLEAR), "{worse:?}");
        }
    }

    #[test]
    fn a_tie_between_two_words_is_even_odds() {
        assert_eq!(Evidence { lead: 1.0, ..CLEAR }.probabilities(Features::Learned).not_the_rival, 0.5);
    }

    #[test]
    fn the_threshold_falls_from_near_certainty_to_nothing() {
        let thresholds =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|sensitivity| threshold(sensitivity.try_into().unwrap()));
        assert_eq!(thresholds.map(|threshold| (100.0 * threshold).round()), [100.0, 90.0, 75.0, 50.0, 0.0]);
    }
}
