//! Automatic play: orders, the absent, and enemies. It is a queue with a cap, never recursion.

use volley_rules::{Line, Refusal, Unit};

use super::clock::Pause;
use super::{orders, votes};
use crate::run::Context;
use crate::run::dice::Phase;
use crate::table::log::Kind;

/// Enough for two rounds of a full table, after which an unattended fight has paused anyway.
const MAX_TURNS: usize = 300;

pub(crate) fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    if !cx.notes.stirred || cx.notes.kind == Kind::Undo {
        return Ok(());
    }
    (cx.dice.phase, cx.dice.in_secret) = (Phase::Automatic, false);
    for _ in 0..MAX_TURNS {
        if !cx.game().is_running() || cx.table.state.pause == Some(Pause::Unattended) {
            return Ok(());
        }
        if cx.game().round() > cx.table.record.clock.attended.saturating_add(1) {
            pause(cx, "A full round has gone by with no command from a person.");
        } else if !play_one(cx)? {
            return Ok(());
        }
    }
    pause(cx, "Too many turns have played themselves at once.");
    Ok(())
}

/// Plays the first unit that is up and needs no one to decide for it. False if there is none.
fn play_one(cx: &mut Context<'_>) -> Result<bool, Refusal> {
    let up: Vec<Unit> = cx.game().up().into_iter().cloned().collect();
    for unit in
        up.iter().filter(|unit| !votes::is_deciding(&cx.table.state, unit.id())).collect::<Vec<_>>()
    {
        let is_fresh = cx.notes.fresh.contains(&unit.id());
        cx.notes.fresh.retain(|fresh| *fresh != unit.id());
        if is_fresh && orders::carry_out(cx, unit.id())? {
            return Ok(true);
        }
        if !unit.is_shared()
            && unit.owner().is_some_and(|owner| cx.table.record.clock.is_away(owner))
        {
            cx.draft.heading(format!("The player of {} is away", unit.name()));
            orders::stand_in(cx, unit.id())?;
            return Ok(true);
        }
    }
    let plays = cx.table.enemies_play_themselves() && up.iter().any(Unit::is_automatic);
    if plays {
        cx.play(|play| play.enemies())?;
    }
    Ok(plays)
}

fn pause(cx: &mut Context<'_>, why: &str) {
    cx.table.state.pause = Some(Pause::Unattended);
    cx.draft.heading("The fight is paused");
    cx.draft.say(
        Line::from(format!("{why} It goes on when someone acts, or with "))
            .code("/fight resume")
            .text("."),
    );
}
