//! `/undo` and `/amend`. Neither touches the seeds or the counters, so no roll can be foreseen.

use volley_rules::{Line, Refusal, Span, Unit, Viewer, counted};

use super::history;
use crate::grammar::action::VERBS;
use crate::run::dice::split_rolled;
use crate::run::draft::plain;
use crate::run::{self, Context};
use crate::table::State;
use crate::table::log::{self, Entry, Kind};
use crate::{Write, catalogue, keys, refuse, stored};

/// How far back `/amend` looks for a roll.
const LOOK_BACK: u64 = 50;

/// The commands besides a unit's actions that `/amend` takes.
const AMENDABLE: [&str; 9] =
    ["damage", "heal", "effect", "set", "give", "add", "enemies", "next", "initiative"];

pub(crate) fn undo(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    if let Some(number) = log::number(text) {
        return reverse(cx, number);
    }
    let count = match text.parse::<usize>() {
        _ if text.is_empty() => 1,
        Ok(count @ 1..) => count,
        _ => refuse!("/undo takes a number of changes, such as 2, or an entry, such as #14."),
    };
    let images = &mut cx.table.record.images;
    let Some(kept) = images.len().checked_sub(count) else {
        match images.len() {
            0 => refuse!("There is nothing to undo."),
            few => refuse!(
                "Only the last {} can be undone. For entry {count}, type /undo #{count}.",
                counted(few, "change")
            ),
        }
    };
    let numbers = images.split_off(kept);
    let before = cx.table.state.clone();
    cx.draft.heading(format!("{} undone", counted(count, "change")));
    let mut restored: Vec<Entry> = Vec::new();
    for &number in numbers.iter().rev() {
        cx.table.state = image(cx, number)?;
        cx.writes.push(Write::Delete(keys::image(&cx.request.place, number)));
        let entry = log::read(cx.store, &cx.request.place, number)?;
        cx.draft.say(history::headline(&entry));
        // What an undone correction had taken back stands again.
        restored.extend(
            entry
                .replaces
                .filter(|it| !numbers.contains(it))
                .map(|it| log::read(cx.store, &cx.request.place, it))
                .transpose()?,
        );
        mark(cx, entry, true)?;
    }
    restored.into_iter().try_for_each(|entry| mark(cx, entry, false))?;
    let differs = |unit: &&Unit| {
        !before.game.unit(unit.id()).is_ok_and(|was| was.summary() == unit.summary())
    };
    let summaries: Vec<Line> =
        cx.game().units().into_iter().filter(differs).map(Unit::summary).collect();
    cx.draft.extend(summaries);
    cx.notes.kind = Kind::Undo;
    cx.notes.rewound = true;
    Ok(())
}

pub(crate) fn amend(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let Some((command, _)) = catalogue::find(text) else {
        refuse!("After /amend, type the whole command as it should have been.");
    };
    let (is_roll, is_action) = (command.name == "roll", VERBS.contains(&command.name));
    if !is_roll && !is_action && !AMENDABLE.contains(&command.name) {
        refuse!(
            "/amend takes an action, a roll or a change to a unit, and /{} is none.",
            command.name
        );
    }
    let entry = last_action(cx, is_roll)?;
    let first = entry.amends.map_or(entry.number, |(_, first)| first);
    let original = log::read(cx.store, &cx.request.place, first)?;
    let typed = plain(&original.typed.show(&Viewer::Gm));
    let was = catalogue::find(&typed).map_or("", |(command, _)| command.name);
    let is_like = match original.unit {
        _ if is_roll => original.kind == Kind::Roll && !cx.table.record.images.contains(&first),
        Some(_) => true,
        None => {
            !is_action
                && was != "roll"
                && AMENDABLE.contains(&was)
                && (was == "add") == (command.name == "add")
        }
    };
    if !is_like {
        let reason = Line::from("The last thing done was ").then(history::headline(&entry));
        let reason = reason.text(format!(", which /{} cannot stand in for.", command.name));
        return Err(Refusal::new(reason).with_example("/log"));
    }
    if !is_roll {
        rewind(cx, &entry, first)?;
    }
    cx.dice.kept.clone_from(&entry.dice);
    cx.notes.on_behalf = entry.actor.as_ref().map(|(member, _)| member.clone());
    cx.notes.unit = original.unit.filter(|_| is_action);
    (cx.notes.amends, cx.notes.replaces) = (Some((entry.number, first)), Some(entry.number));
    let notice = Line::from("Amends ").then(history::headline(&entry)).text(", which is undone.");
    let is_public = history::is_seen(&entry, &Viewer::Public);
    cx.notes.preface.push(if is_public {
        notice
    } else {
        Line::new().secret(None, notice, Line::new())
    });
    mark(cx, entry, true)?;

    // An action that a vote or a call played has ended its unit's turn, and so does its amendment.
    let ends_turn = is_action && original.unit.is_some() && !VERBS.contains(&was);
    let (line, faces) = split_rolled(text);
    let rolled = if faces.is_empty() { "" } else { " rolled" };
    run::dispatch(cx, &format!("{line}{}{rolled}{faces}", if ends_turn { " done" } else { "" }))?;
    if cx.draft.message(&Viewer::Gm, "").is_none() || !cx.is_stored() {
        refuse!("That line changes nothing, so it cannot stand in for the last action.");
    }
    Ok(())
}

