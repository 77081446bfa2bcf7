//! Rough copies of takes, which pick out those worth matching in a very large vocabulary.

use std::ops::Range;

use super::Detail;
use crate::Frames;
use crate::algorithms::dtw::{Fit, Series};
use crate::algorithms::kernels::dot;
use crate::front_end::Features;

/// Up to here every take is matched exactly, in a few milliseconds.
const MOST_TAKES_MATCHED_IN_FULL: usize = 512;
const FRAMES_MERGED: usize = 6;
const SHORTLIST_TAKES: usize = 96;
/// Leaves room for the rivals that the confidence needs, however many takes the nearest word has.
const TAKES_A_WORD: usize = 8;
const NEAREST_BEGINNINGS: usize = 4;

/// How much of each take to keep in memory, in a vocabulary of this many.
pub fn detail_for(takes: usize, features: Features) -> Detail {
    if takes > MOST_TAKES_MATCHED_IN_FULL { Detail::Sketch(features) } else { Detail::Whole }
}

/// The series with each few frames merged into one, which has their weight and their mean direction.
pub fn sketch_of(series: &Series) -> Series {
    let weights = series.weights.chunks(FRAMES_MERGED);
    let mut frames = Frames::filled(weights.len(), series.frames.width(), 0.0);
    for (at, (row, weight)) in series.frames.rows().zip(&series.weights).enumerate() {
        frames[at / FRAMES_MERGED].iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
    }
    for sum in frames.rows_mut() {
        let scale = 1.0 / (dot(sum, sum).sqrt() + 1e-9);
        sum.iter_mut().for_each(|value| *value *= scale);
    }
    Series { frames, weights: weights.map(|weights| weights.iter().sum()).collect() }
}

/// The takes to match exactly. `rough` are the sketches' fits, and `words` each word's takes, nearest word first.
pub fn shortlist(rough: &[Fit], words: &[Range<usize>]) -> Vec<usize> {
    let beginning = |takes: &Range<usize>| {
        rough[takes.clone()].iter().map(|fit| fit.beginning_distance).fold(f32::INFINITY, f32::min)
    };
    let mut by_beginning: Vec<_> = words.iter().map(|takes| (beginning(takes), takes)).collect();
    by_beginning.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let begun = by_beginning.into_iter().take(NEAREST_BEGINNINGS).map(|(_, takes)| takes);

    let (mut chosen, mut seen) = (Vec::new(), Vec::new());
    for takes in begun.chain(words) {
        if chosen.len() >= SHORTLIST_TAKES {
            break;
        } else if !seen.contains(&takes) {
            let mut nearest = Vec::from_iter(takes.clone());
            nearest.sort_by(|&a, &b| rough[a].distance.total_cmp(&rough[b].distance));
            chosen.extend(nearest.into_iter().take(TAKES_A_WORD));
            seen.push(takes);
        }
    }
    chosen
}
