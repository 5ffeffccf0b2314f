//! The unit that a GM's change is for, told apart from the words round it.

use volley_dice::Expr;
use volley_rules::{Fit, Names, Refusal, UnitId};

use crate::context::Context;
use crate::error::refuse;
use crate::features::roll_text;
use crate::grammar::{Word, Words};
use crate::text::excerpt;

const GROUPS: [&str; 6] = ["all", "every", "each", "both", "everyone", "everybody"];
const JOINERS: [&str; 4] = [",", "and", "&", "+"];
const AMOUNT: &str = "how much, as a number or dice";

pub(super) fn one_at_a_time() -> Refusal {
    Refusal::new("That names several units. Change one at a time.")
}

/// Takes a unit's name off the front of `words`, leaving at least `spare` of them.
pub(super) fn take(
    words: &mut Words<'_>,
    names: &Names<UnitId>,
    spare: usize,
) -> Result<UnitId, Refusal> {
    let is_named = words.longest(names, 0, words.len()).is_some_and(|(_, fit)| fit >= Fit::Word);
    if !is_named && words.first().is_some_and(|word| word.is_any(&GROUPS)) {
        return Err(one_at_a_time());
    }
    if !is_named && words.len() > 1 + spare {
        words.eat(&["the"]);
    }
    let (unit, _) = words.name(names, spare).map_err(|why| match why.candidates() {
        Some((typed, [_, _, ..]))
            if !is_named
                && typed
                    .strip_suffix('s')
                    .is_some_and(|one| names.best(one).is_some_and(|it| it.0 >= Fit::Word)) =>
        {
            one_at_a_time()
        }
        _ => why,
    })?;
    if words.first().is_some_and(|word| word.is_any(&JOINERS)) {
        let next = 1 + usize::from(words.get(1).is_some_and(|word| word.is("and")));
        let is_unit = words.longest(names, next, words.len().saturating_sub(spare)).is_some();
        if is_unit || !words[0].is(",") {
            return Err(one_at_a_time());
        }
        words.take(1);
    }
    Ok(unit)
}

/// The unit that `words` start with, and the words that must follow it.
pub(super) fn leading<'t>(
    cx: &Context<'_>,
    mut words: Words<'t>,
    wanted: &str,
) -> Result<(UnitId, Words<'t>), Refusal> {
    let names = cx.unit_names();
    // The key of a setting is no part of a name, though it may begin one's last word.
    let settings = words.iter().position(|word| word.is("=")).map_or(0, |at| words.len() + 1 - at);
    let is_all_name = |(length, fit): (usize, Fit)| length == words.len() && fit == Fit::Exact;
    let shorter = || words.longest(&names, 0, words.len().saturating_sub(1));
    if words.longest(&names, 0, words.len()).is_some_and(is_all_name)
        && (words.last().is_some_and(Word::is_numeric)
            || shorter().is_none_or(|it| it.1 < Fit::Exact))
    {
        refuse!("After the unit, say {wanted}.");
    }
    let unit = take(&mut words, &names, settings.max(1))?;
    if words.is_empty() {
        refuse!("After the unit, say {wanted}.");
    }
    Ok((unit, words))
}

/// The unit and the amount of `troll 3`, or of `3 to troll`.
pub(super) fn with_amount(cx: &Context<'_>, words: Words<'_>) -> Result<(UnitId, Expr), Refusal> {
    let names = cx.unit_names();
    refuse_copy_number(cx, &words, &names)?;
    let usual = leading(cx, words.clone(), AMOUNT).and_then(|(unit, mut rest)| {
        rest.eat(&["for", "by"]);
        Ok((unit, amount(rest)?))
    });
    let starts_as_dice = |word: &Word<'_>| word.is_numeric() || Expr::parse(word.text).is_ok();
    if usual.is_ok() || !words.first().is_some_and(starts_as_dice) {
        return usual;
    }
    let is_word = |word: &Word<'_>| !starts_as_dice(word) && !word.is_any(&["+", "-", "*", "/"]);
    let Some(length) = words.iter().position(is_word) else { return usual };
    let mut rest = words;
    let Ok(amount) = amount(rest.take(length)) else { return usual };
    rest.eat(&POINTS);
    rest.eat(&["to", "on"]);
    if rest.is_empty() {
        refuse!("Name the unit too.");
    }
    let unit = take(&mut rest, &names, 0)?;
    rest.finish()?;
    Ok((unit, amount))
}

/// Words that may follow an amount, and add nothing to it.
const POINTS: [&str; 5] = ["hp", "damage", "dmg", "points", "health"];

fn amount(mut words: Words<'_>) -> Result<Expr, Refusal> {
    if words.len() > 1 {
        words.eat_last(&POINTS);
    }
    let typed = words.text();
    if let [first, second, ..] = &words[..]
        && first.text.parse::<u64>().is_ok()
        && second.text.starts_with(|it: char| it.is_ascii_digit())
    {
        refuse!(
            "“{}” is two amounts, and no copy has the number {}.",
            excerpt(typed),
            excerpt(first.text)
        );
    }
    if typed.strip_prefix(['-', '−', '–']).is_some_and(|rest| rest.trim().parse::<u64>().is_ok())
    {
        refuse!("An amount has no minus: damage takes health away, and healing gives it back.");
    }
    Expr::parse(typed).map_err(|error| {
        let slip = words.last().and_then(|word| word.as_slip_for(&["direct", "full"]));
        slip.unwrap_or_else(|| roll_text::refusal(&error, typed, None))
    })
}

/// Refuses `goblin 2` where there is a Goblin 2, and `goblin` is a unit too.
fn refuse_copy_number(
    cx: &Context<'_>,
    words: &Words<'_>,
    names: &Names<UnitId>,
) -> Result<(), Refusal> {
    let [_, .., last] = &words[..] else { return Ok(()) };
    let is_whole = words.longest(names, 0, words.len()).is_some_and(|it| it.0 == words.len());
    if !is_whole || last.text.parse::<u64>().is_err() {
        return Ok(());
    }
    let (Ok(copy), number) = (names.pick(words.text()), last.text) else { return Ok(()) };
    let (copy, base) = (cx.game().unit(copy)?.name(), words.text_of(0..words.len() - 1));
    match names.pick(base).and_then(|first| cx.game().unit(first)) {
        Ok(first) if first.name() != copy || copy.ends_with(" 1") => refuse!(
            "“{number}” could be an amount, or part of the name {copy}. Put an amount after \
             “{copy}”, or say “{} for {number}”.",
            first.name()
        ),
        _ => refuse!("After {copy}, say {AMOUNT}."),
    }
}
