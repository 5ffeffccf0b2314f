//! Who is up: the line that ends a result, the tracker of `/status`, and its live copy.

use volley_rules::{Game, Line, Span, Unit, Viewer};

use crate::context::Transaction;
use crate::message::{Board, Message};
use crate::names::{ROLL, VOTE_CAST};
use crate::reply::{Card, Reply};
use crate::table::{Table, sight};

/// Ends the reply with who is up, and pings the owner of each unit whose turn has just begun.
pub(crate) fn announce_who_is_up(tx: &mut Transaction<'_>, before: &Game) {
    let (game, mut names) = (tx.cx.game(), Vec::new());
    for unit in game.up() {
        let mut name = Line::new().strong(unit.name());
        let is_news = tx.progress.turns_begun.contains(&unit.id()) && !unit.is_shared();
        if let Some(owner) = unit.owner().filter(|_| is_news) {
            name = name.text(" ").span(tx.reply.ping(owner));
        }
        names.push(name);
    }
    if names.is_empty() {
        return;
    }
    let round = match game.round() == before.round() {
        true => String::new(),
        false => format!("Round {} · ", game.round()),
    };
    let line = Line::from(format!("{round}Up: ")).then(Line::join(names, ", "));
    tx.reply.add_epilogue(Card { lines: vec![line.then(timing(&tx.table))], ..Card::default() });
}

/// The order, the pools, the effects, who is up and by when.
pub(crate) fn of(table: &Table) -> Reply {
    let game = &table.state.game;
    let mut reply = Reply::titled(title(game));
    for unit in game.units() {
        let mark = if unit.is_up() {
            "▶ "
        } else if unit.is_done() && !unit.is_out() {
            "✓ "
        } else {
            ""
        };
        let away = unit.owner().is_some_and(|owner| table.record.clock.is_away(owner));
        let line = Line::from(mark).then(unit.summary()).faint(if away { " · away" } else { "" });
        reply.say(unit.if_seen(line));
    }
    let up: Vec<Line> = game.up().into_iter().map(|unit| Line::new().strong(unit.name())).collect();
    if !up.is_empty() {
        reply.paragraph();
        reply.say(Line::from("Up: ").then(Line::join(up, ", ")).then(timing(table)));
    } else if sight::units(game, &Viewer::Public).is_empty() {
        reply.say("No one is on the field yet.");
    }
    if table.state.vote.is_some() {
        reply.say(Line::from("A vote is on: ").code(VOTE_CAST));
    }
    if let Some(call) = &table.state.call {
        reply.say(Line::from("A call is open: ").code(format!("{ROLL} {}", call.dice)));
    }
    reply
}

pub(crate) fn title(game: &Game) -> String {
    match (game.has_fight(), game.round()) {
        (false, _) => format!("{} · between fights", game.rules().title()),
        (true, 0) => format!("{} · not begun", game.rules().title()),
        (true, round) => format!("{} · round {round}", game.rules().title()),
    }
}

/// Whether the channel would see any difference between the trackers of two tables.
pub(crate) fn differs(then: &Table, now: &Table) -> bool {
    of(then).message(&Viewer::Public, "") != of(now).message(&Viewer::Public, "")
}

/// The live tracker, if there is one and it `has_changed`. It lasts from round 1 to the
/// fight's end.
pub(crate) fn board(table: &mut Table, has_changed: bool) -> Option<Message> {
    let (entry, finished) = (table.next_entry(), !table.state.game.has_fight());
    if table.state.game.is_running() {
        table.record.tracker.get_or_insert(entry);
    }
    let key = format!("tracker-{}", table.record.tracker.filter(|_| has_changed)?);
    if finished {
        table.record.tracker = None;
    }
    let message = of(table).message(&Viewer::Public, "")?;
    Some(Message { board: Some(Board { key, pinned: true, finished }), ..message })
}

/// When the first of those who are up runs out of time, or that the clock is stopped.
pub(crate) fn timing(table: &Table) -> Line {
    let deadlines = table.state.game.up().into_iter().map(Unit::id);
    match deadlines.filter_map(|unit| table.record.clock.deadline(unit)).min() {
        _ if table.state.pause.is_some() => Line::from(" · paused"),
        _ if table.record.clock.silence.is_some() => Line::from(" · clock stopped"),
        Some(deadline) => Line::from(" · due ").span(Span::Time(deadline)),
        None => Line::new(),
    }
}
