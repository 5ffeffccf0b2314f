//! Lays out the bar chart of a distribution.

mod bars;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use self::bars::Bars;
use super::Chart;
use super::geometry::{Rect, at};
use super::numbers::{decimal, percent, round_step, ticks};
use super::scene::{Align, Colour, Figure, MARGIN, SMALL, Scene, WIDTH};
use super::text::{Font, plain};

const PLOT_HEIGHT: f32 = 320.0;
/// A chart is as wide as this many bars at least, so that a lone bar is not a wall.
const MIN_SLOTS: f32 = 5.0;
/// Figures over more bars than this are clutter.
const MAX_LABELLED_BARS: usize = 12;
/// The percent axis counts in millionths, which makes its steps whole numbers.
const MILLION: f64 = 1e6;
const STRONG: Font = Font::bold(22.0);
const BELOW_THRESHOLD: Colour = Colour::hex(0x66779c);

/// The chart's scene and alt text, unless no result has a chance.
pub(super) fn compose(chart: &Chart) -> Option<(Scene, String)> {
    let results = possible_results(&chart.chances);
    let threshold = chart.threshold.as_ref().map(|&(least, _)| least);
    let bars = Bars::new(&results, threshold)?;

    let mut scene = Scene::titled(&chart.title);
    if let Some((_, label)) = &chart.threshold {
        let start = scene.row(34.0);
        let swatch = Rect::around(start.shifted(10.0, 0.0), 20.0, 20.0);
        scene.fill(Figure::Box(swatch, 4.0), Colour::GREEN);
        let label = STRONG.fit(label, WIDTH - 2.0 * MARGIN - 30.0);
        scene.text(&label, start.shifted(30.0, 0.0), Align::Left, STRONG, Colour::GREEN);
    }
    scene.row(36.0);
    let plot = Plot::new(&bars, scene.height);
    scene.row(PLOT_HEIGHT);
    plot.draw_percent_axis(&mut scene);
    plot.draw_bars(&mut scene, threshold);
    plot.draw_mean(&mut scene, chart.mean);
    plot.draw_bar_labels(&mut scene);
    plot.draw_result_axis(&mut scene, &chart.unit);
    if let Some(note) = tails_note(&bars) {
        scene.paragraph(&note, SMALL, Colour::MUTED);
    }
    scene.row(14.0);
    Some((scene, describe(chart, &results)?))
}

/// The results that can happen, ascending. There may be a million, so they are seldom copied.
fn possible_results(chances: &[(i64, f64)]) -> Cow<'_, [(i64, f64)]> {
    let is_possible = |&(_, chance): &(i64, f64)| chance > 0.0 && chance.is_finite();
    if chances.iter().all(is_possible) && chances.is_sorted_by_key(|&(result, _)| result) {
        return Cow::Borrowed(chances);
    }
    let mut results: Vec<_> = chances.iter().copied().filter(is_possible).collect();
    results.sort_by_key(|&(result, _)| result);
    Cow::Owned(results)
}

/// The bars' place and scale on the canvas.
struct Plot<'a> {
    bars: &'a Bars,
    area: Rect,
    /// The width of one bar with its gap.
    slot: f32,
    /// The chance at the top of the area.
    ceiling: f64,
    /// The percent axis: each chance, and its label.
    levels: Vec<(f64, String)>,
}

impl<'a> Plot<'a> {
    fn new(bars: &'a Bars, top: f32) -> Self {
        let tallest = bars.chances.iter().copied().fold(1.0 / MILLION, f64::max).min(1.0);
        let ceiling = tallest * 1.13;
        let step = round_step(ceiling * MILLION / 7.5);
        let levels: Vec<_> = ticks(0, (ceiling.min(1.0) * MILLION) as i128, 0, step)
            .into_iter()
            .map(|level| level as f64 / MILLION)
            .map(|chance| (chance, format!("{}%", decimal(chance * 100.0, 4))))
            .collect();
        let widest = levels.iter().map(|(_, label)| SMALL.width(label)).fold(0.0, f32::max);
        let left = MARGIN + widest + 10.0;
        let area = Rect::new(left, top, WIDTH - MARGIN - left, PLOT_HEIGHT);
        let slot = area.width() / (bars.chances.len() as f32 + 0.4).max(MIN_SLOTS);
        Self { bars, area, slot, ceiling, levels }
    }

    /// The x of a place that is counted in bars from the left edge of the first.
    fn x(&self, place: f32) -> f32 {
        self.area.centre().x + (place - self.bars.chances.len() as f32 / 2.0) * self.slot
    }

    fn y(&self, chance: f64) -> f32 {
        self.area.bottom - (chance.min(1.0) / self.ceiling) as f32 * self.area.height()
    }

    fn draw_percent_axis(&self, scene: &mut Scene) {
        scene.fill(Figure::Box(self.area, 0.0), Colour::PANEL);
        for (chance, label) in &self.levels {
            let start = at(self.area.left, self.y(*chance));
            scene.stroke(Figure::Line(start, at(self.area.right, start.y)), Colour::GRID, 1.5);
            scene.text(label, start.shifted(-10.0, 0.0), Align::Right, SMALL, Colour::MUTED);
        }
    }

    fn draw_bars(&self, scene: &mut Scene, threshold: Option<i64>) {
        let gap = (self.slot * 0.14).max(1.3);
        for (index, (least, chance)) in self.bars.iter().enumerate() {
            let colour = match threshold {
                None => Colour::BLUE,
                Some(edge) if least.max(self.bars.shown.0) >= edge.into() => Colour::GREEN,
                Some(_) => BELOW_THRESHOLD,
            };
            if chance > 0.0 {
                // However unlikely a result is, it must not look impossible.
                let top = self.y(chance).min(self.area.bottom - 2.0);
                let left = self.x(index as f32) + gap / 2.0;
                let bar = Rect::new(left, top, self.slot - gap, self.area.bottom - top);
                scene.fill(Figure::Box(bar, 2.0), colour);
            }
        }
    }

