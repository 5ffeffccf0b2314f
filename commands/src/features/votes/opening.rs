//! Opening a vote, and giving one more time.

use std::collections::BTreeMap;

use volley_rules::internal::on_one_line;
use volley_rules::{Line, Refusal, Span, Timestamp, Unit, UnitId};

use super::{choices, forum, rewording, which};
use crate::command::{Done, Event};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::features::calls::planned;
use crate::grammar::{Words, duration, spelling};
use crate::names::{ATTACK, VOTE_CLOSE, VOTE_EXTEND};
use crate::table::{Choice, Vote};
use crate::text::first_word;

const MOST_VOTES: usize = 5;
const MAX_QUESTION: usize = 200;
const APPROVAL: &str = "approval";

/// What comes before a vote's question and choices.
pub(super) struct Terms {
    length: Option<u64>,
    is_approval: bool,
    /// Where they end in the text.
    pub(super) end: usize,
}

pub(super) fn open(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let Terms { length, is_approval, end } = terms(text, tx.request.now)?;
    let (question, mut labels) = split(text[end..].trim())?;
    let shared = planned::shared_unit(tx);
    if labels.is_empty() {
        labels = attacks(tx, shared)?;
    }
    if !(1..=choices::MOST).contains(&labels.len()) {
        refuse!("A vote needs from 1 to {} choices.", choices::MOST);
    }
    let (shared, mut choices) = (shared.map(Unit::id), Vec::new());
    let mut doubts = Vec::from_iter(note_on_reading(&labels, length.is_some()));
    let is_sentence = |label: &String| label.contains(", ") || label.ends_with(['?', '？']);
    if labels.len() > 1 && !text.contains(['|', '\n']) && labels.iter().any(is_sentence) {
        let words =
            "Read as choices, parted at each “or”. To be exact, write: Question? | One | Two";
        doubts.push(words.into());
    }
    for label in labels {
        let (choice, doubt) = choices::read(tx, &label, shared)?;
        let number = choices.len() + 1;
        doubts.extend(doubt.map(|why| {
            Line::from(format!("Choice {number} is only words, and will play nothing. "))
                .then(why.reason().clone())
        }));
        choices.push(choice);
    }
    let actor = choices.iter().find_map(|choice| Some(choice.action.as_ref()?.unit));
    if actor.is_none() && doubts.is_empty() {
        doubts.extend(note_on_words(tx, &choices, shared));
    }
    let is_misworded = |it: &Choice| {
        it.action.is_none()
            && !planned::starts(choices::parted(&it.label).1)
            && rewording::is_like_action(&it.label)
    };
    for (number, _) in (1..).zip(&choices).filter(|(_, it)| actor.is_some() && is_misworded(it)) {
        let why = "An action starts with a word such as attack, move or use.";
        doubts.push(format!("Choice {number} is only words, and will play nothing. {why}").into());
    }
    let dropped = make_room(tx, actor)?;
    let is_taken = tx.table.state.votes.iter().any(|vote| !vote.is_aside);
    let is_aside = actor.is_none() && (question.is_some() || is_taken);

    let title = question.as_deref().map_or("A vote opens".to_owned(), |it| format!("Vote: {it}"));
    let listed = choices.iter().enumerate().map(|(at, choice)| choices::label(at, choice).into());
    tx.reply.log_only([Line::new().strong(title)].into_iter().chain(listed));
    tx.reply.extend(doubts.into_iter().chain(dropped));
    let vote = Vote {
        opened: tx.table.next_entry(),
        opener: tx.member()?.id.clone(),
        question,
        is_approval,
        choices,
        ballots: BTreeMap::new(),
        length,
        unit: actor.or(shared).filter(|_| !is_aside),
        is_aside,
        tied: false,
    };
    tx.table.state.votes.push(vote);
    tx.end_unattended_pause();
    Ok(Done::openly(Event::Changed))
}

