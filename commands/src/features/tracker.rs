//! The tracker of `/status`, and its live copy.

use volley_rules::internal::{MORE, listed};
use volley_rules::{Game, Line, Side, Span, Unit, Viewer};

use super::{progress, screen};
use crate::controls::{Button, ButtonStyle};
use crate::grammar::groups::kind;
use crate::message::{Board, Message};
use crate::names::{CommandName, MAP, RECAP, STATUS, TURN};
use crate::reply::{Reply, ValidFor};
use crate::table::{Table, sight};
use crate::text::plain;

/// After `/status`, this asks for every unit, however many.
pub(crate) const ALL: &str = "all";

/// The rows of a phone's screen that are left for units.
const ROWS: usize = 18;

/// The characters of a line with a bar and of its notes that fit one row together.
const BESIDE_A_BAR: usize = 33;

/// The most reserves that have a line each. Only their keepers see them.
const MOST_RESERVES: usize = 4;

/// The most clocks that the tracker has room for, and the most secret ones.
const MOST_CLOCKS: usize = 5;

/// The order, the pools, the effects, who is up and by when. It fits one screen.
pub(crate) fn of(table: &Table) -> Reply {
    within(table, ROWS)
}

/// The same, with every unit.
pub(crate) fn in_full(table: &Table) -> Reply {
    within(table, usize::MAX)
}

pub(crate) fn title(game: &Game) -> String {
    match (game.has_fight(), game.round()) {
        (false, _) => format!("{} · between fights", game.rules().title()),
        (true, 0) => format!("{} · not begun", game.rules().title()),
        (true, round) => format!("{} · round {round}", game.rules().title()),
    }
}

/// The buttons that are of use at any time in a fight.
pub(crate) fn buttons() -> impl Iterator<Item = Button> {
    let button = |label: &str, name: CommandName| {
        ValidFor::Always.button(label, name.as_str(), name.as_str())
    };
    let turn = button("My turn", TURN).map(|button| button.styled(ButtonStyle::Primary));
    [turn, button("Map", MAP), button("Recap", RECAP)].into_iter().flatten()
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
    let mut reply = of(table);
    if finished {
        table.record.tracker = None;
        reply.buttons.clear();
    } else {
        reply.buttons.splice(..0, buttons());
    }
    let board = Some(Board { key, pinned: true, finished, has_result: false });
    Some(Message { board, ..reply.message(&Viewer::Public, "")? })
}

/// [`timing`], to end a line with.
pub(crate) fn and_timing(table: &Table) -> Line {
    timing(table).map(|timing| Line::from(" · ").then(timing)).unwrap_or_default()
}

/// When the first of those who are up runs out of time, or that the clock is stopped.
fn timing(table: &Table) -> Option<Line> {
    if table.state.pause.is_some() {
        return Some("paused".into());
    }
    if table.record.clock.silence.is_some() {
        return Some("clock stopped".into());
    }
    let up = table.state.game.up().into_iter();
    let deadline = up.filter_map(|unit| table.record.clock.deadline(unit.id())).min()?;
    Some(Line::from("due ").span(Span::Time(deadline)))
}

fn within(table: &Table, rows: usize) -> Reply {
    let game = &table.state.game;
    let (up, seen) = (game.up(), sight::units(game, &Viewer::Public));
    let mut reply = Reply::titled(match up.len() {
        0 => title(game),
        count => {
            let (names, is) = (names(&up), if count == 1 { "is" } else { "are" });
            format!("Round {} · {names} {is} up", game.round())
        }
    });
    let (standing, mut out): (Vec<&Unit>, Vec<&Unit>) =
        seen.iter().partition(|unit| !unit.is_out());
    let clocks = &table.state.book.clocks;
    let most = if rows == ROWS { MOST_CLOCKS } else { rows };
    let open = clocks.iter().filter(|clock| !clock.is_secret).count();
    let (lines, is_whole) = roster(table, &standing, rows - open.min(most));
    let is_whole = is_whole && open <= most;
    reply.extend(lines);
    // They would seem to be among the enemies.
    if out.iter().any(|unit| unit.side() == Side::Players) && !standing.is_empty() {
        reply.say(Line::new().faint("Out"));
    }
    out.sort_by_key(|unit| (unit.has_withdrawn(), unit.health_word()));
    for alike in out.chunk_by(|first, second| first.health_word() == second.health_word()) {
        let mark = if alike[0].has_withdrawn() { "🏳️ " } else { "💀 " };
        reply.say(Line::from(mark).text(names(alike)).text(": ").text(alike[0].health_word()));
    }
    let reserves = game.arrivals().iter().filter(|unit| !unit.is_seen_by(&Viewer::Public));
    let most = if rows == ROWS { MOST_RESERVES } else { rows };
    reply.extend(reserves.clone().take(most).map(Unit::summary));
    if let rest @ [_, ..] = &reserves.skip(most).collect::<Vec<&Unit>>()[..] {
        let line = Line::from(format!("Also in reserve: {}", names(rest)));
        reply.say(Line::new().secret(None, line, Line::new()));
    }
    for is_secret in [false, true] {
        let alike = clocks.iter().filter(|clock| clock.is_secret == is_secret);
        reply.extend(alike.take(if rows == ROWS { MOST_CLOCKS } else { rows }).map(progress::line));
    }
    if seen.is_empty() {
        reply.say("No one is on the field yet.");
    }
    match table.state.votes.len() {
        0 => {}
        1 => reply.say("A vote is on."),
        several => reply.say(format!("{several} votes are on.")),
    }
    if let Some(call) = &table.state.call {
        reply.say(format!("A call for {} is open.", call.dice));
    }
    if !up.is_empty() {
        reply.small_print(Line::new().faint(game.rules().title()));
        timing(table).into_iter().for_each(|timing| reply.small_print(timing));
    }
    if !is_whole {
        let line = STATUS.with(ALL);
        reply.buttons.extend(ValidFor::Always.button("Every unit", &line, &line));
    }
    reply
}

