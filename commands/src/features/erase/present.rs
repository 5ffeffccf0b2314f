//! Taking a member out of a table as it is now, in such a way that its game can go on.

use volley_rules::internal::Budget;
use volley_rules::{MemberId, Unit};

use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::features::waiting;
use crate::table::traces::{Traces, former_member};
use crate::table::{Table, Unfinished, Update};
use crate::view::Write;
use crate::{keys, stored};

/// The writes that take the member off the table of `cx`, and hide them in its past meanwhile.
pub(super) fn remove(cx: Context<'_>, mut traces: Traces) -> Result<Vec<Write>> {
    let member = &traces.member.clone();
    let Some(stored) = cx.stored.clone() else { return Ok(Vec::new()) };
    let (before, place) = (&stored.table, &cx.request.place);
    let mut tx = Transaction::new(cx);
    let Table { record, state } = &mut tx.cx.table;

    let was_gm = record.gms.contains(member);
    record.gms.retain(|gm| gm != member);
    if was_gm && record.gms.is_empty() {
        record.gms.push(former_member());
    }
    let is_other = |owner: &MemberId| owner != member && *owner != former_member();
    let turns_pass = !keys::is_campaign(place)
        && (was_gm || !traces.units.is_empty())
        && record.living_gms().next().is_none()
        && state.game.with_bench().filter_map(Unit::owner).any(is_other);
    (traces.last_entry, traces.turns_pass) = (record.counters.entries, turns_pass);
    traces.remove_from_state(state);
    record.erasing.retain(|earlier| earlier.member != *member);
    record.erasing.push(traces);

    record.clock.misses.remove(member);
    record.clock.away.remove(member);
    let is_bound = |unit: &Unit| unit.owner().is_some() || unit.is_shared();
    record.clock.timers.retain(|unit, _| state.game.unit(*unit).is_ok_and(is_bound));
    if turns_pass {
        record.clock.away.insert(former_member(), None);
    }
    // Its turn must now pass, or a GM must hear that it waits for them.
    let was_up = before.state.game.up().iter().any(|unit| unit.owner() == Some(member));
    if was_up || turns_pass && state.game.up().iter().any(|it| it.owner() == Some(&former_member()))
    {
        carry_on_at_once(&mut tx)?;
    }
    if was_gm
        || tx.table.state != before.state
        || before.record.waiting.contains(&Some(member.clone()))
    {
        waiting::update_index(&mut tx)?;
    }

    let Transaction { cx: Context { table, tables, store, .. }, mut writes, .. } = tx;
    writes.push(Write::Delete(keys::profile(place, member)));
    writes.push(Write::Delete(keys::bookmark(place, member)));
    let has_changed = table.state != before.state;
    let update =
        Update { table, before, stored: Some(&stored), has_changed, brings_definitions: false };
    tables.save(place, store, update, &mut writes)?;
    Ok(writes)
}

/// The writes that rename the member's units, now that the log has told their earlier names.
pub(super) fn rename_units(cx: Context<'_>, traces: &Traces) -> Result<Vec<Write>> {
    let Context { request, store, tables, mut table, stored, .. } = cx;
    let mut writes = Vec::new();
    traces.rename_units(&mut table.state);
    if let Some(stored) = stored.as_deref().filter(|it| it.table.state != table.state) {
        let (before, stored) = (&stored.table, Some(stored));
        let update = Update { table, before, stored, has_changed: true, brings_definitions: false };
        tables.save(&request.place, store, update, &mut writes)?;
    }
    Ok(writes)
}

fn carry_on_at_once(tx: &mut Transaction<'_>) -> Result<()> {
    let (request, Table { record, state }) = (tx.cx.request, &mut tx.cx.table);
    let thought = Budget::default().thought();
    state.unfinished.get_or_insert(Unfinished { thought, ..Unfinished::default() });
    let (place, now) = (&request.place, request.now);
    tx.writes.extend(record.due.replace(now).map(|old| Write::Delete(keys::due(place, old))));
    tx.writes.push(stored::put(keys::due(place, now), &(now, place))?);
    Ok(())
}
