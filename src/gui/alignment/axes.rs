//! Ticks, titles and the colour bar.

use std::f32::consts::FRAC_PI_2;

use eframe::egui::epaint::TextShape;
use eframe::egui::{Align2, Color32, FontId, Pos2, Rangef, Rect, Stroke, TextureHandle, Ui, pos2, vec2};

use crate::analysis::plot::{Side, ticks};
use crate::gui::text::{shortened, visual};
use crate::gui::widgets::WHOLE_TEXTURE;

pub const ROOM_BELOW: f32 = 42.0;
pub const ROOM_BESIDE: f32 = 60.0;
pub const BAR_ROOM: f32 = 84.0;
/// However far the plot is zoomed.
const MOST_TICKS: usize = 2000;

/// In the side's own unit.
pub fn length_of(side: &Side) -> f64 {
    side.series.frames.len() as f64 * side.unit().1
}

fn title_of(side: &Side, room: f32) -> String {
    format!("{} ({})", visual(&shortened(&side.title, (room / 8.0) as usize)), side.unit().0)
}

/// Under a strip. `whole` is where all of the side would lie on the screen.
pub fn below(ui: &Ui, side: &Side, whole: Rangef, strip: Rect) {
    let most = ((whole.span() / 70.0) as usize).min(MOST_TICKS).min(side.series.frames.len());
    for (value, label) in ticks(length_of(side), most) {
        let x = whole.min + (value / length_of(side)) as f32 * whole.span();
        if strip.x_range().expand(1.0).contains(x) {
            ui.painter().vline(x, strip.bottom()..=strip.bottom() + 4.0, tick(ui));
            tick_label(ui, pos2(x, strip.bottom() + 6.0), Align2::CENTER_TOP, label);
        }
    }
    title(ui, strip.center_bottom() + vec2(0.0, 32.0), false, title_of(side, strip.width()));
}

pub fn beside(ui: &Ui, side: &Side, whole: Rangef, strip: Rect) {
    let most = ((whole.span() / 30.0) as usize).min(MOST_TICKS).min(side.series.frames.len());
    for (value, label) in ticks(length_of(side), most) {
        let y = whole.max - (value / length_of(side)) as f32 * whole.span();
        if strip.y_range().expand(1.0).contains(y) {
            ui.painter().hline(strip.left() - 4.0..=strip.left(), y, tick(ui));
            tick_label(ui, pos2(strip.left() - 7.0, y), Align2::RIGHT_CENTER, label);
        }
    }
    title(ui, strip.left_center() - vec2(ROOM_BESIDE - 9.0, 0.0), true, title_of(side, strip.height()));
}

pub fn colour_bar(ui: &Ui, colours: &TextureHandle, matrix: Rect, highest: f32, name: &str) {
    let bar = Rect::from_x_y_ranges(matrix.right() + 14.0..=matrix.right() + 28.0, matrix.y_range());
    ui.painter().image(colours.id(), bar, WHOLE_TEXTURE, Color32::WHITE);
    for (value, label) in ticks(highest.into(), (bar.height() / 50.0) as usize) {
        let y = bar.bottom() - value as f32 / highest * bar.height();
        tick_label(ui, pos2(bar.right() + 6.0, y), Align2::LEFT_CENTER, label);
    }
    title(ui, bar.right_center() + vec2(46.0, 0.0), true, name.into());
}

fn tick(ui: &Ui) -> Stroke {
    Stroke::new(1.0, ui.visuals().weak_text_color())
}

pub fn tick_label(ui: &Ui, at: Pos2, anchor: Align2, text: String) {
    ui.painter().text(at, anchor, text, FontId::proportional(12.5), ui.visuals().weak_text_color());
}

pub fn title(ui: &Ui, middle: Pos2, upright: bool, text: String) {
    let colour = ui.visuals().text_color();
    let galley = ui.painter().layout_no_wrap(text, FontId::proportional(14.5), colour);
    let half = galley.size() / 2.0;
    let (corner, angle) =
        if upright { (middle + vec2(-half.y, half.x), -FRAC_PI_2) } else { (middle - half, 0.0) };
    ui.painter().add(TextShape::new(corner, galley, colour).with_angle(angle));
}
