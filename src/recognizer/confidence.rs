//! The accept model: a product of three logistic regressions, from the evidence for a word to the probability that it was said.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Sensitivity;
use super::utterance::Utterance;
use crate::front_end::Features;

/// The confidence needed at the middle sensitivity: a false trigger is taken to cost three misses.
const DEFAULT_THRESHOLD: f64 = 0.75;
/// Words that are further off than this are no more unrelated.
const UNRELATED_FIELD: f32 = 0.75;
/// Stands in for the further words' distances where a vocabulary is too small to have any.
const USUAL_FIELD: f32 = 0.66;
/// How far a word's takes usually lie from one another, and the range that is believed.
const USUAL_SPREAD: f32 = 0.22;
const SPREAD_RANGE: (f32, f32) = (0.16, 0.5);
/// Noise excuses a poor match only down to here; below, the sound is hardly speech.
pub const LEAST_CLARITY: f32 = 0.6;
/// How far off the part of a right word that fits worst usually is, and what it seldom passes.
const USUAL_WORST_STRETCH: f32 = 0.4;
const BAD_STRETCH: f32 = 0.45;
const SYLLABLE_FRAMES: f32 = 30.0;
const WORD_FRAMES: f32 = 60.0;
/// Only a copy of a take comes nearer.
const LEAST_DISTANCE: f32 = 0.04;

/// What a confidence is worked out from. Each is above 0, and the model takes its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// The mean distance of the three words in the middle of the ranking, over the best word's. Distances count only as
    /// such ratios, since their scale differs between voices and microphones.
    pub field: f32,
    /// Above 1 where the part of the word that fits worst is unlike its place in the take.
    pub worst_stretch: f32,
    /// Likewise, and more so the longer the word is: in a phrase, a wrong part barely shows in the mean.
    pub worst_by_length: f32,
    /// How far the best word's takes lie from one another, over its distance.
    pub spread: f32,
    /// How sure the encoder was of what it heard; noise and echo lower it.
    pub clarity: f32,
    /// Above 1 for less than a syllable of speech, which is easily like a word by chance.
    pub shortness: f32,
    /// What was heard around it.
    #[serde(flatten)]
    pub context: Context,
    /// The runner-up's distance over the best word's.
    pub lead: f32,
}

/// What was heard around a word. Each is 1 where there was nothing.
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
    /// Grows with the other words of the vocabulary that were said just before or after it.
    pub company: f32,
}

impl Context {
    pub const QUIET: Self =
        Self { talk_before: 1.0, talk_after: 1.0, recent_talk: 1.0, talk_behind: 1.0, company: 1.0 };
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
        spread: Option<f32>,
    ) -> Self {
        let nth =
            |rank: usize| distances.get(rank).map_or(USUAL_FIELD, |distance| distance.max(LEAST_DISTANCE));
        let (speech_frames, middle) = (utterance.series.total_weight(), (distances.len() / 2).max(3));
        Self {
            field: (middle - 1..=middle + 1).map(|rank| nth(rank).min(UNRELATED_FIELD)).sum::<f32>()
                / 3.0
                / nth(0),
            worst_stretch: (worst_stretch - BAD_STRETCH).max(0.0).exp(),
            worst_by_length: (speech_frames / WORD_FRAMES).max(1.0).powf(worst_stretch - USUAL_WORST_STRETCH),
            spread: spread.unwrap_or(USUAL_SPREAD).clamp(SPREAD_RANGE.0, SPREAD_RANGE.1) / nth(0),
            clarity: utterance.clarity.max(LEAST_CLARITY),

            shortness: (SYLLABLE_FRAMES / speech_frames).max(1.0),
            context: Context::QUIET,
            lead: nth(1) / nth(0),
        }
    }

    /// That of a string's word which is least likely to be one at all. None for no words.
    pub(super) fn of_string(words: &[Self], lead: f32, features: Features) -> Option<Self> {
        let alike = |word: &Self| word.probabilities(features).alike;
        let worst = words.iter().min_by(|a, b| alike(a).total_cmp(&alike(b)))?;
        // Cubed, since whoever asks for connected words means every word of a string to be one.
        let company = (1.0 + words.iter().map(alike).sum::<f64>() - alike(worst)).powi(3) as f32;
        Some(Self { lead, context: Context { company, ..worst.context }, ..*worst })
    }

    fn values(&self) -> [f32; 12] {
        let Self { field, worst_stretch, worst_by_length, spread, clarity, shortness, context, lead } = *self;
        let Context { talk_before, talk_after, recent_talk, talk_behind, company } = context;
        [
            field,
            worst_stretch,
            worst_by_length,
            spread,
            clarity,
            shortness,
            talk_before,
            talk_after,
            recent_talk,
            talk_behind,
            company,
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
        field: 4.0,
        worst_stretch: 1.0,
        worst_by_length: 1.0,
        spread: 1.0,
        clarity: 0.9,

        shortness: 1.0,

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
            Evidence { field: 2.0, spread: 0.5, ..CLEAR },
            Evidence { worst_stretch: 1.3, worst_by_length: 1.5, ..CLEAR },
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
