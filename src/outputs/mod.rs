//! Carries actions out: one trait, and a file for each way of acting.

#[cfg(feature = "keys")]
mod desktop;
mod programs;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crate::Error;
use crate::dialogue::Action;

type Complain = Arc<dyn Fn(Error) + Send + Sync>;

trait Output {
    fn handles(&self, action: &Action) -> bool;
    /// Gives the cause of a failure.
    fn perform(&mut self, action: &Action) -> Result<(), String>;
}

/// All outputs, on a thread of their own. Dropping this waits for the actions that are queued, but
/// not for programs that have started.
pub struct Outputs(Option<(Sender<Action>, JoinHandle<()>)>);

impl Outputs {
    /// `complain` is called on other threads.
    pub fn start(complain: impl Fn(Error) + Send + Sync + 'static) -> Self {
        let ((queue, actions), complain) = (mpsc::channel(), Arc::new(complain) as Complain);
        let thread = thread::spawn(move || {
            let mut outputs: Vec<Box<dyn Output>> = vec![
                Box::new(programs::Programs { complain: complain.clone() }),
                #[cfg(feature = "keys")]
                Box::new(desktop::Desktop::default()),
            ];
            for action in actions {
                let outcome = match outputs.iter_mut().find(|output| output.handles(&action)) {
                    Some(output) => output.perform(&action),
                    None if action.is_input() => {
                        Err("this build of warpword has no keyboard or mouse".into())
                    }
                    None => Ok(()),
                };
                outcome.unwrap_or_else(|cause| complain(Error::Action(format!("cannot {action}: {cause}"))));
            }
        });
        Self(Some((queue, thread)))
    }

    /// Never waits.
    pub fn send(&self, action: Action) {
        if let Some((queue, _)) = &self.0 {
            queue.send(action).ok();
        }
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.0.take() {
            drop(queue);
            thread.join().ok();
        }
    }
}

/// What the user should know before relying on made-up key presses here.
pub fn desktop_warning() -> Option<&'static str> {
    let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty());
    is_wayland.then_some(
        "this desktop is Wayland, which lets typing, keys and clicks reach only X11 programs; \
         log in to an X11 session, or have the word run a program such as ydotool",
    )
}
