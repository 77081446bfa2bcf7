//! How likely the next utterance is to be one of the words, going by what came before it.

use crate::front_end::frames_from_ms;
use crate::recognizer::Recognition;

/// Rejected speech counts as talk beyond this many frames, so that repeating a missed word costs nothing.
const WORD_FRAMES: f64 = 70.0;
/// This much talk makes the listener as wary as it gets.
const FULL_TALK_FRAMES: f64 = 60.0;
/// What that takes from the log odds of a word.
const TALK_PENALTY: f64 = 5.0;
const TALK_HALF_LIFE_FRAMES: usize = frames_from_ms(1000);
const SHARE_HALF_LIFE_FRAMES: usize = frames_from_ms(10_000);
/// Before any utterance, one word and one other are imagined: even odds, which a confidence is
/// calibrated for.
const IMAGINED_UTTERANCES: f64 = 1.0;
/// However many words came before, one utterance in six may be something else.
const BEST_ODDS: f64 = 5.0;

/// Sums that fade with time, as they stood at `frame`.
#[derive(Clone, Copy, Default)]
pub struct Prior {
    frame: usize,
    talk_frames: f64,
    accepted: f64,
    rejected: f64,
}

impl Prior {
    fn at(self, frame: usize) -> Self {
        let faded = |half_life: usize| (-(frame.saturating_sub(self.frame) as f64) / half_life as f64).exp2();
        Self {
            frame,
            talk_frames: self.talk_frames * faded(TALK_HALF_LIFE_FRAMES),
            accepted: self.accepted * faded(SHARE_HALF_LIFE_FRAMES),
            rejected: self.rejected * faded(SHARE_HALF_LIFE_FRAMES),
        }
    }

    /// Takes note of an utterance that ended at this frame.
    pub fn note(&mut self, recognition: &Recognition, frame: usize) {
        *self = self.at(frame);
        if recognition.rejection.is_none() {
            self.accepted += 1.0;
        } else {
            self.rejected += 1.0;
            self.talk_frames += (f64::from(recognition.speech_frames()) - WORD_FRAMES).max(0.0);
        }
    }

    /// The log odds that an utterance beginning at this frame is one of the words. A run of words
    /// raises them; only talk lowers them, so that one miss does not bring on the next.
    pub fn log_odds(&self, frame: usize) -> f64 {
        let now = self.at(frame);
        let odds = (now.accepted + IMAGINED_UTTERANCES) / (now.rejected + IMAGINED_UTTERANCES);
        odds.clamp(1.0, BEST_ODDS).ln() - TALK_PENALTY * (now.talk_frames / FULL_TALK_FRAMES).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn talk_lowers_the_odds_for_a_few_seconds() {
        let after_talk = Prior { talk_frames: 200.0, rejected: 1.0, ..Prior::default() };
        assert_eq!(after_talk.log_odds(0), -TALK_PENALTY);
        assert!(after_talk.log_odds(frames_from_ms(8000)) > -0.1);
    }

    #[test]
    fn accepted_words_raise_the_odds_and_missed_ones_do_not_lower_them() {
        assert_eq!(Prior { accepted: 20.0, ..Prior::default() }.log_odds(0), BEST_ODDS.ln());
        assert_eq!(Prior { rejected: 20.0, ..Prior::default() }.log_odds(0), 0.0);
    }
}
