//! Finishing a unit's action with what is legal now.

use volley_rules::{Aim, Library, Side, Unit};

use super::{MOST, finish, ids, line, one_of, owned, units};
use crate::Completion;
use crate::grammar::action::{Phrase, VERBS};
use crate::grammar::spelling;
use crate::handlers::{actions, help, setup};
use crate::run::Context;

/// The most lines that are tried against the rules for one answer.
const TRIED: usize = 120;

pub(crate) fn attack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let has_foes =
        cx.game().has_fight() && cx.game().units().iter().any(|unit| unit.side() == Side::Enemies);
    if !has_foes && setup::may_start(cx) && (cx.table.state.impromptu || !cx.game().has_fight()) {
        return first_attack(cx, text);
    }
    if setup::is_newcomer(cx) {
        let Ok(library) = cx.library() else { return Vec::new() };
        return finish(text, |_| {
            [library.default_arms(cx.game().system()), units::names(cx)].concat()
        });
    }
    legal(cx, "attack", text, finish(text, |head| attack_words(cx, text, head)))
}

/// What may follow `head` in an attack, whether or not it is legal now.
pub(super) fn attack_words(cx: &Context<'_>, text: &str, head: &str) -> Vec<String> {
    let Some(unit) = actor(cx, text) else {
        return clause_words(cx, None, head);
    };
    let (arms, foes) = (cx.game().arms(unit), cx.game().foes(unit));
    let foes: Vec<String> = foes.into_iter().map(spelling::name).collect();
    let mut words: Vec<String> = Vec::new();
    for arm in &arms {
        match arm.aim {
            Aim::Foe => words.extend(foes.iter().take(MOST).map(|foe| format!("{} {foe}", arm.id))),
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

pub(crate) fn clauses(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let crate::Input::Line(typed) = &cx.request.input else { return Vec::new() };
    let verb = crate::catalogue::find(typed).map_or("", |(command, _)| command.name);
    legal(cx, verb, text, finish(text, |head| clause_words(cx, actor(cx, text), head)))
}

pub(crate) fn usage(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let things = actor(cx, text).map(|unit| ids(&cx.game().usable_names(unit))).unwrap_or_default();
    legal(
        cx,
        "use",
        text,
        finish(text, |head| if head.is_empty() { things.clone() } else { units::names(cx) }),
    )
}

pub(crate) fn check(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Some(unit) = actor(cx, text) else { return Vec::new() };
    let passes = |stat: &String| {
        ["", " 10"]
            .iter()
            .any(|number| actions::check_line(cx, "check", &format!("{stat}{number}")).is_ok())
    };
    one_of(text, || {
        ids(&Library::setting_names(unit.system())).into_iter().filter(passes).collect()
    })
}

pub(crate) fn loot(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Some(unit) = actor(cx, text) else { return Vec::new() };
    let (rewards, gear) = (ids(&cx.game().reward_names(unit)), ids(&cx.game().gear_names(unit)));
    let fitted = rewards
        .iter()
        .flat_map(|reward| gear.iter().map(move |gear| format!("{reward} on {gear}")));
    legal(
        cx,
        "loot",
        text,
        one_of(text, || rewards.iter().cloned().chain(fitted.clone()).collect()),
    )
}

pub(crate) fn heading(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let ways = |way: &str| {
        units::names(cx).iter().map(|name| format!("{way} {name}")).collect::<Vec<String>>()
    };
    legal(cx, "move", text, one_of(text, || [ways("toward"), ways("away")].concat()))
}

pub(crate) fn orders(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    finish(text, |head| {
        let order = head
            .rsplit([';', ':'])
            .next()
            .unwrap_or(head)
            .trim_start()
            .trim_start_matches("default ");
        match order.strip_prefix("attack ") {
            Some(rest) => attack_words(cx, "", rest),
            None if head.is_empty() => owned(&[&VERBS[..], &["default", "clear"]].concat()),
            None if order.is_empty() => owned(&VERBS),
            None => Vec::new(),
        }
    })
}

/// Attacks that would set a fight up.
fn first_attack(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(library) = cx.library() else { return Vec::new() };
    let mut systems = ids(&Library::system_names());
    systems.retain(|system| !cx.game().has_fight() || system == cx.game().system());
    systems.sort_by_key(|system| system != cx.table.system());
    let examples =
        systems.iter().map(|system| help::first_attack(&library, system).replace("/attack ", ""));
    let mut words: Vec<String> = examples.collect();
    for system in systems.iter().filter(|_| !text.is_empty()) {
        let mut foes = ids(&library.template_names(Some(system)));
        foes.retain(|foe| library.default_template(system).ok() != Some(foe));
        let arms = [library.default_arms(system), ids(&library.weapon_names(system))].concat();
        words.extend(
            arms.iter()
                .take(MOST)
                .flat_map(|arm| foes.iter().take(MOST).map(move |foe| format!("{arm} {foe}"))),
        );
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
        words.extend(units::names(cx).iter().map(|name| format!("as {name}")));
    }
    words
}

/// The unit that `text` would act for, if the member may know what it carries.
fn actor<'c>(cx: &'c Context<'_>, text: &str) -> Option<&'c Unit> {
    let named =
        Phrase::new("attack", text, cx.game(), &cx.viewer()).ok().and_then(|phrase| phrase.actor);
    actions::actor(cx, named, "").ok().filter(|unit| unit.is_known_to(&cx.viewer()))
}

/// Those of `lines` that are legal now, after the text itself if it is.
fn legal(cx: &Context<'_>, verb: &str, text: &str, lines: Vec<Completion>) -> Vec<Completion> {
    let whole = (text.trim().contains(' ')).then(|| line(text.to_owned()));
    let lines = whole.into_iter().chain(lines).take(TRIED);
    lines.filter(|line| actions::check_line(cx, verb, &line.text).is_ok()).take(MOST).collect()
}
