//! The action that a vote or a call has a unit take. It is read as the whole channel could read it.

use volley_rules::{Action, Line, Refusal, Role, Unit, UnitId, Viewer};

use crate::command::Act;
use crate::context::{Context, Transaction};
use crate::error::refuse;
use crate::features::{actor, gms};
use crate::grammar::action::{Phrase, Timing};
use crate::grammar::spelling;
use crate::table::{PlannedAction, sight};

/// Reads an action, for `unit` unless it names another.
pub(crate) fn read(
    cx: &Context<'_>,
    text: &str,
    unit: Option<UnitId>,
) -> Result<(PlannedAction, Action), Refusal> {
    let phrase = Phrase::of_line(text, cx.game(), &Viewer::Public)?;
    let unit = actor::choose(cx, phrase.actor.or(unit), &phrase.line(), &Viewer::Public)?;
    let parsed = phrase.resolve(cx.game(), unit, Timing::Now)?;
    Ok((PlannedAction { unit: unit.id(), line: parsed.with_ids }, parsed.action))
}

/// Whether `text` is an action that could be played now.
pub(crate) fn is_playable(cx: &Context<'_>, text: &str, unit: Option<UnitId>) -> bool {
    read(cx, text, unit).is_ok_and(|(planned, action)| {
        cx.game().check(planned.unit, &action, cx.settings()).is_ok()
    })
}

/// The shared unit that a vote or a call would be for: the one that is up, or the only one.
pub(crate) fn shared_unit<'c>(cx: &'c Context<'_>) -> Option<&'c Unit> {
    let mut shared = cx.game().units();
    shared.retain(|unit| unit.is_shared() && unit.is_active());
    shared
        .iter()
        .find(|unit| unit.is_up())
        .or(shared.first().filter(|_| shared.len() == 1))
        .copied()
}

/// Has the unit act with `faces` and end its turn. If that is no longer legal, the GMs are told.
pub(super) fn play(
    tx: &mut Transaction<'_>,
    planned: &PlannedAction,
    faces: Vec<u32>,
) -> Result<Option<Act>, Refusal> {
    match dice_of(tx, planned).and_then(|_| action_of(tx, planned)) {
        Ok(mut action) => {
            action.done = true;
            tx.dice.called = faces.into();
            tx.perform(planned.unit, &action)?;
            tx.dice.called.clear();
            Ok(Some(Act { unit: planned.unit, target: None }))
        }
        Err(why) => {
            tx.reply.say(Line::from("It cannot be played. ").then(why.reason().clone()));
            let gms = gms::ping_all(tx);
            tx.reply.say(gms.text(" decides what happens: the chosen action cannot be played."));
            Ok(None)
        }
    }
}

/// The dice that it takes, if it is legal now.
pub(super) fn dice_of(
    cx: &Context<'_>,
    planned: &PlannedAction,
) -> Result<Vec<(Role, u32)>, Refusal> {
    cx.game().dice_for(planned.unit, &action_of(cx, planned)?, cx.settings())
}

fn action_of(cx: &Context<'_>, planned: &PlannedAction) -> Result<Action, Refusal> {
    if sight::unit(cx.game(), planned.unit, &Viewer::Public).is_none()
        || spelling::with_names(&planned.line, cx.game(), &Viewer::Public).is_none()
    {
        refuse!("It names a unit that has left the field.");
    }
    read(cx, &planned.line, Some(planned.unit)).map(|(_, action)| action)
}
