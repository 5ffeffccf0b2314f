//! Carrying orders out, with the permission of whoever left them.

use volley_rules::{Action, Line, Refusal, Unit, UnitId, Viewer};

use super::guards;
use crate::context::{Context, Transaction};
use crate::error::refuse;
use crate::features::actor;
use crate::grammar::action::{Phrase, Timing};
use crate::grammar::spelling;
use crate::table::Order;

/// Runs the orders left for this turn. An illegal one leaves the turn to the owner.
pub(crate) fn carry_out(tx: &mut Transaction<'_>, unit: UnitId) -> Result<(), Refusal> {
    let orders = tx.table.state.orders.get_mut(&unit);
    let list = orders.map(|orders| std::mem::take(&mut orders.next)).unwrap_or_default();
    let (card, round, ordered) = (tx.reply.next_card(), tx.game().round(), tx.game().unit(unit)?);
    let is_gms = |order: &Order| ordered.owner().is_some_and(|owner| *owner != order.by);
    let whose = if list.iter().any(is_gms) { "the GM's " } else { "" };
    let words = format!("{} follows {whose}orders", ordered.name());
    tx.reply.heading(&words);
    let is_whole = run(tx, unit, &list)?;
    tx.reply.demote(card, Line::new().faint(words));
    if is_whole {
        end_turn(tx, unit, round)?;
    }
    Ok(())
}

/// Plays a turn for someone who is not there: their default orders run, or it passes.
pub(crate) fn stand_in(tx: &mut Transaction<'_>, unit: UnitId) -> Result<(), Refusal> {
    let list =
        tx.table.state.orders.get(&unit).map(|orders| orders.default.clone()).unwrap_or_default();
    tx.reply.say(if list.is_empty() { "The turn passes." } else { "Its default orders run." });
    let round = tx.game().round();
    run(tx, unit, &list)?;
    end_turn(tx, unit, round)
}

/// Runs orders until the turn ends. False if an illegal one stopped the rest.
fn run(tx: &mut Transaction<'_>, unit: UnitId, list: &[Order]) -> Result<bool, Refusal> {
    let round = tx.game().round();
    for order in list {
        if !is_in_turn(tx, unit, round) {
            break;
        }
        match legal(tx, unit, order) {
            Ok(None) => {}
            Ok(Some(action)) => tx.perform(unit, &action)?,
            Err(refusal) => {
                let unit = tx.cx.game().unit(unit)?;
                let owner = tx.reply.ping(unit.owner().unwrap_or(&order.by));
                // A GM's order may name what players do not know of.
                let reason = match tx.table.record.gms.contains(&order.by) && !is_public(tx, order)
                {
                    true => Line::new().secret(None, refusal.reason().clone(), Line::new()),
                    false => unit.veil(refusal.reason().clone(), ""),
                };
                tx.reply.say(
                    Line::from(owner)
                        .text(format_args!(
                            " an order for {} was illegal, so the rest are dropped. ",
                            unit.name()
                        ))
                        .then(reason),
                );
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The action of an order, unless its guard does not hold.
fn legal(cx: &Context<'_>, id: UnitId, order: &Order) -> Result<Option<Action>, Refusal> {
    let (game, record, unit) = (cx.game(), &cx.table.record, cx.game().unit(id)?);
    let by_gm = record.gms.contains(&order.by) || record.gms.is_empty();
    if !by_gm && (unit.owner() != Some(&order.by) || unit.is_shared()) {
        refuse!("Whoever left it no longer plays {}.", unit.name());
    }
    let viewer = Viewer::Player(order.by.clone());
    if let Some(guard) = &order.guard
        && !guards::holds(guard, game, id, if by_gm { &Viewer::Gm } else { &viewer })?
    {
        return Ok(None);
    }
    if spelling::with_names(&order.line, game, &viewer).is_none() {
        refuse!("It names a unit that is not on the field.");
    }
    let action =
        Phrase::of_line(&order.line, game, &viewer)?.resolve(game, unit, Timing::Now)?.action;
    if let Some(what) = actor::needs_trust(&action)
        .filter(|_| record.config.trust == Some(crate::table::Trust::Off) && !by_gm)
    {
        refuse!("This table has trust=off, so only a GM can {what}.");
    }
    game.check(id, &action, &record.config.rules)?;
    Ok(Some(action))
}

fn is_public(cx: &Context<'_>, order: &Order) -> bool {
    spelling::with_names(&order.line, cx.game(), &Viewer::Public).is_some()
}

fn is_in_turn(cx: &Context<'_>, unit: UnitId, round: u32) -> bool {
    cx.game().round() == round && cx.game().unit(unit).is_ok_and(Unit::is_up)
}

fn end_turn(tx: &mut Transaction<'_>, unit: UnitId, round: u32) -> Result<(), Refusal> {
    if is_in_turn(tx, unit, round) {
        let cards = tx.play_quietly(|play| play.end_turn_unannounced(unit))?;
        tx.progress.involved.push(unit);
        tx.reply.paragraph();
        tx.reply.tell(cards);
    }
    Ok(())
}
