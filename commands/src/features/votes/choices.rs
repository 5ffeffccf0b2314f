//! A vote's choices: reading one as words or as a plan, and finding one that is listed.

use volley_rules::internal::on_one_line;
use volley_rules::{Fit, Names, Refusal, UnitId, Viewer, fold};

use crate::context::Context;
use crate::error::refuse;
use crate::features::calls::planned;
use crate::table::{Choice, PlannedAction, Vote, sight};
use crate::text::{first_word, shortened};

/// The most that a vote opens with, and the most with those that are written in.
pub(super) const MOST: usize = 20;
pub(super) const MOST_IN_ALL: usize = 30;
pub(super) const MAX_LENGTH: usize = 300;
const MAX_NAME: usize = 60;

/// The words that leave a number a choice's own, as in `I vote for 3`.
const PADDING: [&str; 8] = ["i", "vote", "for", "choose", "option", "choice", "number", "please"];

/// What autocomplete has room for.
pub(super) const MAX_OFFERED: usize = 100;

/// A choice with its number.
pub(super) fn label(index: usize, choice: &Choice) -> String {
    format!("{}. {}", index + 1, choice.label)
}

/// The same, as autocomplete has room for it.
pub(super) fn short_label(index: usize, choice: &Choice) -> String {
    shortened(&label(index, choice), MAX_OFFERED)
}

/// The name before the colon of `Plan Dakka: attack; move away`, if there is one, and the steps.
pub(super) fn parted(text: &str) -> (Option<&str>, &str) {
    let is_plan = first_word(text).0.eq_ignore_ascii_case("plan");
    let mut dashed = [" - ", " – ", " — "].iter().filter_map(|dash| text.split_once(dash));
    let dashed =
        dashed.find(|(name, steps)| is_plan && !name.contains(':') && planned::starts(steps));
    match dashed.or_else(|| text.split_once(':')).map(|(name, steps)| (name.trim(), steps.trim())) {
        Some((name, steps))
            if !planned::starts(text)
                && (1..=MAX_NAME).contains(&name.chars().count())
                && !steps.is_empty() =>
        {
            // NetTally's `Plan: Dakka` has a colon of its own.
            match steps.split_once(':').filter(|_| name.eq_ignore_ascii_case("plan")) {
                Some((_, rest)) => (
                    Some(text[..text.len() - rest.len()].trim_end().trim_end_matches(':')),
                    rest.trim(),
                ),
                None if name.eq_ignore_ascii_case("plan") && !planned::starts(steps) => {
                    (None, text)
                }
                None => (Some(name), steps),
            }
        }
        _ => (None, text),
    }
}

/// The folded name of what calls itself a plan, without that word. No two in a vote share one.
pub(super) fn plan_name(text: &str) -> Option<String> {
    let name = fold(parted(text).0.unwrap_or(text));
    name.strip_prefix("plan ").map(str::to_owned)
}

/// The index of the choice that `typed` gives by its number, alone or before its words.
pub(super) fn numbered(vote: &Vote, typed: &str) -> Result<Option<usize>, Refusal> {
    let is_padding = |word: &&str| PADDING.iter().any(|it| word.eq_ignore_ascii_case(it));
    let mut rest = typed.split_whitespace().filter(|word| !is_padding(word));
    let typed = match (rest.next(), rest.next()) {
        (Some(number), None) if number.parse::<u8>().is_ok() && named(vote, typed).is_none() => {
            number
        }
        _ => typed,
    };
    match typed.trim_start_matches('#').trim_end_matches(['.', ')']).parse::<i128>() {
        Ok(number) => match (usize::try_from(number.saturating_sub(1)), named(vote, typed)) {
            (Ok(index), _) if index < vote.choices.len() => Ok(Some(index)),
            (_, Some(index)) if number >= 0 => Ok(Some(index)),
            _ => refuse!("The choices are numbered 1 to {}.", vote.choices.len()),
        },
        Err(_) if !typed.starts_with(|it: char| it.is_ascii_digit()) => Ok(None),
        Err(_) => Ok(vote.choices.iter().enumerate().position(|(index, choice)| {
            let labels = [label(index, choice), short_label(index, choice)];
            labels.iter().any(|label| fold(label) == fold(typed))
        })),
    }
}

