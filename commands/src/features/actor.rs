//! Which unit acts, and whether the member may have it do so now.

use volley_rules::{Action, Refusal, Side, Unit, UnitId, Verb, Viewer};

use crate::context::Context;
use crate::error::refuse;
use crate::grammar::action::{Parsed, Phrase, Timing};
use crate::grammar::prose;
use crate::names::{CommandName, JOIN, RECAP, STATUS};
use crate::table::{Record, Trust, sight};

/// Settles who acts and what the names mean, and refuses what the member may not ask for.
pub(crate) fn resolve(
    cx: &Context<'_>,
    mut phrase: Phrase<'_>,
    timing: Timing,
) -> Result<(UnitId, Parsed), Refusal> {
    let unit = choose(cx, phrase.actor, &phrase.line(), &cx.viewer())?;
    check_control(cx, unit)?;
    phrase.knowledge = knowledge(&cx.table.record, unit);
    let parsed = phrase.resolve(cx.game(), unit, timing)?;
    check_trust(cx, &parsed.action)?;
    Ok((unit.id(), parsed))
}

/// A unit whose owner is a GM is played with all that a GM knows, which the rules cannot tell.
pub(crate) fn knowledge(record: &Record, unit: &Unit) -> Option<Viewer> {
    let is_gms = unit.owner().is_some_and(|owner| record.gms.contains(owner));
    (is_gms && !unit.is_shared()).then_some(Viewer::Gm)
}

/// Refuses a member who may not act for `unit`.
pub(crate) fn check_control(cx: &Context<'_>, unit: &Unit) -> Result<(), Refusal> {
    if !cx.is_gm() {
        if unit.is_shared() {
            let reason = format!("{} is shared: it acts only by vote, or by a GM.", unit.name());
            return Err(Refusal::new(reason).with_example(STATUS));
        }
        if unit.owner() != Some(&cx.member()?.id) {
            let reason =
                format!("{} is not yours. Only a GM can act for another's unit.", unit.name());
            return Err(Refusal::new(reason).with_example(if cx.own_units().is_empty() {
                JOIN
            } else {
                RECAP
            }));
        }
    }
    Ok(())
}

pub(crate) fn check_trust(cx: &Context<'_>, action: &Action) -> Result<(), Refusal> {
    match needs_trust(action) {
        Some(what) => cx.require_trust(what),
        None => Ok(()),
    }
}

/// Refuses what a table with `trust=off` leaves to a GM.
pub(crate) fn check_without_trust(action: &Action) -> Result<(), Refusal> {
    needs_trust(action).map_or(Ok(()), |what| Err(Trust::refusal(what)))
}

fn needs_trust(action: &Action) -> Option<&'static str> {
    let needs = [
        (action.modifier != 0, "add a modifier"),
        (action.behind, "rule that an attack is from behind"),
        (action.verb == Verb::Rest, "call a rest"),
    ];
    needs.into_iter().find_map(|(done, what)| done.then_some(what))
}

/// The unit named, or the member's own, or of several the one that is up.
///
/// For a GM with none it is the only unit that is up. Only units that `reader` knows of are
/// considered, and `line` is offered again with each of them.
pub(crate) fn choose<'c>(
    cx: &'c Context<'_>,
    named: Option<UnitId>,
    line: &str,
    reader: &Viewer,
) -> Result<&'c Unit, Refusal> {
    let (game, amended) = (cx.game(), cx.amending.as_ref().and_then(|amending| amending.unit));
    if let Some(unit) = named.or(amended.filter(|unit| game.unit(*unit).is_ok())) {
        return game.unit(unit);
    }
    let mut own = cx.own_units();
    own.retain(|unit| unit.is_seen_by(reader));
    let mut candidates = match own.is_empty() {
        false => own,
        true if cx.is_gm() && game.is_running() => game.up(),
        true if cx.is_gm() => sight::side(game, Side::Players, reader),
        true => game.up().into_iter().filter(|unit| unit.is_shared()).take(1).collect(),
    };
    for likely in [Unit::is_up, Unit::is_active] {
        if candidates.iter().any(|unit| likely(unit)) {
            candidates.retain(|unit| likely(unit));
        }
    }
    match candidates.as_slice() {
        [only] => Ok(only),
        [] => Err(Refusal::new("You have no unit at this table.").with_example(JOIN)),
        several => {
            let names: Vec<&str> = several.iter().take(10).map(|unit| unit.name()).collect();
            let refusal = Refusal::new(format!("Say who acts, with “as”: {}.", names.join(" or ")));
            let (line, story) = line.split_at(prose::start(line));
            let spelt = |unit: &&Unit| format!("/{} as {} {story}", line.trim_end(), unit.id());
            let lines = several.iter().take(10).map(|unit| spelt(unit).trim_end().to_owned());
            Err(lines.fold(refusal, Refusal::with_example))
        }
    }
}

/// Refuses a player's action out of turn.
pub(crate) fn check_turn(cx: &Context<'_>, unit: UnitId, action: &Action) -> Result<(), Refusal> {
    let game = cx.game();
    if cx.is_gm() || !action.needs_turn() || !game.has_fight() || game.unit(unit)?.is_out() {
        return Ok(());
    }
    let begun;
    let game = match (game.is_running(), action.begins_fight()) {
        (true, _) => game,
        (false, false) if matches!(action.verb, Verb::Move(_)) => {
            return cx.require_trust("move a unit before the fight");
        }
        (false, false) => return Ok(()),
        (false, true) => {
            cx.require_trust("begin the fight")?;
            let Some(game) = game.if_begun(cx.settings()) else { return Ok(()) };
            begun = game;
            &begun
        }
    };
    let unit = game.unit(unit)?;
    if unit.is_up() {
        return Ok(());
    }
    let up: Vec<&str> = game.up().into_iter().map(Unit::name).collect();
    refuse!("It is not the turn of {}. Up: {}.", unit.name(), up.join(", "))
}

/// Whether the member could take the action now. Nothing is rolled.
pub(crate) fn check_line(
    cx: &Context<'_>,
    command: CommandName,
    text: &str,
) -> Result<(), Refusal> {
    let (unit, parsed) =
        resolve(cx, Phrase::new(command, text, cx.game(), &cx.viewer())?, Timing::Now)?;
    check_turn(cx, unit, &parsed.action)?;
    cx.game().check(unit, &parsed.action, cx.settings())
}
