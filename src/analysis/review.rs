//! What is wrong with a take, or with a vocabulary, in words that say what to do about it.

use std::collections::BTreeMap;
use std::fmt;

use crate::algorithms::dtw::{self, Distance};
use crate::analysis::evaluate::{Evaluation, Trial};
use crate::front_end::audio::{self, samples_from_ms};
use crate::recognizer::{RULE, Recognizer, Take, Template};
use crate::store::vocabulary::Word;

/// -40 dBFS.
const QUIET_PEAK: f32 = 0.01;
/// A recording that begins or ends with this share of its peak was stopped in mid-word.
const CUT_OFF_SHARE: f32 = 0.3;
const EDGE_SAMPLES: usize = samples_from_ms(10);
/// A take is odd if its nearest sibling is this far away, and this many times further than the
/// others are from one another.
const ODD_DISTANCE: f32 = 0.4;
const ODD_RATIO: f32 = 1.5;
const SIBLINGS_COMPARED: usize = 5;
/// Another word is close if it lies within this many times a take's distance to its own.
const CLOSE_RATIO: f32 = 1.4;
/// How many takes teach a word well.
pub const ENOUGH_TAKES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Clipped,
    Quiet,
    CutOff,
    Odd,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Clipped => "Too loud: move back from the microphone, or turn it down.",
            Self::Quiet => "Very quiet: move closer to the microphone, or turn it up.",
            Self::CutOff => "Cut off: the recording starts or stops inside the word.",
            Self::Odd => "Unlike the other takes: is it the same word?",
        })
    }
}

/// The worst thing about one of a word's takes, whose recording this is.
pub fn flaw(recognizer: &Recognizer, word: &Word, take: Take, samples: &[f32]) -> Option<Flaw> {
    let (peak, edge) = (audio::peak(samples), EDGE_SAMPLES.min(samples.len()));
    let at_edges = audio::peak(&samples[..edge]).max(audio::peak(&samples[samples.len() - edge..]));
    let said = recognizer.template_of(take).map_or(samples, |template| template.part_of(samples));
    [
        (!word.ignored && is_odd(recognizer, word, take) == Some(true), Flaw::Odd),
        (audio::is_clipped(said), Flaw::Clipped),
        (peak < QUIET_PEAK, Flaw::Quiet),
        (at_edges > CUT_OFF_SHARE * peak && said.len() + 2 * edge > samples.len() - edge, Flaw::CutOff),
    ]
    .into_iter()
    .find_map(|(found, flaw)| found.then_some(flaw))
}

/// None without two siblings, since either of a pair could be the odd one.
fn is_odd(recognizer: &Recognizer, word: &Word, take: Take) -> Option<bool> {
    let siblings =
        word.takes.iter().filter(|&&other| other != take).filter_map(|&other| recognizer.template_of(other));
    let siblings: Vec<&Template> = siblings.take(SIBLINGS_COMPARED).map(AsRef::as_ref).collect();
    let distance = |a: &Template, b: &Template| {
        Some(dtw::align(&a.series(), &b.series(), Distance::UnitCosine, &RULE).ok()??.distance)
    };
    let among_them = siblings.array_windows().filter_map(|[a, b]| distance(a, b)).min_by(f32::total_cmp)?;
    let own = recognizer.template_of(take)?;
    let nearest = siblings.iter().filter_map(|sibling| distance(own, sibling)).min_by(f32::total_cmp)?;
    Some(nearest > ODD_DISTANCE.max(ODD_RATIO * among_them))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub text: String,
    /// The word to look at.
    pub word: String,
    /// The trial that shows it best, with the rank of the candidate to compare it with.
    pub example: Option<(usize, usize)>,
}

/// From the vocabulary's leave-one-out evaluation, the most pressing first.
pub fn advice(recognizer: &Recognizer, evaluation: &Evaluation) -> Vec<Advice> {
    let mut close = BTreeMap::new();
    let mut unsteady = BTreeMap::new();
    for (number, trial) in evaluation.trials.iter().enumerate() {
        match nearest_rival(trial).filter(|&(_, ratio)| ratio < CLOSE_RATIO) {
            Some((rank, ratio)) => {
                let (word, rival) = (&trial.label, &trial.recognition.candidates[rank].word);
                let worst = close.entry((word.min(rival), word.max(rival))).or_insert((ratio, number, rank));
                *worst = if ratio < worst.0 { (ratio, number, rank) } else { *worst };
            }
            None if trial.went_wrong() => drop(unsteady.entry(&trial.label).or_insert(number)),
            None => {}
        }
    }
    let mut close: Vec<_> = close.into_iter().collect();
    close.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let close = close.into_iter().map(|((first, second), (_, number, rank))| Advice {
        text: format!(
            "“{first}” and “{second}” are close. Check their takes, or say something longer for one of them."
        ),
        word: evaluation.trials[number].label.clone(),
        example: Some((number, rank)),
    });
    let unsteady = unsteady.into_iter().map(|(word, number)| Advice {
        text: format!(
            "The takes of “{word}” differ so much that one is not recognized by the others. Add another."
        ),
        word: word.clone(),
        example: Some((number, 0)),
    });
    let few = recognizer.words().iter().filter(|word| !word.ignored && word.takes.len() < ENOUGH_TAKES);
    let few = few.map(|word| Advice {
        text: format!(
            "“{}” would be surer with {ENOUGH_TAKES} takes; it has {}.",
            word.label,
            word.takes.len()
        ),
        word: word.label.clone(),
        example: None,
    });
    close.chain(unsteady).chain(few).collect()
}

/// The rank of the nearest other word, and its distance over that of the word that was said.
fn nearest_rival(trial: &Trial) -> Option<(usize, f32)> {
    let candidates = &trial.recognition.candidates;
    let rank = candidates.iter().position(|candidate| candidate.word != trial.label)?;
    let own = candidates.iter().find(|candidate| candidate.word == trial.label);
    Some((rank, own.map_or(0.0, |own| candidates[rank].distance / own.distance)))
}
