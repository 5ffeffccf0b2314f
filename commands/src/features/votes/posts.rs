//! Counting the marked lines of one post, in whichever of the open votes each belongs to.

use volley_rules::{Line, MemberId, Names, Refusal, fold};

use super::ballots::{self, Cast};
use super::forum::{self, Block};
use super::reading::{Meaning, Reader, Source};
use super::{casting, choices, which};
use crate::command::{Done, Event};
use crate::context::Transaction;
use crate::error::{Failure, Result, refuse};
use crate::features::calls::planned;
use crate::features::rolls;
use crate::keys;
use crate::names::VOTE_CAST;
use crate::request::Member;
use crate::table::{Profile, Vote, log};
use crate::text::{excerpt, first_word};

/// An ordinary post: its vote where the table has `inline=on`, and its dice.
pub(crate) fn hear(tx: &mut Transaction<'_>, id: &str, text: &str, asked: bool) -> Result<Done> {
    let is_open = tx.table.state.votes.iter().any(|vote| !vote.tied);
    let may_vote = !asked && is_open && tx.table.record.config.inline && forum::has_mark(text);
    let blocks = if may_vote { forum::blocks(text) } else { Vec::new() };
    if blocks.is_empty() {
        return rolls::roll_post(tx, id, text, asked);
    }
    let counted = count(tx, tx.member()?, (&blocks, None), Source::Marked, false);
    match (rolls::roll_post(tx, id, text, asked)?, counted) {
        (Done::Answered(_), counted) => counted.map(|()| Done::openly(Event::Voted)),
        (rolled, Ok(())) => Ok(rolled),
        (rolled, Err(Failure::Refused(why))) => {
            tx.reply.paragraph();
            tx.reply.say(Line::from("Its vote was not counted. ").then(why.reason().clone()));
            Ok(rolled)
        }
        (_, Err(unreadable)) => Err(unreadable),
    }
}

/// A post that someone asked to have counted. It is its author's vote.
pub(crate) fn count_asked(tx: &mut Transaction<'_>, text: &str, author: &Member) -> Result<Done> {
    let is_own = author.id == tx.member()?.id;
    if !is_own {
        tx.require_gm("count another's post")?;
    }
    let blocks = forum::blocks(text);
    if blocks.is_empty() {
        refuse!("That post has no vote: a line that starts with [X], and is not quoted.");
    }
    let source = if is_own { Source::Marked } else { Source::Relayed };
    count(tx, if is_own { tx.member()? } else { author }, (&blocks, None), source, false)?;
    // The tally names its voters, and an erasure must know the name.
    if !is_own && tx.profile(&author.id)?.is_none() {
        let Member { id, name, .. } = author.clone();
        let profile = Profile { id, name, last_entry: 0, luck: Default::default() };
        tx.put(keys::profile(&tx.request.place, &author.id), &profile)?;
    }
    Ok(Done::openly(Event::Voted))
}

/// Counts a member's marked lines, in `only` that vote if one is given, and says what came of it.
pub(super) fn count(
    tx: &mut Transaction<'_>,
    voter: &Member,
    (blocks, only): (&[Block], Option<usize>),
    source: Source,
    is_private: bool,
) -> Result<()> {
    let mut votes = tx.table.state.votes.clone();
    let casts = put(&mut Reader::new(tx, source), &mut votes, &voter.id, blocks, only)?;
    tx.reply.heading(match casts.iter().any(|(_, cast)| cast.has_changed) {
        true if !is_private => format!("{} votes, in the place of their last vote", voter.name),
        false if !is_private => format!("{} votes", voter.name),
        true => "Vote changed".to_owned(),
        false => "Vote cast".to_owned(),
    });
    for (at, cast) in &casts {
        casting::tell(&tx.cx, &mut tx.reply, (&votes[*at], &voter.id), cast, is_private);
    }
    tx.table.state.votes = votes;
    Ok(())
}

/// Puts in the ballots that one post comes to, and gives the place of each one's vote.
pub(super) fn put(
    reader: &mut Reader<'_, '_>,
    votes: &mut [Vote],
    voter: &MemberId,
    blocks: &[Block],
    only: Option<usize>,
) -> Result<Vec<(usize, Cast)>> {
    let mut casts = Vec::new();
    for (at, blocks) in sorted(reader, votes, blocks, only)?.into_iter().enumerate() {
        if !blocks.is_empty() {
            casts.push((at, put_in(reader, &mut votes[at], voter, blocks)?));
        }
    }
    Ok(casts)
}

