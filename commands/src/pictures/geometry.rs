//! Points and rectangles on the canvas, where y runs down.

/// A place on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// The point at `x`, `y`.
pub(super) const fn at(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    /// This point moved right by `x` and down by `y`.
    pub fn shifted(self, x: f32, y: f32) -> Self {
        at(self.x + x, self.y + y)
    }

    /// The point `distance` away, at `degrees` clockwise from the right.
    pub fn toward(self, degrees: f32, distance: f32) -> Self {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        self.shifted(cosine * distance, sine * distance)
    }

    /// How far away `other` is.
    pub fn distance(self, other: Self) -> f32 {
        // `hypot` is several times as slow, to guard against sizes that no canvas has.
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }
}

impl Rect {
    /// The rectangle with this top left corner and size.
    pub fn new(left: f32, top: f32, width: f32, height: f32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The rectangle with this centre and size.
    pub fn around(centre: Point, width: f32, height: f32) -> Self {
        Self::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        at(self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// This rectangle with `margin` added on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self::around(self.centre(), self.width() + 2.0 * margin, self.height() + 2.0 * margin)
    }

    /// Whether the two share any area.
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// Whether all of `other` is inside.
    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    /// The point of this rectangle that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        at(point.x.max(self.left).min(self.right), point.y.max(self.top).min(self.bottom))
    }

    /// Whether the straight line between two points passes through this rectangle.
    pub fn is_crossed(self, from: Point, to: Point) -> bool {
        let (run, rise) = (to.x - from.x, to.y - from.y);
        let middle = at(from.x.midpoint(to.x), from.y.midpoint(to.y));
        let centre = self.centre();
        let off_line = (run * (centre.y - from.y) - rise * (centre.x - from.x)).abs();
        self.overlaps(Self::around(middle, run.abs(), rise.abs()))
            && 2.0 * off_line <= run.abs() * self.height() + rise.abs() * self.width()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_crosses_a_rectangle_only_by_passing_through_it() {
        let square = Rect::new(10.0, 10.0, 10.0, 10.0);
        assert!(square.is_crossed(at(0.0, 15.0), at(30.0, 15.0)));
        assert!(square.is_crossed(at(0.0, 0.0), at(30.0, 30.0)));
        assert!(!square.is_crossed(at(0.0, 15.0), at(9.0, 15.0)), "it stops short");
        assert!(!square.is_crossed(at(0.0, 15.0), at(15.0, 0.0)), "it passes the corner");
    }
}
