//! The library's enums as values of options.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::algorithms::dtw::{Distance, StepPattern, Window};
use crate::dialogue::Click;
use crate::{Features, Matcher};

/// Each choice is a name, its value and its help.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T, &'static str); N],
) -> impl TypedValueParser<Value = T> {
    let value =
        move |name: String| choices.iter().find(|choice| choice.0 == name).expect("clap has checked it").1;
    PossibleValuesParser::new(choices.map(|(name, _, help)| PossibleValue::new(name).help(help))).map(value)
}

pub fn features() -> impl TypedValueParser<Value = Features> {
    one_of([
        (
            "learned",
            Features::Learned,
            "MFCCs beside the output of a small built-in encoder: the most accurate",
        ),
        (
            "mfcc",
            Features::Mfcc,
            "MFCCs alone, with words found by loudness: for teaching, and for sounds that are not speech",
        ),
    ])
}

pub fn matcher() -> impl TypedValueParser<Value = Matcher> {
    one_of([
        ("dtw", Matcher::Dtw, "Each take, warped in time"),
        ("hmm", Matcher::Hmm, "One hidden Markov model, learned from the word's takes"),
    ])
}

pub fn step_pattern() -> impl TypedValueParser<Value = &'static StepPattern> {
    PossibleValuesParser::new(StepPattern::ALL.map(|pattern| pattern.name)).try_map(|name| name.parse())
}

pub fn window() -> impl TypedValueParser<Value = Window> {
    one_of([
        ("slanted", Window::Slanted, "A band around the line between the corners"),
        ("sakoe-chiba", Window::SakoeChiba, "A band around the diagonal"),
        ("itakura", Window::Itakura, "The parallelogram of slopes 1/2 and 2"),
    ])
}

pub fn distance() -> impl TypedValueParser<Value = Distance> {
    one_of([
        ("cosine", Distance::Cosine, "One less the cosine of the angle between the frames"),
        ("euclidean", Distance::Euclidean, "The straight line between them"),
        ("manhattan", Distance::Manhattan, "The sum of the absolute differences"),
        ("mahalanobis", Distance::Mahalanobis, "Euclidean, with the covariance divided out"),
        (
            "itakura",
            Distance::Itakura,
            "How much worse B's linear predictor predicts A's frame than its own does",
        ),
    ])
}

pub fn click() -> impl TypedValueParser<Value = Click> {
    one_of([
        ("left", Click::Left, "The left button"),
        ("double", Click::Double, "The left button, twice"),
        ("right", Click::Right, "The right button"),
        ("middle", Click::Middle, "The middle button"),
    ])
}
