//! Orders: private lines that a unit carries out when it comes up, or when its time runs out.

mod complete;
mod guards;
mod running;

use volley_rules::{Line, Refusal, UnitId};

pub(crate) use self::running::{carry_out, stand_in};
use super::actor;
use crate::command::{Answer, Command, Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::action::{Phrase, Timing};
use crate::grammar::spelling;
use crate::names::{DONE, ORDERS};
use crate::reply::Reply;
use crate::table::{Guard, Order};
use crate::text::first_word;

const MAX_ORDERS: usize = 8;
const DEFAULT: &str = "default";
const CLEAR: &str = "clear";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(ORDERS, orders, "Leave private orders for your next turn")
            .takes("orders", "[default] [LINE; LINE … or clear]")
            .completes(complete::complete)
            .example("what to do on your turn, such as: if hull < 3: shields; attack 2d20")
            .details(
                "They run once, when your unit comes up, and end its turn. Default orders run \
                 whenever your time runs out or you are away. With no text, it shows your \
                 orders.",
            ),
    ]
}

fn orders(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (is_default, text) = match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case(DEFAULT) => (true, rest),
        _ => (false, text),
    };
    let (word, rest) = first_word(text);
    if text.is_empty() || word.eq_ignore_ascii_case("as") {
        return Ok(Answer::private(listing(tx, ordered_unit(tx, text)?)?).into());
    }
    let unit = if word.eq_ignore_ascii_case(CLEAR) {
        let only_default = is_default || first_word(rest).0.eq_ignore_ascii_case(DEFAULT);
        let unit = ordered_unit(tx, rest.trim_start_matches(DEFAULT).trim())?;
        let orders = tx.table.state.orders.entry(unit).or_default();
        orders.default.clear();
        orders.next.retain(|_| only_default);
        unit
    } else {
        let ((unit, list), member) = (read(tx, text)?, tx.member()?);
        let orders = tx.cx.table.state.orders.entry(unit).or_default();
        if is_default {
            orders.default = list;
        } else {
            orders.next = list;
            tx.table.record.clock.note_return(&member.id);
        }
        unit
    };
    tx.reply.append(listing(tx, unit)?);
    tx.conceal_reply()?;
    Ok(Done::secretly(Event::Changed))
}

/// The unit that `text` names with `as`, or else the member's, if they may give it orders.
fn ordered_unit(cx: &Context<'_>, text: &str) -> Result<UnitId, Refusal> {
    // Ending a turn is the action that takes nothing but such clauses.
    let phrase = Phrase::new(DONE, text, cx.game(), &cx.viewer())?;
    actor::resolve(cx, phrase, Timing::Later).map(|(unit, _)| unit)
}

/// The orders of a text, and the unit that they are for.
fn read(cx: &Context<'_>, text: &str) -> Result<(UnitId, Vec<Order>), Refusal> {
    let lines =
        text.split([';', '\n']).flat_map(steps).map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.collect();
    let miscounted =
        || Refusal::new(format!("Leave from 1 to {MAX_ORDERS} orders, parted by semicolons."));
    if lines.len() > MAX_ORDERS {
        return Err(miscounted());
    }
    let phrases = lines.iter().map(|line| {
        let (guard, line) = guards::read(cx, line)?;
        Ok((guard, Phrase::of_line(line, cx.game(), &cx.viewer())?))
    });
    let phrases = phrases.collect::<Result<Vec<(Option<Guard>, Phrase<'_>)>, Refusal>>()?;
    let named = phrases.iter().find_map(|(_, phrase)| phrase.actor);
    let (mut unit, mut list) = (None, Vec::new());
    for (guard, mut phrase) in phrases {
        phrase.actor = phrase.actor.or(named);
        let (actor, parsed) = actor::resolve(cx, phrase, Timing::Later)?;
        if *unit.get_or_insert(actor) != actor {
            refuse!("Orders are for one unit at a time.");
        }
        if let Some(guard) = &guard {
            guards::holds(guard, cx.game(), actor, &cx.viewer())?;
        }
        list.push(Order { by: cx.member()?.id.clone(), guard, line: parsed.with_ids });
    }
    Ok((unit.ok_or_else(miscounted)?, list))
}

/// Parts `attack then shields` in two. After a guard, `then` only stands for the colon.
fn steps(line: &str) -> Vec<&str> {
    if guards::starts(line) { vec![line] } else { line.split(" then ").collect() }
}

fn listing(cx: &Context<'_>, id: UnitId) -> Result<Reply, Refusal> {
    let (game, viewer) = (cx.game(), cx.viewer());
    let (unit, orders) =
        (game.unit(id)?, cx.table.state.orders.get(&id).cloned().unwrap_or_default());
    let mut reply = Reply::titled(format!("Orders for {}", unit.name()));
    for (label, list) in [("Next turn", &orders.next), ("By default", &orders.default)] {
        let lines = list.iter().map(|order| {
            let guard = order.guard.as_ref().map(|guard| format!("{guard}: ")).unwrap_or_default();
            let line = spelling::with_names(&format!("{guard}{}", order.line), game, &viewer);
            Line::new()
                .code(line.unwrap_or_else(|| "an order about a unit that has gone".to_owned()))
        });
        let lines = if list.is_empty() { Line::from("none") } else { Line::join(lines, "; ") };
        reply.say(Line::new().strong(label).text(": ").then(lines));
    }
    if unit.is_up() && !orders.next.is_empty() {
        reply.say(format!("{} is up now: they wait for the turn after this one.", unit.name()));
    }
    Ok(reply)
}
