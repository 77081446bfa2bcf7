//! Alignments to look at and listen to: that of a result, of any two sounds, or of typed numbers.

mod axes;
mod heat_map;
mod joined;
mod options;
mod request;
mod strip;
mod subject;
mod table;

use std::sync::Arc;

use eframe::egui::{Button, Panel, ScrollArea, Ui};

use self::heat_map::{HeatMap, Marks, Zoom};
use self::options::{Options, Shape};
use self::request::{Drawing, Request};
use self::subject::Subjects;
use self::table::Table;
use super::chooser::Wanted;
use super::model::{Model, Topic};
use super::task::Task;
use super::{recognize, style, widgets};
use crate::Recognizer;
use crate::analysis::plot::{AlignmentPicture, Look};
use crate::live::engine::Command;

#[derive(Default)]
pub struct AlignmentView {
    subjects: Subjects,
    options: Options,
    table: Table,
    /// The last request, which is either being drawn or on show.
    asked: Option<Request>,
    drawing: Option<Task<Result<Drawing, String>>>,
    /// Stays on show until the next is ready. A failure is kept as its message.
    drawn: Option<Result<Drawing, String>>,
}

impl AlignmentView {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>) {
        Panel::top("subject").frame(style::margins(ui).inner_margin(style::bar(ui).inner_margin)).show(
            ui,
            |ui| {
                self.subjects.ui(ui, model, recognizer);
            },
        );
        let Some(subject) = self.subjects.chosen(model) else {
            (self.asked, self.drawn, self.drawing) = (None, None, None);
            return style::page(ui, |ui| nothing_chosen(ui, model, recognizer));
        };
        if self.options.are_open(model.topic) {
            Panel::right("options").exact_size(256.0).resizable(false).frame(style::margins(ui)).show(
                ui,
                |ui| {
                    ScrollArea::vertical()
                        .auto_shrink(false)
                        .show(ui, |ui| self.options.ui(ui, model, &subject));
                },
            );
        }
        self.redraw(ui, self.options.request(subject, model.settings.look));
        style::page(ui, |ui| self.page(ui, model));
    }

    /// One drawing is made at a time, so that a dragged slider does not start a thread a frame.
    fn redraw(&mut self, ui: &Ui, request: Request) {
        self.drawn = Task::finished(&mut self.drawing).or(self.drawn.take());
        if self.drawing.is_none() && self.asked.as_ref() != Some(&request) {
            let (ctx, asked) = (ui.ctx().clone(), self.asked.insert(request).clone());
            self.drawing = Some(Task::start(ui.ctx(), move |_| asked.draw(&ctx)));
        }
    }

    fn page(&mut self, ui: &mut Ui, model: &mut Model) {
        let drawing = self.drawn.as_ref().and_then(|drawn| drawn.as_ref().ok());
        let mut zoom = Zoom::Stay;
        let left = |ui: &mut Ui, model: &mut Model| {
            drawing.into_iter().for_each(|drawing| play_buttons(ui, model, &drawing.main.picture))
        };
        let as_table = drawing.is_some_and(|drawing| Table::fits(&drawing.main.picture));
        widgets::line(ui, model, left, |ui, model| {
            self.options.toggle(ui, model.topic);
            let Some(drawing) = drawing else { return };
            ui.menu_button("Export", |ui| export_menu(ui, model, &drawing.main));
            if !as_table && self.options.shape != Shape::Joined {
                zoom = Zoom::buttons(ui);
            }
        });
        let drawing = match &self.drawn {
            Some(Ok(drawing)) => drawing,
            Some(Err(cause)) => return widgets::empty_state(ui, "No alignment to show", cause),
            None => return,
        };
        if as_table {
            return self.table.ui(ui, &drawing.main.picture);
        }
        ui.weak(drawing.caption(self.options.shape));
        let marks = Marks { zoom, path_costs: self.options.path_costs, ..Marks::default() };
        match (self.options.shape, &drawing.rival) {
            (Shape::Joined, _) => joined::ui(ui, model, &drawing.main),
            (_, Some((rival, stretch))) => ui.columns_const(|[left, right]| {
                for (ui, heat_map) in [(left, &drawing.main), (right, rival)] {
                    heat_map.ui(ui, model, &Marks { stretch: Some(stretch.clone()), ..marks });
                }
            }),
            _ => drawing.main.ui(ui, model, &marks),
        }
    }
}

fn nothing_chosen(ui: &mut Ui, model: &mut Model, recognizer: &Recognizer) {
    if model.topic == Topic::TwoSounds {
        let advice = "Choose any two takes, results or files above, or drop two recordings here.";
        return widgets::empty_state(ui, "Compare two sounds", advice);
    }
    widgets::empty_state(
        ui,
        "Nothing to align yet",
        "Have a word recognized, and see here how it lines up with your take.",
    );
    if recognizer.is_starter() {
        ui.vertical_centered(|ui| recognize::demo_button(ui, model));
    }
}

fn play_buttons(ui: &mut Ui, model: &Model, picture: &AlignmentPicture) {
    if picture.a.sound.is_none() {
        return;
    }
    ui.weak("Play");
    ui.spacing_mut().item_spacing.x = 4.0;
    let has_take = picture.b.sound.is_some();
    let [a, b] = if model.topic == Topic::Result { ["Heard", "Take"] } else { ["A", "B"] };
    let mut play =
        |enabled, text, hint: &str| ui.add_enabled(enabled, Button::new(text)).on_hover_text(hint).clicked();
    if play(true, a, "The sound along the bottom") {
        model.play(picture.a.samples());
    }
    if play(has_take, b, "The sound along the left edge") {
        model.play(picture.b.samples());
    }
    if play(has_take, "Warped", "The first, stretched and squeezed to the timing of the second") {
        model.play(&picture.warped());
    }
    if play(has_take, "Stereo", "The warped one in the left ear, and the other in the right") {
        model.engine.send(Command::Play(picture.in_stereo()));
    }
}

fn export_menu(ui: &mut Ui, model: &mut Model, heat_map: &HeatMap) {
    for (ending, text) in [("png", "PNG picture…"), ("svg", "SVG picture…"), ("csv", "CSV of every cell…")]
    {
        if ui.button(text).clicked() {
            export(model, heat_map.picture.clone(), heat_map.look, ending);
        }
    }
}

fn export(model: &mut Model, picture: Arc<AlignmentPicture>, look: Look, ending: &str) {
    model.choose(Wanted::NewFile(format!("alignment.{ending}")), move |model, paths| {
        model.in_background("Exporting", move |_| {
            picture.save(look, &paths[0])?;
            Ok(Box::new(move |model| model.inform(format_args!("Exported to {}.", paths[0].display()))))
        });
    });
}
