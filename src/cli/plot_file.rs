//! Which files `--plot` may replace.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::Error;
use crate::analysis::plot;

#[derive(clap::Args)]
pub struct Replace {
    /// Let --plot replace a file that is not one of warpword's plots
    #[arg(long, requires = "plot")]
    force: bool,
}

impl Replace {
    pub fn check(&self, plot: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
        let Some(path) = plot.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0)) else {
            return Ok(());
        };
        let is_input = inputs.iter().any(|input| input.canonicalize().ok() == path.canonicalize().ok());
        ensure!(!is_input, "{}: not replaced, since it is an input; choose another name", path.display());
        if !self.force && !plot::is_ours(path) {
            bail!(Error::NotReplaced {
                path: path.into(),
                cause: "it is not one of warpword's plots".into()
            });
        }
        Ok(())
    }
}
