//! Finishing a unit's action with what is legal now.

use volley_rules::{Aim, Unit};

use crate::completion::{
    MAX_COMPLETIONS, completion_of, finish_with, ids, one_of, owned, unit_words,
};
use crate::context::Context;
use crate::features::{actor, setup};
use crate::grammar::action::Phrase;
use crate::grammar::spelling;
use crate::names::{ATTACK, CHECK, CommandName, LOOT, MOVE, USE};
use crate::outcome::Completion;

/// The most lines that are tried against the rules for one answer.
const TRIED: usize = 120;

pub(crate) fn attack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    if setup::would_add_foe(cx) {
        return first_attack(cx, text);
    }
    if setup::is_newcomer(cx) {
        let Ok(library) = cx.library() else { return Vec::new() };
        return finish_with(text, |_| {
            [library.default_arms(cx.game().rules().id()), unit_words(cx)].concat()
        });
    }
    legal(cx, ATTACK, text, finish_with(text, |head| attack_words(cx, text, head)))
}

/// What may follow `head` in an attack, whether or not it is legal now.
pub(crate) fn attack_words(cx: &Context<'_>, text: &str, head: &str) -> Vec<String> {
    let Some(unit) = acting_unit(cx, text) else {
        return clause_words(cx, None, head);
    };
    let (arms, foes) = (cx.game().arms(unit), cx.game().foes(unit));
    let foes: Vec<String> = foes.into_iter().map(spelling::name).collect();
    let mut words: Vec<String> = Vec::new();
    for arm in &arms {
        match arm.aim {
            Aim::Foe => words
                .extend(foes.iter().take(MAX_COMPLETIONS).map(|foe| format!("{} {foe}", arm.id))),
            _ => words.push(arm.id.clone()),
        }
    }
    let names_target = foes.iter().any(|foe| head.contains(foe.as_str()));
    match (head.is_empty() && !arms.is_empty() && text.is_empty(), names_target) {
        (true, _) => words,
        (_, true) => clause_words(cx, Some(unit), head),
        _ if head.is_empty() => [words, foes].concat(),
        _ => [foes, words, clause_words(cx, Some(unit), head)].concat(),
    }
}

pub(crate) fn clauses(cx: &Context<'_>, command: CommandName, text: &str) -> Vec<Completion> {
    legal(
        cx,
        command,
        text,
        finish_with(text, |head| clause_words(cx, acting_unit(cx, text), head)),
    )
}

pub(crate) fn usage(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let things =
        acting_unit(cx, text).map(|unit| ids(&cx.game().usable_names(unit))).unwrap_or_default();
    legal(
        cx,
        USE,
        text,
        finish_with(text, |head| if head.is_empty() { things.clone() } else { unit_words(cx) }),
    )
}

pub(crate) fn check(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let passes = |stat: &String| {
        ["", " 10"]
            .iter()
            .any(|number| actor::check_line(cx, CHECK, &format!("{stat}{number}")).is_ok())
    };
    one_of(text, || ids(&cx.game().rules().setting_names()).into_iter().filter(passes).collect())
}

pub(crate) fn loot(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Some(unit) = acting_unit(cx, text) else { return Vec::new() };
    let (rewards, gear) = (ids(&cx.game().reward_names(unit)), ids(&cx.game().gear_names(unit)));
    let fitted = rewards
        .iter()
        .flat_map(|reward| gear.iter().map(move |gear| format!("{reward} on {gear}")));
    legal(cx, LOOT, text, one_of(text, || rewards.iter().cloned().chain(fitted.clone()).collect()))
}

pub(crate) fn heading(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let ways = |way: &str| {
        unit_words(cx).iter().map(|name| format!("{way} {name}")).collect::<Vec<String>>()
    };
    legal(cx, MOVE, text, one_of(text, || [ways("toward"), ways("away")].concat()))
}

/// Attacks that would set a fight up.
fn first_attack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(library) = cx.library() else { return Vec::new() };
    let mut systems = ids(&library.systems_by_name());
    systems.retain(|system| !cx.game().has_fight() || system == cx.game().rules().id());
    systems.sort_by_key(|system| system != cx.table.system());
    let examples = systems.iter().map(|system| library.first_attack(system));
    let mut words: Vec<String> = examples.collect();
    for system in systems.iter().filter(|_| !text.is_empty()) {
        let mut foes = ids(&library.templates(Some(system)));
        let default = library.default_template(system).ok();
        foes.retain(|foe| default != Some(foe));
        let arms = [library.default_arms(system), ids(&library.weapon_names(system))].concat();
        words.extend(arms.iter().take(MAX_COMPLETIONS).flat_map(|arm| {
            foes.iter().take(MAX_COMPLETIONS).map(move |foe| format!("{arm} {foe}"))
        }));
        words.extend(foes.into_iter().filter(|_| arms.is_empty()));
    }
    one_of(text, || words.clone())
}

fn clause_words(cx: &Context<'_>, unit: Option<&Unit>, head: &str) -> Vec<String> {
    let things = unit.map(|unit| ids(&cx.game().usable_names(unit))).unwrap_or_default();
    if head.contains("using ") && (head.ends_with("using ") || head.trim_end().ends_with(',')) {
        return things;
    }
    let mut words: Vec<String> = things.iter().map(|thing| format!("using {thing}")).collect();
    words.extend(
        owned(&["done", "behind", "lead"]).into_iter().filter(|word| !head.contains(word.as_str())),
    );
    if cx.is_gm() || cx.own_units().len() > 1 {
        words.extend(unit_words(cx).iter().map(|name| format!("as {name}")));
    }
    words
}

/// The unit that `text` would act for, if the member may know what it carries.
fn acting_unit<'c>(cx: &'c Context<'_>, text: &str) -> Option<&'c Unit> {
    let named =
        Phrase::new(ATTACK, text, cx.game(), &cx.viewer()).ok().and_then(|phrase| phrase.actor);
    actor::choose(cx, named, "", &cx.viewer()).ok().filter(|unit| unit.is_known_to(&cx.viewer()))
}

/// Those of `lines` that are legal now, after the text itself if it is.
fn legal(
    cx: &Context<'_>,
    command: CommandName,
    text: &str,
    lines: Vec<Completion>,
) -> Vec<Completion> {
    let whole = (text.trim().contains(' ')).then(|| completion_of(text.to_owned()));
    let lines = whole.into_iter().chain(lines).take(TRIED);
    lines
        .filter(|line| actor::check_line(cx, command, &line.text).is_ok())
        .take(MAX_COMPLETIONS)
        .collect()
}
