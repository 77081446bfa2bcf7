//! Samples in, one event for each utterance out. No threads and no devices.

mod context;
mod decoder;

use std::ops::Range;
use std::sync::Arc;

use self::context::{Explained, RECENT_FRAMES};
use self::decoder::{Decoder, Reading, Segment};
use super::endpointer::{Burst, Endpointer, FLUENT_PAUSE_FRAMES};
use super::stream_buffer::StreamBuffer;
use super::utterance::Utterance;
use super::{Recognition, Recognizer, Rejection, TimedWord};
use crate::front_end::audio::seconds_from_samples;
use crate::front_end::{frames_from_ms, seconds_from_frames};

/// The pause that ends connected words: longer than those between the groups of a telephone number.
const STRING_PAUSE_FRAMES: usize = frames_from_ms(700);

/// An utterance in a stream, accepted or not.
#[derive(Clone, Debug)]
pub struct Detection {
    /// What the recognizer made of it.
    pub recognition: Recognition,
    /// Where it begins, in seconds from the start of the stream.
    pub start: f64,
    /// Where it ends.
    pub end: f64,
    /// How much of the stream had been heard when the decision fell, look-ahead included.
    pub at: f64,
}

impl Detection {
    /// The word, or each of several connected words. Empty if the utterance was rejected.
    pub fn accepted_words(&self) -> Vec<TimedWord> {
        match (self.recognition.word(), &self.recognition.words[..]) {
            (None, _) => Vec::new(),
            (Some(word), []) => vec![TimedWord { word: word.into(), start: self.start, end: self.end }],
            (Some(_), words) => words.to_vec(),
        }
    }
}

/// Finds and recognizes the words in a stream of sound.
///
/// It has no thread and no device: [`push`](Self::push) it the samples as they arrive. The result
/// does not depend on how the stream is cut into pieces.
pub struct Listener {
    recognizer: Arc<Recognizer>,
    stream: Stream,
}

impl Listener {
    /// At the start of a stream.
    pub fn new(recognizer: impl Into<Arc<Recognizer>>) -> Self {
        let recognizer = recognizer.into();
        Self { stream: Stream::new(&recognizer), recognizer }
    }

    /// Goes on with another vocabulary.
    ///
    /// # Panics
    /// If the recognizer has other features.
    pub fn set_recognizer(&mut self, recognizer: Arc<Recognizer>) {
        assert_eq!(recognizer.features(), self.recognizer.features());
        self.recognizer = recognizer;
    }

    /// The utterances that these 16 kHz mono samples decide. Pieces may have any size.
    pub fn push(&mut self, samples: &[f32]) -> Vec<Detection> {
        self.stream.push(&self.recognizer, samples);
        std::mem::take(&mut self.stream.heard)
    }

    /// The utterances that the end of the stream decides.
    pub fn finish(mut self) -> Vec<Detection> {
        self.stream.finish(&self.recognizer);
        self.stream.heard
    }

    /// Whether an utterance has begun and is not yet decided.
    pub fn is_hearing_speech(&self) -> bool {
        self.stream.endpointer.speaking_since().is_some() || self.stream.held.is_some()
    }
}

/// The accepted utterance with the highest confidence, or else the rejected one.
pub(super) fn best_utterance(recognizer: &Recognizer, samples: &[f32]) -> Option<Recognition> {
    let mut stream = Stream::new(recognizer);
    stream.push(recognizer, samples);
    stream.finish(recognizer);
    let recognitions = stream.heard.into_iter().map(|heard| heard.recognition);
    let merit = |recognition: &Recognition| (recognition.rejection.is_none(), recognition.confidence);
    recognitions.reduce(|best, next| if merit(&next) > merit(&best) { next } else { best }).or_else(|| {
        let (chance_of_speech, utterance) = stream.strongest_faint?;
        let guess = recognizer.classify(utterance);
        let confidence = guess.confidence * f64::from(chance_of_speech);
        Some(Recognition { confidence, rejection: Some(Rejection::Drowned), ..guess })
    })
}

/// Speech that could still turn out to be the beginning of a longer take.
struct Held {
    frames: Range<usize>,
    /// What it is if no more comes.
    segments: Vec<Segment>,
}

