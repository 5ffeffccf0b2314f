//! Showing a vote: the board that is edited in place, and the tally with its voters.

use std::cmp::Reverse;

use volley_rules::{Line, MemberId, Span, Viewer, counted};

use super::{choices, which};
use crate::command::Answer;
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::features::screen::{self, Pages};
use crate::features::silence;
use crate::grammar::Words;
use crate::names::{VOTE_CAST, VOTE_CLOSE, VOTE_TALLY, VOTE_WITHDRAW};
use crate::reply::{Reply, ValidFor};
use crate::table::traces::SOMEONE;
use crate::table::{Ballot, Vote, poster_name};
use crate::text::shortened;

/// With more choices than this, a plan goes by its name and a button by its number.
const CROWDED: usize = 6;
const CROWDED_LENGTH: usize = 64;

/// The most choices that have a button. A message has 25, and the board needs three of its own.
const MOST_BUTTONS: usize = 22;

/// With more voters than this, the count comes before all of their names.
const FEW_VOTERS: usize = 30;

/// The names on one line, which is thus well within a page.
const NAMES_IN_LINE: usize = 25;

/// What the channel sees of a vote.
pub(crate) fn board(cx: &Context<'_>, vote: &Vote, is_open: bool) -> Reply {
    let mut reply = Reply::titled(title(cx, vote));
    let valid_for = ValidFor::Vote(vote.opened);
    for (index, votes) in vote.tally().into_iter().enumerate() {
        let line = which::line(cx, VOTE_CAST, vote, &(index + 1).to_string());
        let label = button_label(vote, index, vote.choices.len());
        reply.say(row(vote, index, votes));
        reply
            .buttons
            .extend(valid_for.button(&label, &line, &line).filter(|_| index < MOST_BUTTONS));
    }
    if !is_open {
        return reply;
    }
    for (label, command) in
        [("Tally", VOTE_TALLY), ("Withdraw", VOTE_WITHDRAW), ("Close", VOTE_CLOSE)]
    {
        let line = which::line(cx, command, vote, "");
        reply.buttons.extend(valid_for.button(label, &line, &line));
    }
    if vote.is_approval {
        reply.say("Approval: back as many as you like.");
    }
    reply.extend(closes(cx, vote));
    reply.extend(silence::note_on_vote(cx, vote));
    let cast = which::line(cx, VOTE_CAST, vote, "");
    reply.small_print(Line::new().code(cast).faint(" also takes a choice of your own."));
    reply
}

/// `/vote tally`. With several votes open and none named, it is the count of each.
pub(super) fn tally(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (text, page) = screen::split_page(text);
    let (named, votes) = (which::named(cx, VOTE_TALLY, text)?, &cx.table.state.votes);
    Words::new(named.map_or(text, |(_, rest)| rest)).finish()?;
    let line_of = |vote: &Vote| VOTE_TALLY.with(format!("#{}", vote.opened));
    let (title, line, groups, buttons) = match (named.map(|(at, _)| &votes[at]), &votes[..]) {
        (Some(vote), _) | (None, [vote]) => {
            (title(cx, vote), line_of(vote), with_voters(cx, vote), Vec::new())
        }
        (None, []) => refuse!("No vote is open here."),
        (None, _) => {
            let is_few = votes.iter().map(|vote| vote.ballots.len()).sum::<usize>() <= FEW_VOTERS;
            let groups = votes.iter().map(|vote| {
                let heading = Line::new().strong(format!("#{} {}", vote.opened, title(cx, vote)));
                let lines = if is_few { with_voters(cx, vote).concat() } else { standings(vote) };
                [vec![heading], lines].concat()
            });
            let button = |vote: &Vote| screen::button(&format!("#{}", vote.opened), &line_of(vote));
            let buttons = votes.iter().filter_map(button).collect();
            (counted(votes.len(), "open vote"), VOTE_TALLY.into(), groups.collect(), buttons)
        }
    };
    let reply = Pages { title, groups, line, buttons, viewer: &Viewer::Public }.show(page);
    // Hundreds may press the board's button, and the channel needs none of those answers.
    Ok(if cx.pressed().is_some() { Answer::private(reply) } else { Answer::public(reply) })
}

