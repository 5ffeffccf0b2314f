//! Which template some words name, and in which system.

use volley_rules::internal::{System, singulars};
use volley_rules::{Fit, Library, Line, Refusal, Unit, fold};

use crate::context::Context;
use crate::grammar::Words;
use crate::grammar::settings::{Keys, MARKING_FLAGS};
use crate::names::FIGHT_START;

/// With this many stats, a line copies a foe out of a book, whose name only happens to begin as a
/// template's does.
const STAT_BLOCK: usize = 3;

/// Whether the table has its system, so that no template may bring another.
pub(super) fn is_settled(cx: &Context<'_>) -> bool {
    let record = &cx.table.record;
    // A thread opens in its channel's system.
    let is_inherited = cx.packs.built_in.systems().first() != Some(cx.game().rules());
    is_inherited
        || !cx.game().is_untouched()
        || record.system_choice.is_some()
        || record.config.next_system.is_some()
}

/// Refuses what belongs to another system than the one that the table has settled on.
pub(super) fn require_local(cx: &Context<'_>, name: &str, system: &System) -> Result<(), Refusal> {
    let here = cx.fight_system()?;
    if *system == here || !is_settled(cx) {
        return Ok(());
    }
    let (theirs, ours) = (system.title(), here.title());
    let reason = format!("{name} belongs to {theirs}, and this table is playing {ours}.");
    Err(Refusal::new(match cx.game().has_fight() {
        true => reason,
        false => format!("{reason} {FIGHT_START} changes the game."),
    }))
}

/// How many words name a template, whose system may not be known yet.
pub(super) fn name_length(cx: &Context<'_>, words: &Words<'_>) -> usize {
    let here = cx.fight_system().ok().filter(|_| is_settled(cx));
    let possible = here.as_ref().map_or(cx.packs.built_in.systems(), std::slice::from_ref);
    let length =
        possible.iter().map(|system| Keys::of_unit(system).name_length(words)).min().unwrap_or(1);
    // In `ogre keep` it is a flag, and in `Iron Keep` part of a name.
    let is_template = |text: &str| {
        cx.library()
            .is_ok_and(|it| it.templates(None).best(text).is_some_and(|it| it.0 == Fit::Exact))
    };
    let is_marked = |index: &usize| {
        words[*index].is_any(&MARKING_FLAGS) && is_template(words.text_of(0..*index))
    };
    let length = (1..length).find(is_marked).unwrap_or(length);
    let filler =
        words.get(length.saturating_sub(1)).is_some_and(|word| word.is_any(&["with", ","]));
    (length - usize::from(filler && length > 1)).min(words.len())
}

/// The template that `typed` names: one of this table's system, unless only another's fits exactly.
pub(super) fn find(
    cx: &Context<'_>,
    library: &Library,
    typed: &str,
) -> Result<(System, String), Refusal> {
    let (local, all) = (library.templates(Some(cx.fight_system()?.id())), library.templates(None));
    let typed = singulars(&typed.to_lowercase())
        .find(|one| {
            // Another game's `skeletons` is not meant at a table whose own game has a skeleton.
            let names = if is_settled(cx) && local.best(one).is_some() { &local } else { &all };
            names.best(typed).is_none() && names.best(one).is_some()
        })
        .unwrap_or_else(|| typed.to_owned());
    match (local.best(&typed).map(|it| it.0), all.best(&typed).map(|it| it.0)) {
        (Some(Fit::Exact), _) => local.pick(&typed),
        (_, Some(Fit::Exact)) => all.pick(&typed),
        (None, _) if !is_settled(cx) => all.pick(&typed),
        _ => local.pick(&typed),
    }
}

/// Whether `typed`, with this many stats after it, means the template that it fits.
pub(super) fn is_meant(typed: &str, template: &str, stats: usize) -> bool {
    let (typed, name) = (fold(typed), fold(template));
    let is_word = |word: &str| format!(" {name} ").contains(&format!(" {word} "));
    stats == 0
        || is_word(&typed)
        || name.replace(' ', "") == typed.replace(' ', "")
        || stats < STAT_BLOCK && (name.starts_with(&typed) || is_plural(&typed, template))
}

pub(super) fn is_plural(typed: &str, template: &str) -> bool {
    singulars(&fold(typed)).any(|one| one == fold(template))
}

/// Names the template of a unit whose own name does not.
pub(super) fn credit(unit: &Unit, template: &str) -> Option<Line> {
    let name = fold(unit.name());
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
    let line = Line::new().faint(format!("Template: {template}"));
    (![name.as_str(), stem].contains(&fold(template).as_str()))
        .then(|| unit.if_seen(unit.veil(line, "")))
}

/// How `as wielder Isa` was read, where it left the unit with another template than it names.
pub(super) fn note_on_name(library: &Library, unit: &Unit) -> Option<Line> {
    let (name, templates) = (fold(unit.name()), library.templates(Some(unit.system_id())));
    let (.., named) = templates.iter().find(|(.., id)| name.split(' ').any(|word| word == *id))?;
    let note = format!("Read as a name. For the template {named}, put that before “as”.");
    Some(unit.if_seen(Line::new().faint(note)))
}
