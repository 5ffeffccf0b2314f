//! Votes: choices, ballots, write-ins and ties.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::{Fit, Line, MemberId, Names, Refusal, Unit, UnitId, Viewer, counted, fold};

use super::calls::{self, Deed};
use super::clock;
use crate::grammar::action::{Phrase, is_action};
use crate::grammar::{Words, duration, spelling};
use crate::handlers::actions;
use crate::run::Context;
use crate::run::draft::Scope;
use crate::table::State;
use crate::{parse_duration, refuse};

const MAX_CHOICES: usize = 20;
const MAX_CHOICE: usize = 100;
const MAX_OUTSIDE: u64 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vote {
    /// The entry that opened it.
    pub(crate) opened: u64,
    /// Who settles a tie at a table that has no GM.
    opener: MemberId,
    pub(crate) choices: Vec<Choice>,
    /// The index of each member's choice.
    pub(super) ballots: BTreeMap<MemberId, usize>,
    /// How long it runs, in seconds.
    pub(super) length: Option<u64>,
    /// The unit whose action it decides.
    pub(super) unit: Option<UnitId>,
    /// Whether it closed with no winner, and waits for a GM to choose.
    pub(super) tied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) label: String,
    /// What is played if it wins.
    deed: Option<Deed>,
    /// Votes from elsewhere, which a GM entered.
    outside: u64,
}

impl Vote {
    /// The votes for each choice.
    pub(super) fn tally(&self) -> Vec<u64> {
        let cast =
            |index: usize| self.ballots.values().filter(|choice| **choice == index).count() as u64;
        self.choices
            .iter()
            .enumerate()
            .map(|(index, choice)| choice.outside + cast(index))
            .collect()
    }

    /// The index of the choice numbered `typed`, or `None` if that is no number.
    fn numbered(&self, typed: &str) -> Result<Option<usize>, Refusal> {
        match typed.trim_start_matches('#').trim_end_matches(['.', ')']).parse::<i128>() {
            Ok(number) => match usize::try_from(number - 1) {
                Ok(index) if index < self.choices.len() => Ok(Some(index)),
                _ => refuse!("The choices are numbered 1 to {}.", self.choices.len()),
            },
            Err(_) => Ok(None),
        }
    }
}

/// Whether an open vote or call is deciding what a unit does.
pub(super) fn is_deciding(state: &State, unit: UnitId) -> bool {
    let is_for = |subject: Option<UnitId>| {
        subject.map_or_else(|| state.game.unit(unit).is_ok_and(Unit::is_shared), |it| it == unit)
    };
    state.vote.as_ref().is_some_and(|vote| !vote.tied && is_for(vote.unit))
        || state.call.as_ref().is_some_and(|call| is_for(call.deed.as_ref().map(|deed| deed.unit)))
}

pub(crate) fn open(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    if cx.table.state.vote.as_ref().is_some_and(|vote| !vote.tied) {
        return Err(Refusal::new("A vote is already open here.").with_example("/vote close"));
    }
    let mut words = Words::new(text);
    let timed = (1..=words.len().min(6))
        .rev()
        .find(|count| parse_duration(words.text_of(0..*count)).is_some());
    let length = timed.map(|count| duration::timer(words.take(count).text())).transpose()?;
    let (shared, mut labels) = (shared_unit(cx), split(&text[words.span()]));
    if labels.is_empty() {
        let Some(unit) = shared else {
            refuse!("Name the choices, parted by |. Only a vote for a shared unit can do without.");
        };
        let foes = cx.game().foes(unit).into_iter().take(MAX_CHOICES);
        let attacks = foes.filter_map(|foe| cx.game().standard_attack(unit, foe));
        labels = attacks.map(|attack| format!("attack {}", spelling::attack(&attack))).collect();
    }
    if !(1..=MAX_CHOICES).contains(&labels.len()) {
        refuse!("A vote needs from 1 to {MAX_CHOICES} choices.");
    }
    let (shared, mut choices, mut doubts) = (shared.map(Unit::id), Vec::new(), Vec::new());
    for label in labels {
        let (choice, doubt) = choice(cx, &label, shared)?;
        let number = choices.len() + 1;
        doubts.extend(doubt.map(|why| {
            Line::from(format!("Choice {number} is only words, and will play nothing. {why}"))
        }));
        choices.push(choice);
    }
    let unit = choices.iter().find_map(|choice| Some(choice.deed.as_ref()?.unit)).or(shared);
    let (opened, opener, ballots) =
        (cx.table.next_entry(), cx.member()?.id.clone(), BTreeMap::new());
    let listed = choices
        .iter()
        .zip(1..)
        .map(|(choice, number): (_, usize)| format!("{number}. {}", choice.label).into());
    cx.draft.unposted.extend([Line::new().strong("A vote opens")].into_iter().chain(listed));
    cx.draft.extend(doubts);
    cx.table.state.vote =
        Some(Vote { opened, opener, choices, ballots, length, unit, tied: false });
    cx.table.record.clock.vote = None;
    clock::wake(cx);
    Ok(())
}

