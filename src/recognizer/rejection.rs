//! The reasons for not accepting an utterance.

use std::fmt;

/// Why an utterance was not accepted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rejection {
    /// No word has a take that can be used.
    NoWords,
    /// The sound holds no speech.
    NothingHeard,
    /// A poor match, and very quiet.
    TooQuiet,
    /// A poor match, and clipped.
    Clipped,
    /// A poor match, in much noise.
    Drowned,
    /// Far longer than the nearest word's takes.
    TooLong,
    /// A fair match, but next to running speech.
    AmidTalk,
    /// A poor match, for no cause that can be told.
    Unlike,
    /// The warping rule, the models or the list of phrases allow no path to any word.
    NoPath,
    /// About as near to these two words.
    Between(String, String),
    /// It was most like this sound to ignore.
    Ignored(String),
    /// Nearest to this word, which is switched off.
    SwitchedOff(String),
}

impl Rejection {
    /// A name for scripts, which will not change.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoWords => "no-words",
            Self::NothingHeard => "nothing-heard",
            Self::TooQuiet => "too-quiet",
            Self::Clipped => "too-loud",
            Self::Drowned => "drowned-in-noise",
            Self::TooLong => "too-long",
            Self::AmidTalk => "amid-talk",
            Self::Unlike => "unlike-any-word",
            Self::NoPath => "no-path",
            Self::Between(..) => "between-words",
            Self::Ignored(_) => "ignored-sound",
            Self::SwitchedOff(_) => "switched-off",
        }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoWords => write!(f, "no word has a usable take"),
            Self::NothingHeard => write!(f, "no speech was heard"),
            Self::TooQuiet => write!(f, "too quiet"),
            Self::Clipped => write!(f, "too loud for the microphone"),
            Self::Drowned => write!(f, "drowned in noise"),
            Self::TooLong => write!(f, "too long for any word"),
            Self::AmidTalk => write!(f, "too close to other talk"),
            Self::Unlike => write!(f, "unlike any word"),
            Self::NoPath => write!(f, "it fits nothing that the method allows"),
            Self::Between(first, second) => write!(f, "between “{first}” and “{second}”"),
            Self::Ignored(sound) => write!(f, "like “{sound}”, which is ignored"),
            Self::SwitchedOff(word) => write!(f, "like “{word}”, which is switched off"),
        }
    }
}
