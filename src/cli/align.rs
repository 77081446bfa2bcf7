//! `align`: two whole files, frame by frame.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Method;
use crate::algorithms::dtw::{Alignment, Distance, End, Rule, Window};
use crate::algorithms::text::counted;
use crate::analysis::plot::{AlignmentPicture, Look, NUMBER_RULE, Side};
use crate::front_end::HOP_SAMPLES;
use crate::store::audio_file::AudioReader;
use crate::store::series_file::{self, Table};
use crate::store::text_file::text_in;
use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::choices;
use super::context::{Context, note};
use super::plot_file::Replace;
use super::report::columns;

/// More than a person reads; `--plot` writes any number of cells as CSV.
const MOST_TABLE_CELLS: usize = 200 * 200;

const WIDEST_FRAME: usize = 100_000;
const LARGEST_FILE_BYTES: u64 = 128 << 20;

#[derive(Args)]
pub struct Align {
    pub a: PathBuf,
    pub b: PathBuf,
    /// The cost of pairing two frames [default: cosine for sound, euclidean for numbers]
    #[arg(long, value_parser = choices::distance(), value_name = "NAME")]
    pub distance: Option<Distance>,
    /// Let B begin anywhere in A
    #[arg(long)]
    pub open_begin: bool,
    /// Let B end anywhere in A
    #[arg(long)]
    pub open_end: bool,
    /// Both
    #[arg(long)]
    pub open_ends: bool,
    /// Print the accumulated costs, with a row for each frame of B and a column for each of A
    #[arg(long)]
    pub table: bool,
    /// Draw the cost matrix and the path into this .png or .svg file, or list its cells in a .csv
    #[arg(long, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Draw the accumulated costs
    #[arg(long, requires = "plot")]
    pub accumulated: bool,
    #[command(flatten)]
    replace: Replace,
}

impl Align {
    fn rule(&self, &Method { step, window, band_frames, .. }: &Method, usual: Rule) -> Rule {
        let (open_ends, pinned) = match (self.open_begin || self.open_ends, self.open_end || self.open_ends) {
            (true, true) => (usual.open_ends, None),
            (true, false) => (usual.open_ends, Some(End::Last)),
            (false, true) => (usual.open_ends, Some(End::First)),
            (false, false) => (None, None),
        };
        Rule { step, window, band_frames, open_ends, pinned, ..usual }
    }
}

pub fn run(context: &Context, args: &Align) -> Result<()> {
    if !context.method.warps_by_rule() {
        bail!("align compares two files by DTW; `recognize --plot` draws models and connected words");
    }
    let files = [args.a.clone(), args.b.clone()];
    args.replace.check(args.plot.as_deref(), &files)?;
    let [a, b] = as_series([Input::read(&args.a)?, Input::read(&args.b)?]);
    let (frames_a, frames_b) = (a.frame_count(), b.frame_count());
    // Before the features are made, which takes a while.
    Alignment::check_size(frames_a, frames_b)?;
    if args.table && frames_a.saturating_mul(frames_b) > MOST_TABLE_CELLS {
        bail!("a table of {frames_a} by {frames_b} is past the limit of 40,000 cells; try --plot cells.csv");
    }
    let [title_a, title_b] =
        files.each_ref().map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let (picture, rule, read) = match (a, b) {
        (Input::Numbers(a), Input::Numbers(b)) => {
            let read = [Read::of(&args.a, &a), Read::of(&args.b, &b)];
            read.iter().try_for_each(Read::check)?;
            let (distance, rule) =
                (args.distance.unwrap_or(Distance::Euclidean), args.rule(&context.method, NUMBER_RULE));
            (
                AlignmentPicture::of_numbers([(title_a, a.frames), (title_b, b.frames)], distance, &rule)?,
                rule,
                read.into(),
            )
        }
        (Input::Sound(a), Input::Sound(b)) => {
            let [a, b] = [(title_a, a), (title_b, b)]
                .map(|(title, samples)| Side::of_sound(title, &samples, context.method.features));
            let distance = args.distance.unwrap_or(Distance::Cosine);
            let rule = args.rule(&context.method, a.usual_rule(distance));
            (AlignmentPicture::of(a, b, distance, &rule)?, rule, Vec::new())
        }
        _ => bail!("sound cannot be aligned with a series of numbers"),
    };
    read.iter().for_each(note);
    let Some(picture) = picture else {
        let is_confined = rule.band_frames.is_some() || rule.window == Window::Itakura;
        let inside = if is_confined { " inside this window" } else { "" };
        let text = format!(
            "There is no path: {} cannot align {frames_a} frames with {frames_b}{inside}.",
            rule.step
        );
        if args.plot.is_some() {
            context.fail("no picture was drawn, since there is no path");
        }
        return context.print(json!({"distance": null, "path": []}), text);
    };

    if let Some(path) = &args.plot {
        picture.save(Look { accumulated: args.accumulated, ..Look::default() }, path)?;
    }
    let Alignment { total_cost, distance, path, accumulated, .. } = &picture.alignment;
    let row = |j: usize| accumulated.rows().map(|column| column[j]).collect();
    let table: Option<Vec<Vec<f32>>> = args.table.then(|| (0..frames_b).map(row).collect());
    let mut text = table.as_deref().map(|table| table_text(table, path)).unwrap_or_default();
    let cells = path.len();
    text.push(format!(
        "Distance {total_cost} ({distance:.4} a frame), along {cells} of {frames_a} by {frames_b} cells."
    ));
    context
        .print_lines(Line { distance: *total_cost, normalized_distance: *distance, path, table, read }, text)
}

