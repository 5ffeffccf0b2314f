//! Closing a vote: its winner, or a tie for a GM to settle.

use volley_rules::{Line, Refusal, Viewer, counted};

use super::{board, choices, which};
use crate::command::{Act, Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::features::{calls, gms};
use crate::grammar::Words;
use crate::names::VOTE_CLOSE;
use crate::reply::ValidFor;
use crate::table::{Vote, log};
use crate::text::plain;

/// How the entry begins in which a GM picks the winner.
pub(crate) const CHOSEN: &str = "The GM chooses";

pub(super) fn close(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if is_for_call(tx, text) {
        let is_named = log::number(text).is_some() && tx.table.state.call.is_some();
        Words::new(if is_named || tx.table.state.call.is_none() { "" } else { text }).finish()?;
        return Ok(Done::openly(Event::of_closing(calls::close_early(tx)?)));
    }
    let (at, text) = which::vote(tx, VOTE_CLOSE, text)?;
    close_vote(tx, at, text)
}

/// Closes the vote at this place: for the choice that `text` gives, or else by its count.
pub(super) fn close_vote(tx: &mut Transaction<'_>, at: usize, text: &str) -> Result<Done> {
    let vote = &tx.cx.table.state.votes[at];
    let chosen = choices::numbered(vote, text)?.or_else(|| choices::named(vote, text));
    let act = match chosen.filter(|_| !text.is_empty()) {
        Some(index) => enact(tx, at, index, CHOSEN)?,
        None if !text.is_empty() => refuse!("Choose by number, from 1 to {}.", vote.choices.len()),
        None if vote.tied => {
            tx.table.state.votes.remove(at);
            tx.reply.heading("The vote is dropped, with no winner");
            None
        }
        None => count(tx, at)?,
    };
    Ok(Done::openly(Event::of_closing(act)))
}

/// Closes the vote at this place: its winner is played, or else the GMs are asked to choose.
pub(crate) fn count(tx: &mut Transaction<'_>, at: usize) -> Result<Option<Act>, Refusal> {
    let vote = &tx.cx.table.state.votes[at];
    let tally = vote.tally();
    let most = tally.iter().copied().max().unwrap_or(0);
    let leaders: Vec<usize> = (0..tally.len()).filter(|index| tally[*index] == most).collect();
    if let ([winner], 1..) = (leaders.as_slice(), most) {
        let heading = format!("The vote closes: {most} of {} for", turnout(vote));
        return enact(tx, at, *winner, &heading);
    }
    tx.reply.heading(if most == 0 {
        "The vote closes with no votes"
    } else {
        "The vote closes in a tie"
    });
    tx.reply.extend(vote.question.as_deref().map(Line::from));
    tx.reply.extend(board::standings(vote));
    let line = |index: usize| which::line(&tx.cx, VOTE_CLOSE, vote, &(index + 1).to_string());
    for &index in leaders.iter().take(choices::MOST) {
        let (label, line) = (board::button_label(vote, index, leaders.len()), line(index));
        tx.reply.buttons.extend(ValidFor::Vote(vote.opened).button(&label, &line, &line));
    }
    let example = line(leaders.first().copied().unwrap_or(0));
    tx.progress.results.push((vote.opened, "No winner, so a GM chooses".to_owned()));
    let is_alone = tx.cx.table.state.votes.len() == 1;
    let name = if is_alone { "the vote".to_owned() } else { format!("vote #{}", vote.opened) };
    let gms = match tx.cx.table.record.gms.is_empty() {
        true => tx.reply.ping(&vote.opener).into(),
        false => gms::ping_all(tx),
    };
    tx.reply.say(gms.text(format!(" chooses: {name} has no winner.")));
    tx.reply.spell_buttons(Line::from("For example: ").code(example));
    tx.table.state.votes[at].tied = true;
    Ok(None)
}

/// Whether `/vote close` means the call: by its number or button, or as all that is open.
fn is_for_call(cx: &Context<'_>, text: &str) -> bool {
    let state = &cx.table.state;
    let Some(call) = &state.call else { return state.votes.is_empty() };
    let is_choice = || matches!(which::named(cx, VOTE_CLOSE, text), Ok(None));
    match (cx.pressed(), log::number(text)) {
        (Some(ValidFor::Vote(opened)), _) => opened == call.opened,
        (_, Some(number)) => number == call.opened && !is_choice(),
        _ => state.votes.iter().all(|vote| vote.tied && text.is_empty()),
    }
}

/// How many voted. Of those who did so elsewhere in an approval vote, only the least is known.
fn turnout(vote: &Vote) -> u64 {
    let outside = vote.choices.iter().map(|choice| choice.outside);
    let outside = if vote.is_approval { outside.max().unwrap_or(0) } else { outside.sum() };
    outside + vote.backing().iter().filter(|(_, choices)| !choices.is_empty()).count() as u64
}

fn enact(
    tx: &mut Transaction<'_>,
    at: usize,
    index: usize,
    heading: &str,
) -> Result<Option<Act>, Refusal> {
    let vote = tx.table.state.votes.remove(at);
    let Some(choice) = vote.choices.get(index) else { return Ok(None) };
    tx.progress.results.push((vote.opened, format!("Winner: {}", choice.label)));
    tx.reply.heading(format!("{heading} choice {}", index + 1));
    tx.reply.extend(vote.question.as_deref().map(Line::from));
    let tally = vote.tally();
    let winner = Line::new().strong(choices::label(index, choice));
    tx.reply.say(winner.text(format!(" · {}", counted(tally[index], "vote"))));
    let others = board::ranked(&tally).into_iter().filter(|other| *other != index);
    // Only the winner stands out.
    let row = |other: usize| plain(&board::row(&vote, other, tally[other]).show(&Viewer::Public));
    tx.reply.extend(others.map(|other| row(other).into()));
    if let Some(action) = choice.action.clone() {
        return calls::call_for(tx, action);
    }
    let waiting = vote.unit.and_then(|id| tx.game().unit(id).ok()).filter(|it| it.is_up());
    if let Some(name) = waiting.filter(|_| vote.offers_action()).map(|it| it.name().to_owned()) {
        let gms = gms::ping_all(tx);
        tx.reply.say(gms.text(format!(" plays {name}'s turn: the winner is only words.")));
    }
    Ok(None)
}
