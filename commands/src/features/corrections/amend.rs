//! `/amend`: taking the last action back, so that another line can be run with its dice.

use volley_rules::{Line, Refusal, UnitId, Viewer};

use super::{mark_change, state_before, unlist_system_choices};
use crate::command::{Amendment, Done, Logged};
use crate::context::{Amending, Context, Transaction};
use crate::description::Amendable;
use crate::error::{Result, refuse};
use crate::features::campaigns::{self, Return};
use crate::features::{history, settings};
use crate::grammar::rolled;
use crate::names::{AMEND, CommandName, LOG};
use crate::table::State;
use crate::table::log::{Amends, Entry, EntryKind};

/// How far back `/amend` looks for a roll.
const LOOK_BACK: u64 = 50;

pub(super) fn amend(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let Some((name, _)) = CommandName::split(text) else {
        refuse!("After {AMEND}, type the whole command as it should have been.");
    };
    let Some(kind) = amendable(tx, name) else {
        refuse!("{AMEND} takes an action, a roll or a change to a unit, and {name} is none.");
    };
    let is_roll = kind == Amendable::Roll;
    if !is_roll {
        unlist_system_choices(tx, 1)?;
    }
    let entry = last_action(tx, is_roll)?;
    let amends = Amends {
        entry: entry.number,
        original: entry.amends.map_or(entry.number, |it| it.original),
    };
    let original = tx.entry(amends.original)?;
    let was = original.command().and_then(|name| amendable(tx, name));
    let (line, unit) = line_and_unit(tx, text, &original);
    let can_stand_in = match kind {
        Amendable::Roll => {
            original.kind == EntryKind::Roll && !tx.table.record.undoable.contains(&original.number)
        }
        Amendable::Action => original.unit.is_some(),
        Amendable::Change | Amendable::Arrival => original.unit.is_some() || was == Some(kind),
    };
    if !can_stand_in {
        let reason = Line::from("The last thing done was ").then(history::headline(&entry));
        let reason = reason.text(format!(", which {name} cannot stand in for."));
        return Err(Refusal::new(reason).with_example(LOG).into());
    }
    if !is_roll {
        rewind(tx, &entry, original.number)?;
    }
    tx.dice.keep(&entry.dice_from(|_| true)?);
    tx.amending =
        Some(Amending { original: original.number, member: entry.member().cloned(), unit });
    let notice = Line::from("Amends ").then(history::headline(&entry)).text(", which is undone.");
    let is_public = entry.is_seen_by(&Viewer::Public);
    tx.reply.tell_setup([if is_public {
        notice
    } else {
        Line::new().secret(None, notice, Line::new())
    }]);
    let rewound_to = (!is_roll).then_some(entry.round);
    mark_change(tx, entry.number, true)?;
    Ok(Done::Amending(Amendment { line, amends, rewound_to }))
}

/// The line that an amendment of `original` runs, and the unit that acts in it.
pub(super) fn line_and_unit(
    cx: &Context<'_>,
    text: &str,
    original: &Entry,
) -> (String, Option<UnitId>) {
    let is_action = |name: Option<CommandName>| {
        name.and_then(|it| amendable(cx, it)) == Some(Amendable::Action)
    };
    let unit = original.unit.filter(|_| is_action(CommandName::split(text).map(|(name, _)| name)));
    // An action that a vote or a call played has ended its unit's turn, and so does its amendment.
    let line = match rolled::split(text) {
        (action, rolled) if unit.is_some() && !is_action(original.command()) => {
            let (action, story) = action.split_at(crate::grammar::prose::start(action));
            format!("{action} done {story} {rolled}")
        }
        _ => text.to_owned(),
    };
    (line, unit)
}

/// Takes what came of an amendment's line, which must have been a change.
pub(crate) fn finish_amendment(
    tx: &mut Transaction<'_>,
    amendment: &Amendment,
    done: Done,
) -> Result<Logged> {
    let logged = match done {
        Done::Logged(logged) if !tx.reply.is_empty() => logged,
        _ => refuse!("That line changes nothing, so it cannot stand in for the last action."),
    };
    if amendment.rewound_to.is_some() {
        settings::apply_again(tx, amendment.amends.original)?;
    }
    Ok(logged)
}

fn amendable(cx: &Context<'_>, name: CommandName) -> Option<Amendable> {
    cx.description(name)?.amendable
}

/// The last entry that changed the game and still stands, or with `rolls` a later public roll.
fn last_action(cx: &Context<'_>, rolls: bool) -> Result<Entry> {
    let last = cx.table.record.counters.entries;
    let numbers: Vec<u64> = match rolls {
        true => (last.saturating_sub(LOOK_BACK) + 1..=last).collect(),
        false => cx.table.record.changes().collect(),
    };
    for number in numbers.into_iter().rev() {
        let entry = cx.entry(number)?;
        if entry.undone_by.is_none()
            && (entry.kind == EntryKind::Game || rolls && entry.kind == EntryKind::Roll)
        {
            return Ok(entry);
        }
    }
    refuse!("There is no recent {} to amend.", if rolls { "roll" } else { "action" })
}

/// Puts the game back as it was before entry `first`. Orders and ballots given since then stay.
pub(super) fn rewind(tx: &mut Transaction<'_>, entry: &Entry, first: u64) -> Result<()> {
    let mut earlier = state_before(tx, first)?;
    campaigns::restore(tx, &mut earlier, Return::Replay(first))?;
    let State { game, auto_setup, orders, unfinished, .. } = earlier;
    let mut units = entry.units.clone();
    for number in tx.table.record.continuations_of(entry.number) {
        units.extend(tx.entry_subjects(number)?.into_iter().flat_map(|it| it.units));
    }
    let state = &mut tx.table.state;
    (state.game, state.auto_setup, state.unfinished) = (game, auto_setup, unfinished);
    for (unit, old) in orders.into_iter().filter(|(unit, _)| units.contains(unit)) {
        state.orders.entry(unit).or_default().reinstate(old);
    }
    tx.table.note_rewind(first);
    Ok(())
}
