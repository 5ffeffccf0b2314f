//! Automatic play: orders, the absent, and enemies. It is a queue with a cap, never recursion.

use volley_rules::{Line, Refusal, Unit, UnitId};

use crate::context::Transaction;
use crate::features::orders;
use crate::names::FIGHT_RESUME;
use crate::table::Pause;
use crate::table::log::Phase;

/// Enough for two rounds of a full table, after which an unattended fight has paused anyway.
const MAX_TURNS: usize = 300;

pub(super) fn run(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    (tx.dice.phase, tx.dice.in_secret) = (Phase::Automatic, false);
    for _ in 0..MAX_TURNS {
        if !tx.game().is_running() || tx.table.state.pause == Some(Pause::Unattended) {
            return Ok(());
        }
        if tx.game().round() > tx.table.record.clock.attended.saturating_add(1) {
            pause(tx, "A full round has gone by with no command from a person.");
        } else if !play_one(tx)? {
            return Ok(());
        }
    }
    pause(tx, "Too many turns have played themselves at once.");
    Ok(())
}

/// Plays the first unit that is up and needs no one to decide for it. False if there is none.
fn play_one(tx: &mut Transaction<'_>) -> Result<bool, Refusal> {
    let up: Vec<UnitId> = tx.game().up().into_iter().map(Unit::id).collect();
    for id in up {
        if tx.table.state.is_deciding(id) {
            continue;
        }
        if tx.progress.take_orders_due(id) && orders::carry_out(tx, id)? {
            return Ok(true);
        }
        let unit = tx.cx.game().unit(id)?;
        if !unit.is_shared()
            && unit.owner().is_some_and(|owner| tx.table.record.clock.is_away(owner))
        {
            tx.reply.heading(format!("The player of {} is away", unit.name()));
            orders::stand_in(tx, id)?;
            return Ok(true);
        }
    }
    let plays =
        tx.table.enemies_play_themselves() && tx.game().up().into_iter().any(Unit::is_automatic);
    if plays {
        tx.play(|play| play.enemies())?;
    }
    Ok(plays)
}

fn pause(tx: &mut Transaction<'_>, why: &str) {
    tx.table.state.pause = Some(Pause::Unattended);
    tx.reply.heading("The fight is paused");
    tx.reply.say(
        Line::from(format!("{why} It goes on when someone acts, or with "))
            .code(FIGHT_RESUME)
            .text("."),
    );
}
