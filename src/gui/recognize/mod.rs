//! Listening: the word, its confidence, the runners-up and a history.

mod live;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Button, Key, Panel, RichText, ScrollArea, Ui, Vec2, vec2};
use include_dir::{Dir, include_dir};

use self::live::LiveSpectrogram;
use self::verdict::Verdict;
use super::bars::LISTEN;
use super::model::{Model, Tab};
use super::text::visual;
use super::{style, widgets};
use crate::Recognizer;
use crate::live::engine::Command;
use crate::store::audio_file::AudioReader;

/// Words in a synthetic voice that the starter vocabulary has not heard.
static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/demo");

const ABOUT_TO_TALK: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct RecognizeView {
    live: LiveSpectrogram,
    verdict: Verdict,
}

impl RecognizeView {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Recognizer) {
        let panel = Panel::right("history").exact_size(244.0).resizable(false).frame(style::margins(ui));
        panel.show(ui, |ui| history(ui, model));
        style::page(ui, |ui| {
            ui.horizontal(|ui| controls(ui, model, recognizer));
            self.live.ui(ui, model);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if let Some(entry) = model.shown.clone() {
                    self.verdict.ui(ui, model, &entry);
                }
                if recognizer.is_starter() {
                    starter_note(ui, model);
                }
                match (&model.shown, model.is_listening()) {
                    (Some(_), _) => {}
                    (None, true) => widgets::empty_state(
                        ui,
                        "Listening…",
                        "Say one of the words, with a short pause before and after.",
                    ),
                    (None, false) => widgets::empty_state(
                        ui,
                        "Ready when you are",
                        "Press Start listening, then say a word.",
                    ),
                }
            });
        });
    }
}

fn controls(ui: &mut Ui, model: &mut Model, recognizer: &Recognizer) {
    let listening = model.settings.listening;
    let (text, fill) =
        if listening { ("Stop listening", style::RECORDING) } else { ("Start listening", style::ACCENT) };
    let listen = ui.add(widgets::primary(text, fill).min_size(vec2(130.0, 0.0)));
    if listen.on_hover_text(ui.ctx().format_shortcut(&LISTEN)).clicked() {
        model.toggle_listening();
    }
    let talk = ui.add_enabled(!listening, Button::new("Hold to talk").selected(model.talk_button_held));
    // Space presses whichever other button has the focus.
    let space_is_free = talk.has_focus() || ui.memory(|memory| memory.focused().is_none());
    model.talk_button_held =
        talk.is_pointer_button_down_on() || (space_is_free && ui.input(|input| input.key_down(Key::Space)));
    // People begin to speak as they press, so the microphone opens as the pointer arrives.
    if talk.gained_focus() || (talk.hovered() && ui.input(|input| input.pointer.delta() != Vec2::ZERO)) {
        model.engine.send(Command::KeepOpen(ABOUT_TO_TALK));
    }
    talk.on_hover_text("Or hold the space bar");
    if !recognizer.is_starter() {
        ui.add_space(12.0);
        ui.label("Sensitivity");
        if let Some(sensitivity) = widgets::sensitivity_slider(ui, model.own.sensitivity()) {
            model.engine.edit(move |vocabulary| vocabulary.set_sensitivity(sensitivity));
        }
    }
}

fn starter_note(ui: &mut Ui, model: &mut Model) {
    style::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label("It knows the starter words: 0 to 9, yes, no, up, down, left, right, on, off, stop and go.");
        ui.horizontal(|ui| {
            demo_button(ui, model);
            if !model.own.is_starter() && ui.button("Teach your own words").clicked() {
                model.open(Tab::Vocabulary);
            }
        });
    });
}

pub fn demo_button(ui: &mut Ui, model: &mut Model) {
    if ui
        .button("Try a sample")
        .on_hover_text("Plays a word in a synthetic voice. No microphone is needed.")
        .clicked()
    {
        let clip =
            DEMO.files().nth(model.demos_played % DEMO.entries().len()).expect("the demo clips are built in");
        let reader = AudioReader::from_bytes(clip.path(), clip.contents().to_vec());
        let samples: Arc<[f32]> =
            reader.and_then(AudioReader::read_all).expect("the demo clips are valid").into();
        model.engine.send(Command::Recognize(samples.clone()));
        model.play(&samples);
        model.demos_played += 1;
    }
}

fn history(ui: &mut Ui, model: &mut Model) {
    ui.label("History");
    let count = model.history.entries.len();
    if count == 0 {
        ui.weak("What is heard will be listed here. It stays in memory, and is gone when the window closes.");
    }
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    let height = ui.spacing().interact_size.y;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, count, |ui, rows| {
        for entry in &model.history.entries.range(rows).cloned().collect::<Vec<_>>() {
            let (text, note) = match entry.word() {
                Some(word) => (RichText::new(visual(word)), format!("{} %", entry.recognition.percent())),
                None => (RichText::new("rejected").italics().weak(), String::new()),
            };
            let row = Button::selectable(model.shown.as_ref() == Some(entry), text);
            ui.horizontal(|ui| {
                if widgets::press(ui, "Play", format_args!("Play result {}", entry.number)) {
                    model.play(entry.samples());
                }
                let row = row.right_text(RichText::new(note).small().weak()).truncate();
                if ui.add_sized([ui.available_width(), height], row).clicked() {
                    (model.shown, model.studied) = (Some(entry.clone()), Some((entry.clone(), 0)));
                }
            });
        }
    });
}
