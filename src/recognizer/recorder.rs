//! Cuts takes out of a stream in which a person says one word again and again.

use std::ops::Range;

use crate::algorithms::dtw::{self, Distance};
use crate::front_end::audio::samples_from_ms;
use crate::front_end::{Features, Frame, frames_from_ms};
use crate::recognizer::RULE;
use crate::recognizer::endpointer::{Burst, Endpointer};
use crate::recognizer::stream_buffer::StreamBuffer;
use crate::recognizer::utterance::Utterance;

/// Room sound kept on each side of a take, so that later front ends can find the word afresh.
const MARGIN_FRAMES: usize = frames_from_ms(400);
/// Less than the shortest syllable.
const FEWEST_SPEECH_FRAMES: f32 = 9.0;
const CUT_OFF_FRAMES: usize = frames_from_ms(60);
/// One speaker's takes of a word are nearly always closer than this, and different words further.
const SAME_WORD_DISTANCE: f32 = 0.35;

/// Fewer could be one word, such as "bye bye".
const FEWEST_REPETITIONS: usize = 3;
const SHORTEST_REPETITIONS_MS: usize = 2500;

/// The takes in a recording of one word said again and again. None if it is not such a recording.
pub fn repetitions(samples: &[f32]) -> Option<Vec<Vec<f32>>> {
    if samples.len() < samples_from_ms(SHORTEST_REPETITIONS_MS) {
        return None;
    }
    let mut recorder = Recorder::new(Features::Learned, Recorder::DEFAULT_PAUSE_MS);
    let mut takes = recorder.push(samples);
    takes.extend(recorder.push(&[0.0; samples_from_ms(Recorder::DEFAULT_PAUSE_MS)]));
    takes.extend(recorder.finish());
    if takes.len() < FEWEST_REPETITIONS {
        return None;
    }
    let words: Vec<_> = takes.iter().filter_map(|take| Utterance::find_in(take, Features::Learned)).collect();
    // A cough among them is left for the user to delete.
    let alike = words.array_windows().filter(|[a, b]| are_alike(a, b)).count();
    (2 * alike >= takes.len()).then_some(takes)
}

/// Whether they are probably one speaker's takes of one word.
pub fn are_alike(a: &Utterance, b: &Utterance) -> bool {
    let alignment = dtw::align(&a.series, &b.series, Distance::UnitCosine, &RULE);
    alignment.is_ok_and(|found| found.is_some_and(|alignment| alignment.distance < SAME_WORD_DISTANCE))
}

/// Finds each take in a stream, and gives it with some room sound around it.
pub struct Recorder {
    buffer: StreamBuffer,
    endpointer: Endpointer,
    /// Whether the speaker pauses inside words, and so may repeat a syllable too.
    patient: bool,
}

impl Recorder {
    /// Suits most people; those who speak haltingly need more.
    pub const DEFAULT_PAUSE_MS: usize = 600;
    /// For those who speak haltingly.
    pub const LONGEST_PAUSE_MS: usize = 3000;

    /// A take ends after `pause_ms` without speech.
    pub fn new(features: Features, pause_ms: usize) -> Self {
        let pause_frames = frames_from_ms(pause_ms.min(Self::LONGEST_PAUSE_MS)).max(MARGIN_FRAMES);
        Self {
            buffer: StreamBuffer::new(features),
            endpointer: Endpointer::new(pause_frames),
            patient: pause_ms > Self::DEFAULT_PAUSE_MS,
        }
    }

    /// The takes that these 16 kHz mono samples complete.
    pub fn push(&mut self, samples: &[f32]) -> Vec<Vec<f32>> {
        samples.chunks(StreamBuffer::PIECE_SAMPLES).flat_map(|piece| self.advance(Some(piece))).collect()
    }

    /// The takes that were only waiting for their pause. One that is cut off in mid-word is dropped.
    pub fn finish(mut self) -> Vec<Vec<f32>> {
        let mut takes = self.advance(None);
        let now = self.buffer.frame_count();
        let whole = self.endpointer.close().filter(|burst| burst.frames.end + CUT_OFF_FRAMES < now);
        takes.extend(whole.into_iter().flat_map(|burst| self.takes(&burst, now)));
        takes
    }

    /// Whether a take has begun.
    pub fn is_hearing_speech(&self) -> bool {
        self.endpointer.speaking_since().is_some()
    }

    fn advance(&mut self, samples: Option<&[f32]>) -> Vec<Vec<f32>> {
        let mut takes = Vec::new();
        for number in self.buffer.record(samples) {
            if let Some(burst) = self.endpointer.push(self.buffer.frame(number)) {
                takes.extend(self.takes(&burst, number + 1));
            }
        }
        takes
    }

    fn takes(&self, burst: &Burst, now: usize) -> Vec<Vec<f32>> {
        if burst.is_faint()
            || self
                .buffer
                .utterance(&burst.frames, now)
                .is_none_or(|word| word.series.total_weight() < FEWEST_SPEECH_FRAMES)
        {
            return Vec::new();
        }
        let mut edges = vec![burst.frames.start.saturating_sub(MARGIN_FRAMES)];
        edges.extend(self.gaps_between_repetitions(&burst.frames, now));
        edges.push((burst.frames.end + MARGIN_FRAMES).min(now));
        edges.array_windows().map(|&[start, end]| self.buffer.samples(start..end).to_vec()).collect()
    }

    /// People repeat a word with shorter pauses than they are asked to. Where all the parts of
    /// some speech sound alike, this gives the frames at which to cut it.
    fn gaps_between_repetitions(&self, speech: &Range<usize>, now: usize) -> Vec<usize> {
        let frames: Vec<Frame> = speech.clone().map(|number| *self.buffer.frame(number)).collect();
        let parts = Endpointer::bursts_of(&frames)
            .into_iter()
            .filter(|part| !part.is_faint() && part.speech_frames >= FEWEST_SPEECH_FRAMES);
        let parts: Vec<Range<usize>> =
            parts.map(|part| speech.start + part.frames.start..speech.start + part.frames.end).collect();
        let alike = |[a, b]: &[Range<usize>; 2]| {
            self.buffer
                .utterance(a, now)
                .zip(self.buffer.utterance(b, now))
                .is_some_and(|(a, b)| are_alike(&a, &b))
        };
        let repeated = !self.patient && parts.array_windows().all(alike);
        parts.array_windows().filter(|_| repeated).map(|[a, b]| a.end.midpoint(b.start)).collect()
    }
}
