//! One of the two things that are aligned.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Image;
use crate::Frames;
use crate::algorithms::dtw::{Distance, Rule, Series};
use crate::front_end::{self, FRAME_SHIFT_MS, Features, FrontEnd};
use crate::recognizer::{RULE, methods};

/// With open ends that cost nothing.
pub const NUMBER_RULE: Rule = Rule { open_ends: Some(0.0), warp_cost: 0.0, ..RULE };

/// How a sound is drawn along the edge of the matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Edge {
    #[default]
    Spectrogram,
    Waveform,
    Mfccs,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub title: String,
    pub series: Arc<Series>,
    /// The samples that the series was made from, and with which features. None for numbers.
    pub sound: Option<(Arc<[f32]>, Features)>,
    /// Whether its frames are the states of a model.
    pub is_model: bool,
}

impl Side {
    pub fn of_sound(title: impl Into<String>, samples: &[f32], features: Features) -> Self {
        let series = front_end::series(features, &FrontEnd::frames_of(features, samples));
        Self::of_matched_sound(title, samples, features, series)
    }

    /// With the very series that the recognizer used, which depends on the sound around it too.
    pub fn of_matched_sound(
        title: impl Into<String>,
        samples: &[f32],
        features: Features,
        series: Series,
    ) -> Self {
        Self {
            title: title.into(),
            series: series.into(),
            sound: Some((samples.into(), features)),
            is_model: false,
        }
    }

    pub fn of_numbers(title: impl Into<String>, frames: Frames) -> Self {
        Self { title: title.into(), series: Arc::new(frames.into()), sound: None, is_model: false }
    }

    /// With what each state expects to hear.
    pub(super) fn of_states(title: impl Into<String>, means: Frames) -> Self {
        Self { is_model: true, ..Self::of_numbers(title, means) }
    }

    /// The rule to begin from, with open ends. Sound has the recognizer's costs for warping and for
    /// what is left out, on the scale of this distance; numbers have none.
    pub fn usual_rule(&self, distance: Distance) -> Rule {
        match self.sound {
            Some(_) => methods::rule_for(distance, self.series.frames.width()),
            None => NUMBER_RULE,
        }
    }

    pub fn with_features(&self, features: Features) -> Self {
        match &self.sound {
            Some((samples, made_with)) if *made_with != features => {
                Self::of_sound(&self.title, samples, features)
            }
            _ => self.clone(),
        }
    }

    /// Empty for a series of numbers.
    pub fn samples(&self) -> &[f32] {
        self.sound.as_ref().map_or(&[], |(samples, _)| samples)
    }

    /// What is drawn along its edge, with time to the right.
    pub fn strip(&self, edge: Edge) -> Image {
        match (&self.sound, edge) {
            (None, _) => Image::of_numbers(&self.series.frames),
            (Some((samples, _)), Edge::Spectrogram) => Image::spectrogram(samples),
            (Some((samples, _)), Edge::Waveform) => Image::waveform(samples),
            (Some((samples, _)), Edge::Mfccs) => Image::mfccs(samples),
        }
    }

    /// The axis's unit, and how many of them one frame lasts.
    pub fn unit(&self) -> (&'static str, f64) {
        match self.sound {
            Some(_) => ("ms", FRAME_SHIFT_MS as f64),
            None => (if self.is_model { "states" } else { "frames" }, 1.0),
        }
    }
}
