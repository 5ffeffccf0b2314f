//! The way back from an undo. It restores a stored state and rolls nothing, and the next change
//! closes it, so no one can choose between two rolls of one action.

use volley_rules::{Refusal, counted};

use super::{REDO, mark, state_before, summary_if_changed};
use crate::command::{Done, Event};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::campaigns::{self, Return};
use crate::features::history;
use crate::keys;
use crate::names::LOG;
use crate::table::Redoable;
use crate::table::log::{self, Entry};
use crate::view::Write;

/// Notes that the entry now being made takes back all from `first` on. Gives those, oldest first.
pub(super) fn keep_way_back(tx: &mut Transaction<'_>, first: u64) -> Vec<u64> {
    let (undo, place, record) =
        (tx.table.next_entry(), &tx.cx.request.place, &mut tx.cx.table.record);
    let images = record.forget_undone().into_iter().map(|old| keys::state_before(place, old));
    tx.writes.extend(images.map(Write::Delete));
    let undone = record.undoable.iter().copied().filter(|entry| *entry >= first).collect();
    record.undoable.push(undo);
    record.redoable = Some(Redoable { undo, first, system_choice: record.system_choice.clone() });
    undone
}

/// `/undo redo`, or `/undo redo #15` for that undo and no other.
pub(super) fn redo(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let named = log::number(text);
    if named.is_none() && !text.is_empty() {
        refuse!("“{REDO}” stands alone, or before the entry of an undo, such as #15.");
    }
    let record = &mut tx.table.record;
    let is_open =
        |it: &Redoable| named.is_none_or(|undo| undo == it.undo) && record.configured < it.undo;
    let Some(Redoable { undo, first, system_choice }) = record.redoable.clone().filter(is_open)
    else {
        let which = named.map_or("There is no undo to take back".to_owned(), |undo| {
            format!("It is too late to take back #{undo}")
        });
        let reason = format!("{which}: only the latest undo can be, until the table next changes.");
        return Err(Refusal::new(reason).with_example(LOG).into());
    };
    (record.redoable, record.system_choice) = (None, system_choice);
    record.unlist_from(undo);
    let changes: Vec<u64> = record.changes().filter(|entry| *entry >= first).collect();

    let mut state = state_before(tx, undo)?;
    campaigns::restore(tx, &mut state, Return::Redo(first))?;
    let game_before = std::mem::replace(&mut tx.table.state, state).game;
    tx.table.follow_system_choice();
    tx.writes.push(Write::Delete(keys::state_before(&tx.request.place, undo)));
    mark(tx, undo, true)?;
    tx.reply.heading(format!("{} put back", counted(changes.len(), "change")));
    for number in changes {
        let entry = tx.entry(number)?;
        tx.reply.say(history::headline(&entry));
        mark_as_before(tx, &entry)?;
    }
    let units = tx.cx.game().units().into_iter();
    tx.reply.extend(units.filter_map(|unit| summary_if_changed(unit, &game_before)));
    Ok(Done::openly(Event::Undone))
}

/// Has a change stand again, and whatever it had corrected be undone by it again.
fn mark_as_before(tx: &mut Transaction<'_>, entry: &Entry) -> Result<()> {
    super::mark_change(tx, entry.number, false)?;
    let carried_on = entry.amends.map(|amends| tx.table.record.continuations_of(amends.entry));
    for replaced in entry.replaces.into_iter().chain(carried_on.into_iter().flatten()) {
        tx.writes.push(Entry::mark(&tx.cx.request.place, replaced, Some(entry.number))?);
    }
    Ok(())
}
