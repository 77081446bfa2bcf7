//! A confusion matrix as a figure.

use super::svg::{Area, Svg};
use crate::analysis::evaluate::Confusion;

const CELL: f64 = 30.0;
const LONGEST_LABEL_CHARACTERS: usize = 24;

/// Right answers are blue and mistakes red, each the darker the greater its share of the row.
/// With the colour comes whether it is dark.
pub fn cell_colour(confusion: &Confusion, row: usize, column: usize) -> ([u8; 3], bool) {
    let (said, counts) = (&confusion.said[row], &confusion.counts[row]);
    let right_answer = confusion.heard.iter().flatten().find(|word| *word == said);
    let colours =
        if confusion.heard[column].as_ref() == right_answer { colorous::BLUES } else { colorous::REDS };
    let shade = 0.25 + 0.65 * counts[column] as f64 / counts.iter().sum::<usize>() as f64;
    (colours.eval_continuous(shade).into_array(), shade > 0.55)
}

pub fn confusion_svg(confusion: &Confusion) -> String {
    let shortened = |label: &str| label.chars().take(LONGEST_LABEL_CHARACTERS).collect::<String>();
    let said: Vec<String> = confusion.said.iter().map(|label| shortened(label)).collect();
    let heard: Vec<String> =
        confusion.heard.iter().map(|word| shortened(word.as_deref().unwrap_or("(rejected)"))).collect();
    let margin = |labels: &[String]| {
        50.0 + 9.0 * labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as f64
    };
    let grid = Area {
        x: margin(&said),
        y: margin(&heard),
        width: CELL * heard.len() as f64,
        height: CELL * said.len() as f64,
    };
    let mut svg = Svg::new(grid.right() + 24.0, grid.bottom() + 24.0);
    svg.rectangle(grid, "#f3f4f6");
    svg.text([grid.x + grid.width / 2.0, 18.0], "middle", false, r#"font-weight="bold""#, "Heard as");
    svg.text([18.0, grid.y + grid.height / 2.0], "middle", true, r#"font-weight="bold""#, "Said");
    for (column, label) in heard.iter().enumerate() {
        svg.text([grid.x + (column as f64 + 0.5) * CELL, grid.y - 8.0], "start", true, "", label);
    }
    for (row, counts) in confusion.counts.iter().enumerate() {
        let y = grid.y + row as f64 * CELL;
        svg.text([grid.x - 8.0, y + CELL / 2.0], "end", false, "", &said[row]);
        for (column, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let x = grid.x + column as f64 * CELL;
            let ([red, green, blue], is_dark) = cell_colour(confusion, row, column);
            svg.rectangle(Area { x, y, width: CELL, height: CELL }, &format!("rgb({red},{green},{blue})"));
            let style = if is_dark { r#"fill="white""# } else { "" };
            svg.text([x + CELL / 2.0, y + CELL / 2.0], "middle", false, style, &count.to_string());
        }
    }
    svg.finish()
}
