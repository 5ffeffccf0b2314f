//! The odds of an attack, which come from playing the rules themselves.

use volley_dice::{Expr, Fair, Source};
use volley_rules::internal::Budget;
use volley_rules::internal::Total;
use volley_rules::{
    Action, Aim, Arm, AttackOdds, Dice, Line, Refusal, Role, Strike, Unit, UnitId, Verb, Viewer,
};

use super::figures::{decimal, percent, with_chart};
use crate::command::Answer;
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::features::actions::complete::could_attack;
use crate::features::{actor, setup};
use crate::grammar::action::{Phrase, Timing};
use crate::names::{ATTACK, ODDS};
use crate::reply::Reply;
use crate::table::sight;

const MOST_WEAPONS: usize = 6;

pub(super) fn odds(cx: &Context<'_>, text: &str, sampler: Fair) -> Result<Answer> {
    in_a_fight(cx, text, |cx, text| compare(cx, text, Sampler(sampler)))
}

/// Refuses an attack that has no odds.
pub(super) fn check(cx: &Context<'_>, text: &str) -> Result<()> {
    in_a_fight(cx, text, |cx, text| {
        let Question { unit, target, action, .. } = Question::read(cx, text)?;
        let choices = choices(cx, unit.id(), target, action)?;
        if !choices.iter().any(|(_, action)| could_attack(cx, unit.id(), action)) {
            refuse!("There is no attack to weigh.");
        }
        Ok(())
    })
}

fn in_a_fight<T>(
    cx: &Context<'_>,
    text: &str,
    weigh: impl FnOnce(&Context<'_>, &str) -> Result<T>,
) -> Result<T> {
    if cx.knows_of_foes() || !setup::would_add_foe(cx) {
        return weigh(cx, text);
    }
    // With no one to attack, they are the odds in the fight that this attack would set up.
    let mut rehearsal = Transaction::rehearsal(cx);
    let text = setup::for_attack(&mut rehearsal, text)?;
    weigh(&rehearsal, &text)
}

/// An attack whose odds the member may know.
struct Question<'c> {
    unit: &'c Unit,
    target: UnitId,
    action: Action,
    is_secret: bool,
}

impl<'c> Question<'c> {
    fn read(cx: &'c Context<'_>, text: &str) -> Result<Self> {
        let phrase = Phrase::new(ATTACK, text, cx.game(), &cx.viewer())?;
        let line = format!("{} {}", ODDS.as_str(), phrase.line());
        let unit = actor::choose(cx, phrase.actor, &line, &cx.viewer())?;
        let action = phrase.resolve(cx.game(), unit, Timing::Now)?.action;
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
        Ok(Self { unit, target, action, is_secret })
    }
}

fn compare(cx: &Context<'_>, text: &str, mut sampler: Sampler) -> Result<Answer> {
    let Question { unit, target, action, mut is_secret } = Question::read(cx, text)?;
    let id = unit.id();
    let title = format!("Odds: {} against {}", unit.name(), cx.game().unit(target)?.name());
    // Another hero's declared attack may bear on the odds, and that hero may be hidden.
    let is_hidden = |unit: &&Unit| !unit.is_known_to(&Viewer::Public);
    is_secret |=
        cx.game().up().len() > 1 && sight::units(cx.game(), &Viewer::Public).iter().any(is_hidden);

    let choices = choices(cx, id, target, action)?;
    let share = Budget::for_odds().share(choices.len());
    let weigh = |(label, action): (String, Action)| {
        (label, cx.game().attack_odds_within(id, &action, cx.settings(), &mut sampler, share))
    };
    let results: Vec<(String, Result<AttackOdds, Refusal>)> =
        choices.into_iter().map(weigh).collect();
    let mut possible =
        results.iter().filter_map(|(label, odds)| Some((label, odds.as_ref().ok()?)));
    let Some((label, first)) = possible.next() else {
        let refusal = results.into_iter().find_map(|(_, odds)| odds.err());
        return Err(refusal.unwrap_or_else(|| Refusal::new("There is no attack to weigh.")).into());
    };
    let mut reply = Reply::titled(&title);
    for (label, odds) in &results {
        let name = Line::new().strong(label).text(if label.is_empty() { "" } else { " " });
        reply.say(match odds {
            Ok(odds) => name.then(attack_line(odds)),
            Err(why) => name.then(why.reason().clone()),
        });
    }
    let title = if label.is_empty() { title } else { format!("{title}, {label}") };
    let answer = if is_secret { Answer::private(reply) } else { Answer::public(reply) };
    Ok(with_chart(answer, &first.damage(), title, "damage", None))
}

/// The odds of one attack in a line, for the member alone.
pub(crate) fn of_attack(cx: &Context<'_>, unit: &Unit, action: &Action) -> Line {
    let (game, viewer) = (cx.game(), cx.viewer());
    let mut targets = action.targets().into_iter().filter_map(|target| game.unit(target).ok());
    if let Some(hidden) = targets.find(|target| !target.is_known_to(&viewer)) {
        return Line::new().faint(format!("{} is hidden, so there are no odds.", hidden.name()));
    }
    let mut sampler = Sampler(Fair::new(&cx.request.entropy, "odds"));
    match game.attack_odds(unit.id(), action, cx.settings(), &mut sampler) {
        Ok(odds) => attack_line(&odds),
        Err(why) => why.reason().clone(),
    }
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
    arms.retain(|arm| names_none && arm.aim == Aim::Foe);
    arms.dedup();
    if arms.is_empty() {
        return Ok(vec![(String::new(), action)]);
    }
    let with = |arm: Arm| {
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

/// Dice for odds that take too much work to be exact.
struct Sampler(Fair);

impl Dice for Sampler {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(self.0.die(sides)?)
    }

    fn expression(&mut self, role: Role, expression: &Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, expression)
    }
}
