//! The picture of how a recognizer scored one of its candidates.

use super::{AlignmentPicture, Side, Turn};
use crate::algorithms::dtw::Series;
use crate::front_end::{self, HOP_SAMPLES};
use crate::recognizer::{Candidate, Recognition, Reference};
use crate::{Error, Frames, Result};

impl AlignmentPicture {
    /// Against the nearest take, the states of the word's model, or a string's takes or models in turn.
    pub fn of_candidate(recognition: &Recognition, candidate: &Candidate) -> Result<Self> {
        let (Some(heard), Some(alignment)) = (&recognition.utterance, recognition.alignment(candidate))
        else {
            return Err(Error::Invalid("there is nothing to align".into()));
        };
        let (mut takes, mut samples) =
            (Series::from(Frames::new(front_end::width(heard.features))), Vec::new());
        let (mut means, mut edges) = (Vec::<Vec<f32>>::new(), vec![0]);
        for reference in candidate.aligner.references() {
            match reference {
                Reference::Take(template, frames) => {
                    let word = template.samples()?.into_iter();
                    samples.extend(word.take(frames.end * HOP_SAMPLES).skip(frames.start * HOP_SAMPLES));
                    let series = template.series();
                    takes.weights.extend(series.weights.iter().take(frames.end).skip(frames.start));
                    series
                        .frames
                        .rows()
                        .take(frames.end)
                        .skip(frames.start)
                        .for_each(|row| takes.frames.push(row));
                }
                Reference::States(states) => means.extend(states.rows().map(<[f32]>::to_vec)),
            }
            edges.push(takes.weights.len() + means.len());
        }
        let turn = |((word, frames_a), &[first, end]): (_, &[usize; 2])| Turn {
            word,
            frames_a,
            frames_b: first..end,
        };
        let turns: Vec<Turn> =
            candidate.aligner.words().into_iter().zip(edges.array_windows()).map(turn).collect();
        let title = |kind: &str| match turns.is_empty() {
            true => format!("{kind} of “{}”", candidate.word),
            false => format!("The words' {}s in turn", kind.to_lowercase()),
        };
        let b = if let Some(first) = means.first() {
            Side::of_states(title("Model"), Frames::from_flat(first.len(), means.concat()))
        } else {
            // One step pattern lengthens the take by a frame.
            if alignment.costs.width() > takes.frames.len() {
                takes.repeat_last_frame();
            }
            Side::of_matched_sound(title("Take"), &samples, heard.features, takes)
        };
        let a =
            Side::of_matched_sound("What was heard", &heard.samples, heard.features, heard.series.clone());
        Ok(Self { a, b, alignment, turns })
    }
}
