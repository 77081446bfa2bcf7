//! One result: the word, the runners-up, and the buttons that correct it.

use std::sync::Arc;

use eframe::egui::{Label, RichText, Ui, vec2};

use crate::gui::model::{Entry, Model};
use crate::gui::text::visual;
use crate::gui::{style, widgets};

const CANDIDATES_SHOWN: usize = 4;

#[derive(Default)]
pub struct Verdict {
    /// The result that is being given another word, which stays though further ones come.
    naming: Option<Arc<Entry>>,
    name: Option<String>,
}

impl Verdict {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, entry: &Arc<Entry>) {
        style::card(ui).inner_margin(10).show(ui, |ui| ui.vertical_centered(|ui| headline(ui, entry)));
        // A take of the starter's words would put the starter away, and a string is no take of one word.
        let correctable = entry.vocabulary.as_ref().is_some_and(|path| Some(&**path) == model.own.path())
            && entry.recognition.words.len() <= 1
            && !entry.samples().is_empty();
        if entry.recognition.best().is_some() {
            style::card(ui).inner_margin(10).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 4.0;
                for rank in 0..entry.recognition.candidates.len().min(CANDIDATES_SHOWN) {
                    ui.horizontal(|ui| candidate(ui, model, entry, rank, correctable));
                }
                if correctable {
                    ui.horizontal(|ui| self.other_corrections(ui, model, entry));
                }
            });
        }
        let name = widgets::ask_name(ui, "Which word was that?", "Save as a take", &mut self.name);
        if let Some((name, entry)) = name.zip(self.naming.take_if(|_| self.name.is_none())) {
            model.correct(&entry, Some(&name));
        }
    }

    fn other_corrections(&mut self, ui: &mut Ui, model: &Model, entry: &Arc<Entry>) {
        if ui.button("That was another word…").clicked() {
            (self.naming, self.name) = (Some(entry.clone()), Some(String::new()));
        }
        if widgets::press(ui, "Never react to this", "Never react to this") {
            model.correct(entry, None);
        }
    }
}

fn headline(ui: &mut Ui, entry: &Entry) {
    let (recognition, accent) = (&entry.recognition, style::bright_accent(ui));
    let (text, colour) = match entry.word() {
        Some(word) => {
            (RichText::new(visual(word)).size(if word.chars().count() > 12 { 40.0 } else { 68.0 }), accent)
        }
        None => (RichText::new("Not one of my words").size(34.0), ui.visuals().weak_text_color()),
    };
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.add_sized([ui.available_width(), 84.0], Label::new(text.color(colour)).truncate());
    widgets::meter(ui, vec2(260.0, 8.0), recognition.confidence as f32, colour, "Confidence");
    let text = match (&recognition.rejection, entry.response.refusal, entry.response.actions.last()) {
        (Some(reason), ..) => format!("Rejected: {reason}"),
        (_, Some(reason), _) => format!("Rejected: {reason}"),
        (.., Some(action)) => format!("{} % sure  ·  action: {action}", recognition.percent()),
        (.., None) => format!("{} % sure", recognition.percent()),
    };
    ui.add(Label::new(visual(&text)).truncate());
}

fn candidate(ui: &mut Ui, model: &mut Model, entry: &Arc<Entry>, rank: usize, correctable: bool) {
    let (candidate, nearest) =
        (&entry.recognition.candidates[rank], entry.recognition.candidates[0].distance);
    let (word, won) = (&candidate.word, rank == 0 && entry.word().is_some());
    let colour = if won { style::bright_accent(ui) } else { ui.visuals().weak_text_color() };
    widgets::label_of_width(ui, 140.0, RichText::new(visual(word)).size(17.0));
    // Distances by other measures than the cosine have no upper end.
    let likeness = 1.0 - candidate.distance / (2.0 * nearest).max(1.0);
    let room = ui.available_width() - if correctable { 242.0 } else { 140.0 };
    widgets::meter(ui, vec2(room, 8.0), likeness, colour, "Likeness");
    widgets::label_of_width(ui, 36.0, RichText::new(format!("{:.2}", candidate.distance)).weak());
    if widgets::press(ui, "Alignment", format_args!("Alignment with {word}")) {
        model.study(entry.clone(), rank);
    }
    if correctable
        && model.own.word(word).is_ok()
        && widgets::press(ui, "It was this", format_args!("That was {word}"))
    {
        model.correct(entry, Some(word));
    }
}
