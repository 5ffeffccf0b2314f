//! The shapes that stand for units, moved apart where they would hide each other.

use super::Placed;
use super::view::View;
use crate::pictures::geometry::{Point, Rect};
use crate::pictures::scene::{Align, Colour, Figure, Scene};
use crate::pictures::text::Font;
use crate::pictures::{Health, Marker};

/// The radius of a player's circle. An enemy's diamond reaches a little further.
const RADIUS: f32 = 16.0;
/// How far a token reaches from its centre.
const REACH: f32 = 20.0;
/// How far the token of a unit that is up reaches, with its halo.
const REACH_WHEN_UP: f32 = 28.0;
/// Tokens whose centres are this far apart can both be read, even if they touch.
pub(super) const MIN_APART: f32 = 37.0;

/// A unit's place on the canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub marker: &'a Marker,
    /// Where the token is drawn.
    pub centre: Point,
    /// Where the unit really is.
    pub spot: Point,
}

/// A token for each unit, in order, on its spot or as near as there is room.
pub(super) fn spread<'a>(units: &[Placed<'a>], view: &View) -> Vec<Token<'a>> {
    let mut waiting: Vec<_> = units.iter().enumerate().collect();
    waiting.sort_by_key(|(_, unit)| (!unit.marker.up, unit.marker.health == Health::Out));
    let mut settled: Vec<(usize, Token)> = Vec::new();

    // Every token that can have its own spot takes it before any other is moved there.
    let mut crowded = Vec::new();
    for (index, unit) in waiting {
        let spot = view.point(unit.position);
        let token = Token { marker: unit.marker, centre: spot, spot };
        let is_free = settled.iter().all(|(_, other)| other.centre.distance(spot) >= MIN_APART);
        if is_free { &mut settled } else { &mut crowded }.push((index, token));
    }
    for (index, token) in crowded {
        let is_free = |token: &Token| {
            // The latest to settle are the likeliest to be in the way.
            view.area.contains(token.area())
                && settled.iter().rev().all(|(_, other)| token.is_clear_of(other))
        };
        let found = outward(token.spot).map(|centre| Token { centre, ..token }).find(is_free);
        settled.extend(found.map(|token| (index, token)));
    }
    settled.sort_by_key(|&(index, _)| index);
    settled.into_iter().map(|(_, token)| token).collect()
}

impl Token<'_> {
    /// How far the token reaches from its centre.
    pub fn reach(&self) -> f32 {
        if self.marker.up { REACH_WHEN_UP } else { REACH }
    }

    /// The square that the token takes.
    pub fn area(&self) -> Rect {
        Rect::around(self.centre, 2.0 * self.reach(), 2.0 * self.reach())
    }

    /// Whether the token is drawn away from its unit's spot.
    pub fn is_moved(&self) -> bool {
        self.centre != self.spot
    }

    /// Ties a token that was moved to its unit's spot.
    pub fn draw_tether(&self, scene: &mut Scene) {
        if self.is_moved() {
            draw_tether(scene, self.spot, self.centre, side_colour(self.marker.friendly));
        }
    }

    /// Draws the halo of a unit that is up, which lies under any token that touches it.
    pub fn draw_halo(&self, scene: &mut Scene) {
        Badge::of(self.marker, None).draw_halo(scene, self.centre, 1.0);
    }

    pub fn draw(&self, scene: &mut Scene, number: Option<usize>) {
        Badge::of(self.marker, number).draw_body(scene, self.centre, 1.0);
    }

    /// Whether this moved token misses `other`, with room to see its tether if that runs under it.
    fn is_clear_of(&self, other: &Self) -> bool {
        let gap = self.centre.distance(other.centre) - self.reach() - other.reach();
        gap >= 12.0 || (gap >= 1.0 && other.centre.distance(self.spot) > other.reach())
    }
}

/// How a token looks, on the field or in the legend.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Badge {
    pub friendly: bool,
    pub up: bool,
    pub out: bool,
    pub number: Option<usize>,
}

impl Badge {
    pub fn of(marker: &Marker, number: Option<usize>) -> Self {
        Self { friendly: marker.friendly, up: marker.up, out: marker.health == Health::Out, number }
    }

    /// Draws the badge at `size` times the size of a token.
    pub fn draw(self, scene: &mut Scene, centre: Point, size: f32) {
        self.draw_halo(scene, centre, size);
        self.draw_body(scene, centre, size);
    }

    /// The side's shape, with `extra` added all round.
    fn figure(self, centre: Point, size: f32, extra: f32) -> Figure {
        if self.friendly {
            Figure::Circle(centre, (RADIUS + extra) * size)
        } else {
            Figure::Diamond(centre, (REACH + extra * 1.3) * size)
        }
    }

    fn draw_halo(self, scene: &mut Scene, centre: Point, size: f32) {
        if self.up {
            scene.fill(self.figure(centre, size, 7.0), Colour::GOLD);
        }
    }

    fn draw_body(self, scene: &mut Scene, centre: Point, size: f32) {
        let figure = |extra| self.figure(centre, size, extra);
        let colour = side_colour(self.friendly);
        scene.fill(figure(2.5), Colour::BACKGROUND);
        if self.out {
            scene.stroke(figure(-1.5), colour.faded(170), 2.0);
        } else {
            scene.fill(figure(0.0), colour);
        }
        let ink = if self.out { Colour::MUTED } else { Colour::BACKGROUND };
        if let Some(number) = self.number {
            let font = Font::bold(if number < 100 { 19.0 } else { 14.5 } * size);
            scene.text(&number.to_string(), centre, Align::Centre, font, ink);
        } else if self.out {
            for degrees in [45.0, 135.0] {
                let end = |distance: f32| centre.toward(degrees, distance * size);
                scene.stroke(Figure::Line(end(-8.0), end(8.0)), ink, 2.5);
            }
        }
    }
}

/// Draws a dot at `spot`, and a line from it to `end`.
pub(super) fn draw_tether(scene: &mut Scene, spot: Point, end: Point, colour: Colour) {
    scene.stroke(Figure::Line(spot, end), colour.faded(190), 2.0);
    scene.fill(Figure::Circle(spot, 4.0), colour);
}

pub(super) fn side_colour(friendly: bool) -> Colour {
    if friendly { Colour::BLUE } else { Colour::RED }
}

/// Points on ever wider circles around `spot`, out to the far corner of any field.
fn outward(spot: Point) -> impl Iterator<Item = Point> {
    (2..80_u16).flat_map(move |circle| {
        let count = (circle * 4).max(12);
        (0..count).map(move |step| {
            spot.toward(360.0 * f32::from(step) / f32::from(count), 14.0 * f32::from(circle))
        })
    })
}