pub(super) fn extend(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (at, text) = which::vote(tx, VOTE_EXTEND, text)?;
    let text = ["by ", "for ", "+"].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    if text.is_empty() {
        refuse!("Say how much longer, such as 12h.");
    }
    let (more, now) = (duration::timer(text)?, tx.request.now);
    let (vote, clock) = (&mut tx.cx.table.state.votes[at], &mut tx.cx.table.record.clock);
    let had = vote.length.filter(|_| !vote.tied);
    let length = had.unwrap_or(0) + more;
    if length > duration::LONGEST_TIMER {
        refuse!("A vote runs for a year at most.");
    }
    let (name, more_spelt) = (which::name(vote), duration::spell(more));
    tx.reply.heading(match (vote.tied, had) {
        (true, _) => format!("The vote opens again for {more_spelt}"),
        (_, None) => format!("The vote had no deadline, and now has {more_spelt}"),
        _ => format!("The vote has {more_spelt} more"),
    });
    (vote.length, vote.tied) = (Some(length), false);
    let closes = clock.postpone(vote.opened, more).unwrap_or(now.plus(length));
    tx.reply.say(match clock.stopped {
        Some(_) => Line::from(format!("{name} waits while the fight is paused.")),
        None => Line::from(format!("{name} closes ")).span(Span::Time(closes)).text("."),
    });
    Ok(Done::openly(Event::Changed))
}

/// Reads a duration and `approval`, in either order.
pub(super) fn terms(text: &str, now: Timestamp) -> Result<Terms, Refusal> {
    let mut words = Words::new(text);
    // `1 day of rest` is a choice, and so is a lone `approval`.
    let is_choice = |words: &Words<'_>, next: usize| {
        words.get(next).is_some_and(|next| next.is_any(&["of", "or"]) || next.text.starts_with('|'))
    };
    let take_approval = |words: &mut Words<'_>| {
        !is_choice(words, 1) && words.len() > 1 && words.eat(&[APPROVAL, "approval:"])
    };
    let is_first = take_approval(&mut words);
    let start = usize::from(words.first().is_some_and(|word| word.is_any(&["for", "in"])));
    let time = |count: usize| words.text_of(start..count).trim_end_matches(':');
    let timed = (start + 1..=words.len().min(start + 6))
        .rev()
        .find(|count| duration::parse_duration(time(*count)).is_some())
        .filter(|count| !words.get(*count).is_some_and(|next| next.is_any(&["of", "|", "or"])));
    // In `10m rope | 20m rope`, each choice starts so.
    let starts_timed = |part: &str| duration::parse_duration(first_word(part).0).is_some();
    let is_series = text.contains('|') && !text.contains('?') && text.split('|').all(starts_timed);
    let timed = timed.filter(|_| !is_series);
    let mut length = timed.map(|count| duration::timer(time(count))).transpose()?;
    words.take(timed.unwrap_or(0));
    if length.is_none()
        && words.len() > 2
        && words[0].is_any(&["until", "till"])
        && !is_choice(&words, 2)
    {
        length = duration::until(words[1].text, now);
        if length.is_some() && (words[2].is_numeric() || words[2].is("at")) {
            refuse!(
                "Volley knows no one's time zone, so give a day alone, or a duration such as 30h."
            );
        }
        words.take(if length.is_some() { 2 } else { 0 });
    }
    let is_approval = is_first || take_approval(&mut words);
    let end = words.first().map_or(text.len(), |word| word.span.start);
    Ok(Terms { length, is_approval, end })
}

/// The question, if the text starts with one, and the choices.
fn split(text: &str) -> Result<(Option<String>, Vec<String>), Refusal> {
    let first = text.split(['|', '\n']).next().unwrap_or_default();
    let ends = first.rmatch_indices(['?', '？']).map(|(at, mark)| at + mark.len());
    let ends = ends.filter(|end| first[*end..].chars().next().is_none_or(char::is_whitespace));
    for end in ends.take(choices::MOST) {
        let labels = parts(&text[end..]);
        if labels.len() >= 2 && !labels.iter().all(|label| label.ends_with(['?', '？'])) {
            if text[..end].chars().count() > MAX_QUESTION {
                refuse!("A question has at most {MAX_QUESTION} characters.");
            }
            return Ok((Some(on_one_line(&text[..end])), labels));
        }
    }
    Ok((None, parts(text)))
}

