//! A take's waveform, with the word marked in it.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::{Rect, Response, Sense, Ui, pos2, vec2};

use crate::front_end::audio::{self, samples_from_ms};
use crate::gui::style;

const BARS: usize = 160;

#[derive(Clone)]
pub struct Waveform {
    pub samples: Arc<[f32]>,
    /// The peak under each bar, as a share of the highest.
    bars: Vec<f32>,
}

impl Waveform {
    pub fn new(samples: Vec<f32>) -> Self {
        let highest = audio::peak(&samples).max(1e-6);
        let bars = samples.chunks(samples.len().div_ceil(BARS).max(1)).map(|bar| audio::peak(bar) / highest);
        Self { bars: bars.collect(), samples: samples.into() }
    }

    pub fn length_ms(&self) -> u32 {
        (self.samples.len() / samples_from_ms(1)) as u32
    }

    pub fn ui(&self, ui: &mut Ui, height: f32, word_ms: Option<Range<u32>>, sense: Sense) -> Response {
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        let (accent, x_of) = (style::bright_accent(ui), |share: f32| area.left() + share * area.width());
        let share_of = |ms: u32| (ms as f32 / self.length_ms().max(1) as f32).min(1.0);
        let word = word_ms.map_or(0.0..0.0, |word| share_of(word.start)..share_of(word.end));
        let marked = Rect::from_x_y_ranges(x_of(word.start)..=x_of(word.end), area.y_range());
        ui.painter().rect_filled(marked, 6.0, accent.gamma_multiply(0.14));
        let width = 0.65 * area.width() / self.bars.len() as f32;
        for (at, peak) in self.bars.iter().enumerate() {
            let share = (at as f32 + 0.5) / self.bars.len() as f32;
            let size = vec2(width, (peak * (height - 6.0)).max(1.5));
            let colour = if word.contains(&share) { accent } else { ui.visuals().weak_text_color() };
            ui.painter().rect_filled(
                Rect::from_center_size(pos2(x_of(share), area.center().y), size),
                1.0,
                colour,
            );
        }
        response
    }
}
