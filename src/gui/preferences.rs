//! The settings menu, and saving the settings when they change.

use eframe::egui::{Context, RadioButton, ScrollArea, TextEdit, ThemePreference, Ui, ViewportCommand};

use super::model::{Colours, Model, Settings};
use super::{SMALLEST_WINDOW, widgets};
use crate::recognizer::Matcher;
use crate::store::word_list::phrase_list;
use crate::{Features, Method};

const ZOOMS: [f32; 4] = [1.0, 1.25, 1.5, 2.0];

pub struct Preferences {
    saved: Settings,
    /// While their dialog is open.
    phrases: Option<String>,
}

impl Preferences {
    pub fn new(ctx: &Context, settings: &Settings) -> Self {
        set_colours(ctx, settings.colours);
        ctx.set_zoom_factor(settings.zoom.clamp(0.5, 4.0));
        Self { saved: settings.clone(), phrases: None }
    }

    pub fn menu(&mut self, ui: &mut Ui, model: &mut Model) {
        let mut method = model.method.clone();
        ui.menu_button("Settings", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            self.recognition(ui, &mut method);
            ui.separator();
            appearance(ui, &mut model.settings);
        });
        self.phrases
            .take_if(|text| !widgets::dialog(ui, "Allowed phrases", |ui| phrase_form(ui, text, &mut method)));
        model.set_method(method);
    }

    fn recognition(&mut self, ui: &mut Ui, method: &mut Method) {
        ui.weak("Compare sounds by");
        ui.radio_value(&mut method.features, Features::Learned, "MFCCs and the learned encoder");
        ui.radio_value(&mut method.features, Features::Mfcc, "Plain MFCCs");
        ui.weak("Match words with");
        ui.radio_value(&mut method.matcher, Matcher::Dtw, "Their takes, warped in time (DTW)");
        ui.radio_value(&mut method.matcher, Matcher::Hmm, "Hidden Markov models");
        ui.separator();
        ui.checkbox(&mut method.connected, "Hear several words in a row")
            .on_hover_text("Such as the digits of a telephone number, with no pauses between them");
        if method.connected && ui.button("Allowed phrases…").clicked() {
            self.phrases = Some(method.phrases.join("\n"));
        }
    }

    /// Call at the end of each frame.
    pub fn keep(&mut self, ui: &Ui, model: &mut Model) {
        let (ctx, size) = (ui.ctx(), ui.ctx().content_rect().size());
        if std::mem::replace(&mut model.settings.zoom, ctx.zoom_factor()) != ctx.zoom_factor() {
            ctx.send_viewport_cmd(ViewportCommand::MinInnerSize(SMALLEST_WINDOW));
            ctx.send_viewport_cmd(ViewportCommand::InnerSize(size.max(SMALLEST_WINDOW)));
        }
        // As it would be without the zoom, which is applied after the window opens.
        model.settings.window_size = (size * model.settings.zoom).round().into();
        if model.settings != self.saved {
            self.saved = model.settings.clone();
            model.home.save_settings(&self.saved).unwrap_or_else(|error| model.complain(error));
        }
    }
}

fn appearance(ui: &mut Ui, settings: &mut Settings) {
    ui.weak("Colours");
    ui.horizontal(|ui| {
        for (colours, name) in
            [(Colours::Desktop, "As the desktop"), (Colours::Light, "Light"), (Colours::Dark, "Dark")]
        {
            if ui.radio_value(&mut settings.colours, colours, name).clicked() {
                set_colours(ui.ctx(), colours);
            }
        }
    });
    ui.weak("Size");
    let screen = ui.input(|input| input.viewport().monitor_size).map(|points| points * settings.zoom);
    ui.horizontal(|ui| {
        for zoom in ZOOMS {
            let fits = screen.is_none_or(|screen| (screen - SMALLEST_WINDOW * zoom).min_elem() >= 0.0);
            let button = RadioButton::new(settings.zoom == zoom, format!("{} %", 100.0 * zoom));
            if ui
                .add_enabled(fits || zoom == 1.0, button)
                .on_disabled_hover_text("The screen is too small")
                .clicked()
            {
                ui.ctx().set_zoom_factor(zoom);
            }
        }
    });
}

fn set_colours(ctx: &Context, colours: Colours) {
    ctx.set_theme(match colours {
        Colours::Desktop => ThemePreference::System,
        Colours::Light => ThemePreference::Light,
        Colours::Dark => ThemePreference::Dark,
    });
}

fn phrase_form(ui: &mut Ui, text: &mut String, method: &mut Method) {
    let heading = ui.weak("One a line, made of your words. With none, any words may follow one another.");
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        let field = TextEdit::multiline(text).desired_rows(9).desired_width(f32::INFINITY);
        widgets::focus_if_free(&ui.add(field).labelled_by(heading.id));
    });
    let phrases = if text.trim().is_empty() { Ok(Vec::new()) } else { phrase_list(text) };
    if let Err(fault) = &phrases {
        ui.colored_label(ui.visuals().error_fg_color, fault.to_string());
    }
    if widgets::confirm(ui, "Save", phrases.is_ok(), false) {
        method.phrases = phrases.unwrap_or_default();
    }
}