/// The blocks for each of `votes`.
pub(super) fn sorted(
    reader: &mut Reader<'_, '_>,
    votes: &[Vote],
    blocks: &[Block],
    only: Option<usize>,
) -> Result<Vec<Vec<Block>>> {
    let open = which::likely(reader.cx, VOTE_CAST);
    let Some(first) = only.or(open.first().copied()) else { refuse!("No vote is open here.") };
    which::require_open(&votes[first])?;
    let mut sorted = vec![Vec::new(); votes.len()];
    // Among several votes, a plan whose steps each have a task is a ballot in each.
    let is_spread =
        |it: &Block| open.len() > 1 && it.parts.len() > 1 && it.parts.len() == it.steps.len();
    let lines = blocks
        .iter()
        .flat_map(|it| if is_spread(it) { &it.parts[..] } else { std::slice::from_ref(it) });
    for block in lines {
        let (word, rest) = first_word(&block.head);
        let number = log::number(word).filter(|_| !rest.is_empty());
        let named = open.iter().find(|at| Some(votes[**at].opened) == number);
        let block =
            Block { head: named.map_or(block.head.as_str(), |_| rest).to_owned(), ..block.clone() };
        let places = match (named, &open[..]) {
            (Some(at), _) | (None, [at]) => vec![*at],
            _ => places(reader, votes, &open, &block, only)?,
        };
        let wanted = places.into_iter().filter(|at| only.is_none_or(|only| only == *at));
        wanted.for_each(|at| sorted[at].push(block.clone()));
    }
    Ok(sorted)
}

/// The votes that a line is for, of several: by its task, by the choice that it names, or as the
/// action that it is. One that follows a voter does so in all of them.
fn places(
    reader: &mut Reader<'_, '_>,
    votes: &[Vote],
    open: &[usize],
    block: &Block,
    only: Option<usize>,
) -> Result<Vec<usize>> {
    if let Some(task) = &block.task {
        let mut questions = Names::new("vote");
        for &at in open {
            let number = format!("#{}", votes[at].opened);
            questions.push(at, votes[at].question.as_deref().unwrap_or_default(), &number);
        }
        if let Some((_, fitting)) = questions.best(task).filter(|(_, all)| all.len() == 1) {
            return Ok(fitting);
        }
    }
    let (text, mut listing, mut following) = (block.text(), Vec::new(), Vec::new());
    for &at in open {
        match reader.read(&votes[at], &text) {
            Ok(Meaning::Listed(_)) => listing.push(at),
            Ok(Meaning::Follows(_)) => following.push(at),
            _ => {}
        }
    }
    let is_action = planned::starts(choices::parted(&text).1);
    let turn = open.iter().copied().find(|at| is_action && votes[*at].unit.is_some());
    match (&listing[..], only.or(turn)) {
        ([at], _) => Ok(vec![*at]),
        ([], _) if !following.is_empty() => Ok(following),
        (_, Some(at)) => Ok(vec![at]),
        _ => {
            let names: Vec<String> = open.iter().map(|at| which::name(&votes[*at])).collect();
            let reason = format!(
                "“{}” could be for {}. Put the vote's number after the [X].",
                excerpt(&text),
                names.join(" or ")
            );
            let lines =
                open.iter().map(|at| VOTE_CAST.with(format!("#{} {text}", votes[*at].opened)));
            Err(lines.fold(Refusal::new(reason), Refusal::with_example).into())
        }
    }
}

/// Puts in the ballot that a post's lines for one vote come to.
pub(super) fn put_in(
    reader: &mut Reader<'_, '_>,
    vote: &mut Vote,
    voter: &MemberId,
    blocks: Vec<Block>,
) -> Result<Cast> {
    let (proposals, mut blocks): (Vec<Block>, Vec<Block>) =
        blocks.into_iter().partition(|block| block.is_proposal);
    let mut written = Vec::new();
    for proposal in proposals {
        let meaning = reader.read(vote, &proposal.text())?;
        written.extend(ballots::back(vote, Some(voter), vec![meaning])?.written);
    }
    if blocks.is_empty() {
        return Ok(Cast { has_changed: false, written });
    }
    let mut read = |block: &Block| reader.read(vote, &block.text());
    // A post may answer questions that are not being put here, each under a task of its own.
    let is_listed = |block: &&Block| matches!(read(block), Ok(Meaning::Listed(_)));
    if let Some(task) = blocks.iter().find(is_listed).and_then(|block| block.task.clone()) {
        let is_its = |other: &String| fold(other) == fold(&task);
        blocks.retain(|block| block.task.as_ref().is_none_or(is_its));
    }
    let mut lines = blocks.iter().map(&mut read).collect::<Result<Vec<Meaning>>>()?;
    // In a plain vote, lines that are not all choices are the steps of one plan.
    if let [first, rest @ ..] = &blocks[..]
        && !rest.is_empty()
        && lines.iter().any(|line| matches!(line, Meaning::WriteIn(..)))
        && !lines.iter().any(|line| matches!(line, Meaning::Follows(_)))
        && !vote.is_approval
    {
        let is_title = first.steps.is_empty() && choices::plan_name(&first.head).is_some();
        let steps: Vec<String> = rest.iter().map(Block::text).collect();
        let whole = match is_title {
            true => Block { steps, ..first.clone() },
            false => Block {
                head: format!("{}; {}", first.text(), steps.join("; ")),
                steps: Vec::new(),
                ..first.clone()
            },
        };
        lines = vec![read(&whole)?];
    }
    let mut cast = ballots::put(vote, voter, lines)?;
    cast.written.append(&mut written);
    Ok(cast)
}
