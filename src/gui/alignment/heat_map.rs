//! A cost matrix with its path, and the two sides along its edges.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, Context, FontId, Key, Pos2, Rect, Role, Stroke, StrokeKind, TextureFilter,
    TextureHandle, TextureOptions, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use egui_plot::{Line, Plot, PlotImage, PlotPoint, PlotPoints, PlotResponse, PlotUi};

use super::axes::{self, length_of};
use super::strip::{Strip, excerpt};
use crate::analysis::plot::{AlignmentPicture, Look};
use crate::front_end::audio::samples_from_ms;
use crate::gui::model::Model;
use crate::gui::style;
use crate::gui::text::{brief, visual};
use crate::gui::widgets::texture;

const GAP: f32 = 6.0;
const PATH_COSTS_HEIGHT: f32 = 56.0;
const MARK: Color32 = Color32::from_rgb(255, 170, 40);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Zoom {
    #[default]
    Stay,
    By(f32),
    Fit,
}

impl Zoom {
    /// Lays out from right to left.
    pub fn buttons(ui: &mut Ui) -> Self {
        ui.spacing_mut().item_spacing.x = 4.0;
        let buttons = [
            ("Fit", "Show all", Self::Fit),
            ("+", "Zoom in", Self::By(1.6)),
            ("−", "Zoom out", Self::By(1.0 / 1.6)),
        ];
        buttons.into_iter().fold(Self::Stay, |asked, (text, name, zoom)| {
            let button =
                ui.button(text).on_hover_text(format!("{name}. Drag, scroll or use the arrow keys to move."));
            button.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
            if button.clicked() { zoom } else { asked }
        })
    }
}

#[derive(Default)]
pub struct Marks {
    pub zoom: Zoom,
    pub path_costs: bool,
    /// Frames of A to point out. With these, the matrix is one of a pair and has less room.
    pub stretch: Option<Range<usize>>,
}

pub struct HeatMap {
    pub picture: Arc<AlignmentPicture>,
    pub look: Look,
    /// A's and B's, with time to the right.
    pub strips: [TextureHandle; 2],
    beside: TextureHandle,
    costs: TextureHandle,
    bar: TextureHandle,
    path: Vec<PlotPoint>,
    path_costs: Vec<Option<f32>>,
    highest_cost: f32,
}

impl HeatMap {
    pub fn new(ctx: &Context, picture: AlignmentPicture, look: Look) -> Self {
        let crisp_cells = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let strips = [&picture.a, &picture.b].map(|side| side.strip(look.edge));
        Self {
            costs: texture(ctx, &picture.cost_image(look), crisp_cells),
            beside: texture(ctx, &strips[1].upright(), TextureOptions::LINEAR),
            strips: strips.map(|strip| texture(ctx, &strip, TextureOptions::LINEAR)),
            bar: texture(ctx, &AlignmentPicture::colour_bar(), TextureOptions::LINEAR),
            path: picture.path_points().map(PlotPoint::from).collect(),
            path_costs: picture.path_costs(),
            highest_cost: picture.highest_cost(look),
            picture: picture.into(),
            look,
        }
    }

