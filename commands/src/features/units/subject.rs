//! The units that a GM's change is for, told apart from the words round them.

use volley_dice::Expr;
use volley_rules::{Fit, Names, Refusal, Side, Unit, UnitId, fold};

use crate::context::Context;
use crate::error::refuse;
use crate::features::roll_text;
use crate::grammar::groups::{self, Fallen};
use crate::grammar::{Word, Words};
use crate::text::excerpt;

const JOINERS: [&str; 4] = [",", "and", "&", "+"];
const OPERATORS: [&str; 4] = ["+", "-", "*", "/"];
const AMOUNT: &str = "how much, as a number or dice";
const LONGEST_LABEL: usize = 40;
pub(super) const DIRECT: &str = "direct";

/// One unit or several, each once.
#[derive(Default)]
pub(super) struct Subject {
    pub(super) units: Vec<UnitId>,
    /// Whether the words for them give a hidden unit's template away.
    pub(super) is_telling: bool,
}

/// Damage or healing, as typed.
pub(super) struct Amount<'t> {
    pub(super) dice: Expr,
    /// The words after it.
    pub(super) label: Words<'t>,
}

/// Takes a unit, or a list of units and groups, off the front of `words`, leaving at least `spare`.
pub(super) fn take(
    cx: &Context<'_>,
    words: &mut Words<'_>,
    spare: usize,
    fallen: Fallen,
) -> Result<Subject, Refusal> {
    let (names, mut subject) = (cx.unit_names(), Subject::default());
    loop {
        let found = if groups::starts(words, &names) {
            let group =
                groups::take(cx.game(), (&cx.viewer(), Side::Players), words, spare, fallen)?;
            subject.is_telling |= group.is_telling;
            group.units.into_iter().map(Unit::id).collect()
        } else if let Some(last) = subject.units.last() {
            vec![take_later(cx, words, &names, spare, *last)?]
        } else {
            vec![take_one(cx, words, &names, spare)?]
        };
        for unit in found {
            subject.units.extend((!subject.units.contains(&unit)).then_some(unit));
        }
        if !words.first().is_some_and(|word| word.is_any(&JOINERS)) {
            return Ok(subject);
        }
        let joiner = words.take(1 + usize::from(words.get(1).is_some_and(|word| word.is("and"))));
        let end = words.len().saturating_sub(spare);
        let goes_on = groups::leads(words) || words.longest(&names, 0, end).is_some();
        if words.len() <= spare && !joiner.last().is_some_and(|word| word.is(",")) {
            refuse!("After “{}”, name another unit, and then say the rest.", joiner.text());
        }
        if !goes_on && joiner.last().is_some_and(|word| word.is(",")) {
            if subject.units.len() > 1 && words.first().is_some_and(Word::is_numeric) {
                refuse!(
                    "“{}” could be one more unit. End the list with no comma.",
                    excerpt(words[0].text)
                );
            }
            return Ok(subject);
        }
    }
}

fn take_one(
    cx: &Context<'_>,
    words: &mut Words<'_>,
    names: &Names<UnitId>,
    spare: usize,
) -> Result<UnitId, Refusal> {
    let is_named = groups::is_named(words, names);
    if !is_named && words.len() > 1 + spare {
        words.eat(&["the"]);
    }
    let typed = fold(words.text_of(0..1));
    words.name(names, spare).map(|(unit, _)| unit).map_err(|why| {
        let units = names.iter().filter_map(|(id, ..)| cx.game().unit(*id).ok());
        let alike = units.filter(|unit| groups::is_kind(&typed, groups::kind(unit)));
        match !is_named && alike.count() > 1 {
            true => Refusal::new(format!("That names several units. For each, say “all {typed}”.")),
            false => why,
        }
    })
}

/// A unit after the first. In `goblin 1, 3`, a number alone is a copy of the `last`.
fn take_later(
    cx: &Context<'_>,
    words: &mut Words<'_>,
    names: &Names<UnitId>,
    spare: usize,
    last: UnitId,
) -> Result<UnitId, Refusal> {
    if let Some(number) = words.first().filter(|word| word.text.parse::<u32>().is_ok()) {
        let copy = format!("{} {}", groups::kind(cx.game().unit(last)?), number.text);
        if names.best(&copy).is_some_and(|(fit, _)| fit == Fit::Exact) {
            words.take(1);
            return names.pick(&copy);
        }
    }
    if spare > 0 && words.longest(names, 0, words.len()).is_some_and(|it| it.0 == words.len()) {
        refuse!("“{}” is a unit, so the line has ended too soon.", excerpt(words.text()));
    }
    take_one(cx, words, names, spare)
}