#[derive(serde::Serialize)]
struct Line<'a> {
    distance: f32,
    normalized_distance: f32,
    path: &'a [[usize; 2]],
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Vec<Vec<f32>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    read: Vec<Read>,
}

/// What was found in a file of numbers.
#[derive(serde::Serialize)]
struct Read {
    file: String,
    frames: usize,
    numbers: usize,
    lines_passed_over: usize,
}

impl Read {
    fn of(path: &Path, Table { frames, passed_over }: &Table) -> Self {
        let file = path.display().to_string();
        Self { file, frames: frames.len(), numbers: frames.width(), lines_passed_over: *passed_over }
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.numbers <= WIDEST_FRAME,
            "{}: a frame is longer than the limit of {WIDEST_FRAME} numbers",
            self.file
        );
        Ok(())
    }
}

impl fmt::Display for Read {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: read {} of {}",
            self.file,
            counted(self.frames, "frame"),
            counted(self.numbers, "number")
        )?;
        match self.lines_passed_over {
            0 => Ok(()),
            lines => write!(f, ", passing over {} of headings, comments or nothing", counted(lines, "line")),
        }
    }
}

/// A star marks the path, and a dash the cells that no path reaches.
fn table_text(table: &[Vec<f32>], path: &[[usize; 2]]) -> Vec<String> {
    let cell = |i: usize, j: usize| {
        let cost = (f64::from(table[j][i]) * 1000.0).round() / 1000.0;
        let mark = if path.contains(&[i, j]) { "*" } else { "" };
        if cost.is_finite() { format!("{mark}{cost}") } else { format!("{mark}-") }
    };
    let rows: Vec<Vec<String>> =
        (0..table.len()).map(|j| (0..table[j].len()).map(|i| cell(i, j)).collect()).collect();
    columns(&rows)
}

enum Input {
    Numbers(Table),
    Sound(Vec<f32>),
}

impl Input {
    fn read(path: &Path) -> Result<Self> {
        let name = || path.display().to_string();
        let bytes = crate::store::files::read(path, LARGEST_FILE_BYTES).with_context(name)?;
        if let Some(text) = text_in(&bytes) {
            return Ok(Self::Numbers(series_file::parse(&text).with_context(name)?));
        }
        Ok(Self::Sound(AudioReader::from_bytes(path, bytes)?.read_all()?))
    }

    fn frame_count(&self) -> usize {
        match self {
            Self::Numbers(table) => table.frames.len(),
            Self::Sound(samples) => samples.len() / HOP_SAMPLES,
        }
    }
}

/// A file of one line is a series of single numbers, unless the other has several frames of just that many.
fn as_series(inputs: [Input; 2]) -> [Input; 2] {
    let is_table_of = |input: &Input, width| matches!(input, Input::Numbers(table) if table.frames.len() > 1 && table.frames.width() == width);
    let is_a_frame = [0, 1].map(|own| matches!(&inputs[own], Input::Numbers(table) if is_table_of(&inputs[1 - own], table.frames.width())));
    let mut is_a_frame = is_a_frame.into_iter();
    inputs.map(|input| match (input, is_a_frame.next()) {
        (Input::Numbers(table), Some(false)) if table.frames.len() == 1 => {
            Input::Numbers(table.with_a_frame_for_each_number())
        }
        (input, _) => input,
    })
}
