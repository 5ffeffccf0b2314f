//! Finishing a ballot, and the choices of a vote.

use volley_rules::{Viewer, fold};

use super::{choices, opening, which};
use crate::completion::{any_member, completion_of, finish_from, one_of, owned};
use crate::context::Context;
use crate::features::actions::complete::{acting_unit, whole_line};
use crate::features::calls::planned;
use crate::grammar::{Words, rolled};
use crate::names::{CommandName, VOTE_CAST, VOTE_CLOSE, VOTE_EXTEND};
use crate::outcome::Completion;
use crate::table::Vote;
use crate::text::fits;

const DURATIONS: [&str; 3] = ["12h", "24h", "2 days"];

/// The choices of the open votes, or after an `@` those who could be followed.
pub(super) fn ballot(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    match text.find('@') {
        Some(at) => finish_from(text, at, |typed| any_member(cx, typed)),
        None => choice(cx, VOTE_CAST, text),
    }
}

pub(super) fn winner(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let several = cx.table.state.votes.len() > 1;
    let mut texts = if several { vote(cx, text) } else { Vec::new() };
    texts.extend(choice(cx, VOTE_CLOSE, text));
    texts
}

/// The numbers of the open votes.
pub(super) fn vote(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let numbers = cx.table.state.votes.iter().map(|vote| format!("#{}", vote.opened));
    numbers.filter(|number| number.contains(text.trim())).map(completion_of).collect()
}

pub(super) fn extension(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let votes = cx.table.state.votes.iter();
    let lines = votes.flat_map(|vote| DURATIONS.map(|it| own_text(cx, VOTE_EXTEND, vote, it)));
    lines.filter(|line| line.contains(text.trim())).map(completion_of).collect()
}

/// Each choice that holds what was typed, as [`choices::numbered`] reads it.
fn choice(cx: &Context<'_>, command: CommandName, text: &str) -> Vec<Completion> {
    let (votes, typed) = (&cx.table.state.votes, fold(text));
    let all = votes.iter().flat_map(|vote| (0..vote.choices.len()).map(move |it| (vote, it)));
    let texts = all.filter_map(|(vote, index)| {
        let spelt = |label: &str| own_text(cx, command, vote, label);
        let label = spelt(&choices::short_label(index, &vote.choices[index]));
        // Such an ending would be read as a clause of the command, and not as part of the choice.
        let has_clause = Words::new(&label).last().is_some_and(|word| word.copies().is_some())
            || !rolled::split(&label).1.is_empty();
        let is_unfit = has_clause || !fits(&label, choices::MAX_OFFERED);
        let holds = fold(&spelt(&choices::label(index, &vote.choices[index]))).contains(&typed);
        holds.then(|| if is_unfit { spelt(&(index + 1).to_string()) } else { label })
    });
    texts.map(completion_of).collect()
}

/// `text` with the vote's number before it, where that is needed.
fn own_text(cx: &Context<'_>, command: CommandName, vote: &Vote, text: &str) -> String {
    let line = which::line(cx, command, vote, text);
    CommandName::split(&line).map_or(text, |(_, text)| text).to_owned()
}

/// The text of `/vote open`: a duration, and then actions that could be played, parted by `|`.
pub(super) fn opening(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let first =
        opening::terms(text, cx.request.now).map_or(0, |terms| text[..terms.end].trim_end().len());
    let start = text.rfind(['|', ';', '?']).map_or(first, |mark| mark + 1).max(first);
    let last = text[start..].trim();

    let shared = planned::shared_unit(cx).filter(|_| !last.contains(" as "));
    let unit = shared.or_else(|| acting_unit(cx, last));
    // The choices are posted, so they must not list what a hidden unit carries.
    let unit = unit.filter(|unit| unit.is_known_to(&Viewer::Public));
    let listed: Vec<String> = text[first..start].split('|').map(fold).collect();
    let could_be = |line: &str| {
        !listed.contains(&fold(line)) && planned::is_playable(cx, line, unit.map(|it| it.id()))
    };
    let actions = |text: &str| whole_line(cx, unit, text, could_be);

    let mut lines = match start {
        0 => one_of(text, || owned(&DURATIONS)),
        _ => Vec::new(),
    };
    lines.extend(finish_from(text, start, actions));
    if text.ends_with(' ') && could_be(last) {
        let text = format!("{text}|");
        let mut next = finish_from(&text, text.len(), actions);
        next.retain(|line| fold(&line.text[text.len()..]) != fold(last));
        lines.extend(next);
    }
    if start == first {
        lines.extend(finish_from(text, start, |text| {
            one_of(text, || owned(&["yes | no", "approval yes | no"]))
        }));
    }
    lines
}
