//! Whose stats a roll reads: the member's unit's, or those of the units after its `as`.

use volley_dice::Roll;
use volley_rules::internal::listed;
use volley_rules::{Line, Refusal, Unit, UnitId, Viewer};

use super::Typed;
use crate::command::{Done, Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::error::{Failure, Result, refuse};
use crate::features::macros::Macros;
use crate::features::unit_rolls::UnitRoll;
use crate::features::{actor, calls, roll_text, units};
use crate::grammar::Words;
use crate::names::{CommandName, ODDS, ROLL};

/// The most totals of one roll for several units.
const MAX_TOTALS: usize = 200;

pub(super) enum Rollers {
    /// It reads no stat.
    Member(Roll),
    /// It reads this unit's stats.
    Unit(Roll, Box<Unit>),
    /// This text is rolled for each of these units. The words for them may be a secret.
    Each { dice: String, units: Vec<Unit>, is_telling: bool },
}

pub(super) fn read(cx: &Context<'_>, macros: &Macros, typed: &Typed<'_>) -> Result<Rollers> {
    if let Some((dice, list)) = split(cx, typed.dice) {
        let units = list.units.iter().map(|id| cx.game().unit(*id).cloned());
        let units = units.collect::<Result<Vec<Unit>, Refusal>>()?;
        // What a unit has must not decide how the line is read for one who may not know that.
        let is_own_stat = |unit: &Unit| {
            unit.is_known_to(&cx.viewer()) && macros.parse_for(&dice, 1, unit).is_ok_and(|it| it.1)
        };
        let reads_stats = !matches!(macros.parse_for_anyone(cx, &dice), Ok((_, false)))
            || units.first().is_some_and(is_own_stat);
        if reads_stats {
            units.iter().try_for_each(|unit| permit(cx, unit))?;
        }
        match &units[..] {
            _ if list.is_several => {
                return Ok(Rollers::Each { dice, units, is_telling: list.is_telling });
            }
            [unit] if reads_stats => {
                let (roll, _) = macros
                    .parse_for(&dice, 1, unit)
                    .map_err(|error| roll_text::refusal(&error, &dice, None))?;
                return Ok(Rollers::Unit(roll, Box::new(unit.clone())));
            }
            _ => {}
        }
    }
    if macros.parse_for_anyone(cx, typed.dice).is_ok_and(|(_, reads_stats)| reads_stats) {
        refuse_unread_as(cx, typed.dice)?;
    }
    let line = format!("{} {}", ROLL.as_str(), typed.whole);
    let (roll, unit) = match actor::choose(cx, None, &line, &cx.viewer()) {
        Ok(unit) if unit.is_known_to(&cx.viewer()) => {
            let read = macros.parse_for(typed.dice, 1, unit).map_err(|why| typed.refusal(&why))?;
            (read.0, read.1.then_some(unit))
        }
        chosen => match (macros.parse(typed.dice), chosen) {
            (Ok(roll), _) => (roll, None),
            (Err(_), Err(why)) if macros.parse_for_anyone(cx, typed.dice).is_ok() => {
                let reason = Line::from("That reads a unit's stat. ").then(why.reason().clone());
                let lines = why.example_lines().iter();
                return Err(lines.fold(Refusal::new(reason), Refusal::with_example).into());
            }
            (Err(error), _) => return Err(typed.refusal(&error).into()),
        },
    };
    Ok(match unit {
        Some(unit) => Rollers::Unit(roll, Box::new(unit.clone())),
        None => Rollers::Member(roll),
    })
}

/// A roll for `/odds`, and whether its stats are a secret.
pub(crate) fn for_odds(cx: &Context<'_>, text: &str) -> Result<(Roll, bool)> {
    let typed = Typed { whole: text, dice: text, is_secret: false };
    let rollers = read(cx, &Macros::load(cx)?, &typed).map_err(|failure| match failure {
        Failure::Refused(why) => {
            let lines = why.example_lines().iter().filter_map(|line| CommandName::split(line));
            let refusal = Refusal::new(why.reason().clone());
            lines.map(|(_, text)| ODDS.with(text)).fold(refusal, Refusal::with_example).into()
        }
        unreadable => unreadable,
    })?;
    match rollers {
        Rollers::Member(roll) => Ok((roll, false)),
        Rollers::Unit(roll, unit) => Ok((roll, !unit.is_known_to(&Viewer::Public))),
        Rollers::Each { .. } => refuse!("Ask for the odds of one unit at a time."),
    }
}

/// In a roll that reads stats, an `as` that names no unit would have it read the wrong one's.
fn refuse_unread_as(cx: &Context<'_>, text: &str) -> Result<(), Refusal> {
    let mut words = Words::new(text.split_once('#').map_or(text, |(dice, _)| dice));
    let Some(at) = words.iter().position(|word| word.is("as")) else { return Ok(()) };
    words.take(at + 1);
    units::take_list(cx, &mut words)?;
    refuse!("After the unit, start a comment with #.")
}

/// The units after an `as`.
struct List {
    units: Vec<UnitId>,
    is_several: bool,
    is_telling: bool,
}

/// A roll without its last `as` and the units after that, if there are such.
fn split(cx: &Context<'_>, text: &str) -> Option<(String, List)> {
    let mut words = Words::new(text);
    let at = words.iter().rposition(|word| word.is("as")).filter(|at| *at > 0)?;
    let head = &text[..words.take(at + 1).last()?.span.start];
    let (units, is_several, is_telling) = units::take_list(cx, &mut words).ok()?;
    let may_follow = ["dc", "under", "vs", "adv", "dis", "secret"];
    if !words.first().is_none_or(|word| word.is_any(&may_follow) || word.text.starts_with('#')) {
        return None;
    }
    let tail = if words.is_empty() { "" } else { &text[words.span().start..] };
    Some(([head, tail].concat().trim().to_owned(), List { units, is_several, is_telling }))
}

fn permit(cx: &Context<'_>, unit: &Unit) -> Result<(), Refusal> {
    match unit.is_shared() && unit.is_known_to(&cx.viewer()) {
        true => Ok(()),
        false => actor::check_control(cx, unit),
    }
}

/// Rolls `dice` once for each of the units.
pub(super) fn roll_each(
    tx: &mut Transaction<'_>,
    macros: &Macros,
    (dice, units): (&str, &[Unit]),
    is_telling: bool,
    asks_secrecy: bool,
) -> Result<Done> {
    let is_secret = |unit: &Unit| macros.parse_for(dice, 1, unit).is_ok_and(|it| it.0.is_secret());
    let is_secret = asks_secrecy || units.first().is_some_and(is_secret);
    tx.dice.in_secret = is_secret;
    let mut rolls: Vec<UnitRoll> = Vec::new();
    for unit in units {
        rolls.push(UnitRoll::new(tx, macros, dice, unit, units.len())?);
        if rolls[0].report.rows().len() * units.len() > MAX_TOTALS {
            refuse!("A roll for several units has at most {MAX_TOTALS} totals.");
        }
    }
    let seen = units.iter().filter(|unit| unit.is_seen_by(&Viewer::Public));
    let names = listed(seen.map(Unit::name));
    let whom = if names.is_empty() { String::new() } else { format!(" for {names}") };
    tx.reply.heading(format!("{} rolls{whom}", tx.member()?.name));
    let first = rolls.first();
    tx.reply.extend(first.and_then(|it| roll_text::labels(it.report.rows().first()?)));
    tx.reply.extend(rolls.iter().flat_map(|it| it.lines.clone()));
    let open = rolls.iter().filter(|it| !it.is_secret);
    let passes: Vec<bool> = open.clone().filter_map(UnitRoll::has_passed).collect();
    if passes.len() > 1 {
        let count = passes.iter().filter(|passed| **passed).count();
        tx.reply.say(format!("{count} of {} succeed", passes.len()));
    }
    tx.reply.extend(open.take(1).find_map(|it| roll_text::note(&it.roll)));
    let totals = rolls.iter().flat_map(|it| it.report.totals()).collect();
    if is_secret || names.is_empty() {
        return super::keep_secret(tx, totals);
    }
    calls::note_uncounted(tx, "it is for several units");
    let has_secrets = is_telling || rolls.iter().any(|it| it.is_secret);
    let secrecy = if has_secrets { Secrecy::Secret } else { Secrecy::Open };
    Ok(Done::logged(Event::Rolled { totals, act: None }, secrecy))
}
