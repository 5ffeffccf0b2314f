//! What-ifs as a GM would say them, put as the commands that they mean.
//!
//! At the table it matters which of several ghouls go, and a maximum is not passed by accident. On
//! a copy, asking about either would only be in the way.

use volley_rules::internal::keys::ALLY;
use volley_rules::{Fit, Game, Refusal, Side, Unit, Viewer, fold};

use crate::error::refuse;
use crate::grammar::{Word, Words, groups, spelling};
use crate::names::{ADD, CommandName, EFFECT, GIVE, REMOVE, SET};
use crate::text::{excerpt, first_word};

const MORE: [&str; 2] = ["more", "extra"];
const FEWER: [&str; 2] = ["fewer", "less"];

/// The most words in the name of a kind of unit.
const LONGEST_KIND: usize = 4;

/// Whether a text starts as `2 more ghouls` does, so that its number counts no fights.
pub(super) fn counts_units(text: &str) -> bool {
    Words::new(text).get(1).is_some_and(is_comparative)
}

fn is_comparative(word: &Word<'_>) -> bool {
    word.is_any(&MORE) || word.is_any(&FEWER)
}

/// `add an ogre`, from `what if I add an ogre?`.
pub(super) fn without_lead(mut part: &str) -> &str {
    const LEADS: [&str; 10] =
        ["what", "if", "i", "we", "and", "then", "there", "is", "are", "were"];
    let is_question = first_word(part).0.eq_ignore_ascii_case("what");
    while LEADS.iter().any(|lead| first_word(part).0.eq_ignore_ascii_case(lead)) {
        part = first_word(part).1;
    }
    if is_question { part.trim_end_matches('?') } else { part }
}

/// A text, parted at each comma or `and` that another change follows.
pub(super) fn clauses(text: &str) -> Vec<&str> {
    let verbs = [ADD, REMOVE, SET, GIVE].map(CommandName::as_str);
    let (words, mut clauses, mut start) = (Words::new(text), Vec::new(), 0);
    for (index, pair) in words.windows(2).enumerate() {
        let is_counted = pair[1].is_count() && words.get(index + 2).is_some_and(is_comparative);
        let is_verb = pair[1].is_any(&verbs) || pair[1].is_any(&["without", "another"]);
        // `No Face` is a name.
        if pair[0].is_any(&[",", "and"]) && (is_counted || is_verb || pair[1].text == "no") {
            clauses.push(text[start..pair[0].span.start].trim_end_matches([',', ' ']));
            start = pair[1].span.start;
        }
    }
    clauses.push(&text[start..]);
    clauses
}

/// The lines that one what-if comes to in `game`.
pub(super) fn lines(said: &str, game: &Game) -> Result<Vec<String>, Refusal> {
    let (word, rest) = first_word(said);
    let is_fewer = |text: &str| Words::new(text).get(1).is_some_and(|it| it.is_any(&FEWER));
    let is_copies = |text: &str| Words::new(text).last().is_some_and(|it| it.copies().is_some());
    let is_about_unit = |text: &str| {
        let words = Words::new(text);
        let named = words.longest(&game.unit_names(&Viewer::Gm), 0, usize::MAX);
        named.is_some_and(|(count, fit)| fit == Fit::Exact && count < words.len())
            && !is_copies(text)
    };
    let swap = [" with ", " for ", " by "].iter().find_map(|joint| rest.split_once(joint));
    Ok(vec![match (CommandName::split_in_full(said), word.to_lowercase().as_str(), swap) {
        (Some((REMOVE, text)), ..) => removal(text, game)?,
        (Some((SET, text)), ..) => setting(text, game),
        (Some(_), ..) => said.to_owned(),
        _ if is_about_unit(said) => about_units(said, game)?,
        (_, "replace" | "swap", Some((old, new))) => return replacement(old, new, game),
        (_, "with", _) if is_about_unit(rest) => about_units(rest, game)?,
        (_, "with", _) if !is_fewer(rest) => ADD.with(rest),
        (_, "with" | "without" | "no", _) => removal(rest, game)?,
        _ if is_fewer(said) => removal(said, game)?,
        (_, first, _) if first == "another" || counts_units(said) || is_copies(said) => {
            ADD.with(said)
        }
        _ if CommandName::split(said).is_some() => said.to_owned(),
        _ => about_units(said, game)?,
    }])
}

fn removal(text: &str, game: &Game) -> Result<String, Refusal> {
    Ok(REMOVE.with(match &picked(text, game)?[..] {
        [] => text.replace(" and the ", " and "),
        units => ids(units),
    }))
}

/// The newcomers take the side and the number of those who go.
fn replacement(old: &str, new: &str, game: &Game) -> Result<Vec<String>, Refusal> {
    let units = Some(picked(old, game)?).filter(|it| !it.is_empty());
    let (units, mut arrival) = (units.unwrap_or_else(|| subject(old, game).0), ADD.with(new));
    let is_counted = Words::new(new).iter().any(|it| it.is_count() || it.copies().is_some());
    if units.len() > 1 && !is_counted {
        arrival += &format!(" x{}", units.len());
    }
    if units.first().is_some_and(|unit| unit.side() == Side::Players) {
        arrival += &format!(" {ALLY}");
    }
    Ok(vec![arrival, removal(old, game)?])
}

