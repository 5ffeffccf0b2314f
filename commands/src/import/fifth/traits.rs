//! The traits and reactions that the system has stats for.

use volley_rules::Names;

use super::defences::TYPES;
use super::monster::{Feature, Section};
use super::multiattack::bare;
use crate::import::draft::{Entry, MAX_NAME, id_of};
use crate::import::pattern::{group, number, pattern};

pattern!(PER_DAY = r"\(([0-9]+)/day");
pattern!(REGAINS = r"regains ([0-9]+) hit points at the start of");
pattern!(SEARED = r"If the [^.]*? takes ([^.]*?), this trait doesn't function");
pattern!(TYPE = r"\b(?:", TYPES, r")\b");
pattern!(PARRY = r"adds ([0-9]+) to its AC against (?:one melee|that) attack");
pattern!(MAGICAL = r"weapon attacks are magical");
pattern!(CASTER = r"([0-9]+)(?:st|nd|rd|th)-level spellcaster");
pattern!(SPELL_DC = r"spell save DC ([0-9]+)");
pattern!(SPELL_ATTACK = r"([+-][0-9]+) to hit with spell");
pattern!(SPELLS = r"(?:cantrips \(at will\)|([1-9])(?:st|nd|rd|th) level \(([0-9]+) slots?\)):");

/// Whether a trait makes all of a monster's attacks magical.
pub(super) fn makes_magical(feature: &Feature) -> bool {
    feature.section == Section::Traits && MAGICAL.is_match(&feature.text)
}

/// Gives a unit what a feature comes to, and says whether that is all of it. `known` is the gear
/// that packs define.
pub(super) fn apply(feature: &Feature, unit: &mut Entry, known: &Names<String>) -> bool {
    let text = feature.text.as_str();
    let first = |pattern: &regex::Regex, text: &str| number(&pattern.captures(text)?, 1);
    match id_of(bare(&feature.name), MAX_NAME).as_str() {
        "magic-resistance" => unit.set("magic_resistance", true),
        "magic-weapons" => return makes_magical(feature),
        "legendary-resistance" => {
            let Some(times) = first(&PER_DAY, &feature.name) else { return false };
            unit.set("legendary", times);
            unit.list("reactions", ["legendary-resistance".to_owned()]);
        }
        "parry" => {
            let Some(bonus) = first(&PARRY, text) else { return false };
            unit.set("parry_bonus", bonus);
            unit.list("reactions", ["parry".to_owned()]);
        }
        "regeneration" => {
            first(&REGAINS, text).into_iter().for_each(|points| unit.set("regenerates", points));
            let banes = SEARED.captures(text).map_or("", |it| group(&it, 1));
            unit.list("seared_by", TYPE.find_iter(banes).map(|it| it.as_str().to_lowercase()));
            return false;
        }
        "spellcasting" => {
            let Some(level) = first(&CASTER, text) else { return false };
            unit.set("level", level);
            first(&SPELL_DC, text).into_iter().for_each(|dc| unit.set("spell_dc", dc));
            first(&SPELL_ATTACK, text).into_iter().for_each(|it| unit.set("spell_attack", it));
            give_spells(text, unit, known);
            return false;
        }
        _ => return false,
    }
    true
}

/// Gives its slots, and those of its spells that a pack defines.
fn give_spells(text: &str, unit: &mut Entry, known: &Names<String>) {
    for (heading, list) in SPELLS.captures_iter(text).zip(SPELLS.split(text).skip(1)) {
        if let Some(slots) = number(&heading, 2) {
            unit.set(format!("slots{}", group(&heading, 1)), slots);
        }
        for id in
            list.split([',', '\n', '•']).map(|it| id_of(it.trim_matches([' ', '*', '-']), MAX_NAME))
        {
            if id == "shield" {
                unit.list("reactions", [id]);
            } else if known.iter().any(|(known, ..)| *known == id) {
                unit.list("gear", [id]);
            }
        }
    }
}
