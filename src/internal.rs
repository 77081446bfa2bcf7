//! What the program, the tests and the benchmarks need beyond the library's API. Any release may change it.

pub use crate::algorithms::connected::{Grammar, Hypothesis, Search, Unit};
pub use crate::dialogue::Action;
pub use crate::front_end::audio::{Clip, peak, samples_from_ms, seconds_from_samples};
pub use crate::front_end::{FrontEnd, Resampler, lpc_series, series};
pub use crate::live::{InputStatus, SoundSystem};
pub use crate::recognizer::label::checked as checked_label;
pub use crate::recognizer::methods::words_of;
pub use crate::recognizer::recorder::Recorder;
pub use crate::recognizer::{RULE, Trim};
pub use crate::store::vocabulary::limits::{MOST_TAKES, MOST_WORDS};
#[cfg(feature = "app")]
pub use crate::{
    analysis::evaluate::{Evaluation, Outcome},
    analysis::plot::AlignmentPicture,
    live::engine::{Command, Engine},
    live::session::{Event, Mode, Setup},
    store::Home,
    store::import::Import,
    store::labelled_files::labelled_files,
    store::series_file::parse as parse_series,
    store::word_list::{list as word_list, phrase_list},
};

#[cfg(feature = "cli")]
pub mod cli {
    pub use crate::cli::run;
}

#[cfg(feature = "gui")]
pub mod gui {
    pub use crate::gui::{App, Start, Wanted, run};
}
