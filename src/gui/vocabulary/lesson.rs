//! The prompt that asks for the next take.

use eframe::egui::{Button, Event, Key, Label, RichText, Ui, vec2};

use crate::gui::model::{Assignment, Model};
use crate::gui::text::{shortened, visual};
use crate::gui::{style, widgets};
use crate::live::InputStatus;

pub fn prompt(ui: &mut Ui, model: &mut Model) {
    let Some(lesson) = &model.lesson else { return };
    let Assignment { label, saved, wanted, ignored } = &lesson.queue[0];
    let advice = match (&model.input, model.status.speech, ignored) {
        (InputStatus::Closed | InputStatus::Opening | InputStatus::Failed(_), ..) => {
            "Waiting for a microphone…"
        }
        (_, true, _) => "Hearing you…",
        (_, _, true) => "If no take appears, the sound is not like speech and is ignored already.",
        _ => "Say it once, then pause. There is no hurry.",
    };
    let verb = if *ignored { "Make the sound" } else { "Say" };
    let prompt = visual(&format!("{verb} “{}”", shortened(label, 60)));
    let (words_done, mut progress) =
        (lesson.words - lesson.queue.len(), format!("Take {} of {wanted}", saved + 1));
    if lesson.words > 1 {
        progress += &format!("  ·  word {} of {}", words_done + 1, lesson.words);
    }
    if let Some(next) = lesson.queue.get(1) {
        progress += &format!("  ·  next: {}", shortened(&next.label, 20));
    }
    let done = (words_done as f32 + *saved as f32 / *wanted as f32) / lesson.words as f32;
    let (can_redo, can_skip) = (lesson.can_redo() || model.status.speech, lesson.words > 1);
    style::card(ui).stroke((2.0, style::RECORDING)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add(Label::new(RichText::new(prompt).size(38.0)).wrap());
            widgets::meter(ui, vec2(260.0, 8.0), done, style::RECORDING, "Takes saved");
            ui.label(visual(&progress));
            ui.weak(advice);
        });
        ui.columns_const(|[redo, skip, stop]| {
            if by_key(redo, can_redo, Button::new("Redo last take (R)"), Key::R) {
                model.redo_take();
            }
            if by_key(skip, can_skip, Button::new("Skip this word (S)"), Key::S) {
                model.skip_word();
            }
            if by_key(stop, true, widgets::primary("Stop (Esc)", style::RECORDING), Key::Escape) {
                model.lesson = None;
            }
        });
        ui.checkbox(&mut model.settings.patient, "Let me pause for up to 3 seconds inside a word");
    });
}

/// A key that is held down counts once.
fn by_key(ui: &mut Ui, enabled: bool, button: Button, wanted: Key) -> bool {
    let is_press = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    let clicked = ui.vertical_centered_justified(|ui| ui.add_enabled(enabled, button).clicked()).inner;
    let is_ours = !(widgets::dialog_is_open(ui) || ui.ctx().any_popup_open());
    clicked
        || (enabled
            && is_ours
            && ui.input(|input| input.modifiers.is_none() && input.events.iter().any(is_press)))
}
