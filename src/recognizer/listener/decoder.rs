//! Turns a run of speech into words: as one word, or as the words that one-pass DTW finds in it.

use std::ops::Range;

use super::context::{Explained, context_of};
use crate::algorithms::connected::{Grammar, Lattice, Span};
use crate::algorithms::dtw::Background;
use crate::recognizer::stream_buffer::StreamBuffer;
use crate::recognizer::{Recognition, Recognizer, Rejection};

/// A take is proposed where its distance is below the cost, by enough to pay the penalty.
const BACKGROUND: Background = Background { cost: 0.6, take_allowance: 0.6, take_penalty: 4.0 };
/// Less speech than this, beside a word, is no second word.
const SHORTEST_WORD_FRAMES: f32 = 10.0;
/// One-pass DTW works at a lower frame rate, so its cuts may be this far out.
const MARGIN_FRAMES: usize = 4;

/// A stretch of the stream, taken as one word.
#[derive(Clone)]
pub struct Segment {
    pub frames: Range<usize>,
    pub recognition: Recognition,
}

impl Segment {
    pub fn explained(&self) -> Explained {
        (self.frames.clone(), self.recognition.likeness())
    }

    fn is_accepted(&self) -> bool {
        self.recognition.rejection.is_none()
    }
}

/// What a run of speech was.
#[derive(Default)]
pub struct Reading {
    /// In order.
    pub segments: Vec<Segment>,
    /// Where the last words begin, if they could be the beginning of a longer take.
    pub unfinished_from: Option<usize>,
}

pub struct Decoder<'a> {
    pub recognizer: &'a Recognizer,
    pub buffer: &'a StreamBuffer,
    /// What has been reported lately.
    pub earlier: &'a [Explained],
    /// No frame from here on is used, so that the size of the stream's pieces cannot matter.
    pub now: usize,
}

impl Decoder<'_> {
    pub fn read(&self, run: &Range<usize>) -> Reading {
        let Some(utterance) = self.buffer.utterance(run, self.now) else { return Reading::default() };
        let (words, is_string) = (&self.recognizer.words, self.recognizer.hears_connected_words());
        let is_too_long = utterance.series.total_weight() > words.most_speech_frames
            && !words.scorer.templates().is_empty();
        let whole = (is_string || !is_too_long).then(|| {
            let segment =
                Segment { frames: run.clone(), recognition: self.recognizer.classify(utterance.clone()) };
            self.in_context(segment, run, self.earlier)
        });
        let is_settled = |whole: &Segment| {
            is_string || whole.is_accepted() && whole.recognition.unexplained_frames < SHORTEST_WORD_FRAMES
        };
        let parts = match &whole {
            Some(whole) if is_settled(whole) => Vec::new(),
            _ => {
                let endings = words.scorer.spot(&utterance.series, BACKGROUND, 1);
                let best = Lattice::new(&Grammar::Any, &endings).best_strings().next();
                let in_stream = |Span { frames, .. }| {
                    utterance.frames.start + frames.start..utterance.frames.start + frames.end
                };
                self.parts(&Vec::from_iter(best.into_iter().flat_map(|best| best.spans).map(in_stream)), run)
            }
        };
        let unfinished = whole
            .iter()
            .chain(parts.last().filter(|last| self.ends(run, last)))
            .find(|segment| segment.recognition.could_be_beginning);
        let unfinished_from = unfinished.map(|segment| segment.frames.start);

        let accepted = |segments: &[Segment]| segments.iter().filter(|segment| segment.is_accepted()).count();
        let segments = match whole {
            _ if accepted(&parts) > accepted(whole.as_slice()) => parts,
            Some(whole) if whole.is_accepted() => vec![whole],
            whole => Vec::from_iter(self.one_rejection(run, whole, parts)),
        };
        Reading { segments, unfinished_from }
    }

    /// Each stretch as a word, padded up to its neighbours.
    fn parts(&self, found: &[Range<usize>], run: &Range<usize>) -> Vec<Segment> {
        let classify = |(at, frames): (usize, &Range<usize>)| {
            let after_last = at.checked_sub(1).map_or(0, |last| found[last].end);
            let before_next = found.get(at + 1).map_or(self.now, |next| next.start);
            let padded = frames.start.saturating_sub(MARGIN_FRAMES).max(after_last)
                ..(frames.end + MARGIN_FRAMES).min(before_next);
            let frames = frames.start.max(run.start)..frames.end.min(run.end);
            Some(Segment {
                recognition: self
                    .recognizer
                    .classify(self.buffer.cut(padded).filter(|_| !frames.is_empty())?),
                frames,
            })
        };
        let parts: Vec<Segment> = found.iter().enumerate().filter_map(classify).collect();
        let others = [self.earlier, &Vec::from_iter(parts.iter().map(Segment::explained))].concat();
        parts.into_iter().map(|part| self.in_context(part, run, &others)).collect()
    }

    fn in_context(&self, segment: Segment, run: &Range<usize>, others: &[Explained]) -> Segment {
        let mut context = context_of(&segment.frames, run.end, others, self.buffer);
        // Connected words keep one another company.
        context.company *= segment.recognition.evidence.map_or(1.0, |evidence| evidence.context.company);
        Segment { recognition: segment.recognition.decided(context), ..segment }
    }

    /// Whether no more speech follows the segment in the run.
    fn ends(&self, run: &Range<usize>, segment: &Segment) -> bool {
        self.buffer.frames(segment.frames.end..run.end).map(|(_, frame)| frame.weight).sum::<f32>()
            < SHORTEST_WORD_FRAMES
    }

    /// A run in which no word is accepted is reported once, by its likeliest reading.
    fn one_rejection(
        &self,
        run: &Range<usize>,
        whole: Option<Segment>,
        parts: Vec<Segment>,
    ) -> Option<Segment> {
        let is_too_long = whole.is_none();
        let likeliest = parts
            .into_iter()
            .chain(whole)
            .max_by(|a, b| a.recognition.confidence.total_cmp(&b.recognition.confidence));
        let last_words = || {
            let start =
                run.start.max(run.end.saturating_sub(self.recognizer.words.most_speech_frames as usize));
            Some(Recognition {
                confidence: 0.0,
                ..self.recognizer.classify(self.buffer.cut(start..run.end)?)
            })
        };
        let recognition = likeliest.map(|segment| segment.recognition).or_else(last_words)?;
        let rejection = if is_too_long { Some(Rejection::TooLong) } else { recognition.rejection.clone() };
        Some(Segment { frames: run.clone(), recognition: Recognition { rejection, ..recognition } })
    }
}
