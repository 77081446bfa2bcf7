//! The alignment of connected words: each word's own, laid end to end.

use std::ops::Range;

use crate::Frames;
use crate::algorithms::dtw::Alignment;
use crate::recognizer::recognition::Aligner;
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Candidate, Reference};

/// One word of a string.
#[derive(Debug)]
pub struct Part {
    pub candidate: Candidate,
    /// Counted from the start of the utterance.
    pub frames: Range<usize>,
}

#[derive(Debug)]
pub struct WordString {
    pub parts: Vec<Part>,
    pub distance: f32,
}

impl Aligner for WordString {
    /// Its path leaves out the pauses between the words.
    fn align(&self, utterance: &Utterance) -> Option<Alignment> {
        let (rows, columns) = (utterance.frames.len(), self.references().iter().map(Reference::length).sum());
        Alignment::check_size(rows, columns).ok()?;
        let (mut costs, mut accumulated) =
            (Frames::filled(rows, columns, 0.0), Frames::filled(rows, columns, f32::INFINITY));
        let (mut path, mut first_column, mut total_cost) = (Vec::new(), 0, 0.0);
        for Part { candidate, frames } in &self.parts {
            let everywhere = candidate.aligner.align(utterance)?.costs;
            let columns = first_column..first_column + everywhere.width();
            costs
                .rows_mut()
                .zip(everywhere.rows())
                .for_each(|(row, own)| row[columns.clone()].copy_from_slice(own));
            let own = candidate.aligner.align(&utterance.part(frames.clone())?)?;
            for (at, own) in frames.clone().zip(own.accumulated.rows()) {
                let cells = accumulated[at][columns.clone()].iter_mut();
                cells.zip(own).for_each(|(cell, cost)| *cell = total_cost + cost);
            }
            path.extend(own.path.iter().map(|&[i, j]| [frames.start + i, first_column + j]));
            (first_column, total_cost) = (columns.end, total_cost + own.total_cost);
        }
        Some(Alignment {
            costs,
            accumulated,
            path,
            total_cost,
            distance: self.distance,
            choices: Default::default(),
        })
    }

    fn references(&self) -> Vec<Reference> {
        self.parts.iter().flat_map(|part| part.candidate.aligner.references()).collect()
    }

    fn words(&self) -> Vec<(String, Range<usize>)> {
        self.parts.iter().map(|part| (part.candidate.word.clone(), part.frames.clone())).collect()
    }
}
