//! `/odds`: the chances of a roll, or of an attack.

use volley_dice::{Distribution, Fair, Odds};
use volley_rules::{Action, AttackOdds, Line, Refusal, Strike, UnitId, Verb, Viewer};

use super::macros::Macros;
use super::{actions, roll, setup, status};
use crate::catalogue::first_word;
use crate::grammar::action::Phrase;
use crate::pictures::{self, Chart};
use crate::run::dice::Sampler;
use crate::run::{Context, Delivery};
use crate::{OddsSummary, refuse};

/// The most results whose chances are listed one by one.
const LISTED: usize = 12;
const MOST_PARTS: usize = 10;
const MOST_WEAPONS: usize = 6;

pub(crate) fn odds(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Shown;
    let mut sampler = Sampler(Fair::new(&cx.request.entropy, "odds"));
    let (word, rest) = first_word(text);
    if word.trim_start_matches('/').eq_ignore_ascii_case("attack") {
        return of_attack(cx, rest, &mut sampler);
    }
    let roll =
        Macros::load(cx)?.parse(text).map_err(|error| roll::refusal(&error, text, Some("odds")))?;
    let parts = roll.odds(&mut sampler.0)?;
    let title = format!("Odds of {}", crate::shortened(text, 100));
    cx.draft.heading(&title);
    for part in parts.iter().take(MOST_PARTS) {
        if parts.len() > 1 {
            cx.draft
                .heading(crate::shortened(part.title().unwrap_or(&part.expr().to_string()), 100));
        }
        cx.draft.extend(describe(part));
    }
    if parts.len() > MOST_PARTS {
        cx.draft.say(Line::new().faint(format!("Only the first {MOST_PARTS} rolls are shown.")));
    }
    if roll.is_doubtful() {
        cx.draft.say(Line::new().faint(format!("Read as: {}", roll.reading())));
    }
    if let Some(first) = parts.first() {
        let threshold = first
            .dc()
            .zip(first.success())
            .map(|(dc, chance)| (dc, format!("DC {dc}: {}", percent(chance))));
        conclude(cx, first.distribution(), title, "total", threshold);
    }
    Ok(())
}

fn of_attack(cx: &mut Context<'_>, text: &str, sampler: &mut Sampler) -> Result<(), Refusal> {
    let text = &suppose_a_fight(cx, text)?;
    let phrase = Phrase::new("attack", text, cx.game(), &cx.viewer())?;
    let unit = actions::actor(cx, phrase.actor, &format!("odds {}", phrase.line()))?;
    let action = phrase.resolve(cx.game(), unit, &cx.viewer(), false)?.action;
    let (id, targets, mut is_secret) = (unit.id(), action.targets(), false);
    for involved in targets.iter().chain([&id]) {
        let involved = cx.game().unit(*involved)?;
        if !involved.is_known_to(&cx.viewer()) {
            refuse!("{} is hidden, and the odds would give its numbers away.", involved.name());
        }
        is_secret |= !involved.is_known_to(&Viewer::Public);
    }
    let Some(&target) = targets.iter().find(|target| **target != id) else {
        refuse!("Odds are for an attack on a target.")
    };
    let title = format!("Odds: {} against {}", unit.name(), cx.game().unit(target)?.name());
    // Another hero's declared attack may bear on the odds, and that hero may be hidden.
    if is_secret
        || cx.game().up().len() > 1
            && cx.game().units().iter().any(|it| !it.is_known_to(&Viewer::Public))
    {
        cx.delivery = Delivery::Whispered;
    }

    let choices = choices(cx, id, target, action)?;
    let weigh = |(label, action): (String, Action)| {
        (label, cx.game().attack_odds(id, &action, &cx.table.record.config.rules, sampler))
    };
    let results: Vec<(String, Result<AttackOdds, Refusal>)> =
        choices.into_iter().map(weigh).collect();
    let mut possible =
        results.iter().filter_map(|(label, odds)| Some((label, odds.as_ref().ok()?)));
    let Some((label, first)) = possible.next() else {
        return results.into_iter().try_for_each(|(_, odds)| odds.map(drop));
    };
    cx.draft.heading(&title);
    for (label, odds) in &results {
        let name = Line::new().strong(label).text(if label.is_empty() { "" } else { " " });
        cx.draft.say(match odds {
            Ok(odds) => name.then(attack_line(odds)),
            Err(why) => name.faint(why),
        });
    }
    let title = if label.is_empty() { title } else { format!("{title}, {label}") };
    conclude(cx, &first.damage(), title, "damage", None);
    Ok(())
}

