//! The rings that show how far weapons reach.

use super::view::View;
use super::{FARTHEST, Placed};
use crate::pictures::geometry::{Point, Rect, at};
use crate::pictures::numbers::distance;
use crate::pictures::scene::{Align, Colour, Figure, SMALL, Scene};

/// One colour for each ring that is drawn. Any more rings are only listed.
const COLOURS: [Colour; 6] = [
    Colour::hex(0x5fe0cf),
    Colour::hex(0xc9a2ff),
    Colour::hex(0xb9e06a),
    Colour::hex(0xff9fd0),
    Colour::hex(0xffb873),
    Colour::hex(0xc8d6f0),
];
/// A ring with a smaller radius would be lost behind its token.
const MIN_RADIUS: f32 = 30.0;

/// The reach of one unit's weapons of equal range.
#[derive(Debug)]
pub(super) struct Ring {
    pub centre: (f64, f64),
    pub reach: f64,
    /// The weapons' names, after their owner's if several units have rings.
    weapons: String,
    /// How it shows, which [`fit`] decides once there is a view.
    pub showing: Showing,
}

/// How a ring shows in a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Showing {
    Drawn(Colour),
    TooSmall,
    TooLarge,
    TooMany,
}

/// Each unit's rings, shortest first.
pub(super) fn gather(units: &[Placed]) -> Vec<Ring> {
    let armed = || units.iter().filter(|unit| !unit.marker.ranges.is_empty());
    let several = armed().count() > 1;
    let mut rings = Vec::new();
    for unit in armed() {
        let mut ranges: Vec<_> = unit.marker.ranges.iter().collect();
        ranges.retain(|(_, reach)| *reach > 0.0 && *reach <= FARTHEST);
        ranges.sort_by(|first, second| first.1.total_cmp(&second.1));
        ranges.dedup();
        for equals in ranges.chunk_by(|first, second| first.1 == second.1) {
            let Some(&&(_, reach)) = equals.first() else { continue };
            let names: Vec<_> = equals.iter().map(|(name, _)| name.as_str()).collect();
            let owner = if several { format!("{}: ", unit.marker.name) } else { String::new() };
            let weapons = owner + &names.join(", ");
            rings.push(Ring { centre: unit.position, reach, weapons, showing: Showing::TooMany });
        }
    }
    rings
}

/// Decides which rings show in `view`, and gives each of those a colour of its own.
pub(super) fn fit(rings: &mut [Ring], view: &View) {
    let Rect { left, top, right, bottom } = view.area;
    let corners = [at(left, top), at(right, top), at(left, bottom), at(right, bottom)];
    let mut colours = COLOURS.into_iter();
    for ring in rings {
        let (centre, radius) = (view.point(ring.centre), view.length(ring.reach));
        ring.showing = if corners.iter().all(|corner| corner.distance(centre) <= radius) {
            Showing::TooLarge
        } else if radius < MIN_RADIUS {
            Showing::TooSmall
        } else {
            colours.next().map_or(Showing::TooMany, Showing::Drawn)
        };
    }
}

/// Draws the rings that show. They may run past the edge of the field.
pub(super) fn draw(scene: &mut Scene, rings: &[Ring], view: &View) {
    for ring in rings.iter().rev() {
        if let Showing::Drawn(colour) = ring.showing {
            let circle = Figure::Circle(view.point(ring.centre), view.length(ring.reach));
            scene.fill(circle, colour.faded(12));
            scene.dash(circle, colour.faded(220), 2.5);
        }
    }
}

impl Ring {
    /// The weapons and their reach, in small print no wider than `width`.
    pub fn label(&self, width: f32) -> String {
        let reach = format!(" {}", distance(self.reach));
        SMALL.fit(&self.weapons, width - SMALL.width(&reach)) + &reach
    }

    /// Writes the label on the ring, clear of all that is `taken` and of `lines`, if it can.
    pub fn draw_label(
        &self,
        scene: &mut Scene,
        view: &View,
        taken: &mut Vec<Rect>,
        lines: &[(Point, Point)],
    ) -> bool {
        let Showing::Drawn(colour) = self.showing else { return false };
        let (centre, radius) = (view.point(self.centre), view.length(self.reach));
        let label = self.label(340.0);
        let width = SMALL.width(&label) + 16.0;
        // From the top down both sides, where a level label hides less and less of the ring.
        let mut places = (0..=60_u8)
            .flat_map(|step| [1.0, -1.0].map(|side| 270.0 + side * 3.0 * f32::from(step)))
            .map(|degrees| Rect::around(centre.toward(degrees, radius), width, 28.0));
        let is_free = |area: &Rect| {
            let clearance = area.grown(4.0);
            view.area.contains(clearance)
                && !taken.iter().any(|other| other.overlaps(clearance))
                && !lines.iter().any(|&(from, to)| clearance.is_crossed(from, to))
        };
        let Some(area) = places.find(is_free) else { return false };
        scene.fill(Figure::Box(area, 14.0), Colour::PANEL);
        scene.stroke(Figure::Box(area, 14.0), colour.faded(120), 1.0);
        scene.text(&label, area.centre(), Align::Centre, SMALL, colour);
        taken.push(area);
        true
    }
}
