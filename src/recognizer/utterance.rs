//! A stretch of sound made ready for matching.

use std::ops::Range;

use crate::algorithms::dtw::Series;
use crate::front_end::{self, Encoded, Features, Frame, FrontEnd, HOP_SAMPLES, frames_from_ms};
use crate::recognizer::Take;
use crate::recognizer::endpointer::{Burst, Endpointer, PADDING_FRAMES};

/// The longest pause inside one word: a little more than can be recorded.
pub const LONGEST_PAUSE_FRAMES: usize = frames_from_ms(3500);
/// In a take, a burst this much shorter than the main one is a breath or a smack, unless it is as long as a word.
const LEAST_SHARE_OF_TAKE: f32 = 0.2;
const LONGEST_SMACK_FRAMES: f32 = 25.0;
/// A take's word is where the sound has this share of its peak power (-14 dB), and a little beyond.
const LOUD_SHARE: f32 = 0.04;
const BEYOND_LOUD_FRAMES: usize = frames_from_ms(300);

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
    /// The probability that there was other talk behind it.
    pub talk_behind: f32,
    /// The same for music.
    pub music_behind: f32,
}

impl Utterance {
    /// The word in a recording of one word: its main burst, and the parts beyond pauses in it.
    pub fn find_in(samples: &[f32], features: Features) -> Option<Self> {
        let frames = FrontEnd::frames_of(features, samples);
        let spoken_power = |frame: &Frame| frame.power * frame.weight;
        let loud = LOUD_SHARE * frames.iter().map(spoken_power).fold(0.0, f32::max);
        // A voice behind the speaker's is quieter, even where the encoder has yet to hear the speaker.
        let near_loud_sound = |burst: Burst| {
            let mut loud_frames = burst.frames.clone().filter(|&at| spoken_power(&frames[at]) >= loud);
            let first = loud_frames.next()?;
            let last = loud_frames.next_back().unwrap_or(first);
            let span = burst.frames.start.max(first.saturating_sub(BEYOND_LOUD_FRAMES))
                ..burst.frames.end.min(last + BEYOND_LOUD_FRAMES);
            Some((total_weight(&frames[span.clone()]), span))
        };
        let bursts = Endpointer::bursts_of(&frames).into_iter().filter(|burst| !burst.is_faint());
        let mut parts: Vec<(f32, Range<usize>)> = bursts.filter_map(near_loud_sound).collect();
        let most = parts.iter().map(|part| part.0).fold(0.0, f32::max);
        parts.retain(|part| part.0 > (LEAST_SHARE_OF_TAKE * most).min(LONGEST_SMACK_FRAMES));
        let word = parts
            .chunk_by(|before, after| after.1.start - before.1.end <= LONGEST_PAUSE_FRAMES)
            .find(|parts| parts.iter().any(|part| part.0 == most))?;
        let span = padded(&(word[0].1.start..word[word.len() - 1].1.end), frames.len());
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

    /// Some of its frames, counted from its start. None if nothing in them counts.
    pub fn part(&self, frames: Range<usize>) -> Option<Self> {
        let series = Series {
            frames: self.series.frames.slice(frames.clone()),
            weights: self.series.weights[frames.clone()].to_vec(),
        };
        (series.total_weight() >= 1.0).then(|| Self {
            samples: self.samples[frames.start * HOP_SAMPLES..frames.end * HOP_SAMPLES].to_vec(),
            frames: self.frames.start + frames.start..self.frames.start + frames.end,
            series,
            ..*self
        })
    }

    /// The word in a take: the part that the user has marked, or else as `find_in` finds it.
    pub fn of_take(take: Take, samples: &[f32], features: Features) -> Option<Self> {
        let Some(trim) = take.trim else { return Self::find_in(samples, features) };
        let frames = FrontEnd::frames_of(features, samples);
        let [start, end] =
            [trim.start_ms, trim.end_ms].map(|ms| frames_from_ms(ms as usize).min(frames.len()));
        (start < end).then(|| Self::cut(features, start..end, 0, &frames, samples))?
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
        let (frames, speech_frames) = (&frames[start..end], total_weight(&frames[start..end]));
        let mean = |value: fn(&Encoded) -> f32| {
            frames.iter().map(|frame| frame.weight * value(&frame.encoded)).sum::<f32>() / speech_frames
        };
        (speech_frames >= 1.0).then(|| Self {
            frames: span,
            samples: samples[start * HOP_SAMPLES..end * HOP_SAMPLES].to_vec(),
            series: front_end::series(features, frames),
            features,
            clarity: if features == Features::Learned { mean(Encoded::sureness) } else { 1.0 },
            talk_behind: mean(|encoded| encoded.talk_behind),
            music_behind: mean(|encoded| encoded.music_behind),
        })
    }
}

fn total_weight(frames: &[Frame]) -> f32 {
    frames.iter().map(|frame| frame.weight).sum()
}

pub(super) fn padded(speech: &Range<usize>, available: usize) -> Range<usize> {
    speech.start.saturating_sub(PADDING_FRAMES)..(speech.end + PADDING_FRAMES).min(available)
}