/// A `/set` that takes a plural for its units, and raises their maximum with their health.
fn setting(text: &str, game: &Game) -> String {
    let (units, rest) = subject(text, game);
    let points = match &Words::new(rest)[..] {
        [stat, sign @ .., value] if game.rules().is_health(stat.text) && !value.is_signed() => {
            value.text.parse().ok().filter(|_| sign.iter().all(|it| it.is_any(&["=", "to"])))
        }
        [value, stat] if game.rules().is_health(stat.text) && !value.is_signed() => {
            value.text.parse().ok()
        }
        _ => None,
    };
    SET.with(match points.filter(|points| units.iter().any(|unit| unit.health().1 < *points)) {
        Some(points) => format!("{} max_hp={points} hp={points}", ids(&units)),
        None if units.len() > 1 && !groups::leads(&Words::new(text)) => {
            format!("{} {rest}", ids(&units))
        }
        None => text.to_owned(),
    })
}

/// `ogre hp 90` or `the goblins are surprised`, which start with no command.
fn about_units(said: &str, game: &Game) -> Result<String, Refusal> {
    let (units, rest) = subject(said, game);
    if units.is_empty() || rest.is_empty() {
        let verbs = [ADD, REMOVE, SET, GIVE, EFFECT].map(CommandName::as_str).join(", ");
        refuse!("A change is one of a GM's lines, such as {verbs}.");
    }
    let (verb, more) = first_word(rest);
    let is_condition = match game.rules().is_from_file() {
        true => game.rules().condition_names().any(|it| it == first_word(more).0),
        false => !more.contains([' ', '=']),
    };
    if is_condition && ["is", "are"].contains(&verb) {
        return Ok(EFFECT.with(format!("{} {more}", ids(&units))));
    }
    let stats = if ["is", "are", "has", "have"].contains(&verb) { more } else { rest };
    let whom = match units[..] {
        [only] => spelling::name(only),
        _ => said.strip_suffix(rest).unwrap_or(said).to_owned(),
    };
    Ok(setting(&format!("{whom} {stats}"), game))
}

pub(super) fn ids(units: &[&Unit]) -> String {
    units.iter().map(|unit| unit.id().to_string()).collect::<Vec<String>>().join(", ")
}

/// The units that a text starts by naming, as one or as a kind, and the rest of it.
pub(super) fn subject<'g, 't>(text: &'t str, game: &'g Game) -> (Vec<&'g Unit>, &'t str) {
    let (mut words, names) = (Words::new(text), game.unit_names(&Viewer::Gm));
    let is_all = words.eat(&["all"]);
    words.eat(&["the"]);
    let after = |count: usize| words.get(count).map_or("", |word| &text[word.span.start..]);
    let named = words.longest(&names, 0, usize::MAX).and_then(|(count, _)| {
        Some((vec![game.unit(names.pick(words.text_of(0..count)).ok()?).ok()?], after(count)))
    });
    let of_kind = |count: usize| (alike(words.text_of(0..count), game), after(count));
    let mut kinds = (1..=words.len().min(LONGEST_KIND)).rev().map(of_kind);
    let found = named.filter(|_| !is_all).or_else(|| kinds.find(|(units, _)| !units.is_empty()));
    found.unwrap_or_default()
}

/// The last to arrive, for `2 ghouls`, and all of them for `the ghouls`. None for a unit's name.
fn picked<'g>(text: &str, game: &'g Game) -> Result<Vec<&'g Unit>, Refusal> {
    let mut words = Words::new(text);
    let count = words.first().and_then(|it| it.spelt_number().or(it.text.parse().ok()));
    words.take((count.is_some() || words.first().is_some_and(|it| it.is("the"))).into());
    words.eat(&FEWER);
    let mut units = alike(words.text(), game);
    match count.filter(|_| !units.is_empty()) {
        Some(count) if count <= units.len() as u64 => {
            Ok(units.split_off(units.len() - count as usize))
        }
        Some(_) => refuse!("“{}” is more than the {} standing.", excerpt(text), units.len()),
        None if game.unit_names(&Viewer::Gm).best(words.text()).is_some() => Ok(Vec::new()),
        None => Ok(units),
    }
}

/// The standing units of a kind, or with a word of it in their names.
fn alike<'g>(kind: &str, game: &'g Game) -> Vec<&'g Unit> {
    let typed = fold(kind);
    let those = |test: &dyn Fn(&str) -> bool| -> Vec<&'g Unit> {
        game.arrivals().iter().filter(|it| !it.is_out() && test(groups::kind(it))).collect()
    };
    Some(those(&|kind| groups::is_kind(&typed, kind)))
        .filter(|units| !units.is_empty())
        .unwrap_or_else(|| those(&|kind| kind.split(' ').any(|word| groups::is_kind(&typed, word))))
}
