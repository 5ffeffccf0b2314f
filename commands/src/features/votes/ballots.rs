//! Putting a ballot in, with any choices that it writes in.

use volley_rules::{MemberId, Refusal};

use super::choices;
use super::reading::Meaning;
use crate::error::refuse;
use crate::features::calls::planned;
use crate::names::VOTE_CAST;
use crate::table::{Ballot, Choice, Vote, poster_name};
use crate::text::grouped;

const MOST_VOTERS: usize = 2_000;

/// What came of a ballot.
#[derive(Default)]
pub(super) struct Cast {
    /// Whether it took the place of a different one.
    pub(super) has_changed: bool,
    /// The choices that it wrote in, each with why it will play nothing if it reads like an action.
    pub(super) written: Vec<(usize, Option<Refusal>)>,
}

/// Gives `voter` the ballot that the lines of one post come to. A refusal leaves the vote as it was.
pub(super) fn put(vote: &mut Vote, voter: &MemberId, lines: Vec<Meaning>) -> Result<Cast, Refusal> {
    if vote.ballots.len() >= MOST_VOTERS && !vote.ballots.contains_key(voter) {
        refuse!("A vote holds at most {} ballots.", grouped(MOST_VOTERS as u64));
    }
    let (ballot, written) = match &lines[..] {
        [Meaning::Follows(leader)] => (follow(vote, voter, leader)?, Vec::new()),
        _ => {
            let Backed { indices, written } = back(vote, Some(voter), lines)?;
            (Ballot::backing(indices), written)
        }
    };
    let old = vote.ballots.insert(voter.clone(), ballot.clone());
    Ok(Cast { has_changed: old.is_some_and(|old| old != ballot), written })
}

pub(super) struct Backed {
    pub(super) indices: Vec<usize>,
    pub(super) written: Vec<(usize, Option<Refusal>)>,
}

/// The choices that some lines back. Those that they write in are listed, if all of them can be.
pub(super) fn back(
    vote: &mut Vote,
    voter: Option<&MemberId>,
    lines: Vec<Meaning>,
) -> Result<Backed, Refusal> {
    let (mut indices, mut written, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for meaning in lines {
        match meaning {
            Meaning::Listed(listed) => indices.extend(listed),
            Meaning::Follows(_) => refuse!("A vote that follows someone can back nothing else."),
            Meaning::WriteIn(choice, _) if added.iter().any(|(_, it)| *it == choice) => {}
            Meaning::WriteIn(choice, doubt) => {
                let appended = added.iter().filter(|(at, _)| *at >= vote.choices.len()).count();
                let mended = place_of(vote, voter, &choice)?;
                let free = mended.filter(|at| added.iter().all(|(taken, _)| taken != at));
                let index = free.unwrap_or(vote.choices.len() + appended);
                if index >= choices::MOST_IN_ALL {
                    let most = choices::MOST_IN_ALL;
                    refuse!("This vote has {most} choices already. Pick one by its number.");
                }
                indices.push(index);
                written.push((index, doubt));
                added.push((index, choice));
            }
        }
    }
    indices.sort_unstable();
    indices.dedup();
    if indices.len() > 1 && !vote.is_approval {
        refuse!("This vote takes one choice from each voter. Only an approval vote takes a list.");
    }
    for (index, choice) in added {
        match vote.choices.get_mut(index) {
            Some(old) => *old = choice,
            None => vote.choices.push(choice),
        }
    }
    Ok(Backed { indices, written })
}

/// The listed choice that a write-in mends: a plan of its name, or the voter's own failed action.
///
/// No one can change what another has chosen. A forum's plan is changed by its author's post alone,
/// which the import has already settled.
fn place_of(vote: &Vote, voter: Option<&MemberId>, new: &Choice) -> Result<Option<usize>, Refusal> {
    let is_poster = voter.and_then(poster_name).is_some();
    let is_only_theirs = |index: usize, with_posters: bool| {
        let mut backers = vote.ballots.iter().filter(|(_, it)| it.choices().contains(&index));
        let Choice { is_write_in, outside, .. } = vote.choices[index];
        is_write_in
            && outside == 0
            && backers.all(|(it, _)| Some(it) == voter || with_posters && poster_name(it).is_some())
    };
    let name = choices::plan_name(&new.label);
    let is_namesake = |old: &Choice| name.is_some() && choices::plan_name(&old.label) == name;
    if let Some(index) = vote.choices.iter().position(is_namesake) {
        if is_only_theirs(index, is_poster) {
            return Ok(Some(index));
        }
        let reason = format!(
            "Choice {} has that name, with other steps. Vote for it, or give your plan another name.",
            index + 1
        );
        let line = VOTE_CAST.with(format!("#{} {}", vote.opened, index + 1));
        return Err(Refusal::new(reason).with_example(line));
    }
    let has_failed = |index: &usize| {
        let old = vote.choices.get(*index).filter(|old| old.action.is_none());
        old.is_some_and(|old| planned::starts(choices::parted(&old.label).1))
            && is_only_theirs(*index, false)
    };
    let theirs = voter.and_then(|voter| vote.ballots.get(voter)).map_or(&[][..], Ballot::choices);
    Ok(theirs.iter().copied().filter(|_| new.action.is_some()).find(has_failed))
}

fn follow(vote: &Vote, voter: &MemberId, leader: &MemberId) -> Result<Ballot, Refusal> {
    if leader == voter {
        refuse!("A voter cannot follow their own vote.");
    }
    // A thread is not counted in order, so an old ballot there may be about to go.
    let chain = std::iter::successors(Some(leader), |it| vote.ballots.get(*it)?.leader());
    if poster_name(voter).is_none() && chain.take(vote.ballots.len() + 1).any(|it| it == voter) {
        refuse!("They follow your vote, so following theirs would count for nothing.");
    }
    Ok(Ballot::Follows { follows: leader.clone() })
}
