//! An alignment laid out as a figure for a file.

use super::svg::{Area, INK, Svg};
use super::{AlignmentPicture, Look, Turn, ticks};

const MATRIX: Area = Area { x: 180.0, y: 56.0, width: 600.0, height: 480.0 };
const STRIP: f64 = 96.0;
const GAP: f64 = 8.0;
const TICK: f64 = 5.0;

impl AlignmentPicture {
    /// The colour of the warping path, which the heat map does not hold.
    pub const PATH_COLOUR: [u8; 3] = [255, 64, 96];

    pub fn to_svg(&self, look: Look) -> String {
        let below = Area { y: MATRIX.bottom() + GAP, height: STRIP, ..MATRIX };
        let beside = Area { x: MATRIX.x - GAP - STRIP, width: STRIP, ..MATRIX };
        let bar = Area { x: MATRIX.right() + 20.0, width: 16.0, ..MATRIX };
        let mut svg = Svg::new(bar.right() + 90.0, below.bottom() + 64.0);
        svg.image(MATRIX, &self.cost_image(look));
        svg.image(below, &self.a.strip(look.edge));
        svg.image(beside, &self.b.strip(look.edge).upright());
        svg.image(bar, &Self::colour_bar());

        let (costs, (unit_a, step_a), (unit_b, step_b)) =
            (&self.alignment.costs, self.a.unit(), self.b.unit());
        let (across, up) = (costs.len() as f64 * step_a, costs.width() as f64 * step_b);
        let x_of = |value: f64| MATRIX.x + value / across * MATRIX.width;
        let y_of = |share: f64| MATRIX.bottom() - share * MATRIX.height;
        let [red, green, blue] = Self::PATH_COLOUR;
        for (colour, width) in [("white", 5.0), (format!("rgb({red},{green},{blue})").as_str(), 2.5)] {
            svg.line(self.path_points().map(|[a, b]| [x_of(a), y_of(b / up)]), colour, width);
        }

        for Turn { word, frames_a, frames_b } in &self.turns {
            let [left, right] = [frames_a.start, frames_a.end].map(|at| x_of(at as f64 * step_a));
            let [low, high] = [frames_b.start, frames_b.end].map(|at| y_of(at as f64 * step_b / up));
            svg.line([[left, low], [right, low], [right, high], [left, high], [left, low]], "white", 1.5);
            svg.line([[beside.x, high], [beside.right(), high]], "white", 1.5);
            let style = format!(
                r#"font-weight="bold" font-size="16" fill="white" stroke="{INK}" stroke-width="3" paint-order="stroke""#
            );
            svg.text([left + 6.0, high + 13.0], "start", false, &style, word);
        }

        // Frames of a series of numbers are counted, so their ticks stand in the cells' middles.
        let frame_ticks = |length: f64, step: f64| {
            let middle = if step == 1.0 { 0.5 } else { 0.0 };
            let marks = ticks(length, 8.min((length / step) as usize))
                .map(move |(value, label)| (value + middle, label));
            marks.filter(move |mark| mark.0 <= length)
        };
        for (value, label) in frame_ticks(across, step_a) {
            svg.line([[x_of(value), below.bottom()], [x_of(value), below.bottom() + TICK]], INK, 1.0);
            svg.text([x_of(value), below.bottom() + 16.0], "middle", false, "", &label);
        }
        for (value, label) in frame_ticks(up, step_b) {
            svg.line([[beside.x - TICK, y_of(value / up)], [beside.x, y_of(value / up)]], INK, 1.0);
            svg.text([beside.x - 9.0, y_of(value / up)], "end", false, "", &label);
        }
        let highest = f64::from(self.highest_cost(look));
        for (value, label) in ticks(highest, 6) {
            svg.line(
                [[bar.right(), y_of(value / highest)], [bar.right() + TICK, y_of(value / highest)]],
                INK,
                1.0,
            );
            svg.text([bar.right() + 9.0, y_of(value / highest)], "start", false, "", &label);
        }

        let (middle_x, middle_y) = (x_of(across / 2.0), y_of(0.5));
        let title =
            format!("Path cost {:.2}, or {:.3} a frame", self.alignment.total_cost, self.alignment.distance);
        svg.text([middle_x, 28.0], "middle", false, r#"font-size="17""#, &title);
        svg.text(
            [middle_x, below.bottom() + 42.0],
            "middle",
            false,
            "",
            &format!("{} ({unit_a})", self.a.title),
        );
        svg.text([18.0, middle_y], "middle", true, "", &format!("{} ({unit_b})", self.b.title));
        svg.text([bar.right() + 68.0, middle_y], "middle", true, "", Self::colour_bar_title(look));
        svg.finish()
    }
}
