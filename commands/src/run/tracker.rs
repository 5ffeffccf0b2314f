//! Who is up: the line that ends a result, the tracker of `/status`, and its live copy.

use volley_rules::{Game, Line, Span, Unit, Viewer};

use super::Context;
use super::draft::Draft;
use crate::table::{State, Table};
use crate::{Board, Message};

/// Ends the reply with who is up, and pings the owner of each unit whose turn has just begun.
pub(super) fn announce_who_is_up(cx: &mut Context<'_>, before: &State) {
    let (game, mut names) = (&cx.table.state.game, Vec::new());
    for unit in game.up() {
        let mut name = Line::new().strong(unit.name());
        let is_news = cx.notes.came_up.contains(&unit.id()) && !unit.is_shared();
        if let Some(owner) = unit.owner().filter(|_| is_news) {
            name = name.text(" ").span(cx.draft.ping(owner));
        }
        names.push(name);
    }
    if names.is_empty() {
        return;
    }
    let round = match game.round() == before.game.round() {
        true => String::new(),
        false => format!("Round {} · ", game.round()),
    };
    let line = Line::from(format!("{round}Up: ")).then(Line::join(names, ", "));
    cx.draft.gap();
    cx.draft.say(line.then(timing(&cx.table)));
}

/// The order, the pools, the effects, who is up and by when.
pub(crate) fn draft(table: &Table) -> Draft {
    let game = &table.state.game;
    let mut draft = Draft::titled(title(game));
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
        draft.say(unit.if_seen(line));
    }
    let up: Vec<Line> = game.up().into_iter().map(|unit| Line::new().strong(unit.name())).collect();
    if !up.is_empty() {
        draft.gap();
        draft.say(Line::from("Up: ").then(Line::join(up, ", ")).then(timing(table)));
    } else if game.units().iter().all(|unit| !unit.is_seen_by(&Viewer::Public)) {
        draft.say("No one is on the field yet.");
    }
    if table.state.vote.is_some() {
        draft.say(Line::from("A vote is on: ").code("/vote cast"));
    }
    if let Some(call) = &table.state.call {
        draft.say(Line::from("A call is open: ").code(format!("/roll {}", call.dice)));
    }
    draft
}

pub(crate) fn title(game: &Game) -> String {
    match (game.has_fight(), game.round()) {
        (false, _) => format!("{} · between fights", game.title()),
        (true, 0) => format!("{} · not begun", game.title()),
        (true, round) => format!("{} · round {round}", game.title()),
    }
}

/// The live tracker, if it has changed. It lasts from a fight's first round to its end.
pub(super) fn board(cx: &mut Context<'_>, before: &State, entry: u64) -> Option<Message> {
    let finished = !cx.game().has_fight();
    if cx.game().is_running() {
        cx.table.record.tracker.get_or_insert(entry);
    }
    let key = format!("tracker-{}", cx.table.record.tracker?);
    if cx.table.state == *before && !cx.notes.stirred && cx.request.member.is_some() {
        return None;
    }
    if finished {
        cx.table.record.tracker = None;
    }
    let message = draft(&cx.table).message(&Viewer::Public, "")?;
    Some(Message { board: Some(Board { key, pinned: true, finished }), ..message })
}

/// When the first of those who are up runs out of time, or that the clock is stopped.
pub(crate) fn timing(table: &Table) -> Line {
    let deadlines = table.state.game.up().into_iter().map(Unit::id);
    match deadlines.filter_map(|unit| table.record.clock.deadline(unit)).min() {
        _ if table.state.pause.is_some() => Line::from(" · paused"),
        Some(deadline) => Line::from(" · due ").span(Span::Time(deadline)),
        None => Line::new(),
    }
}
