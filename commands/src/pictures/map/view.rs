//! Which part of the field is shown and at what scale, with its grid and coordinates.

use super::Placed;
use super::rings::Ring;
use crate::pictures::geometry::{Point, Rect, at};
use crate::pictures::numbers::{round_step, ticks};
use crate::pictures::scene::{Align, Colour, Figure, MARGIN, SMALL, Scene, WIDTH};

/// The fewest metres that the units are taken to be spread over.
const MIN_SPAN: f64 = 8.0;
/// The room between the outermost units and the edge of the field.
const PADDING: f64 = 72.0;
const MAX_HEIGHT: f64 = 700.0;
/// The least distance between the grid's lines.
const MIN_CELL: f64 = 52.0;

/// The projection from metres to the canvas.
#[derive(Debug)]
pub(super) struct View {
    /// The field's place on the canvas.
    pub area: Rect,
    /// The position at the middle of the area.
    middle: (f64, f64),
    /// The length of one metre on the canvas.
    scale: f64,
}

impl View {
    /// A view from `top` down that holds every unit, and each ring that would not dwarf them.
    pub fn new(units: &[Placed], rings: &[Ring], top: f32) -> Self {
        let mut bounds = Bounds::EMPTY;
        units.iter().for_each(|unit| bounds.include(unit.position, 0.0));
        let spread = bounds.width().max(bounds.height());
        let widest = if units.len() == 1 { f64::INFINITY } else { spread.max(MIN_SPAN) * 0.6 };
        for ring in rings.iter().filter(|ring| ring.reach <= widest) {
            // A ring may use some of the padding, which is there for names.
            bounds.include(ring.centre, ring.reach * 0.85);
        }

        // The room that the coordinates need depends on the view, so a first view measures them.
        let draft = Self::fitted(&bounds, units.len(), MARGIN + 40.0, top);
        let label_width = widest_label(&draft.lines().1);
        Self::fitted(&bounds, units.len(), MARGIN + label_width + 6.0, top)
    }

    /// Where a position is on the canvas.
    pub fn point(&self, (x, y): (f64, f64)) -> Point {
        self.area.centre().shifted(self.length(x - self.middle.0), self.length(self.middle.1 - y))
    }

    /// How long a distance is on the canvas.
    pub fn length(&self, metres: f64) -> f32 {
        (metres * self.scale) as f32
    }

    /// The metres between the grid's lines.
    pub fn cell(&self) -> i128 {
        round_step(MIN_CELL / self.scale)
    }

    /// Draws the ground and the grid.
    pub fn draw_grid(&self, scene: &mut Scene) {
        let Rect { left, top, right, bottom } = self.area;
        let colour = |line| if line == 0 { Colour::RULE.faded(170) } else { Colour::GRID };
        scene.fill(Figure::Box(self.area, 0.0), Colour::PANEL);
        let (columns, rows) = self.lines();
        for column in columns {
            let x = self.crossing(column).x;
            scene.stroke(Figure::Line(at(x, top), at(x, bottom)), colour(column), 1.5);
        }
        for row in rows {
            let y = self.crossing(row).y;
            scene.stroke(Figure::Line(at(left, y), at(right, y)), colour(row), 1.5);
        }
    }

    /// Paints over all that lies outside the field, and adds its border and coordinates.
    pub fn draw_frame(&self, scene: &mut Scene) {
        let Rect { left, top, right, bottom } = self.area;
        let canvas = Rect::new(0.0, 0.0, WIDTH, bottom + 4.0 * WIDTH);
        for outside in [
            Rect { bottom: top, ..canvas },
            Rect { top: bottom, ..canvas },
            Rect { right: left, ..canvas },
            Rect { left: right, ..canvas },
        ] {
            scene.fill(Figure::Box(outside, 0.0), Colour::BACKGROUND);
        }
        scene.stroke(Figure::Box(self.area, 0.0), Colour::RULE, 1.5);

        let (columns, rows) = self.lines();
        let label_width = widest_label(&columns);
        let cells_to_a_label = (label_width + 14.0) / self.length(self.cell() as f64);
        let step = self.cell() * cells_to_a_label.ceil().max(1.0) as i128;
        let y = scene.row(36.0).y + 2.0;
        for column in columns.into_iter().filter(|column| column % step == 0) {
            let (x, label) = (self.crossing(column).x, column.to_string());
            if x.min(WIDTH - x) > SMALL.width(&label) / 2.0 + 4.0 {
                scene.stroke(Figure::Line(at(x, bottom), at(x, bottom + 5.0)), Colour::RULE, 1.5);
                scene.text(&label, at(x, y), Align::Centre, SMALL, Colour::MUTED);
            }
        }
        for row in rows {
            let end = at(left - 8.0, self.crossing(row).y);
            if end.y < bottom - 4.0 {
                scene.text(&row.to_string(), end, Align::Right, SMALL, Colour::MUTED);
            }
        }
    }

    fn fitted(bounds: &Bounds, units: usize, left: f32, top: f32) -> Self {
        let width = WIDTH - MARGIN - left;
        let across = (f64::from(width) - 2.0 * PADDING) / bounds.width().max(MIN_SPAN);
        let scale = across.min((MAX_HEIGHT - 2.0 * PADDING) / bounds.height());
        // Units in a line need little height, but their names need some.
        let room_for_names = 300.0 + 24.0 * units as f64;
        let height = (bounds.height() * scale + 2.0 * PADDING).max(room_for_names).min(MAX_HEIGHT);
        let middle = (bounds.low.0.midpoint(bounds.high.0), bounds.low.1.midpoint(bounds.high.1));
        Self { area: Rect::new(left, top, width, height as f32), middle, scale }
    }

    /// The x of each upright line of the grid, and the y of each level one.
    fn lines(&self) -> (Vec<i128>, Vec<i128>) {
        let along = |middle: f64, length: f32| {
            let half = f64::from(length) / 2.0 / self.scale;
            ticks((middle - half).ceil() as i128, (middle + half).floor() as i128, 0, self.cell())
        };
        (along(self.middle.0, self.area.width()), along(self.middle.1, self.area.height()))
    }

    /// Where the upright and level lines of one coordinate would cross.
    fn crossing(&self, coordinate: i128) -> Point {
        self.point((coordinate as f64, coordinate as f64))
    }
}

fn widest_label(coordinates: &[i128]) -> f32 {
    coordinates.iter().map(|coordinate| SMALL.width(&coordinate.to_string())).fold(0.0, f32::max)
}

/// A box around positions, in metres.
struct Bounds {
    low: (f64, f64),
    high: (f64, f64),
}

impl Bounds {
    const EMPTY: Self = Self { low: (f64::MAX, f64::MAX), high: (f64::MIN, f64::MIN) };

    fn include(&mut self, (x, y): (f64, f64), radius: f64) {
        self.low = (self.low.0.min(x - radius), self.low.1.min(y - radius));
        self.high = (self.high.0.max(x + radius), self.high.1.max(y + radius));
    }

    fn width(&self) -> f64 {
        self.high.0 - self.low.0
    }

    fn height(&self) -> f64 {
        (self.high.1 - self.low.1).abs()
    }
}