/// The units' lines in about so many rows, and whether each unit has its own.
///
/// Only what the channel sees decides what is left out.
fn roster(table: &Table, standing: &[&Unit], rows: usize) -> (Vec<Line>, bool) {
    let is_by_sides = standing.is_sorted_by_key(|unit| unit.side());
    let list = |folds: bool| {
        let (mut lines, mut used, mut side) = (Vec::new(), 0, None);
        for (units, shown) in groups(standing, folds).iter().zip(0..) {
            let mut own: Vec<Line> = Vec::new();
            if is_by_sides && side.replace(units[0].side()) != Some(units[0].side()) {
                own.push(Line::new().faint(if units[0].side() == Side::Players {
                    "Players"
                } else {
                    "Enemies"
                }));
            }
            match units[..] {
                [only] => own.extend(unit_lines(table, only, standing)),
                _ => own.push(group_line(units)),
            }
            // A short roster fits however its lines wrap, and measuring them is not cheap.
            if standing.len() * 5 > rows
                || units.iter().any(|unit| unit.conditions().next().is_some())
            {
                used += screen::height(&own, &Viewer::Public);
            }
            if used > rows && shown > 0 {
                return (lines, Some(shown));
            }
            lines.append(&mut own);
        }
        (lines, None)
    };
    if let (lines, None) = list(false) {
        return (lines, true);
    }
    let (mut lines, shown) = list(true);
    if let Some(shown) = shown {
        let rest: Vec<&Unit> = groups(standing, true).split_off(shown).concat();
        lines.push(Line::new().faint(format!("… and {}", names(&rest))));
    }
    (lines, false)
}

/// Each unit alone, or where it `folds`, the GM's copies of a template together.
fn groups<'u>(units: &[&'u Unit], folds: bool) -> Vec<Vec<&'u Unit>> {
    let mut groups: Vec<Vec<&Unit>> = Vec::with_capacity(units.len());
    for unit in units {
        let is_alike =
            |group: &&mut Vec<&'u Unit>| group[0].is_automatic() && kind(group[0]) == kind(unit);
        match (folds && unit.is_automatic()).then(|| groups.iter_mut().find(is_alike)).flatten() {
            Some(group) => group.push(unit),
            None => groups.push(vec![unit]),
        }
    }
    groups
}

fn unit_lines(table: &Table, unit: &Unit, standing: &[&Unit]) -> Vec<Line> {
    let mut lines = unit.gauges();
    if let Some(first) = lines.first_mut() {
        *first = Line::from(mark(&[unit])).then(std::mem::take(first));
    }
    let mut notes: Vec<Line> = gap(unit, standing)
        .map(|gap| table.state.game.measure().at_most(gap).into())
        .into_iter()
        .collect();
    notes.extend(unit.conditions());
    if unit.owner().is_some_and(|owner| table.record.clock.is_away(owner)) {
        notes.push(Line::new().faint("away"));
    }
    // A hidden unit's later lines are secret, and its conditions are not.
    let last = if unit.is_known_to(&Viewer::Public) { lines.last_mut() } else { lines.first_mut() };
    if let Some(last) = last.filter(|_| !notes.is_empty()) {
        let notes = Line::join(notes, " · ");
        let length = |line: &Line| plain(&line.show(&Viewer::Public)).chars().count();
        match length(last) + length(&notes) <= BESIDE_A_BAR {
            true => *last = std::mem::take(last).text(" · ").then(notes),
            false => lines.push(Line::from(MORE).then(notes)),
        }
    }
    lines
}

fn group_line(units: &[&Unit]) -> Line {
    let line = Line::from(mark(units)).strong(names(units));
    match units.iter().filter(|unit| unit.health().0 < unit.health().1).count() {
        0 => line.text(" · unhurt"),
        hurt => line.text(format_args!(" · {hurt} hurt")),
    }
}

fn mark(units: &[&Unit]) -> &'static str {
    if units.iter().any(|unit| unit.is_up()) {
        "▶ "
    } else if units.iter().all(|unit| unit.is_done()) {
        "✓ "
    } else {
        ""
    }
}

/// How far an enemy is from the nearest of the players' units.
fn gap(unit: &Unit, standing: &[&Unit]) -> Option<f64> {
    let players =
        standing.iter().filter(|it| unit.side() == Side::Enemies && it.side() == Side::Players);
    players.filter_map(|player| unit.distance(player)).min_by(f64::total_cmp)
}

fn names(units: &[&Unit]) -> String {
    listed(units.iter().map(|unit| unit.name()))
}
