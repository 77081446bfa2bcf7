//! The last seconds of sound as a spectrogram, with the utterances marked.

use eframe::egui::{
    Color32, FontId, Rect, Role, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, WidgetInfo, vec2,
};

use crate::analysis::plot::Image;
use crate::front_end::seconds_from_frames;
use crate::gui::model::{Model, Spectrum};
use crate::gui::text::brief;
use crate::gui::widgets::{self, WHOLE_TEXTURE};

const HEIGHT: f32 = 72.0;
/// About the power of quiet speech in one band, so that a silent room is drawn dark.
const LEAST_PEAK: f32 = 3.0;
const ACCEPTED: Color32 = Color32::from_rgb(110, 225, 232);
const REJECTED: Color32 = Color32::from_gray(170);

#[derive(Default)]
pub struct LiveSpectrogram {
    texture: Option<TextureHandle>,
    /// How many frames the stream had had when the texture was made.
    count: usize,
}

impl LiveSpectrogram {
    pub fn ui(&mut self, ui: &mut Ui, model: &Model) {
        self.update(ui, model);
        if self.texture.is_none() && !model.is_listening() {
            return;
        }
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Spectrogram of the last 8 seconds"));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, Color32::from_rgb(0, 0, 4));
        let Some(texture) = &self.texture else { return };
        let now = seconds_from_frames(self.count);
        let x_of = |seconds: f64| {
            area.right() - area.width() * ((now - seconds) / seconds_from_frames(Spectrum::FRAMES)) as f32
        };
        let drawn = area.with_min_x(x_of(now - seconds_from_frames(texture.resolution()[0])));
        painter.image(texture.id(), drawn, WHOLE_TEXTURE, Color32::WHITE);
        for (seconds, entry) in
            model.history.marks.iter().take_while(|(seconds, _)| x_of(seconds.end) > area.left())
        {
            let mark =
                Rect::from_x_y_ranges(x_of(seconds.start) - 3.0..=x_of(seconds.end) + 3.0, area.y_range());
            let (word, colour) = entry.word().map_or(("?", REJECTED), |word| (word, ACCEPTED));
            painter.rect_stroke(mark, 4.0, (1.5, colour), StrokeKind::Inside);
            let label = painter.layout_no_wrap(brief(word, 14), FontId::proportional(13.0), Color32::BLACK);
            painter.rect_filled(Rect::from_min_size(mark.min, label.size() + vec2(8.0, 0.0)), 4.0, colour);
            painter.galley(mark.min + vec2(4.0, 0.0), label, Color32::BLACK);
        }
    }

    fn update(&mut self, ui: &Ui, model: &Model) {
        let mut spectrum = model.spectrum.lock();
        spectrum.watched = true;
        if std::mem::replace(&mut self.count, spectrum.count) == spectrum.count {
            return;
        }
        let frames = Vec::from(spectrum.frames.clone());
        drop(spectrum);
        let image = (!frames.is_empty()).then(|| Image::of_bands(&frames, LEAST_PEAK));
        self.texture = image.map(|image| widgets::texture(ui.ctx(), &image, TextureOptions::LINEAR));
    }
}
