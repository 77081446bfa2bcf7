//! The choice of microphone and its level, always in view, and what is wrong with it.

use std::time::Duration;

use eframe::egui::{Button, ComboBox, Panel, Ui, vec2};

use super::model::Model;
use super::task::Task;
use super::{style, widgets};
use crate::live::InputStatus;
use crate::live::device::{self, Input};
use crate::live::engine::Command;
use crate::live::session::{MicrophoneProblem, QUIETEST_DB};

/// Time to say a few words and watch the level.
const LEVEL_CHECK: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct MicrophoneBar {
    /// The name of the chosen one, once it has been open.
    name: Option<String>,
    inputs: Vec<Input>,
    /// Listing devices can hang with the sound server.
    listing: Option<Task<Vec<Input>>>,
}

impl MicrophoneBar {
    /// Lays out from right to left.
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model) {
        let clipping = model.status.problem == Some(MicrophoneProblem::Clipping);
        let colour = if clipping { style::RECORDING } else { style::bright_accent(ui) };
        if model.input != InputStatus::Closed {
            widgets::meter(
                ui,
                vec2(96.0, 10.0),
                1.0 - model.status.peak_db / QUIETEST_DB,
                colour,
                "Input level",
            )
            .on_hover_text("The microphone's level. Speech should reach past the middle.");
        } else if ui
            .add_sized([96.0, ui.spacing().interact_size.y], Button::new("Test"))
            .on_hover_text("The microphone is off. This shows its level for ten seconds.")
            .clicked()
        {
            model.engine.send(Command::KeepOpen(LEVEL_CHECK));
        }
        if let Some(inputs) = Task::finished(&mut self.listing) {
            self.inputs = inputs;
        }
        let name = match &model.input {
            InputStatus::Opening => "Opening…",
            InputStatus::Open(name) => self.name.insert(name.clone()),
            InputStatus::Closed => self.name.as_deref().unwrap_or("Off"),
            InputStatus::Failed(_) => "None",
        };
        let mut chosen = model.settings.microphone.clone();
        let list = ComboBox::from_id_salt("microphone").width(160.0).truncate().selected_text(name);
        let list = ui.allocate_ui(vec2(160.0, ui.spacing().interact_size.y), |ui| {
            list.show_ui(ui, |ui| {
                // A list keeps the size that it opens with, and the devices come later.
                ui.set_min_size(vec2(260.0, 190.0));
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.selectable_value(&mut chosen, None, "The system's default");
                for input in &self.inputs {
                    ui.selectable_value(&mut chosen, Some(input.id.clone()), &input.name);
                }
            })
        });
        if list.inner.response.labelled_by(ui.weak("Microphone").id).clicked() {
            self.listing = Some(Task::start(ui.ctx(), |_| device::inputs().unwrap_or_default()));
        }
        if chosen != model.settings.microphone {
            model.engine.send(Command::SelectInput(chosen.clone()));
            model.engine.send(Command::KeepOpen(LEVEL_CHECK));
            (model.settings.microphone, self.name) = (chosen, None);
        }
    }
}

pub fn warning(ui: &mut Ui, model: &Model) {
    let (text, colour) = match (&model.input, model.status.problem) {
        (InputStatus::Failed(cause), _) => (
            format!(
                "No microphone is working. Plug one in or choose another, and it is used at once. ({cause})"
            ),
            ui.visuals().error_fg_color,
        ),
        (_, Some(problem)) => (problem.to_string(), ui.visuals().warn_fg_color),
        _ => return,
    };
    Panel::bottom("microphone").frame(style::bar(ui)).show(ui, |ui| ui.colored_label(colour, text));
}
