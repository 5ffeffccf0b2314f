//! Finishing the commands that take dice, settings, members and other lists.

use volley_rules::{Library, fold};

use super::{actions, finish, ids, line, one_of, owned, units};
use crate::handlers::macros::Macros;
use crate::handlers::{config, packs, sheets};
use crate::run::Context;
use crate::{Completion, catalogue, export};

/// How the text so far will be read, or what is wrong with it, and the saved rolls that could follow.
pub(crate) fn roll(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(macros) = Macros::load(cx) else { return Vec::new() };
    let is_secret = catalogue::first_word(text).0.eq_ignore_ascii_case("secret");
    let dice = if is_secret { catalogue::first_word(text).1 } else { text.trim() };
    let dice = crate::run::dice::split_rolled(dice).0;
    let said = |label: String| Completion { label, text: text.to_owned() };
    let mut offers = match macros.parse(dice) {
        _ if dice.is_empty() || dice.starts_with("reveal") => Vec::new(),
        Ok(roll) => vec![said(format!("{} → {}", crate::shortened(dice, 30), roll.reading()))],
        Err(error) => {
            let mended =
                error.suggestions().iter().map(|better| line(text.replacen(dice, better, 1)));
            [said(format!("✗ {}", error.message()))].into_iter().chain(mended).collect()
        }
    };
    let saved = finish(text, |head| match head.trim_end() {
        head if head.is_empty() || head.ends_with(['+', ';']) || head == "secret" => {
            macros.names().cloned().collect()
        }
        _ => Vec::new(),
    });
    // While a saved roll's name is half typed, that it is not yet dice is no news.
    let at = if macros.parse(dice).is_ok() { offers.len() } else { 0 };
    offers.splice(at..at, saved);
    if text.is_empty() {
        let called = cx.table.state.call.iter().map(|call| call.dice.clone());
        offers.splice(0..0, called.map(line));
        offers.extend(
            owned(&["1d20", "2d6", "1d20+5 adv", "1d100", "6x 4d6k3"]).into_iter().map(line),
        );
    }
    offers
}

pub(crate) fn odds(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    if !"attack".starts_with(catalogue::first_word(text).0) {
        return roll(cx, text);
    }
    let attacks = finish(text, |head| match head.strip_prefix("attack ") {
        Some(rest) => actions::attack_words(cx, "", rest),
        None => owned(&["attack"]),
    });
    [attacks, if text.is_empty() { roll(cx, text) } else { Vec::new() }].concat()
}

pub(crate) fn call(_: &Context<'_>, text: &str) -> Vec<Completion> {
    finish(text, |head| match head.split_whitespace().count() {
        0 => owned(&["1d20", "2d20", "1d100"]),
        1 => owned(&["first", "best of 3", "median of 3"]),
        _ => Vec::new(),
    })
}

pub(crate) fn away(_: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || owned(&["1 day", "3 days", "1 week", "off"]))
}

pub(crate) fn duration(_: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || owned(&["12h", "24h", "2 days"]))
}

pub(crate) fn choice(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let choices = cx.table.state.vote.iter().flat_map(|vote| vote.choices.iter().zip(1..));
    let choices = choices.map(|(choice, number): (_, usize)| Completion {
        label: format!("{number}. {}", choice.label),
        text: number.to_string(),
    });
    let written =
        (!text.is_empty() && !text.starts_with(char::is_numeric)).then(|| line(text.to_owned()));
    labelled(text, choices.collect()).into_iter().chain(written).collect()
}

pub(crate) fn member(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    labelled(text, mentions(cx))
}

pub(crate) fn log(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    [units::unit(cx, text), member(cx, text)].concat()
}

pub(crate) fn sheet(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || {
        sheets::all(cx).unwrap_or_default().iter().map(|unit| unit.name().to_owned()).collect()
    })
}

pub(crate) fn saved_roll(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || {
        Macros::load(cx).map(|macros| macros.names().cloned().collect()).unwrap_or_default()
    })
}

pub(crate) fn format(_: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || owned(&export::FORMATS))
}

pub(crate) fn topic(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(library) = cx.library() else { return Vec::new() };
    one_of(text, || {
        [ids(&library.topics(Some(cx.game().system()))), ids(&library.topics(None))].concat()
    })
}

pub(crate) fn command(_: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || {
        ["all"]
            .into_iter()
            .chain(catalogue::commands().iter().map(|it| it.name))
            .map(str::to_owned)
            .collect()
    })
}

pub(crate) fn fight(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(names) = cx.library().map(|library| library.fight_names()) else { return Vec::new() };
    let all = names.iter().map(|((system, scenario), title, id)| Completion {
        label: if scenario.is_some() {
            format!("{id}: {title} ({system})")
        } else {
            format!("{id}: {title}")
        },
        text: id.to_owned(),
    });
    labelled(text, all.collect())
}

pub(crate) fn config(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let mut pairs: Vec<(&str, String)> =
        ids(&Library::system_names()).into_iter().map(|id| ("system", id)).collect();
    pairs.extend(
        config::KEYS
            .iter()
            .flat_map(|key| owned(key.values).into_iter().map(|value| (key.name, value))),
    );
    finish(text, |head| match head.rsplit(' ').next().and_then(|last| last.strip_suffix('=')) {
        _ if !cx.is_gm() => Vec::new(),
        Some(typed) => {
            pairs.iter().filter(|(key, _)| *key == typed).map(|(_, value)| value.clone()).collect()
        }
        None => pairs.iter().map(|(key, value)| format!("{key}={value}")).collect(),
    })
}

pub(crate) fn pack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || packs::names(cx, true).map(|names| ids(&names)).unwrap_or_default())
}

/// The members who have played here, by name.
pub(super) fn mentions(cx: &Context<'_>) -> Vec<Completion> {
    let profiles = cx.profiles().unwrap_or_default().into_iter();
    profiles
        .map(|profile| Completion {
            label: format!("@{}", profile.name),
            text: cx.mention(&profile.id),
        })
        .collect()
}

/// Those of `all` whose label holds what was typed.
fn labelled(text: &str, mut all: Vec<Completion>) -> Vec<Completion> {
    all.retain(|completion| fold(&completion.label).contains(&fold(text)));
    all
}
