//! Writing lines: actions as they are stored, and stored lines as a person would type them.

use std::ops::Range;

use volley_rules::{Action, Game, Unit, UnitId, Verb, Viewer};

use super::action::KEYWORDS;
use super::{Words, prose, rolled};
use crate::names::CommandName;
use crate::table::sight;

/// An attack as the text after `/attack`, with its targets as ids.
pub(crate) fn attack(action: &Action) -> String {
    let mut words: Vec<String> = Vec::new();
    match &action.verb {
        Verb::Slots(count, _) => words.push(format!("{count}d20")),
        Verb::Attack(strikes) => {
            words.extend(strikes.iter().filter_map(|it| it.parts().0.map(str::to_owned)));
            // One thing may be aimed at several units.
            if action.targets().len() > 1 {
                words.dedup();
            }
        }
        Verb::Do(id, _) => words.push(id.clone()),
        _ => {}
    }
    words.extend(action.targets().iter().map(UnitId::to_string));
    if let Some(extras) = &action.extras {
        words.extend(extras.stat.iter().chain(&extras.dice).chain(&extras.options).cloned());
        words.extend(extras.goal.map(|goal| format!("vs {goal}")));
    }
    let using: Vec<&str> = action.using.iter().map(|usage| usage.parts().0).collect();
    words.extend((!using.is_empty()).then(|| format!("using {}", using.join(", "))));
    words.join(" ")
}

/// `line` with a name in place of each unit's id, or `None` if `viewer` knows of no such unit.
pub(crate) fn with_names(line: &str, game: &Game, viewer: &Viewer) -> Option<String> {
    match CommandName::split(line) {
        Some((name, text)) if !name.has_unit_ids(text) => Some(line.to_owned()),
        _ => ids_as_names(line, game, viewer),
    }
}

/// The same for any text in which `#3` is known to be a unit's id.
pub(crate) fn ids_as_names(text: &str, game: &Game, viewer: &Viewer) -> Option<String> {
    let (text, story) = text.split_at(prose::start(text));
    let (mut spelt, mut copied) = (String::with_capacity(2 * text.len()), 0);
    let mut spell = |word: &str, span: Range<usize>| {
        if let Some(Ok(number)) = word.strip_prefix('#').map(str::parse::<u32>) {
            spelt += &text[copied..span.start];
            spelt += &name(sight::unit(game, UnitId::new(number), viewer)?);
            copied = span.end;
        }
        Some(())
    };
    // Every prompt spells several buttons, whose lines need no more than parting at spaces.
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" #/-".contains(&byte)) {
        let mut start = 0;
        for word in text.split(' ') {
            spell(word, start..start + word.len())?;
            start += word.len() + 1;
        }
    } else {
        Words::new(text).iter().try_for_each(|word| spell(word.text, word.span.clone()))?;
    }
    Some(spelt + &text[copied..] + story)
}

/// A unit's name as it can be typed: in quotes, where it might be read as something else.
pub(crate) fn name(unit: &Unit) -> String {
    let name = unit.name();
    let is_keyword =
        KEYWORDS.iter().chain(&[rolled::KEYWORD]).any(|keyword| keyword.eq_ignore_ascii_case(name));
    let has_marks = name.contains([',', '=', ';', '|', ':', '"', '“', '”'])
        || name.starts_with(['#', '+', '-']);
    match is_keyword || has_marks {
        true => format!("\"{}\"", name.replace(['"', '“', '”'], " ")),
        false => name.to_owned(),
    }
}

/// `text` with the first whole-word `typed` in it swapped for `meant`.
pub(crate) fn swap(text: &str, typed: &str, meant: &str) -> Option<String> {
    let (start, _) = text.match_indices(typed).find(|(start, _)| {
        let is_letter = |letter: char| letter.is_alphanumeric();
        !text[..*start].ends_with(is_letter) && !text[start + typed.len()..].starts_with(is_letter)
    })?;
    (!typed.is_empty())
        .then(|| format!("{}{meant}{}", &text[..start], &text[start + typed.len()..]))
}
