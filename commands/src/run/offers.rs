//! The one source of the lines that a refusal or a help offers. Each is rehearsed first.

use volley_rules::Refusal;

use super::complete;
use super::rehearse::rehearse;
use crate::command::Command;
use crate::context::Context;
use crate::grammar::{Words, spelling};
use crate::hints;
use crate::names::{CALL, CommandName, ODDS, ORDERS, TURN, VOTE_CAST, VOTE_OPEN};
use crate::request::MAX_LINE;

const MOST_OFFERS: usize = 3;

/// The most lines that are rehearsed for one refusal, and the most bytes of them.
const MOST_TRIES: usize = 8;
const MOST_BYTES: usize = MAX_LINE;

/// A line that would be accepted, from this member, now.
pub(super) struct Offer {
    pub(super) command: CommandName,
    /// With its units as ids.
    pub(super) line: String,
    /// As a person would type it.
    pub(super) typed: String,
    /// The name that it puts in the place of a doubtful word, if that is all that it does.
    pub(super) mends: Option<String>,
}

/// What could stand in for the `refused` line.
pub(super) fn after(
    cx: &Context<'_>,
    commands: &[Command],
    refused: &str,
    refusal: &Refusal,
) -> Vec<Offer> {
    let examples = hints::lines(refusal).filter_map(|example| in_place_of(refused, example));
    let proposals = examples.map(|line| (line, None)).chain(mended(cx, refused, refusal));
    let (mut offers, mut spent): (Vec<Offer>, usize) = (Vec::new(), 0);
    for (line, mends) in proposals.take(MOST_TRIES) {
        if offers.len() == MOST_OFFERS || spent > MOST_BYTES {
            break;
        }
        spent += line.len();
        if let Some(typed) = spelling::with_names(&line, cx.game(), &cx.viewer())
            && offers.iter().all(|offer| offer.typed != typed)
            && let Some(command) = accepted(cx, commands, &line)
        {
            offers.push(Offer { command, line, typed, mends });
        }
    }
    offers
}

/// A line for the command `name` that works: with the first of `texts` that does, or else as
/// autocomplete would finish it.
pub(crate) fn example(
    cx: &Context<'_>,
    commands: &[Command],
    name: CommandName,
    texts: &[String],
) -> Option<String> {
    let mut lines = texts.iter().map(|text| name.with(text));
    lines.find(|line| accepted(cx, commands, line).is_some()).or_else(|| {
        let (command, _) = super::find(commands, name.as_str())?;
        complete::first(cx, commands, command).map(|text| name.with(text))
    })
}

/// The command of a line that the member could give now.
pub(super) fn accepted(cx: &Context<'_>, commands: &[Command], line: &str) -> Option<CommandName> {
    let (command, text) = super::find(commands, line)?;
    cx.permit(&command.description).ok()?;
    rehearse(cx, commands, command, text).map(|_| command.description.name)
}

/// The line with each thing that its doubtful word may have meant, and that thing's label.
fn mended<'r>(
    cx: &'r Context<'_>,
    line: &'r str,
    refusal: &'r Refusal,
) -> impl Iterator<Item = (String, Option<String>)> {
    let (typed, candidates) = refusal.candidates().unwrap_or_default();
    let swap = move |meant: &str| match CommandName::split(line) {
        Some((name, text)) => Some(name.with(spelling::swap(text, typed, meant)?)),
        None => spelling::swap(line, typed, meant),
    };
    candidates.iter().filter_map(move |(label, id)| {
        // A unit that the command itself had set up has no id now, and in `/log` an id is an entry.
        let is_read = |line: &String| {
            !id.starts_with('#')
                || spelling::with_names(line, cx.game(), &cx.viewer()).is_some_and(|it| it != *line)
        };
        Some((swap(id).filter(is_read).or_else(|| swap(label))?, Some(label.clone())))
    })
}

/// An example as it would stand in for the refused `line`.
///
/// Orders, votes, calls and odds hold actions. One that is offered for them goes where theirs
/// stood, for by itself it would be taken at once, in public.
fn in_place_of(line: &str, example: String) -> Option<String> {
    let (Some((name, text)), Some((its, mended))) =
        (CommandName::split(line), CommandName::split(&example))
    else {
        return Some(example);
    };
    if !its.is_action() || ![ORDERS, VOTE_OPEN, VOTE_CAST, CALL, ODDS, TURN].contains(&name) {
        return Some(example);
    }
    let words = Words::new(text);
    let action = words.iter().filter(|word| word.is(its.as_str())).find_map(|verb| {
        let rest = &text[verb.span.end..];
        let length = [";", "|", " then "].iter().filter_map(|end| rest.find(end)).min();
        let own = &rest[..length.unwrap_or(rest.len())];
        own.split_whitespace()
            .all(|word| mended.contains(word))
            .then_some(verb.span.start..verb.span.end + own.trim_end().len())
    });
    Some(name.with(match (action, format!(" {mended}").rsplit_once(" as ")) {
        (Some(span), _) => {
            [&text[..span.start], example.trim_start_matches('/'), &text[span.end..]].concat()
        }
        (None, _) if name == TURN => mended.to_owned(),
        (None, Some((_, unit))) => format!("{text} as {unit}").trim_start().to_owned(),
        (None, None) => return None,
    }))
}
