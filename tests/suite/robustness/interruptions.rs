//! The engine, which the window and `listen` share, with a microphone that the test controls.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use warpword::internal::{
    Action, Clip, Command, Engine, Event, InputStatus, Mode, Setup, SoundSystem, seconds_from_samples,
};
use warpword::{Detection, Method, Recording, Vocabulary};

use crate::command_line::Home;
use crate::speech::{silence, take};

const LISTEN: Mode = Mode::Listen { spectrum: false };
const PATIENCE: Duration = Duration::from_secs(60);

struct Microphone {
    pieces: Receiver<(InputStatus, Vec<f32>)>,
    status: InputStatus,
}

impl SoundSystem for Microphone {
    fn capture(&mut self, samples: &mut Vec<f32>) -> InputStatus {
        if let Ok((status, piece)) = self.pieces.try_recv() {
            self.status = status;
            samples.extend(piece);
        }
        self.status.clone()
    }

    fn select_input(&mut self, _: Option<String>) {}

    fn play(&mut self, _: Clip) {}

    fn is_playing(&mut self) -> warpword::Result<bool> {
        Ok(false)
    }
}

struct Running {
    engine: Engine,
    pieces: SyncSender<(InputStatus, Vec<f32>)>,
    events: Receiver<Event>,
    home: Home,
}

impl Running {
    fn new(mode: Mode) -> Self {
        let home = Home::with_words();
        home.ok("import --vocab v takes");
        let vocabulary = Vocabulary::open(home.0.path().join("v")).unwrap();
        let actions = Some(warpword::internal::Home::at(home.0.path()));
        let ((pieces, arriving), (report, events)) = (mpsc::sync_channel(0), mpsc::channel());
        let engine = Engine::start(
            Setup { starter_may_stand_in: false, vocabulary, method: Method::default(), actions },
            Microphone { pieces: arriving, status: InputStatus::Opening },
            move |event| drop(report.send(event)),
        );
        let running = Self { engine, pieces, events, home };
        running.set_mode(mode);
        running
    }

    fn set_mode(&self, mode: Mode) {
        self.engine.send(Command::SetMode(mode));
        self.say(&[]);
    }

    /// Returns when the engine has dealt with it.
    fn say(&self, samples: &[f32]) {
        for piece in samples.chunks(16_000).chain([&[][..]; 2]) {
            self.pieces.send((InputStatus::Open("test".into()), piece.to_vec())).unwrap();
        }
    }

    fn unplug(&self) {
        self.pieces.send((InputStatus::Failed("unplugged".into()), Vec::new())).unwrap();
    }

    fn heard(&self) -> Vec<Detection> {
        let heard = |event| if let Event::Detected(heard, _) = event { Some(heard) } else { None };
        self.events.try_iter().filter_map(heard).collect()
    }

    fn assert_hears_only(&self, word: &str, label: &str) -> Detection {
        self.say(&[silence(1000), take(word, 1), silence(2000)].concat());
        let mut heard = self.heard();
        assert_eq!(heard.iter().map(|heard| heard.recognition.word()).collect::<Vec<_>>(), [Some(label)]);
        heard.remove(0)
    }

    fn wait_for_takes(&self, count: usize) {
        let has_them = |event| matches!(event, Event::Vocabulary { own, .. } if own.take_count() == count);
        while !has_them(self.events.recv_timeout(PATIENCE).unwrap()) {}
    }
}

#[test]
fn a_word_from_before_an_unplug_is_not_reported_after_it_and_times_go_on() {
    let (running, cut_off) = (Running::new(LISTEN), [silence(500), take("left", 1)].concat());
    running.say(&cut_off);
    running.unplug();
    let heard = running.assert_hears_only("7", "7");
    assert!((heard.start - seconds_from_samples(cut_off.len()) - 1.0).abs() < 0.1, "{}", heard.start);
}

#[test]
fn attention_ends_with_an_unplug() {
    let running = Running::new(LISTEN);
    let home = warpword::internal::Home::at(running.home.0.path());
    running.engine.edit(move |own| home.set_action(own, "7", Some(Action::Attention)));
    let refusal_of = |word| {
        running.say(&[silence(500), take(word, 1), silence(1500)].concat());
        let response = |event| if let Event::Detected(_, response) = event { Some(response) } else { None };
        running.events.try_iter().find_map(response).unwrap().refusal.map(|refusal| refusal.code())
    };
    assert_eq!(["7", "left"].map(refusal_of), [None, None]);
    running.unplug();
    assert_eq!(refusal_of("left"), Some("no-attention"));
}

#[test]
fn a_word_said_during_a_pause_is_not_reported_after_it() {
    let running = Running::new(LISTEN);
    running.set_mode(Mode::Idle);
    // The engine listens on for a moment, for a word that was under way.
    std::thread::sleep(Duration::from_millis(400));
    running.say(&[]);
    running.say(&[silence(500), take("left", 1), silence(150)].concat());
    running.set_mode(LISTEN);
    running.assert_hears_only("7", "7");
}

#[test]
fn a_take_that_is_whole_survives_an_unplug_and_the_end_of_the_program() {
    let running = Running::new(Mode::Record { label: "go".into(), ignored: false, pause_ms: 2000 });
    running.say(&[silence(500), take("go", 0), silence(500)].concat());
    running.unplug();
    running.say(&[silence(500), take("go", 1), silence(500)].concat());
    drop(running.engine);
    assert_eq!(running.home.ok("list --vocab v --json").lines()[2]["takes"], 2);
}

#[test]
fn the_engine_and_commands_keep_each_others_changes_and_it_hears_them() {
    let running = Running::new(LISTEN);
    for number in 0..5 {
        running.home.write(&format!("go-{number}.wav"), warpword::audio::wav_bytes(&take("go", number)));
        running.engine.edit(move |own| own.add("up", Recording::new(&take("up", number))?).map(drop));
        running.home.ok(&format!("add --vocab v go go-{number}.wav"));
    }
    running.wait_for_takes(6 + 10);
    running.assert_hears_only("go", "go");
    running.home.ok("rename --vocab v up auf");
    running.home.ok("remove --vocab v go");
    running.wait_for_takes(6 + 5);
    running.assert_hears_only("up", "auf");
}
