//! A unit's actions: who acts, and whether the member may have them do it now.

use volley_rules::{Action, Game, Refusal, Side, Unit, UnitId, Verb};

use super::{help, setup};
use crate::grammar::action::{Parsed, Phrase};
use crate::refuse;
use crate::run::Context;
use crate::slow::clock;

pub(crate) fn attack(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let phrase = Phrase::new("attack", text, cx.game(), &cx.viewer())?;
    let (had_unit, was_running) = (!cx.own_units().is_empty(), cx.game().is_running());
    let text = setup::for_attack(cx, text, &phrase.rest, phrase.actor.is_some())?;
    // Someone who has only now joined, or begun the fight, may find that others go first.
    let just_entered = !had_unit || !was_running && cx.game().is_running();
    if let (true, false, [unit]) =
        (just_entered && cx.game().is_running(), cx.is_gm(), cx.own_units().as_slice())
        && !unit.is_up()
    {
        let name = unit.name().to_owned();
        cx.draft.heading(format!("{name} is in the fight"));
        cx.draft.say(
            "Others go first, so no attack was rolled. You will be pinged when it is your turn.",
        );
        return Ok(());
    }
    let lacks_foes = cx.game().units().iter().all(|unit| unit.side() == Side::Players);
    act(cx, "attack", &text).map_err(|why| match lacks_foes && !cx.own_units().is_empty() {
        true => Refusal::new(why.reason().clone().text(" A GM must add a foe first."))
            .with_example(help::example(cx, "/add stompa")),
        false => why,
    })
}

pub(crate) fn shields(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "shields", text)
}

pub(crate) fn support(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "support", text)
}

pub(crate) fn use_thing(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "use", text)
}

pub(crate) fn check(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "check", text)
}

pub(crate) fn loot(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "loot", text)
}

pub(crate) fn go(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    act(cx, "move", text)
}

pub(crate) fn done(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.game().require_running()?;
    act(cx, "done", text)
}

pub(crate) fn rest(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let side = cx.game().units().into_iter().filter(|unit| unit.side() == Side::Players);
    let side: Vec<UnitId> =
        side.filter(|unit| unit.is_seen_by(&volley_rules::Viewer::Public)).map(Unit::id).collect();
    if !text.is_empty() || !cx.is_gm() || cx.own_units().len() == 1 || side.is_empty() {
        // `/rest Tankred` can mean only one thing.
        let names_unit =
            !text.is_empty() && !crate::catalogue::first_word(text).0.eq_ignore_ascii_case("as");
        return act(cx, "rest", &if names_unit { format!("as {text}") } else { text.to_owned() });
    }
    side.into_iter().try_for_each(|unit| cx.play(|play| play.act(unit, &Action::new(Verb::Rest))))
}

fn act(cx: &mut Context<'_>, verb: &str, text: &str) -> Result<(), Refusal> {
    let phrase = Phrase::new(verb, text, cx.game(), &cx.viewer())?;
    let (unit, Parsed { action, pinned }) = resolve(cx, phrase, false)?;
    let instead =
        if cx.game().is_running() { format!("/orders {pinned}") } else { "/initiative".to_owned() };
    check_turn(cx, unit, &action)
        .map_err(|why| if why.examples().is_empty() { why.with_example(instead) } else { why })?;
    cx.notes.unit = Some(unit);
    cx.notes.target = action.targets().last().copied();
    clock::note_action(cx, unit);
    // The turn in which it acts is no news to its owner, even if this very command begins it.
    let begins = !cx.game().is_running() && action.begins_fight();
    let known = cx.notes.came_up.len();
    perform(cx, unit, &action)?;
    let first = cx.notes.came_up.iter().position(|up| *up == unit);
    if let Some(index) = first.filter(|index| begins || *index < known) {
        cx.notes.came_up.remove(index);
        cx.notes.fresh.clone_from(&cx.notes.came_up);
    }
    Ok(())
}

/// Has a unit act, with no question of who may ask it to.
pub(crate) fn perform(cx: &mut Context<'_>, unit: UnitId, action: &Action) -> Result<(), Refusal> {
    cx.notes.actors.push(unit);
    cx.play(|play| play.act(unit, action))
}

