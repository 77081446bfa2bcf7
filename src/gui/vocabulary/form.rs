//! Where new words are typed, one at a time or as a list.

use eframe::egui::{Event, Label, RichText, ScrollArea, TextEdit, Ui};

use crate::analysis::review::ENOUGH_TAKES;
use crate::gui::model::Model;
use crate::gui::text::{counted, shortened, visual};
use crate::gui::{style, widgets};
use crate::recognizer::label;
use crate::store::word_list;

#[derive(Default)]
pub struct NewWords {
    word: String,
    ignored: bool,
    /// An existing word that the new one sounds like.
    alike: Option<String>,
    /// While its dialog is open.
    list: Option<String>,
    /// The last pass in which the word could be typed, to tell when the field needs the focus.
    last_pass: u64,
}

impl NewWords {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model) {
        let heading = ui.label("New word");
        ui.horizontal(|ui| self.one_word(ui, model, heading.id));
        if let Some(alike) = &self.alike {
            let hint = format!("That sounds like “{}”. The two may be confused.", shortened(alike, 30));
            ui.add(Label::new(RichText::new(visual(&hint)).color(ui.visuals().warn_fg_color)).wrap());
        }
        let ignored = |ui: &mut Ui, this: &mut Self| {
            ui.checkbox(&mut this.ignored, "A sound to ignore")
                .on_hover_text("Record something that sets off a word by mistake, and it no longer will.");
        };
        widgets::line(ui, self, ignored, |ui, this| {
            if ui.button("Teach a list…").clicked() {
                this.list = Some(String::new());
            }
        });
        if !model.own.plan().is_empty() && model.lesson.is_none() {
            ui.horizontal(|ui| resume(ui, model));
        }
        self.list
            .take_if(|text| !widgets::dialog(ui, "Teach a list of words", |ui| list_form(ui, model, text)));
    }

    fn one_word(&mut self, ui: &mut Ui, model: &mut Model, heading: eframe::egui::Id) {
        let before = self.word.clone();
        let field = widgets::field(&mut self.word).hint_text("such as lights on").desired_width(190.0);
        let field = ui.add(field).labelled_by(heading);
        let pass = ui.ctx().cumulative_pass_nr();
        if ui.is_enabled() && std::mem::replace(&mut self.last_pass, pass) + 1 != pass {
            field.request_focus();
        }
        if field.changed() {
            if let Some(list) = pasted_lines(ui) {
                (self.word, self.list) = (before, Some(list));
            }
            let labels = model.own.labels();
            self.alike = crate::algorithms::text::sounds_like(self.word.trim(), labels).map(str::to_owned);
        }
        if ui.add(widgets::primary("Record", style::ACCENT)).clicked() || widgets::entered(&field) {
            match label::checked(&self.word) {
                Ok(label) => {
                    let ignored = model.own.word(&label).map_or(self.ignored, |word| word.ignored);
                    model.teach(&label, ignored, ENOUGH_TAKES, None);
                    (self.word, self.ignored, self.alike) = Default::default();
                }
                Err(_) if self.word.trim().is_empty() => field.request_focus(),
                Err(error) => model.complain(error),
            }
        }
    }
}

fn pasted_lines(ui: &Ui) -> Option<String> {
    ui.input(|input| {
        input.events.iter().find_map(|event| match event {
            Event::Paste(text) if text.trim().contains(['\n', '\r']) => Some(text.clone()),
            _ => None,
        })
    })
}

fn resume(ui: &mut Ui, model: &mut Model) {
    let plan = model.own.plan();
    if ui
        .add(widgets::primary(&format!("Go on: {} left", counted(plan.len(), "word")), style::ACCENT))
        .clicked()
    {
        model.teach_list(model.own.clone().plan());
    }
    if widgets::press(ui, "Forget", "Forget the list") {
        model.forget_list();
    }
}

fn list_form(ui: &mut Ui, model: &mut Model, text: &mut String) {
    let heading = ui.weak("One word or phrase a line, or separated by commas");
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        let field = TextEdit::multiline(text).desired_rows(9).desired_width(f32::INFINITY);
        widgets::focus_if_free(&ui.add(field).labelled_by(heading.id));
    });
    let labels = word_list::list(text).unwrap_or_else(|fault| {
        ui.colored_label(ui.visuals().error_fg_color, fault.to_string());
        Vec::new()
    });
    ui.weak("Each is asked for three times, with no click in between. You can stop, and go on another day.");
    if widgets::confirm(ui, &format!("Record {}", counted(labels.len(), "word")), !labels.is_empty(), false) {
        model.teach_list(&labels);
    }
}