    /// Fills the rest of `ui`.
    pub fn ui(&self, ui: &mut Ui, model: &Model, marks: &Marks) {
        let AlignmentPicture { a, b, .. } = &*self.picture;
        let all = ui.available_rect_before_wrap().intersect(ui.clip_rect());
        let strip = (all.size().min_elem() * 0.16).min(180.0);
        let above = if marks.path_costs { PATH_COSTS_HEIGHT + GAP } else { 4.0 };
        let bar_room = if marks.stretch.is_some() { GAP } else { axes::BAR_ROOM };
        let matrix = Rect::from_min_max(
            all.min + vec2(axes::ROOM_BESIDE + strip + GAP, above),
            all.max - vec2(bar_room, strip + GAP + axes::ROOM_BELOW),
        );
        let below =
            Rect::from_x_y_ranges(matrix.x_range(), matrix.bottom() + GAP..=matrix.bottom() + GAP + strip);
        let beside =
            Rect::from_x_y_ranges(matrix.left() - GAP - strip..=matrix.left() - GAP, matrix.y_range());
        let plot =
            ui.scope_builder(UiBuilder::new().max_rect(matrix), |ui| self.matrix(ui, marks.zoom)).inner;

        // All else follows the matrix as it is zoomed and panned.
        let whole = plot
            .transform
            .rect_from_values(&PlotPoint::new(0.0, 0.0), &PlotPoint::new(length_of(a), length_of(b)));
        let (across, up) = (whole.x_range(), whole.y_range());
        let whole_below = Rect::from_x_y_ranges(across, below.y_range());
        Strip { side: a, texture: &self.strips[0], area: below, whole: whole_below, upright: false }
            .ui(ui, model);
        let whole_beside = Rect::from_x_y_ranges(beside.x_range(), up);
        Strip { side: b, texture: &self.beside, area: beside, whole: whole_beside, upright: true }
            .ui(ui, model);
        axes::below(ui, a, across, below);
        axes::beside(ui, b, up, beside);
        self.turns(ui, matrix, whole);
        if marks.path_costs {
            self.costs_along_path(
                ui,
                Rect::from_x_y_ranges(matrix.x_range(), all.top()..=matrix.top() - GAP),
                whole,
            );
        }
        if let Some(stretch) = &marks.stretch {
            let column = matrix.union(below);
            let marked =
                Rect::from_x_y_ranges(self.cells(whole, stretch, &(0..1)).x_range(), column.y_range());
            ui.painter_at(column).rect(
                marked,
                0.0,
                Color32::from_white_alpha(24),
                (2.5, MARK),
                StrokeKind::Inside,
            );
        } else {
            axes::colour_bar(
                ui,
                &self.bar,
                matrix,
                self.highest_cost,
                AlignmentPicture::colour_bar_title(self.look),
            );
        }
        if let Some(pointer) = plot.response.hover_pos().filter(|&pointer| whole.contains(pointer)) {
            let cursor = Stroke::new(1.0, Color32::WHITE);
            ui.painter().vline(pointer.x, pointer.y..=below.bottom(), cursor);
            ui.painter().hline(beside.left()..=pointer.x, pointer.y, cursor);
            let shares = vec2(pointer.x - whole.left(), whole.bottom() - pointer.y) / whole.size();
            if plot.response.on_hover_text_at_pointer(self.describe(shares)).clicked() {
                let pause = vec![0.0; samples_from_ms(150)];
                model.play(&[excerpt(a, shares.x..shares.x), pause, excerpt(b, shares.y..shares.y)].concat());
            }
        }
    }