pub(crate) fn cast(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let Some(mut vote) = cx.table.state.vote.clone() else { refuse!("No vote is open here.") };
    if vote.tied {
        cx.require_gm("choose, now that the vote has closed with no winner")?;
        return close(cx, text);
    }
    let mut words = Words::new(text);
    let outside = words.last().filter(|_| words.len() > 1).and_then(|word| word.copies());
    words.cut(words.len() - usize::from(outside.is_some())..usize::MAX);
    let index = match vote.numbered(words.text())? {
        Some(index) => index,
        None => write_in(cx, &mut vote, words.text())?,
    };
    let (member, Some(choice)) = (cx.member()?, vote.choices.get_mut(index)) else { return Ok(()) };
    let line = format!("{}. {}", index + 1, choice.label);
    if let Some(count) = outside {
        cx.require_gm("enter votes from elsewhere")?;
        if !(1..=MAX_OUTSIDE).contains(&count) {
            refuse!("Enter from 1 to 10,000 outside votes at once.");
        }
        choice.outside += count;
        cx.draft.heading(format!("{} entered", counted(count, "outside vote")));
        cx.draft.say(line);
    } else {
        let changed = vote.ballots.insert(member.id.clone(), index).is_some_and(|old| old != index);
        cx.draft.heading(if changed { "Vote changed" } else { "Vote cast" });
        cx.draft.say(line);
        cx.confide();
    }
    cx.table.state.vote = Some(vote);
    cx.notes.took_part = true;
    Ok(())
}

pub(crate) fn close(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let is_for_call = |vote: &Vote| vote.tied && text.is_empty() && cx.table.state.call.is_some();
    let Some(vote) = cx.table.state.vote.clone().filter(|vote| !is_for_call(vote)) else {
        Words::new(text).finish()?;
        return calls::close_early(cx);
    };
    match vote.numbered(text)? {
        Some(index) => enact(cx, &vote, index, "The GM chooses"),
        None if !text.is_empty() => refuse!("Choose by number, from 1 to {}.", vote.choices.len()),
        None if vote.tied => {
            cx.table.state.vote = None;
            cx.draft.heading("The vote is dropped, with no winner");
            Ok(())
        }
        None => count(cx),
    }
}

/// Closes the vote: its winner is played, or else the GMs are asked to choose.
pub(super) fn count(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let Some(vote) = cx.table.state.vote.clone() else { return Ok(()) };
    let tally = vote.tally();
    let most = tally.iter().copied().max().unwrap_or(0);
    let leaders: Vec<usize> = (0..tally.len()).filter(|index| tally[*index] == most).collect();
    if let ([winner], 1..) = (leaders.as_slice(), most) {
        let heading = format!("The vote closes: {most} of {} for", tally.iter().sum::<u64>());
        return enact(cx, &vote, *winner, &heading);
    }
    cx.draft.heading(if most == 0 {
        "The vote closes with no votes"
    } else {
        "The vote closes in a tie"
    });
    for (index, choice) in
        vote.choices.iter().enumerate().filter(|(index, _)| leaders.contains(index))
    {
        let (label, line) =
            (format!("{}. {}", index + 1, choice.label), format!("vote close {}", index + 1));
        cx.draft.say(format!("{label} · {}", counted(most, "vote")));
        cx.offer(Scope::Vote(vote.opened), &label, &line);
    }
    let gms = if cx.table.record.gms.is_empty() {
        cx.draft.ping(&vote.opener).into()
    } else {
        ping_gms(cx)
    };
    let first = leaders.first().map_or(1, |index| index + 1);
    cx.draft.say(gms.text(" chooses, as with ").code(format!("/vote close {first}")).text("."));
    cx.table.state.vote = Some(Vote { tied: true, ..vote });
    Ok(())
}

pub(super) fn ping_gms(cx: &mut Context<'_>) -> Line {
    let gms: Vec<Line> = cx.table.record.gms.iter().map(|gm| cx.draft.ping(gm).into()).collect();
    if gms.is_empty() { Line::from("A GM") } else { Line::join(gms, " or ") }
}

