//! What-ifs as a GM would say them, put as the commands that they mean.

use volley_rules::{Game, Refusal, Unit, fold};

use crate::error::refuse;
use crate::grammar::{Words, groups};
use crate::names::{ADD, CommandName, REMOVE, SET};
use crate::text::{excerpt, first_word};

const MORE: [&str; 2] = ["more", "extra"];
const FEWER: [&str; 2] = ["fewer", "less"];

/// Whether a text starts as `2 more ghouls` does, so that its number counts no fights.
pub(super) fn counts_units(text: &str) -> bool {
    Words::new(text).get(1).is_some_and(|word| word.is_any(&MORE) || word.is_any(&FEWER))
}

/// `add an ogre`, from `what if I add an ogre?`.
pub(super) fn without_lead(mut part: &str) -> &str {
    const LEADS: [&str; 6] = ["what", "if", "i", "we", "and", "then"];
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
        ("with" | "without", _) => vec![spelt(REMOVE, rest)],
        ("another", _) => vec![spelt(ADD, part)],
        _ if CommandName::split(part).is_some() => vec![part.to_owned()],
        _ if counts_units(part) => vec![spelt(if is_fewer(part) { REMOVE } else { ADD }, part)],
        _ if part.contains('=') => vec![spelt(SET, part)],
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

/// `remove 2 ghouls`, as the line that removes the last two to arrive. At the table it matters which
/// go, so there they must be named. Any other line stays as it is.
pub(super) fn with_units_picked(line: &str, game: &Game) -> Result<String, Refusal> {
    let Some((REMOVE, text)) = CommandName::split(line) else { return Ok(line.to_owned()) };
    let mut words = Words::new(text);
    let count = words.take(1).first().and_then(|it| it.spelt_number().or(it.text.parse().ok()));
    words.eat(&FEWER);
    let kind = fold(words.text());
    let is_alike = |unit: &&Unit| !unit.is_out() && groups::is_kind(&kind, groups::kind(unit));
    let alike = game.arrivals().iter().rev().filter(is_alike);
    let mut ids: Vec<String> = alike.map(|unit| unit.id().to_string()).collect();
    match count.filter(|count| *count > 0 && !ids.is_empty()) {
        None => return Ok(line.to_owned()),
        Some(count) if count <= ids.len() as u64 => ids.truncate(count as usize),
        Some(_) => refuse!("“{}” is more than the {} standing.", excerpt(text), ids.len()),
    }
    Ok(format!("{} {}", REMOVE.as_str(), ids.join(", ")))
}
