//! What the words of a ballot mean in one vote. Nothing is changed here.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use volley_rules::internal::on_one_line;
use volley_rules::{MemberId, Refusal, Unit, UnitId, fold};

use super::{choices, rewording, which};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::features::calls::planned::{self, Gist};
use crate::grammar::Words;
use crate::table::{Choice, PlannedAction, Vote, poster_name};
use crate::text::{excerpt, grouped};

/// The most different lines that one command reads. A thread repeats a few.
const MOST_READINGS: usize = 1_000;

#[derive(Clone)]
pub(super) enum Meaning {
    Listed(Vec<usize>),
    Follows(MemberId),
    /// With why it will play nothing, if it reads like an action.
    WriteIn(Choice, Option<Refusal>),
}

/// Where a ballot's words come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Typed,
    /// An `[X]` line, on which a bare name follows that voter.
    Marked,
    /// One that a GM counts for someone else, who has none of a GM's rights.
    Relayed,
}

pub(super) struct Reader<'c, 'a> {
    pub(super) cx: &'c Context<'a>,
    source: Source,
    /// The posters of the thread that is being counted, by their folded names.
    pub(super) posters: HashMap<String, MemberId>,
    /// All others who could be followed, likewise. It takes a look-up for each.
    voters: OnceCell<HashMap<String, MemberId>>,
    /// By vote and text, with how many choices the vote had then.
    known: HashMap<(u64, String), (usize, Result<Meaning>)>,
    readings: usize,
    /// Of each plan that has been compared, by its unit and line.
    gists: RefCell<HashMap<(UnitId, String), Option<Gist>>>,
}

impl<'c, 'a> Reader<'c, 'a> {
    pub(super) fn new(cx: &'c Context<'a>, source: Source) -> Self {
        let (posters, known) = (HashMap::new(), HashMap::new());
        Self {
            cx,
            source,
            posters,
            voters: OnceCell::new(),
            known,
            readings: 0,
            gists: RefCell::default(),
        }
    }

    pub(super) fn read(&mut self, vote: &Vote, text: &str) -> Result<Meaning> {
        let key = (vote.opened, text.to_owned());
        match self.known.get(&key) {
            Some((_, settled @ Ok(Meaning::Listed(_) | Meaning::Follows(_)))) => {
                return settled.clone();
            }
            Some((count, meaning)) if *count == vote.choices.len() => return meaning.clone(),
            _ if self.readings >= MOST_READINGS => {
                refuse!(
                    "At most {} different lines are read at once.",
                    grouped(MOST_READINGS as u64)
                )
            }
            _ => self.readings += 1,
        }
        let meaning = self.meaning(vote, text);
        self.known.insert(key, (vote.choices.len(), meaning.clone()));
        meaning
    }

    fn meaning(&self, vote: &Vote, text: &str) -> Result<Meaning> {
        let words = Words::new(text);
        let (text, is_quoted) = (words.text(), words.first().is_some_and(|word| word.quoted));
        if !is_quoted && let Some(leader) = self.mentioned(text)? {
            return Ok(Meaning::Follows(leader));
        }
        if let Some(index) = choices::numbered(vote, text)?.or_else(|| choices::named(vote, text)) {
            return Ok(Meaning::Listed(vec![index]));
        }
        if !is_quoted && let Some(list) = list(vote, text)? {
            return Ok(Meaning::Listed(list));
        }
        if let Some(leader) = self.referred_to(text).filter(|_| !is_quoted) {
            return Ok(Meaning::Follows(leader));
        }
        let (choice, doubt) = self.write_in(vote, text)?;
        if let Some(index) =
            choices::same_as(vote, &choice, text, |old, new| self.do_alike(old, new))
        {
            return Ok(Meaning::Listed(vec![index]));
        }
        let first = words.first().filter(|_| !is_quoted && words.len() > 1);
        let number = first.and_then(|word| word.text.trim_end_matches(['.', ')']).parse().ok());
        if number.is_some_and(|number| (1..=vote.choices.len()).contains(&number)) {
            refuse!(
                "Vote with a number alone. A choice of your own that starts with a number goes in \
                 quotes."
            );
        }
        Ok(Meaning::WriteIn(choice, doubt))
    }

    fn do_alike(&self, old: &PlannedAction, new: &PlannedAction) -> bool {
        let (mut gists, key) =
            (self.gists.borrow_mut(), |it: &PlannedAction| (it.unit, it.line.clone()));
        for plan in [old, new] {
            gists.entry(key(plan)).or_insert_with(|| Gist::of(self.cx.game(), plan));
        }
        let gist = |plan: &PlannedAction| gists.get(&key(plan)).and_then(Option::as_ref);
        old == new || gist(old).is_some_and(|old| Some(old) == gist(new))
    }

    /// The voter of `@ann`. Several words after an `@` that name no one are a choice.
    fn mentioned(&self, text: &str) -> Result<Option<MemberId>> {
        if !text.starts_with('@') && !text.starts_with("<@") {
            return Ok(None);
        }
        match self.voter(&fold(text)).filter(|_| text.starts_with('@')) {
            None if text.starts_with('@') && text.contains(char::is_whitespace) => Ok(None),
            None if self.source == Source::Relayed && text.starts_with('@') => {
                refuse!("“{}” has not voted.", excerpt(text))
            }
            None => self.cx.mentioned(text).map(Some),
            known => Ok(known),
        }
    }

