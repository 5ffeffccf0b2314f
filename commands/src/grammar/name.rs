//! Names that a member makes up. Any words could be one, so here alone words might go unread.

use volley_rules::internal::keys::SHARED;
use volley_rules::{Refusal, fold};

use super::settings::FLAGS;
use super::{Word, Words, duration};
use crate::error::refuse;
use crate::text::excerpt;

const SPANS: [&str; 6] = ["turn", "turns", "round", "rounds", "rnd", "rnds"];

/// What a name is for, which decides what it must not be taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Of {
    Unit,
    /// Gear, whose name may end in its bonus: `Sword +1`.
    Thing,
    Effect,
}

/// `words` as a new name, unless they look like something else. Quotes force a name.
pub(crate) fn free<'a>(words: &Words<'a>, of: Of) -> Result<&'a str, Refusal> {
    let mut words = words.clone();
    while words.len() > 1 && words.eat_last(&[",", "with", "and"]) {}
    if of == Of::Unit && matches!(&words[..], [only] if only.is("the")) {
        refuse!("That name would end at “the”. Put all of it in quotes.");
    }
    match stray_setting(&words, of).or_else(|| doubt(&words, of)) {
        None => Ok(words.text()),
        Some(why) => {
            refuse!("{why} If “{}” is all one name, put it in quotes.", excerpt(words.text()))
        }
    }
}

/// What the end of a name may have been meant to set, or its start to take off.
fn stray_setting(words: &Words<'_>, of: Of) -> Option<String> {
    let [first, .., last] = &words[..] else { return None };
    let before = &words[words.len() - 2];
    if of == Of::Effect {
        let is_lifted = first.is("no") && words[1].is("longer") || fold(first.text) == "isnt";
        let is_span = last.is_like(&["rounds", "round", "runden", "turns", "turn"]);
        let why = if is_lifted {
            "To take one off, end the line with its name and “off”."
        } else if before.is_count() && is_span
            || before.is_like(&["save"]) && last.is_like(&["ends"])
        {
            "That looks like a duration. An effect takes a length such as rounds=2 or turns=2, or \
             stays until taken off."
        } else {
            return None;
        };
        return (!last.is_any(&SPANS)).then(|| why.to_owned());
    }
    // `Crystal Shard` is a name, and a unit that is not shared gives no secret away.
    let is_name = last.text.contains(char::is_uppercase) || last.is("shard");
    let is_like = |flag: &&str| last.is_like(&[flag]) && !(*flag == SHARED && is_name);
    if of != Of::Unit {
        None
    } else if let Some(flag) = FLAGS.into_iter().find(is_like) {
        Some(format!("“{}” looks like {flag}, which stands as a plain word.", excerpt(last.text)))
    } else if !last.quoted && (last.text.starts_with('@') || last.text.starts_with("<@")) {
        Some("To give a unit to a member, type owner=@member.".to_owned())
    } else {
        (before.is("at") && last.is_numeric())
            .then(|| "A place has two numbers, as in at 3,0.".to_owned())
    }
}

