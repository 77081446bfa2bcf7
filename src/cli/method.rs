//! The options that choose how utterances are compared with takes.

use std::path::{Path, PathBuf};

use crate::algorithms::dtw::{Distance, StepPattern, Window};
use crate::recognizer::Matcher;
use crate::store::text_file::text_in;
use crate::store::word_list::phrase_list;
use crate::{Features, Method};
use anyhow::{Context as _, Result, ensure};
use clap::error::ErrorKind;

use super::choices;

const HEADING: &str = "Method";
const LARGEST_PHRASE_FILE_BYTES: u64 = 4 << 20;

#[derive(clap::Args)]
pub struct MethodOptions {
    /// What frames are compared by
    #[arg(long, global = true, value_parser = choices::features(), default_value_t, display_order = 103)]
    features: Features,
    /// Hear several words said without pauses, such as a telephone number
    #[arg(long, global = true, display_order = 104)]
    connected: bool,
    /// Hear only these connected words: a text file with a phrase on each line
    #[arg(long, global = true, value_name = "FILE", help_heading = HEADING, hide_short_help = true)]
    phrases: Option<PathBuf>,
    /// What stands for a word
    #[arg(long, global = true, default_value_t, help_heading = HEADING, hide_short_help = true)]
    #[arg(value_parser = choices::matcher())]
    matcher: Matcher,
    /// The moves that a warping path may make
    #[arg(long, global = true, value_name = "NAME", default_value_t = Method::default().step)]
    #[arg(value_parser = choices::step_pattern(), help_heading = HEADING, hide_short_help = true)]
    step: &'static StepPattern,
    /// Keep the path within this many frames of the window's middle
    #[arg(long, global = true, value_name = "FRAMES", help_heading = HEADING, hide_short_help = true)]
    band: Option<usize>,
    /// The cells that the path may visit
    #[arg(long, global = true, default_value_t, help_heading = HEADING, hide_short_help = true)]
    #[arg(value_parser = choices::window())]
    window: Window,
    /// The cost of pairing two frames [default: cosine]
    #[arg(long, global = true, value_name = "NAME", help_heading = HEADING, hide_short_help = true)]
    #[arg(value_parser = choices::distance())]
    distance: Option<Distance>,
}

impl MethodOptions {
    /// Ends the program as wrong usage where an option would have no effect. Clap cannot tell,
    /// since global options may stand on either side of the command.
    pub fn into_method(self) -> Result<Method> {
        let Self { features, connected, phrases, matcher, step, band, window, distance } = self;
        let (connected, distance) =
            (connected || phrases.is_some(), distance.unwrap_or(Method::default().distance));
        let method = Method {
            features,
            matcher,
            step,
            window,
            band_frames: band,
            distance,
            connected,
            phrases: Vec::new(),
        };
        let misuse =
            |message: &str| clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit();
        if !method.warps_by_rule() && !method.has_usual_rule() {
            misuse("--step, --band, --window and --distance are for DTW on single words");
        } else if window == Window::SakoeChiba && band.is_none() {
            misuse("--window sakoe-chiba needs --band");
        }
        let read = |path: PathBuf| read_phrases(&path).with_context(|| path.display().to_string());
        Ok(Method { phrases: phrases.map(read).transpose()?.unwrap_or_default(), ..method })
    }
}

fn read_phrases(path: &Path) -> Result<Vec<String>> {
    let bytes = crate::store::files::read(path, LARGEST_PHRASE_FILE_BYTES)?;
    let phrases = phrase_list(
        &text_in(&bytes).filter(|text| !text.contains('\u{fffd}')).context("it is not UTF-8 text")?,
    )?;
    ensure!(!phrases.is_empty(), "it holds no phrase");
    Ok(phrases)
}
