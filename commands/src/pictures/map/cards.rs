//! The label beside each token, with the unit's name and health, and where it fits.

use super::tokens::{Token, side_colour};
use crate::pictures::geometry::{Point, Rect, at};
use crate::pictures::scene::{Align, Colour, Figure, SMALL, Scene};
use crate::pictures::text::Font;
use crate::pictures::{Health, Marker};

/// With more units than this, labels would hide the field even if they fitted.
const MAX_CARDS: usize = 18;
const NAME: Font = Font::bold(22.0);
const MAX_TEXT_WIDTH: f32 = 270.0;
const LINE_HEIGHT: f32 = 24.0;
const PADDING: f32 = 8.0;
const MIN_BAR_WIDTH: f32 = 36.0;
/// The gaps between a token and its label that are tried.
const GAPS: [f32; 7] = [8.0, 24.0, 44.0, 70.0, 100.0, 140.0, 190.0];
/// The directions that are tried, best first: above, below, beside, then between those.
const DIRECTIONS: [f32; 16] = [
    270.0, 90.0, 0.0, 180.0, 315.0, 225.0, 45.0, 135.0, 292.5, 247.5, 67.5, 112.5, 337.5, 202.5,
    22.5, 157.5,
];

/// A label that has found a place.
#[derive(Debug)]
pub(super) struct Card<'a> {
    token: Token<'a>,
    name: Vec<String>,
    area: Rect,
}

/// A label for every token, or `None` if they cannot all be read and tokens need numbers.
pub(super) fn place<'a>(tokens: &[Token<'a>], field: Rect) -> Option<Vec<Card<'a>>> {
    if tokens.len() > MAX_CARDS || !tokens.iter().all(|token| NAME.can_spell(&token.marker.name)) {
        return None;
    }
    let mut order = tokens.to_vec();
    let neighbours = |token: &Token| {
        tokens.iter().filter(|other| other.centre.distance(token.centre) < 110.0).count()
    };
    order.sort_by_key(|token| std::cmp::Reverse(neighbours(token)));
    for _ in 0..tokens.len() {
        let mut cards = Vec::new();
        for &token in &order {
            let Some(card) = Card::best(token, tokens, &cards, field) else { break };
            cards.push(card);
        }
        if cards.len() == order.len() {
            return Some(cards);
        }
        // The token that found no room chooses first next time.
        order.get_mut(..=cards.len())?.rotate_right(1);
    }
    None
}

impl<'a> Card<'a> {
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The ends of the line from the token to the label.
    pub fn leader(&self) -> (Point, Point) {
        (self.token.centre, self.area.nearest(self.token.centre))
    }

    pub fn draw(&self, scene: &mut Scene) {
        let marker = self.token.marker;
        let edge = if marker.up { Colour::GOLD } else { side_colour(marker.friendly).faded(130) };
        let (from, to) = self.leader();
        scene.stroke(Figure::Line(from, to), Colour::INK, 2.0);
        scene.fill(Figure::Box(self.area, 8.0), Colour::BACKGROUND);
        scene.stroke(Figure::Box(self.area, 8.0), edge, 1.5);

        let mut start = at(self.area.left + PADDING, self.area.top + 4.0 + LINE_HEIGHT / 2.0);
        for line in &self.name {
            scene.text(line, start, Align::Left, NAME, name_colour(marker));
            start.y += LINE_HEIGHT;
        }
        let words = health_words(&marker.health, MAX_TEXT_WIDTH - MIN_BAR_WIDTH);
        if let Health::Points { left, max } = marker.health {
            let end = at(self.area.right - PADDING, start.y);
            let figures = scene.text(&words, end, Align::Right, SMALL, Colour::MUTED);
            let bar = Rect::new(start.x, start.y - 4.0, figures.left - 6.0 - start.x, 8.0);
            draw_health_bar(scene, bar, left, max);
        } else {
            scene.text(&words, start, Align::Left, SMALL, Colour::MUTED);
        }
    }

