//! Votes: opening one, ballots, closing it, and ties.

mod choices;
mod complete;

use std::collections::BTreeMap;

use volley_rules::{Line, Refusal, Span, Unit, counted};

use super::calls::planned;
use super::{calls, gms};
use crate::command::{Act, Command, Done, Event, Secrecy};
use crate::context::{Context, Transaction};
use crate::description::Access;
use crate::error::{Result, refuse};
use crate::grammar::{Words, duration, spelling};
use crate::names::{ATTACK, VOTE_CAST, VOTE_CLOSE, VOTE_OPEN};
use crate::reply::{Reply, ValidFor};
use crate::table::Vote;

const MAX_OUTSIDE: u64 = 10_000;

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(VOTE_CAST, cast, "Vote, or change your vote")
            .takes("choice", "NUMBER [x5], or a choice of your own")
            .completes(complete::choice)
            .example("number of your choice, such as: 1")
            .details("A GM adds x5 to enter five votes from elsewhere."),
        Command::writes(VOTE_OPEN, open, "Ask the channel to vote")
            .access(Access::Gm)
            .takes("choices", "[DURATION] [CHOICE | CHOICE …]")
            .completes(complete::opening)
            .example("time to vote, and the choices, such as: 12h attack 2d20 stompa | shields")
            .details(
                "A winner that is a unit's action is rolled for and played. With no choices, it \
                 offers a shared unit's attack on each enemy.",
            ),
        Command::rolls(VOTE_CLOSE, close, "Close the vote, settle a tie, or close a call early")
            .access(Access::Gm)
            .takes("choice", "[NUMBER]")
            .hint("number of the choice that wins, such as: 1")
            .completes(complete::choice),
    ]
}

fn open(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if tx.table.state.vote.as_ref().is_some_and(|vote| !vote.tied) {
        return Err(Refusal::new("A vote is already open here.").with_example(VOTE_CLOSE).into());
    }
    let mut words = Words::new(text);
    let start = usize::from(words.first().is_some_and(|word| word.is_any(&["for", "in"])));
    let time = |count: usize| words.text_of(start..count).trim_end_matches(':');
    let timed = (start + 1..=words.len().min(start + 6))
        .rev()
        .find(|count| duration::parse_duration(time(*count)).is_some())
        // `1 day of rest` is a choice.
        .filter(|count| !words.get(*count).is_some_and(|next| next.is_any(&["of", "|", "or"])));
    let length = timed.map(|count| duration::timer(time(count))).transpose()?;
    words.take(timed.unwrap_or(0));
    let (shared, mut labels) = (planned::shared_unit(tx), choices::split(&text[words.span()]));
    if labels.is_empty() {
        let Some(unit) = shared else {
            refuse!("Name the choices, parted by |. Only a vote for a shared unit can do without.");
        };
        let foes = tx.game().foes(unit).into_iter().take(choices::MOST);
        let attacks = foes.filter_map(|foe| tx.game().standard_attack(unit, foe));
        labels = attacks
            .map(|attack| format!("{} {}", ATTACK.as_str(), spelling::attack(&attack)))
            .collect();
    }
    if !(1..=choices::MOST).contains(&labels.len()) {
        refuse!("A vote needs from 1 to {} choices.", choices::MOST);
    }
    let (shared, mut choices) = (shared.map(Unit::id), Vec::new());
    let mut doubts = Vec::from_iter(choices::note_on_reading(&labels, length.is_some()));
    for label in labels {
        let (choice, doubt) = choices::read(tx, &label, shared)?;
        let number = choices.len() + 1;
        doubts.extend(doubt.map(|why| {
            Line::from(format!("Choice {number} is only words, and will play nothing. "))
                .then(why.reason().clone())
        }));
        choices.push(choice);
    }
    let unit = choices.iter().find_map(|choice| Some(choice.action.as_ref()?.unit)).or(shared);
    let (opened, opener, ballots) =
        (tx.table.next_entry(), tx.member()?.id.clone(), BTreeMap::new());
    let listed = choices
        .iter()
        .zip(1..)
        .map(|(choice, number): (_, usize)| format!("{number}. {}", choice.label).into());
    tx.reply.log_only([Line::new().strong("A vote opens")].into_iter().chain(listed));
    tx.reply.extend(doubts);
    tx.table.state.vote =
        Some(Vote { opened, opener, choices, ballots, length, unit, tied: false });
    tx.table.record.clock.vote = None;
    tx.end_unattended_pause();
    Ok(Done::openly(Event::Changed))
}

