//! A table's part in a campaign: joining and leaving it, its cast, and keeping both up to date.

use volley_rules::{Fit, Library, Line, Refusal, Span, Unit, Viewer};

use super::gms;
use super::screen::Pages;
use crate::command::{Answer, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::names::{CONFIG, STATUS};
use crate::table::campaign::{Campaign, Cause};
use crate::table::{State, Table};

/// After `/status`, this asks for the cast.
pub(super) const CAST: &str = "cast";

/// Makes the table part of the campaign of this name, or with `None` of none.
pub(super) fn choose(tx: &mut Transaction<'_>, name: Option<&str>) -> Result<()> {
    let (shelf, name) = (tx.shelf(), name.map(Unit::clean_name).transpose()?);
    if name.as_ref().is_some_and(|name| tx.table.record.config.campaign.is_called(name)) {
        return Ok(());
    }
    let has_history = tx.table.record.changes().count() > 1;
    if let Some(mut old) = tx.cx.campaign.take() {
        old.release(shelf, &mut tx.cx.table);
        old.save(shelf, &mut tx.writes)?;
        let note = "The units, notes and clocks here are now this table's own copies.";
        tx.reply.small_print(Line::new().faint(note));
    } else if name.is_none() {
        tx.table.record.config.campaign = crate::table::Membership::Outside;
        return Ok(());
    }
    if let Some(name) = name {
        let mut campaign = Campaign::named(shelf, &name)?;
        if !campaign.is_run_by(shelf, tx.member()?)? {
            refuse!("Only a GM of one of the tables of {} can add another to it.", campaign.name());
        }
        campaign.admit(shelf, &mut tx.cx.table, true)?;
        tx.cx.campaign = Some(campaign);
        // Or the first player to start a fight here would become its GM, and read the secrets.
        let claimed = gms::claim_if_unclaimed(tx)?;
        tx.reply.extend(claimed);
        let note = "Its tables, and this one's threads, share their cast, notes and clocks.";
        tx.reply.small_print(Line::new().faint(note));
    }
    if has_history {
        tx.reply.small_print(Line::new().faint("What came before this can no longer be undone."));
    }
    Ok(())
}

/// The system of the campaign's cast, for a table that has yet to settle on one.
pub(super) fn system_to_follow(cx: &Context<'_>) -> Option<String> {
    let is_open = cx.game().is_untouched() && cx.table.record.system_choice.is_none();
    let latest = cx.campaign.as_ref().filter(|_| is_open)?.cast(&Viewer::Public).last()?;
    Some(latest.system_id().to_owned()).filter(|system| system != cx.table.system())
}

/// Hands the campaign what the command changed. Gives the table as an undo must find it, where that
/// is more than `before`.
pub(crate) fn share(
    tx: &mut Transaction<'_>,
    before: &Table,
    event: &Event,
) -> Result<Option<Table>> {
    let Some(mut campaign) = tx.cx.campaign.take() else { return Ok(None) };
    let has_moved = tx.table.record.config.campaign != before.record.config.campaign;
    let cause = match event {
        Event::Undone => Cause::Undo,
        Event::Configured if has_moved || !tx.progress.has_played() => Cause::Setting,
        Event::UnitChanged(_) | Event::Reversed { .. } => Cause::Edit,
        Event::Changed if before.state.game.has_fight() && !tx.game().has_fight() => Cause::Tidying,
        _ if tx.request.member.is_none() => Cause::Tidying,
        _ => Cause::Play,
    };
    let (shelf, now) = (tx.shelf(), has_moved.then(|| tx.table.state.clone()));
    let shared =
        campaign.share(shelf, now.as_ref().unwrap_or(&before.state), &mut tx.cx.table, cause)?;
    campaign.save(shelf, &mut tx.writes)?;
    shared.notes.into_iter().for_each(|note| tx.reply.small_print(note));
    Ok((!shared.elsewhere.is_empty()).then(|| {
        let mut image = before.clone();
        shared.elsewhere.iter().for_each(|unit| image.state.game.note_elsewhere(unit));
        image
    }))
}

/// How an earlier state of the table is being brought back.
#[derive(Clone, Copy)]
pub(super) enum Return {
    /// All that was done from this entry on is taken back.
    Undo(u64),
    /// The game alone goes back to before this entry.
    Replay(u64),
    /// What an undo took back from this entry on is put back.
    Redo(u64),
}

/// Makes the campaign and `restored` agree, unless that would overwrite another table's play.
pub(super) fn restore(cx: &mut Context<'_>, restored: &mut State, how: Return) -> Result<()> {
    let (shelf, now) = (cx.shelf(), &cx.table.state);
    let Some(campaign) = &mut cx.campaign else { return Ok(()) };
    let images =
        |entry: u64| match shelf.tables.state_before(&shelf.request.place, shelf.store, entry)? {
            Some(state) => Ok(state),
            None => refuse!("Entry #{entry} is too old to take back."),
        };
    match how {
        Return::Undo(first) => campaign.rewind((now, restored), first, true, &images),
        Return::Replay(first) => campaign.rewind((now, restored), first, false, &images),
        Return::Redo(first) => campaign.redo(restored, first, &images),
    }
}

/// The unit of the cast that `typed` names, unless it fits a template better.
pub(super) fn find<'c>(cx: &'c Context<'_>, typed: &str, library: &Library) -> Option<&'c Unit> {
    let campaign = cx.campaign.as_ref()?;
    let (fit, ids) = campaign.cast_names(&cx.viewer()).best(typed)?;
    let template: Option<Fit> = library.templates(None).best(typed).map(|(fit, _)| fit);
    let is_meant = fit == Fit::Exact || ids.len() == 1 && Some(fit) > template;
    let unit = campaign.unit(*ids.first().filter(|_| is_meant)?)?;
    // A template's name is still of use where its namesake cannot come.
    let may_come = !is_here(cx, unit) && (cx.is_gm() || unit.owner() == cx.player());
    (may_come || template != Some(Fit::Exact)).then_some(unit)
}

/// The member's one unit in the cast that could come to this table.
pub(super) fn own_unit<'c>(cx: &'c Context<'_>, system: &str) -> Option<&'c Unit> {
    let is_theirs = |unit: &&Unit| {
        unit.owner().is_some() && unit.owner() == cx.player() && unit.system_id() == system
    };
    let mut own = cx.campaign.as_ref()?.cast(&Viewer::Public).filter(is_theirs);
    own.next().filter(|unit| own.next().is_none() && !is_here(cx, unit))
}

pub(super) fn is_here(cx: &Context<'_>, unit: &Unit) -> bool {
    cx.game().with_bench().any(|other| other.cast_id() == unit.cast_id())
}

/// The names of those of the cast who are not at the table.
pub(super) fn absent_names(cx: &Context<'_>) -> Vec<String> {
    let cast = cx.campaign.iter().flat_map(|campaign| campaign.cast(&cx.viewer()));
    cast.filter(|unit| !is_here(cx, unit)).map(crate::grammar::spelling::name).collect()
}

pub(super) fn require<'c>(cx: &'c Context<'_>) -> Result<&'c Campaign, Refusal> {
    cx.campaign.as_ref().ok_or_else(|| {
        let reason =
            format!("This table is part of no campaign. A GM sets one: {CONFIG} campaign=NAME.");
        Refusal::new(reason)
    })
}

/// `/status cast`.
pub(super) fn list(cx: &Context<'_>, page: usize) -> Result<Answer> {
    let (campaign, viewer) = (require(cx)?, cx.viewer());
    let mut lines = Vec::new();
    for unit in campaign.cast(&viewer) {
        let line = Line::new().strong(unit.name()).text(" ").then(unit.health_line());
        let mut line = unit.if_seen(line);
        if let Some(owner) = unit.owner() {
            line = line.then(unit.if_seen(Line::from(" · ").span(Span::Mention(owner.clone()))));
        }
        // It may be waiting there in reserve, and the channel may be one that few can see.
        if let Some(channel) = campaign.fight_of(cx.shelf(), unit.id())? {
            let fight = Line::from(" · fighting in ").span(Span::Channel(channel));
            line = line.secret(unit.owner(), fight, Line::new());
        }
        lines.push(line);
    }
    if lines.is_empty() {
        lines.push("No one yet. Every unit on the players' side joins it.".into());
    }
    let title = format!("The cast of {}", campaign.name());
    let is_telling = campaign.cast(&Viewer::Public).count() != campaign.cast(&viewer).count();
    let reply = Pages::new(title, STATUS.with(CAST), lines, &viewer).show(page);
    Ok(if is_telling { Answer::private(reply) } else { Answer::public(reply) })
}
