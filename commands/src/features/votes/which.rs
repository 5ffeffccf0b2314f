//! Which of a table's votes a line is for.

use volley_rules::Refusal;
use volley_rules::internal::listed;

use super::choices;
use crate::context::Context;
use crate::error::refuse;
use crate::names::{CommandName, VOTE_CAST, VOTE_CLOSE, VOTE_TALLY};
use crate::reply::ValidFor;
use crate::table::{Vote, log};
use crate::text::{excerpt, first_word};

/// The place among the table's votes of the one that `text` is for, and the rest of the text.
pub(super) fn vote<'t>(
    cx: &Context<'_>,
    command: CommandName,
    text: &'t str,
) -> Result<(usize, &'t str), Refusal> {
    if let Some(found) = named(cx, command, text)? {
        return Ok(found);
    }
    match likely(cx, command)[..] {
        [] => refuse!("No vote is open here."),
        [only] => Ok((only, text)),
        ref several => Err(ask(cx, command, text, several)),
    }
}

/// The same, where the line or its button says which.
pub(super) fn named<'t>(
    cx: &Context<'_>,
    command: CommandName,
    text: &'t str,
) -> Result<Option<(usize, &'t str)>, Refusal> {
    let votes = &cx.table.state.votes;
    let place = |opened: u64| votes.iter().position(|vote| vote.opened == opened);
    let (word, rest) = first_word(text);
    let number = log::number(word.trim_end_matches(':'));
    if let Some(ValidFor::Vote(opened)) = cx.pressed() {
        return Ok(place(opened).map(|at| (at, if number == Some(opened) { rest } else { text })));
    }
    let Some(number) = number else { return Ok(None) };
    if let ([only], VOTE_CAST | VOTE_CLOSE, "") = (&likely(cx, command)[..], command, rest)
        && (1..=votes[*only].choices.len() as u64).contains(&number)
        && place(number).is_none_or(|at| at == *only)
    {
        return Ok(None);
    }
    match place(number) {
        Some(at) => Ok(Some((at, rest))),
        None if votes.is_empty() => refuse!("No vote is open here."),
        None => refuse!("No vote #{number} is open here, only {}.", names(votes.iter())),
    }
}

/// The one open vote that has a choice of these words.
pub(super) fn with_choice(cx: &Context<'_>, text: &str) -> Option<usize> {
    let has_it = |at: &usize| choices::named(&cx.table.state.votes[*at], text).is_some();
    let mut votes = likely(cx, VOTE_CAST).into_iter().filter(has_it);
    votes.next().filter(|_| votes.next().is_none() && text.parse::<u64>().is_err())
}

/// The votes that a line with no number may be for. Only a GM's choice is for one that has tied.
pub(super) fn likely(cx: &Context<'_>, command: CommandName) -> Vec<usize> {
    let votes = &cx.table.state.votes;
    let takes_tied = command == VOTE_CLOSE || votes.iter().all(|vote| vote.tied);
    (0..votes.len()).filter(|at| takes_tied || !votes[*at].tied).collect()
}

/// The refusal of a line that could be for any of `several`.
pub(super) fn ask(
    cx: &Context<'_>,
    command: CommandName,
    text: &str,
    several: &[usize],
) -> Refusal {
    let votes = several.iter().map(|at| &cx.table.state.votes[*at]);
    let reason = format!("Several votes are open, so say which: {}.", names(votes.clone()));
    let lines = votes.map(|vote| command.with(format!("#{} {text}", vote.opened).trim_end()));
    lines.fold(Refusal::new(reason), Refusal::with_example)
}

/// Refuses a vote that has closed, and only waits for a GM to choose.
pub(super) fn require_open(vote: &Vote) -> Result<(), Refusal> {
    match vote.tied {
        true => Err(Refusal::new("That vote has closed with no winner, and waits for a GM.")
            .with_example(VOTE_TALLY.with(format!("#{}", vote.opened)))),
        false => Ok(()),
    }
}

/// The line that gives `text` to `command` for this vote: with its number only where that is needed.
pub(super) fn line(cx: &Context<'_>, command: CommandName, vote: &Vote, text: &str) -> String {
    match cx.table.state.votes.iter().any(|other| other.opened != vote.opened) {
        true => command.with(format!("#{} {text}", vote.opened).trim_end()),
        false => command.with(text),
    }
}

/// `#12 (Where next?)`.
pub(super) fn name(vote: &Vote) -> String {
    let labels = || vote.choices.iter().take(3).map(|it| it.label.as_str()).collect::<Vec<_>>();
    let about = vote.question.clone().unwrap_or_else(|| labels().join(" | "));
    format!("#{} ({})", vote.opened, excerpt(&about))
}

fn names<'v>(votes: impl Iterator<Item = &'v Vote>) -> String {
    let names: Vec<String> = votes.map(name).collect();
    listed(names.iter().map(String::as_str))
}
