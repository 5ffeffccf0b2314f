//! The map in words: who is where, and how far from whoever is up.

use super::position;
use crate::pictures::numbers::{decimal, distance};
use crate::pictures::text::plain;
use crate::pictures::{Battlefield, Health, MAX_ALT_TEXT, Marker};

const MAX_NAME: usize = 60;
/// The room that is kept for the count of units that are left out.
const CLOSING: usize = 30;

/// Whoever is up, then the others from nearest to farthest, for as many as fit. The units in
/// `numbered` are given with the numbers that they have in the picture.
pub(super) fn alt_text(field: &Battlefield, numbered: &[&Marker]) -> String {
    let mut text = format!("Map: {}.", plain(&field.title, 120));
    if field.markers.is_empty() {
        return text + " There are no units.";
    }
    let origin = field.markers.iter().find(|marker| marker.up && position(marker).is_some());
    let away = |marker: &Marker| {
        let origin = origin.filter(|&origin| !std::ptr::eq(origin, marker))?;
        let (from, to) = (position(origin)?, position(marker)?);
        Some((to.0 - from.0).hypot(to.1 - from.1))
    };
    let mut units: Vec<_> = field.markers.iter().map(|marker| (marker, away(marker))).collect();
    if let Some(origin) = origin
        && units.iter().any(|(_, away)| away.is_some())
    {
        text += &format!(" Distances are from {}.", plain(&origin.name, MAX_NAME));
    }
    units.sort_by(|(first, first_away), (second, second_away)| {
        let rank = |marker: &Marker| {
            (!marker.up, marker.health == Health::Out, position(marker).is_none())
        };
        let nearer = first_away.unwrap_or(0.0).total_cmp(&second_away.unwrap_or(0.0));
        rank(first).cmp(&rank(second)).then(nearer)
    });

    for (told, &(marker, away)) in units.iter().enumerate() {
        let number = numbered.iter().position(|&other| std::ptr::eq(other, marker));
        let sentence = sentence(marker, number.map(|index| index + 1), away);
        if text.chars().count() + sentence.chars().count() + CLOSING > MAX_ALT_TEXT {
            return format!("{text} And {} more.", units.len() - told);
        }
        text += &sentence;
    }
    text
}

fn sentence(marker: &Marker, number: Option<usize>, away: Option<f64>) -> String {
    let mut facts = Vec::from_iter(number.map(|number| format!("marker {number}")));
    facts.push(if marker.friendly { "players' side" } else { "enemy" }.to_owned());
    facts.push(match &marker.health {
        Health::Points { left, max } => format!("{left}/{max}"),
        Health::Word(word) => plain(word, MAX_NAME),
        Health::Out => "out".to_owned(),
    });
    let mut text = format!(" {} ({})", plain(&marker.name, MAX_NAME), facts.join(", "));
    text += if marker.up { " is up," } else { " is" };
    text += &match position(marker) {
        Some((x, y)) => format!(" at {},{}", decimal(x, 1), decimal(y, 1)),
        None => " not placed".to_owned(),
    };
    if let Some(away) = away {
        text += &format!(", {} away", distance(away));
    }
    let ranges = marker.ranges.iter().filter(|(_, reach)| reach.is_finite());
    let ranges: Vec<_> =
        ranges.map(|(name, reach)| format!("{name} {}", distance(*reach))).collect();
    if !ranges.is_empty() {
        text += &format!(", with {}", plain(&ranges.join(", "), 160));
    }
    text + "."
}
