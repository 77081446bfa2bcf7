//! Short series of numbers as the textbooks draw them: a table that is filled, then walked back through.

use eframe::egui::{
    Align2, Button, Color32, FontId, Pos2, Rect, Role, Sense, Slider, StrokeKind, Ui, WidgetInfo, vec2,
};

use crate::analysis::plot::{AlignmentPicture, Side};
use crate::gui::style;

const LONGEST_SERIES: usize = 20;
const LARGEST_CELL: f32 = 96.0;

#[derive(Default)]
pub struct Table {
    /// How many cells are filled, and beyond that how many of the path are found. None is the end.
    step: Option<usize>,
}

impl Table {
    pub fn fits(picture: &AlignmentPicture) -> bool {
        [&picture.a, &picture.b].iter().all(|side| {
            side.sound.is_none()
                && side.series.frames.len() <= LONGEST_SERIES
                && side.series.frames.width() == 1
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, picture: &AlignmentPicture) {
        let (costs, path) = (&picture.alignment.costs, &picture.alignment.path);
        let cells = costs.len() * costs.width();
        let (last, mut step) = (cells + path.len(), self.step.unwrap_or(usize::MAX));
        step = step.min(last);
        ui.horizontal(|ui| {
            for (text, target) in
                [("Start", 1), ("Back", step.max(2) - 1), ("Next", last.min(step + 1)), ("End", last)]
            {
                if ui.add_enabled(target != step, Button::new(text)).clicked() {
                    step = target;
                }
            }
            ui.spacing_mut().slider_width = (ui.available_width() - 8.0).min(400.0);
            let slider = ui.add(Slider::new(&mut step, 1..=last).show_value(false));
            slider.widget_info(|| WidgetInfo::slider(true, step as f64, "Step"));
        });
        self.step = Some(step).filter(|&step| step < last);
        let found = &path[last - step.max(cells)..];
        let current = found.first().copied().unwrap_or([(step - 1) % costs.len(), (step - 1) / costs.len()]);
        ui.label(account(picture, current, found.len()));
        grid(ui, picture, step, found, current);
    }
}

fn rounded(value: f32) -> String {
    if value.is_finite() { ((f64::from(value) * 100.0).round() / 100.0).to_string() } else { "∞".into() }
}

fn value_of(side: &Side, frame: usize) -> String {
    rounded(side.series.frames[frame][0])
}

/// What happens at this step, in words.
fn account(picture: &AlignmentPicture, [i, j]: [usize; 2], found: usize) -> String {
    let AlignmentPicture { a, b, alignment, .. } = picture;
    let total = alignment.accumulated[i][j];
    let pairing = format!(
        "Pairing {} with {} costs {}.",
        value_of(a, i),
        value_of(b, j),
        rounded(alignment.costs[i][j])
    );
    match alignment.predecessor([i, j]) {
        _ if found == alignment.path.len() => {
            format!("The cheapest path costs {}.", rounded(alignment.total_cost))
        }
        _ if found > 0 => {
            "Backtracking: from the end, each cell leads to the one that it was reached from.".into()
        }
        Some([from_i, from_j]) => {
            let before = alignment.accumulated[from_i][from_j];
            format!(
                "{pairing} The cheapest way here: {} + {} = {}.",
                rounded(before),
                rounded(total - before),
                rounded(total)
            )
        }
        None if total.is_finite() => format!("{pairing} A path begins here."),
        None => format!("{pairing} No path may come here."),
    }
}

/// A runs to the right and B upwards; the rows are filled from the bottom.
fn grid(ui: &mut Ui, picture: &AlignmentPicture, filled: usize, found: &[[usize; 2]], current: [usize; 2]) {
    let AlignmentPicture { a, b, alignment, .. } = picture;
    let (columns, rows) = (alignment.costs.len(), alignment.costs.width());
    let count = vec2(columns as f32 + 1.0, rows as f32 + 1.0);
    let side = (ui.available_size() / count).min_elem().min(LARGEST_CELL);
    let (all, response) = ui.allocate_exact_size(count * side, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Table of accumulated costs"));
    let middle = |i: f32, j: f32| all.left_bottom() + vec2(i + 1.5, -j - 1.5) * side;
    let middle_of = |[i, j]: [usize; 2]| middle(i as f32, j as f32);
    let square = |at: Pos2| Rect::from_center_size(at, vec2(side - 3.0, side - 3.0));
    let (painter, visuals, accent) = (ui.painter(), ui.visuals(), style::bright_accent(ui));
    let write = |at: Pos2, size: f32, text: String, colour: Color32| {
        painter.text(at, Align2::CENTER_CENTER, text, FontId::proportional((size * side).round()), colour);
    };
    (0..columns).for_each(|i| write(middle(i as f32, -1.0), 0.36, value_of(a, i), accent));
    (0..rows).for_each(|j| write(middle(-1.0, j as f32), 0.36, value_of(b, j), accent));
    write(middle(-1.0, -1.0), 0.24, "B / A".into(), visuals.weak_text_color());
    for (number, cell @ [i, j]) in (0..rows).flat_map(|j| (0..columns).map(move |i| [i, j])).enumerate() {
        let fill = if found.contains(&cell) { visuals.selection.bg_fill } else { visuals.window_fill };
        painter.rect_filled(square(middle_of(cell)), 4.0, fill);
        write(
            middle_of(cell) + vec2(-0.28, -0.32) * side,
            0.2,
            rounded(alignment.costs[i][j]),
            visuals.weak_text_color(),
        );
        if number < filled {
            write(middle_of(cell), 0.33, rounded(alignment.accumulated[i][j]), visuals.text_color());
        }
    }
    if found.len() < alignment.path.len() {
        painter.rect_stroke(square(middle_of(current)), 4.0, (2.5, accent), StrokeKind::Inside);
        if let Some(before) = alignment.predecessor(current) {
            painter.rect_stroke(
                square(middle_of(before)),
                4.0,
                (2.5, visuals.warn_fg_color),
                StrokeKind::Inside,
            );
        }
    }
}