/// Every choice with its votes, the most first.
pub(super) fn standings(vote: &Vote) -> Vec<Line> {
    let tally = vote.tally();
    ranked(&tally).into_iter().map(|index| row(vote, index, tally[index])).collect()
}

pub(super) fn ranked(tally: &[u64]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..tally.len()).collect();
    indices.sort_by_key(|index| Reverse(tally[*index]));
    indices
}

/// `2. Pursue · 3 votes`, kept short where the choices are many.
pub(super) fn row(vote: &Vote, index: usize, votes: u64) -> Line {
    let label = &vote.choices[index].label;
    let label = match vote.choices.len() > CROWDED {
        true => {
            let name = choices::parted(label).0.filter(|_| choices::plan_name(label).is_some());
            shortened(name.unwrap_or(label), CROWDED_LENGTH)
        }
        false => label.clone(),
    };
    Line::from(format!("{}. {label} · ", index + 1)).strong(counted(votes, "vote"))
}

/// The label of a choice's button, which is one of `among`.
pub(super) fn button_label(vote: &Vote, index: usize, among: usize) -> String {
    let label = &vote.choices[index].label;
    match choices::parted(label).0.filter(|_| choices::plan_name(label).is_some()) {
        _ if among > CROWDED => (index + 1).to_string(),
        name => format!("{}. {}", index + 1, name.unwrap_or(label)),
    }
}

fn title(cx: &Context<'_>, vote: &Vote) -> String {
    let unit = vote.unit.and_then(|unit| cx.game().unit(unit).ok());
    match (&vote.question, unit) {
        (Some(question), _) => format!("Vote: {question}"),
        (None, Some(unit)) => format!("Vote: what does {} do?", unit.name()),
        (None, None) => "Vote".to_owned(),
    }
}

fn closes(cx: &Context<'_>, vote: &Vote) -> Option<Line> {
    match vote.tied {
        true => Some("It closed with no winner, and a GM chooses.".into()),
        false => {
            Some(Line::from("Closes ").span(Span::Time(cx.table.record.clock.closes(vote.opened)?)))
        }
    }
}

/// Each choice in full, with those who back it.
fn with_voters(cx: &Context<'_>, vote: &Vote) -> Vec<Vec<Line>> {
    let name = |voter: &MemberId| match poster_name(voter) {
        Some(name) => name.to_owned(),
        None => cx.name_of(voter).unwrap_or_else(|| SOMEONE.to_owned()),
    };
    let named = vote.backing().into_iter().map(|(voter, choices)| {
        match vote.ballots.get(voter).and_then(Ballot::leader) {
            Some(leader) => (format!("{} (follows {})", name(voter), name(leader)), choices),
            None => (name(voter), choices),
        }
    });
    let mut named: Vec<(String, &[usize])> = named.collect();
    named.sort_by_cached_key(|(name, _)| name.to_lowercase());
    let lines = |names: Vec<&str>| -> Vec<Line> {
        names.chunks(NAMES_IN_LINE).map(|names| names.join(", ").into()).collect()
    };

    let (tally, is_few) = (vote.tally(), named.len() <= FEW_VOTERS);
    let mut groups = Vec::new();
    if !is_few {
        groups.extend(standings(vote).into_iter().map(|line| vec![line]));
    }
    for index in ranked(&tally) {
        let choice = &vote.choices[index];
        let count =
            format!("{} · {}", choices::label(index, choice), counted(tally[index], "vote"));
        let outside = (choice.outside > 0).then(|| format!("{} from elsewhere", choice.outside));
        let backers = named.iter().filter(|(_, choices)| choices.contains(&index));
        let names = backers.map(|(name, _)| name.as_str()).chain(outside.as_deref()).collect();
        groups.push([vec![Line::new().strong(count)], lines(names)].concat());
    }
    let waiting = named.iter().filter(|(_, choices)| choices.is_empty());
    let waiting = lines(waiting.map(|(name, _)| name.as_str()).collect());
    if !waiting.is_empty() {
        groups.push([vec![Line::new().strong("Following someone with no vote")], waiting].concat());
    }
    groups.extend(closes(cx, vote).map(|line| vec![line]));
    groups
}
