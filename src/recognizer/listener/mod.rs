//! Samples in, one event for each utterance out. No threads and no devices.

mod prior;

use std::ops::Range;
use std::sync::Arc;

use self::prior::Prior;
use crate::front_end::audio::seconds_from_samples;
use crate::front_end::{frames_from_ms, seconds_from_frames};
use crate::recognizer::endpointer::{Burst, Endpointer, FLUENT_PAUSE_FRAMES};
use crate::recognizer::stream_buffer::StreamBuffer;
use crate::recognizer::utterance::Utterance;
use crate::recognizer::{Recognition, Recognizer, Rejection, TimedWord};

/// Two bursts are one utterance if together they fit at most this much worse than apart.
const JOINING_SLACK: f32 = 1.1;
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

struct Segment {
    /// The bursts that make it up.
    parts: Vec<Range<usize>>,
    recognition: Recognition,
}

impl Segment {
    fn speech(&self) -> Range<usize> {
        self.parts[0].start..self.parts[self.parts.len() - 1].end
    }

    fn least_distance(&self) -> f32 {
        self.recognition.whole_distance.min(self.recognition.beginning_distance.unwrap_or(f32::INFINITY))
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
        let guess = recognizer.classify(utterance, 0.0);
        let confidence = guess.confidence * f64::from(chance_of_speech);
        Some(Recognition { confidence, rejection: Some(Rejection::Drowned), ..guess })
    })
}

struct Stream {
    buffer: StreamBuffer,
    endpointer: Endpointer,
    /// An utterance that could still turn out to be the beginning of a longer one.
    held: Option<Segment>,
    prior: Prior,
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
            prior: Prior::default(),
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
            let waited_in_vain = |held: &Segment| match self.endpointer.speaking_since() {
                None => now - held.speech().end > recognizer.words.patience_frames(),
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
        let Some(alone) = self.classify(
            recognizer,
            std::slice::from_ref(&burst.frames),
            self.buffer.utterance(&burst.frames, now),
        ) else {
            return;
        };
        let current = self.joined_with_held(recognizer, &alone, now).unwrap_or_else(|| {
            self.release(now);
            alone
        });
        let could_go_on = current.recognition.beginning_distance.is_some();
        self.held = Some(current);
        if !could_go_on {
            self.release(now);
        }
    }

    fn joined_with_held(&self, recognizer: &Recognizer, next: &Segment, now: usize) -> Option<Segment> {
        let held = self
            .held
            .as_ref()
            .filter(|held| next.speech().end - held.speech().start <= self.endpointer.longest_frames)?;
        let parts = [&held.parts[..], &next.parts].concat();
        // The takes may have the pause too, or not.
        let versions = [
            self.buffer.utterance(&(held.speech().start..next.speech().end), now),
            self.buffer.spliced(&parts, now),
        ];
        let versions =
            versions.into_iter().filter_map(|utterance| self.classify(recognizer, &parts, utterance));
        let joined = versions.min_by(|a, b| a.least_distance().total_cmp(&b.least_distance()))?;
        let (held_frames, next_frames) = (held.recognition.speech_frames(), next.recognition.speech_frames());
        let cost_apart = held.recognition.whole_distance * held_frames + next.least_distance() * next_frames;
        let fits = joined.least_distance() * (held_frames + next_frames) <= JOINING_SLACK * cost_apart;
        let loses_a_word = joined.recognition.rejection.is_some()
            && joined.recognition.beginning_distance.is_none()
            && (held.recognition.rejection.is_none() || next.recognition.rejection.is_none());
        (fits && !loses_a_word).then_some(joined)
    }

    fn classify(
        &self,
        recognizer: &Recognizer,
        parts: &[Range<usize>],
        utterance: Option<Utterance>,
    ) -> Option<Segment> {
        let recognition = recognizer.classify(utterance?, self.prior.log_odds(parts[0].start));
        Some(Segment { parts: parts.to_vec(), recognition })
    }

    /// Reports the held utterance, if there is one.
    fn release(&mut self, now: usize) {
        let Some(segment) = self.held.take() else { return };
        let Range { start, end } = segment.speech();
        self.prior.note(&segment.recognition, end);
        self.heard.push(Detection {
            recognition: segment.recognition,
            start: seconds_from_frames(start),
            end: seconds_from_frames(end),
            at: seconds_from_samples(self.buffer.samples_heard(now)),
        });
    }
}
