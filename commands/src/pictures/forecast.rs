//! Lays out what a simulation found: who wins, how long it takes, and how each unit fares.

use super::geometry::{Rect, at};
use super::numbers::{percent, round_step, ticks};
use super::scene::{Align, Colour, Figure, MARGIN, SMALL, Scene, WIDTH};
use super::text::{Font, plain};

const INNER: f32 = WIDTH - 2.0 * MARGIN;
const STRONG: Font = Font::bold(22.0);
const ROUNDS_HEIGHT: f32 = 110.0;
/// The fewest rounds along the axis, so that a lone bar is not a wall.
const FEWEST_ROUNDS: usize = 6;
const MOST_UNITS: usize = 20;
/// The widths of a unit's name, and of each of its bars with and without its figure.
const NAME: f32 = 200.0;
const COLUMN: f32 = (INNER - NAME) / 2.0;
const BAR: f32 = 150.0;

/// What the chart of a simulation shows. Its chances are from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Forecast {
    pub title: String,
    pub wins: f64,
    pub draws: f64,
    /// The chance of each number of rounds, from 0.
    pub rounds: Vec<f64>,
    pub about_rounds: String,
    pub units: Vec<Prospect>,
}

/// How one unit can expect to fare.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prospect {
    pub name: String,
    pub friendly: bool,
    pub falls: f64,
    pub falls_in_words: String,
    /// The share of its health.
    pub keeps: f64,
    pub keeps_in_words: String,
}

/// The scene and its alt text.
pub(super) fn compose(forecast: &Forecast) -> (Scene, String) {
    let mut scene = Scene::titled(&forecast.title);
    outcomes(&mut scene, forecast);
    scene.row(12.0);
    scene.paragraph(&forecast.about_rounds, STRONG, Colour::INK);
    rounds(&mut scene, &forecast.rounds);
    units(&mut scene, &forecast.units);
    scene.row(14.0);
    let each = forecast.units.iter().take(MOST_UNITS);
    let each = each.map(|it| {
        format!(
            " {} falls {} and keeps {}.",
            plain(&it.name, 40),
            it.falls_in_words,
            it.keeps_in_words
        )
    });
    (
        scene,
        format!(
            "Chart: {}. {}.{}",
            forecast.title,
            forecast.about_rounds,
            each.collect::<String>()
        ),
    )
}

/// One bar for wins, draws and losses, over its key.
fn outcomes(scene: &mut Scene, &Forecast { wins, draws, .. }: &Forecast) {
    let losses = Some(1.0 - wins - draws).filter(|it| *it > 1e-12).unwrap_or(0.0);
    let parts = [
        ("win", wins, Colour::GREEN, Align::Left, MARGIN),
        ("draw", draws, Colour::MUTED, Align::Centre, WIDTH / 2.0),
        ("lose", losses, Colour::RED, Align::Right, WIDTH - MARGIN),
    ];
    let (top, key, mut left) = (scene.row(48.0).y - 15.0, scene.row(26.0).y, MARGIN);
    for (word, chance, colour, align, x) in parts {
        let width = INNER * chance as f32;
        if chance > 0.0 {
            scene.fill(
                Figure::Box(
                    Rect::new(left.min(WIDTH - MARGIN - 2.0), top, width.max(2.0), 34.0),
                    0.0,
                ),
                colour,
            );
            scene.text(&format!("{word} {}", percent(chance)), at(x, key), align, STRONG, colour);
        }
        left += width;
    }
}

fn rounds(scene: &mut Scene, chances: &[f64]) {
    // The rarest long fights would squeeze all the others into a corner.
    let last = chances.iter().rposition(|chance| *chance >= 0.001).unwrap_or(0).max(FEWEST_ROUNDS);
    let tallest = chances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let area = Rect::new(MARGIN, scene.height + 6.0, INNER, ROUNDS_HEIGHT);
    scene.row(ROUNDS_HEIGHT + 6.0);
    scene.fill(Figure::Box(area, 0.0), Colour::PANEL);
    let slot = INNER / last as f32;
    let centre = |round: usize| MARGIN + (round as f32 - 0.5) * slot;
    for (round, chance) in chances.iter().enumerate().take(last + 1).filter(|(_, it)| **it > 0.0) {
        let height = ((chance / tallest) as f32 * (ROUNDS_HEIGHT - 8.0)).max(2.0);
        let bar = Rect::new(centre(round) - slot * 0.43, area.bottom - height, slot * 0.86, height);
        scene.fill(Figure::Box(bar, 2.0), Colour::BLUE);
    }
    let step = round_step(f64::from((SMALL.width("100") + 10.0) / slot));
    let y = scene.row(32.0).y;
    for round in ticks(1, last as i128, 0, step) {
        scene.text(
            &round.to_string(),
            at(centre(round as usize), y),
            Align::Centre,
            SMALL,
            Colour::MUTED,
        );
    }
}

fn units(scene: &mut Scene, units: &[Prospect]) {
    let y = scene.row(44.0).y + 4.0;
    for (column, heading) in [(0.0, "Chance to fall"), (1.0, "Health it keeps")] {
        scene.text(
            heading,
            at(MARGIN + NAME + column * COLUMN, y),
            Align::Left,
            STRONG,
            Colour::INK,
        );
    }
    for unit in units.iter().take(MOST_UNITS) {
        let start = scene.row(34.0);
        let colour = if unit.friendly { Colour::BLUE } else { Colour::RED };
        scene.text(&STRONG.fit(&unit.name, NAME - 12.0), start, Align::Left, STRONG, colour);
        let bars = [
            (0.0, unit.falls, &unit.falls_in_words, Colour::GOLD),
            (1.0, unit.keeps, &unit.keeps_in_words, Colour::GREEN),
        ];
        for (column, share, words, colour) in bars {
            let left = MARGIN + NAME + column * COLUMN;
            let bar = |width: f32| Figure::Box(Rect::new(left, start.y - 10.0, width, 20.0), 3.0);
            scene.fill(bar(BAR), Colour::GRID);
            if share > 0.0 {
                scene.fill(bar((BAR * share.min(1.0) as f32).max(2.0)), colour);
            }
            let words = SMALL.fit(words, COLUMN - BAR - 14.0);
            scene.text(&words, at(left + BAR + 8.0, start.y), Align::Left, SMALL, Colour::INK);
        }
    }
    if units.len() > MOST_UNITS {
        scene.paragraph(
            &format!("And {} more, in the text", units.len() - MOST_UNITS),
            SMALL,
            Colour::MUTED,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_forecast_is_legible() {
        let unit = Prospect {
            name: "Skeleton of the Drowned Legion 12".into(),
            friendly: false,
            falls: 1.0,
            falls_in_words: ">99.9%".into(),
            keeps: 0.5,
            keeps_in_words: "499999999.5/1000000000".into(),
        };
        for (longest, count) in [(1, 2), (14, 7), (37, 21), (100, 100)] {
            let rounds = (0..=100)
                .map(|it| if (1..=longest).contains(&it) { 1.0 / f64::from(longest) } else { 0.0 });
            let (scene, alt_text) = compose(&Forecast {
                title: "The players win 33.3% (±1%)".into(),
                wins: 0.333,
                draws: 0.0001,
                rounds: rounds.collect(),
                about_rounds: "Median 100 rounds, from this one on · 9 fights in 10 take 10 to 100"
                    .into(),
                units: vec![unit.clone(); count],
            });
            scene.assert_legible(&format!("{longest} rounds"));
            assert!(scene.says("win 33.3%") && scene.says("Chance to fall"));
            assert!(alt_text.contains("falls >99.9%"));
        }
    }
}