/// The units that `words` start with, and the words that must follow them.
pub(super) fn leading<'t>(
    cx: &Context<'_>,
    mut words: Words<'t>,
    wanted: &str,
    fallen: Fallen,
) -> Result<(Subject, Words<'t>), Refusal> {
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
    let subject = take(cx, &mut words, settings.max(1), fallen)?;
    if words.is_empty() {
        refuse!("After the unit, say {wanted}.");
    }
    Ok((subject, words))
}

/// The units and the amount of `troll 3 fire`, or of `3 to troll`.
pub(super) fn with_amount<'t>(
    cx: &Context<'_>,
    words: Words<'t>,
    fallen: Fallen,
) -> Result<(Subject, Amount<'t>), Refusal> {
    let names = cx.unit_names();
    refuse_copy_number(cx, &words, &names)?;
    let usual = leading(cx, words.clone(), AMOUNT, fallen).and_then(|(subject, mut rest)| {
        rest.eat(&["for", "by"]);
        if rest.first().is_some_and(is_word) && rest.len() > 1 && groups::is_named(&rest, &names) {
            refuse!("That names several units. Put a comma or “and” between them.");
        }
        let whole = amount(rest.clone());
        let length = rest.iter().position(is_word).filter(|length| *length > 0 && whole.is_err());
        let mut label = rest.cut(length.unwrap_or(usize::MAX)..usize::MAX);
        let dice = if length.is_some() { amount(rest)? } else { whole? };
        label.eat(&[","]);
        label.eat(&POINTS);
        Ok((subject, Amount { dice, label }))
    });
    if usual.is_ok() || words.first().is_none_or(is_word) {
        return usual;
    }
    let Some(length) = words.iter().position(is_word) else { return usual };
    let mut rest = words;
    let Ok(dice) = amount(rest.take(length)) else { return usual };
    rest.eat(&POINTS);
    rest.eat(&["to", "on"]);
    if rest.is_empty() {
        refuse!("Name the unit too.");
    }
    let subject = take(cx, &mut rest, 0, fallen)?;
    rest.finish()?;
    Ok((subject, Amount { dice, label: rest }))
}

/// Whether a word can be no part of an amount.
fn is_word(word: &Word<'_>) -> bool {
    word.quoted || !word.is_numeric() && !word.is_any(&OPERATORS) && Expr::parse(word.text).is_err()
}

/// The words after an amount, unless they look like more than a label. Quotes force one.
pub(super) fn label(cx: &Context<'_>, words: &Words<'_>) -> Result<Option<String>, Refusal> {
    if words.is_empty() {
        return Ok(None);
    }
    if let Some(slip) = words.iter().find_map(|word| word.as_slip_for(&[DIRECT])) {
        return Err(slip);
    }
    let names = cx.unit_names();
    let is_doubtful = |word: &Word<'_>| {
        !word.quoted
            && (!is_word(word)
                || word.is_any(&["=", "half", "halved", "double", "rolled", "secret", "except"])
                || word.is_any(&[DIRECT, "directly", "each", "all", "but"]))
    };
    let is_unit = |start: usize| {
        words.longest(&names, start, words.len()).is_some_and(|it| it.1 >= Fit::Word)
    };
    let goes_on = words[0].is_any(&JOINERS) && is_unit(1)
        || !words[0].quoted && names.best(words.text()).is_some_and(|it| it.0 == Fit::Exact);
    if goes_on {
        refuse!("Name every unit before the amount, with commas between them.");
    }
    if let Some(word) = words.iter().find(|word| is_doubtful(word)) {
        refuse!(
            "“{}” has no meaning after the amount. If it is part of a label, put that in quotes.",
            excerpt(word.text)
        );
    }
    if words.text().chars().count() > LONGEST_LABEL {
        refuse!("A label has at most {LONGEST_LABEL} characters.");
    }
    Unit::clean_name(words.text()).map(Some)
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