fn cast(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let Some(mut vote) = tx.table.state.vote.clone() else { refuse!("No vote is open here.") };
    if vote.tied {
        tx.require_gm("choose, now that the vote has closed with no winner")?;
        return close(tx, text);
    }
    let mut words = Words::new(text);
    let outside = words.last().filter(|_| words.len() > 1).and_then(|word| word.copies());
    words.cut(words.len() - usize::from(outside.is_some())..usize::MAX);
    let index = match choices::numbered(&vote, words.text())? {
        Some(index) => index,
        None => {
            let listed = vote.choices.len();
            let index = choices::write_in(tx, &mut vote, words.text())?;
            let number = words.first().filter(|word| !word.quoted && words.len() > 1);
            let number =
                number.and_then(|word| word.text.trim_end_matches(['.', ')']).parse().ok());
            if index == listed && number.is_some_and(|number| (1..=listed).contains(&number)) {
                refuse!(
                    "Vote with one number alone. A choice of your own that starts with a number goes in quotes."
                );
            }
            index
        }
    };
    let (member, choice) = (tx.member()?, &mut vote.choices[index]);
    let line = format!("{}. {}", index + 1, choice.label);
    let secrecy = if let Some(count) = outside {
        tx.require_gm("enter votes from elsewhere")?;
        if !(1..=MAX_OUTSIDE).contains(&count) {
            refuse!("Enter from 1 to 10,000 outside votes at once.");
        }
        choice.outside += count;
        tx.reply.heading(format!("{} entered", counted(count, "outside vote")));
        tx.reply.say(line);
        Secrecy::Open
    } else {
        let changed = vote.ballots.insert(member.id.clone(), index).is_some_and(|old| old != index);
        tx.reply.heading(if changed { "Vote changed" } else { "Vote cast" });
        tx.reply.say(line);
        tx.conceal_reply()?;
        Secrecy::Secret
    };
    tx.table.state.vote = Some(vote);
    Ok(Done::logged(Event::Voted, secrecy))
}

fn close(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let is_for_call = |vote: &Vote| vote.tied && text.is_empty() && tx.table.state.call.is_some();
    let Some(vote) = tx.table.state.vote.clone().filter(|vote| !is_for_call(vote)) else {
        Words::new(text).finish()?;
        return Ok(Done::openly(Event::of_closing(calls::close_early(tx)?)));
    };
    let act = match choices::numbered(&vote, text)? {
        Some(index) => enact(tx, &vote, index, "The GM chooses")?,
        None if !text.is_empty() => refuse!("Choose by number, from 1 to {}.", vote.choices.len()),
        None if vote.tied => {
            tx.table.state.vote = None;
            tx.reply.heading("The vote is dropped, with no winner");
            None
        }
        None => count(tx)?,
    };
    Ok(Done::openly(Event::of_closing(act)))
}

/// Closes the vote: its winner is played, or else the GMs are asked to choose.
pub(super) fn count(tx: &mut Transaction<'_>) -> Result<Option<Act>, Refusal> {
    let Some(vote) = tx.table.state.vote.clone() else { return Ok(None) };
    let tally = vote.tally();
    let most = tally.iter().copied().max().unwrap_or(0);
    let leaders: Vec<usize> = (0..tally.len()).filter(|index| tally[*index] == most).collect();
    if let ([winner], 1..) = (leaders.as_slice(), most) {
        let heading = format!("The vote closes: {most} of {} for", tally.iter().sum::<u64>());
        return enact(tx, &vote, *winner, &heading);
    }
    tx.reply.heading(if most == 0 {
        "The vote closes with no votes"
    } else {
        "The vote closes in a tie"
    });
    for (index, choice) in
        vote.choices.iter().enumerate().filter(|(index, _)| leaders.contains(index))
    {
        let (label, line) = (choices::label(index, choice), format!("{VOTE_CLOSE} {}", index + 1));
        tx.reply.say(format!("{label} · {}", counted(most, "vote")));
        tx.reply.buttons.extend(ValidFor::Vote(vote.opened).button(&label, &line, &line));
    }
    let gms = if tx.table.record.gms.is_empty() {
        tx.reply.ping(&vote.opener).into()
    } else {
        gms::ping_all(tx)
    };
    let first = leaders.first().map_or(1, |index| index + 1);
    tx.reply.say(gms.text(" chooses: the vote has no winner."));
    tx.reply.spell_buttons(Line::from("For example: ").code(format!("{VOTE_CLOSE} {first}")));
    tx.progress.vote_result = Some("No winner, so a GM chooses".to_owned());
    tx.table.state.vote = Some(Vote { tied: true, ..vote });
    Ok(None)
}

fn enact(
    tx: &mut Transaction<'_>,
    vote: &Vote,
    index: usize,
    heading: &str,
) -> Result<Option<Act>, Refusal> {
    let Some(choice) = vote.choices.get(index) else { return Ok(None) };
    tx.table.state.vote = None;
    tx.progress.vote_result = Some(format!("Winner: {}", choice.label));
    tx.reply.heading(format!("{heading} choice {}", index + 1));
    tx.reply.say(Line::new().strong(&choice.label));
    choice.action.clone().map_or(Ok(None), |action| calls::call_for(tx, action))
}

/// What the channel sees of an open vote.
pub(super) fn tally(cx: &Context<'_>, vote: &Vote) -> Reply {
    let unit = vote.unit.and_then(|unit| cx.game().unit(unit).ok());
    let mut reply = Reply::titled(
        unit.map_or("Vote".to_owned(), |unit| format!("Vote: what does {} do?", unit.name())),
    );
    for (index, (choice, votes)) in vote.choices.iter().zip(vote.tally()).enumerate() {
        let (label, line) = (choices::label(index, choice), format!("{VOTE_CAST} {}", index + 1));
        reply.say(Line::from(format!("{label} · ")).strong(counted(votes, "vote")));
        reply.buttons.extend(ValidFor::Vote(vote.opened).button(&label, &line, &line));
    }
    if cx.table.state.vote.as_ref().is_some_and(|open| open.opened == vote.opened && !open.tied) {
        reply.extend(
            cx.table.record.clock.vote.map(|time| Line::from("Closes ").span(Span::Time(time))),
        );
        reply.extend(super::silence::note_on_vote(cx, vote));
        reply.small_print(Line::new().code(VOTE_CAST).faint(" also takes a choice of your own."));
    }
    reply
}
