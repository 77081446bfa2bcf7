//! The tabs along the top, and the line of status along the bottom.

use eframe::egui::{Align, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, Ui, vec2};

use super::model::{Model, Tab};
use super::text::visual;
use super::{style, widgets};
use crate::dialogue::ListeningState;
use crate::live::InputStatus;

pub const LISTEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::L);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const STATE_WIDTH: f32 = 330.0;

pub fn tabs(ui: &mut Ui, model: &mut Model) {
    if ui.input_mut(|input| input.consume_shortcut(&LISTEN)) {
        model.toggle_listening();
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    for (tab, name, key) in [
        (Tab::Vocabulary, "Vocabulary", Key::Num1),
        (Tab::Recognize, "Recognize", Key::Num2),
        (Tab::Alignment, "Alignment", Key::Num3),
        (Tab::Health, "Health", Key::Num4),
    ] {
        let shortcut = KeyboardShortcut::new(Modifiers::COMMAND, key);
        let button = ui.selectable_label(model.tab == tab, RichText::new(name).size(17.0));
        if button.on_hover_text(ui.ctx().format_shortcut(&shortcut)).clicked()
            || (!widgets::dialog_is_open(ui) && ui.input_mut(|input| input.consume_shortcut(&shortcut)))
        {
            model.open(tab);
        }
    }
    ui.spacing_mut().item_spacing.x = 8.0;
}

pub fn status(ui: &mut Ui, model: &mut Model) {
    let left = |ui: &mut Ui, model: &mut Model| {
        let size = vec2(ui.available_width() - STATE_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| news(ui, model));
    };
    widgets::line(ui, model, left, |ui, model| {
        action_switch(ui, model);
        state(ui, model);
    });
}

/// Work under way, or else the last notice, or else what can be undone.
fn news(ui: &mut Ui, model: &mut Model) {
    let typing = ui.ctx().text_edit_focused() || widgets::dialog_is_open(ui);
    let mut undo = !typing && ui.input_mut(|input| input.consume_shortcut(&UNDO));
    if let Some((doing, Some(task))) = model.jobs.last() {
        ui.label(format!("{doing}…"));
        widgets::progress(ui, task.progress.steps());
        if ui.button("Cancel").clicked() {
            task.progress.cancel();
        }
    } else if let Some(notice) = &model.notice {
        let colour = if notice.is_problem { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let dismissed = ui.button("Dismiss").clicked();
        let lines: Vec<String> = notice.text.lines().map(visual).collect();
        ui.add(Label::new(RichText::new(lines.join("\n")).color(colour)).wrap());
        model.notice.take_if(|_| dismissed);
    } else if let Some(done) = model.recent_undoable() {
        undo |= ui.button("Undo").on_hover_text(ui.ctx().format_shortcut(&UNDO)).clicked();
        ui.add(Label::new(visual(done)).truncate());
    }
    if undo && model.recent_undoable().is_some() {
        model.undo();
    }
}

fn action_switch(ui: &mut Ui, model: &Model) {
    if model.own.words().iter().any(|word| word.binding.is_some()) {
        let on = model.own.actions_are_on();
        let button = match on {
            true => ui.add(widgets::primary("Actions are on", style::ACCENT)),
            false => ui.button("Actions are off"),
        };
        if button.on_hover_text("Switches the actions of all words on or off").clicked() {
            model.engine.edit(move |vocabulary| vocabulary.switch_actions(!on));
        }
    }
}

fn state(ui: &mut Ui, model: &Model) {
    let (live, waiting) = (ui.visuals().error_fg_color, ui.visuals().warn_fg_color);
    let (text, colour) = match model.status.state {
        _ if model.lesson.is_none() && !model.is_listening() => {
            ("Not listening", ui.visuals().weak_text_color())
        }
        _ if !matches!(model.input, InputStatus::Open(_)) => ("No microphone", waiting),
        _ if model.lesson.is_some() => ("Recording", live),
        ListeningState::Ready => ("Listening", live),
        ListeningState::Paused => ("Paused by a word", waiting),
        ListeningState::WaitingForAttention => ("Awaiting attention word", waiting),
    };
    let label = ui.colored_label(colour, text).rect;
    ui.painter().circle_filled(label.left_center() - vec2(11.0, 0.0), 5.0, colour);
}
