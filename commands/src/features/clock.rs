//! Deadlines, reminders, absences and pauses. Every due time is stored.

use std::collections::BTreeMap;

use volley_rules::internal::Budget;
use volley_rules::{Line, Refusal, Span, Timestamp, Unit, UnitId};

use super::{alerts, calls, offers, orders, silence, votes};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{one_of, owned};
use crate::context::Transaction;
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::grammar::duration;
use crate::names::{AWAY, FIGHT_PAUSE, FIGHT_RESUME};
use crate::reply::Reply;
use crate::request::Posting;
use crate::table::{Pause, Record, State, Table, Timer};
use crate::view::Write;
use crate::{keys, stored};

/// The misses in a row that mark a player away.
const MISSES: u32 = 2;

/// How the entries begin in which the clock only speaks of itself.
pub(super) const REMINDER: &str = "Reminder:";
pub(super) const RESTART: &str = "The clock is running again";

/// How far the host's clock may seem to go back before that is believed, in seconds.
const CLOCK_TOLERANCE: u64 = 60;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(AWAY, away, "Have your default orders run at once while you are gone")
            .takes("duration", "DURATION or off")
            .completes(|_, text| one_of(text, || owned(&["1 day", "3 days", "1 week", "off"])))
            .example("how long you are away, such as: 3 days"),
        Command::writes(FIGHT_PAUSE, pause, "Stop the clock").access(Access::Gm),
        Command::writes(FIGHT_RESUME, resume, "Start the clock again").access(Access::Gm),
    ]
}

fn pause(tx: &mut Transaction<'_>, _: &str) -> Result<Done> {
    if !tx.game().has_fight() {
        refuse!("There is no fight to pause.");
    }
    if tx.table.state.pause.replace(Pause::ByGm) == Some(Pause::ByGm) {
        return Err(Refusal::new("The fight is already paused.").with_example(FIGHT_RESUME).into());
    }
    tx.reply.heading("The fight is paused");
    tx.reply.say(Line::from("The clock is stopped until ").code(FIGHT_RESUME).text("."));
    Ok(Done::openly(Event::Changed))
}

fn resume(tx: &mut Transaction<'_>, _: &str) -> Result<Done> {
    if tx.table.state.pause.is_none() {
        refuse!("The fight is not paused.");
    }
    tx.end_unattended_pause();
    tx.table.state.pause = None;
    tx.reply.heading("The fight resumes");
    Ok(Done::openly(Event::Changed))
}

fn away(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let member = tx.member()?;
    let clock = &mut tx.cx.table.record.clock;
    clock.misses.remove(&member.id);
    if text.eq_ignore_ascii_case("off") {
        clock.away.remove(&member.id);
        tx.reply.heading(format!("{} is back", member.name));
    } else {
        let now = tx.cx.request.now;
        let timer = || duration::timer(text.trim_start_matches("for "));
        let until = now.plus(duration::until(text, now).map_or_else(timer, Ok)?);
        clock.away.insert(member.id.clone(), Some(until));
        tx.reply.heading(format!("{} is away", member.name));
        tx.reply.say(
            Line::from("Back ")
                .span(Span::Time(until))
                .text(". Until then, their default orders run at once, or their turn passes. ")
                .code(AWAY.with("off"))
                .text(" ends it early."),
        );
    }
    Ok(Done::openly(Event::PresenceChanged))
}

/// If the host's clock has gone back, sets the table's times back too. Else they would be that late.
pub(crate) fn follow_clock_back(tx: &mut Transaction<'_>) -> Result<()> {
    if tx.table.record.clock.times().next().is_none() {
        return Ok(());
    }
    let then = match tx.table.record.clock.stored_at {
        Some(then) => then,
        // The first release did not note it.
        None => tx.entry(tx.table.record.counters.entries)?.time,
    };
    let back = then.seconds().saturating_sub(tx.request.now.seconds());
    if back > CLOCK_TOLERANCE {
        for time in tx.table.record.clock.times() {
            *time = Timestamp::from_seconds(time.seconds().saturating_sub(back));
        }
    }
    Ok(())
}

/// Notes the round in which a person gave this command.
pub(crate) fn note_presence(tx: &mut Transaction<'_>, before: &State, has_rewound: bool) {
    let (then, now) = (before.game.round(), tx.game().round());
    let clock = &mut tx.cx.table.record.clock;
    clock.away.retain(|_, until| until.is_none_or(|until| until > tx.cx.request.now));
    if tx.cx.request.member.is_some() {
        clock.attended = if then == 0 || has_rewound { now } else { then.min(now) };
    }
}

