//! The window, driven by its labels, with a scripted microphone and scripted file dialogs.

mod acting;
mod aligning;
mod keeping;
mod recognizing;
mod teaching;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Rect, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;
use warpword::Vocabulary;
use warpword::audio::wav_bytes;
use warpword::internal::gui::{App, Start};
use warpword::internal::{Clip, Home, InputStatus, SoundSystem};

use crate::speech::{silence, take, teach};

const PATIENCE: Duration = Duration::from_secs(90);

/// Both ends of the sound system that the engine hears.
#[derive(Clone)]
struct Scripted {
    state: Arc<Mutex<Air>>,
    played: Sender<Clip>,
}

struct Air {
    unheard: Vec<f32>,
    status: InputStatus,
    is_playing: bool,
    /// How often the engine has listened.
    rounds: usize,
}

impl SoundSystem for Scripted {
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        let mut air = self.state.lock().unwrap();
        // A second at most, or the engine would take it for a backlog.
        let count = air.unheard.len().min(16_000);
        samples.extend(air.unheard.drain(..count));
        air.rounds += 1;
        air.status.clone()
    }

    fn close_input(&mut self) {
        // What is said to a closed microphone is gone.
        self.capture(&mut Vec::new());
    }

    fn select_input(&mut self, _: Option<String>) {}

    fn play(&mut self, clip: Clip) {
        self.played.send(clip).unwrap();
    }

    fn is_playing(&mut self) -> warpword::Result<bool> {
        Ok(self.state.lock().unwrap().is_playing)
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

struct Window {
    harness: Harness<'static, App>,
    air: Arc<Mutex<Air>>,
    played: Receiver<Clip>,
    /// What the next file dialog answers.
    chosen: Arc<Mutex<Vec<PathBuf>>>,
    folder: TempDir,
}

impl Window {
    fn with_words(words: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        teach(&Home::at(folder.path()).own_vocabulary(), words);
        Self::open(folder)
    }

    fn open(folder: TempDir) -> Self {
        let air = Air {
            unheard: Vec::new(),
            status: InputStatus::Open("Scripted".into()),
            is_playing: false,
            rounds: 0,
        };
        let ((play, played), air, chosen) =
            (mpsc::channel(), Arc::new(Mutex::new(air)), Arc::<Mutex<Vec<_>>>::default());
        let (home, answers) = (Home::at(folder.path()), chosen.clone());
        let vocabulary = Vocabulary::open_or_new(home.own_vocabulary()).unwrap();
        let start = Start {
            home,
            vocabulary,
            method: None,
            chooser: Arc::new(move |_| answers.lock().unwrap().clone()),
        };
        let sound = Scripted { state: air.clone(), played: play };
        let harness = Harness::builder()
            .with_size([900.0, 600.0])
            .build_eframe(|creation| App::new(&creation.egui_ctx, start, sound));
        let mut window = Self { harness, air, played, chosen, folder };
        window.see("History");
        window
    }

    fn restarted(self) -> Self {
        drop(self.harness);
        Self::open(self.folder)
    }

    fn home(&self) -> Home {
        Home::at(self.folder.path())
    }

    fn vocabulary(&self) -> Vocabulary {
        Vocabulary::open_or_new(self.home().own_vocabulary()).unwrap()
    }

    fn until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !done(self) {
            assert!(Instant::now() < deadline, "never saw {what} among {:?}", self.labels());
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    fn labels(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    fn see(&mut self, text: &str) {
        self.until(text, |window| window.shows(text));
    }

    fn gone(&mut self, text: &str) {
        self.until(&format!("the end of {text}"), |window| !window.shows(text));
    }

    /// Clicks the widget of that name, or else the first whose name holds it, with the pointer.
    fn click(&mut self, label: &str) {
        self.see(label);
        self.harness.run_steps(3);
        let named = self.harness.query_all_by_label(label).last();
        named.or_else(|| self.harness.query_all_by_label_contains(label).next()).unwrap().click();
        self.harness.run_steps(3);
    }

    fn pick(&mut self, list: &str, option: &str) {
        self.settle();
        self.click(list);
        self.click(option);
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run_steps(3);
    }

    /// Replaces the text of the field that has the focus.
    fn type_text(&mut self, text: &str) {
        self.harness.run_steps(3);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(3);
    }

    fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.press(Key::Enter);
    }

    fn picture(&mut self, label: &str) -> Rect {
        self.see(label);
        self.harness.run_steps(3);
        self.harness
            .get_by(|node| {
                node.role() == Role::Image && node.label().is_some_and(|name| name.contains(label))
            })
            .rect()
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in
            [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)]
        {
            self.harness.event(event);
        }
        self.harness.run_steps(3);
    }

    fn drop_files(&mut self, paths: &[PathBuf]) {
        self.harness.input_mut().dropped_files =
            paths.iter().map(|path| Arc::new(Dropped(path.clone())) as _).collect();
        self.harness.run_steps(3);
    }

    /// Has the next file dialog answer with this path in the test's folder.
    fn will_choose(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        *self.chosen.lock().unwrap() = vec![path.clone()];
        path
    }

    fn write(&self, name: &str, samples: &[f32]) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, wav_bytes(samples)).unwrap();
        path
    }

    fn heard_playing(&self) -> Clip {
        self.played.recv_timeout(PATIENCE).unwrap()
    }

    fn make_sound(&mut self, samples: &[f32]) {
        self.settle();
        self.air.lock().unwrap().unheard.extend([&silence(300), samples, &silence(1800)].concat());
        self.until("the sound heard", |window| window.air.lock().unwrap().unheard.is_empty());
        self.settle();
    }

    fn say(&mut self, word: &str, number: u32) {
        self.make_sound(&take(word, number));
    }

    /// Waits until the engine has been round its loop often enough to have read its commands.
    fn settle(&mut self) {
        for _ in 0..6 {
            self.harness.step();
            let rounds = self.air.lock().unwrap().rounds;
            self.until("the engine", |window| window.air.lock().unwrap().rounds > rounds);
        }
        self.harness.run_steps(2);
    }

    fn saved(&mut self, expected: &[(&str, usize)]) {
        self.until(&format!("{expected:?} saved"), |window| {
            let vocabulary = window.vocabulary();
            vocabulary
                .words()
                .iter()
                .map(|word| (word.label.as_str(), word.takes.len()))
                .eq(expected.iter().copied())
        });
        self.settle();
    }
}
