//! A picture as a list of shapes, and the palette.

use super::geometry::{Point, Rect, at};
use super::text::Font;

/// The width of every picture. A phone shows about half of it, so small print is 20 high.
pub(super) const WIDTH: f32 = 800.0;
/// The empty border around a picture.
pub(super) const MARGIN: f32 = 20.0;
/// The type of axes, keys and notes.
pub(super) const SMALL: Font = Font::regular(20.0);

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour(pub [u8; 4]);

/// One thing to paint.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    /// The inside of a figure.
    Fill { figure: Figure, colour: Colour },
    /// The outline of a figure.
    Stroke { figure: Figure, colour: Colour, width: f32, dashed: bool },
    /// A line of text that fills `area`.
    Text { text: String, area: Rect, font: Font, colour: Colour },
}

/// An outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Figure {
    Line(Point, Point),
    /// A rectangle, and the radius of its corners.
    Box(Rect, f32),
    /// A centre and a radius.
    Circle(Point, f32),
    /// A centre, and the distance to each corner.
    Diamond(Point, f32),
}

/// Which part of a line of text is at the point given for it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

/// Shapes in painting order, on a canvas that is [`WIDTH`] wide.
#[derive(Clone, Debug, Default)]
pub(super) struct Scene {
    pub height: f32,
    pub shapes: Vec<Shape>,
}

impl Colour {
    pub const BACKGROUND: Self = Self::hex(0x14171f);
    pub const PANEL: Self = Self::hex(0x1e2330);
    pub const GRID: Self = Self::hex(0x2f3648);
    pub const RULE: Self = Self::hex(0x566078);
    pub const MUTED: Self = Self::hex(0xa6b0c3);
    pub const INK: Self = Self::hex(0xf2f4f8);
    pub const BLUE: Self = Self::hex(0x58aeff);
    pub const RED: Self = Self::hex(0xff7660);
    pub const GOLD: Self = Self::hex(0xffd24d);
    pub const GREEN: Self = Self::hex(0x56d68b);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// This colour with an opacity from 0 to 255.
    pub const fn faded(self, opacity: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, opacity])
    }
}

impl Scene {
    pub fn fill(&mut self, figure: Figure, colour: Colour) {
        self.shapes.push(Shape::Fill { figure, colour });
    }

    pub fn stroke(&mut self, figure: Figure, colour: Colour, width: f32) {
        self.shapes.push(Shape::Stroke { figure, colour, width, dashed: false });
    }

    pub fn dash(&mut self, figure: Figure, colour: Colour, width: f32) {
        self.shapes.push(Shape::Stroke { figure, colour, width, dashed: true });
    }

    /// Writes one line, centred on the height of `point`, and returns the area that it takes.
    pub fn text(
        &mut self,
        text: &str,
        point: Point,
        align: Align,
        font: Font,
        colour: Colour,
    ) -> Rect {
        let width = font.width(text);
        let left = match align {
            Align::Left => point.x,
            Align::Centre => point.x - width / 2.0,
            Align::Right => point.x - width,
        };
        let area = Rect::new(left, point.y - font.size / 2.0, width, font.size);
        self.shapes.push(Shape::Text { text: text.to_owned(), area, font, colour });
        area
    }

    /// Makes the canvas taller by a row of `height`, and returns where text on that row starts.
    pub fn row(&mut self, height: f32) -> Point {
        self.height += height;
        at(MARGIN, self.height - height / 2.0)
    }

    /// Adds one or two rows of text across the canvas.
    pub fn paragraph(&mut self, text: &str, font: Font, colour: Colour) {
        for line in font.wrap(text, WIDTH - 2.0 * MARGIN) {
            let start = self.row(font.size * 1.35);
            self.text(&line, start, Align::Left, font, colour);
        }
    }

    /// A canvas that holds only its heading.
    pub fn titled(title: &str) -> Self {
        let mut scene = Self { height: 14.0, shapes: Vec::new() };
        scene.paragraph(title, Font::bold(29.0), Colour::INK);
        scene
    }
}

#[cfg(test)]
impl Scene {
    /// Every line of text, with its area.
    pub fn texts(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, area, .. } => Some((text.as_str(), *area)),
            _ => None,
        })
    }

    /// Whether some line of text is exactly `wanted`.
    pub fn says(&self, wanted: &str) -> bool {
        self.texts().any(|(text, _)| text == wanted)
    }

    /// Asserts that all text is on the canvas, and that none overlaps other text.
    pub fn assert_legible(&self, case: &str) {
        let canvas = Rect::new(0.0, 0.0, WIDTH, self.height);
        for (index, (text, area)) in self.texts().enumerate() {
            assert!(canvas.contains(area), "{case}: {text:?} is off the canvas, at {area:?}");
            for (other, other_area) in self.texts().take(index) {
                assert!(!area.overlaps(other_area), "{case}: {text:?} overlaps {other:?}");
            }
        }
    }
}
