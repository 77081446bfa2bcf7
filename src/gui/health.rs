//! How well the vocabulary works, judged by testing each take against all the others.

use std::collections::{HashMap, HashSet};
use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use eframe::egui::epaint::TextShape;
use eframe::egui::{
    Align2, Button, Color32, FontId, Label, Panel, Rect, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo,
    pos2, vec2,
};

use super::model::{Model, Tab};
use super::task::Task;
use super::text::{brief, counted, visual};
use super::{style, widgets};
use crate::analysis::evaluate::{Confusion, Evaluation, Outcome, Trial};
use crate::analysis::plot::cell_colour;
use crate::analysis::review::{self, Advice};
use crate::{Progress, Recognizer};

const MOST_WORDS_MAPPED: usize = 30;
const MOST_ADVICE: usize = 30;
const LONGEST_LABEL: usize = 12;
const CELL_SIZES: std::ops::RangeInclusive<f32> = 18.0..=56.0;

struct Report {
    evaluation: Evaluation,
    advice: Vec<Advice>,
    /// Of the words with the most mistakes, if there are too many to show all.
    confusion: Confusion,
    is_whole: bool,
}

impl Report {
    fn new(recognizer: &Recognizer, progress: &Progress) -> Option<Self> {
        let evaluation = Evaluation::leaving_one_out(recognizer, progress);
        let mut mistakes: HashMap<&str, usize> = HashMap::new();
        for trial in &evaluation.trials {
            *mistakes.entry(&trial.label).or_default() += usize::from(trial.went_wrong());
        }
        let mut labels: Vec<&str> = mistakes.keys().copied().collect();
        labels.sort_by_key(|label| (std::cmp::Reverse(mistakes[label]), *label));
        let mapped: HashSet<&str> = labels.iter().copied().take(MOST_WORDS_MAPPED).collect();
        let confusion =
            Confusion::of(evaluation.trials.iter().filter(|trial| mapped.contains(&*trial.label)));
        let (advice, is_whole) = (review::advice(recognizer, &evaluation), mapped.len() == labels.len());
        (!progress.is_cancelled()).then_some(Self { evaluation, advice, confusion, is_whole })
    }
}

#[derive(Default)]
pub struct HealthView {
    tested: Option<Arc<Recognizer>>,
    testing: Option<Task<Option<Report>>>,
    report: Option<Report>,
}

impl HealthView {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>) {
        if self.tested.replace(recognizer.clone()).is_none_or(|tested| !Arc::ptr_eq(&tested, recognizer)) {
            let recognizer = recognizer.clone();
            self.testing = Some(Task::start(ui.ctx(), move |progress| Report::new(&recognizer, progress)));
            self.report = None;
        }
        self.report = self.report.take().or(Task::finished(&mut self.testing).flatten());
        let Some(report) = self.report.as_ref().filter(|report| !report.evaluation.trials.is_empty()) else {
            return style::page(ui, |ui| self.without_report(ui));
        };
        Panel::left("advice").exact_size(340.0).resizable(false).frame(style::margins(ui)).show(ui, |ui| {
            summary(ui, report, recognizer);
            ui.separator();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| advice(ui, model, recognizer, report));
        });
        style::page(ui, |ui| {
            let scope =
                if report.is_whole { "Each row is a word" } else { "These words have the most mistakes" };
            ui.weak(format!(
                "{scope}; the columns are what its takes were heard as. Click a cell for the alignment."
            ));
            let clicked =
                ScrollArea::both().auto_shrink(false).show(ui, |ui| map(ui, &report.confusion)).inner;
            let in_cell = |trial: &&Trial| {
                clicked.is_some_and(|(row, column)| {
                    trial.label == report.confusion.said[row]
                        && trial.recognition.word() == report.confusion.heard[column].as_deref()
                })
            };
            if let Some(trial) = report.evaluation.trials.iter().find(in_cell) {
                study(model, recognizer, trial, 0);
            }
        });
    }

    fn without_report(&mut self, ui: &mut Ui) {
        let (heading, text) = match (&self.testing, &self.report) {
            (Some(_), _) => ("Testing your words…", "Each take is tried against all the others."),
            (None, None) => ("The test was stopped", "It tries each take against all the others."),
            (None, Some(_)) => {
                ("Nothing to test yet", "A word needs at least two takes, so that one can test the other.")
            }
        };
        widgets::empty_state(ui, heading, text);
        ui.vertical_centered(|ui| {
            if let Some(task) = &self.testing {
                widgets::progress(ui, task.progress.steps());
                self.testing.take_if(|_| ui.button("Cancel the test").clicked());
            } else if self.report.is_none() && ui.button("Test again").clicked() {
                self.tested = None;
            }
        });
    }
}

