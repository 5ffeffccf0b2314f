//! A command's entry in the log, and what that adds to its member's profile.

use volley_rules::{Line, Role, Unit, UnitId, Viewer};

use super::commit::Finished;
use crate::command::{Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::grammar::spelling;
use crate::keys;
use crate::request::{Input, Member};
use crate::table::log::{Actor, Die, DieSource, Entry, EntryKind, LoggedDice, Phase};
use crate::table::{Profile, sight};

/// The round that the entry belongs to.
fn round(cx: &Context<'_>, finished: &Finished<'_>) -> u32 {
    match (finished.before.state.game.round(), cx.game().round()) {
        (_, now) if matches!(finished.event, Event::Undone) => now,
        (0, now) => now.min(1),
        (then, _) => finished.amendment.as_ref().and_then(|it| it.rewound_to).unwrap_or(then),
    }
}

/// Makes the entry, which takes the transaction's reply and changes.
pub(super) fn take(tx: &mut Transaction<'_>, finished: &Finished<'_>) -> Result<Entry> {
    let amends = finished.amendment.as_ref().map(|amendment| amendment.amends);
    let kind = match finished.event {
        Event::Undone => EntryKind::Undo,
        Event::RolledInSecret { .. } => EntryKind::SecretRoll,
        _ if tx.progress.has_played() => EntryKind::Game,
        Event::Rolled { .. } => EntryKind::Roll,
        _ => EntryKind::Other,
    };
    let changes = std::mem::take(&mut tx.progress.changes);
    let (changes, replaces) = match finished.event {
        // Undoing a reversal is the way back, so there is nothing in it to reverse in turn.
        Event::Reversed { entry } => (Vec::new(), Some(entry)),
        _ => (changes, amends.map(|amends| amends.entry)),
    };
    let actor = |member: &Member| Actor { id: member.id.clone(), name: member.name.clone() };
    let (typed, (lines, details)) = (typed(tx, finished), std::mem::take(&mut tx.reply).into_log());
    Ok(Entry {
        number: tx.table.next_entry(),
        kind,
        cause: tx.dice.cause.clone(),
        seed: tx.table.record.seeds.revealed,
        time: tx.request.now,
        round: round(tx, finished),
        actor: tx.request.member.as_ref().map(actor),
        typed,
        lines,
        details,
        dice: LoggedDice::new(&tx.dice.rolled, &tx.table.record.seeds, &tx.dice.cause),
        changes: Entry::keep_changes(changes)?,
        unit: finished.event.act().map(|act| act.unit),
        units: units_concerned(tx, finished),
        amends,
        replaces,
        undone_by: None,
    })
}

pub(super) fn store(
    tx: &mut Transaction<'_>,
    finished: &Finished<'_>,
    entry: &Entry,
) -> Result<()> {
    let place = &tx.cx.request.place;
    if let Some(Actor { id, name }) = entry.actor.clone() {
        let (last_entry, luck) =
            tx.profile(&id)?.map(|it| (it.last_entry, it.luck)).unwrap_or_default();
        let mut profile = Profile { id, name, last_entry, luck };
        if entry.kind != EntryKind::Other
            || matches!(finished.event, Event::Voted | Event::Told { .. })
        {
            profile.last_entry = entry.number;
        }
        for die in tx.dice.rolled.iter().filter(|die| counts_as_luck(die, &finished.event)) {
            profile.count(die.sides, die.face);
        }
        tx.put(keys::profile(place, &profile.id), &profile)?;
    }
    Ok(tx.put(keys::entry(place, entry.number), entry)?)
}

/// Whether a die is one that the member rolled, or that the unit they acted for did.
fn counts_as_luck(die: &Die, event: &Event) -> bool {
    let is_theirs = match event {
        Event::Rolled { .. } | Event::Told { .. } => {
            die.roller.is_none() && die.purpose.role == Role::ROLL.name()
        }
        Event::Acted(act) => die.roller == Some(act.unit),
        _ => false,
    };
    is_theirs && die.source == DieSource::Seed && die.purpose.phase == Phase::Command
}

/// The line as it was typed, or as a pressed button would be.
fn typed(tx: &Transaction<'_>, finished: &Finished<'_>) -> Line {
    let line = match (&tx.progress.pressed_line, &tx.request.input) {
        (Some(line), _) => {
            let spelt = spelling::with_names(line, &finished.before.state.game, &tx.viewer());
            format!("/{}", spelt.as_ref().unwrap_or(line).trim_start_matches('/'))
        }
        (_, Input::Line(line)) => format!("/{}", line.trim().trim_start_matches('/')),
        _ => String::new(),
    };
    let (line, keeper) =
        (Line::new().code(line), tx.request.member.as_ref().map(|member| &member.id));
    match finished.secrecy {
        Secrecy::Open if !tx.dice.has_entered_secrets => line,
        _ => Line::new().secret(keeper, line, Line::new()),
    }
}

/// The units on the field that acted, were attacked or changed. Anyone may search the log by them.
fn units_concerned(tx: &Transaction<'_>, finished: &Finished<'_>) -> Vec<UnitId> {
    let is_concerned = |unit: &&Unit| {
        let was = finished.before.state.game.unit(unit.id());
        tx.progress.involved.contains(&unit.id())
            || matches!(&finished.event, Event::UnitChanged(changed) if changed.contains(&unit.id()))
            || was.ok().is_none_or(|was| sight::has_changed(was, unit))
    };
    sight::units(tx.game(), &Viewer::Public)
        .into_iter()
        .filter(is_concerned)
        .map(Unit::id)
        .collect()
}
