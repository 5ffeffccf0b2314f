//! Reading a vote's choices: as a GM lists them, by number, and written in.

use volley_rules::{Fit, Line, Names, Refusal, UnitId, Viewer, fold};

use crate::context::Context;
use crate::error::refuse;
use crate::features::actor;
use crate::features::calls::planned;
use crate::grammar::{Words, duration, spelling};
use crate::names::CommandName;
use crate::table::{Choice, Vote, sight};
use crate::text::shortened;

pub(super) const MOST: usize = 20;
const MAX_LENGTH: usize = 100;

/// A choice with its number.
pub(super) fn label(index: usize, choice: &Choice) -> String {
    format!("{}. {}", index + 1, choice.label)
}

/// The same, as autocomplete has room for it.
pub(super) fn short_label(index: usize, choice: &Choice) -> String {
    shortened(&label(index, choice), MAX_LENGTH)
}

/// The index of the choice that `typed` gives by its number, alone or before its words.
pub(super) fn numbered(vote: &Vote, typed: &str) -> Result<Option<usize>, Refusal> {
    match typed.trim_start_matches('#').trim_end_matches(['.', ')']).parse::<i128>() {
        Ok(number) => match usize::try_from(number - 1) {
            Ok(index) if index < vote.choices.len() => Ok(Some(index)),
            _ => refuse!("The choices are numbered 1 to {}.", vote.choices.len()),
        },
        Err(_) => Ok(vote.choices.iter().enumerate().position(|(index, choice)| {
            let labels = [label(index, choice), short_label(index, choice)];
            labels.iter().any(|label| fold(label) == fold(typed))
        })),
    }
}

/// The choice that `text` spells, which is added if it is new.
pub(super) fn write_in(cx: &Context<'_>, vote: &mut Vote, text: &str) -> Result<usize, Refusal> {
    let (mut new, _) = read(cx, text, vote.unit)?;
    // A write-in acts for the vote's unit, or for none.
    if new.action.take_if(|planned| Some(planned.unit) != vote.unit).is_some() {
        new.label = text.to_owned();
    }
    let is_same = |old: &Choice| {
        fold(&old.label) == fold(&new.label) || old.action.is_some() && old.action == new.action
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
        (&new.action, labels.best(text).as_ref().map(|(fit, all)| (*fit, all.as_slice())))
    {
        return Ok(*index);
    }
    if vote.choices.len() >= MOST {
        refuse!("This vote has {MOST} choices already. Pick one by its number.");
    }
    vote.choices.push(new);
    Ok(vote.choices.len() - 1)
}

/// Reads a choice as a unit's action if it is one. If it only starts like one, says why it is not.
pub(super) fn read(
    cx: &Context<'_>,
    text: &str,
    unit: Option<UnitId>,
) -> Result<(Choice, Option<Refusal>), Refusal> {
    if text.chars().count() > MAX_LENGTH || fold(text).is_empty() {
        refuse!("A choice has from 1 to {MAX_LENGTH} characters.");
    }
    let words = Choice {
        label: text.split_whitespace().collect::<Vec<&str>>().join(" "),
        action: None,
        outside: 0,
    };
    if !CommandName::starts_action(text) || sight::units(cx.game(), &Viewer::Public).is_empty() {
        return Ok((words, None));
    }
    match planned::read(cx, text, unit) {
        Ok((planned, action)) => {
            actor::check_trust(cx, &action)?;
            let label = spelling::with_names(&planned.line, cx.game(), &Viewer::Public)
                .unwrap_or(words.label);
            Ok((Choice { label, action: Some(planned), outside: 0 }, None))
        }
        Err(why) => Ok((words, Some(why))),
    }
}

/// How a list of choices was read, where it may have been meant otherwise.
pub(super) fn note_on_reading(labels: &[String], is_timed: bool) -> Option<Line> {
    let words = Words::new(labels.last()?);
    if labels.len() == 1 && labels[0].contains([',', '/', ';']) {
        return Some("Read as one choice. Choices are parted by |.".into());
    }
    let mut endings = (words.len().saturating_sub(2).max(1)..words.len())
        .map(|start| words.text_of(start..words.len()));
    let ending = endings.find(|ending| !is_timed && duration::parse_duration(ending).is_some())?;
    Some(
        format!("Read as part of the last choice: “{ending}”. A vote's duration comes first.")
            .into(),
    )
}

/// The choices of a text, parted by `|` or, where it has none, by `or`. Their own numbers
/// are dropped.
pub(super) fn split(text: &str) -> Vec<String> {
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
        let mut words = Words::new(part);
        words.eat(&[&format!("{number}."), &format!("{number})")]);
        (!words.is_empty()).then(|| words.text().to_owned())
    };
    parts.into_iter().zip(1..).filter_map(label).collect()
}
