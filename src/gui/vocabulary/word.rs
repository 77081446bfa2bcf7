//! The page of one word: its name, its switches, its action and its takes.

use std::sync::Arc;

use eframe::egui::{Label, RichText, Ui};

use super::action::ActionForm;
use super::takes::TakeList;
use crate::Recognizer;
use crate::gui::model::Model;
use crate::gui::text::visual;
use crate::gui::widgets;
use crate::recognizer::Take;
use crate::store::vocabulary::Word;

const BUTTONS_WIDTH: f32 = 304.0;

#[derive(Default)]
pub struct WordPage {
    /// The word that was last on show, and its first take, by which it is found again when it is renamed.
    last: Option<(String, Take)>,
    new_name: Option<String>,
    action: Option<ActionForm>,
    takes: TakeList,
}

impl WordPage {
    /// The word to show.
    pub fn word(&mut self, model: &mut Model) -> Option<Word> {
        let words = model.own.words();
        let word = match &model.selected {
            None => words.first(),
            Some(label) => model.own.word(label).ok().or_else(|| {
                let (_, take) = self.last.as_ref().filter(|(last, _)| last == label)?;
                words.iter().find(|word| word.takes[0] == *take)
            }),
        }?;
        (model.selected, self.last) = (Some(word.label.clone()), Some((word.label.clone(), word.takes[0])));
        Some(word.clone())
    }

    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>, word: &Word) {
        if model.lesson.is_some() {
            ui.weak(visual(&format!("Takes of “{}”", word.label)));
        } else {
            ui.add_enabled_ui(!model.own.is_starter(), |ui| {
                ui.horizontal(|ui| self.heading(ui, model, word));
                if !word.ignored {
                    ui.horizontal(|ui| switches(ui, model, word));
                    ui.horizontal(|ui| self.action(ui, model, word));
                }
            });
        }
        self.takes.ui(ui, model, recognizer, word);
        if let Some(new) = widgets::ask_name(ui, "Rename the word", "Save", &mut self.new_name) {
            let old = word.label.clone();
            model.engine.edit(move |vocabulary| vocabulary.rename(&old, &new));
        }
        self.action.take_if(|form| !form.dialog(ui, model));
    }

    fn heading(&mut self, ui: &mut Ui, model: &mut Model, word: &Word) {
        let name = RichText::new(visual(&word.label)).size(28.0);
        widgets::label_of_width(ui, ui.available_width() - BUTTONS_WIDTH, name);
        if ui.button("Add a take").clicked() {
            model.teach(&word.label, word.ignored, 1, None);
        }
        if ui.button("Rename").clicked() {
            self.new_name = Some(word.label.clone());
        }
        if widgets::press(ui, "Delete word", "Delete word") {
            model.delete(&word.label, None);
        }
    }

    fn action(&mut self, ui: &mut Ui, model: &Model, word: &Word) {
        let action = word.binding.as_ref().map(|binding| &binding.action);
        if ui.button(if action.is_some() { "Change the action…" } else { "Give it an action…" }).clicked()
        {
            self.action = Some(ActionForm::new(&word.label, action));
        }
        let text = match action {
            None => RichText::new("It can type, press keys, click or run a program.").weak(),
            Some(action) if model.unapproved.contains(&word.label) => {
                RichText::new(format!("Not approved: {action}")).color(ui.visuals().warn_fg_color)
            }
            Some(action) => RichText::new(format!("When heard: {action}")),
        };
        ui.add(Label::new(text).truncate());
    }
}

fn switches(ui: &mut Ui, model: &Model, word: &Word) {
    let (mut on, label) = (!word.off, word.label.clone());
    if ui.checkbox(&mut on, "Listen for it").changed() {
        model.engine.edit(move |vocabulary| vocabulary.switch_word(&label, on));
    }
    ui.add_space(12.0);
    let (mut has_own, label) = (word.sensitivity.is_some(), word.label.clone());
    let change = if ui.checkbox(&mut has_own, "Its own sensitivity").changed() {
        Some(has_own.then(|| model.own.sensitivity()))
    } else {
        word.sensitivity.and_then(|own| widgets::sensitivity_slider(ui, own)).map(Some)
    };
    if let Some(sensitivity) = change {
        model.engine.edit(move |vocabulary| vocabulary.set_word_sensitivity(&label, sensitivity));
    }
}
