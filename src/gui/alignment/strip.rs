//! A sound drawn along an edge, which plays where it is clicked or dragged over.

use std::ops::Range;

use eframe::egui::{Color32, CursorIcon, Pos2, Rect, Sense, TextureHandle, Ui};

use crate::analysis::plot::Side;
use crate::front_end::audio::samples_from_ms;
use crate::gui::model::Model;
use crate::gui::widgets::WHOLE_TEXTURE;

/// Long enough to tell which sound it is.
const SNIPPET_SAMPLES: usize = samples_from_ms(160);
const FADE_SAMPLES: usize = samples_from_ms(8);

pub struct Strip<'a> {
    pub side: &'a Side,
    pub texture: &'a TextureHandle,
    /// Where it is seen, and where all of it would lie.
    pub area: Rect,
    pub whole: Rect,
    /// Whether time runs upwards.
    pub upright: bool,
}

impl Strip<'_> {
    pub fn ui(&self, ui: &Ui, model: &Model) {
        let painter = ui.painter_at(self.area);
        painter.image(self.texture.id(), self.whole, WHOLE_TEXTURE, Color32::WHITE);
        if self.side.sound.is_none() {
            return;
        }
        let id = ui.scope_id().with((self.texture.id(), "strip"));
        let response =
            ui.interact(self.area, id, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::PointingHand);
        let response = response.on_hover_text_at_pointer("Click to listen here, or drag over a stretch");
        let Some(pointer) = response.interact_pointer_pos() else { return };
        // egui forgets where the press was in the frame of its release.
        let pressed = ui.input(|input| input.pointer.press_origin());
        let origin = pressed.or_else(|| ui.data(|data| data.get_temp(id))).unwrap_or(pointer);
        ui.data_mut(|data| data.insert_temp(id, origin));
        let dragged = Rect::from_two_pos(origin, pointer);
        let marked = match self.upright {
            true => Rect::from_x_y_ranges(self.area.x_range(), dragged.y_range()),
            false => Rect::from_x_y_ranges(dragged.x_range(), self.area.y_range()),
        };
        painter.rect_filled(marked, 0.0, Color32::from_white_alpha(70));
        if response.clicked() || response.drag_stopped() {
            let (from, to) = (self.share(origin), self.share(pointer));
            model.play(&excerpt(self.side, from.min(to)..from.max(to)));
        }
    }

    fn share(&self, at: Pos2) -> f32 {
        match self.upright {
            true => (self.whole.bottom() - at.y) / self.whole.height(),
            false => (at.x - self.whole.left()) / self.whole.width(),
        }
    }
}

/// The sound between two shares of its length, widened if that is too short to hear.
pub fn excerpt(side: &Side, shares: Range<f32>) -> Vec<f32> {
    let samples = side.samples();
    let [start, end] =
        [shares.start, shares.end].map(|share| (share.clamp(0.0, 1.0) * samples.len() as f32) as usize);
    let margin = SNIPPET_SAMPLES.saturating_sub(end - start) / 2;
    let part = &samples[start.saturating_sub(margin)..(end + margin).min(samples.len())];
    let faded = |(at, sample): (usize, &f32)| {
        sample * (at.min(part.len() - 1 - at) as f32 / FADE_SAMPLES as f32).min(1.0)
    };
    part.iter().enumerate().map(faded).collect()
}
