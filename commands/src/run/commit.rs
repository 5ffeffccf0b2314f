//! Committing a transaction: its entry, its table, and the messages for its readers.

use volley_rules::{Game, Line, Unit, UnitId, Viewer};

use super::{entry, presentation};
use crate::command::{Amendment, Event, Logged, Secrecy};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::features::{
    alerts, campaigns, clock, corrections, luck, offers, tallies, tracker, units, waiting,
};
use crate::keys;
use crate::names::LOG;
use crate::outcome::Outcome;
use crate::reply::ValidFor;
use crate::table::log::{DieSource, EntryKind};
use crate::table::{State, Table, Update};
use crate::text::shortened;
use crate::view::Write;

/// A command whose handler has run.
pub(super) struct Finished<'t> {
    /// The table as the command found it.
    pub(super) before: &'t Table,
    pub(super) event: Event,
    pub(super) secrecy: Secrecy,
    pub(super) amendment: Option<Amendment>,
    /// Whether a turn may have come up that plays itself.
    pub(super) may_play_on: bool,
}

impl<'t> Finished<'t> {
    pub(super) fn new(
        tx: &Transaction<'_>,
        before: &'t Table,
        logged: Logged,
        amendment: Option<Amendment>,
    ) -> Self {
        let Logged { event, secrecy } = logged;
        let may_play_on = match event {
            // What was taken back must not be played straight over again.
            Event::Undone | Event::Reversed { .. } => false,
            Event::Configured | Event::PresenceChanged | Event::CarriedOn => true,
            _ => tx.progress.has_played() || tx.table.state.pause != before.state.pause,
        };
        Self { before, event, secrecy, amendment, may_play_on }
    }

    /// Whether the game was put back, so that timers start again and buttons go stale.
    pub(super) fn has_rewound(&self) -> bool {
        matches!(self.event, Event::Undone)
            || self.amendment.as_ref().is_some_and(|it| it.rewound_to.is_some())
    }
}

pub(super) fn commit(mut tx: Transaction<'_>, finished: Finished<'_>) -> Result<Outcome> {
    let mut outcome = Outcome { by_gm: tx.is_gm(), ..Outcome::default() };
    let image = campaigns::share(&mut tx, finished.before, &finished.event)?;
    // A timer may run out with nothing to say, and then makes no entry.
    let kind = if tx.reply.is_empty() && tx.request.member.is_none() {
        clock::schedule(&mut tx, false)?;
        EntryKind::Other
    } else {
        write_up(&mut tx, &finished, &mut outcome)?
    };
    presentation::apply(&tx, &mut outcome);
    outcome.writes = store_table(tx, &finished, kind, image.as_ref())?;
    outcome.totals = match finished.event {
        Event::Rolled { totals, .. } | Event::RolledInSecret { totals } => Some(totals),
        Event::Told { totals } if !totals.is_empty() => Some(totals),
        _ => None,
    };
    Ok(outcome)
}

