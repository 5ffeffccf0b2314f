//! The attack that a row's own columns describe, in a system whose weapons have `damage`.

use volley_rules::internal::System;
use volley_rules::{Library, Pack};

use super::cells;
use super::headers::AttackPart;
use crate::import::draft::{Draft, Entry, Value, fitted};
use crate::import::pattern::{group, number, pattern};
use crate::text::excerpt;

pattern!(
    DAMAGE = r"\A(?:[0-9]+ ?\()?(?:([0-9]*d[0-9]+)(?: ?([+-] ?[0-9]+))?|([0-9]+))\)?",
    r"(?: ([a-z]+?))?(?: damage)?\z"
);

pattern!(DICE = r"(?:\b|[0-9])d[0-9]");
pattern!(
    /// A name, a bonus and damage, as in “Bite +4 (1d6+2 piercing)”.
    WHOLE = r"\A([^0-9+(:,]*?)[ :,(]*([+-][0-9]+)?(?: to hit)?[ ,:(/]*\b([0-9]*d[0-9].*?)\)?\.?\z"
);

/// The most attacks that one cell gives. Any more are text.
pub(super) const MOST_IN_CELL: usize = 6;

pub(super) fn has_dice(cell: &str) -> bool {
    DICE.is_match(cell)
}

/// The parts of an attack that is written out whole.
pub(super) fn parts(text: &str) -> Vec<(AttackPart, &str)> {
    let Some(found) = WHOLE.captures(text) else { return Vec::new() };
    let parts = [AttackPart::Name, AttackPart::ToHit, AttackPart::Damage].into_iter().zip(1..);
    parts.map(|(part, at)| (part, group(&found, at))).filter(|(_, it)| !it.is_empty()).collect()
}

/// How a system's weapons are written.
pub(super) struct Armoury {
    pub(super) section: &'static str,
    /// What every weapon starts with.
    base: Entry,
    /// A system file may read `damage` where nothing is rolled.
    takes_dice: bool,
    fields: Vec<&'static str>,
}

impl Armoury {
    /// It is found by trying, since a system from a file may call its fields anything.
    pub(super) fn of(system: &System, library: &Library) -> Option<Self> {
        let takes = |section: &'static str, entry: &Entry| {
            let mut draft = Draft::new();
            draft.add(section, "trial", entry);
            Pack::parse(&draft.finish("trial-weapon", system.id()).0, library).is_ok()
        };
        let section = if system.is_stat("weapons") { "weapons" } else { "gear" };
        let actions = [(section == "gear").then_some("attack"), system.weapon_action()];
        let bases = actions.into_iter().flat_map(|does| ["1d6", "1"].map(|damage| (does, damage)));
        let (base, takes_dice) = bases.into_iter().find_map(|(does, damage)| {
            let mut base = Entry::default();
            does.into_iter().for_each(|does| base.set("does", does));
            base.set("damage", damage);
            takes(section, &base).then_some((base, damage != "1"))
        })?;
        let trials: [(&str, Value); 4] = [
            ("to_hit", 1.into()),
            ("type", "fire".into()),
            ("kind", "fire".into()),
            ("range", 5.into()),
        ];
        let fields = trials.into_iter().filter_map(|(field, value)| {
            let mut entry = base.clone();
            entry.set(field, value);
            takes(section, &entry).then_some(field)
        });
        let fields = fields.collect();
        Some(Self { section, base, takes_dice, fields })
    }

    /// The weapon that these cells describe, and the places of those that it could not use.
    pub(super) fn weapon(&self, parts: &[(AttackPart, &str)]) -> (Option<Entry>, Vec<usize>) {
        let damage = parts.iter().find(|(part, _)| *part == AttackPart::Damage);
        let damage = damage.filter(|(_, cell)| self.takes_dice || !has_dice(cell));
        let Some(damage) = damage.and_then(|(_, cell)| DAMAGE.captures(cell)) else {
            return (None, (0..parts.len()).collect());
        };
        let (mut entry, mut unused) = (self.base.clone(), Vec::new());
        let has = |field: &str| self.fields.contains(&field);
        let kind_field = if has("type") { "type" } else { "kind" };
        entry.set("name", "Attack");
        for (index, (part, cell)) in parts.iter().enumerate() {
            let whole = cells::number(cell, false).ok().flatten().filter(|it| !it.has_remark);
            let whole = whole.and_then(|it| it.digits.parse::<i32>().ok()).map(i64::from);
            let mut set = |field: &str, value: Value| has(field).then(|| entry.set(field, value));
            let is_used = match (part, whole) {
                (AttackPart::ToHit | AttackPart::Name, Some(bonus)) => set("to_hit", bonus.into()),
                (AttackPart::Range, Some(range @ 1..)) => set("range", range.into()),
                (AttackPart::Type, _) if cell.chars().all(char::is_alphabetic) => {
                    set(kind_field, excerpt(cell).to_lowercase().into())
                }
                (AttackPart::Name, None) if cell.contains(char::is_alphanumeric) => {
                    let (name, is_cut) = fitted(cell);
                    entry.set("name", name);
                    (!is_cut).then_some(())
                }
                (AttackPart::Damage, _) => {
                    let (dice, kind) = (group(&damage, 1).to_lowercase(), group(&damage, 4));
                    let plus = number(&damage, 2).or(number(&damage, 3)).unwrap_or(0);
                    let is_typed = match kind.to_lowercase().as_str() {
                        "" | "damage" => Some(()),
                        kind => set(kind_field, kind.into()),
                    };
                    let formula = match (dice.as_str(), plus) {
                        ("", _) => plus.to_string(),
                        (_, 0) => dice,
                        _ => format!("{dice}{plus:+}"),
                    };
                    entry.set("damage", formula);
                    is_typed
                }
                _ => None,
            };
            unused.extend(is_used.is_none().then_some(index));
        }
        (Some(entry), unused)
    }
}
