//! What a column's header means in a system.

use volley_rules::fold;
use volley_rules::internal::{SettingKind, System};

/// What a column holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Name,
    System,
    /// The template that the unit starts from.
    Like,
    About,
    Notes,
    /// One of the system's settings.
    Setting(String),
    /// A part of the unit's one attack.
    Attack(AttackPart),
    /// Whole attacks, each with its name, bonus and dice.
    Attacks,
    /// The spell slots of each level in turn, as in 4/3/2.
    Slots,
    /// A stat that the system lacks.
    Own(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AttackPart {
    Name,
    ToHit,
    Damage,
    Type,
    Range,
}

const NAMES: [&str; 16] = [
    "name",
    "names",
    "unit",
    "monster",
    "creature",
    "character",
    "npc",
    "pc",
    "foe",
    "enemy",
    "hero",
    "combatant",
    "unit_name",
    "monster_name",
    "creature_name",
    "character_name",
];

/// Words that mean the same. A header that is one of them means the first that its system has.
const SYNONYMS: &[&[&str]] = &[
    &["hp", "hit_points", "hitpoints", "health", "current_hp", "hp_current", "life", "wounds"],
    &["max_hp", "hp_max", "maxhp", "max_hit_points", "hit_points_max", "maximum_hp", "max_health"],
    &["ac", "armour_class", "armourclass"],
    &["init", "initiative", "init_bonus", "initiative_bonus", "init_mod", "initiative_modifier"],
    &["str", "strength"],
    &["dex", "dexterity"],
    &["con", "constitution"],
    &["int", "intelligence"],
    &["wis", "wisdom"],
    &["cha", "charisma"],
    &["speed", "spd", "move", "movement"],
    &["prof", "pb", "proficiency", "proficiency_bonus"],
    &["level", "lvl"],
    &["weapons", "gear", "weapon", "equipment", "arms", "spells", "spell"],
    &["items", "item"],
    &["abilities", "ability"],
    &["resists", "resist", "resistance", "resistances", "damage_resistances"],
    &["immune", "immunity", "immunities", "damage_immunities", "condition_immunities"],
    &["vulnerable", "vulnerability", "vulnerabilities", "damage_vulnerabilities"],
    &["attacks", "multiattack", "number_of_attacks"],
];

/// A header as a key: in lower case, and without a unit or a remark in brackets.
pub(super) fn key(header: &str) -> String {
    let bare = header.split(['(', '[']).next().filter(|it| !it.trim().is_empty());
    let mut spaced = String::new();
    for letter in bare.unwrap_or(header).chars() {
        // HitPoints is two words.
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    let key =
        fold(&spaced).replace(' ', "_").replace("armor", "armour").replace("defense", "defence");
    let is_maximum = header.to_lowercase().contains("(max");
    if is_maximum { format!("max_{key}") } else { key }
}

pub(super) fn is_name(header: &str) -> bool {
    NAMES.contains(&key(header).as_str())
}

/// The stat of `system` that a header names.
pub(super) fn stat(header: &str, system: &System) -> Option<String> {
    let key = key(header);
    // “Weapon 2” and “Dex mod” are kinds of “Weapon” and “Dex”.
    let stem = key.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    let stem = ["_mod", "_modifier", "_bonus", "_score"]
        .into_iter()
        .find_map(|suffix| stem.strip_suffix(suffix))
        .unwrap_or(stem);
    let joined = key.replace("spell_slots", "slots").replace('_', "");
    [key.as_str(), &joined, stem].into_iter().find_map(|word| {
        let alike = SYNONYMS.iter().filter(|words| words.contains(&word)).flat_map(|it| it.iter());
        let taken = [word].into_iter().chain(alike.copied()).filter(|it| system.is_stat(it));
        // Any system takes “hp” for its health, but its own name for that comes first.
        let is_alias = |word: &&str| system.setting_names().iter().all(|(name, ..)| name != word);
        taken.min_by_key(is_alias).map(str::to_owned)
    })
}

/// The only number of `system`'s that a header such as “Agi” is short for.
fn abbreviated(key: &str, system: &System) -> Option<String> {
    let names = system.setting_names();
    let mut begun =
        names.iter().map(|(name, ..)| name).filter(|it| key.len() > 2 && it.starts_with(key));
    let is_number = |name: &&String| system.setting_kind(name) == Some(SettingKind::Number);
    begun.next().filter(|_| begun.next().is_none() && key.len() <= 4).filter(is_number).cloned()
}

/// The role of any column but the one that holds the names.
pub(super) fn role(header: &str, system: &System, has_damage: bool) -> Role {
    let key = key(header);
    let part = match key.as_str() {
        "attack" | "weapon" | "attack_name" => Some(AttackPart::Name),
        "to_hit" | "hit" | "attack_bonus" | "hit_bonus" | "atk" => Some(AttackPart::ToHit),
        _ if is_damage(header) => Some(AttackPart::Damage),
        "damage_type" | "dmg_type" => Some(AttackPart::Type),
        "kind" | "damage_kind" if system.has_gear_field("kind") => Some(AttackPart::Type),
        "range" | "reach" => Some(AttackPart::Range),
        _ => None,
    };
    let stat = stat(header, system);
    match (key.as_str(), part.filter(|_| has_damage), stat) {
        ("system", ..) => Role::System,
        ("like" | "template" | "based_on", ..) => Role::Like,
        ("about" | "description", ..) => Role::About,
        ("notes" | "note" | "comment" | "comments" | "remark" | "remarks" | "traits", ..) => {
            Role::Notes
        }
        ("slots" | "spell_slots", _, None) if system.is_stat("slots1") => Role::Slots,
        ("weapon", Some(part), _) | (_, Some(part), None) => Role::Attack(part),
        (_, _, Some(stat)) => Role::Setting(stat),
        ("side" | "pos" | "position" | "hidden" | "monster" | "portrait", ..) => Role::Setting(key),
        ("", ..) => Role::Notes,
        _ => abbreviated(&key, system)
            .map_or_else(|| Role::Own(own_name(header, &key, system)), Role::Setting),
    }
}

pub(super) fn is_attacks(header: &str) -> bool {
    let key = key(header);
    let stem = key.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    matches!(stem, "attack" | "attacks" | "action" | "actions")
}

pub(super) fn is_damage(header: &str) -> bool {
    matches!(key(header).as_str(), "damage" | "dmg" | "damage_dice" | "damage_roll")
}

/// A name that a roll can read, and that means nothing else.
fn own_name(header: &str, key: &str, system: &System) -> String {
    let written = fold(header.split(['(', '[']).next().unwrap_or(header));
    // `key` has our spelling of “armor”, which its owner would not type.
    let name =
        if written.contains("armor") || written.contains("defense") { &written } else { key };
    let name: String = name.replace(' ', "_").chars().take(30).collect();
    let is_taken = system.is_setting(&name) || system.is_mark(&name);
    match is_taken || !name.starts_with(char::is_alphabetic) {
        true => format!("its_{name}"),
        false => name,
    }
}
