//! `/undo`: putting the state back, or reversing what one entry did.

use std::collections::BTreeSet;

use volley_rules::{Line, MemberId, Refusal, counted};

use super::{
    ONLY, REDO, mark, mark_change, redo, state_before, summary_if_changed, unlist_system_choices,
};
use crate::command::{Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::features::campaigns::{self, Return};
use crate::features::{history, settings};
use crate::names::{LOG, ORDERS, UNDO, VOTE_CAST, VOTE_WITHDRAW};
use crate::table::log::Entry;
use crate::table::traces::former_member;
use crate::table::{State, log};
use crate::text::first_word;

/// What a member did in private, and would not otherwise know was taken back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PrivateChange {
    Orders,
    Ballot,
}

pub(super) fn undo(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if let Some(number) = log::number(text) {
        return reverse(tx, number);
    }
    let (word, rest) = first_word(text);
    if word.eq_ignore_ascii_case(REDO) {
        return redo::redo(tx, rest);
    }
    let count = match text.parse::<usize>() {
        _ if text.is_empty() => 1,
        _ if word.eq_ignore_ascii_case(ONLY) => require_latest(tx, rest).map(|()| 1)?,
        Ok(count @ 1..) => count,
        _ => refuse!("{UNDO} takes a number of changes, such as 2, or an entry, such as #14."),
    };
    unlist_system_choices(tx, count)?;
    let changes: Vec<u64> = tx.table.record.changes().collect();
    let first = match changes.len() {
        0 => refuse!("There is nothing to undo."),
        few if few < count => refuse!(
            "Only the last {} can be undone. For entry {count}, type {UNDO} #{count}.",
            counted(few, "change")
        ),
        all => changes[all - count],
    };
    let numbers = redo::keep_way_back(tx, first);
    let game_before = tx.game().clone();
    tx.reply.heading(format!("{} undone", counted(count, "change")));
    let mut private: BTreeSet<(MemberId, PrivateChange)> = BTreeSet::new();
    let mut later = None;
    for &number in numbers.iter().rev() {
        if changes.contains(&number) {
            let entry = tx.entry(number)?;
            private.extend(private_change(tx, &entry, later)?);
            tx.reply.say(history::headline(&entry));
            // What an undone correction had taken back stands again.
            if let Some(replaced) = entry.replaces.filter(|replaced| !numbers.contains(replaced)) {
                mark_change(tx, replaced, false)?;
            }
        }
        mark(tx, number, true)?;
        later = Some(number);
    }
    let mut state = state_before(tx, first)?;
    campaigns::restore(tx, &mut state, Return::Undo(first))?;
    tx.table.state = state;
    tx.table.note_rewind(first);
    settings::apply_again(tx, first)?;

    let units = tx.cx.game().units().into_iter();
    tx.reply.extend(units.filter_map(|unit| summary_if_changed(unit, &game_before)));
    let caller = &tx.member()?.id;
    for (member, change) in
        private.into_iter().filter(|(member, _)| member != caller && *member != former_member())
    {
        let notice = Line::from(tx.reply.ping(&member));
        tx.reply.say(match change {
            PrivateChange::Orders => notice
                .text(", your latest orders were taken back. ")
                .code(ORDERS)
                .text(" shows what stands."),
            PrivateChange::Ballot => notice.text(", your latest ballot was taken back."),
        });
    }
    if text.is_empty() {
        let note = "With no number, the latest change is taken back whole.";
        tx.reply.small_print(Line::new().faint(note));
    }
    Ok(Done::openly(Event::Undone))
}

/// Refuses `/undo only #14` unless that entry is the very change that an undo would take back.
fn require_latest(cx: &Context<'_>, typed: &str) -> Result<()> {
    let Some(number) = log::number(typed) else {
        refuse!("“{ONLY}” is followed by an entry, such as #14.");
    };
    let reason = match (cx.entry(number)?.undone_by, cx.table.record.changes().next_back()) {
        (None, Some(latest)) if latest == number => return Ok(()),
        (Some(by), _) => format!("Entry #{number} was already undone, by #{by}."),
        (None, Some(latest)) if latest > number => format!(
            "It is too late to take back only #{number}: the table has changed since, in \
             #{latest}. Nothing was undone."
        ),
        (None, _) => format!("Entry #{number} is not a change that can be taken back."),
    };
    Err(Refusal::new(reason).with_example(LOG).into())
}

/// What an entry's own member changed in private. `later` is the next entry that can be undone.
fn private_change(
    cx: &Context<'_>,
    entry: &Entry,
    later: Option<u64>,
) -> Result<Option<(MemberId, PrivateChange)>> {
    let Some(member) = entry.member() else { return Ok(None) };
    let ballot = |state: &State| Some(state.ballots_of(member));
    let ballot_before = |number: u64| state_before(cx, number).map(|state| ballot(&state));
    let change = match entry.command() {
        Some(ORDERS) => Some(PrivateChange::Orders),
        Some(VOTE_CAST | VOTE_WITHDRAW) | None => {
            let after = later.map_or_else(|| Ok(ballot(&cx.table.state)), ballot_before)?;
            let has_changed = after.is_some() && after != ballot_before(entry.number)?;
            has_changed.then_some(PrivateChange::Ballot)
        }
        _ => None,
    };
    Ok(change.map(|change| (member.clone(), change)))
}

/// `/undo #14`.
fn reverse(tx: &mut Transaction<'_>, number: u64) -> Result<Done> {
    let entry = tx.entry(number)?;
    if let Some(by) = entry.undone_by {
        refuse!("Entry #{number} was already undone, by #{by}.");
    }
    let Some(changes) = &entry.changes else {
        refuse!(
            "Entry #{number} changed too much to be reversed on its own. {UNDO} without a # takes \
             back the latest changes whole."
        );
    };
    tx.reply.heading(format!("Entry #{number} undone"));
    tx.reply.say(history::headline(&entry));
    tx.play(|play| play.reverse(changes))?;
    tx.reply.small_print(Line::new().faint("Only its damage, healing and effects are reversed."));
    mark(tx, number, true)?;
    Ok(Done::openly(Event::Reversed { entry: number }))
}
