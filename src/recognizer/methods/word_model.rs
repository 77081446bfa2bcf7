//! A word as a left-to-right chain of states, each a Gaussian around the sound that it expects.
//! A take is such a chain too, with a state for each frame, and Viterbi's algorithm on it is DTW.

use std::ops::Range;
use std::sync::Arc;

use crate::Frames;
use crate::algorithms::dtw::{self, Alignment, Distance, Series};
use crate::algorithms::hmm::{Chain, Gaussian, GaussianMixture, Hmm, Table};
use crate::algorithms::kernels::{Packed, dot};
use crate::recognizer::{RULE, Reference, Template};

// The settings were chosen on isolated words in seven languages and on AN4's training speakers.

/// Of every state in every direction. A few takes cannot tell variances, and one take none at all.
const VARIANCE: f64 = 0.04;
/// Makes speech that is taken for a pause cost about what `RULE` charges for leaving it out.
const SPEECH_LENGTH: f32 = 0.9;
/// As shares of an utterance's highest weight: where its speech begins, and where it counts in full.
const EDGE_WEIGHT: f32 = 0.3;
const FULL_WEIGHT: f32 = 0.6;
/// The probabilities of staying, and of going one, two or three states on. Words in a string are
/// said much faster than their takes.
const TAKE_MOVES: [f64; 4] = [0.2, 0.45, 0.25, 0.1];
const MODEL_MOVES: [f64; 3] = [0.4, 0.45, 0.15];
/// How much of a learned model's transitions stays as `MODEL_MOVES` has them.
const UNLEARNED_SHARE: f64 = 0.7;
const LEARNING_ROUNDS: usize = 2;
const FRAMES_A_STATE: usize = 3;
/// Bounds the work of learning from very long takes.
const MOST_STATES: usize = 200;

/// What the states emit: each vector scaled by its weight, with the weight beside it, so that a
/// pause lies at the origin.
pub fn observations(series: &Series) -> Frames {
    let width = series.frames.width();
    // Noise lowers all the weights, and must not make the word a pause.
    let full = (FULL_WEIGHT * series.weights.iter().copied().fold(0.0, f32::max)).max(f32::EPSILON);
    Frames::from_fn(series.frames.len(), width + 1, |at, column| {
        (series.weights[at] / full).min(1.0).sqrt() * series.frames[at].get(column).unwrap_or(&SPEECH_LENGTH)
    })
}

/// The log density of an observation in a pause, less the constant that all states share.
pub fn pause_score(observation: &[f32]) -> f64 {
    -f64::from(dot(observation, observation)) / 2.0 / VARIANCE
}

/// A score on the scale of the cosine distance.
pub fn cost_from_score(score: f64) -> f32 {
    (-score * VARIANCE) as f32
}

/// The series without the padding around its speech.
fn speech_of(series: &Series) -> Range<usize> {
    let least = EDGE_WEIGHT * series.weights.iter().copied().fold(0.0, f32::max);
    let is_speech = |&weight: &f32| weight >= least;
    let first = series.weights.iter().position(is_speech).unwrap_or(0);
    first..series.weights.iter().rposition(is_speech).map_or(first, |last| last + 1)
}

#[derive(Debug)]
pub struct WordModel {
    pub chain: Chain,
    pub means: Frames,
    /// The take that it is, or that its learning began from.
    pub template: Arc<Template>,
    /// The template's frames, where it has a state for each.
    pub take_frames: Option<Range<usize>>,
}

impl WordModel {
    pub fn of_take(template: &Arc<Template>) -> Self {
        let series = template.series();
        let speech = speech_of(&series);
        Self {
            chain: Chain::left_to_right(speech.len(), &TAKE_MOVES),
            means: observations(&series).slice(speech.clone()),
            template: template.clone(),
            take_frames: Some(speech),
        }
    }

