//! The two sides one above the other, with lines between the moments that the path pairs.

use eframe::egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::axes;
use super::heat_map::HeatMap;
use super::strip::Strip;
use crate::analysis::plot::AlignmentPicture;
use crate::gui::model::Model;
use crate::gui::text::brief;

const LINE_SPACING: f32 = 7.0;

pub fn ui(ui: &mut Ui, model: &Model, heat_map: &HeatMap) {
    let AlignmentPicture { a, b, alignment, .. } = &*heat_map.picture;
    let (all, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    response
        .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{} joined to {}", a.title, b.title)));
    let all = Rect::from_min_max(all.min + vec2(8.0, 28.0), all.max - vec2(16.0, axes::ROOM_BELOW));
    // Two sounds share one scale of time, so that the shorter looks shorter.
    let frames = [a, b].map(|side| side.series.frames.len() as f32);
    let width =
        |side: usize| all.width() * if b.is_model { 1.0 } else { frames[side] / frames[0].max(frames[1]) };
    let height = all.height() * 0.28;
    let top = Rect::from_min_size(all.min, vec2(width(1), height));
    let bottom = Rect::from_min_size(all.left_bottom() - vec2(0.0, height), vec2(width(0), height));
    for (side, texture, area) in [(a, &heat_map.strips[0], bottom), (b, &heat_map.strips[1], top)] {
        Strip { side, texture, area, whole: area, upright: false }.ui(ui, model);
    }
    axes::below(ui, a, bottom.x_range(), bottom);
    axes::title(ui, top.center_top() - vec2(0.0, 14.0), false, brief(&b.title, 40));

    let between = Rect::from_x_y_ranges(all.x_range(), top.bottom() + 3.0..=bottom.top() - 3.0);
    ui.painter().rect_filled(between, 0.0, Color32::from_gray(16));
    let highest = alignment.path.iter().map(|&[i, j]| alignment.costs[i][j]).fold(1.0, f32::max);
    let every = (alignment.path.len() as f32 * LINE_SPACING / all.width()).ceil().max(1.0);
    for &[i, j] in alignment.path.iter().step_by(every as usize) {
        let from = pos2(bottom.left() + (i as f32 + 0.5) / frames[0] * bottom.width(), between.bottom());
        let to = pos2(top.left() + (j as f32 + 0.5) / frames[1] * top.width(), between.top());
        let colour = colorous::VIRIDIS.eval_continuous((1.0 - 0.8 * alignment.costs[i][j] / highest).into());
        ui.painter().line_segment([from, to], (1.5, Color32::from_rgb(colour.r, colour.g, colour.b)));
    }
}