    /// Writes each bar's chance over it, if there is room for them all.
    fn draw_bar_labels(&self, scene: &mut Scene) {
        let chances = &self.bars.chances;
        let is_too_wide = |&chance: &f64| SMALL.width(&percent(chance)) + 4.0 > self.slot;
        if chances.len() > MAX_LABELLED_BARS || chances.iter().any(is_too_wide) {
            return;
        }
        for (index, &chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            let (label, centre) = (percent(chance), self.x(index as f32 + 0.5));
            let centre = at(centre, self.y(chance) - 17.0);
            let backing = Rect::around(centre, SMALL.width(&label) + 4.0, 26.0);
            scene.fill(Figure::Box(backing, 4.0), Colour::PANEL);
            scene.text(&label, centre, Align::Centre, SMALL, Colour::INK);
        }
    }

    fn draw_mean(&self, scene: &mut Scene, mean: f64) {
        if !mean.is_finite() {
            return;
        }
        let x = self.x(self.bars.place(mean - self.bars.start as f64));
        if (self.area.left..=self.area.right).contains(&x) {
            let line = Figure::Line(at(x, self.area.top - 3.0), at(x, self.area.bottom - 3.0));
            scene.dash(line, Colour::BACKGROUND, 5.5);
            scene.dash(line, Colour::GOLD, 3.0);
        }
        let label = STRONG.fit(&format!("mean {}", decimal(mean, 2)), self.area.width() / 2.0);
        let half = STRONG.width(&label) / 2.0;
        let x = x.max(self.area.left + half).min(self.area.right - half);
        scene.text(&label, at(x, self.area.top - 19.0), Align::Centre, STRONG, Colour::GOLD);
    }

    fn draw_result_axis(&self, scene: &mut Scene, unit: &str) {
        let &Bars { start, stride, width, shown: (low, high), .. } = self.bars;
        let widest = SMALL.width(&low.to_string()).max(SMALL.width(&high.to_string()));
        let bars_to_a_label = f64::from((widest * 1.1 + 8.0) / self.slot);
        let step = stride * round_step(bars_to_a_label * (width / stride) as f64);
        let mut results = ticks(low, high, low.rem_euclid(stride), step);
        if results.is_empty() {
            results.push(low);
        }
        let y = scene.row(42.0).y;
        for result in results {
            let (x, label) = (self.x(self.bars.place((result - start) as f64)), result.to_string());
            let foot = at(x, self.area.bottom);
            if x.min(WIDTH - x) > SMALL.width(&label) / 2.0 + 4.0 {
                scene.stroke(Figure::Line(foot, foot.shifted(0.0, 6.0)), Colour::RULE, 1.5);
                scene.text(&label, at(x, y + 1.0), Align::Centre, SMALL, Colour::INK);
            }
        }
        let caption =
            if width == stride { unit.to_owned() } else { format!("{unit}, in bars of {width}") };
        let centre = at(self.area.centre().x, scene.row(26.0).y - 3.0);
        let caption = SMALL.fit(&caption, self.area.width());
        scene.text(&caption, centre, Align::Centre, SMALL, Colour::MUTED);
    }
}

fn tails_note(bars: &Bars) -> Option<String> {
    let tails: Vec<_> = [("below", bars.shown.0, bars.below), ("above", bars.shown.1, bars.above)]
        .into_iter()
        .filter(|&(_, _, chance)| chance > 0.0)
        .map(|(side, edge, chance)| format!("{side} {edge} ({})", percent(chance)))
        .collect();
    (!tails.is_empty()).then(|| format!("Not shown: {}", tails.join(" and ")))
}

fn describe(chart: &Chart, results: &[(i64, f64)]) -> Option<String> {
    let (low, high) = (results.first()?.0, results.last()?.0);
    let (title, unit) = (plain(&chart.title, 200), plain(&chart.unit, 40));
    let mut sentences = vec![format!("Bar chart: {title}.")];
    sentences.extend(chart.threshold.iter().map(|(_, label)| format!("{}.", plain(label, 200))));
    if low == high {
        sentences.push(format!("The {unit} is always {low}."));
        return Some(sentences.join(" "));
    }
    let mean = decimal(chart.mean, 2);
    sentences.push(format!("The {unit} runs from {low} to {high}, with a mean of {mean}."));

    let best = results.iter().map(|&(_, chance)| chance).fold(0.0, f64::max);
    let likeliest = || results.iter().filter(|&&(_, chance)| chance >= best * (1.0 - 1e-9));
    sentences.push(match (likeliest().count(), likeliest().next()?.0, percent(best)) {
        (1, result, chance) => format!("The likeliest is {result}, at {chance}."),
        (count, _, chance) if count == results.len() => {
            format!("Every result is as likely, at {chance}.")
        }
        (count, first, chance) => {
            let last = likeliest().next_back()?.0;
            format!("The {count} likeliest run from {first} to {last}, at {chance} each.")
        }
    });
    let (from, to) = (past_tail(results.iter()), past_tail(results.iter().rev()));
    if let (Some(from), Some(to)) = (from, to)
        && low < from
        && from < to
    {
        sentences.push(format!("At least 90% of results are from {from} to {to}."));
    }
    Some(sentences.join(" "))
}

/// The first result at which the chance so far passes 5%.
fn past_tail<'a>(mut results: impl Iterator<Item = &'a (i64, f64)>) -> Option<i64> {
    let mut so_far = 0.0;
    results.find_map(|&(result, chance)| {
        so_far += chance;
        (so_far > 0.05).then_some(result)
    })
}
