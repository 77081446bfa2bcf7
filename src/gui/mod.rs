//! The window: the only user of egui. Each view draws the [`Model`] and sends commands through it.

mod alignment;
mod approval;
mod bars;
mod chooser;
mod health;
mod microphone;
mod model;
mod preferences;
mod recognize;
mod style;
mod task;
mod text;
mod vocabulary;
mod widgets;

use std::sync::Arc;

use eframe::egui::{self, Align2, FontId, Panel, Ui, ViewportBuilder, ViewportCommand};

use self::alignment::AlignmentView;
use self::approval::Approval;
pub use self::chooser::{Chooser, Wanted};
use self::health::HealthView;
use self::microphone::MicrophoneBar;
use self::model::{Model, Settings, Tab};
use self::preferences::Preferences;
use self::recognize::RecognizeView;
use self::vocabulary::VocabularyView;
use crate::live::SoundSystem;
use crate::live::device::Devices;
use crate::store::Home;
use crate::{Error, Method, Result, Vocabulary};

const SMALLEST_WINDOW: egui::Vec2 = egui::vec2(900.0, 600.0);

/// Opens the window, and returns when it is closed. Without a vocabulary or a method, those of last
/// time are used. A vocabulary's error is shown in the window, then returned.
pub fn run(named: Option<Result<Vocabulary>>, method: Option<Method>) -> Result<()> {
    let home = Home::of_user()?;
    let settings: Settings = home.settings();
    let (vocabulary, lost) = match (named, settings.vocabulary.map(Vocabulary::open)) {
        (Some(named), _) => (named, None),
        (None, Some(Ok(last))) => (Ok(last), None),
        (None, last) => (Vocabulary::open_or_new(home.own_vocabulary()), last.and_then(Result::err)),
    };
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon/warpword.png"));
    let viewport = ViewportBuilder::default()
        .with_app_id("warpword")
        .with_icon(icon.expect("the icon is built in"))
        .with_inner_size(settings.window_size)
        .with_min_inner_size(SMALLEST_WINDOW * settings.zoom.clamp(0.5, 4.0));
    let create: eframe::AppCreator = Box::new(|creation| {
        let vocabulary = match &vocabulary {
            Ok(vocabulary) => vocabulary.clone(),
            Err(error) => return Ok(Box::new(Excuse(error.to_string()))),
        };
        let start = Start { home, vocabulary, method, chooser: Arc::new(chooser::of_desktop) };
        let mut app = App::new(&creation.egui_ctx, start, Devices::new(settings.microphone));
        if let Some(error) = lost {
            app.model.settings.listening = false;
            app.model.complain(format!("The vocabulary of last time cannot be opened. {error}"));
        }
        Ok(Box::new(app))
    });
    let shown =
        eframe::run_native("warpword", eframe::NativeOptions { viewport, ..Default::default() }, create);
    vocabulary.and(shown.map_err(|error| {
        Error::Device(format!(
            "the window cannot be opened ({error}); `warpword --help` lists what works without one"
        ))
    }))
}

/// What the window begins with.
pub struct Start {
    pub home: Home,
    pub vocabulary: Vocabulary,
    /// None for that of last time.
    pub method: Option<Method>,
    pub chooser: Chooser,
}

pub struct App {
    model: Model,
    title: String,
    preferences: Preferences,
    microphone: MicrophoneBar,
    approval: Approval,
    vocabulary: VocabularyView,
    recognize: RecognizeView,
    alignment: AlignmentView,
    health: HealthView,
}

impl App {
    pub fn new(ctx: &egui::Context, start: Start, sound: impl SoundSystem + 'static) -> Self {
        style::install(ctx);
        let model = Model::new(ctx, start, sound);
        Self {
            preferences: Preferences::new(ctx, &model.settings),
            model,
            title: String::new(),
            microphone: MicrophoneBar::default(),
            approval: Approval::default(),
            vocabulary: VocabularyView::default(),
            recognize: RecognizeView::default(),
            alignment: AlignmentView::default(),
            health: HealthView::default(),
        }
    }

    fn view(&mut self, ui: &mut Ui) {
        let model = &mut self.model;
        let Some(recognizer) = model.recognizer.clone() else {
            return style::page(ui, |ui| {
                widgets::empty_state(ui, "Getting ready…", "Your words are being read.");
                ui.vertical_centered(|ui| widgets::progress(ui, model.engine.takes_read()));
            });
        };
        match model.tab {
            Tab::Vocabulary => self.vocabulary.ui(ui, model, &recognizer),
            Tab::Recognize => self.recognize.ui(ui, model, &recognizer),
            Tab::Alignment => self.alignment.ui(ui, model, &recognizer),
            Tab::Health => self.health.ui(ui, model, &recognizer),
        }
    }

    fn take_dropped_files(&mut self, ui: &Ui) {
        let (comparing, model) = (self.model.tab == Tab::Alignment, &mut self.model);
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let (painter, all) = (ui.ctx().debug_painter(), ui.ctx().content_rect());
            painter.rect_filled(all, 0.0, ui.visuals().panel_fill.gamma_multiply(0.9));
            let text = if comparing { "Drop one or two recordings to compare" } else { "Drop to import" };
            painter.text(
                all.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(32.0),
                style::bright_accent(ui),
            );
        }
        let paths: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        match paths.is_empty() || widgets::dialog_is_open(ui) {
            true => {}
            false if comparing => {
                model.compare_files(usize::from(paths.len() == 1 && model.compared[0].is_some()), paths)
            }
            false => model.import(paths),
        }
    }
}

impl eframe::App for App {
    /// Runs while the window is hidden, too.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.model.catch_up();
        let title = self.model.title();
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.take_dropped_files(ui);
        let model = &mut self.model;
        Panel::top("top").frame(style::bar(ui)).show(ui, |ui| {
            let right = |ui: &mut Ui, model: &mut Model| {
                self.preferences.menu(ui, model);
                self.microphone.ui(ui, model);
            };
            widgets::line(ui, model, bars::tabs, right);
        });
        self.approval.ui(ui, model);
        Panel::bottom("status").frame(style::bar(ui)).show(ui, |ui| bars::status(ui, model));
        // Below, so that no button moves when it comes and goes.
        microphone::warning(ui, model);
        self.view(ui);
        self.preferences.keep(ui, &mut self.model);
        self.model.send_mode();
    }
}

/// Whoever starts the program from a menu sees no standard error.
struct Excuse(String);

impl eframe::App for Excuse {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        style::page(ui, |ui| widgets::empty_state(ui, "The vocabulary cannot be opened", &self.0));
    }
}
