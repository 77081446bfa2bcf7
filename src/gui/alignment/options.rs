//! How the alignment is drawn, and by which rule it is made.

use eframe::egui::{Button, Slider, Ui};

use super::request::{Experiment, Request, Subject};
use crate::algorithms::dtw::{Distance, StepPattern, Window, step};
use crate::analysis::plot::{Edge, Look};
use crate::gui::model::{Model, Topic};
use crate::gui::widgets::choice;
use crate::{Features, Method};

const USUAL_BAND_FRAMES: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Matrix,
    SideBySide,
    Joined,
}

#[derive(Default)]
pub struct Options {
    open: bool,
    pub shape: Shape,
    pub path_costs: bool,
    /// For results, sounds and numbers; None until the user changes something.
    experiments: [Option<Experiment>; 3],
}

impl Options {
    /// Numbers are typed in order to try rules on them.
    pub fn are_open(&self, topic: Topic) -> bool {
        self.open || topic == Topic::Numbers
    }

    pub fn toggle(&mut self, ui: &mut Ui, topic: Topic) {
        self.open ^= topic != Topic::Numbers && ui.add(Button::new("Options").selected(self.open)).clicked();
    }

    pub fn request(&self, subject: Subject, look: Look) -> Request {
        let (slot, usual) = usual(&subject);
        let experiment = self.experiments[slot].filter(|_| can_experiment(&subject)).unwrap_or(usual);
        Request {
            with_rival: self.shape == Shape::SideBySide && has_rival(&subject),
            subject,
            experiment,
            look,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, subject: &Subject) {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 24.0;
        let is_valid = !matches!(subject, Subject::Numbers(_));
        if is_valid {
            self.appearance(ui, &mut model.settings.look, has_rival(subject));
            ui.separator();
        }
        if !can_experiment(subject) {
            ui.weak("Models and connected words have a rule of their own.");
            return;
        }
        let (slot, usual) = usual(subject);
        let mut experiment = self.experiments[slot].unwrap_or(usual);
        rule(ui, &mut experiment, is_valid);
        let changed = experiment != usual;
        ui.horizontal(|ui| {
            let reset = ui.add_enabled(changed, Button::new("Reset")).clicked();
            self.experiments[slot] = Some(experiment).filter(|_| changed && !reset);
            if is_valid {
                ui.small("None of this changes\nhow words are recognized.");
            }
        });
    }

    fn appearance(&mut self, ui: &mut Ui, look: &mut Look, has_rival: bool) {
        ui.radio_value(&mut self.shape, Shape::Matrix, "Cost matrix");
        ui.add_enabled_ui(has_rival, |ui| {
            ui.radio_value(&mut self.shape, Shape::SideBySide, "Winner and runner-up")
        });
        ui.radio_value(&mut self.shape, Shape::Joined, "Signals joined by lines");
        ui.add_enabled_ui(self.shape != Shape::Joined, |ui| {
            ui.checkbox(&mut look.accumulated, "Accumulated cost");
            ui.checkbox(&mut self.path_costs, "Cost along the path");
        });
        choice(ui, "Edges", &mut look.edge, [Edge::Spectrogram, Edge::Waveform, Edge::Mfccs], |edge| {
            String::from(match edge {
                Edge::Spectrogram => "Spectrogram",
                Edge::Waveform => "Waveform",
                Edge::Mfccs => "MFCCs",
            })
        });
    }
}

fn rule(ui: &mut Ui, experiment: &mut Experiment, is_valid: bool) {
    choice(ui, "Steps", &mut experiment.step, StepPattern::ALL, ToString::to_string);
    choice(ui, "Distance", &mut experiment.distance, Distance::ALL, ToString::to_string);
    if is_valid {
        choice(
            ui,
            "Features",
            &mut experiment.features,
            [Features::Learned, Features::Mfcc],
            ToString::to_string,
        );
    }
    choice(ui, "Window", &mut experiment.window, Window::ALL, ToString::to_string);
    ui.horizontal(|ui| {
        let (mut banded, mut frames) =
            (experiment.band_frames.is_some(), experiment.band_frames.unwrap_or(USUAL_BAND_FRAMES));
        let heading = ui.checkbox(&mut banded, "Band").on_hover_text("How many frames the path may stray");
        if banded {
            ui.add(Slider::new(&mut frames, 0..=60)).labelled_by(heading.id);
        }
        experiment.band_frames = banded.then_some(frames);
    });
    ui.checkbox(&mut experiment.open_ends, "Open ends")
        .on_hover_text("The second may begin and end anywhere in the first");
}

/// The subject's place among the experiments, and how it is aligned unless the user says otherwise.
fn usual(subject: &Subject) -> (usize, Experiment) {
    let whole = Experiment { open_ends: false, ..Experiment::like(&Method::default()) };
    match subject {
        Subject::Result(entry, _) => (0, Experiment::like(&entry.method)),
        Subject::Sounds(_) => (1, whole),
        Subject::Numbers(_) => {
            (2, Experiment { step: &step::HALF_WEIGHT, distance: Distance::Euclidean, ..whole })
        }
    }
}

fn has_rival(subject: &Subject) -> bool {
    matches!(subject, Subject::Result(entry, _) if entry.recognition.candidates.len() > 1)
}

fn can_experiment(subject: &Subject) -> bool {
    !matches!(subject, Subject::Result(entry, _) if !entry.method.warps_by_rule())
}
