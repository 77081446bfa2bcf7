//! The few SVG elements that our figures need.

use std::fmt::Write;

use base64::Engine;

use super::Image;
use super::file::SIGNATURE;

pub const INK: &str = "#1d2129";
const FONTS: &str = "'Noto Sans', 'DejaVu Sans', 'Segoe UI', Helvetica, Arial, sans-serif";

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    fn attributes(&self) -> String {
        format!(r#"x="{}" y="{}" width="{}" height="{}""#, self.x, self.y, self.width, self.height)
    }
}

pub struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        let mut svg = Self(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="13" fill="{INK}"><!-- {SIGNATURE} -->"#
        ));
        svg.rectangle(Area { x: 0.0, y: 0.0, width, height }, "white");
        svg
    }

    fn element(&mut self, element: std::fmt::Arguments) {
        write!(self.0, "\n{element}").expect("writing to memory cannot fail");
    }

    pub fn rectangle(&mut self, area: Area, fill: &str) {
        self.element(format_args!(r#"<rect {} fill="{fill}"/>"#, area.attributes()));
    }

    /// `style` holds further attributes. Turned text reads upwards.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, turned: bool, style: &str, text: &str) {
        let turn = if turned { " rotate(-90)" } else { "" };
        // XML has no way to write most control characters.
        let text = text
            .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
        self.element(format_args!(
            r#"<text transform="translate({x:.1} {y:.1}){turn}" y="4.5" text-anchor="{anchor}" {style}>{}</text>"#,
            html_escape::encode_text(&text)
        ));
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = [f64; 2]>, colour: &str, width: f64) {
        let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        self.element(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round" stroke-linecap="round"/>"#,
            points.join(" ")
        ));
    }

    pub fn image(&mut self, area: Area, image: &Image) {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, image.width as u32, image.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(image.rgb.as_flattened()));
        written.expect("the image is not empty");
        self.element(format_args!(
            r#"<image {} preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            area.attributes(),
            base64::engine::general_purpose::STANDARD.encode(png)
        ));
    }

    pub fn finish(self) -> String {
        self.0 + "\n</svg>\n"
    }
}
