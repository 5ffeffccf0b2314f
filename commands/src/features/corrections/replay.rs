//! Playing an entry again for a reaction: as whoever made it, with its dice, on a copy of the table.

use volley_rules::internal::Reaction;
use volley_rules::{Game, Line, Refusal, Unit, Viewer};

use super::{amend, mark_change, react, state_before, unlist_system_choices};
use crate::command::{Act, Amendment, Event, Logged, Secrecy};
use crate::context::{Amending, Context, TableDice, Transaction};
use crate::error::{Failure, Result, refuse};
use crate::features::campaigns::{self, Return};
use crate::features::{history, settings};
use crate::grammar::rolled;
use crate::names::{AMEND, CommandName, LOG, REACT};
use crate::request::{Input, Member, Request};
use crate::table::log::{Amends, DieSource, Entry, EntryKind};
use crate::table::{State, Table, Timer};
use crate::text::plain;

/// The most changes of their own that a member may have made since the round.
const MOST_LATER: usize = 5;

/// Runs a transaction's request, and whatever then plays itself. Handlers cannot call it by name.
type Run<'r> = &'r dyn Fn(&mut Transaction<'_>) -> Result<()>;

/// What is to be played again.
struct Past {
    /// The entry that the reaction stands in for. Its dice are kept.
    standing: Entry,
    /// The command behind that: the same entry, unless it was itself a reaction.
    command: Entry,
    /// The reactions that it has had so far, the earliest first.
    reactions: Vec<Reaction>,
    /// The changes to the fight since then, oldest first.
    later: Vec<Entry>,
    /// Whether orders, votes or the like have changed since then.
    has_other_changes: bool,
}

/// Takes the last result back and plays it again with `reaction`.
pub(crate) fn replay(
    tx: &mut Transaction<'_>,
    reaction: Reaction,
    run: Run<'_>,
) -> Result<(Logged, Option<Amendment>)> {
    unlist_system_choices(tx, 1)?;
    let Past { standing, command, mut reactions, later, has_other_changes } = past(tx)?;
    let original = standing.amends.map_or(standing.number, |amends| amends.original);
    let mut table = tx.table.clone();
    table.state = state_before(tx, original)?;
    campaigns::restore(&mut tx.cx.clone(), &mut table.state, Return::Replay(original))?;
    table.state.book = tx.table.state.book.clone();
    table.note_rewind(original);
    reactions.push(reaction.clone());
    let mut dice = tx.dice.for_replay(&standing.dice_from(|it| it != DieSource::Called)?);
    dice.reactions.chosen = reactions;

    let Some(again) = retake(tx, table, &command, dice, run)? else {
        let reason = Line::from("The last result, ").then(history::headline(&standing));
        let reason = reason.text(", cannot be played again. A GM can put it right by hand.");
        return Err(Refusal::new(reason).with_example(LOG).into());
    };
    let Transaction { cx: Context { mut table, .. }, dice, reply, progress, .. } = again;
    if !dice.reactions.chosen.is_empty() {
        return Err(not_taken(tx, &reaction, &standing).into());
    }
    let pressed_line = tx.progress.pressed_line.take();
    (tx.reply, tx.progress) = (reply, progress);
    tx.progress.pressed_line = pressed_line;
    tx.dice.take_over(dice);
    let unit = tx.cx.game().unit(reaction.unit())?;
    let news = format!(
        "{} reacts with {}: #{} is played again.",
        unit.name(),
        reaction.name(),
        standing.number
    );
    let (news, secrecy) = (unit.if_seen(news), Secrecy::of_name(unit));
    tx.reply.tell_setup([news]);
    for entry in &later {
        table = repeat(tx, table, entry, run)?;
    }

    let State { game, auto_setup, unfinished, .. } = table.state.clone();
    let orders = tx.table.state.orders.clone();
    amend::rewind(tx, &standing, original)?;
    let state = &mut tx.table.state;
    if has_other_changes {
        state.orders = orders;
        (state.game, state.auto_setup, state.unfinished) = (game, auto_setup, unfinished);
    } else {
        *state = table.state;
    }
    let units = &mut tx.table.record.counters.units;
    *units = table.record.counters.units.max(*units);
    settings::apply_again(tx, original)?;
    mark_change(tx, standing.number, true)?;
    let event = Event::Acted(Act { unit: reaction.unit(), target: None });
    let amends = Amends { entry: standing.number, original };
    let amendment = Amendment { line: String::new(), amends, rewound_to: Some(standing.round) };
    Ok((Logged { event, secrecy }, Some(amendment)))
}

/// Finds the entry that a reaction answers.
fn past(cx: &Context<'_>) -> Result<Past> {
    let (mut later, mut has_other_changes): (Vec<Entry>, bool) = (Vec::new(), false);
    let mut after = cx.game().clone();
    if after.plays_whole_rounds() && after.has_fight() && after.round() <= 1 {
        refuse!("No round has been played yet. Before the dice, declare it with the attack.");
    }
    let mut changes = cx.table.record.changes().rev();
    let standing = loop {
        let Some(entry) = changes.next().map(|number| cx.entry(number)).transpose()? else {
            refuse!("Nothing has been rolled here that a reaction could answer.");
        };
        if entry.kind != EntryKind::Game || entry.undone_by.is_some() {
            has_other_changes |= entry.kind != EntryKind::Game;
            continue;
        }
        // Where rounds are played whole, a member's own changes since the last do not close it.
        let first = entry.amends.map_or(entry.number, |amends| amends.original);
        let before = state_before(cx, first)?.game;
        if !cx.game().plays_whole_rounds() || is_reaction(&entry) || ends_round(&before, &after) {
            break entry;
        }
        if entry.member() != Some(&cx.member()?.id) || later.len() == MOST_LATER {
            let reason = Line::from("It is too late to react. The fight has changed since, in ");
            return Err(Refusal::new(reason.then(history::headline(&entry)))
                .with_example(LOG)
                .into());
        }
        later.push(entry);
        after = before;
    };
    if !cx.table.record.continuations_of(standing.number).is_empty() {
        refuse!("The last result ran on for several entries, which is too much to play again.");
    }

    let (mut command, mut reactions) = (standing.clone(), Vec::new());
    while let (true, Some(amends), Some(unit)) =
        (is_reaction(&command), command.amends, command.unit)
    {
        reactions.insert(0, react::read_again(cx, unit, &text_of(&command))?);
        command = cx.entry(amends.entry)?;
    }
    // An earlier reaction has already played these again, and so must this one.
    let original = standing.amends.map_or(standing.number, |amends| amends.original);
    for number in changes.take_while(|number| *number > original) {
        let entry = cx.entry(number)?;
        has_other_changes |= entry.kind != EntryKind::Game;
        later.extend((entry.kind == EntryKind::Game && entry.undone_by.is_none()).then_some(entry));
    }
    later.reverse();
    Ok(Past { standing, command, reactions, later, has_other_changes })
}

fn is_reaction(entry: &Entry) -> bool {
    entry.amends.is_some() && entry.command() == Some(REACT)
}

fn ends_round(before: &Game, after: &Game) -> bool {
    before.has_fight() != after.has_fight() || after.round() > before.round().max(1)
}

/// What was typed after an entry's command, without the dice that were entered.
fn text_of(entry: &Entry) -> String {
    let line = plain(&entry.typed.show(&Viewer::Gm));
    CommandName::split(&line).map(|(_, text)| rolled::split(text).0.to_owned()).unwrap_or_default()
}

/// Plays an entry on `table`. `None` if it is refused, for a reason that may be another's secret.
fn retake<'a>(
    cx: &Context<'a>,
    mut table: Table,
    entry: &Entry,
    dice: TableDice,
    run: Run<'_>,
) -> Result<Option<Transaction<'a>>> {
    let (mut line, mut amending) = (entry.command().map(|name| name.with(text_of(entry))), None);
    if let Some(amends) = entry.amends.filter(|_| entry.command() == Some(AMEND)) {
        let original = cx.entry(amends.original)?;
        let (text, unit) = amend::line_and_unit(cx, &text_of(entry), &original);
        line = Some(text);
        amending =
            Some(Amending { original: original.number, member: original.member().cloned(), unit });
    }
    let member = entry.actor.as_ref().map(|actor| match cx.member() {
        Ok(own) if own.id == actor.id => own.clone(),
        _ => Member::new(actor.id.clone(), actor.name.clone(), false),
    });
    if member.is_none() {
        fall_due(&mut table, entry);
    }
    let input = line.map_or(Input::Due, Input::Line);
    let request = Request { input, member, file: None, now: entry.time, ..cx.request.clone() };
    let mut again = Transaction::rehearsal(cx);
    (again.cx.request, again.cx.table, again.cx.amending) = (&request, table, amending);
    again.dice = dice;
    match run(&mut again) {
        Ok(()) => {
            // Its request is gone by the time that its caller reads it.
            let mut result = Transaction::rehearsal(cx);
            (result.cx.table, result.dice) = (again.cx.table, again.dice);
            (result.reply, result.progress) = (again.reply, again.progress);
            Ok(Some(result))
        }
        Err(Failure::Refused(_)) => Ok(None),
        Err(unreadable) => Err(unreadable),
    }
}

