//! What is to be drawn, and drawing it. This runs off the window's thread.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::Context;

use super::heat_map::HeatMap;
use super::options::Shape;
use crate::algorithms::dtw::{Distance, Rule, StepPattern, Window};
use crate::analysis::plot::{AlignmentPicture, Look, Side};
use crate::gui::model::{Entry, Sound};
use crate::store::series_file;
use crate::{Features, Method};

#[derive(Clone, PartialEq)]
pub enum Subject {
    /// With the rank of a candidate.
    Result(Arc<Entry>, usize),
    Sounds([Sound; 2]),
    Numbers([String; 2]),
}

/// A way to align that is tried here, and that the recognizer knows nothing of.
#[derive(Clone, Copy, PartialEq)]
pub struct Experiment {
    pub step: &'static StepPattern,
    pub window: Window,
    pub band_frames: Option<usize>,
    pub open_ends: bool,
    pub distance: Distance,
    pub features: Features,
}

impl Experiment {
    pub fn like(&Method { step, window, band_frames, distance, features, .. }: &Method) -> Self {
        Self { step, window, band_frames, open_ends: true, distance, features }
    }

    fn align(self, a: &Side, b: &Side) -> Result<AlignmentPicture, String> {
        let Self { step, window, band_frames, open_ends, distance, features } = self;
        let (a, b) = (a.with_features(features), b.with_features(features));
        let usual = a.usual_rule(distance);
        let rule =
            Rule { step, window, band_frames, open_ends: usual.open_ends.filter(|_| open_ends), ..usual };
        let (frames_a, frames_b) = (a.series.frames.len(), b.series.frames.len());
        AlignmentPicture::of(a, b, distance, &rule).map_err(|error| error.to_string())?.ok_or_else(|| {
            format!(
                "There is no path: {step} cannot align {frames_a} frames with {frames_b} inside this window."
            )
        })
    }
}

#[derive(Clone, PartialEq)]
pub struct Request {
    pub subject: Subject,
    pub experiment: Experiment,
    pub look: Look,
    pub with_rival: bool,
}

pub struct Drawing {
    pub main: HeatMap,
    /// With the frames of A in which the main one gains most on it.
    pub rival: Option<(HeatMap, Range<usize>)>,
    is_as_scored: bool,
}

impl Request {
    pub fn draw(&self, ctx: &Context) -> Result<Drawing, String> {
        let mut is_as_scored = false;
        let (main, rival) = match &self.subject {
            Subject::Result(entry, rank) => {
                is_as_scored = self.experiment == Experiment::like(&entry.method);
                let picture = |rank| self.of_candidate(entry, rank, is_as_scored);
                match self.with_rival {
                    true => (picture(0)?, Some(picture((*rank).max(1))?)),
                    false => (picture(*rank)?, None),
                }
            }
            Subject::Sounds(sounds) => {
                let [a, b] = sounds
                    .each_ref()
                    .map(|sound| Side::of_sound(&sound.title, &sound.samples, self.experiment.features));
                (self.experiment.align(&a, &b)?, None)
            }
            Subject::Numbers([a, b]) => (self.experiment.align(&numbers("A", a)?, &numbers("B", b)?)?, None),
        };
        let rival = rival.map(|rival| {
            let stretch = main.deciding_stretch(&rival);
            (HeatMap::new(ctx, rival, self.look), stretch)
        });
        Ok(Drawing { main: HeatMap::new(ctx, main, self.look), rival, is_as_scored })
    }

    fn of_candidate(&self, entry: &Entry, rank: usize, as_scored: bool) -> Result<AlignmentPicture, String> {
        let candidate = entry.recognition.candidates.get(rank).ok_or("Nothing was matched.")?;
        let picture = AlignmentPicture::of_candidate(&entry.recognition, candidate);
        let mut picture =
            picture.map_err(|error| format!("The take may have been deleted since. ({error})"))?;
        picture.a.title.clone_from(&entry.title);
        if as_scored { Ok(picture) } else { self.experiment.align(&picture.a, &picture.b) }
    }
}

fn numbers(name: &str, text: &str) -> Result<Side, String> {
    let row = series_file::parse(text).map_err(|error| format!("Series {name}: {error}"))?;
    Ok(Side::of_numbers(name, row.with_a_frame_for_each_number().frames.map(|value| value as f32)))
}

impl Drawing {
    pub fn caption(&self, shape: Shape) -> String {
        let picture = &self.main.picture;
        let explanation = match (shape, &self.rival) {
            (Shape::Joined, _) => {
                "Each line joins two moments that the path pairs; the brighter, the more alike."
            }
            (_, Some(_)) => "The winner is on the left. The marked stretch did most to decide between them.",
            _ if picture.b.is_model => {
                "Bright cells are where a state expects that sound. The line is the likeliest path."
            }
            _ if self.main.look.accumulated => {
                "Bright cells are cheap to reach. The line is the cheapest way through."
            }
            _ => "Bright cells pair sounds that are alike. The line is the cheapest way through.",
        };
        let scored = if self.is_as_scored { ", as scored" } else { "" };
        format!("{explanation} Cost: {:.2} a frame{scored}.", picture.alignment.distance)
    }
}