/// Makes the entry and the messages, and gives the entry's kind.
fn write_up(
    tx: &mut Transaction<'_>,
    finished: &Finished<'_>,
    outcome: &mut Outcome,
) -> Result<EntryKind> {
    let (before, number) = (&finished.before.state, tx.table.next_entry());
    tx.reply.shorten();
    note_given_dice(tx);
    if finished.has_rewound() || turn_has_passed(tx, &before.game) {
        tx.table.record.counters.turns += 1;
    }
    if !matches!(finished.event, Event::Undone) {
        drop_what_has_lapsed(tx, before);
    }
    clock::schedule(tx, finished.has_rewound())?;
    waiting::update_index(tx)?;

    // What only the GMs know of must not show in that anything was said at all.
    let is_public = tx.reply.is_public();
    let is_correction = finished.has_rewound() || matches!(finished.event, Event::Reversed { .. });
    let has_moved = finished.may_play_on || is_correction;
    if is_public && has_moved {
        say_what_is_next(tx, finished);
    }
    tx.reply.spends_buttons = are_buttons_spent(tx, finished.before, has_moved);
    if let Some(member) = &tx.cx.request.member {
        tx.reply.spare(&member.id);
    }
    if tx.reply.is_folded() {
        let line = format!("{LOG} #{number}");
        let is_list = matches!(&finished.event, Event::UnitChanged(units) if units.len() > 1);
        let label = if is_list { "Each unit" } else { "Each roll" };
        tx.reply.buttons.extend(ValidFor::Always.button(label, &line, &line));
    }
    if tx.stored.is_none() {
        let hash = tx.table.record.seeds.public.hash();
        let line = Line::new().faint("Seed hash, to check the dice: ").code(hash);
        tx.reply.add_footnote(line);
    }
    if is_public && let Some(line) = luck::replace_restored_seeds(tx)? {
        tx.reply.add_footnote(line);
    }
    // It is read last, so it gives the round that the fight is now in.
    let footer = match tx.game().round() {
        0 => format!("#{number}"),
        round => format!("Round {round} · #{number}"),
    };
    if finished.secrecy == Secrecy::Secret {
        outcome.reply = tx.reply.private_message(&tx.viewer(), &footer);
    }
    outcome.posts.extend(tx.reply.message(&Viewer::Public, &footer));
    corrections::way_back::offer(tx, &finished.event, outcome);
    tallies::update(tx, before, &footer, outcome);
    if tx.request.shows_tracker {
        // Whether the tracker is edited must not tell the channel that something secret has changed.
        let is_due = is_public && (has_moved || tx.request.member.is_none())
            || tx.table.state != *before && tracker::differs(finished.before, &tx.table);
        outcome.boards.extend(tracker::board(&mut tx.table, is_due));
    }

    let entry = entry::take(tx, finished)?;
    entry::store(tx, finished, &entry)?;
    tx.table.record.counters.entries = number;
    Ok(entry.kind)
}

fn say_what_is_next(tx: &mut Transaction<'_>, finished: &Finished<'_>) {
    let carries_on = tx.table.state.unfinished.is_some();
    alerts::tell_of_falls(tx);
    let needs_no_one = |unit: &Unit| unit.is_automatic() || tx.table.state.plays_itself(unit);
    if !carries_on || !tx.game().up().into_iter().all(needs_no_one) {
        alerts::tell_who_is_up(tx, matches!(finished.event, Event::CarriedOn));
        tx.reply.buttons.extend(offers::next_commands(&tx.cx, finished.event.act()));
        tx.reply.menus.extend(units::menu_of_heroes(&tx.cx));
    }
    if carries_on {
        let line = Line::new().faint("The fight carries on in the next message.");
        tx.reply.add_footnote(line);
    }
}

/// Whether the buttons under earlier messages have had their use.
fn are_buttons_spent(cx: &Context<'_>, before: &Table, has_moved: bool) -> bool {
    let is_tied = |table: &Table| table.state.votes.iter().any(|vote| vote.tied);
    // While several players are up, the prompt that pinged them all must go on working.
    let was_for_one =
        || before.state.game.up().into_iter().filter(|it| !it.is_automatic()).count() < 2;
    let has_passed = cx.table.record.counters.turns != before.record.counters.turns;
    !is_tied(&cx.table) && (has_passed || is_tied(before) || has_moved && was_for_one())
}

/// Says which dice were not rolled for this entry.
fn note_given_dice(tx: &mut Transaction<'_>) {
    let faces = |source: DieSource| {
        let dice = tx.dice.rolled.iter().filter(|die| die.source == source);
        let faces: Vec<String> = dice.map(|die| die.face.to_string()).collect();
        (!faces.is_empty()).then(|| shortened(&faces.join(" "), 200))
    };
    let mut notes: Vec<Line> = Vec::new();
    if let Some(entered) = faces(DieSource::Entered) {
        notes.push(Line::new().faint(format!("Dice entered by the GM: {entered}")));
    }
    if let Some(kept) = faces(DieSource::Kept) {
        notes.push(Line::new().faint(format!("Dice kept: {kept}")));
    }
    if let Some(withheld) = faces(DieSource::Withheld) {
        let secret = Line::new().faint(format!("Secret dice entered or kept: {withheld}"));
        // That the dice were kept would tell the channel that there are secret dice at all.
        let is_news = tx.dice.has_entered_secrets && !tx.dice.in_secret;
        let cover = if is_news { "Secret dice were entered." } else { "" };
        notes.push(Line::new().secret(None, secret, Line::new().faint(cover)));
    }
    if !notes.is_empty() {
        tx.reply.paragraph();
        notes.into_iter().for_each(|note| tx.reply.small_print(note));
    }
}