/// The choices of a text, parted by `|` or, where it has none, by `or`. Their own numbers and
/// boxes are dropped.
fn parts(text: &str) -> Vec<String> {
    let words = Words::new(text);
    let runs = words
        .split(|word| word.is("or"))
        .filter_map(|run| Some(&text[run.first()?.span.start..run.last()?.span.end]));
    let parts: Vec<&str> = if text.contains(['|', '\n']) {
        text.split(['|', '\n']).filter(|part| !part.trim().is_empty()).collect()
    } else {
        runs.collect()
    };
    let label = |(part, number): (&str, usize)| {
        let mut words = Words::new(forum::without_box(part));
        words.eat(&[&format!("{number}."), &format!("{number})")]);
        (!words.is_empty()).then(|| words.text().to_owned())
    };
    parts.into_iter().zip(1..).filter_map(label).collect()
}

/// A shared unit's attack on each foe.
fn attacks(cx: &Context<'_>, shared: Option<&Unit>) -> Result<Vec<String>, Refusal> {
    let Some(unit) = shared else {
        refuse!("Name the choices, parted by |. Only a vote for a shared unit can do without.");
    };
    let foes = cx.game().foes(unit).into_iter().take(choices::MOST);
    let attacks = foes.filter_map(|foe| cx.game().standard_attack(unit, foe));
    Ok(attacks.map(|it| format!("{} {}", ATTACK.as_str(), spelling::attack(&it))).collect())
}

/// How a list of choices was read, where it may have been meant otherwise.
fn note_on_reading(labels: &[String], is_timed: bool) -> Option<Line> {
    if labels.len() == 1 && labels[0].contains([',', '/', ';']) {
        return Some("Read as one choice. Choices are parted by |.".into());
    }
    let times: Vec<&String> =
        labels.iter().filter(|it| duration::parse_duration(it).is_some()).collect();
    let last = labels.last()?;
    let day = last.find(" until ").map(|at| last[at..].trim());
    let day = day.filter(|day| duration::until(day, Timestamp::from_seconds(0)).is_some());
    let read = match (&times[..], duration::ending(last).or(day)) {
        _ if is_timed => return None,
        ([time], _) => format!("Read as a choice: “{time}”."),
        ([], Some(time)) => format!("Read as part of the last choice: “{time}”."),
        _ => return None,
    };
    Some(format!("{read} A vote's duration comes first, with no | after it.").into())
}

/// What a vote in plain words will not do, where it seems to be for the turn of a unit that is up.
fn note_on_words(cx: &Context<'_>, choices: &[Choice], shared: Option<UnitId>) -> Option<Line> {
    let unit = cx.game().unit(shared?).ok().filter(|unit| unit.is_up())?;
    let is_meant = choices.iter().any(|choice| rewording::is_like_action(&choice.label));
    let note = format!(
        "No choice is an action, so the winner will not play the turn of {}. For that, start each \
         with attack, move or use.",
        unit.name()
    );
    is_meant.then(|| note.into())
}

/// Makes room for a vote, which is for the turn of `actor` if it has one, and says what that cost.
///
/// A tie gives way to what may be its second round: the only other vote, or the next for a turn.
fn make_room(tx: &mut Transaction<'_>, actor: Option<UnitId>) -> Result<Option<Line>, Refusal> {
    let votes = &mut tx.table.state.votes;
    let is_alone = votes.len() == 1;
    let gives_way = |vote: &Vote| vote.tied && (is_alone || actor.is_some() && !vote.is_aside);
    let dropped = votes.iter().position(gives_way).map(|at| votes.remove(at).opened);
    if votes.len() >= MOST_VOTES {
        let reason = format!("A table has at most {MOST_VOTES} votes at once. Close one first.");
        let lines = votes.iter().map(|vote| VOTE_CLOSE.with(format!("#{}", vote.opened)));
        return Err(lines.fold(Refusal::new(reason), Refusal::with_example));
    }
    if let Some(vote) = votes.iter_mut().find(|vote| actor.is_some() && !vote.is_aside) {
        if vote.offers_action() {
            let (reason, vote) = ("A vote for a unit's turn is already open", vote.clone());
            let refusal = Refusal::new(format!("{reason}: {}.", which::name(&vote)));
            return Err(refusal.with_example(which::line(tx, VOTE_CLOSE, &vote, "")));
        }
        // It only held the turn in case someone wrote an action in.
        (vote.unit, vote.is_aside) = (None, true);
    }
    Ok(dropped.map(|opened| format!("Vote #{opened}, which had no winner, is dropped.").into()))
}
