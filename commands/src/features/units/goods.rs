//! What is given or taken, and how many of it.

use volley_dice::Expr;
use volley_rules::internal::is_same_thing;
use volley_rules::internal::keys::NEW;
use volley_rules::{Fit, Names, Refusal};

use crate::error::refuse;
use crate::grammar::Words;
use crate::text::excerpt;

const MAX_COUNT: i64 = 1_000_000_000;

/// How many are meant.
pub(super) enum Count {
    /// No number was given.
    One,
    /// `10 gold`, or `2d6 gold`.
    Amount(Expr),
    /// `potion x2`.
    Copies(i64),
    All,
}

/// The words for a thing, without those that count it.
pub(super) struct Goods<'t> {
    pub(super) name: Words<'t>,
    pub(super) count: Count,
    /// Whether `new` stands before the name.
    pub(super) is_new: bool,
}

impl<'t> Goods<'t> {
    /// Takes the count off `words`, unless all of them are one of the `known` names.
    pub(super) fn read(mut words: Words<'t>, known: &[&Names<String>]) -> Result<Self, Refusal> {
        let is_known = |words: &Words<'_>| known.iter().any(|it| exact(it, words.text()).is_some());
        let (mut count, mut is_new) = (Count::One, false);
        if !is_known(&words) && words.len() > 1 {
            is_new = words.eat(&[NEW.trim_end()]);
            count = take_count(&mut words, known)?;
        }
        if !is_known(&words) && words.len() > 1 {
            is_new |= words.eat(&[NEW.trim_end()]);
        }
        Ok(Self { name: words, count, is_new })
    }
}

fn take_count(words: &mut Words<'_>, known: &[&Names<String>]) -> Result<Count, Refusal> {
    let [first, .., last] = &words.clone()[..] else { return Ok(Count::One) };
    let copies = |count: u64| Count::Copies(i64::try_from(count).unwrap_or(i64::MAX));
    let leading = if let Some(count) = first.copies() {
        Some(copies(count))
    } else if first.is_numeric() && !first.text.starts_with(['-', '−', '–']) {
        Expr::parse(first.text.trim_start_matches('+')).ok().map(Count::Amount)
    } else if first.is_numeric() {
        refuse!("A count has no minus: one command gives, and another takes.");
    } else if first.is_any(&["a", "an", "the", "one", "my"]) {
        Some(Count::One)
    } else {
        let spelt = first.spelt_number().map(|count| Count::Amount(Expr::constant(count as i64)));
        spelt.or(first.is("all").then_some(Count::All))
    };
    words.take(leading.is_some().into());
    if words.len() > 1 && leading.is_some() {
        words.eat(&["x", "×", "of"]);
        if words.len() > 1 && matches!(leading, Some(Count::All)) {
            words.eat(&["the", "my", "his", "her", "its", "their"]);
        }
    }
    let rest = words.text_of(0..words.len().saturating_sub(1));
    let is_counted = known.iter().any(|names| exact(names, rest).is_some());
    let trailing = match (last.copies(), last.text.parse::<i64>()) {
        _ if words.len() < 2 || last.quoted => None,
        (Some(count), _) => Some(copies(count)),
        (None, Ok(count)) if is_counted && !last.is_signed() => Some(Count::Copies(count)),
        _ => None,
    };
    if trailing.is_some() {
        words.cut(words.len() - 1..usize::MAX);
        if words.len() > 1 {
            words.eat_last(&["x", "×"]);
        }
    }
    match (leading, trailing) {
        (None | Some(Count::One), Some(count)) | (Some(count), None) => Ok(count),
        (Some(_), Some(_)) => refuse!("Say how many once, as in 3 torches or torch x3."),
        (None, None) => Ok(Count::One),
    }
}

/// The one of `names` that is all of `typed`, or its singular or plural.
pub(super) fn exact(names: &Names<String>, typed: &str) -> Option<String> {
    let whole = names.best(typed).filter(|(fit, _)| *fit == Fit::Exact);
    whole.and_then(|(_, all)| all.into_iter().next()).or_else(|| {
        let is_it = |(_, label, id): &(&String, &str, &str)| {
            is_same_thing(label, typed) || is_same_thing(id, typed)
        };
        names.iter().find(is_it).map(|(name, ..)| name.clone())
    })
}

pub(super) fn check_count(count: i64, what: &str) -> Result<i64, Refusal> {
    if !(1..=MAX_COUNT).contains(&count) {
        refuse!("That comes to {count} {}. Count from 1 to {MAX_COUNT}.", excerpt(what));
    }
    Ok(count)
}
