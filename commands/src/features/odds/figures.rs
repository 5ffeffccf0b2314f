//! How chances are written and drawn.

use volley_dice::{Distribution, Odds};
use volley_rules::Line;

use crate::command::Answer;
use crate::outcome::OddsSummary;
use crate::pictures::{self, Chart};
use crate::text;

/// The most results whose chances are listed one by one.
const LISTED: usize = 12;

pub(super) fn describe(odds: &Odds) -> Vec<Line> {
    let (totals, mut lines) = (odds.distribution(), Vec::new());
    if let Some((dc, chance)) = odds.dc().zip(odds.success()) {
        lines.push(Line::new().strong(percent(chance)).text(format!(" to meet DC {dc}")));
    }
    if let Some((target, chance)) = odds.under().zip(odds.success()) {
        lines.push(Line::new().strong(percent(chance)).text(format!(" to roll {target} or less")));
    }
    if let Some(chances) = odds.successes().filter(|chances| chances.len() <= LISTED) {
        let each = chances
            .iter()
            .enumerate()
            .map(|(count, chance)| format!("{count}: {}", percent(*chance)).into());
        lines.push(Line::from("Successes ").then(Line::join(each, " · ")));
    }
    if let Some(contest) = odds.contest() {
        let others =
            format!(" to win · {} tie · {} lose", percent(contest.tie()), percent(contest.lose()));
        lines.push(Line::new().strong(percent(contest.win())).text(others));
    }
    let bound =
        |bound: Option<i64>, endless: &str| bound.map_or(endless.to_owned(), |it| it.to_string());
    let range = format!(" · range {} to {}", bound(totals.min(), "-∞"), bound(totals.max(), "∞"));
    lines.push(Line::from("Mean ").strong(decimal(totals.mean())).text(range));
    let mark = |share: u8| format!("{share}%: {}", totals.percentile(f64::from(share) / 100.0));
    lines.push(format!("Percentiles {}", [5, 25, 50, 75, 95].map(mark).join(" · ")).into());
    if (2..=LISTED).contains(&totals.chances().take(LISTED + 1).count()) {
        let each = totals.chances().map(|(total, chance)| {
            Line::new().strong(total).text(format!("\u{a0}{}", percent(chance)))
        });
        lines.push(Line::join(each, " · "));
    }
    if let Some(count) = totals.samples() {
        let chance = percent(totals.chance_margin().unwrap_or(0.0));
        let mean = match totals.margin().filter(|margin| *margin > 0.0) {
            Some(margin) => format!(", and {margin:.2} on the mean"),
            None => ". The mean is exact".to_owned(),
        };
        lines.push(Line::new().faint(format!(
            "Too much work to be exact, so sampled {count} times. The margin of error (95%) \
             is {chance} on a chance{mean}."
        )));
    }
    lines
}

pub(super) fn percent(chance: f64) -> String {
    text::percent(chance, 2)
}

pub(super) fn decimal(number: f64) -> String {
    text::decimal(number, 2)
}

/// Adds the chart, and the figures for programs.
pub(super) fn with_chart(
    mut answer: Answer,
    totals: &Distribution,
    title: String,
    unit: &str,
    threshold: Option<(i64, String)>,
) -> Answer {
    answer.odds = Some(OddsSummary { mean: totals.mean(), min: totals.min(), max: totals.max() });
    let (chances, mean, unit) = (totals.chances().collect(), totals.mean(), unit.to_owned());
    let chart = pictures::chart(&Chart { title, chances, mean, threshold, unit });
    answer.reply.files.extend(chart.map(|chart| chart.into_file("odds.png")));
    answer
}
