//! Shell completions and manual pages, made from the command line's grammar.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context as _, Result};
use clap::Command;
use clap_complete::Shell;

pub fn completions(mut grammar: Command, shell: Shell) -> Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar, "warpword", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn manual(grammar: Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(grammar, folder))
        .with_context(|| folder.display().to_string())
}
