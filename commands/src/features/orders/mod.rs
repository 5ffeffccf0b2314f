//! Orders: private lines that a unit carries out when it comes up, or when its time runs out.

mod complete;
pub(super) mod guards;
mod running;
pub(crate) mod steps;

use std::ops::Range;

use volley_rules::internal::Mark;
use volley_rules::{Line, Refusal, Unit, UnitId};

pub(crate) use self::running::{carry_out, play_enemies, play_itself, stand_in};
use super::actor;
use crate::command::{Answer, Command, Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::action::{Phrase, Timing};
use crate::grammar::{prose, spelling};
use crate::names::{ATTACK, CommandName, DO, DONE, MOVE, ORDERS, USE};
use crate::reply::Reply;
use crate::table::{Guard, Order};
use crate::text::first_word;

pub(super) const MAX_ORDERS: usize = 8;
const DEFAULT: &str = "default";
const CLEAR: &str = "clear";

/// The actions before which `and` parts two orders. Others are too like the name of a weapon.
const AFTER_AND: [CommandName; 4] = [ATTACK, DO, MOVE, USE];

/// The order that leaves the turn to the unit's mind.
pub(super) const AUTO: &str = "auto";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(ORDERS, orders, "Leave private orders for your next turn")
            .takes("orders", "[default] [LINE; LINE … or clear]")
            .completes(complete::complete)
            .example("what to do on your turn, such as: if hull < 3: shields; attack 2d20")
            .details(
                "They run once, when your unit comes up, and end its turn. Default orders run \
                 whenever your time runs out or you are away. The order auto plays the unit by its \
                 mind, and no target means nearest. With no text, it shows your orders.",
            ),
    ]
}

fn orders(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (is_default, text) = split_default(text);
    let (word, rest) = first_word(text);
    if text.is_empty() || word.eq_ignore_ascii_case("as") {
        return Ok(Answer::private(listing(tx, ordered_unit(tx, text)?)?).into());
    }
    let unit = if word.eq_ignore_ascii_case(CLEAR) {
        let (names_default, rest) = split_default(rest);
        let (only_default, unit) = (is_default || names_default, ordered_unit(tx, rest)?);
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
    let is_waiting = |unit: &Unit| unit.is_up() && tx.table.state.plays_itself(unit);
    if is_default && tx.game().unit(unit).is_ok_and(is_waiting) {
        // No deadline binds it, so nothing else would set these orders off.
        tx.end_unattended_pause();
        tx.play(|play| play.settle())?;
    }
    Ok(Done::secretly(Event::Changed))
}

/// Whether a text starts with `default`, and the rest of it.
fn split_default(text: &str) -> (bool, &str) {
    match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case(DEFAULT) => (true, rest),
        _ => (false, text),
    }
}

/// Whether a text starts as an order does.
pub(super) fn starts(text: &str) -> bool {
    guards::starts(text)
        || first_word(text).0.eq_ignore_ascii_case(AUTO)
        || CommandName::split(text).is_some_and(|(name, _)| name.is_action())
}

/// The unit that `text` names with `as`, or else the member's, if they may give it orders.
fn ordered_unit(cx: &Context<'_>, text: &str) -> Result<UnitId, Refusal> {
    // Ending a turn is the action that takes nothing but such clauses.
    let phrase = Phrase::new(DONE, text, cx.game(), &cx.viewer())?;
    actor::resolve(cx, phrase, Timing::Later).map(|(unit, _)| unit)
}

