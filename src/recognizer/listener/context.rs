//! Measures what was heard around a word .

use std::ops::Range;

use crate::algorithms::kernels::cosine;
use crate::front_end::{Frame, SPEAKER, frames_from_ms};
use crate::recognizer::confidence::Context;
use crate::recognizer::stream_buffer::StreamBuffer;

pub const RECENT_FRAMES: usize = frames_from_ms(3000);
/// Speech next to a word counts half as much for each this many frames between them.
const HALVING_FRAMES: f32 = 100.0;
/// And half again for each this many of them that are a pause.
const HALVING_PAUSE_FRAMES: f32 = 18.0;
/// Speech with this share of the word's power counts in full.
const AS_LOUD_SHARE: f32 = 0.3;
/// The speaker's own talk is in the foreground beyond doubt, and a television's only now and then.
const FOREGROUND_POWER: i32 = 4;
/// This many frames of talk double a piece of evidence.
const TALK_UNIT_FRAMES: f32 = 5.0;
const RECENT_TALK_UNIT_FRAMES: f32 = 70.0;
const TALK_BEHIND_UNIT_FRAMES: f32 = 100.0;

/// A stretch of the stream, and the probability that it is a word of the vocabulary.
pub type Explained = (Range<usize>, f32);

/// `heard_until` is where the speech that the word is part of ends.
pub fn context_of(
    word: &Range<usize>,
    heard_until: usize,
    others: &[Explained],
    buffer: &StreamBuffer,
) -> Context {
    let sum = |frames: Range<usize>, term: &dyn Fn(usize, &Frame) -> f32| {
        buffer.frames(frames).map(|(at, frame)| term(at, frame)).sum::<f32>()
    };
    let power = sum(word.clone(), &|_, frame| frame.weight * frame.power)
        / sum(word.clone(), &|_, frame| frame.weight).max(f32::EPSILON);
    let unexplained = |at: usize| {
        1.0 - others.iter().find(|(frames, _)| frames.contains(&at)).map_or(0.0, |(_, likeness)| *likeness)
    };
    let loudness = |frame: &Frame| frame.power / power.max(f32::MIN_POSITIVE);
    let voice: [f32; SPEAKER] =
        std::array::from_fn(|k| sum(word.clone(), &|_, frame| frame.weight * frame.encoded.speaker[k]));
    let same_voice = |frame: &Frame| cosine(&voice, &frame.encoded.speaker).max(0.0).powi(2);
    let in_front = |frame: &Frame| {
        frame.encoded.foreground.powi(FOREGROUND_POWER) * (loudness(frame) / AS_LOUD_SHARE).min(1.0)
    };
    let talk = |at: usize, frame: &Frame| {
        unexplained(at) * frame.encoded.speech * in_front(frame) * same_voice(frame)
    };
    let behind = |_, frame: &Frame| frame.encoded.speech * (1.0 - in_front(frame));
    // Outwards from the word. Each pause on the way makes the talk beyond it count for less.
    let adjoining = |frames: &mut dyn Iterator<Item = (usize, &Frame)>| {
        let (mut total, mut nearness) = (0.0, 1.0);
        for (at, frame) in frames {
            total += nearness * talk(at, frame);
            nearness *= ((frame.encoded.speech - 1.0) / HALVING_PAUSE_FRAMES - 1.0 / HALVING_FRAMES).exp2();
        }
        1.0 + total / TALK_UNIT_FRAMES
    };
    let recent = word.start.saturating_sub(RECENT_FRAMES)..word.start;
    let near = |(frames, likeness): &Explained| {
        let gap = word.start.saturating_sub(frames.end).max(frames.start.saturating_sub(word.end));
        f32::from(frames != word && gap < RECENT_FRAMES) * likeness * (-(gap as f32) / HALVING_FRAMES).exp2()
    };
    Context {
        company: 1.0 + others.iter().map(near).sum::<f32>(),
        talk_before: adjoining(&mut buffer.frames(recent.clone()).rev()),
        talk_after: adjoining(&mut buffer.frames(word.end..heard_until)),
        talk_behind: 1.0 + sum(recent.clone(), &behind) / TALK_BEHIND_UNIT_FRAMES,
        // Squared, so that one rejected word does not count against saying it again.
        recent_talk: 1.0 + (sum(recent, &talk) / RECENT_TALK_UNIT_FRAMES).powi(2),
    }
}