    /// The place for `token`'s label that covers nothing and is least open to misreading.
    fn best(token: Token<'a>, tokens: &[Token], cards: &[Card], field: Rect) -> Option<Self> {
        let name = NAME.wrap(&token.marker.name, MAX_TEXT_WIDTH);
        let health = &token.marker.health;
        let bar = if matches!(health, Health::Points { .. }) { MIN_BAR_WIDTH + 6.0 } else { 0.0 };
        let health = bar + SMALL.width(&health_words(health, MAX_TEXT_WIDTH - MIN_BAR_WIDTH));
        let width = name.iter().map(|line| NAME.width(line)).fold(health, f32::max) + 2.0 * PADDING;
        let height = (name.len() + 1) as f32 * LINE_HEIGHT + 8.0;

        let room = field.grown(-5.0);
        let centres = Rect::around(room.centre(), room.width() - width, room.height() - height);
        let mut best: Option<(f32, Rect)> = None;
        for gap in GAPS {
            if best.is_some_and(|(least, _)| least < gap) {
                break;
            }
            for (rank, degrees) in (0_u8..).zip(DIRECTIONS) {
                let near = token.centre.toward(degrees, token.reach() + gap);
                let push = at(0.0, 0.0).toward(degrees, 1.5);
                let (x, y) = (push.x.clamp(-1.0, 1.0), push.y.clamp(-1.0, 1.0));
                let centre = centres.nearest(near.shifted(x * width / 2.0, y * height / 2.0));
                let area = Rect::around(centre, width, height);
                if let Some(cost) = cost(area, &token, tokens, cards)
                    && best.is_none_or(|(least, _)| cost + f32::from(rank) < least)
                {
                    best = Some((cost + f32::from(rank), area));
                }
            }
        }
        best.map(|(_, area)| Self { token, name, area })
    }
}

/// How bad a place `area` is for `token`'s label, or `None` if it would hide or mislead.
fn cost(area: Rect, token: &Token, tokens: &[Token], cards: &[Card]) -> Option<f32> {
    let (from, to) = (token.centre, area.nearest(token.centre));
    let clearance = area.grown(4.0);
    let mut cost = from.distance(to) - token.reach();
    for card in cards {
        let (start, end) = card.leader();
        if clearance.overlaps(card.area)
            || clearance.is_crossed(start, end)
            || card.area.is_crossed(from, to)
        {
            return None;
        }
    }
    for other in tokens {
        if clearance.overlaps(other.area()) || clearance.is_crossed(other.spot, other.centre) {
            return None;
        }
        if other.centre != token.centre {
            if other.area().grown(-5.0).is_crossed(from, to) {
                return None;
            }
            if area.grown(18.0).overlaps(other.area()) {
                cost += 25.0;
            }
        }
    }
    Some(cost)
}

pub(super) fn name_colour(marker: &Marker) -> Colour {
    match marker {
        Marker { up: true, .. } => Colour::GOLD,
        Marker { health: Health::Out, .. } => Colour::MUTED,
        _ => Colour::INK,
    }
}

/// Health as small print no wider than `width`.
pub(super) fn health_words(health: &Health, width: f32) -> String {
    match health {
        Health::Points { left, max } => SMALL.fit(&format!("{left}/{max}"), width),
        Health::Word(word) => SMALL.fit(word, width),
        Health::Out => "out".to_owned(),
    }
}

pub(super) fn draw_health_bar(scene: &mut Scene, area: Rect, left: i64, max: i64) {
    let share = (left as f32 / max.max(1) as f32).min(1.0);
    let colour = match share {
        0.0..=0.25 => Colour::RED,
        0.25..=0.5 => Colour::GOLD,
        _ => Colour::GREEN,
    };
    scene.fill(Figure::Box(area, 4.0), Colour::RULE.faded(150));
    if left > 0 {
        let right = area.left + (area.width() * share).max(3.0);
        scene.fill(Figure::Box(Rect { right, ..area }, 4.0), colour);
    }
}
