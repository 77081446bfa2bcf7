//! What a picture of an alignment holds, for the window and for files alike.

mod candidate;
mod confusion;
mod figure;
mod file;
mod image;
mod picture;
mod side;
mod svg;

pub use self::confusion::{cell_colour, confusion_svg};
pub use self::file::{is_ours, save};
pub use self::image::Image;
pub use self::picture::{AlignmentPicture, Look, Turn};
pub use self::side::{Edge, NUMBER_RULE, Side};

/// Round values from 0 to `highest`, at most about `most` of them, and their labels.
pub fn ticks(highest: f64, most: usize) -> impl Iterator<Item = (f64, String)> {
    let rough = highest / most.max(1) as f64;
    let decade = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * decade)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    (0..=(highest / step + 1e-9) as usize)
        .map(move |at| at as f64 * step)
        .map(move |value| (value, format!("{value:.decimals$}")))
}
