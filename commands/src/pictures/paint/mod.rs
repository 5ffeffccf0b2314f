//! Paints a scene, and encodes it as a PNG file.
//!
//! `tiny_skia` only works out how much of each pixel a shape covers. The colours go on a canvas of
//! numbered colours, which becomes a PNG with a palette: a quarter of the bytes to compress.

mod canvas;
mod figures;
mod glyphs;
mod palette;
mod stamp;
#[cfg(test)]
mod tests;

use std::io::Write;

use self::canvas::Canvas;
use self::figures::{Style, Traced};
use self::palette::Palette;
use super::scene::{Colour, Scene, Shape, WIDTH};

/// Pixels to a unit of the scene: enough to stay sharp on a dense screen.
const DENSITY: f32 = 1.25;
/// Higher levels take much longer, and save little.
const DEFLATE_LEVEL: u8 = 2;

/// The scene as a PNG file.
pub(super) fn png(scene: &Scene) -> Option<Vec<u8>> {
    encode(&painted(scene)?)
}

fn painted(scene: &Scene) -> Option<Canvas> {
    let (width, height) = ((WIDTH * DENSITY) as u32, (scene.height * DENSITY) as u32);
    let mut canvas = Canvas::new(width, height, Colour::BACKGROUND)?;
    for shape in &scene.shapes {
        draw(&mut canvas, shape);
    }
    Some(canvas)
}

fn draw(canvas: &mut Canvas, shape: &Shape) {
    let (figure, style, colour) = match *shape {
        Shape::Fill { figure, colour } => (figure, Style::Filled, colour),
        Shape::Stroke { figure, colour, width, dashed } => {
            (figure, if dashed { Style::Dashed(width) } else { Style::Stroked(width) }, colour)
        }
        Shape::Text { ref text, area, font, colour } => {
            return glyphs::write(&mut canvas.brush(colour), text, area, font);
        }
    };
    if let Some(traced) = Traced::new(figure, style, canvas.bounds()) {
        let mut brush = canvas.brush(colour);
        traced.patches().for_each(|patch| brush.paint(patch));
    }
}

fn encode(canvas: &Canvas) -> Option<Vec<u8>> {
    let (palette, bounds, mut file) = (Palette::of(canvas), canvas.bounds(), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, bounds.width(), bounds.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.colours().as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(DEFLATE_LEVEL));
    // Filters subtract neighbours, which means nothing for entries of a palette.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().ok()?;
    let mut stream = writer.stream_writer().ok()?;
    let mut entries = Vec::new();
    for alike in canvas.alike_rows() {
        palette.translate(alike.row, &mut entries);
        (0..alike.count).try_for_each(|_| stream.write_all(&entries)).ok()?;
    }
    stream.finish().ok()?;
    writer.finish().ok()?;
    Some(file)
}
