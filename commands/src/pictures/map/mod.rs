//! Lays out the map: the field, what stands on it, and the legend under it.

mod cards;
mod describe;
mod legend;
mod rings;
#[cfg(test)]
mod tests;
mod tokens;
mod view;

use self::cards::Card;
use self::rings::Ring;
use self::tokens::Token;
use self::view::View;
use super::geometry::Rect;
use super::scene::{Colour, SMALL, Scene};
use super::{Battlefield, Health, Marker};

/// The most units that are drawn on the field, and the most that are listed as not placed.
const MAX_UNITS: usize = 120;
/// A coordinate or a reach beyond this many metres is treated as not given.
const FARTHEST: f64 = 1e12;

/// A unit with a position.
#[derive(Clone, Copy, Debug)]
struct Placed<'a> {
    marker: &'a Marker,
    position: (f64, f64),
}

/// The map's scene and alt text.
pub(super) fn compose(field: &Battlefield) -> (Scene, String) {
    let mut placed = Vec::new();
    let mut unplaced = Vec::new();
    for marker in &field.markers {
        match position(marker) {
            Some(position) => placed.push(Placed { marker, position }),
            None => unplaced.push(marker),
        }
    }
    keep_most_important(&mut placed, |unit| unit.marker);
    keep_most_important(&mut unplaced, |marker| marker);

    let mut scene = Scene::titled(&field.title);
    let (drawn, numbered) = if placed.is_empty() {
        let note = if unplaced.is_empty() { "There are no units." } else { "No unit is placed." };
        scene.paragraph(note, SMALL, Colour::MUTED);
        (0, Vec::new())
    } else {
        draw_field(&mut scene, &placed)
    };
    if !unplaced.is_empty() {
        let heading = (drawn > 0).then_some("Not placed");
        legend::draw_units(&mut scene, heading, unplaced.iter().map(|&marker| (None, marker)));
    }
    let left_out = field.markers.len() - drawn - unplaced.len();
    if left_out > 0 {
        scene.paragraph(&format!("{left_out} more not shown"), SMALL, Colour::MUTED);
    }
    scene.row(14.0);
    (scene, describe::alt_text(field, &numbered))
}

/// Draws the field and its legend. Returns how many units are on it and, if they have numbers in
/// place of names, the units in that order.
fn draw_field<'a>(scene: &mut Scene, placed: &[Placed<'a>]) -> (usize, Vec<&'a Marker>) {
    let mut rings = rings::gather(placed);
    scene.row(12.0);
    let view = View::new(placed, &rings, scene.height);
    rings::fit(&mut rings, &view);
    let tokens = tokens::spread(placed, &view);
    let cards = cards::place(&tokens, view.area);

    // Rings run past the edge of the field and are trimmed, so the heading goes on after them.
    let heading = std::mem::take(&mut scene.shapes);
    scene.row(view.area.height());
    view.draw_grid(scene);
    rings::draw(scene, &rings, &view);
    view.draw_frame(scene);
    scene.shapes.extend(heading);

    let mut taken: Vec<Rect> = tokens.iter().map(Token::area).collect();
    taken.extend(cards.iter().flatten().map(Card::area));
    tokens.iter().for_each(|token| token.draw_tether(scene));
    let leaders: Vec<_> = cards.iter().flatten().map(Card::leader).collect();
    let unlabelled: Vec<&Ring> =
        rings.iter().filter(|ring| !ring.draw_label(scene, &view, &mut taken, &leaders)).collect();
    cards.iter().flatten().for_each(|card| card.draw(scene));
    tokens.iter().for_each(|token| token.draw_halo(scene));
    for (number, token) in (1..).zip(&tokens) {
        token.draw(scene, cards.is_none().then_some(number));
    }

    legend::draw_key(scene, &view, &tokens);
    legend::draw_rings(scene, &unlabelled);
    let mut numbered = Vec::new();
    if cards.is_none() {
        numbered.extend(tokens.iter().map(|token| token.marker));
        legend::draw_units(scene, None, (1..).map(Some).zip(numbered.iter().copied()));
    }
    (tokens.len(), numbered)
}

fn position(marker: &Marker) -> Option<(f64, f64)> {
    marker.position.filter(|(x, y)| x.abs() <= FARTHEST && y.abs() <= FARTHEST)
}

/// Cuts a list that is too long, keeping whoever is up and dropping the fallen first.
fn keep_most_important<T>(units: &mut Vec<T>, marker: impl Fn(&T) -> &Marker) {
    if units.len() > MAX_UNITS {
        units.sort_by_key(|unit| (!marker(unit).up, marker(unit).health == Health::Out));
        units.truncate(MAX_UNITS);
    }
}
