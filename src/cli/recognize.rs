//! `recognize`: the word in each of some files.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use clap::Args;
use rayon::prelude::*;

use super::context::Context;
use super::input::{Raw, open_audio};
use super::plot_file::Replace;
use super::report;
use crate::analysis::plot::{AlignmentPicture, Look};

/// Enough to keep every core busy between printing results in order.
const FILES_AT_A_TIME: usize = 256;

#[derive(Args)]
pub struct Recognize {
    /// Audio files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draw how the one file lines up with its best candidate, into this .png, .svg or .csv file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
    #[command(flatten)]
    raw: Raw,
}

pub fn files(context: &Context, Recognize { files, plot, replace, raw }: &Recognize) -> Result<()> {
    if plot.is_some() && files.len() > 1 {
        bail!("--plot draws one file, and {} were given", files.len());
    }
    replace.check(plot.as_deref(), files)?;
    let recognizer = context.recognizer()?;
    let recognize =
        |file: &PathBuf| open_audio(file, raw)?.read_all().map(|samples| recognizer.recognize(&samples));
    for files in files.chunks(FILES_AT_A_TIME) {
        for (file, outcome) in files.iter().zip(files.par_iter().map(recognize).collect::<Vec<_>>()) {
            match outcome {
                Ok(recognition) => {
                    report::file(context, &recognizer, file, &recognition)?;
                    if let Some(path) = plot {
                        let best =
                            recognition.best().context("no picture was drawn, since nothing was matched")?;
                        AlignmentPicture::of_candidate(&recognition, best)?.save(Look::default(), path)?;
                    }
                }
                Err(error) => context.fail(error),
            }
        }
    }
    Ok(())
}
