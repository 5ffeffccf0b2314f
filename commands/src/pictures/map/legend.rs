//! What stands under the field: the key and scale, notes on ranges, and lists of units.

use super::cards::{draw_health_bar, health_words, name_colour};
use super::rings::{Ring, Showing};
use super::tokens::{Badge, Token, draw_tether};
use super::view::View;
use crate::pictures::geometry::{Rect, at};
use crate::pictures::numbers::distance;
use crate::pictures::scene::{Align, Colour, Figure, MARGIN, SMALL, Scene, WIDTH};
use crate::pictures::text::Font;
use crate::pictures::{Health, Marker};

const MAX_RING_NOTES: usize = 8;
const NAME: Font = Font::bold(21.0);
/// A list up to this long gives long names the whole width.
const MAX_IN_ONE_COLUMN: usize = 16;
/// A longer list of units than this is set in three columns, not two.
const MAX_IN_TWO_COLUMNS: usize = 36;
const GUTTER: f32 = 8.0;

/// Adds a row that explains the shapes on the field, and ends in the scale bar.
pub(super) fn draw_key(scene: &mut Scene, view: &View, tokens: &[Token]) {
    let mut next = scene.row(36.0);
    let mut entry = |scene: &mut Scene, words: &str| {
        let icon = next.shifted(11.0, 0.0);
        let area = scene.text(words, next.shifted(29.0, 0.0), Align::Left, SMALL, Colour::MUTED);
        next.x = area.right + 18.0;
        icon
    };
    for (friendly, words) in [(true, "Players"), (false, "Enemies")] {
        let icon = entry(scene, words);
        Badge { friendly, ..Badge::default() }.draw(scene, icon, 0.6);
    }
    if tokens.iter().any(|token| token.marker.up) {
        let icon = entry(scene, "Up");
        scene.stroke(Figure::Circle(icon, 9.5), Colour::GOLD, 3.0);
    }
    if tokens.iter().any(Token::is_moved) {
        let icon = entry(scene, "True spot");
        draw_tether(scene, icon.shifted(-7.0, 0.0), icon.shifted(11.0, 0.0), Colour::MUTED);
    }

    let cell = view.cell() as f64;
    let right = at(WIDTH - MARGIN, next.y);
    let left = right.shifted(-view.length(cell), 0.0);
    scene.stroke(Figure::Line(left, right), Colour::INK, 2.5);
    for end in [left, right] {
        scene.stroke(Figure::Line(end.shifted(0.0, -6.0), end.shifted(0.0, 6.0)), Colour::INK, 2.5);
    }
    let label = SMALL.fit(&distance(cell), left.x - next.x);
    scene.text(&label, left.shifted(-10.0, 0.0), Align::Right, SMALL, Colour::INK);
}

/// Adds a row for each ring that has no label on the field.
pub(super) fn draw_rings(scene: &mut Scene, rings: &[&Ring]) {
    for ring in rings.iter().take(MAX_RING_NOTES) {
        let (colour, note) = match ring.showing {
            Showing::Drawn(colour) => (colour, ""),
            Showing::TooSmall => (Colour::MUTED, "too short to draw"),
            Showing::TooLarge => (Colour::MUTED, "reaches the whole map"),
            Showing::TooMany => (Colour::MUTED, "not drawn"),
        };
        let start = scene.row(29.0);
        scene.dash(Figure::Circle(start.shifted(11.0, 0.0), 8.1), colour, 2.5);
        let (label, start) = (ring.label(500.0), start.shifted(29.0, 0.0));
        let ink = if note.is_empty() { colour } else { Colour::INK };
        let label = scene.text(&label, start, Align::Left, SMALL, ink);
        scene.text(note, at(label.right + 10.0, start.y), Align::Left, SMALL, Colour::MUTED);
    }
    if let more @ 1.. = rings.len().saturating_sub(MAX_RING_NOTES) {
        scene.paragraph(&format!("{more} more not listed"), SMALL, Colour::MUTED);
    }
}

/// Adds a list of units in columns, each with its number if it has one.
pub(super) fn draw_units<'a>(
    scene: &mut Scene,
    heading: Option<&str>,
    units: impl Iterator<Item = (Option<usize>, &'a Marker)>,
) {
    let units: Vec<_> = units.collect();
    scene.row(10.0);
    if let Some(heading) = heading {
        scene.paragraph(heading, SMALL, Colour::MUTED);
    }
    let is_long = |(_, marker): &(_, &Marker)| NAME.width(&marker.name) > WIDTH * 0.3;
    let (columns, height, font) = match units.len() {
        0..=MAX_IN_ONE_COLUMN if units.iter().any(is_long) => (1, 42.0, NAME),
        0..=MAX_IN_TWO_COLUMNS => (2, 42.0, NAME),
        _ => (3, 35.0, SMALL),
    };
    let rows = units.len().div_ceil(columns).max(1);
    let pitch = (WIDTH - 2.0 * MARGIN + GUTTER) / columns as f32;
    for (index, (number, marker)) in units.into_iter().enumerate() {
        let left = MARGIN + (index / rows) as f32 * pitch;
        let top = scene.height + (index % rows) as f32 * height;
        draw_unit(scene, Rect::new(left, top, pitch - GUTTER, height - 3.0), number, marker, font);
    }
    scene.row(rows as f32 * height);
}

fn draw_unit(scene: &mut Scene, cell: Rect, number: Option<usize>, marker: &Marker, font: Font) {
    scene.fill(Figure::Box(cell, 7.0), Colour::PANEL);
    let (y, right) = (cell.centre().y, cell.right - 7.0);
    Badge::of(marker, number).draw(
        scene,
        at(cell.left + cell.height() * 0.55, y),
        cell.height() / 42.0,
    );
    let words = health_words(&marker.health, cell.width() * 0.38);
    let colour = Colour::MUTED;
    let health = if let Health::Points { left, max } = marker.health {
        let figures = scene.text(&words, at(right, y - 3.0), Align::Right, SMALL, colour);
        let bar = Rect::new(right - 48.0, figures.bottom + 1.0, 48.0, 5.0);
        draw_health_bar(scene, bar, left, max);
        figures.left.min(bar.left)
    } else {
        scene.text(&words, at(right, y), Align::Right, SMALL, colour).left
    };
    let start = at(cell.left + cell.height() + 7.0, y);
    let name = font.fit(&marker.name, health - 8.0 - start.x);
    scene.text(&name, start, Align::Left, font, name_colour(marker));
}
