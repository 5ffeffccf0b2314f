//! `/undo` and `/amend`. Neither touches the seeds or the counters, so no roll can be foreseen.

use volley_rules::{Line, Refusal, Span, Unit, Viewer, counted};

use super::history;
use crate::grammar::action::VERBS;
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
    let (command, _) = catalogue::find(text).ok_or_else(|| catalogue::unknown(text))?;
    let is_roll = command.name == "roll";
    if !is_roll && !VERBS.contains(&command.name) && !AMENDABLE.contains(&command.name) {
        refuse!(
            "/amend takes an action, a roll or a change to a unit, and /{} is none.",
            command.name
        );
    }
    let last = cx.table.record.counters.entries;
    let (numbers, kind): (Vec<u64>, Kind) = match is_roll {
        true => ((last.saturating_sub(LOOK_BACK) + 1..=last).collect(), Kind::Roll),
        false => (cx.table.record.images.clone(), Kind::Game),
    };
    let mut entries =
        numbers.into_iter().rev().map(|number| log::read(cx.store, &cx.request.place, number));
    let stands = |entry: &Entry| {
        entry.undone_by.is_none() && (entry.kind == kind || entry.unit.is_some() && !is_roll)
    };
    let Some(entry) = entries.find(|entry| entry.as_ref().map_or(true, stands)).transpose()? else {
        refuse!("There is no recent {} to amend.", if is_roll { "roll" } else { "action" });
    };
    if entry.kind != kind
        || is_roll && cx.table.record.images.contains(&entry.number)
        || entry.replaces.is_some() && entry.amends.is_none()
    {
        refuse!(
            "Entry #{} cannot be amended: take it back with /undo, and play it again.",
            entry.number
        );
    }
    let first = entry.amends.map_or(entry.number, |(_, first)| first);
    if !is_roll {
        let State { game, impromptu, .. } = image(cx, first)?;
        (cx.table.state.game, cx.table.state.impromptu) = (game, impromptu);
        cx.notes.rewound = true;
    }
    cx.dice.kept.clone_from(&entry.dice);
    cx.dice.kept.retain(|die| !die.2.is_secret() || !is_roll);
    cx.notes.on_behalf = entry.actor.as_ref().map(|(member, _)| member.clone());
    cx.notes.unit = entry.unit.filter(|_| VERBS.contains(&command.name));
    (cx.notes.amends, cx.notes.replaces) = (Some((entry.number, first)), Some(entry.number));
    cx.notes.preface.push(Line::from(format!("Amends #{}, which is undone.", entry.number)));
    mark(cx, entry, true)?;
    run::dispatch(cx, text)?;
    if cx.draft.message(&Viewer::Gm, "").is_none() || !cx.is_stored() {
        refuse!("That line changes nothing, so it cannot stand in for the last action.");
    }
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