fn study(model: &mut Model, recognizer: &Arc<Recognizer>, trial: &Trial, rank: usize) {
    let rival = trial.recognition.candidates.get(rank).map(|candidate| candidate.word.as_str());
    trial.take.into_iter().for_each(|take| model.study_take(recognizer, trial.name.clone(), take, rival));
}

fn summary(ui: &mut Ui, report: &Report, recognizer: &Recognizer) {
    let evaluation = &report.evaluation;
    let percent = (100.0 * evaluation.accuracy().unwrap_or(0.0)).floor();
    ui.label(RichText::new(format!("{percent} % right")).size(38.0).color(style::bright_accent(ui)));
    let whose = if recognizer.is_starter() { " of the starter vocabulary" } else { "" };
    ui.label(format!(
        "Of {}{whose}, each tested against the others, {} rejected and {} taken for another word.",
        counted(evaluation.trials.len(), "take"),
        evaluation.count(Outcome::Missed),
        evaluation.count(Outcome::Wrong),
    ));
    if let Some(first) = evaluation.unreadable.first() {
        let text = format!("{} could not be tested: {first}", counted(evaluation.unreadable.len(), "take"));
        ui.colored_label(ui.visuals().warn_fg_color, text);
    }
}

fn advice(ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>, report: &Report) {
    if report.advice.is_empty() {
        ui.weak("Nothing needs your attention: the words are well apart, and their takes agree.");
    }
    for Advice { text, word, example } in report.advice.iter().take(MOST_ADVICE) {
        style::card(ui).inner_margin(10).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(visual(text)).wrap());
            ui.horizontal(|ui| {
                if model.own.word(word).is_ok()
                    && widgets::press(ui, "Its takes", format_args!("Takes of {word}"))
                {
                    model.selected = Some(word.clone());
                    model.open(Tab::Vocabulary);
                }
                if let Some((trial, rank)) =
                    example.filter(|_| widgets::press(ui, "Show me", format_args!("Show me {word}")))
                {
                    study(model, recognizer, &report.evaluation.trials[trial], rank);
                }
            });
        });
    }
}

/// Gives the row and the column that were clicked.
fn map(ui: &mut Ui, confusion: &Confusion) -> Option<(usize, usize)> {
    let cells = vec2(confusion.heard.len() as f32, confusion.said.len() as f32);
    let longest = confusion.said.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let label_room = 12.0 + 9.0 * longest.min(LONGEST_LABEL) as f32;
    let margins = vec2(label_room + 40.0, (label_room * 0.75).max(52.0));
    let side = ((ui.available_size() - margins) / cells)
        .min_elem()
        .clamp(*CELL_SIZES.start(), *CELL_SIZES.end())
        .floor();
    let corner =
        ui.allocate_exact_size(cells * side + margins, Sense::hover()).0.min + vec2(label_room, margins.y);
    let (painter, font, ink) = (ui.painter().clone(), FontId::proportional(14.0), ui.visuals().text_color());
    let heard = |column: usize| confusion.heard[column].as_deref().unwrap_or("rejected");
    for column in 0..confusion.heard.len() {
        let colour = if confusion.heard[column].is_some() { ink } else { ui.visuals().weak_text_color() };
        let label = painter.layout_no_wrap(brief(heard(column), LONGEST_LABEL), font.clone(), colour);
        let foot = corner + vec2((column as f32 + 0.5) * side - 8.0, -14.0);
        painter.add(TextShape::new(foot, label, colour).with_angle(-FRAC_PI_4));
    }
    let mut clicked = None;
    for (row, (said, counts)) in confusion.said.iter().zip(&confusion.counts).enumerate() {
        let top = corner.y + row as f32 * side;
        painter.text(
            pos2(corner.x - 8.0, top + side / 2.0),
            Align2::RIGHT_CENTER,
            brief(said, LONGEST_LABEL),
            font.clone(),
            ink,
        );
        for (column, &count) in counts.iter().enumerate() {
            let cell =
                Rect::from_min_size(pos2(corner.x + column as f32 * side, top), vec2(side - 2.0, side - 2.0));
            painter.rect_filled(cell, 3.0, ui.visuals().window_fill);
            if count == 0 {
                continue;
            }
            let ([red, green, blue], is_dark) = cell_colour(confusion, row, column);
            let number = RichText::new(count.to_string())
                .size((side * 0.55).min(16.0).round())
                .color(if is_dark { Color32::WHITE } else { Color32::BLACK });
            ui.spacing_mut().button_padding = vec2(0.0, 0.0);
            let button = ui.place(
                cell,
                Button::new(number).small().corner_radius(3).fill(Color32::from_rgb(red, green, blue)),
            );
            let name = format!("{said} heard as {}: {}", heard(column), counted(count, "take"));
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
            clicked = clicked.or(button.on_hover_text(visual(&name)).clicked().then_some((row, column)));
        }
    }
    clicked
}