/// Does what has fallen due. However long the wait has been, each timer fires once.
pub(crate) fn run_due(tx: &mut Transaction<'_>) -> Result<Done> {
    let now = tx.cx.request.now;
    if tx.stored.is_none() {
        return Ok(Answer::public(Reply::default()).into());
    }
    if let Some(unfinished) = &tx.cx.table.state.unfinished {
        tx.progress.budget = Budget::carried_on(unfinished.thought);
        tx.reply.heading("The fight carries on");
        return Ok(Done::openly(Event::CarriedOn));
    }
    if tx.table.record.clock.stopped.is_some() || tx.request.posting != Posting::Works {
        return Ok(Done::openly(Event::Changed));
    }
    if tx.table.record.clock.silence.is_some() {
        return end_silence(tx);
    }
    let mut act = None;
    for (opened, _) in timed(&tx.table) {
        if tx.table.record.clock.closes(opened).is_some_and(|closes| closes <= now) {
            act = match tx.table.state.votes.iter().position(|vote| vote.opened == opened) {
                Some(at) => votes::closing::count(tx, at)?.or(act),
                None if tx.table.state.has_open(opened) => calls::close_overdue(tx)?.or(act),
                None => act,
            };
        }
    }
    for unit in tx.game().up().into_iter().cloned().collect::<Vec<Unit>>() {
        if tx.progress.budget.is_spent() {
            // The timers that are left are still due.
            break;
        }
        let is_still_up = tx.game().unit(unit.id()).is_ok_and(Unit::is_up)
            && !tx.progress.turns_begun.contains(&unit.id());
        let Some(timer) = tx.table.record.clock.timers.get_mut(&unit.id()).filter(|_| is_still_up)
        else {
            continue;
        };
        if let Some(planned) = timer.reminder.take_if(|reminder| *reminder <= now) {
            // A late reminder still leaves the last quarter of the time.
            timer.deadline = timer.deadline.plus(now.seconds() - planned.seconds());
            let deadline = timer.deadline;
            remind(tx, &unit, deadline);
        } else if timer.reminder.is_none() && timer.deadline <= now {
            miss(tx, &unit)?;
        }
    }
    Ok(Done::openly(Event::of_closing(act)))
}

/// Each vote and call that closes by itself, with how long it runs.
fn timed(table: &Table) -> Vec<(u64, u64)> {
    let open = table.state.votes.iter().filter(|vote| !vote.tied);
    let holds_turn = || table.state.game.up().iter().any(|it| table.state.is_deciding(it.id()));
    let call = table.state.call.iter();
    let call = call.filter(|call| call.is_for_each() || call.action.is_some() || holds_turn());
    let calls = call.filter_map(|call| Some((call.opened, table.record.config.deadline?)));
    calls.chain(open.filter_map(|vote| Some((vote.opened, vote.length?)))).collect()
}

/// Brings the timers into line with who is up, and lists the table under its next due time.
pub(crate) fn schedule(tx: &mut Transaction<'_>, has_rewound: bool) -> Result<()> {
    let (timed, entry) = (timed(&tx.table), tx.table.next_entry());
    let (now, Table { state, record }) = (tx.cx.request.now, &mut tx.cx.table);
    let clock = &mut record.clock;
    if let Some(stopped) = clock.stopped.take() {
        let pause = now.seconds().saturating_sub(stopped.seconds());
        let turns = clock
            .timers
            .values_mut()
            .flat_map(|timer| timer.reminder.as_mut().into_iter().chain([&mut timer.deadline]));
        let closings = clock.closings.iter_mut().map(|(_, closes)| closes);
        turns.chain(closings).for_each(|time| *time = time.plus(pause));
    }
    clock.stopped = state.pause.map(|_| now);
    clock.missed.take_if(|(round, _)| *round != state.game.round());
    if has_rewound {
        (clock.timers, clock.closings) = (BTreeMap::new(), Vec::new());
    }
    let closing = |(opened, length): (u64, u64)| {
        (opened, clock.closes(opened).filter(|_| opened != entry).unwrap_or(now.plus(length)))
    };
    clock.closings = timed.into_iter().map(closing).collect();

    let mut old = std::mem::take(&mut clock.timers);
    old.retain(|unit, _| !tx.progress.turns_begun.contains(unit));
    let is_bound = |unit: &&Unit| {
        (unit.owner().is_some() || unit.is_shared())
            && !state.is_deciding(unit.id())
            && !unit.is_idle()
    };
    if let Some(length) = record.config.deadline.filter(|_| !state.game.has_no_turns()) {
        let new = Timer { reminder: Some(now.plus(length * 3 / 4)), deadline: now.plus(length) };
        let bound = state.game.up().into_iter().filter(is_bound);
        clock.timers =
            bound.map(|unit| (unit.id(), old.remove(&unit.id()).unwrap_or(new))).collect();
    }
    silence::withhold_timers(tx)?;
    let (state, record) = (&tx.cx.table.state, &mut tx.cx.table.record);
    let clock = &mut record.clock;
    let has_times = clock.times().next().is_some();
    clock.stored_at = has_times.then_some(now);

    let place = &tx.cx.request.place;
    let due = clock.next_due().into_iter().chain(state.unfinished.as_ref().map(|_| now)).min();
    if due != record.due {
        tx.writes.extend(record.due.map(|old| Write::Delete(keys::due(place, old))));
        tx.writes
            .extend(due.map(|due| stored::put(keys::due(place, due), &(due, place))).transpose()?);
        record.due = due;
    }
    Ok(())
}

