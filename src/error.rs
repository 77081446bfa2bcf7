//! What can go wrong. Each kind asks something different of the user.

use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is, unless another is given, this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. Its `Display` form is a sentence for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The file is not sound, or not of a kind that can be read.
    #[error("{}: {cause}", path.display())]
    UnsupportedAudio { path: PathBuf, cause: String },
    /// The file is of a known kind, but damaged.
    #[error("{}: the audio is damaged: {cause}", path.display())]
    DamagedAudio { path: PathBuf, cause: String },
    /// The sample rate, in hertz, is out of range.
    #[error("{0} Hz is outside the sample rates that warpword takes, 4,000 to 768,000 Hz")]
    SampleRate(u32),
    /// Some input passes a limit on its length.
    #[error("{what} is longer than the limit of {limit}")]
    TooLong { what: String, limit: String },
    /// A vocabulary would pass a limit on its size.
    #[error("{count} {things} are more than the limit of {limit} for a vocabulary")]
    TooMany { things: &'static str, count: usize, limit: usize },
    /// A recording is silent, or too short.
    #[error("{what} holds no sound that could be a word")]
    NothingSaid { what: String },
    /// A saved take holds no speech.
    #[error("no speech can be heard in take {number} of “{word}”, so it is not matched")]
    NoSpeechInTake { word: String, number: usize },
    /// The folder holds no vocabulary.
    #[error("{}: there is no vocabulary here", .0.display())]
    NoVocabulary(PathBuf),
    /// The manifest cannot be read, and could not be repaired.
    #[error("{}: the vocabulary is damaged ({cause}); nothing in it was changed", path.display())]
    DamagedVocabulary { path: PathBuf, cause: String },
    /// The vocabulary was saved by a later release.
    #[error(
        "{}: the vocabulary has format {format}, which needs a newer warpword; nothing in it was changed",
        path.display()
    )]
    NewerVocabulary { path: PathBuf, format: u32 },
    /// A file is in the way, and holds something that would be lost.
    #[error("{}: not replaced, since {cause}", path.display())]
    NotReplaced { path: PathBuf, cause: String },
    /// The starter vocabulary cannot be changed.
    #[error("the starter vocabulary is read-only")]
    ReadOnly,
    /// No word has this label.
    #[error("the vocabulary has no word “{0}”")]
    NoSuchWord(String),
    /// Another word has this label.
    #[error("the vocabulary already has the word “{0}”")]
    WordExists(String),
    /// Any other input that cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A microphone, a loudspeaker or the screen has failed.
    #[error("{0}")]
    Device(String),
    /// An action could not be carried out.
    #[error("{0}")]
    Action(String),
}

/// Names the file that a failed read or write was about.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}
