//! `/vote import`: the votes of a forum's posts, each poster once.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use volley_rules::{Line, MemberId, Refusal, counted, fold};

use super::forum::{self, Block};
use super::reading::{Reader, Source};
use super::{advice, board, choices, posts, thread, which};
use crate::command::{Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Failure, Result, refuse};
use crate::names::{VOTE_IMPORT, VOTE_TALLY};
use crate::pack_file;
use crate::reply::ValidFor;
use crate::request::MAX_FILE;
use crate::table::{Vote, poster, poster_name};
use crate::text::some_of;

const MOST_POSTERS: usize = 1_000;

/// The most marked lines that are counted at once, once each poster's earlier posts are left out.
const MOST_LINES: usize = 3_000;

/// The most posters whose trouble is told.
const MOST_TOLD: usize = 5;

/// The most posters that one line names.
const MOST_NAMED: usize = 30;

/// A poster, with the marked lines of each of their posts that has any.
struct Poster {
    name: String,
    posts: Vec<Vec<Block>>,
    /// A plan of another's that their last post gives steps which its author never did.
    altered: Option<String>,
}

/// A named plan, as its author last wrote it and in all the ways that they have.
struct Plan {
    author: usize,
    block: Block,
    versions: HashSet<String>,
}

/// What came of counting.
#[derive(Default)]
struct Count {
    posters: Vec<String>,
    faults: Vec<Line>,
    /// Each reason for which posters were not counted, with their names.
    uncounted: Vec<(Line, Vec<String>)>,
    /// The places of the votes that got ballots.
    touched: BTreeSet<usize>,
}

pub(super) fn import(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let named = which::named(tx, VOTE_IMPORT, text)?;
    let Some(&first) = which::likely(tx, VOTE_IMPORT).first() else {
        refuse!("No vote is open here. Open one, and then import its posts.");
    };
    let only = named.map(|(at, _)| at);
    which::require_open(&tx.table.state.votes[only.unwrap_or(first)])?;
    let page = page(tx, named.map_or(text, |(_, rest)| rest))?;
    let (posts, has_orphans) = thread::posts(&page);
    let posters = posters(posts)?;

    let mut votes = tx.table.state.votes.clone();
    let Count { posters: names, faults, uncounted, touched } =
        count(tx, &mut votes, &posters, only)?;
    let uncounted = uncounted.into_iter().map(|(why, names)| {
        let verb = if names.len() == 1 { " is not counted. " } else { " are not counted. " };
        Line::new().strong(some_of(&names, MOST_NAMED)).text(verb).then(why)
    });
    let mut faults: Vec<Line> = uncounted.chain(faults).collect();
    if names.is_empty() {
        let refusal = Refusal::new("None of those posts could be counted.");
        faults.truncate(MOST_TOLD);
        return Err(refusal.with_details(faults).into());
    }
    tx.reply.heading(format!("{} counted", counted(names.len(), "poster")));
    for vote in touched.iter().map(|at| &votes[*at]) {
        if votes.len() > 1 {
            tx.reply.say(Line::new().strong(which::name(vote)));
        }
        tx.reply.extend(board::standings(vote).into_iter().take(MOST_TOLD));
    }
    let more = faults.len().saturating_sub(MOST_TOLD);
    tx.reply.extend(faults.into_iter().take(MOST_TOLD));
    tx.reply.extend((more > 0).then(|| format!("… and {}.", counted(more, "more note")).into()));
    if has_orphans {
        tx.reply.say("A vote before the first poster's name was not counted.");
    }
    tx.reply.extend(note_namesakes(&tx.cx, &votes, &posters));
    tx.reply.small_print(
        Line::new().faint(format!("Read as posters: {}", some_of(&names, MOST_NAMED))),
    );
    tx.reply.buttons.extend(ValidFor::Always.button(
        "Who voted",
        VOTE_TALLY.as_str(),
        VOTE_TALLY.as_str(),
    ));
    tx.table.state.votes = votes;
    Ok(Done::openly(Event::Voted))
}

/// The posts, from the file or else from the command's own text.
fn page(cx: &Context<'_>, typed: &str) -> Result<String, Refusal> {
    match (&cx.request.file, typed) {
        (Some(file), _) if file.bytes.len() > MAX_FILE => {
            refuse!(
                "Import at most 256 KiB of posts at once. A later import adds to an earlier one."
            )
        }
        (Some(file), "") => match pack_file::decode(&file.bytes) {
            Ok(text) => Ok(text.to_string()),
            Err(error) => refuse!("{error}"),
        },
        (Some(_), _) => {
            refuse!("With a file, {VOTE_IMPORT} takes only a vote's number, such as #12.")
        }
        (None, "") => {
            refuse!("Attach or paste the posts, each under its poster's name and a colon.")
        }
        (None, _) => Ok(typed.to_owned()),
    }
}