/// Has the timers run out again that made an entry of the clock's. Undo does not restore those.
fn fall_due(table: &mut Table, entry: &Entry) {
    let up = table.state.game.up().into_iter().map(Unit::id).filter(|id| entry.units.contains(id));
    let clock = &mut table.record.clock;
    clock.timers = up.map(|id| (id, Timer { reminder: None, deadline: entry.time })).collect();
    (clock.stopped, clock.silence) = (None, None);
    clock.misses.clear();
}

/// Makes a later change again, in silence. One that no longer works as it did is left out.
fn repeat(tx: &mut Transaction<'_>, table: Table, entry: &Entry, run: Run<'_>) -> Result<Table> {
    let dice = tx.dice.for_replay(&entry.dice_from(|it| it != DieSource::Called)?);
    let is_new = |source: DieSource| matches!(source, DieSource::Seed | DieSource::Secret);
    let again = retake(tx, table.clone(), entry, dice, run)?;
    let again = again.filter(|it| !it.dice.rolled.iter().any(|die| is_new(die.source)));
    let fate = if again.is_some() { " still follows it." } else { " no longer applies." };
    let line = history::headline(entry).text(fate);
    let is_public = entry.is_seen_by(&Viewer::Public);
    tx.reply.tell_setup([if is_public {
        line
    } else {
        Line::new().secret(None, line, Line::new())
    }]);
    Ok(again.map_or(table, |it| it.cx.table))
}

fn not_taken(cx: &Context<'_>, reaction: &Reaction, entry: &Entry) -> Refusal {
    let (name, number) = (reaction.name(), entry.number);
    Refusal::new(match cx.game().plays_whole_rounds() {
        true => format!(
            "{name} cannot be played on #{number}: it was spent, or had nothing to do in that round as it began."
        ),
        false => format!("#{number} did not offer {name}, or it was already taken."),
    })
}
