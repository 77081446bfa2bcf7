//! Teaching words, and looking after them.

mod action;
mod form;
mod lesson;
mod shelf;
mod takes;
mod trim;
mod waveform;
mod word;

use std::sync::Arc;

use eframe::egui::{Button, Panel, RichText, Role, ScrollArea, Ui, WidgetInfo};

use self::form::NewWords;
use self::shelf::Shelf;
use self::word::WordPage;
use super::model::Model;
use super::text::{counted, visual};
use super::{style, widgets};
use crate::store::vocabulary::Word;
use crate::{Recognizer, Vocabulary};

/// Fewer words are found at a glance.
const WORDS_WORTH_SEARCHING: usize = 6;

#[derive(Default)]
pub struct VocabularyView {
    shelf: Shelf,
    form: NewWords,
    page: WordPage,
    query: String,
    /// The labels that the query found, in the vocabulary as this recognizer has it.
    found: Option<(Arc<Recognizer>, Vec<String>)>,
}

impl VocabularyView {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>) {
        Panel::left("words").exact_size(300.0).resizable(false).frame(style::margins(ui)).show(ui, |ui| {
            ui.add_enabled_ui(model.lesson.is_none(), |ui| {
                self.shelf.ui(ui, model);
                ui.separator();
                if model.own.is_starter() {
                    ui.weak("The starter vocabulary cannot be changed.");
                } else {
                    self.form.ui(ui, model);
                }
                ui.separator();
                self.search(ui, &model.own, recognizer);
                self.word_list(ui, model);
            });
        });
        style::page(ui, |ui| {
            lesson::prompt(ui, model);
            match self.page.word(model) {
                Some(word) => self.page.ui(ui, model, recognizer, &word),
                None if model.lesson.is_some() => {}
                None if !model.own.words().is_empty() => {
                    widgets::empty_state(ui, "Choose a word", "Or type a new one on the left.")
                }
                None => widgets::empty_state(
                    ui,
                    "Teach your first word",
                    "Type it on the left, press Record and say it three times. Any language will do.\n\
                     Recordings that you have already can be dropped here.",
                ),
            }
        });
    }

    fn search(&mut self, ui: &mut Ui, own: &Vocabulary, recognizer: &Arc<Recognizer>) {
        if own.words().len() < WORDS_WORTH_SEARCHING && self.query.is_empty() {
            self.found = None;
            return;
        }
        let field = ui.add(widgets::field(&mut self.query).hint_text("Search").desired_width(f32::INFINITY));
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, ui.is_enabled(), "Search"));
        self.found.take_if(|(searched, _)| field.changed() || !Arc::ptr_eq(searched, recognizer));
        if self.found.is_none() && !self.query.trim().is_empty() {
            let found = crate::algorithms::text::search(&self.query, own.labels());
            self.found = Some((recognizer.clone(), found.into_iter().map(str::to_owned).collect()));
        }
    }

    fn word_list(&mut self, ui: &mut Ui, model: &mut Model) {
        let (own, found) = (model.own.clone(), self.found.as_ref().map(|(_, found)| found));
        let count = found.map_or(own.words().len(), Vec::len);
        if own.words().is_empty() {
            ui.weak("Your words will be listed here. Until there is one, the starter vocabulary stands in.");
        } else if count == 0 {
            ui.weak("No word is like that.");
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, count, |ui, rows| {
            let word = |row: usize| found.map_or(own.words().get(row), |found| own.word(&found[row]).ok());
            for word in rows.filter_map(word) {
                let label = RichText::new(visual(&word.label));
                let label = if word.off || word.ignored { label.weak() } else { label };
                let row = Button::selectable(model.selected.as_ref() == Some(&word.label), label)
                    .right_text(RichText::new(note(word)).small().weak());
                let row = ui.add_sized([ui.available_width(), height], row.truncate());
                row.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("{} {}", word.label, note(word)))
                });
                if row.clicked() {
                    model.selected = Some(word.label.clone());
                }
            }
        });
    }
}

fn note(word: &Word) -> String {
    match word {
        Word { ignored: true, .. } => "ignored".into(),
        Word { off: true, .. } => "off".into(),
        Word { binding: Some(_), .. } => format!("action, {}", counted(word.takes.len(), "take")),
        _ => counted(word.takes.len(), "take"),
    }
}