/// Whether no one who was up is still in the same turn.
fn turn_has_passed(tx: &Transaction<'_>, then: &Game) -> bool {
    let now = tx.game();
    let goes_on = |unit: &&Unit| {
        now.unit(unit.id()).is_ok_and(Unit::is_up) && !tx.progress.turns_begun.contains(&unit.id())
    };
    (then.has_fight(), then.round()) != (now.has_fight(), now.round())
        || then.is_running() && !then.up().iter().any(goes_on)
}

/// Drops the orders, vote, call and pause whose unit or fight has gone.
fn drop_what_has_lapsed(tx: &mut Transaction<'_>, before: &State) {
    let entry = tx.table.next_entry();
    let State { game, pause, orders, votes, call, .. } = &mut tx.cx.table.state;
    let ended = before.game.has_fight() && !game.has_fight();
    if ended {
        *pause = None;
        orders.values_mut().for_each(|orders| orders.next.clear());
    }
    orders.retain(|unit, orders| game.unit(*unit).is_ok() && *orders != Default::default());
    let is_gone = |unit: UnitId| ended || !game.unit(unit).is_ok_and(Unit::is_active);
    // What was being decided for a turn is moot once that turn has passed some other way.
    let has_passed = |unit: UnitId, opened: u64| {
        let goes_on = game.unit(unit).is_ok_and(Unit::is_up) && game.round() == before.game.round();
        opened != entry && before.game.unit(unit).is_ok_and(Unit::is_up) && !goes_on
    };
    let has_lapsed = |unit: Option<UnitId>, opened: u64| {
        unit.is_some_and(|unit| is_gone(unit) || has_passed(unit, opened))
    };
    // Only one vote is for a unit.
    let lapsed = votes.iter().position(|vote| has_lapsed(vote.unit, vote.opened));
    let dropped = [
        lapsed.map(|at| votes.remove(at)).map(|_| "vote"),
        call.take_if(|call| has_lapsed(call.unit(), call.opened)).map(|_| "call"),
    ];
    for what in dropped.into_iter().flatten() {
        tx.reply.small_print(Line::new().faint(format!("The {what} has lapsed.")));
    }
}

/// All the writes of a transaction, with its table and the state that an undo would restore.
fn store_table(
    tx: Transaction<'_>,
    finished: &Finished<'_>,
    kind: EntryKind,
    image: Option<&Table>,
) -> Result<Vec<Write>> {
    let Transaction { cx, mut writes, .. } = tx;
    // It goes first, since the command may have changed the packs.
    writes.splice(0..0, cx.missing_packs_digest());
    let Context { request, store, tables, mut table, stored, .. } = cx;
    let (place, has_changed) = (&request.place, table.state != finished.before.state);
    let is_undoable = match finished.event {
        Event::Undone => false,
        _ if table.record.config.campaign != finished.before.record.config.campaign => false,
        // An action that came to nothing, such as a failed check, is still the one to undo
        // or amend.
        _ if kind == EntryKind::Game => true,
        Event::Configured => false,
        _ => has_changed,
    };
    if is_undoable {
        let number = table.record.counters.entries;
        let old = table.record.list_undoable(number, matches!(finished.event, Event::CarriedOn));
        writes.extend(old.into_iter().map(|old| Write::Delete(keys::state_before(place, old))));
    }
    let (before, stored) = (image.unwrap_or(finished.before), stored.as_deref());
    let has_changed = has_changed || image.is_some();
    let brings_definitions = table.record.counters.units > before.record.counters.units
        || matches!(finished.event, Event::UnitChanged(_));
    let update = Update { table, before, stored, has_changed, brings_definitions };
    tables.save(place, store, update, &mut writes)?;
    Ok(writes)
}