struct Stream {
    buffer: StreamBuffer,
    endpointer: Endpointer,
    held: Option<Held>,
    /// What has been reported lately.
    earlier: Vec<Explained>,
    heard: Vec<Detection>,
    /// Too faint to report from a stream, but the best guess for a file that holds nothing else.
    strongest_faint: Option<(f32, Utterance)>,
}

impl Stream {
    fn new(recognizer: &Recognizer) -> Self {
        let pause_frames =
            if recognizer.hears_connected_words() { STRING_PAUSE_FRAMES } else { FLUENT_PAUSE_FRAMES };
        Self {
            buffer: StreamBuffer::new(recognizer.features()),
            endpointer: Endpointer::new(pause_frames),
            held: None,
            earlier: Vec::new(),
            heard: Vec::new(),
            strongest_faint: None,
        }
    }

    fn push(&mut self, recognizer: &Recognizer, samples: &[f32]) {
        samples.chunks(StreamBuffer::PIECE_SAMPLES).for_each(|piece| self.advance(recognizer, Some(piece)));
    }

    fn finish(&mut self, recognizer: &Recognizer) {
        self.advance(recognizer, None);
        let now = self.buffer.frame_count();
        if let Some(burst) = self.endpointer.close() {
            self.on_burst(recognizer, burst, now);
        }
        self.release(now);
    }

    fn advance(&mut self, recognizer: &Recognizer, samples: Option<&[f32]>) {
        self.endpointer.longest_frames = recognizer.words.longest_utterance_frames();
        self.buffer.make_room_for(self.endpointer.longest_frames);
        for number in self.buffer.record(samples) {
            let now = number + 1;
            if let Some(burst) = self.endpointer.push(self.buffer.frame(number)) {
                self.on_burst(recognizer, burst, now);
            }
            let waited_in_vain = |held: &Held| match self.endpointer.speaking_since() {
                None => now - held.frames.end > recognizer.words.patience_frames(),
                Some(start) => (now - start) as f32 > recognizer.words.most_speech_frames,
            };
            if self.held.as_ref().is_some_and(waited_in_vain) {
                self.release(now);
            }
        }
    }

    fn on_burst(&mut self, recognizer: &Recognizer, burst: Burst, now: usize) {
        if burst.is_faint() {
            if self.strongest_faint.as_ref().is_none_or(|(peak, _)| *peak < burst.peak) {
                self.strongest_faint =
                    self.buffer.utterance(&burst.frames, now).map(|utterance| (burst.peak, utterance));
            }
            return;
        }
        if self
            .held
            .as_ref()
            .is_some_and(|held| burst.frames.end - held.frames.start > self.endpointer.longest_frames)
        {
            self.release(now);
        }
        let run = self.held.take().map_or(burst.frames.start, |held| held.frames.start)..burst.frames.end;
        let Reading { segments, unfinished_from } =
            Decoder { recognizer, buffer: &self.buffer, earlier: &self.earlier, now }.read(&run);
        let is_over = |segment: &Segment| unfinished_from.is_none_or(|start| segment.frames.end <= start);
        let (over, segments): (Vec<_>, Vec<_>) = segments.into_iter().partition(is_over);
        over.into_iter().for_each(|segment| self.report(segment, now));
        self.held = segments
            .first()
            .map(|first| first.frames.start.min(unfinished_from.unwrap_or(run.end)))
            .map(|start| Held { frames: start..run.end, segments });
    }

    fn release(&mut self, now: usize) {
        self.held
            .take()
            .into_iter()
            .flat_map(|held| held.segments)
            .for_each(|segment| self.report(segment, now));
    }

    fn report(&mut self, segment: Segment, now: usize) {
        self.earlier.retain(|(frames, _)| frames.end + RECENT_FRAMES > segment.frames.start);
        self.earlier.push(segment.explained());
        self.heard.push(Detection {
            recognition: segment.recognition,
            start: seconds_from_frames(segment.frames.start),
            end: seconds_from_frames(segment.frames.end),
            at: seconds_from_samples(self.buffer.samples_heard(now)),
        });
    }
}
