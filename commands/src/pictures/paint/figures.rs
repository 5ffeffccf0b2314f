//! The pixels of filled and stroked figures.
//!
//! Most of a picture is boxes and straight rules, whose middles are the same all along. Each is
//! traced with its middle cut out and then stretched, so tracing it costs the same at any size.

use tiny_skia::{IntRect, LineCap, Path, PathBuilder, Stroke, StrokeDash, Transform};

use super::DENSITY;
use super::stamp::{Patch, Stamp};
use crate::pictures::geometry::{Point, Rect, at};
use crate::pictures::scene::Figure;

/// The lengths of a dash and of the gap after it.
const DASHES: [f32; 2] = [9.0, 8.0];

/// How a figure is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) enum Style {
    Filled,
    /// An outline of this width.
    Stroked(f32),
    /// A broken outline of this width.
    Dashed(f32),
}

/// A figure that has been turned into pixels.
pub(super) struct Traced {
    stamp: Stamp,
    across: Stretch,
    down: Stretch,
}

/// The row or column of pixels at `seam` is repeated `extra` more times.
#[derive(Clone, Copy, Default)]
struct Stretch {
    seam: i32,
    extra: i32,
}

impl Traced {
    /// It is `None` if the figure leaves no mark within `bounds`.
    pub fn new(figure: Figure, style: Style, bounds: IntRect) -> Option<Self> {
        let (figure, across, down) = without_middle(figure, style);
        Some(Self { stamp: Stamp::new(path(figure, style)?, bounds)?, across, down })
    }

    pub fn patches(&self) -> impl Iterator<Item = Patch> {
        self.stamp.patches().map(|patch| {
            let (left, right) = (self.across.apply(patch.left), self.across.apply(patch.right));
            let (top, bottom) = (self.down.apply(patch.top), self.down.apply(patch.bottom));
            Patch { left, top, right, bottom, ..patch }
        })
    }
}

impl Stretch {
    /// The whole pixels that can be cut from between `start` and `end`, leaving `margin` of each.
    fn between(start: f32, end: f32, margin: f32) -> Self {
        let seam = ((start + margin) * DENSITY).ceil().max(0.0);
        let extra = (((end - margin) * DENSITY).floor() - seam - 1.0).max(0.0);
        Self { seam: seam as i32, extra: extra as i32 }
    }

    /// How much was cut, in the scene's units.
    fn length(self) -> f32 {
        self.extra as f32 / DENSITY
    }

    fn apply(self, edge: i32) -> i32 {
        if edge > self.seam { edge.saturating_add(self.extra) } else { edge }
    }
}

/// The smallest form of a figure, and the stretches across and down that restore it.
fn without_middle(figure: Figure, style: Style) -> (Figure, Stretch, Stretch) {
    let whole = (figure, Stretch::default(), Stretch::default());
    let stroke = match style {
        Style::Filled => 0.0,
        Style::Stroked(width) => width,
        Style::Dashed(_) => return whole,
    };
    let shrink = |Rect { left, top, right, bottom }, margin| {
        let (across, down) =
            (Stretch::between(left, right, margin), Stretch::between(top, bottom, margin));
        let (right, bottom) = (right - across.length(), bottom - down.length());
        (Rect { left, top, right, bottom }, across, down)
    };
    match figure {
        Figure::Box(area, radius) => {
            let (area, across, down) = shrink(area, radius + stroke);
            (Figure::Box(area, radius), across, down)
        }
        Figure::Line(from, to) if from.x == to.x || from.y == to.y => {
            let ends = Rect { left: from.x, top: from.y, right: to.x, bottom: to.y };
            let (ends, across, down) = shrink(ends, stroke);
            (Figure::Line(from, at(ends.right, ends.bottom)), across, down)
        }
        _ => whole,
    }
}

/// The edge of all that is to be inked, in pixels.
fn path(figure: Figure, style: Style) -> Option<Path> {
    let stroke = |path: Path, width| {
        path.stroke(&Stroke { width, line_cap: LineCap::Round, ..Stroke::default() }, DENSITY)
    };
    let outline = outline(figure)?;
    let path = match style {
        Style::Filled => outline,
        Style::Stroked(width) => stroke(outline, width)?,
        Style::Dashed(width) => {
            stroke(outline.dash(&StrokeDash::new(DASHES.to_vec(), 0.0)?, DENSITY)?, width)?
        }
    };
    path.transform(Transform::from_scale(DENSITY, DENSITY))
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

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: usize = 300;

    fn bounds() -> IntRect {
        IntRect::from_xywh(0, 0, SIDE as u32, SIDE as u32).unwrap()
    }

    fn coverage(patches: impl Iterator<Item = Patch>) -> Vec<u8> {
        let mut pixels = vec![0; SIDE * SIDE];
        for patch in patches {
            for row in pixels.chunks_mut(SIDE).take(patch.bottom as usize).skip(patch.top as usize)
            {
                let [left, right] = [patch.left, patch.right].map(|edge| SIDE.min(edge as usize));
                row[left..right].fill(patch.coverage);
            }
        }
        pixels
    }

    #[test]
    fn a_stretched_figure_is_traced_small_and_looks_as_if_traced_whole() {
        let area = Rect::new(10.3, 20.6, 180.9, 150.2);
        for (figure, style) in [
            (Figure::Box(area, 0.0), Style::Filled),
            (Figure::Box(area, 8.0), Style::Filled),
            (Figure::Box(area, 8.0), Style::Stroked(1.5)),
            (Figure::Box(Rect::new(-50.0, -50.0, 900.0, 100.2), 4.0), Style::Filled),
            (Figure::Line(at(5.2, 30.3), at(200.1, 30.3)), Style::Stroked(2.5)),
            (Figure::Line(at(30.3, 5.2), at(30.3, 200.1)), Style::Stroked(1.5)),
        ] {
            let traced = Traced::new(figure, style, bounds()).unwrap();
            let last = traced.stamp.patches().last().unwrap();
            assert!(last.right < 60 && last.bottom < 60, "{figure:?} {style:?}");

            let whole = Stamp::new(path(figure, style).unwrap(), bounds()).unwrap();
            let pairs = coverage(traced.patches()).into_iter().zip(coverage(whole.patches()));
            // Rounding may move a curve across two of a pixel's sixteen samples.
            let worst = pairs.map(|(found, expected)| found.abs_diff(expected)).max();
            assert!(worst <= Some(32), "{figure:?} {style:?}: {worst:?}");
        }
    }
}
