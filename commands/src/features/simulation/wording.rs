//! What-ifs as a GM would say them, put as the commands that they mean.

use volley_rules::{Game, Refusal, Unit, Viewer, fold};

use crate::error::refuse;
use crate::grammar::{Words, groups, spelling};
use crate::names::{ADD, CommandName, EFFECT, GIVE, REMOVE, SET};
use crate::text::{excerpt, first_word};

const MORE: [&str; 2] = ["more", "extra"];
const FEWER: [&str; 2] = ["fewer", "less"];

/// The most words in the name of a kind of unit.
const LONGEST_KIND: usize = 4;

/// Whether a text starts as `2 more ghouls` does, so that its number counts no fights.
pub(super) fn counts_units(text: &str) -> bool {
    Words::new(text).get(1).is_some_and(|word| word.is_any(&MORE) || word.is_any(&FEWER))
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

/// The commands, without their slashes, that one what-if comes to.
pub(super) fn commands(part: &str) -> Vec<String> {
    let (word, rest) = first_word(part);
    let is_fewer = |text: &str| Words::new(text).get(1).is_some_and(|it| it.is_any(&FEWER));
    let spelt = |command: CommandName, text: &str| format!("{} {text}", command.as_str());
    let swap = [" with ", " for ", " by "].iter().find_map(|joint| rest.split_once(joint));
    match (word.to_lowercase().as_str(), swap) {
        ("replace" | "swap", Some((old, new))) => vec![spelt(ADD, new), spelt(REMOVE, old)],
        ("with", _) if !is_fewer(rest) => vec![spelt(ADD, rest)],
        ("with" | "without" | "no", _) => vec![spelt(REMOVE, rest)],
        ("another", _) => vec![spelt(ADD, part)],
        _ if CommandName::split_in_full(part).is_some() => vec![part.to_owned()],
        _ if counts_units(part) => vec![spelt(if is_fewer(part) { REMOVE } else { ADD }, part)],
        _ if Words::new(part).last().is_some_and(|it| it.copies().is_some()) => {
            vec![spelt(ADD, part)]
        }
        _ => vec![part.to_owned()],
    }
}

/// A text, parted at each comma or `and` that another change follows.
pub(super) fn clauses(text: &str) -> Vec<&str> {
    let (words, mut clauses, mut start) = (Words::new(text), Vec::new(), 0);
    for pair in words.windows(2).filter(|pair| pair[0].is_any(&[",", "and"])) {
        if pair[1].is_any(&[ADD.as_str(), REMOVE.as_str(), SET.as_str(), "give", "without"]) {
            clauses.push(text[start..pair[0].span.start].trim_end_matches([',', ' ']));
            start = pair[1].span.start;
        }
    }
    clauses.push(&text[start..]);
    clauses
}

/// A change as the table would need it. There it matters which of several ghouls go, and a maximum
/// is not passed by accident, but on a copy that would only be in the way.
pub(super) fn in_full(line: &str, game: &Game) -> Result<String, Refusal> {
    let Some((command, text)) = CommandName::split(line) else { return about_units(line, game) };
    let (units, rest) = match command {
        REMOVE => picked(text, game)?,
        SET => subject(text, game),
        _ => (Vec::new(), ""),
    };
    let whom: Vec<String> = units.iter().map(|unit| unit.id().to_string()).collect();
    let health = Words::new(rest);
    let maximum = match &health[..] {
        [stat, sign @ .., value]
            if game.rules().is_health(stat.text)
                && sign.iter().all(|it| it.is_any(&["=", "to"]))
                && !value.is_signed() =>
        {
            let points = value.text.parse::<i64>().ok();
            let is_above = |points: &i64| units.iter().any(|unit| unit.health().1 < *points);
            points.filter(is_above).map(|points| format!(" max_hp={points} hp={points}"))
        }
        _ => None,
    };
    Ok(match units.is_empty() || command == SET && maximum.is_none() && !is_plural(text, &units) {
        true => line.to_owned(),
        false => command.with(whom.join(", ") + &maximum.unwrap_or_else(|| format!(" {rest}"))),
    })
}

/// `ogre hp 90` or `the goblins are surprised`, which start with no command.
fn about_units(line: &str, game: &Game) -> Result<String, Refusal> {
    let (units, rest) = subject(line, game);
    let whom: Vec<String> = units.iter().map(|unit| unit.id().to_string()).collect();
    match first_word(rest) {
        _ if units.is_empty() || rest.is_empty() => refuse!(
            "A change is one of a GM's lines, such as {}.",
            [ADD, REMOVE, SET, GIVE, EFFECT].map(CommandName::as_str).join(", ")
        ),
        ("is" | "are", effect) => Ok(EFFECT.with(format!("{} {effect}", whom.join(", ")))),
        (word, stats) => {
            let stats = if ["has", "have"].contains(&word) { stats } else { rest };
            let whom = if let [only] = units[..] { spelling::name(only) } else { whom.join(", ") };
            in_full(&SET.with(format!("{whom} {stats}")), game)
        }
    }
}

/// The standing units that a text starts by naming, as one or as a kind, and the rest of it.
pub(super) fn subject<'g, 't>(text: &'t str, game: &'g Game) -> (Vec<&'g Unit>, &'t str) {
    let (mut words, names) = (Words::new(text), game.unit_names(&Viewer::Gm));
    words.eat(&["all"]);
    words.eat(&["the"]);
    let after = |count: usize| words.get(count).map_or("", |word| &text[word.span.start..]);
    let named = words.longest(&names, 0, usize::MAX).and_then(|(count, _)| {
        Some((vec![game.unit(names.pick(words.text_of(0..count)).ok()?).ok()?], after(count)))
    });
    let of_kind = |count: usize| Some((alike(words.text_of(0..count), game), after(count)));
    let mut kinds = (1..=words.len().min(LONGEST_KIND)).rev().filter_map(of_kind);
    let is_all = first_word(text).0.eq_ignore_ascii_case("all");
    named
        .filter(|_| !is_all)
        .or_else(|| kinds.find(|(units, _)| !units.is_empty()))
        .unwrap_or_default()
}

/// Whether a text names these units by a plural alone, as the table does not let it.
fn is_plural(text: &str, units: &[&Unit]) -> bool {
    units.len() > 1 && !groups::leads(&Words::new(text)) && !text.starts_with('#')
}

/// The last to arrive, for `2 ghouls`, and all of them for `the ghouls`.
fn picked<'g>(text: &str, game: &'g Game) -> Result<(Vec<&'g Unit>, &'static str), Refusal> {
    let mut words = Words::new(text);
    let count = words.first().and_then(|it| it.spelt_number().or(it.text.parse().ok()));
    words.take((count.is_some() || words.first().is_some_and(|it| it.is("the"))).into());
    words.eat(&FEWER);
    let mut units = alike(words.text(), game);
    match count.filter(|_| !units.is_empty()) {
        Some(count) if count <= units.len() as u64 => {
            drop(units.drain(..units.len() - count as usize))
        }
        Some(_) => refuse!("“{}” is more than the {} standing.", excerpt(text), units.len()),
        None if game.unit_names(&Viewer::Gm).best(words.text()).is_some() => units.clear(),
        None => {}
    }
    Ok((units, ""))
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
