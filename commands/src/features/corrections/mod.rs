//! `/undo`, `/amend` and `/react`. None touches the seeds or the counters, so no roll can be foreseen.

mod amend;
mod complete;
mod react;
mod redo;
mod replay;
mod undo;
pub(crate) mod way_back;

use volley_rules::{Game, Line, Unit, Viewer};

pub(crate) use self::amend::finish_amendment;
pub(crate) use self::replay::replay;
use crate::command::Command;
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::keys;
use crate::names::{AMEND, CONFIG, REACT, UNDO};
use crate::table::log::Entry;
use crate::table::{State, SystemChoice};
use crate::view::Write;

/// `/undo only #14` takes back the latest change, provided that it is that entry.
const ONLY: &str = "only";

/// `/undo redo #15` puts back what that undo took.
const REDO: &str = "redo";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(UNDO, undo::undo, "Take back the last changes, or one entry's damage")
            .access(Access::Gm)
            .takes("what", "[N or #ENTRY or only #ENTRY or redo]")
            .completes(complete::undo)
            .hint("how many changes, or an entry with its #, such as: 2")
            .details(format!(
                "The last 50 changes can be taken back. {UNDO} #14 reverses only that entry's \
                 damage, healing and effects. Until the next change, {UNDO} redo puts back \
                 what an undo took. The log keeps what was undone."
            )),
        Command::writes(
            AMEND,
            amend::amend,
            "Redo the last action differently, with the same dice",
        )
        .access(Access::Gm)
        .takes("line", "LINE")
        .completes(complete::amendment)
        .example("the action as it should have been, such as: attack vulcan stompa"),
        Command::rolls(
            REACT,
            react::react,
            "Play a modifier or a reaction on dice that are already rolled",
        )
        .takes("reaction", "NAME [on UNIT] [always or never or auto] [as UNIT]")
        .completes(react::complete)
        .hint("modifier or reaction, such as: might-of-stone")
        .details(
            "The last result is played again with the same dice, until someone else changes \
                 the fight. In a game from a file, always, never and auto settle a reaction in \
                 advance.",
        ),
    ]
}

/// The state as it was before an entry.
fn state_before(cx: &Context<'_>, number: u64) -> Result<State> {
    match cx.tables.state_before(&cx.request.place, cx.store, number)? {
        Some(state) => Ok(state),
        None => refuse!("Entry #{number} is too old to take back."),
    }
}

/// A unit's summary, for those who would read a different one than in the game `before`.
fn summary_if_changed(unit: &Unit, before: &Game) -> Option<Line> {
    let (was, now) =
        (before.unit(unit.id()).map(Unit::summary).unwrap_or_default(), unit.summary());
    if was.show(&Viewer::Public) != now.show(&Viewer::Public) {
        return Some(now);
    }
    (was != now).then(|| Line::new().secret(unit.owner(), now, Line::new()))
}

/// Marks an entry as undone by the one now being made, or as standing.
fn mark(tx: &mut Transaction<'_>, number: u64, is_undone: bool) -> Result<()> {
    let by = is_undone.then(|| tx.table.next_entry());
    tx.writes.push(Entry::mark(&tx.cx.request.place, number, by)?);
    Ok(())
}

/// Marks an entry, and those that carried its play on.
fn mark_change(tx: &mut Transaction<'_>, first: u64, is_undone: bool) -> Result<()> {
    let continuations = tx.table.record.continuations_of(first);
    continuations.into_iter().chain([first]).try_for_each(|number| mark(tx, number, is_undone))
}

/// Takes off the list of changes to undo any entry that only chose a system, and notes its choice.
///
/// Tables were once stored with such entries listed. Only the `count` latest changes are looked at.
fn unlist_system_choices(tx: &mut Transaction<'_>, count: usize) -> Result<()> {
    let (mut later, mut changes): (Option<u64>, usize) = (None, 0);
    for number in tx.table.record.changes().rev().collect::<Vec<u64>>() {
        if changes == count {
            break;
        }
        // Between fights, no other setting ever changed the state.
        if tx.entry(number)?.command() != Some(CONFIG) || state_before(tx, number)?.game.has_fight()
        {
            (later, changes) = (Some(number), changes + 1);
            continue;
        }
        if tx.table.record.system_choice.is_none() {
            let after = later
                .map_or_else(|| Ok(tx.table.state.clone()), |later| state_before(tx, later))?;
            let waiting = tx.table.record.config.next_system.clone();
            // A fight may have started since. If so, going back before `later` undoes that too.
            let next_fight = later.filter(|_| waiting.is_none());
            let system = waiting.unwrap_or_else(|| after.game.rules().id().to_owned());
            tx.table.record.system_choice =
                Some(SystemChoice { system, entry: number, next_fight });
        }
        tx.table.record.undoable.retain(|listed| *listed != number);
        tx.writes.push(Write::Delete(keys::state_before(&tx.request.place, number)));
    }
    Ok(())
}