/// Starts the timers afresh, and tells those whom they bind.
fn end_silence(tx: &mut Transaction<'_>) -> Result<Done> {
    schedule(tx, false)?;
    tx.reply.heading(RESTART);
    tx.reply.small_print(Line::new().faint("It was stopped while Volley could not post here."));
    for unit in tx.game().up().into_iter().cloned().collect::<Vec<Unit>>() {
        if let Some(deadline) = tx.table.record.clock.deadline(unit.id()) {
            call_on(tx, &unit, deadline);
        }
    }
    let closings = &tx.cx.table.record.clock.closings;
    for (opened, closes) in closings {
        let is_vote = tx.cx.table.state.votes.iter().any(|vote| vote.opened == *opened);
        let what = match is_vote {
            true if closings.len() > 1 => format!("Vote #{opened}"),
            true => "The vote".to_owned(),
            false => "The call".to_owned(),
        };
        tx.reply.say(Line::from(what).text(" closes ").span(Span::Time(*closes)).text("."));
    }
    tx.reply.buttons.extend(offers::next_commands(&tx.cx, None));
    Ok(Done::openly(Event::Changed))
}

fn remind(tx: &mut Transaction<'_>, unit: &Unit, deadline: Timestamp) {
    tx.reply.heading(format!("{REMINDER} {} is up", unit.name()));
    call_on(tx, unit, deadline);
    tx.reply.buttons.extend(offers::next_commands(&tx.cx, None));
}

/// Says when a unit's turn is due, and pings its player.
fn call_on(tx: &mut Transaction<'_>, unit: &Unit, deadline: Timestamp) {
    let line = Line::from("The turn of ").strong(unit.name()).text(" is due ");
    tx.reply.say(line.span(Span::Time(deadline)).text("."));
    if let Some(owner) = unit.owner().filter(|_| !unit.is_shared()) {
        let line = alerts::your_turn(tx.reply.ping(owner), unit);
        tx.reply.alert(line);
    }
}

fn miss(tx: &mut Transaction<'_>, unit: &Unit) -> Result<(), Refusal> {
    tx.reply.heading(format!("Time is up for {}", unit.name()));
    if let Some(owner) = unit.owner().filter(|_| !unit.is_shared()) {
        let Table { record: Record { clock, .. }, state: State { game, .. } } = &mut tx.cx.table;
        clock.missed.take_if(|(round, _)| *round != game.round());
        let (_, units) = clock.missed.get_or_insert((game.round(), Vec::new()));
        let is_theirs = |id: &UnitId| game.unit(*id).is_ok_and(|it| it.owner() == Some(owner));
        let is_counted = units.iter().any(is_theirs);
        units.extend((!is_counted).then_some(unit.id()));
        let misses = clock.misses.entry(owner.clone()).or_default();
        *misses += u32::from(!is_counted);
        if *misses >= MISSES && !is_counted {
            clock.away.entry(owner.clone()).or_insert(None);
            let line = Line::from(tx.reply.ping(owner))
                .text(" has missed two turns in a row, and is marked away until ");
            tx.reply.say(line.code(format!("{AWAY} off")).text("."));
        }
    }
    orders::stand_in(tx, unit.id())
}
