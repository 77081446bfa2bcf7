//! Times the window's frames, with layout, the screen reader's tree and tessellation but without
//! the drawing. `compare.sh` runs it.

mod timing;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use eframe::egui::{Event, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use timing::{median_ms, report};
use warpword::internal::gui::{App, Start};
use warpword::internal::{Clip, Home, InputStatus, SoundSystem, samples_from_ms};
use warpword::{Result, Vocabulary, audio};

/// Hears the same talk over and over, a piece each time that it is asked.
struct Talk(std::iter::Cycle<std::vec::IntoIter<f32>>);

impl SoundSystem for Talk {
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        samples.extend(self.0.by_ref().take(samples_from_ms(20)));
        InputStatus::Open("Talk".into())
    }

    fn select_input(&mut self, _: Option<String>) {}

    fn play(&mut self, _: Clip) {}

    fn is_playing(&mut self) -> Result<bool> {
        Ok(false)
    }
}

fn see(window: &mut Harness<App>, label: &str) {
    while window.query_all_by_label_contains(label).next().is_none() {
        std::thread::sleep(Duration::from_millis(50));
        window.step();
    }
    window.run_steps(3);
}

fn click(window: &mut Harness<App>, label: &str) {
    see(window, label);
    window.get_all_by_label(label).last().expect("a control of that name").click();
    window.run_steps(3);
}

/// With the pointer moving over the middle, as when someone looks for something.
fn time_frames(window: &mut Harness<App>, name: &str, sign: &str) {
    see(window, sign);
    let frame = || {
        window.event(Event::PointerMoved(pos2(800.0 + 200.0 * fastrand::f32(), 450.0)));
        window.step();
        window.ctx.tessellate(window.output().shapes.clone(), 1.0)
    };
    report(&format!("frame, {name}"), median_ms(frame));
}

fn main() -> Result<()> {
    let (sounds, home) = (timing::sounds(), tempfile::tempdir().expect("a temporary folder"));
    let talk = audio::read(sounds.join("talk.wav"))?;
    let files = talk.chunks(samples_from_ms(10_000)).zip(["a.wav", "b.wav"]).map(|(part, name)| {
        std::fs::write(home.path().join(name), audio::wav_bytes(part)).expect("the folder can be written");
        home.path().join(name)
    });
    let files = Mutex::new(Vec::from_iter(files));
    let start = Start {
        home: Home::at(home.path()),
        vocabulary: Vocabulary::open(sounds.join("large.vocabulary"))?,
        method: None,
        chooser: Arc::new(move |_| files.lock().expect("nothing else has it").clone()),
    };
    let builder = Harness::builder().with_size([1920.0, 1080.0]);
    let window = &mut builder
        .build_eframe(|creation| App::new(&creation.egui_ctx, start, Talk(talk.into_iter().cycle())));

    click(window, "Start listening");
    time_frames(window, "listening", "Play result 3");
    click(window, "Stop listening");
    click(window, "Vocabulary");
    time_frames(window, "3,334 words", "Play take 1");
    for label in ["Alignment", "Two sounds", "A", "A file…"] {
        click(window, label);
    }
    time_frames(window, "10 s by 10 s alignment", "Cost matrix: a.wav");
    Ok(())
}