/// Settles who acts and what the names mean, and refuses what the member may not ask for.
pub(crate) fn resolve(
    cx: &Context<'_>,
    phrase: Phrase<'_>,
    later: bool,
) -> Result<(UnitId, Parsed), Refusal> {
    let unit = actor(cx, phrase.actor, &phrase.line())?;
    if !cx.is_gm() {
        if unit.is_shared() {
            let reason = format!("{} is shared: it acts only by vote, or by a GM.", unit.name());
            return Err(Refusal::new(reason).with_example("/status"));
        }
        if unit.owner() != Some(&cx.member()?.id) {
            let reason =
                format!("{} is not yours. Only a GM can act for another's unit.", unit.name());
            return Err(Refusal::new(reason).with_example(if cx.own_units().is_empty() {
                "/join"
            } else {
                "/recap"
            }));
        }
    }
    let parsed = phrase.resolve(cx.game(), unit, &cx.viewer(), later)?;
    check_trust(cx, &parsed.action)?;
    Ok((unit.id(), parsed))
}

pub(crate) fn check_trust(cx: &Context<'_>, action: &Action) -> Result<(), Refusal> {
    match needs_trust(action) {
        Some(deed) => cx.require_trust(deed),
        None => Ok(()),
    }
}

/// What, in an action, a table with `trust=off` leaves to a GM.
pub(crate) fn needs_trust(action: &Action) -> Option<&'static str> {
    let deeds = [
        (action.modifier != 0, "add a modifier"),
        (action.behind, "rule that an attack is from behind"),
        (action.verb == Verb::Rest, "call a rest"),
    ];
    deeds.into_iter().find_map(|(done, deed)| done.then_some(deed))
}

/// The unit named, or the member's own, or of several the one that is up.
///
/// For a GM with none it is the only unit that is up. `line` is offered again with each candidate.
pub(crate) fn actor<'c>(
    cx: &'c Context<'_>,
    named: Option<UnitId>,
    line: &str,
) -> Result<&'c Unit, Refusal> {
    let (game, own) = (cx.game(), cx.own_units());
    if let Some(unit) = named.or(cx.notes.unit.filter(|unit| game.unit(*unit).is_ok())) {
        return game.unit(unit);
    }
    let mut candidates = match own.is_empty() {
        false => own,
        true if cx.is_gm() && game.is_running() => game.up(),
        true if cx.is_gm() => players(game),
        true => game.up().into_iter().filter(|unit| unit.is_shared()).take(1).collect(),
    };
    for likely in [Unit::is_up, Unit::is_active] {
        if candidates.iter().any(|unit| likely(unit)) {
            candidates.retain(|unit| likely(unit));
        }
    }
    match candidates.as_slice() {
        [only] => Ok(only),
        [] => Err(Refusal::new("You have no unit at this table.").with_example("/join")),
        several => {
            let names: Vec<&str> = several.iter().take(10).map(|unit| unit.name()).collect();
            let refusal = Refusal::new(format!("Say who acts, with “as”: {}.", names.join(" or ")));
            let lines = several.iter().take(10).map(|unit| format!("/{line} as {}", unit.id()));
            Err(lines.fold(refusal, Refusal::with_example))
        }
    }
}

/// Refuses a player's action out of turn.
fn check_turn(cx: &Context<'_>, unit: UnitId, action: &Action) -> Result<(), Refusal> {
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
            let Some(game) = game.if_begun(&cx.table.record.config.rules) else { return Ok(()) };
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
pub(crate) fn check_line(cx: &Context<'_>, verb: &str, text: &str) -> Result<(), Refusal> {
    let (unit, parsed) = resolve(cx, Phrase::new(verb, text, cx.game(), &cx.viewer())?, false)?;
    check_turn(cx, unit, &parsed.action)?;
    cx.game().check(unit, &parsed.action, &cx.table.record.config.rules)
}

fn players(game: &Game) -> Vec<&Unit> {
    game.units().into_iter().filter(|unit| unit.side() == Side::Players).collect()
}