/// Those who have voted, in the order of their first votes.
///
/// A plan is as its author last wrote it, whoever has copied it since.
fn posters(posts: Vec<thread::Post>) -> Result<Vec<Poster>, Refusal> {
    let (mut posters, mut places): (Vec<Poster>, HashMap<String, usize>) = Default::default();
    let mut plans: HashMap<String, Plan> = HashMap::new();
    for thread::Post { poster: name, text } in
        posts.into_iter().filter(|it| forum::has_mark(&it.text))
    {
        let blocks = forum::blocks(&text);
        if blocks.is_empty() {
            continue;
        }
        let place = *places.entry(fold(&name)).or_insert(posters.len());
        if place >= MOST_POSTERS {
            refuse!("Import at most 1,000 posters at once. A later import adds to an earlier one.");
        }
        posters.extend((place == posters.len()).then_some(Poster {
            name,
            posts: Vec::new(),
            altered: None,
        }));
        posters[place].altered = None;
        for block in &blocks {
            let text = block.text();
            let Some((name, title)) = choices::plan_name(&text).zip(choices::parted(&text).0)
            else {
                continue;
            };
            let new = || Plan { author: place, block: block.clone(), versions: HashSet::new() };
            let plan = plans.entry(name).or_insert_with(new);
            if plan.author == place {
                plan.block = block.clone();
                plan.versions.insert(fold(&text));
            } else if !plan.versions.contains(&fold(&text)) {
                posters[place].altered = Some(title.to_owned());
            }
        }
        let voted: Vec<Block> = blocks.into_iter().filter(|block| !block.is_proposal).collect();
        posters[place].posts.extend((!voted.is_empty()).then_some(voted));
    }
    for block in posters.iter_mut().flat_map(|it| it.posts.iter_mut().flatten()) {
        let name = choices::plan_name(&block.text());
        if let Some(plan) = name.and_then(|name| plans.get(&name)) {
            *block = Block { task: block.task.take(), is_proposal: false, ..plan.block.clone() };
        }
    }
    posters.retain(|poster| !poster.posts.is_empty());
    if posters.is_empty() {
        refuse!(
            "There is no vote in that. Put each post under a line with its poster's name and a \
             colon. A vote is a line that starts with [X]."
        );
    }
    Ok(posters)
}

fn count(
    cx: &Context<'_>,
    votes: &mut [Vote],
    posters: &[Poster],
    only: Option<usize>,
) -> Result<Count> {
    let (mut reader, mut count) = (Reader::new(cx, Source::Relayed), Count::default());
    let earlier = votes.iter().flat_map(|vote| vote.ballots.keys());
    let earlier: BTreeMap<String, &MemberId> =
        earlier.filter_map(|voter| Some((fold(poster_name(voter)?), voter))).collect();
    for Poster { name, .. } in posters {
        let voter = earlier.get(&fold(name)).map_or_else(|| poster(name), |it| (*it).clone());
        reader.posters.insert(fold(name), voter);
    }
    let (open, mut lines) = (votes.iter().filter(|vote| !vote.tied).count(), 0);
    for Poster { name, posts, altered } in posters {
        let voter = reader.posters.get(&fold(name)).cloned().unwrap_or_else(|| poster(name));
        let (mut settled, mut is_counted) = (BTreeSet::new(), false);
        // With several votes open, a poster's last word on each may be in a different post.
        for blocks in posts.iter().rev().take(open) {
            lines += blocks.len();
            if lines > MOST_LINES {
                refuse!(
                    "Import at most 3,000 votes at once. A later import adds to an earlier one."
                );
            }
            let sorted = match posts::sorted(&mut reader, votes, blocks, only) {
                Ok(sorted) => sorted,
                Err(why) => {
                    settled.is_empty().then(|| count.note(name, why)).transpose()?;
                    break;
                }
            };
            let parts = sorted.into_iter().enumerate().filter(|(_, blocks)| !blocks.is_empty());
            for (at, blocks) in parts.filter(|(at, _)| settled.insert(*at)) {
                match posts::put_in(&mut reader, &mut votes[at], &voter, blocks) {
                    Ok(cast) => {
                        is_counted = true;
                        count.touched.insert(at);
                        let faults = cast
                            .written
                            .iter()
                            .filter_map(|it| Some((it.0, advice::fault(cx, &votes[at], it)?)));
                        count.faults.extend(faults.map(|(index, (verdict, why))| {
                            Line::from(format!("Choice {}: {verdict}", index + 1))
                                .then(why.reason().clone())
                        }));
                    }
                    Err(why) => count.note(name, why)?,
                }
            }
        }
        count.posters.extend(is_counted.then(|| name.clone()));
        count.faults.extend(altered.iter().filter(|_| is_counted).map(|plan| {
            let words = format!(" gave {plan} other steps, and is counted for its author's.");
            Line::new().strong(name).text(words)
        }));
    }
    Ok(count)
}

impl Count {
    fn note(&mut self, name: &str, failure: Failure) -> Result<()> {
        let Failure::Refused(why) = failure else { return Err(failure) };
        match self.uncounted.iter_mut().take(MOST_TOLD).find(|(it, _)| it == why.reason()) {
            Some((_, names)) => names.push(name.to_owned()),
            None => self.uncounted.push((why.reason().clone(), vec![name.to_owned()])),
        }
        Ok(())
    }
}

/// A poster may be a member who has voted here too. Only the GM can know.
fn note_namesakes(cx: &Context<'_>, votes: &[Vote], posters: &[Poster]) -> Option<Line> {
    let names: BTreeSet<String> = posters.iter().map(|poster| fold(&poster.name)).collect();
    let members: BTreeSet<&MemberId> = votes.iter().flat_map(|vote| vote.ballots.keys()).collect();
    let members = members.into_iter().filter(|voter| poster_name(voter).is_none());
    let twice =
        members.filter(|it| cx.name_of(it).is_some_and(|name| names.contains(&fold(&name))));
    let twice: Vec<Line> =
        twice.take(MOST_TOLD).map(|it| volley_rules::Span::Mention(it.clone()).into()).collect();
    (!twice.is_empty()).then(|| {
        let line = Line::from("Posters share a name with ").then(Line::join(twice, ", "));
        line.text(", who voted here too. Both votes count.")
    })
}
