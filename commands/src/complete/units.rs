//! Finishing the commands that name units, templates and stats.

use volley_rules::{Library, Unit};

use super::{desk, finish, ids, one_of, owned};
use crate::Completion;
use crate::grammar::{Words, spelling};
use crate::handlers::sheets;
use crate::run::Context;

pub(crate) fn unit(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || names(cx))
}

pub(crate) fn join(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let sheets: Vec<String> =
        sheets::all(cx).unwrap_or_default().iter().map(spelling::name).collect();
    finish(text, |head| {
        if head.is_empty() { [sheets.clone(), templates(cx)].concat() } else { settings(cx, head) }
    })
}

pub(crate) fn add(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    finish(text, |head| match head {
        "" => templates(cx),
        _ if head.ends_with(' ') => {
            [owned(&["x2", "hidden", "shared", "reserve"]), settings(cx, head)].concat()
        }
        _ => settings(cx, head),
    })
}

pub(crate) fn set(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |_, head| settings(cx, head))
}

pub(crate) fn give(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, head| {
        if head.ends_with(" on ") {
            return ids(&cx.game().gear_names(unit));
        }
        let gifts =
            cx.library().map(|library| ids(&library.gift_names(unit.system()))).unwrap_or_default();
        let taken = ids(&unit.belonging_names()).into_iter().map(|id| format!("{id} off"));
        gifts.into_iter().chain(taken).collect()
    })
}

pub(crate) fn effect(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    after_unit(cx, text, |unit, head| match head.trim().eq_ignore_ascii_case(unit.name()) {
        true => ids(&unit.effect_names()).into_iter().map(|name| format!("{name} off")).collect(),
        false => owned(&["rounds=1", "rounds=2", "rounds=3", "damage=1d4"]),
    })
}

/// The names of the units that the member knows of.
pub(super) fn names(cx: &Context<'_>) -> Vec<String> {
    let viewer = cx.viewer();
    cx.game()
        .units()
        .into_iter()
        .filter(|unit| unit.is_seen_by(&viewer))
        .map(spelling::name)
        .collect()
}

fn after_unit(
    cx: &Context<'_>,
    text: &str,
    words: impl Fn(&Unit, &str) -> Vec<String>,
) -> Vec<Completion> {
    finish(text, |head| match Words::new(head).name(&cx.game().unit_names(&cx.viewer()), 0) {
        _ if head.is_empty() => names(cx),
        Ok((unit, _)) => cx.game().unit(unit).map(|unit| words(unit, head)).unwrap_or_default(),
        Err(_) => Vec::new(),
    })
}

/// The templates of the fight's system, or with no fight of every system, the table's first.
fn templates(cx: &Context<'_>) -> Vec<String> {
    let Ok(library) = cx.library() else { return Vec::new() };
    let here = ids(&library.template_names(Some(cx.game().system())));
    if cx.game().has_fight() { here } else { [here, ids(&library.template_names(None))].concat() }
}

/// The keys of settings, or after `key=` its values.
fn settings(cx: &Context<'_>, head: &str) -> Vec<String> {
    let (system, last) = (cx.game().system(), head.rsplit(' ').next().unwrap_or_default());
    match last.split_once('=') {
        Some(("owner", _)) => desk::mentions(cx).into_iter().map(|member| member.text).collect(),
        Some((key, _)) => {
            cx.library().map(|library| library.setting_values(system, key)).unwrap_or_default()
        }
        None => {
            ids(&Library::setting_names(system)).into_iter().map(|key| format!("{key}=")).collect()
        }
    }
}
