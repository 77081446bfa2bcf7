//! Two sides, their alignment, and what can be read off it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::file::CSV_HEADING;
use super::image::extremes;
use super::{Edge, Image, Side};
use crate::algorithms::dtw::{self, Alignment, Distance, Rule};
use crate::analysis::warp::warp;
use crate::error::AtPath;
use crate::front_end::audio::{self, Clip};
use crate::recognizer::methods::Metric;
use crate::{Error, Frames, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// Each cell shows the cost of the cheapest path to it, and not its own.
    pub accumulated: bool,
    pub edge: Edge,
}

/// A runs to the right and B upwards.
#[derive(Clone, Debug)]
pub struct AlignmentPicture {
    pub a: Side,
    pub b: Side,
    pub alignment: Alignment,
    /// For connected words, the takes or models that B is made of. Otherwise empty.
    pub turns: Vec<Turn>,
}

/// One of several connected words, and the frames of each side that it takes up.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub word: String,
    pub frames_a: Range<usize>,
    pub frames_b: Range<usize>,
}

impl AlignmentPicture {
    /// None where the rule allows no path. [`Side::usual_rule`] has costs that suit the sides.
    pub fn of(a: Side, b: Side, distance: Distance, rule: &Rule) -> Result<Option<Self>> {
        let alignment = match (&a.sound, &b.sound) {
            (None, None) => dtw::align(&a.series, &b.series, distance, rule)?,
            (Some((_, of_a)), Some((_, of_b))) if of_a == of_b => {
                let metric = Metric::new(distance, &[&a.series, &b.series]);
                let [a, b] = [&a, &b].map(|side| metric.prepare(&side.series, side.samples()));
                dtw::align(&a, &b, metric.distance, rule)?
            }
            (Some(_), Some(_)) => {
                return Err(Error::Invalid("the two sounds have different features".into()));
            }
            _ => return Err(Error::Invalid("sound cannot be aligned with a series of numbers".into())),
        };
        Ok(alignment.map(|alignment| Self { a, b, alignment, turns: Vec::new() }))
    }

    /// Like `of`, for numbers that may differ only past the seventh digit, as times do.
    pub fn of_numbers(
        sides: [(String, Frames<f64>); 2],
        distance: Distance,
        rule: &Rule,
    ) -> Result<Option<Self>> {
        let costs = distance.precise_costs(&sides[0].1, &sides[1].1)?;
        let [a, b] = sides.map(|(title, frames)| Side::of_numbers(title, frames.map(|value| value as f32)));
        let alignment = dtw::align_costs(costs, &a.series.weights, &b.series.weights, rule);
        Ok(alignment.map(|alignment| Self { a, b, alignment, turns: Vec::new() }))
    }

    pub fn cells(&self, look: Look) -> &Frames {
        if look.accumulated { &self.alignment.accumulated } else { &self.alignment.costs }
    }

    /// The cost at the dark end of the colour bar; the bright end is 0.
    pub fn highest_cost(&self, look: Look) -> f32 {
        extremes(self.cells(look)).1.max(1e-6)
    }

    /// Cheap cells are bright. Those that no path may visit, as outside a band, are greyed.
    pub fn cost_image(&self, look: Look) -> Image {
        let highest = self.highest_cost(look);
        let mut image = Image::heat_map(self.cells(look), colorous::VIRIDIS, |cost| 1.0 - cost / highest);
        for (i, row) in self.alignment.accumulated.rows().enumerate() {
            for j in (0..row.len()).filter(|&j| row[j].is_infinite()) {
                let pixel = &mut image.rgb[(row.len() - 1 - j) * image.width + i];
                *pixel = [70 + pixel[1] / 3; 3];
            }
        }
        image
    }

    /// The colours of costs from 0, at the bottom, to the highest.
    pub fn colour_bar() -> Image {
        Image::heat_map(&Frames::from_fn(1, 256, |_, at| at as f32), colorous::VIRIDIS, |at| 1.0 - at / 255.0)
    }

    pub fn colour_bar_title(look: Look) -> &'static str {
        if look.accumulated { "Cost of the cheapest path to the cell" } else { "Cost of pairing two frames" }
    }

    /// The path through the middles of its cells, in the axes' units.
    pub fn path_points(&self) -> impl Iterator<Item = [f64; 2]> {
        let (across, up) = (self.a.unit().1, self.b.unit().1);
        self.alignment.path.iter().map(move |&[i, j]| [(i as f64 + 0.5) * across, (j as f64 + 0.5) * up])
    }

    /// For each frame of A, the mean cost of the path's cells there; None where the path leaves it out.
    pub fn path_costs(&self) -> Vec<Option<f32>> {
        let Alignment { costs, path, .. } = &self.alignment;
        let mut means = vec![None; costs.len()];
        for cells in path.chunk_by(|a, b| a[0] == b[0]) {
            means[cells[0][0]] =
                Some(cells.iter().map(|&[i, j]| costs[i][j]).sum::<f32>() / cells.len() as f32);
        }
        means
    }

    /// The frames of A in which this alignment gains most on a rival's of the same A.
    pub fn deciding_stretch(&self, rival: &Self) -> Range<usize> {
        const LEFT_OUT: f32 = 1.0;
        let costs = self.path_costs().into_iter().zip(rival.path_costs()).zip(&self.a.series.weights);
        let gains: Vec<f32> = costs
            .map(|((own, rival), weight)| weight * (rival.unwrap_or(LEFT_OUT) - own.unwrap_or(LEFT_OUT)))
            .collect();
        let mean = (gains.iter().sum::<f32>() / gains.len() as f32).max(0.0);
        let (mut best, mut start, mut sum) = ((0.0, 0..0), 0, 0.0);
        for (at, gain) in gains.into_iter().enumerate() {
            sum += gain - mean;
            if sum <= 0.0 {
                (start, sum) = (at + 1, 0.0);
            } else if sum > best.0 {
                best = (sum, start..at + 1);
            }
        }
        best.1
    }

    /// A with the timing of B.
    pub fn warped(&self) -> Vec<f32> {
        warp(self.a.samples(), &self.alignment.path)
    }

    /// The warped A on the left and B on the right, equally loud.
    pub fn in_stereo(&self) -> Clip {
        Clip([&self.warped(), self.b.samples()].map(|side| {
            let gain = 0.5 / audio::peak(side).max(1e-4);
            side.iter().map(|sample| sample * gain).collect()
        }))
    }

    /// A row for each cell. It holds numbers only, so no word's name can become a formula.
    fn write_csv(&self, mut csv: impl Write) -> io::Result<()> {
        let Alignment { costs, accumulated, path, .. } = &self.alignment;
        writeln!(csv, "{CSV_HEADING}")?;
        for (i, j) in (0..costs.len()).flat_map(|i| (0..costs.width()).map(move |j| (i, j))) {
            let so_far = Some(accumulated[i][j]).filter(|cost| cost.is_finite()).map(|cost| cost.to_string());
            let on_path = u8::from(path.binary_search(&[i, j]).is_ok());
            writeln!(csv, "{i},{j},{},{},{on_path}", costs[i][j], so_far.unwrap_or_default())?;
        }
        csv.flush()
    }

    /// As PNG, SVG or CSV, as the path's ending says.
    pub fn save(&self, look: Look, path: &Path) -> Result<()> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv")) {
            return File::create(path).and_then(|file| self.write_csv(BufWriter::new(file))).at(path);
        }
        super::save(&self.to_svg(look), path)
    }
}
