//! A stretch of sound made ready for matching.

use std::ops::Range;

use crate::algorithms::dtw::Series;
use crate::front_end::{self, Features, Frame, FrontEnd, HOP_SAMPLES, frames_from_ms};
use crate::recognizer::Take;
use crate::recognizer::endpointer::{Burst, Endpointer, PADDING_FRAMES};

/// The longest pause inside one word: a little more than can be recorded.
pub const LONGEST_PAUSE_FRAMES: usize = frames_from_ms(3500);
/// In a take, a burst this much weaker than the main one is a breath or a smack.
const LEAST_SHARE_OF_TAKE: f32 = 0.2;

/// Speech with a little padding on each side.
#[derive(Clone, Debug, PartialEq)]
pub struct Utterance {
    /// Where it lies in its stream or recording, padding included.
    pub frames: Range<usize>,
    pub samples: Vec<f32>,
    pub series: Series,
    pub features: Features,
    /// From 0 to about 1, how sure the encoder was of the sounds; 1 with plain MFCCs.
    pub clarity: f32,
}

impl Utterance {
    /// The word in a recording of one word: its main burst, and the parts beyond pauses in it.
    pub fn find_in(samples: &[f32], features: Features) -> Option<Self> {
        let frames = FrontEnd::frames_of(features, samples);
        let mut bursts = Endpointer::bursts_of(&frames);
        bursts.retain(|burst| !burst.is_faint());
        let speech_frames = |burst: &Burst| {
            front_end::series(features, &frames[padded(&burst.frames, frames.len())]).total_weight()
        };
        bursts.iter_mut().for_each(|burst| burst.speech_frames = speech_frames(burst));
        let most = bursts.iter().map(|burst| burst.speech_frames).fold(0.0, f32::max);
        bursts.retain(|burst| burst.speech_frames > LEAST_SHARE_OF_TAKE * most);
        let word = bursts
            .chunk_by(|before, after| after.frames.start - before.frames.end <= LONGEST_PAUSE_FRAMES)
            .find(|parts| parts.iter().any(|burst| burst.speech_frames == most))?;
        let span = padded(&(word[0].frames.start..word[word.len() - 1].frames.end), frames.len());
        Self::cut(features, span, 0, &frames, samples)
    }

    /// All the speech of a recording, with the pauses in it.
    pub fn all_of(samples: &[f32], features: Features) -> Option<Self> {
        let frames = FrontEnd::frames_of(features, samples);
        let mut bursts = Endpointer::bursts_of(&frames);
        bursts.retain(|burst| !burst.is_faint());
        let span = padded(&(bursts.first()?.frames.start..bursts.last()?.frames.end), frames.len());
        Self::cut(features, span, 0, &frames, samples)
    }

    /// Some of its frames, counted from its start, heard afresh as if they had been said alone.
    pub(crate) fn part(&self, frames: Range<usize>, features: Features) -> Option<Self> {
        let padding = [0.0; PADDING_FRAMES * HOP_SAMPLES];
        let samples =
            [&padding, &self.samples[frames.start * HOP_SAMPLES..frames.end * HOP_SAMPLES], &padding]
                .concat();
        let frames = FrontEnd::frames_of(features, &samples);
        Self::cut(features, 0..frames.len(), 0, &frames, &samples)
    }

    /// The word in a take: the part that the user has marked, or else as `find_in` finds it.
    pub fn of_take(take: Take, samples: &[f32], features: Features) -> Option<Self> {
        let Some(trim) = take.trim else { return Self::find_in(samples, features) };
        let frames = FrontEnd::frames_of(features, samples);
        let [start, end] =
            [trim.start_ms, trim.end_ms].map(|ms| frames_from_ms(ms as usize).min(frames.len()));
        (start < end).then(|| Self::cut(features, start..end, 0, &frames, samples))?
    }

    /// The same sound with learned features as if it had lasted `stretch` times as long.
    pub(crate) fn at_pace(&self, stretch: f32) -> Option<Self> {
        let frames = front_end::frames_at_pace(&self.samples, stretch);
        Self::cut(Features::Learned, self.frames.clone(), self.frames.start, &frames, &self.samples)
    }

    /// `frames` and `samples` begin at the stream's frame `first`. None if nothing in the span counts.
    pub(super) fn cut(
        features: Features,
        span: Range<usize>,
        first: usize,
        frames: &[Frame],
        samples: &[f32],
    ) -> Option<Self> {
        let (start, end) = (span.start - first, span.end - first);
        let series = front_end::series(features, &frames[start..end]);
        let samples = samples[start * HOP_SAMPLES..end * HOP_SAMPLES].to_vec();
        let sureness = frames[start..end].iter().map(|frame| frame.encoded.sureness());
        let clarity = match features {
            Features::Learned => {
                sureness.zip(&series.weights).map(|(sure, weight)| sure * weight).sum::<f32>()
                    / series.total_weight()
            }
            Features::Mfcc => 1.0,
        };
        (series.total_weight() >= 1.0).then_some(Self { frames: span, samples, series, features, clarity })
    }
}

pub(super) fn padded(speech: &Range<usize>, available: usize) -> Range<usize> {
    speech.start.saturating_sub(PADDING_FRAMES)..(speech.end + PADDING_FRAMES).min(available)
}
