//! The line in which the user chooses what is aligned.

use eframe::egui::{Button, ComboBox, PopupCloseBehavior, Role, Separator, TextStyle, Ui, WidgetInfo, vec2};

use super::request::Subject;
use crate::Recognizer;
use crate::gui::chooser::Wanted;
use crate::gui::model::{Entry, Model, Sound, Topic};
use crate::gui::text::{brief, shortened, visual};
use crate::gui::widgets;

const CANDIDATE_BUTTONS: usize = 2;
/// The others are found by searching.
const MOST_LISTED: usize = 60;

pub struct Subjects {
    numbers: [String; 2],
    query: String,
    /// The labels that it found when it was last typed, or when a list was opened.
    found: Vec<String>,
}

impl Default for Subjects {
    fn default() -> Self {
        Self {
            numbers: ["0 5 3 9 7 3 4 3 8", "0 4 7 4 7 8 9"].map(String::from),
            query: String::new(),
            found: Vec::new(),
        }
    }
}

impl Subjects {
    pub fn chosen(&self, model: &Model) -> Option<Subject> {
        Some(match model.topic {
            Topic::Result => model.studied.clone().map(|(entry, rank)| Subject::Result(entry, rank))?,
            Topic::TwoSounds => Subject::Sounds([model.compared[0].clone()?, model.compared[1].clone()?]),
            Topic::Numbers => Subject::Numbers(self.numbers.clone()),
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Recognizer) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (topic, name) in
                [(Topic::Result, "A result"), (Topic::TwoSounds, "Two sounds"), (Topic::Numbers, "Numbers")]
            {
                ui.selectable_value(&mut model.topic, topic, name);
            }
            ui.add(Separator::default().spacing(20.0));
            let width = (ui.available_width() / 2.0 - 44.0).min(340.0);
            match model.topic {
                Topic::Result => result(ui, model),
                Topic::TwoSounds => (0..2).for_each(|side| self.sound(ui, model, recognizer, side, width)),
                Topic::Numbers => {
                    for (name, text) in ["A", "B"].into_iter().zip(&mut self.numbers) {
                        let heading = ui.weak(name);
                        ui.add(widgets::field(text).font(TextStyle::Monospace).desired_width(width))
                            .labelled_by(heading.id);
                        ui.add_space(8.0);
                    }
                }
            }
        });
    }

    fn sound(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Recognizer, side: usize, width: f32) {
        let heading = ui.weak(["A", "B"][side]);
        let title = model.compared[side].as_ref().map_or("Choose…".into(), |sound| brief(&sound.title, 40));
        let list = ComboBox::from_id_salt(("sound", side))
            .width(width)
            .height(420.0)
            .truncate()
            .selected_text(title);
        let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let list = ui.allocate_ui(vec2(width, 30.0), |ui| {
            list.show_ui(ui, |ui| self.sounds(ui, model, recognizer, side))
        });
        list.inner.response.labelled_by(heading.id);
        ui.add_space(8.0);
    }

    fn sounds(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Recognizer, side: usize) {
        // Or it would shrink with a search, and not grow again.
        ui.set_min_height(400.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let search = ui.add(widgets::field(&mut self.query).hint_text("Search your words"));
        search.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Search your words"));
        if search.changed() || ui.is_sizing_pass() {
            let found = crate::algorithms::text::search(&self.query, recognizer.labels());
            self.found = found.into_iter().take(MOST_LISTED).map(str::to_owned).collect();
        }
        let mut pick =
            |text: &str| ui.selectable_label(false, visual(text)).clicked().then(|| ui.close()).is_some();
        if pick("A file…") {
            model.choose(Wanted::Files, move |model, paths| model.compare_files(side, paths));
        }
        let heard =
            model.history.entries.iter().filter(|entry| self.query.is_empty() && !entry.samples().is_empty());
        if let Some(entry) = heard.take(5).filter(|entry| pick(&format!("Result {}", name_of(entry)))).last()
        {
            let sound =
                Sound { title: format!("Result {}", name_of(entry)), samples: entry.samples().into() };
            model.compare(side, Ok(sound));
        }
        let words = self.found.iter().filter_map(|label| recognizer.word(label));
        for (word, index) in
            words.flat_map(|word| (0..word.takes.len()).map(move |index| (word, index))).take(MOST_LISTED)
        {
            if pick(&format!("{}, take {}", shortened(&word.label, 30), index + 1)) {
                model.compare(side, Sound::of_take(recognizer, &word.label, &word.takes, index));
            }
        }
    }
}

fn name_of(entry: &Entry) -> String {
    match entry.word() {
        _ if entry.number == 0 => shortened(&entry.title, 24),
        Some(word) => format!("{}. {}, {} %", entry.number, shortened(word, 12), entry.recognition.percent()),
        None => format!("{}. rejected", entry.number),
    }
}

fn result(ui: &mut Ui, model: &mut Model) {
    let Some((entry, rank)) = &mut model.studied else { return };
    let results =
        ComboBox::from_id_salt("result").width(150.0).truncate().selected_text(visual(&name_of(entry)));
    let results = ui.allocate_ui(vec2(150.0, 30.0), |ui| {
        results.show_ui(ui, |ui| {
            for other in &model.history.entries {
                if ui.selectable_label(other == entry, visual(&name_of(other))).clicked() {
                    (*entry, *rank) = (other.clone(), 0);
                }
            }
        })
    });
    results.inner.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "Result"));
    let candidates = &entry.recognition.candidates;
    let text =
        |rank: usize| format!("{}  {:.2}", brief(&candidates[rank].word, 10), candidates[rank].distance);
    if !candidates.is_empty() {
        ui.weak(" against ");
    }
    for this in 0..candidates.len().min(CANDIDATE_BUTTONS) {
        let button = ui.add(Button::new(text(this)).selected(*rank == this));
        if button
            .on_hover_text("The word's distance is made of those of its nearest takes. The nearest is drawn.")
            .clicked()
        {
            *rank = this;
        }
    }
    if candidates.len() > CANDIDATE_BUTTONS {
        let current = if *rank >= CANDIDATE_BUTTONS { text(*rank) } else { "more".into() };
        let others =
            ComboBox::from_id_salt("candidate").width(70.0).selected_text(current).show_ui(ui, |ui| {
                for this in CANDIDATE_BUTTONS..candidates.len().min(MOST_LISTED) {
                    ui.selectable_value(rank, this, text(this));
                }
            });
        others.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "More words"));
    }
}
