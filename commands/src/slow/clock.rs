//! Deadlines, reminders, absences and pauses. Every due time is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::{Line, MemberId, Refusal, Span, Timestamp, Unit, UnitId};

use super::{orders, votes};
use crate::grammar::duration;
use crate::run::{Context, Delivery};
use crate::stored::is_default;
use crate::table::State;
use crate::{Write, keys, refuse, stored};

/// The misses in a row that mark a player away.
const MISSES: u32 = 2;

/// What undo never restores of a table's time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    #[serde(skip_serializing_if = "is_default")]
    timers: BTreeMap<UnitId, Timer>,
    /// When the open vote closes.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) vote: Option<Timestamp>,
    #[serde(skip_serializing_if = "is_default")]
    stopped: Option<Timestamp>,
    /// The last round in which a person gave a command.
    pub(super) attended: u32,
    #[serde(skip_serializing_if = "is_default")]
    misses: BTreeMap<MemberId, u32>,
    /// Who is away, and until when, if they said.
    #[serde(skip_serializing_if = "is_default")]
    away: BTreeMap<MemberId, Option<Timestamp>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Timer {
    /// `None` once the reminder has been given.
    reminder: Option<Timestamp>,
    deadline: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pause {
    /// It stops the clock.
    ByGm,
    /// After a round with no one there. It stops automatic play too.
    Unattended,
}

impl Clock {
    pub(crate) fn deadline(&self, unit: UnitId) -> Option<Timestamp> {
        self.timers.get(&unit).map(|timer| timer.deadline)
    }

    pub(crate) fn is_away(&self, member: &MemberId) -> bool {
        self.away.contains_key(member)
    }

    /// Has every turn's time start again from now.
    pub(crate) fn restart(&mut self) {
        self.timers.clear();
    }

    fn next_due(&self) -> Option<Timestamp> {
        let turns = self.timers.values().map(|timer| timer.reminder.unwrap_or(timer.deadline));
        let running = turns.chain(self.vote).filter(|_| self.stopped.is_none());
        running.chain(self.away.values().flatten().copied()).min()
    }
}

pub(crate) fn pause(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    if !cx.game().has_fight() {
        refuse!("There is no fight to pause.");
    }
    if cx.table.state.pause.replace(Pause::ByGm) == Some(Pause::ByGm) {
        return Err(Refusal::new("The fight is already paused.").with_example("/fight resume"));
    }
    cx.draft.heading("The fight is paused");
    cx.draft.say(Line::from("The clock is stopped until ").code("/fight resume").text("."));
    cx.notes.stirred = true;
    Ok(())
}

pub(crate) fn resume(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    if cx.table.state.pause.is_none() {
        refuse!("The fight is not paused.");
    }
    wake(cx);
    cx.table.state.pause = None;
    cx.draft.heading("The fight resumes");
    cx.notes.stirred = true;
    Ok(())
}

pub(crate) fn away(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let member = cx.member()?;
    let clock = &mut cx.table.record.clock;
    clock.misses.remove(&member.id);
    if text.eq_ignore_ascii_case("off") {
        clock.away.remove(&member.id);
        cx.draft.heading(format!("{} is back", member.name));
    } else {
        let until = cx.request.now.plus(duration::timer(text.trim_start_matches("for "))?);
        clock.away.insert(member.id.clone(), Some(until));
        cx.draft.heading(format!("{} is away", member.name));
        cx.draft.say(
            Line::from("Back ")
                .span(Span::Time(until))
                .text(". Until then, their default orders run at once, or their turn passes."),
        );
    }
    cx.notes.stirred = true;
    Ok(())
}

/// Ends a pause that only waited for someone to turn up.
pub(crate) fn wake(cx: &mut Context<'_>) {
    if cx.table.state.pause.take_if(|pause| *pause == Pause::Unattended).is_some() {
        cx.notes.fresh.extend(cx.table.state.game.up().into_iter().map(Unit::id));
        cx.notes.stirred = true;
    }
}

/// Notes that the member has acted for a unit. If it is theirs, they have not gone quiet.
pub(crate) fn note_action(cx: &mut Context<'_>, unit: UnitId) {
    wake(cx);
    cx.notes.fresh.retain(|fresh| *fresh != unit);
    if cx.own_units().iter().any(|own| own.id() == unit) {
        note_return(cx);
    }
}

/// Forgets the member's missed turns, and the absence that those marked.
pub(super) fn note_return(cx: &mut Context<'_>) {
    let (Some(member), clock) = (&cx.request.member, &mut cx.table.record.clock) else { return };
    clock.misses.remove(&member.id);
    clock.away.retain(|away, until| *away != member.id || until.is_some());
}

/// Notes the round in which a person gave this command.
pub(crate) fn note_presence(cx: &mut Context<'_>, before: &State) {
    let (then, now) = (before.game.round(), cx.game().round());
    let clock = &mut cx.table.record.clock;
    clock.away.retain(|_, until| until.is_none_or(|until| until > cx.request.now));
    if cx.request.member.is_some() {
        clock.attended = if then == 0 || cx.notes.rewound { now } else { then.min(now) };
    }
}

/// Does what has fallen due. However long the wait has been, each timer fires once.
pub(crate) fn strike(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let now = cx.request.now;
    if cx.table.loaded.is_none() {
        cx.delivery = Delivery::Shown;
    }
    if cx.table.record.clock.stopped.is_some() {
        return Ok(());
    }
    if cx.table.record.clock.vote.take_if(|closes| *closes <= now).is_some() {
        votes::count(cx)?;
    }
    for unit in cx.game().up().into_iter().cloned().collect::<Vec<Unit>>() {
        let is_still_up = cx.game().unit(unit.id()).is_ok_and(Unit::is_up)
            && !cx.notes.came_up.contains(&unit.id());
        let Some(timer) = cx.table.record.clock.timers.get_mut(&unit.id()).filter(|_| is_still_up)
        else {
            continue;
        };
        if let Some(planned) = timer.reminder.take_if(|reminder| *reminder <= now) {
            // A late reminder still leaves the last quarter of the time.
            timer.deadline = timer.deadline.plus(now.seconds() - planned.seconds());
            let deadline = timer.deadline;
            remind(cx, &unit, deadline);
        } else if timer.reminder.is_none() && timer.deadline <= now {
            miss(cx, &unit)?;
        }
    }
    Ok(())
}

/// Brings the timers into line with who is up, and lists the table under its next due time.
pub(crate) fn wind(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let (now, state, record) = (cx.request.now, &cx.table.state, &mut cx.table.record);
    let clock = &mut record.clock;
    if let Some(stopped) = clock.stopped.take() {
        let pause = now.seconds().saturating_sub(stopped.seconds());
        let turns = clock
            .timers
            .values_mut()
            .flat_map(|timer| timer.reminder.as_mut().into_iter().chain([&mut timer.deadline]));
        turns.chain(&mut clock.vote).for_each(|time| *time = time.plus(pause));
    }
    clock.stopped = state.pause.map(|_| now);
    if cx.notes.rewound {
        (clock.timers, clock.vote) = (BTreeMap::new(), None);
    }
    let length = state.vote.as_ref().filter(|vote| !vote.tied).and_then(|vote| vote.length);
    clock.vote = length.map(|length| clock.vote.unwrap_or(now.plus(length)));

    let mut old = std::mem::take(&mut clock.timers);
    old.retain(|unit, _| !cx.notes.came_up.contains(unit));
    let is_bound = |unit: &&Unit| {
        (unit.owner().is_some() || unit.is_shared()) && !votes::is_deciding(state, unit.id())
    };
    if let Some(length) = record.config.deadline {
        let new = Timer { reminder: Some(now.plus(length * 3 / 4)), deadline: now.plus(length) };
        let bound = state.game.up().into_iter().filter(is_bound);
        clock.timers =
            bound.map(|unit| (unit.id(), old.remove(&unit.id()).unwrap_or(new))).collect();
    }

    let (place, due) = (&cx.request.place, clock.next_due());
    if due != record.due {
        cx.writes.extend(record.due.map(|old| Write::Delete(keys::due(place, old))));
        cx.writes
            .extend(due.map(|due| stored::put(keys::due(place, due), &(due, place))).transpose()?);
        record.due = due;
    }
    Ok(())
}

fn remind(cx: &mut Context<'_>, unit: &Unit, deadline: Timestamp) {
    cx.draft.heading(format!("Reminder: {} is up", unit.name()));
    let owner = unit.owner().filter(|_| !unit.is_shared());
    let whose =
        owner.map_or(Line::from("Its"), |owner| Line::from(cx.draft.ping(owner)).text(", your"));
    cx.draft.say(whose.text(" turn · due ").span(Span::Time(deadline)).text("."));
    crate::run::offers::offer_next_commands(cx);
}

fn miss(cx: &mut Context<'_>, unit: &Unit) -> Result<(), Refusal> {
    cx.draft.heading(format!("Time is up for {}", unit.name()));
    if let Some(owner) = unit.owner().filter(|_| !unit.is_shared()) {
        let clock = &mut cx.table.record.clock;
        let misses = clock.misses.entry(owner.clone()).or_default();
        *misses += 1;
        if *misses >= MISSES {
            clock.away.entry(owner.clone()).or_insert(None);
            let line = Line::from(cx.draft.ping(owner))
                .text(" has missed two turns in a row, and is marked away until ");
            cx.draft.say(line.code("/away off").text("."));
        }
    }
    orders::stand_in(cx, unit.id())
}
