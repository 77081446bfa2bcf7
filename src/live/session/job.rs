//! What a session is doing with the sound.

use std::sync::Arc;
use std::time::Duration;

use super::Mode;
use crate::front_end::audio::{samples_from_ms, seconds_from_samples};
use crate::front_end::{BANDS, MelBank};
use crate::recognizer::Recognizer;
use crate::recognizer::listener::{Detection, Listener};
use crate::recognizer::recorder::Recorder;

/// While nobody speaks, sound is heard in pieces this long: the encoder's weights are then fetched an
/// eighth as often. No word is over sooner, so none is late.
const IDLE_PIECE_SAMPLES: usize = samples_from_ms(160);

pub enum Outcome {
    Detected(Detection),
    Spectrum(Vec<[f32; BANDS]>),
    Take { label: String, ignored: bool, samples: Vec<f32> },
}

pub enum Job {
    Listen {
        listener: Box<Listener>,
        unheard: Vec<f32>,
        mel: Option<Box<MelBank>>,
        samples_heard: usize,
        /// What was over before this many seconds of the stream was said before listening began.
        pre_roll: f64,
        /// The seconds of the stream that had passed when this listener took over.
        began: f64,
    },
    Record {
        recorder: Box<Recorder>,
        label: String,
        ignored: bool,
        pause_ms: usize,
    },
}

impl Job {
    pub fn new(mode: &Mode, recognizer: &Arc<Recognizer>, pre_roll_samples: usize) -> Option<Self> {
        match mode.clone() {
            Mode::Idle => None,
            Mode::Listen { spectrum } => Some(Self::Listen {
                listener: Listener::new(recognizer.clone()).into(),
                unheard: Vec::new(),
                mel: spectrum.then(Box::default),
                samples_heard: 0,
                pre_roll: seconds_from_samples(pre_roll_samples),
                began: 0.0,
            }),
            Mode::Record { label, ignored, pause_ms } => Some(Self::Record {
                recorder: Recorder::new(recognizer.features(), pause_ms).into(),
                label,
                ignored,
                pause_ms,
            }),
        }
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<Outcome> {
        match self {
            Self::Listen { listener, unheard, mel, samples_heard, pre_roll, began } => {
                *samples_heard += samples.len();
                let spectrum = mel.as_mut().map(|mel| Outcome::Spectrum(mel.push(samples)));
                unheard.extend(samples);
                let is_due = unheard.len() >= IDLE_PIECE_SAMPLES || listener.is_hearing_speech();
                let heard = if is_due { listener.push(&std::mem::take(unheard)) } else { Vec::new() };
                spectrum.into_iter().chain(heard_since(heard, *began, *pre_roll)).collect()
            }
            Self::Record { recorder, label, ignored, .. } => takes(recorder.push(samples), label, *ignored),
        }
    }

    pub fn finish(self) -> Vec<Outcome> {
        match self {
            Self::Listen { mut listener, unheard, pre_roll, began, .. } => {
                heard_since([listener.push(&unheard), listener.finish()].concat(), began, pre_roll).collect()
            }
            Self::Record { recorder, label, ignored, .. } => takes(recorder.finish(), &label, ignored),
        }
    }

    /// Sound is missing here. What was being said is neither joined to what follows nor acted on late,
    /// but a take that is whole is kept.
    pub fn interrupt(&mut self, recognizer: &Arc<Recognizer>) -> Vec<Outcome> {
        match self {
            Self::Listen { listener, unheard, samples_heard, began, .. } => {
                unheard.clear();
                (**listener, *began) =
                    (Listener::new(recognizer.clone()), seconds_from_samples(*samples_heard));
                Vec::new()
            }
            Self::Record { recorder, label, ignored, pause_ms } => {
                let fresh = Recorder::new(recognizer.features(), *pause_ms);
                takes(std::mem::replace(&mut **recorder, fresh).finish(), label, *ignored)
            }
        }
    }

    /// Like `interrupt`, where the gap may lie inside a take that seems whole.
    pub fn skip_gap(&mut self, recognizer: &Arc<Recognizer>, lost: Duration) {
        if let Self::Listen { samples_heard, .. } = self {
            *samples_heard += samples_from_ms(lost.as_millis() as usize);
        }
        self.interrupt(recognizer);
    }

    pub fn is_recording(&self) -> bool {
        matches!(self, Self::Record { .. })
    }

    pub fn set_recognizer(&mut self, recognizer: &Arc<Recognizer>) {
        if let Self::Listen { listener, .. } = self {
            listener.set_recognizer(recognizer.clone());
        }
    }

    pub fn is_hearing_speech(&self) -> bool {
        match self {
            Self::Listen { listener, .. } => listener.is_hearing_speech(),
            Self::Record { recorder, .. } => recorder.is_hearing_speech(),
        }
    }

    /// 0 unless it listens.
    pub fn seconds_listened(&self) -> f64 {
        let Self::Listen { samples_heard, .. } = self else { return 0.0 };
        seconds_from_samples(*samples_heard)
    }
}

fn heard_since(heard: Vec<Detection>, began: f64, seconds: f64) -> impl Iterator<Item = Outcome> {
    let in_stream = move |mut heard: Detection| {
        let of_words = heard.recognition.words.iter_mut().flat_map(|word| [&mut word.start, &mut word.end]);
        of_words.chain([&mut heard.start, &mut heard.end, &mut heard.at]).for_each(|time| *time += began);
        heard
    };
    heard.into_iter().map(in_stream).filter(move |heard| heard.end > seconds).map(Outcome::Detected)
}

fn takes(takes: Vec<Vec<f32>>, label: &str, ignored: bool) -> Vec<Outcome> {
    takes.into_iter().map(|samples| Outcome::Take { label: label.to_owned(), ignored, samples }).collect()
}
