//! How a result is printed, as JSON and for a person.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::context::Context;
use crate::dialogue::{Action, Refusal, Response};
use crate::recognizer::Evidence;
use crate::{Detection, Recognition, Recognizer, Rejection, TimedWord};

const CANDIDATES_SHOWN: usize = 10;

#[derive(Serialize)]
struct Line<'a, Place> {
    #[serde(flatten)]
    place: Place,
    word: Option<&'a str>,
    /// For connected words.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<&'a [TimedWord]>,
    confidence: f64,
    reason: Option<&'static str>,
    candidates: Vec<CandidateLine<'a>>,
    evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    starter: bool,
}

#[derive(Serialize)]
struct CandidateLine<'a> {
    word: &'a str,
    distance: f32,
}

#[derive(Serialize)]
struct InFile<'a> {
    file: Cow<'a, str>,
}

#[derive(Serialize)]
struct InStream<'a> {
    start: f64,
    end: f64,
    at: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<&'a Action>,
}

fn line<'a, Place>(
    recognizer: &Recognizer,
    place: Place,
    recognition: &'a Recognition,
    refusal: Option<Refusal>,
) -> Line<'a, Place> {
    let shown = recognition.candidates.iter().take(CANDIDATES_SHOWN);
    Line {
        place,
        word: recognition.word().filter(|_| refusal.is_none()),
        words: recognizer.hears_connected_words().then_some(&recognition.words),
        confidence: recognition.confidence,
        reason: recognition.rejection.as_ref().map(Rejection::code).or(refusal.map(Refusal::code)),
        candidates: shown
            .map(|candidate| CandidateLine { word: &candidate.word, distance: candidate.distance })
            .collect(),
        evidence: recognition.evidence,
        starter: recognizer.is_starter(),
    }
}

pub fn describe(recognition: &Recognition, refusal: Option<Refusal>) -> String {
    let reason =
        recognition.rejection.as_ref().map(ToString::to_string).or(refusal.map(|why| why.to_string()));
    let percent = recognition.percent();
    match (reason, recognition.best()) {
        (None, best) => format!("{} ({percent} %)", best.map_or("", |best| &best.word)),
        (Some(reason), Some(best)) => format!("rejected: {reason} (nearest “{}”, {percent} %)", best.word),
        (Some(reason), None) => format!("rejected: {reason}"),
    }
}

pub fn file(
    context: &Context,
    recognizer: &Recognizer,
    file: &Path,
    recognition: &Recognition,
) -> Result<()> {
    context.print(
        line(recognizer, InFile { file: file.to_string_lossy() }, recognition, None),
        format_args!("{}: {}", file.display(), describe(recognition, None)),
    )
}

pub fn detection(
    context: &Context,
    recognizer: &Recognizer,
    detection: &Detection,
    response: &Response,
) -> Result<()> {
    let (&Detection { ref recognition, start, end, at }, action) = (detection, response.actions.last());
    let acted = action.map(|action| format!(": {action}")).unwrap_or_default();
    context.print(
        line(recognizer, InStream { start, end, at, action }, recognition, response.refusal),
        format_args!("{start:8.2} s  {}{acted}", describe(recognition, response.refusal)),
    )
}

/// Lines with the cells of equally long rows one under another, flush right.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    let padded = |(cell, width): (&String, &usize)| " ".repeat(width + 2 - cell.width()) + cell;
    rows.iter().map(|row| row.iter().zip(&widths).map(padded).collect()).collect()
}