    /// The voter of `same as ann`, or of a marked `ann`, `Plan ann` or `ann's plan`.
    fn referred_to(&self, text: &str) -> Option<MemberId> {
        let name = fold(text);
        if let Some(name) = ["same as ", "im with "].iter().find_map(|it| name.strip_prefix(it)) {
            return self.voter(name);
        }
        let plan = name.strip_prefix("plan ").or_else(|| name.strip_suffix("s plan"));
        let mut names = [name.as_str()].into_iter().chain(plan);
        (self.source != Source::Typed).then(|| names.find_map(|name| self.voter(name)))?
    }

    fn voter(&self, name: &str) -> Option<MemberId> {
        let known = || self.voters.get_or_init(|| voters(self.cx)).get(name);
        self.posters.get(name).or_else(known).cloned()
    }

    /// A write-in acts for the vote's unit, or for none.
    fn write_in(&self, vote: &Vote, text: &str) -> Result<(Choice, Option<Refusal>)> {
        let (cx, unit) = (self.cx, subject(self.cx, vote));
        let (mut choice, mut doubt) = choices::read(cx, text, unit)?;
        choice.is_write_in = true;
        if choice.action.is_none() && doubt.is_none() && vote.unit.is_some() {
            let has_steps = choices::parted(text).0.is_some() && choices::plan_name(text).is_some();
            let is_meant = has_steps && vote.offers_action() || rewording::is_like_action(text);
            doubt = is_meant.then(|| {
                Refusal::new("Each step of a plan starts with an action, such as attack or move.")
            });
        }
        // Why an action of another unit's fails would tell of what that unit carries.
        let named = || planned::named_actor(cx, choices::parted(text).1);
        let is_for_other = match (&choice.action, &doubt) {
            (Some(planned), _) => Some(planned.unit) != unit,
            (None, Some(_)) => unit.is_none() || named().is_some_and(|named| Some(named) != unit),
            (None, None) => false,
        };
        if is_for_other {
            (choice.action, choice.label) = (None, on_one_line(text));
            let turn = cx.table.state.votes.iter().find(|it| it.unit.is_some());
            doubt = Some(Refusal::new(match (unit, turn) {
                (Some(unit), _) => {
                    format!("This vote is only for {}.", cx.game().unit(unit)?.name())
                }
                (None, Some(turn)) => format!("The turn is decided by {}.", which::name(turn)),
                (None, None) => "This vote is for no unit's turn.".to_owned(),
            }));
        }
        if let Some(planned) = &choice.action {
            planned::check_trust(cx, planned, self.source == Source::Relayed)?;
        }
        Ok((choice, doubt))
    }
}

/// The unit that a vote's write-ins act for. A vote beside the fight has the shared one, while no
/// other vote is for its turn.
pub(super) fn subject(cx: &Context<'_>, vote: &Vote) -> Option<UnitId> {
    let is_free = vote.is_aside && cx.table.state.votes.iter().all(|other| other.unit.is_none());
    vote.unit.or_else(|| planned::shared_unit(cx).filter(|_| is_free).map(Unit::id))
}

/// Everyone who has voted or played here. Of namesakes, a member who has voted comes first.
fn voters(cx: &Context<'_>) -> HashMap<String, MemberId> {
    let profiles = cx.profiles().unwrap_or_default();
    let mut names: HashMap<MemberId, String> =
        profiles.into_iter().map(|profile| (profile.id, profile.name)).collect();
    let mut members: Vec<(bool, MemberId, String)> = Vec::new();
    let mut voted: Vec<&MemberId> =
        cx.table.state.votes.iter().flat_map(|vote| vote.ballots.keys()).collect();
    voted.sort_unstable();
    voted.dedup();
    for voter in voted {
        let poster = poster_name(voter).map(str::to_owned);
        let name = poster.or_else(|| names.remove(voter)).or_else(|| cx.name_of(voter));
        members.extend(name.map(|name| (poster_name(voter).is_none(), voter.clone(), name)));
    }
    members.sort_unstable();
    let mut others: Vec<(MemberId, String)> = names.into_iter().collect();
    others.sort_unstable();
    let all = others.into_iter().chain(members.into_iter().map(|(_, id, name)| (id, name)));
    all.map(|(id, name)| (fold(&name), id)).collect()
}

/// The choices of `1, 3` or `Forge, Pursue`, if each part of `text` is one.
fn list(vote: &Vote, text: &str) -> Result<Option<Vec<usize>>, Refusal> {
    let is_mark = |it: char| ",&+".contains(it);
    let is_number = |word: &&str| word.trim_start_matches('#').parse::<u64>().is_ok();
    let words = text.split(|it: char| is_mark(it) || it.is_whitespace());
    let words: Vec<&str> = words.filter(|it| !it.is_empty() && *it != "and").collect();
    if words.len() > 1 && words.iter().all(is_number) {
        return words.iter().map(|word| choices::numbered(vote, word)).collect();
    }
    let parts: Vec<&str> = text.split(is_mark).flat_map(|part| part.split(" and ")).collect();
    let is_list = (2..=choices::MOST).contains(&parts.len());
    Ok(is_list.then(|| parts.iter().map(|part| choices::named(vote, part)).collect()).flatten())
}