/// The index of the choice that `typed` spells whole, or whose name it is.
pub(super) fn named(vote: &Vote, typed: &str) -> Option<usize> {
    let typed = fold(typed);
    let is_its_name = |choice: &Choice| {
        let name = parted(&choice.label).0.map(fold);
        name.is_some_and(|name| without_plan(&name) == without_plan(&typed))
    };
    let whole = vote.choices.iter().position(|choice| fold(&choice.label) == typed);
    // `climb wall` is no other choice than `Climb the wall`, but `Plan A` is not `Plan`.
    let gist = |text: &str| format!(" {text}").replace(" the ", " ").replace(" a ", " ");
    let is_alike = |choice: &Choice| gist(&fold(&choice.label)) == gist(&typed);
    whole
        .or_else(|| vote.choices.iter().position(is_its_name))
        .or_else(|| vote.choices.iter().position(is_alike))
}

fn without_plan(name: &str) -> &str {
    name.strip_prefix("plan ").unwrap_or(name)
}

/// The index of the listed choice that a write-in, read from `typed`, comes to.
pub(super) fn same_as(
    vote: &Vote,
    new: &Choice,
    typed: &str,
    do_alike: impl Fn(&PlannedAction, &PlannedAction) -> bool,
) -> Option<usize> {
    let name = |choice: &Choice| parted(&choice.label).0.map(fold);
    // Steps with no name of their own are a vote for the plan that has them.
    let is_same = |old: &Choice| {
        fold(&old.label) == fold(&new.label)
            || old.action.iter().zip(&new.action).any(|(old, new)| do_alike(old, new))
                && name(new).is_none_or(|new| Some(new) == name(old))
    };
    vote.choices.iter().position(is_same).or_else(|| {
        // Words that play nothing, and that pick out one choice, are a vote for it.
        let mut labels = Names::new("choice");
        let listed = vote.choices.iter().enumerate().filter(|_| new.action.is_none());
        listed.for_each(|(index, old)| labels.push(index, &old.label, &old.label));
        match labels.best(typed)? {
            (Fit::Word, all) if all.len() == 1 => all.first().copied(),
            _ => None,
        }
    })
}

/// The one other choice that the words at `index` are a likely slip for, or only add to.
pub(super) fn likely_meant(vote: &Vote, index: usize) -> Option<usize> {
    let new = vote.choices.get(index).filter(|it| it.action.is_none())?;
    let (typed, mut labels) = (fold(&new.label), Names::new("choice"));
    let others = || vote.choices.iter().enumerate().filter(|(at, _)| *at != index);
    let name = |choice: &Choice| fold(parted(&choice.label).0.unwrap_or(&choice.label));
    others().for_each(|(at, old)| labels.push(at, &name(old), &format!("#{at}")));
    let slip = labels.slip_for(&typed).and_then(|id| id[1..].parse().ok());
    let is_in_it =
        |(_, old): &(usize, &Choice)| format!(" {typed} ").contains(&format!(" {} ", name(old)));
    let is_against = typed.split(' ').any(|it| ["not", "dont", "no", "never"].contains(&it));
    slip.or_else(|| others().find(is_in_it).filter(|_| !is_against).map(|(at, _)| at))
}

/// Reads a choice as a unit's turn if it is one. If it only starts like one, says why it is not.
pub(super) fn read(
    cx: &Context<'_>,
    text: &str,
    unit: Option<UnitId>,
) -> Result<(Choice, Option<Refusal>), Refusal> {
    if text.chars().count() > MAX_LENGTH || fold(text).is_empty() {
        refuse!("A choice has from 1 to {MAX_LENGTH} characters.");
    }
    let label = on_one_line(&text.trim().replace('\n', "; "));
    let words = Choice { label, action: None, outside: 0, is_write_in: false };
    let (name, steps) = parted(text);
    if !planned::starts(steps) || sight::units(cx.game(), &Viewer::Public).is_empty() {
        return Ok((words, None));
    }
    match planned::read(cx, steps, unit) {
        Ok(planned) => {
            let spelt = planned::spelt(cx, &planned).map(|steps| match name {
                Some(name) => format!("{}: {steps}", on_one_line(name)),
                None => steps,
            });
            let label = spelt.unwrap_or_else(|| words.label.clone());
            Ok((Choice { label, action: Some(planned), ..words }, None))
        }
        Err(why) => Ok((words, Some(why))),
    }
}
