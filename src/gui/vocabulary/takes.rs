//! A word's takes, each with its waveform and whatever is wrong with it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use eframe::egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::trim::TrimForm;
use super::waveform::Waveform;
use crate::Recognizer;
use crate::analysis::review;
use crate::front_end::FRAME_SHIFT_MS;
use crate::gui::model::{Model, Sound, Tab};
use crate::gui::{style, widgets};
use crate::recognizer::Take;
use crate::store::vocabulary::Word;

const ROW_HEIGHT: f32 = 92.0;

struct Loaded {
    waveform: Option<Waveform>,
    word_ms: Option<Range<u32>>,
    complaint: Option<String>,
}

impl Loaded {
    fn new(model: &Model, recognizer: &Recognizer, word: &Word, take: Take) -> Self {
        let samples = model.own.samples(take);
        let unusable = recognizer.unusable_takes().iter().find(|(unusable, _)| *unusable == take);
        let complaint = match (&samples, unusable) {
            (Err(cause), _) | (_, Some((_, cause))) => Some(cause.to_string()),
            (Ok(samples), None) => review::flaw(recognizer, word, take, samples).map(|flaw| flaw.to_string()),
        };
        let ms = |frame: usize| (frame * FRAME_SHIFT_MS) as u32;
        let word_ms =
            recognizer.template_of(take).map(|template| ms(template.frames.start)..ms(template.frames.end));
        Self { waveform: samples.ok().map(Waveform::new), word_ms, complaint }
    }
}

#[derive(Default)]
pub struct TakeList {
    /// The takes that have been on show, as this recognizer sees them.
    loaded: HashMap<Take, Loaded>,
    judged_by: Option<Arc<Recognizer>>,
    trimming: Option<TrimForm>,
}

impl TakeList {
    pub fn ui(&mut self, ui: &mut Ui, model: &mut Model, recognizer: &Arc<Recognizer>, word: &Word) {
        let is_current =
            self.judged_by.replace(recognizer.clone()).is_some_and(|last| Arc::ptr_eq(&last, recognizer));
        self.loaded.retain(|take, _| is_current && word.takes.contains(take));
        let card = style::card(ui).inner_margin(10);
        let (height, count, recording) =
            (ROW_HEIGHT + card.total_margin().sum().y, word.takes.len(), model.lesson.is_some());
        ScrollArea::vertical().id_salt((&word.label, recording)).auto_shrink(false).show_rows(
            ui,
            height,
            count,
            |ui, rows| {
                // While recording, the newest take is the one to look at.
                for index in rows.map(|row| if recording { count - 1 - row } else { row }) {
                    let take = word.takes[index];
                    let loaded =
                        self.loaded.entry(take).or_insert_with(|| Loaded::new(model, recognizer, word, take));
                    card.show(ui, |ui| {
                        let bottom = ui.cursor().top() + ROW_HEIGHT;
                        ui.set_width(ui.available_width());
                        ui.set_height(ROW_HEIGHT);
                        ui.spacing_mut().item_spacing.y = 4.0;
                        let trim =
                            ui.horizontal(|ui| buttons(ui, model, recognizer, word, index, loaded)).inner;
                        self.trimming = self.trimming.take().or(trim);
                        if let Some(complaint) = &loaded.complaint {
                            ui.add(
                                Label::new(RichText::new(complaint).color(ui.visuals().warn_fg_color))
                                    .truncate(),
                            );
                        }
                        if let Some(waveform) = &loaded.waveform {
                            waveform.ui(
                                ui,
                                bottom - ui.cursor().top(),
                                loaded.word_ms.clone(),
                                Sense::hover(),
                            );
                        }
                    });
                }
            },
        );
        self.trimming.take_if(|form| !form.dialog(ui, model));
    }
}

/// Gives the form if trimming is asked for.
fn buttons(
    ui: &mut Ui,
    model: &mut Model,
    recognizer: &Recognizer,
    word: &Word,
    index: usize,
    loaded: &Loaded,
) -> Option<TrimForm> {
    let (take, number) = (word.takes[index], index + 1);
    let seconds = loaded.waveform.as_ref().map_or(0.0, |waveform| waveform.length_ms() as f32 / 1000.0);
    widgets::label_of_width(ui, 124.0, format!("Take {number}  ·  {seconds:.1} s").into());
    let press = |ui: &mut Ui, enabled: bool, verb: &str| {
        ui.add_enabled_ui(enabled, |ui| widgets::press(ui, verb, format_args!("{verb} take {number}"))).inner
    };
    let (readable, at_rest) = (loaded.waveform.as_ref(), model.lesson.is_none());
    let editable = at_rest && !model.own.is_starter();
    if press(ui, readable.is_some(), "Play") {
        model.play(&readable?.samples);
    }
    let trim = press(ui, editable && readable.is_some(), "Trim");
    if press(ui, editable, "Re-record") {
        model.teach(&word.label, word.ignored, 1, Some(take));
    }
    if press(ui, at_rest && readable.is_some(), "Compare") {
        model.compare(0, Sound::of_take(recognizer, &word.label, &word.takes, index));
        model
            .compare(1, Sound::of_take(recognizer, &word.label, &word.takes, (index + 1) % word.takes.len()));
        model.open(Tab::Alignment);
    }
    if press(ui, editable, "Delete") {
        model.delete(&word.label, Some(take));
    }
    let waveform = readable.filter(|_| trim)?.clone();
    Some(TrimForm { take, word_ms: loaded.word_ms.clone().unwrap_or(0..waveform.length_ms()), waveform })
}