    /// The take of middle length is cut evenly into states, DTW carries the cuts over to the other
    /// takes, and Baum-Welch refines the states. None without a take.
    pub fn learned_from(takes: &[&Arc<Template>]) -> Option<Self> {
        let mut by_length = takes.to_vec();
        by_length.sort_by(|a, b| a.speech_frames().total_cmp(&b.speech_frames()));
        let middle = *by_length.get(takes.len() / 2)?;
        let speech = |series: &Arc<Series>| observations(series).slice(speech_of(series));
        let all: Vec<Arc<Series>> = takes.iter().map(|take| take.series()).collect();
        let sequences: Vec<Vec<Vec<f32>>> =
            all.iter().map(|series| speech(series).rows().map(<[f32]>::to_vec).collect()).collect();
        let emission = |mean: &[f32]| {
            let mean: Vec<f64> = mean.iter().copied().map(f64::from).collect();
            let part = Gaussian { weight: 1.0, variances: vec![VARIANCE; mean.len()], mean };
            GaussianMixture::new(vec![part], VARIANCE..=VARIANCE).ok()
        };
        let emissions: Vec<_> =
            first_means(&middle.series(), &all).rows().map(emission).collect::<Option<_>>()?;
        let usual = Chain::left_to_right(emissions.len(), &MODEL_MOVES);
        let mut hmm = Hmm::new(usual.clone(), emissions).ok()?;
        for _ in 0..LEARNING_ROUNDS {
            hmm.reestimate(&sequences);
            hmm.smooth_towards(&usual, UNLEARNED_SHARE);
        }
        let mean = |state: usize| &hmm.emissions()[state].parts()[0].mean;
        let means = Frames::from_fn(usual.states(), mean(0).len(), |state, k| mean(state)[k] as f32);
        Some(Self { chain: hmm.chain().clone(), means, template: middle.clone(), take_frames: None })
    }

    /// With a state before and after for the pauses around an isolated word.
    pub fn between_pauses(self) -> Self {
        let pause = vec![0.0; self.means.width()];
        let means = Frames::from_flat(pause.len(), [&pause, self.means.as_flat(), &pause].concat());
        Self { chain: self.chain.between_waits(), means, take_frames: None, ..self }
    }

    pub fn reference(&self) -> Reference {
        let of_take = |frames| Reference::Take(self.template.clone(), frames);
        self.take_frames.clone().map_or_else(|| Reference::States(self.means.clone()), of_take)
    }

    /// For each observation, its log density in each state, less the constant that all states share.
    pub fn scores(&self, observations: &Frames) -> Table {
        let (means, mut products) = (&self.means, Vec::new());
        Packed::from_columns(means.width(), means.len(), |state| means[state].iter().copied())
            .multiply(observations.as_flat(), &mut products);
        let at_origin: Vec<f64> = means.rows().map(pause_score).collect();
        let row = |(observation, products): (&[f32], &[f32])| {
            let own = pause_score(observation);
            products
                .iter()
                .zip(&at_origin)
                .map(|(&product, mean)| own + mean + f64::from(product) / VARIANCE)
                .collect()
        };
        observations.rows().zip(products.chunks_exact(means.len())).map(row).collect()
    }

    /// The trellis and the likeliest path, as costs. None if there are too few frames for the states.
    pub fn trellis(&self, observations: &Frames, speech_frames: f32) -> Option<Alignment> {
        let scores = self.scores(observations);
        let decoding = self.chain.viterbi(&scores)?;
        let total_cost = cost_from_score(decoding.log_probability);
        Some(Alignment {
            costs: costs_from_scores(&scores),
            accumulated: costs_from_scores(&decoding.trellis),
            path: decoding.states.iter().enumerate().map(|(at, &state)| [at, state]).collect(),
            total_cost,
            distance: total_cost / speech_frames,
            choices: Default::default(),
        })
    }
}

pub fn costs_from_scores(scores: &Table) -> Frames {
    Frames::from_fn(scores.len(), scores[0].len(), |at, state| cost_from_score(scores[at][state]).max(0.0))
}

/// For each state, the mean of the frames that DTW pairs with its stretch of the `middle` take.
fn first_means(middle: &Series, takes: &[Arc<Series>]) -> Frames {
    let speech = speech_of(middle);
    let states = speech.len().div_ceil(FRAMES_A_STATE).min(MOST_STATES);
    let mut sums = Frames::filled(states, middle.frames.width() + 1, 0.0);
    let mut counts = vec![0.0; states];
    for take in takes {
        let seen = observations(take);
        let alignment = dtw::align(take, middle, Distance::UnitCosine, &RULE).ok().flatten();
        for &[i, j] in alignment.iter().flat_map(|found| &found.path).filter(|[_, j]| speech.contains(j)) {
            let state = (j - speech.start) * states / speech.len();
            sums[state].iter_mut().zip(&seen[i]).for_each(|(sum, value)| *sum += value);
            counts[state] += 1.0_f32;
        }
    }
    Frames::from_fn(states, sums.width(), |state, k| sums[state][k] / counts[state].max(1.0))
}
