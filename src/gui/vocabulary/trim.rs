//! The dialog in which the user marks where the word lies in a take.

use std::ops::Range;

use eframe::egui::{Sense, Slider, Ui};

use super::waveform::Waveform;
use crate::front_end::audio::samples_from_ms;
use crate::gui::model::Model;
use crate::gui::widgets;
use crate::recognizer::{Take, Trim};

const SHORTEST_MS: u32 = 100;

pub struct TrimForm {
    pub take: Take,
    pub waveform: Waveform,
    pub word_ms: Range<u32>,
}

impl TrimForm {
    /// False once it is closed.
    pub fn dialog(&mut self, ui: &Ui, model: &Model) -> bool {
        widgets::dialog(ui, "Mark the word", |ui| {
            ui.weak(
                "Click to move the nearer end. Only the marked part is matched; the recording stays whole.",
            );
            self.ends(ui);
            let Range { start, end } = self.word_ms;
            let (take, long_enough) = (self.take, start + SHORTEST_MS <= end);
            let save = |trim| model.engine.edit(move |vocabulary| vocabulary.set_trim(take, trim));
            ui.horizontal(|ui| {
                if ui.button("Play the marked part").clicked() {
                    let part = samples_from_ms(start as usize)..samples_from_ms(end as usize);
                    model.play(self.waveform.samples.get(part).unwrap_or_default());
                }
                if take.trim.is_some() && ui.button("Find it automatically").clicked() {
                    save(None);
                    ui.close();
                }
                if !long_enough {
                    ui.colored_label(ui.visuals().error_fg_color, format!("Mark at least {SHORTEST_MS} ms."));
                }
            });
            if widgets::confirm(ui, "Save", long_enough, false) {
                save(Some(Trim { start_ms: start, end_ms: end }));
            }
        })
    }

    fn ends(&mut self, ui: &mut Ui) {
        let length = self.waveform.length_ms();
        let wave = self.waveform.ui(ui, 130.0, Some(self.word_ms.clone()), Sense::CLICK | Sense::DRAG);
        let Range { start, end } = &mut self.word_ms;
        if let Some(pointer) = wave.interact_pointer_pos() {
            let ms =
                (((pointer.x - wave.rect.left()) / wave.rect.width() * length as f32) as u32).min(length);
            *(if ms.abs_diff(*start) < ms.abs_diff(*end) { &mut *start } else { &mut *end }) = ms;
        }
        ui.spacing_mut().slider_width = 380.0;
        for (ms, name) in [(start, "Start"), (end, "End")] {
            ui.add(Slider::new(ms, 0..=length).step_by(10.0).suffix(" ms").text(name));
        }
    }
}
