//! Carrying orders out, with the permission of whoever left them.

use volley_rules::internal::Hint;
use volley_rules::{Heading, Line, Refusal, Unit, UnitId, Verb, Viewer};

use super::AUTO;
use super::steps::{List, Step, step};
use crate::context::{Context, Transaction};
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
    let is_whole = run(tx, unit, &list, List::Next)?;
    tx.reply.demote(card, Line::new().faint(words));
    if is_whole {
        end_turn(tx, unit, round)?;
    }
    Ok(())
}

/// Plays a turn for someone who is not there: their default orders run, or it passes.
pub(crate) fn stand_in(tx: &mut Transaction<'_>, unit: UnitId) -> Result<(), Refusal> {
    let (list, round) = (tx.table.state.default_orders(unit).to_vec(), tx.game().round());
    tx.reply.say(match &list[..] {
        [] => "The turn passes.",
        [only] if only.line == AUTO && only.guard.is_none() => "It plays itself.",
        _ => "Its default orders run.",
    });
    run(tx, unit, &list, List::Default)?;
    end_turn(tx, unit, round)
}

/// Plays the turn of a unit that waits for no one: by its default orders, or else by its mind.
pub(crate) fn play_itself(tx: &mut Transaction<'_>, unit: UnitId) -> Result<(), Refusal> {
    let (list, round) = (tx.table.state.default_orders(unit).to_vec(), tx.game().round());
    if list.is_empty() {
        return by_mind(tx, unit);
    }
    let card = tx.reply.next_card();
    let words = format!("{} follows its default orders", tx.game().unit(unit)?.name());
    tx.reply.heading(&words);
    run(tx, unit, &list, List::Default)?;
    tx.reply.demote(card, Line::new().faint(words));
    end_turn(tx, unit, round)
}

/// Plays the GM's enemies by their minds, as far as the first that has default orders.
pub(crate) fn play_enemies(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    let orders = tx.table.state.orders.iter().filter(|(_, orders)| !orders.default.is_empty());
    let ordered: Vec<UnitId> = orders.map(|(unit, _)| *unit).collect();
    tx.play(|play| play.enemies_until(&ordered))
}

fn by_mind(tx: &mut Transaction<'_>, unit: UnitId) -> Result<(), Refusal> {
    tx.progress.involved.push(unit);
    tx.play(|play| play.by_mind(unit))
}

/// Runs orders until the turn ends. False if an illegal one stopped the rest.
fn run(
    tx: &mut Transaction<'_>,
    unit: UnitId,
    orders: &[Order],
    list: List,
) -> Result<bool, Refusal> {
    let (round, mut has_closed_in) = (tx.game().round(), false);
    for order in orders {
        if !is_in_turn(tx, unit, round) {
            break;
        }
        match step(tx.game(), &tx.table.record, unit, (order, list)) {
            Ok(Step::PassOver) => {}
            Ok(Step::Mind) => by_mind(tx, unit)?,
            Ok(Step::Act(action)) => {
                has_closed_in |= matches!(action.verb, Verb::Move(Heading::Toward(..)));
                tx.perform(unit, &action)?;
            }
            // A unit that is still on its way is doing as it was told.
            Err(why) if has_closed_in && list == List::Default && is_out_of_range(&why) => {}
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

fn is_out_of_range(refusal: &Refusal) -> bool {
    refusal.hints().iter().any(|hint| matches!(hint, Hint::MoveToward(_)))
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
