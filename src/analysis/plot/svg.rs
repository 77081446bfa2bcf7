//! The few SVG elements that our figures need, and saving a figure as SVG or PNG.

use std::fmt::Write;
use std::path::Path;

use base64::Engine;
use resvg::{tiny_skia, usvg};

use super::Image;
use crate::error::AtPath;
use crate::{Error, Result};

pub const INK: &str = "#1d2129";
const FONTS: &str = "'Noto Sans', 'DejaVu Sans', 'Segoe UI', Helvetica, Arial, sans-serif";
const PNG_SCALE: f32 = 2.0;
const LARGEST_PNG_SIDE: f32 = 6000.0;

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
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" font-size="13" fill="{INK}">"#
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

/// Writes one of this module's figures as SVG or PNG, as the path's ending says.
pub fn save(svg: &str, path: &Path) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ending == "svg" {
        std::fs::write(path, svg).at(path)
    } else if ending == "png" {
        std::fs::write(path, png_from_svg(svg)?).at(path)
    } else {
        Err(Error::Invalid(format!("{}: a picture's name must end in .png or .svg", path.display())))
    }
}

fn png_from_svg(svg: &str) -> Result<Vec<u8>> {
    let fonts = usvg::FontdbResolver::system();
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| Error::Invalid(format!("the picture cannot be drawn: {error}")))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PNG_SCALE.min(LARGEST_PNG_SIDE / width.max(height));
    let mut pixels = tiny_skia::Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32)
        .expect("an SVG's size is above 0");
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels.encode_png().expect("writing to memory cannot fail"))
}
