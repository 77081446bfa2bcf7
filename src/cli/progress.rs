//! A progress bar for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::Progress;
use indicatif::{ProgressBar, ProgressStyle};

const TICK_EVERY: Duration = Duration::from_millis(300);

pub fn showing_progress<T>(title: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    showing(title, &progress, || work(&progress))
}

/// The bar is drawn on standard error, if that is a terminal.
pub fn showing<T>(title: &'static str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style).with_message(title);
    let draw = || {
        let (done, total) = progress.steps();
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let outcome = meanwhile(draw, work);
    bar.finish_and_clear();
    outcome
}

/// Calls `tick` now and then, on another thread, for as long as the work lasts.
pub fn meanwhile<T>(tick: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(TICK_EVERY) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}