/// The orders of a text, and the unit that they are for.
fn read(cx: &Context<'_>, text: &str) -> Result<(UnitId, Vec<Order>), Refusal> {
    let lines = split(text);
    let miscounted =
        || Refusal::new(format!("Leave from 1 to {MAX_ORDERS} orders, parted by semicolons."));
    if lines.len() > MAX_ORDERS {
        return Err(miscounted());
    }
    let phrases = lines.iter().map(|line| {
        let (guard, line) = guards::read(cx.game(), &cx.viewer(), line)?;
        let (word, clauses) = first_word(line);
        let is_auto = word.eq_ignore_ascii_case(AUTO);
        let phrase = match is_auto {
            true => Phrase::new(DONE, clauses, cx.game(), &cx.viewer())?,
            false => Phrase::of_line(line, cx.game(), &cx.viewer())?,
        };
        Ok((guard, is_auto, phrase))
    });
    let phrases = phrases.collect::<Result<Vec<(Option<Guard>, bool, Phrase<'_>)>, Refusal>>()?;
    let named = phrases.iter().find_map(|(.., phrase)| phrase.actor);
    let (mut unit, mut list) = (None, Vec::new());
    for (guard, is_auto, mut phrase) in phrases {
        phrase.actor = phrase.actor.or(named);
        let (actor, parsed) = actor::resolve(cx, phrase, Timing::Later)?;
        if *unit.get_or_insert(actor) != actor {
            refuse!("Orders are for one unit at a time.");
        }
        if let Some(guard) = &guard {
            guards::holds(guard, cx.game(), actor, &cx.viewer())?;
        }
        let line = if is_auto { AUTO.to_owned() } else { parsed.with_ids };
        list.push(Order { by: cx.member()?.id.clone(), guard, line });
    }
    Ok((unit.ok_or_else(miscounted)?, list))
}

/// The lines of a turn. `then` parts them too, but after a guard it only stands for the colon.
///
/// Prose runs on past a semicolon, unless an order follows that. An attack `twice` is two lines.
pub(super) fn split(text: &str) -> Vec<&str> {
    let (mut parts, mut start): (Vec<Range<usize>>, usize) = (Vec::new(), 0);
    for part in text.split([';', '\n']) {
        match parts.last_mut() {
            Some(last) if !starts(part) && prose::start(&text[last.clone()]) < last.len() => {
                last.end = start + part.len();
            }
            _ => parts.push(start..start + part.len()),
        }
        start += part.len() + 1;
    }
    let mut lines = Vec::new();
    for mut rest in parts.into_iter().map(|part| text[part].trim_end_matches([';', ' '])) {
        let is_guarded = guards::starts(rest);
        while let Some(joint) = joint(&rest[..prose::start(rest)]).filter(|_| !is_guarded) {
            let line = rest[..joint.start].trim_end_matches(" and");
            lines.push(line.trim_end_matches(',').trim());
            rest = &rest[joint.end..];
        }
        lines.push(rest.trim());
    }
    lines.retain(|line| !line.is_empty());
    let repeated = lines.into_iter().flat_map(|line| {
        let is_attack = matches!(CommandName::split(line), Some((ATTACK, _)))
            && prose::start(line) == line.len();
        let once = line.strip_suffix(" twice").filter(|_| is_attack);
        std::iter::repeat_n(once.unwrap_or(line), 1 + usize::from(once.is_some()))
    });
    repeated.collect()
}

/// The first `then` of a line, or `and` before another action.
fn joint(line: &str) -> Option<Range<usize>> {
    line.match_indices(' ').find_map(|(at, _)| {
        let after = line[at..].strip_prefix(" then ").or_else(|| {
            let is_action =
                |rest: &&str| AFTER_AND.iter().any(|it| it.as_str() == first_word(rest).0);
            line[at..].strip_prefix(" and ").filter(is_action)
        })?;
        Some(at..line.len() - after.len())
    })
}

fn listing(cx: &Context<'_>, id: UnitId) -> Result<Reply, Refusal> {
    let (game, viewer) = (cx.game(), cx.viewer());
    let (unit, orders) =
        (game.unit(id)?, cx.table.state.orders.get(&id).cloned().unwrap_or_default());
    let mut reply = Reply::titled(format!("Orders for {}", unit.name()));
    let mut default = orders.default;
    for Order { line, .. } in &mut default {
        *line = steps::retargeted(line, game, unit, &viewer, Mark::Nearest.word());
    }
    for (label, list) in [("Next turn", &orders.next), ("By default", &default)] {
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
    if !default.is_empty() && cx.table.state.plays_itself(unit) {
        reply.say("Its default orders run whenever it is up.");
    }
    Ok(reply)
}
