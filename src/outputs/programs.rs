//! Starts programs, with no shell between.

use std::process::{Command, Stdio};
use std::thread;

use super::{Complain, Output};
use crate::Error;
use crate::dialogue::Action;

pub struct Programs {
    pub complain: Complain,
}

impl Output for Programs {
    fn handles(&self, action: &Action) -> bool {
        matches!(action, Action::Run(_))
    }

    fn perform(&mut self, action: &Action) -> Result<(), String> {
        let Action::Run(line) = action else { return Ok(()) };
        let (program, arguments) = line.split_first().ok_or("no program is named")?;
        let mut command = Command::new(program);
        // Our standard output may be JSON lines that a script is reading.
        command.args(arguments).stdin(Stdio::null()).stdout(std::io::stderr());
        // In a group of its own, it does not get the Ctrl-C that ends listening.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        }
        let mut child = command.spawn().map_err(|error| error.to_string())?;
        let (program, complain) = (program.clone(), self.complain.clone());
        thread::spawn(move || {
            if let Some(status) = child.wait().ok().filter(|status| !status.success()) {
                complain(Error::Action(format!("{program} failed ({status})")));
            }
        });
        Ok(())
    }
}
