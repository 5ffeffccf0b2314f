//! A table's clock where nothing can be posted. No reminder would be seen, so no time may run out.

use volley_rules::{Line, Refusal};

use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::names::{STATUS, VOTE_CLOSE};
use crate::reply::Card;
use crate::request::Posting;
use crate::table::{Silence, Vote};
use crate::view::Write;
use crate::{keys, stored};

const GUEST: &str = "Volley is here only as a member's own app";

/// Takes away the timers that may not run, and says why. They start afresh once posts work.
///
/// Only a timer's request ends a silence, since its own post tells everyone so.
pub(super) fn withhold_timers(tx: &mut Transaction<'_>) -> Result<()> {
    let (request, is_paused) = (tx.cx.request, tx.table.state.pause.is_some());
    let clock = &mut tx.cx.table.record.clock;
    let was = clock.silence.take();
    let is_running = !is_paused && (!clock.timers.is_empty() || !clock.closings.is_empty());
    let is_silent = match request.posting {
        Posting::Works => was.is_some() && request.member.is_some(),
        Posting::Hindered(_) => true,
        Posting::Impossible => false,
    };
    if is_silent && is_running {
        clock.silence = Some(Silence::at(request.now, was));
    }
    if clock.silence.is_some() || request.posting == Posting::Impossible {
        (clock.timers, clock.closings) = Default::default();
    }
    match (was, clock.silence) {
        (None, Some(_)) => tx.writes.push(stored::put(keys::silence(&request.place), &true)?),
        (Some(_), None) => tx.writes.push(Write::Delete(keys::silence(&request.place))),
        _ => {}
    }
    match &request.posting {
        Posting::Works => {}
        Posting::Hindered(advice) => warn(tx, advice, was.is_none()),
        Posting::Impossible => tell_of_limits(tx)?,
    }
    Ok(())
}

/// Whether this timer's run has started the clock again, so that boards have new times to show.
pub(super) fn is_over(cx: &Context<'_>) -> bool {
    let was_silent = cx.stored.as_ref().is_some_and(|it| it.table.record.clock.silence.is_some());
    was_silent && cx.table.record.clock.silence.is_none() && cx.request.member.is_none()
}

/// What a vote's tally must say of the place that it is in.
pub(super) fn note_on_vote(cx: &Context<'_>, vote: &Vote) -> Option<Line> {
    match &cx.request.posting {
        Posting::Works => None,
        Posting::Hindered(advice) => vote.length.map(|_| warning(advice)),
        Posting::Impossible => {
            let words = format!("{GUEST}, so it cannot keep a deadline or update this tally. ");
            Some(Line::from(words).code(VOTE_CLOSE).text(" ends the vote."))
        }
    }
}

fn warn(tx: &mut Transaction<'_>, advice: &str, is_news: bool) {
    let record = &tx.table.record;
    let is_set = record.configured == tx.table.next_entry() && record.config.deadline.is_some();
    if is_set || record.clock.silence.is_some() && (is_news || tx.progress.has_played()) {
        add(tx, Card { lines: vec![warning(advice)], ..Card::default() });
    }
}

fn warning(advice: &str) -> Line {
    Line::from("⚠️ ")
        .strong("Volley cannot post here")
        .text(format!(", so the clock is stopped and no deadline runs until it can. {advice}"))
}

fn tell_of_limits(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    let (table, before) = (&tx.table, tx.stored.as_ref().map(|stored| &stored.table));
    let deadline = table.record.config.deadline;
    if table.record.configured == table.next_entry()
        && deadline.is_some()
        && deadline != before.and_then(|it| it.record.config.deadline)
    {
        let reason = format!(
            "{GUEST}, so it cannot keep a deadline or a tracker. For those, play in a server \
             that has added Volley, or in a direct message with it."
        );
        return Err(Refusal::new(reason).with_example(STATUS));
    }
    let then = before.map(|it| &it.state.game);
    let has_opened = tx.game().has_fight() && !then.is_some_and(|it| it.has_fight());
    if has_opened || tx.game().is_running() && !then.is_some_and(|it| it.is_running()) {
        let words = format!("{GUEST}, so it cannot keep a tracker or a deadline. See ");
        let line = Line::new().faint(words).code(STATUS);
        add(tx, Card { small_print: vec![line], ..Card::default() });
    }
    Ok(())
}

/// A command that the channel hears nothing of must not show by a warning.
fn add(tx: &mut Transaction<'_>, card: Card) {
    // A table's first entry is answered with its seed's hash, and a tally would come too late.
    let opens_with_vote = tx.stored.is_none() && !tx.table.state.votes.is_empty();
    if tx.request.member.is_some() && (tx.reply.is_public() || opens_with_vote) {
        tx.reply.add_epilogue(card);
    }
}
