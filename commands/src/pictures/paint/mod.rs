//! Paints a scene, and encodes it as a PNG file.

use tiny_skia::{
    Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::geometry::{Point, Rect, at};
use super::scene::{Colour, Figure, Scene, Shape, WIDTH};
use super::text::Font;

/// Pixels to a unit of the canvas: enough to stay sharp on a dense screen.
const DENSITY: f32 = 1.25;
/// How far below the middle of a line its baseline is, as a share of the font's size.
const BASELINE: f32 = 0.35;

/// The scene as a PNG file.
pub(super) fn png(scene: &Scene) -> Option<Vec<u8>> {
    let mut pixmap = Pixmap::new((WIDTH * DENSITY) as u32, (scene.height * DENSITY) as u32)?;
    pixmap.fill(color(Colour::BACKGROUND));
    for shape in &scene.shapes {
        draw(&mut pixmap, shape);
    }
    pixmap.encode_png().ok()
}

/// Paints one shape. One with no extent, such as a space, has no path and leaves no mark.
fn draw(pixmap: &mut Pixmap, shape: &Shape) {
    let (path, colour) = match shape {
        Shape::Fill { figure, colour } | Shape::Stroke { figure, colour, .. } => {
            (outline(*figure), colour)
        }
        Shape::Text { text, area, font, colour } => (lettering(text, *area, *font), colour),
    };
    let Some(path) = path else { return };
    let mut paint = Paint::default();
    paint.set_color(color(*colour));
    let transform = Transform::from_scale(DENSITY, DENSITY);
    if let Shape::Stroke { width, dashed, .. } = *shape {
        let dash = dashed.then(|| StrokeDash::new(vec![9.0, 8.0], 0.0)).flatten();
        let stroke = Stroke { width, dash, line_cap: LineCap::Round, ..Stroke::default() };
        pixmap.stroke_path(&path, &paint, &stroke, transform, None);
    } else {
        pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
    }
}

fn color(Colour([red, green, blue, opacity]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, opacity)
}

fn outline(figure: Figure) -> Option<Path> {
    let mut path = PathBuilder::new();
    match figure {
        Figure::Line(from, to) => {
            path.move_to(from.x, from.y);
            path.line_to(to.x, to.y);
        }
        Figure::Circle(centre, radius) => path.push_circle(centre.x, centre.y, radius),
        Figure::Diamond(Point { x, y }, reach) => {
            path.move_to(x, y - reach);
            path.line_to(x + reach, y);
            path.line_to(x, y + reach);
            path.line_to(x - reach, y);
            path.close();
        }
        Figure::Box(area, radius) => {
            let Rect { left, top, right, bottom } = area;
            let radius = radius.min(area.width() / 2.0).min(area.height() / 2.0);
            path.move_to(left, top + radius);
            path.quad_to(left, top, left + radius, top);
            path.line_to(right - radius, top);
            path.quad_to(right, top, right, top + radius);
            path.line_to(right, bottom - radius);
            path.quad_to(right, bottom, right - radius, bottom);
            path.line_to(left + radius, bottom);
            path.quad_to(left, bottom, left, bottom - radius);
            path.close();
        }
    }
    path.finish()
}

fn lettering(text: &str, area: Rect, font: Font) -> Option<Path> {
    let (face, scale) = font.face()?;
    let origin = at(area.left, area.centre().y + BASELINE * font.size);
    let mut pen = Pen { path: PathBuilder::new(), origin, scale };
    for (glyph, width) in text.chars().filter_map(|character| font.glyph(character)) {
        face.outline_glyph(glyph, &mut pen);
        pen.origin.x += width;
    }
    pen.path.finish()
}

/// Copies glyphs, whose y runs up, to a path on the canvas.
struct Pen {
    path: PathBuilder,
    origin: Point,
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> Point {
        self.origin.shifted(x * self.scale, -y * self.scale)
    }
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let end = self.place(x, y);
        self.path.move_to(end.x, end.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = self.place(x, y);
        self.path.line_to(end.x, end.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, end) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(control.x, control.y, end.x, end.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, end) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