/// The shared unit that a vote or a call would be for: the one that is up, or the only one.
pub(super) fn shared_unit<'c>(cx: &'c Context<'_>) -> Option<&'c Unit> {
    let mut shared = cx.game().units();
    shared.retain(|unit| unit.is_shared() && unit.is_active());
    shared
        .iter()
        .find(|unit| unit.is_up())
        .or(shared.first().filter(|_| shared.len() == 1))
        .copied()
}

fn enact(cx: &mut Context<'_>, vote: &Vote, index: usize, heading: &str) -> Result<(), Refusal> {
    let Some(choice) = vote.choices.get(index) else { return Ok(()) };
    cx.table.state.vote = None;
    cx.draft.heading(format!("{heading} choice {}", index + 1));
    cx.draft.say(Line::new().strong(&choice.label));
    choice.deed.clone().map_or(Ok(()), |deed| calls::call_for(cx, deed))
}

/// The choice that `text` spells, which is added if it is new.
fn write_in(cx: &Context<'_>, vote: &mut Vote, text: &str) -> Result<usize, Refusal> {
    let (mut new, _) = choice(cx, text, vote.unit)?;
    // A write-in acts for the vote's unit, or for none.
    if new.deed.take_if(|deed| Some(deed.unit) != vote.unit).is_some() {
        new.label = text.to_owned();
    }
    let is_same = |old: &Choice| {
        fold(&old.label) == fold(&new.label) || old.deed.is_some() && old.deed == new.deed
    };
    if let Some(index) = vote.choices.iter().position(is_same) {
        return Ok(index);
    }
    // Words that play nothing, and that pick out one choice, are a vote for it.
    let mut labels = Names::new("choice");
    vote.choices
        .iter()
        .enumerate()
        .for_each(|(index, old)| labels.add(index, &old.label, &old.label));
    if let (None, Some((Fit::Word, [index]))) =
        (&new.deed, labels.best(text).as_ref().map(|(fit, all)| (*fit, all.as_slice())))
    {
        return Ok(*index);
    }
    if vote.choices.len() >= MAX_CHOICES {
        refuse!("This vote has {MAX_CHOICES} choices already. Pick one by its number.");
    }
    vote.choices.push(new);
    Ok(vote.choices.len() - 1)
}

/// Reads a choice as a unit's action if it is one. If it only starts like one, says why it is not.
fn choice(
    cx: &Context<'_>,
    text: &str,
    unit: Option<UnitId>,
) -> Result<(Choice, Option<Refusal>), Refusal> {
    if text.chars().count() > MAX_CHOICE || fold(text).is_empty() {
        refuse!("A choice has from 1 to {MAX_CHOICE} characters.");
    }
    let words = Choice {
        label: text.split_whitespace().collect::<Vec<&str>>().join(" "),
        deed: None,
        outside: 0,
    };
    if !is_action(text) || cx.game().units().is_empty() {
        return Ok((words, None));
    }
    match Deed::read(cx, text, unit) {
        Ok((deed, action)) => {
            actions::check_trust(cx, &action)?;
            let label =
                spelling::with_names(&deed.line, cx.game(), &Viewer::Public).unwrap_or(words.label);
            Ok((Choice { label, deed: Some(deed), outside: 0 }, None))
        }
        Err(why) => Ok((words, Some(why))),
    }
}

/// The choices of a text, parted by `|` or, where it has none, by `or`. Their own numbers are dropped.
fn split(text: &str) -> Vec<String> {
    let words = Words::new(text);
    let runs = words
        .split(|word| word.is("or"))
        .filter_map(|run| Some(&text[run.first()?.span.start..run.last()?.span.end]));
    let parts: Vec<&str> =
        if text.contains('|') { text.split('|').collect() } else { runs.collect() };
    let label = |(part, number): (&str, usize)| {
        let mut words = Words::new(part);
        words.eat(&[&format!("{number}."), &format!("{number})")]);
        (!words.is_empty()).then(|| words.text().to_owned())
    };
    parts.into_iter().zip(1..).filter_map(label).collect()
}

impl Deed {
    /// Reads an action as the whole channel could, for `unit` unless it names another.
    pub(super) fn read(
        cx: &Context<'_>,
        text: &str,
        unit: Option<UnitId>,
    ) -> Result<(Self, volley_rules::Action), Refusal> {
        let phrase = Phrase::of_line(text, cx.game(), &Viewer::Public)?;
        let unit = actions::actor(cx, phrase.actor.or(unit), &phrase.line())?;
        let parsed = phrase.resolve(cx.game(), unit, &Viewer::Public, false)?;
        Ok((Self { unit: unit.id(), line: parsed.pinned }, parsed.action))
    }
}