/// The last entry that changed the game and still stands, or with `rolls` a later public roll.
fn last_action(cx: &Context<'_>, rolls: bool) -> Result<Entry, Refusal> {
    let last = cx.table.record.counters.entries;
    let numbers: Vec<u64> = match rolls {
        true => (last.saturating_sub(LOOK_BACK) + 1..=last).collect(),
        false => cx.table.record.images.clone(),
    };
    for number in numbers.into_iter().rev() {
        let entry = log::read(cx.store, &cx.request.place, number)?;
        if entry.undone_by.is_none()
            && (entry.kind == Kind::Game || rolls && entry.kind == Kind::Roll)
        {
            return Ok(entry);
        }
    }
    refuse!("There is no recent {} to amend.", if rolls { "roll" } else { "action" })
}

/// Puts the game back as it was before entry `first`. Orders and ballots given since then stay.
fn rewind(cx: &mut Context<'_>, entry: &Entry, first: u64) -> Result<(), Refusal> {
    let State { game, impromptu, orders, .. } = image(cx, first)?;
    let state = &mut cx.table.state;
    (state.game, state.impromptu) = (game, impromptu);
    for (unit, old) in orders.into_iter().filter(|(unit, _)| entry.units.contains(unit)) {
        state.orders.entry(unit).or_default().reinstate(old);
    }
    cx.notes.rewound = true;
    cx.notes.round = Some(entry.round);
    Ok(())
}

/// `/undo #14`.
fn reverse(cx: &mut Context<'_>, number: u64) -> Result<(), Refusal> {
    let entry = log::read(cx.store, &cx.request.place, number)?;
    if let Some(by) = entry.undone_by {
        refuse!("Entry #{number} was already undone, by #{by}.");
    }
    cx.draft.heading(format!("Entry #{number} undone"));
    cx.draft.say(history::headline(&entry));
    cx.play(|play| play.reverse(&entry.changes))?;
    cx.draft.say(Span::Faint("Only its damage, healing and effects are reversed.".into()));
    cx.notes.replaces = Some(number);
    // Undoing this is the way back, so there is nothing in it to reverse in turn.
    cx.notes.changes.clear();
    cx.notes.stirred = false;
    mark(cx, entry, true)
}

fn image(cx: &Context<'_>, number: u64) -> Result<State, Refusal> {
    let gone = || Refusal::new(format!("Entry #{number} is too old to take back."));
    stored::read(cx.store, &keys::image(&cx.request.place, number))?.ok_or_else(gone)
}

fn mark(cx: &mut Context<'_>, mut entry: Entry, undone: bool) -> Result<(), Refusal> {
    entry.undone_by = undone.then(|| cx.table.next_entry());
    cx.writes.push(stored::put(keys::entry(&cx.request.place, entry.number), &entry)?);
    Ok(())
}
