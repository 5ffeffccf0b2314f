//! `/vote cast` and `/vote withdraw`.

use volley_rules::{Line, MemberId, Span, counted};

use super::ballots::{self, Backed, Cast};
use super::reading::{Meaning, Reader, Source};
use super::{advice, choices, closing, forum, posts, which};
use crate::command::{Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::Words;
use crate::names::{VOTE_CAST, VOTE_WITHDRAW};
use crate::reply::Reply;
use crate::table::{Ballot, Vote, poster_name};
use crate::text::grouped;

const MAX_OUTSIDE: u64 = 10_000;

pub(super) fn cast(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let words = Words::new(text);
    let outside = words.last().filter(|_| words.len() > 1).and_then(|word| word.copies());
    let text = match words.last().filter(|_| outside.is_some()) {
        Some(last) => text[..last.span.start].trim_end(),
        None => text,
    };
    let named = which::named(tx, VOTE_CAST, text)?;
    let post = forum::unflattened(named.map_or(text, |(_, rest)| rest));
    let blocks = forum::blocks(&post);
    if outside.is_none() && !blocks.is_empty() {
        let member = tx.member()?;
        let only = named.map(|(at, _)| at);
        posts::count(tx, member, (&blocks, only), Source::Marked, true)?;
        return conceal(tx);
    }
    if blocks.is_empty() && forum::has_mark(text) {
        refuse!(
            "That has no vote: an [X] starts its line, is not quoted, and has a choice after it."
        );
    }
    let (at, text) = match which::with_choice(tx, text).filter(|_| named.is_none()) {
        Some(at) => (at, text),
        None => which::vote(tx, VOTE_CAST, text)?,
    };
    let mut vote = tx.table.state.votes[at].clone();
    if vote.tied {
        tx.require_gm("choose, now that the vote has closed with no winner")?;
        return closing::close_vote(tx, at, text);
    }
    if text.is_empty() {
        refuse!("Say which choice, by its number: 1 to {}.", vote.choices.len());
    }
    let text = blocks.first().map_or(text.to_owned(), forum::Block::text);
    let meaning = Reader::new(tx, Source::Typed).read(&vote, &text)?;
    if let Some(count) = outside {
        enter_outside(tx, &mut vote, meaning, count)?;
        tx.table.state.votes[at] = vote;
        return Ok(Done::openly(Event::Voted));
    }
    let voter = &tx.member()?.id;
    match toggled(tx, &vote, voter, meaning) {
        Meaning::Listed(none) if none.is_empty() => return take_back(tx, at),
        meaning => {
            let cast = ballots::put(&mut vote, voter, vec![meaning])?;
            tx.reply.heading(if cast.has_changed { "Vote changed" } else { "Vote cast" });
            tell(&tx.cx, &mut tx.reply, (&vote, voter), &cast, true);
            let note = note_on_number(&tx.cx, &vote, &text);
            tx.reply.extend(note);
        }
    }
    tx.table.state.votes[at] = vote;
    conceal(tx)
}

pub(super) fn withdraw(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (at, rest) = which::vote(tx, VOTE_WITHDRAW, text)?;
    Words::new(rest).finish()?;
    which::require_open(&tx.table.state.votes[at])?;
    take_back(tx, at)
}

/// Says what a voter's ballot now is, and what is wrong with anything that it wrote in.
pub(super) fn tell(
    cx: &Context<'_>,
    reply: &mut Reply,
    (vote, voter): (&Vote, &MemberId),
    cast: &Cast,
    is_private: bool,
) {
    if cx.table.state.votes.len() > 1 {
        reply.say(Line::new().faint(format!("In {}", which::name(vote))));
    }
    let backing = vote.backing();
    let backed = backing.iter().find(|(it, _)| *it == voter).map_or(&[][..], |(_, it)| it);
    if let Some(leader) = vote.ballots.get(voter).and_then(Ballot::leader) {
        let leader = match poster_name(leader) {
            Some(name) => Span::Plain(name.to_owned()),
            None => Span::Mention(leader.clone()),
        };
        let stands = if backed.is_empty() { ", who has no vote yet." } else { ", who now backs:" };
        reply.say(Line::from("It follows ").span(leader).text(stands));
    }
    for (index, choice) in vote.choices.iter().enumerate() {
        let written = cast.written.iter().find(|(at, _)| *at == index);
        if backed.contains(&index) || written.is_some() {
            reply.say(choices::label(index, choice));
        }
        written.into_iter().for_each(|it| advice::tell(cx, reply, vote, it, is_private));
    }
}

/// How a typed number was read, where it is also the words of another choice.
fn note_on_number(cx: &Context<'_>, vote: &Vote, typed: &str) -> Option<Line> {
    let (read, other) = (choices::numbered(vote, typed).ok()??, choices::named(vote, typed)?);
    let line = which::line(cx, VOTE_CAST, vote, &(other + 1).to_string());
    let note = format!("Read as a choice's number. For the one that says {typed}: ");
    (read != other && cx.pressed().is_none()).then(|| Line::from(note).code(line))
}

/// In an approval vote, a choice's button adds it to the ballot, or takes it off.
fn toggled(cx: &Context<'_>, vote: &Vote, voter: &MemberId, meaning: Meaning) -> Meaning {
    match (meaning, vote.ballots.get(voter)) {
        (Meaning::Listed(pressed), Some(old)) if vote.is_approval && cx.pressed().is_some() => {
            let both = old.choices().iter().chain(&pressed).copied();
            let is_in_both =
                |index: &usize| old.choices().contains(index) && pressed.contains(index);
            Meaning::Listed(both.filter(|index| !is_in_both(index)).collect())
        }
        (meaning, _) => meaning,
    }
}

fn enter_outside(
    tx: &mut Transaction<'_>,
    vote: &mut Vote,
    meaning: Meaning,
    count: u64,
) -> Result<()> {
    tx.require_gm("enter votes from elsewhere")?;
    if !(1..=MAX_OUTSIDE).contains(&count) {
        refuse!("Enter from 1 to {} outside votes at once.", grouped(MAX_OUTSIDE));
    }
    if let Meaning::Follows(_) = meaning {
        refuse!("Votes from elsewhere are for a choice, and follow no one.");
    }
    let Backed { indices, written } = ballots::back(vote, None, vec![meaning])?;
    tx.reply.heading(format!("{} entered", counted(count, "outside vote")));
    for index in indices {
        vote.choices[index].outside += count;
        tx.reply.say(choices::label(index, &vote.choices[index]));
    }
    written.iter().for_each(|it| advice::tell(&tx.cx, &mut tx.reply, vote, it, false));
    Ok(())
}

fn take_back(tx: &mut Transaction<'_>, at: usize) -> Result<Done> {
    let voter = &tx.member()?.id;
    let vote = &mut tx.cx.table.state.votes[at];
    if vote.ballots.remove(voter).is_none() {
        refuse!("You have no vote to withdraw in {}.", which::name(vote));
    }
    tx.reply.heading("Vote withdrawn");
    tx.reply.say(format!("You now back nothing in {}.", which::name(vote)));
    conceal(tx)
}

/// The board shows the new count, so the channel needs no message for each ballot.
fn conceal(tx: &mut Transaction<'_>) -> Result<Done> {
    tx.conceal_reply()?;
    Ok(Done::secretly(Event::Voted))
}
