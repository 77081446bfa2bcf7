//! The user's vocabularies: changing between them, and what comes in and goes out as files.

use std::path::PathBuf;

use eframe::egui::{Button, ComboBox, Role, Ui, WidgetInfo, vec2};

use crate::Vocabulary;
use crate::gui::chooser::Wanted;
use crate::gui::model::Model;
use crate::gui::text::{brief, counted, visual};
use crate::gui::widgets::{self, ask_name};
use crate::store::labelled_files::word_in_name;
use crate::store::vocabulary::DAYS_KEPT;

#[derive(Default)]
pub struct Shelf {
    /// Names and folders, read when the list is opened.
    listed: Vec<(String, PathBuf)>,
    new_name: Option<String>,
    other_name: Option<String>,
    word_of_files: Option<String>,
    erasing: bool,
}

impl Shelf {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model) {
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(196.0, ui.spacing().interact_size.y), |ui| self.list(ui, model));
            ui.menu_button("More", |ui| self.menu(ui, model));
        });
        if let Some(name) = ask_name(ui, "New vocabulary", "Create", &mut self.new_name) {
            open(model.home.new_vocabulary(&name), model);
        }
        if let Some(name) = ask_name(ui, "Rename this vocabulary", "Save", &mut self.other_name) {
            model.engine.edit(move |vocabulary| vocabulary.set_name(&name));
        }
        self.erasing = self.erasing
            && widgets::dialog(ui, "Erase what was removed", |ui| {
                ui.label(format!(
                    "Removed words and takes are kept for {DAYS_KEPT} days, so that Undo can bring them back."
                ));
                if widgets::confirm(ui, "Erase them for good", true, false) {
                    model.erase_removed();
                }
            });
        self.ask_about_loose_files(ui, model);
    }

    fn list(&mut self, ui: &mut Ui, model: &mut Model) {
        let list = ComboBox::from_id_salt("vocabulary").width(196.0).truncate();
        let list = list.selected_text(brief(&name_of(&model.own, model), 40)).show_ui(ui, |ui| {
            if ui.is_sizing_pass() {
                self.listed = all_of(model);
            }
            for (name, path) in &self.listed {
                let is_open = model.own.path() == Some(path);
                if ui.selectable_label(is_open, brief(name, 40)).clicked() && !is_open {
                    open(Vocabulary::open_or_new(path), model);
                }
            }
        });
        list.response
            .widget_info(|| WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), "Vocabulary in use"));
    }

    fn menu(&mut self, ui: &mut Ui, model: &mut Model) {
        let editable = !model.own.is_starter();
        if ui.button("New vocabulary…").clicked() {
            self.new_name = Some(String::new());
        }
        if ui.add_enabled(editable, Button::new("Rename this vocabulary…")).clicked() {
            self.other_name = Some(name_of(&model.own, model));
        }
        if ui.button("Open a vocabulary's folder…").clicked() {
            model.choose(Wanted::Folder, |model, paths| open(Vocabulary::open(&paths[0]), model));
        }
        ui.separator();
        if ui
            .button("Import files…")
            .on_hover_text("Recordings of one word, or an exported vocabulary")
            .clicked()
        {
            model.choose(Wanted::Files, Model::import);
        }
        if ui.button("Import a folder…").on_hover_text("With a folder of recordings for each word").clicked()
        {
            model.choose(Wanted::Folder, Model::import);
        }
        if ui.add_enabled(!model.own.words().is_empty(), Button::new("Export to one file…")).clicked() {
            model.export();
        }
        ui.separator();
        let last = model.own.undoable().map(|done| visual(&done.description));
        let undo = ui.add_enabled(last.is_some(), Button::new("Undo the last removal"));
        if undo.on_hover_text(last.as_deref().unwrap_or_default()).clicked() {
            model.undo();
        }
        self.erasing |= ui.add_enabled(last.is_some(), Button::new("Erase what was removed…")).clicked();
        let recover = ui.add_enabled(editable, Button::new("Bring back lost recordings"));
        if recover
            .on_hover_text("Those in the folder that belong to no word, as after a sync conflict")
            .clicked()
        {
            model.recover_unnamed();
        }
    }

    fn ask_about_loose_files(&mut self, ui: &Ui, model: &mut Model) {
        let Some(first) = model.loose_files.first() else { return };
        // "open 2.wav" is most likely a take of "open".
        let stem = first.file_stem().unwrap_or_default().to_string_lossy();
        self.word_of_files.get_or_insert_with(|| word_in_name(&stem).unwrap_or(&stem).to_owned());
        let title = format!("Which word is said in the {}?", counted(model.loose_files.len(), "file"));
        match ask_name(ui, &title, "Import", &mut self.word_of_files) {
            Some(label) => model.import_loose_files(label),
            None if self.word_of_files.is_none() => model.loose_files.clear(),
            None => {}
        }
    }
}

fn all_of(model: &Model) -> Vec<(String, PathBuf)> {
    let named = |path: PathBuf| match Vocabulary::open_or_new(&path) {
        Ok(vocabulary) => (name_of(&vocabulary, model), path),
        Err(_) => ("(cannot be opened)".into(), path),
    };
    let mut all: Vec<_> = model.home.further_vocabularies().into_iter().map(named).collect();
    all.sort();
    all.insert(0, named(model.home.own_vocabulary()));
    all
}

fn open(vocabulary: crate::Result<Vocabulary>, model: &mut Model) {
    match vocabulary {
        Ok(vocabulary) => model.open_vocabulary(vocabulary),
        Err(error) => model.complain(error),
    }
}

fn name_of(vocabulary: &Vocabulary, model: &Model) -> String {
    match (vocabulary.name(), vocabulary.path()) {
        (_, None) => "Starter".into(),
        (Some(name), _) => name.into(),
        (_, Some(path)) if path == model.home.own_vocabulary() => "My words".into(),
        (_, Some(path)) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
    }
}