    fn matrix(&self, ui: &mut Ui, zoom: Zoom) -> PlotResponse<()> {
        let AlignmentPicture { a, b, .. } = &*self.picture;
        let (size, [red, green, blue]) =
            (vec2(length_of(a) as f32, length_of(b) as f32), AlignmentPicture::PATH_COLOUR);
        // The zoom is kept for as long as the same two things are on show.
        let plot = Plot::new((&a.title, &b.title, a.series.frames.len(), b.series.frames.len()))
            .show_axes(false)
            .show_grid(false)
            .show_background(false)
            .show_x(false)
            .show_y(false)
            .set_margin_fraction(Vec2::ZERO)
            .show(ui, |plot| {
                steer(plot, zoom);
                plot.image(PlotImage::new(
                    "Costs",
                    self.costs.id(),
                    PlotPoint::new(size.x / 2.0, size.y / 2.0),
                    size,
                ));
                for (colour, width) in [(Color32::WHITE, 5.5), (Color32::from_rgb(red, green, blue), 3.0)] {
                    // As a band, its upright steps would turn into ribbons.
                    let path = Line::new("Path", PlotPoints::Borrowed(&self.path)).allow_band(false);
                    plot.line(path.color(colour).width(width));
                }
            });
        let name = || format!("Cost matrix: {} against {}", a.title, b.title);
        plot.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name()));
        plot
    }

    /// Where these frames of A and of B lie on the screen.
    fn cells(&self, whole: Rect, of_a: &Range<usize>, of_b: &Range<usize>) -> Rect {
        let costs = &self.picture.alignment.costs;
        let cell = whole.size() / vec2(costs.len() as f32, -(costs.width() as f32));
        let corner = |i: usize, j: usize| whole.left_bottom() + vec2(i as f32, j as f32) * cell;
        Rect::from_two_pos(corner(of_a.start, of_b.start), corner(of_a.end, of_b.end))
    }

    fn turns(&self, ui: &Ui, matrix: Rect, whole: Rect) {
        let painter = ui.painter_at(matrix);
        for turn in &self.picture.turns {
            let cells = self.cells(whole, &turn.frames_a, &turn.frames_b);
            painter.rect_stroke(cells, 0.0, (1.5, Color32::WHITE), StrokeKind::Inside);
            let label =
                painter.layout_no_wrap(brief(&turn.word, 16), FontId::proportional(15.0), Color32::BLACK);
            painter.rect_filled(
                Rect::from_min_size(cells.min, label.size() + vec2(8.0, 0.0)),
                0.0,
                Color32::WHITE,
            );
            painter.galley(cells.min + vec2(4.0, 0.0), label, Color32::BLACK);
        }
    }

    fn costs_along_path(&self, ui: &Ui, area: Rect, whole: Rect) {
        let highest = self.path_costs.iter().flatten().fold(1.0, |highest, &cost| cost.max(highest));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, ui.visuals().window_fill);
        for (i, cost) in self.path_costs.iter().enumerate().filter_map(|(i, cost)| Some((i, (*cost)?))) {
            let top = area.bottom() - cost / highest * area.height();
            let bar =
                Rect::from_x_y_ranges(self.cells(whole, &(i..i + 1), &(0..1)).x_range(), top..=area.bottom());
            painter.rect_filled(bar, 0.0, style::bright_accent(ui));
        }
        let label = |at: Pos2, anchor, text: String| axes::tick_label(ui, at - vec2(7.0, 0.0), anchor, text);
        label(area.left_top(), Align2::RIGHT_TOP, format!("{highest:.1}"));
        label(area.left_bottom(), Align2::RIGHT_BOTTOM, "0".into());
        label(pos2(area.left() - 20.0, area.center().y), Align2::RIGHT_CENTER, "Cost along\nthe path".into());
    }

    /// The cell at these shares of the two sides.
    fn describe(&self, shares: Vec2) -> String {
        let AlignmentPicture { a, b, alignment, .. } = &*self.picture;
        let [(i, of_a), (j, of_b)] = [(a, shares.x), (b, shares.y)].map(|(side, share)| {
            let frame =
                ((share * side.series.frames.len() as f32) as usize).min(side.series.frames.len() - 1);
            let time = side.sound.as_ref().map(|_| format!(", {} ms", frame as f64 * side.unit().1));
            let kind = if side.is_model { "state" } else { "frame" };
            (frame, format!("{}: {kind} {frame}{}", visual(&side.title), time.unwrap_or_default()))
        });
        let so_far = match alignment.accumulated[i][j] {
            cost if cost.is_finite() => format!("{cost:.2} to get here"),
            _ => "no path may come here".into(),
        };
        let hint = if a.sound.is_some() { "\nClick to hear both." } else { "" };
        format!("{of_a}\n{of_b}\nCost {:.2}; {so_far}{hint}", alignment.costs[i][j])
    }
}

fn steer(plot: &mut PlotUi, zoom: Zoom) {
    let bounds = plot.plot_bounds();
    match zoom {
        Zoom::Stay => {}
        Zoom::By(factor) => plot.zoom_bounds(Vec2::splat(factor), bounds.center()),
        Zoom::Fit => plot.set_auto_bounds(true),
    }
    // While something has the focus, the arrows are its own, or move the focus.
    if plot.ctx().memory(|memory| memory.focused().is_none()) {
        let presses = |key| plot.ctx().input(|input| input.num_presses(key)) as f32;
        let steps = vec2(
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowUp) - presses(Key::ArrowDown),
        );
        if steps != Vec2::ZERO {
            plot.translate_bounds(steps * vec2(bounds.width() as f32, bounds.height() as f32) / 8.0);
        }
    }
}
