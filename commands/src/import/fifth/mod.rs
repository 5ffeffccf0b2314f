//! Monsters for the system that is compatible with fifth edition.
//!
//! A stat block and a database's entry both become a `Monster`, whose text is then read alike.

mod actions;
mod block;
mod defences;
mod gear;
mod head;
mod json;
mod monster;
mod multiattack;
mod prose;
mod traits;

use std::collections::HashMap;

use volley_rules::internal::System;
use volley_rules::{Library, Names, Unit};

pub(super) use self::block::{blocks, has_stat_block};
pub(super) use self::defences::{DEFENCES, defences};
pub(super) use self::json::bestiary;
pub(super) use self::monster::ABILITIES;
use self::monster::{MAX_FEATURE, MAX_FEATURES, Monster};
use super::draft::{Draft, Entry, MAX_NAME, MAX_UNITS, fitted, id_of};
use super::faults::Faults;
use super::pattern::{number, pattern};
use crate::text::shortened;

pub(super) const ID: &str = "fifth";

pattern!(ONLY_FEET = r"\A[0-9]* ?(?:ft|feet)?\.?\z");
pattern!(SPEED = r"(?:(burrow|climb|fly|swim) )?([0-9]+)");

/// Writes each monster. Gives the id of the system, and the name of the first monster.
pub(super) fn convert(
    monsters: Vec<Monster>,
    library: &Library,
    draft: &mut Draft,
) -> Result<(String, String), Faults> {
    let system = library.system(ID).map_err(|why| Faults::one(why.to_string()))?;
    let (known, mut faults, mut places) =
        (library.gift_names(ID), Faults::default(), HashMap::new());
    let mut shortened_names = Vec::new();
    if monsters.len() > MAX_UNITS {
        return Err(Faults::one(format!("A file has at most {MAX_UNITS} monsters.")));
    }
    for monster in &monsters {
        let (name, is_cut) = fitted(&monster.name);
        let earlier = places.insert(id_of(&name, MAX_NAME), &monster.place);
        let is_long = monster.features.len() > MAX_FEATURES
            || monster.features.iter().any(|it| it.text.len() > MAX_FEATURE);
        let fault = match (Unit::clean_name(&name), earlier) {
            (Err(why), _) => why.to_string(),
            (_, Some(place)) => format!("{place} has the same name. Rename one."),
            _ if is_long => format!(
                "A monster has at most {MAX_FEATURES} traits and actions, of {MAX_FEATURE} characters each."
            ),
            _ if monster.hp < 1 => "It needs at least 1 hit point.".to_owned(),
            (Ok(name), None) => {
                add(&name, monster, (system, &known), draft);
                shortened_names.extend(is_cut.then_some(name));
                continue;
            }
        };
        faults.add(&monster.place, fault)?;
    }
    draft.remark_on(&format!("Names cut to {MAX_NAME} characters"), &shortened_names);
    let first = monsters.first().ok_or_else(|| Faults::one("There is no monster in it."))?;
    faults.or((ID.to_owned(), first.name.clone()))
}

fn add(
    name: &str,
    monster: &Monster,
    (system, known): (&System, &Names<String>),
    draft: &mut Draft,
) {
    let (mut unit, mut notes) = (Entry::default(), Vec::new());
    unit.set("name", name);
    if !monster.about.is_empty() {
        unit.set("about", shortened(&monster.about, 200));
    }
    unit.set("monster", true);
    unit.set("hp", monster.hp);
    unit.set("ac", monster.ac);
    let scores = ABILITIES.into_iter().map(|(_, name)| name).zip(monster.scores);
    let others = [("speed", speed(&monster.speed)), ("init", monster.init), ("prof", monster.prof)];
    for (stat, value) in others.into_iter().chain(scores) {
        value.into_iter().for_each(|value| unit.set(stat, value));
    }
    for (stat, bonus) in &monster.bonuses {
        match system.takes_number(stat) && unit.get(stat).is_none() {
            true => unit.set(stat.as_str(), *bonus),
            false => notes.push(format!("{stat} {bonus:+}")),
        }
    }
    for (list, phrase) in &monster.defences {
        let (words, unread) = defences(phrase);
        unit.list(list, words);
        let lead = match *list {
            "resists" => "Resists",
            "immune" => "Immune to",
            _ => "Vulnerable to",
        };
        notes.extend(unread.iter().map(|part| format!("{lead} {part}.")));
    }
    let played = actions::add(name, &monster.features, &mut unit, draft);
    for (index, feature) in monster.features.iter().enumerate() {
        if !played.contains(&index) && !traits::apply(feature, &mut unit, known) {
            notes.push(feature.note());
        }
    }
    draft.kept_as_text += notes.len();
    let speeds = (!ONLY_FEET.is_match(&monster.speed)).then(|| format!("Speed {}", monster.speed));
    let facts: Vec<String> = speeds.into_iter().chain(monster.facts.iter().cloned()).collect();
    notes.extend((!facts.is_empty()).then(|| facts.join(" · ")));
    unit.set_notes(&notes);
    draft.add("units", name, &unit);
}

/// Its speed on foot or in the air, or else by whatever means it has.
fn speed(text: &str) -> Option<i64> {
    let speeds = SPEED.captures_iter(text).filter_map(|found| {
        let is_usual = found.get(1).is_none_or(|it| it.as_str().eq_ignore_ascii_case("fly"));
        number(&found, 2).map(|feet| (is_usual && feet > 0, feet))
    });
    speeds.max().map(|(_, feet)| feet)
}