/// What else the words look like.
fn doubt(words: &Words<'_>, of: Of) -> Option<String> {
    let plain = || words.iter().filter(|word| !word.quoted);
    let later = || words.iter().skip(1).filter(|word| !word.quoted);
    let has_digit = |word: &&Word<'_>| word.text.contains(|it: char| it.is_ascii_digit());
    let is_signed = |word: &&Word<'_>| word.is_signed() || word.is_any(&["+", "="]);
    if let Some(length) = duration_in(words, of) {
        let advice = match of {
            Of::Effect => {
                "An effect takes a length such as rounds=2 or turns=2, or stays until taken off."
            }
            Of::Unit | Of::Thing => "Only an effect has one.",
        };
        return Some(format!("“{}” looks like a duration. {advice}", excerpt(length)));
    }
    if let Some(dice) = plain().find(|word| is_dice(word.text, of)) {
        let dice = excerpt(dice.text);
        return Some(format!(
            "“{dice}” looks like dice. Say what they are for, as in damage={dice}."
        ));
    }
    if plain().filter(has_digit).count() > 1 {
        return Some("That looks like stats with numbers, but this game has no such stats.".into());
    }
    if let Some(word) = plain().find(|word| word.bonus().is_some_and(|it| it.1.starts_with('+'))) {
        return Some(format!(
            "“{}” looks like a bonus, but not to a stat of this game.",
            excerpt(word.text)
        ));
    }
    let may_be_signed = usize::from(of == Of::Thing && words.len() > 1);
    if let Some(sign) = words.iter().rev().skip(may_be_signed).find(is_signed) {
        return Some(format!("“{}” needs one of this game's stats beside it.", excerpt(sign.text)));
    }
    // `Gwen, the Bold` is one name.
    let is_list = |pair: &[Word<'_>]| {
        pair[0].is(",") && !pair[1].is("the") || pair[0].is("&") && of != Of::Unit
    };
    if words.windows(2).any(is_list) {
        return Some("That looks like a list. Give one at a time.".into());
    }
    if of == Of::Effect
        && words.first().is_some_and(|word| {
            word.text.parse::<u64>().is_ok() && !word.quoted
                || word.is_numeric() && word.text.contains(['-', '–'])
        })
    {
        return Some(
            "No one unit has that number, and an effect's name starts with a word.".into(),
        );
    }
    if of == Of::Effect && later().any(|word| word.copies().is_some()) {
        return Some("An effect has no copies: one of the same name is renewed.".into());
    }
    if words.len() > 1 && words.last().is_some_and(|word| word.is_any(&["secret", "secretly"])) {
        return Some("Only a unit can be secret, with “hidden” or “reserve”.".into());
    }
    let keyword = match of {
        Of::Unit => later().find(|word| word.is_any(&["ally", "allied", "friendly", "rolled"])),
        Of::Thing => later().find(|word| word.is_any(&["off", "rolled"])),
        Of::Effect => {
            plain().find(|word| word.is_any(&["off", "remove", "removed", "ends", "rolled"]))
        }
    };
    keyword.map(|word| match (of, word.is("rolled")) {
        (_, true) => "“rolled” comes last on the line, followed by the faces of the dice.".into(),
        (Of::Unit, _) => "To make it an ally, end the line with “ally”.".into(),
        _ => "To take one off, end the line with its name and “off”.".into(),
    })
}

/// The words that look like a duration, such as `1 turn`, `two minutes` or `until dawn`.
fn duration_in<'a>(words: &Words<'a>, of: Of) -> Option<&'a str> {
    let is_time = |text: &str| duration::parse_duration(text).is_some();
    (0..words.len()).find_map(|index| {
        let (word, next) = (&words[index], words.get(index + 1));
        let is_span = |unit: &Word<'_>| {
            unit.is_any(&SPANS)
                || !unit.quoted && unit.text.len() > 1 && is_time(&format!("1 {}", unit.text))
        };
        if (word.is_count() || word.is("next")) && next.is_some_and(is_span) {
            return Some(words.text_of(index..index + 2));
        }
        let unit = word.text.trim_start_matches(|it: char| it.is_ascii_digit()).to_lowercase();
        let is_joined = word.is_numeric()
            && (is_time(word.text)
                || SPANS.contains(&unit.as_str())
                || ["r", "t"].contains(&unit.as_str()));
        let is_lead = word.is_any(&["until", "till", "til"])
            || word.is_any(&SPANS) && next.is_some_and(Word::is_numeric)
            || !word.quoted
                && index > 0
                && fold(word.text).split(' ').any(|it| SPANS.contains(&it))
            || word.is("for") && next.is_some_and(Word::is_numeric);
        let start = if is_joined || word.is_any(&["until", "for"]) {
            index
        } else {
            index.saturating_sub(1)
        };
        (of == Of::Effect && (is_joined || is_lead)).then(|| words.text_of(start..words.len()))
    })
}

/// Whether a word starts as dice do. A unit may be called D4.
fn is_dice(word: &str, of: Of) -> bool {
    let sides = word.trim_start_matches(|it: char| it.is_ascii_digit() || it == '+' || it == '(');
    (sides.len() < word.len() || of != Of::Unit)
        && sides
            .strip_prefix(['d', 'D'])
            .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
}
