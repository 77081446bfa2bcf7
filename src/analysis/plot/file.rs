//! Saving a figure, and telling our own figures from other files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use resvg::{tiny_skia, usvg};

use crate::error::AtPath;
use crate::{Error, Result};

const PNG_SCALE: f32 = 2.0;
const LARGEST_PNG_SIDE: f32 = 6000.0;
/// Stands near the start of each picture.
pub const SIGNATURE: &str = "Drawn by warpword";
pub const CSV_HEADING: &str = "frame_a,frame_b,cost,accumulated_cost,on_path";
const SIGNED_BYTES: u64 = 512;

/// Whether the file is a figure that warpword wrote.
pub fn is_ours(path: &Path) -> bool {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(SIGNED_BYTES).read_to_end(&mut head)).ok();
    head.starts_with(CSV_HEADING.as_bytes()) || String::from_utf8_lossy(&head).contains(SIGNATURE)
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
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    // The picture is opaque, so its premultiplied pixels are plain ones.
    let signed = encoder.add_text_chunk("Comment".into(), SIGNATURE.into());
    let written = signed.and_then(|()| encoder.write_header()?.write_image_data(pixels.data()));
    written.expect("writing to memory cannot fail");
    Ok(png)
}