/// Where there is no fight, sets one up on this copy of the table, as the attack itself would.
fn suppose_a_fight(cx: &mut Context<'_>, text: &str) -> Result<String, Refusal> {
    let lacks_foes =
        cx.game().units().iter().all(|unit| unit.side() == volley_rules::Side::Players);
    if !lacks_foes || !setup::may_start(cx) || cx.game().has_fight() && !cx.table.state.impromptu {
        return Ok(text.to_owned());
    }
    let phrase = Phrase::new("attack", text, cx.game(), &cx.viewer())?;
    cx.dice = crate::run::dice::TableDice::new(
        &crate::table::Seeds::new(&cx.request.entropy),
        String::new(),
    );
    setup::for_attack(cx, text, &phrase.rest, phrase.actor.is_some())
}

/// The attack as it was typed or, where it names no weapon, one with each of the unit's.
fn choices(
    cx: &Context<'_>,
    unit: UnitId,
    target: UnitId,
    action: Action,
) -> Result<Vec<(String, Action)>, Refusal> {
    let names_none =
        matches!(&action.verb, Verb::Attack(strikes) if *strikes == [Strike::new(None, target)]);
    let mut arms = cx.game().arms(cx.game().unit(unit)?);
    arms.retain(|arm| names_none && arm.aim == volley_rules::Aim::Foe);
    arms.dedup();
    if arms.is_empty() {
        return Ok(vec![(String::new(), action)]);
    }
    let with = |arm: volley_rules::Arm| {
        let mut action = action.clone();
        action.verb = Verb::Attack(vec![Strike::new(Some(&arm.id), target)]);
        (arm.name, action)
    };
    Ok(arms.into_iter().take(MOST_WEAPONS).map(with).collect())
}

fn attack_line(odds: &AttackOdds) -> Line {
    let line = Line::from("hit ")
        .strong(percent(odds.hit()))
        .text(" · takes it out ")
        .strong(percent(odds.out()));
    let line = line.text(" · mean ").strong(format!("{} damage", decimal(odds.damage().mean())));
    match odds.samples() {
        Some(count) => line.faint(format!(
            " · sampled {count} times, so within {}",
            percent(0.98 / (count as f64).sqrt())
        )),
        None => line,
    }
}

fn describe(odds: &Odds) -> Vec<Line> {
    let (totals, mut lines) = (odds.distribution(), Vec::new());
    if let Some((dc, chance)) = odds.dc().zip(odds.success()) {
        lines.push(Line::new().strong(percent(chance)).text(format!(" to meet DC {dc}")));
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
            "Too much work to be exact, so sampled {count} times. The margin of error (95%) is {chance} on a chance{mean}."
        )));
    }
    lines
}

/// Adds the chart, and the figures for programs.
fn conclude(
    cx: &mut Context<'_>,
    totals: &Distribution,
    title: String,
    unit: &str,
    threshold: Option<(i64, String)>,
) {
    cx.notes.odds = Some(OddsSummary { mean: totals.mean(), min: totals.min(), max: totals.max() });
    let (chances, mean, unit) = (totals.chances().collect(), totals.mean(), unit.to_owned());
    status::attach(
        cx,
        "odds.png",
        pictures::chart(&Chart { title, chances, mean, threshold, unit }),
    );
}

/// A chance that rounding never turns into a certainty, either way.
fn percent(chance: f64) -> String {
    match chance * 100.0 {
        share if share > 0.0 && share < 0.005 => "<0.01%".to_owned(),
        share if share > 99.995 && share < 100.0 - 1e-9 => ">99.99%".to_owned(),
        share => format!("{}%", decimal(share)),
    }
}

fn decimal(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}
