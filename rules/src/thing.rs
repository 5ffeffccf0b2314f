//! Weapons, abilities, items, gear and runes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::field::Props;

/// What gear, an item or an effect adds to each stat.
pub(crate) type Boosts = BTreeMap<String, i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Category {
    Weapon,
    Ability,
    Item,
    Gear,
    /// It cannot be carried, only fitted to gear.
    Rune,
}

impl Category {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Weapon => "weapon",
            Self::Ability => "ability",
            Self::Item => "item",
            Self::Gear => "gear",
            Self::Rune => "rune",
        }
    }

    /// Its section in a pack.
    pub(crate) fn section(self) -> &'static str {
        match self {
            Self::Weapon => "weapons",
            Self::Ability => "abilities",
            Self::Item => "items",
            Self::Gear => "gear",
            Self::Rune => "runes",
        }
    }
}

/// A definition from a pack. Its `props` are the fields that its system declares for the category.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thing {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) category: Category,
    #[serde(default, skip_serializing_if = "Props::is_empty")]
    pub(crate) props: Props,
    /// Gear and runes add these while held, and an item for the round in which it is used.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) boosts: Boosts,
    /// The ids of the abilities that gear or a rune grants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) abilities: Vec<String>,
}

impl Thing {
    pub(crate) fn new(id: String, name: String, category: Category) -> Self {
        let (props, boosts, abilities) = (Props::default(), Boosts::new(), Vec::new());
        Self { id, name, category, props, boosts, abilities }
    }
}

/// A unit's own copy of a thing, so that no later pack changes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) thing: Arc<Thing>,
    /// The charges of an item that are gone.
    #[serde(default, skip_serializing_if = "crate::unit::is_default")]
    pub(crate) spent: i64,
    /// The abilities that it grants, and the runes fitted to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<Held>,
}

impl Held {
    pub(crate) fn is(&self, category: Category) -> bool {
        self.thing.category == category
    }

    /// What it and its runes add to a stat while it is held.
    pub(crate) fn boost(&self, stat: &str) -> i64 {
        let worn = self.is(Category::Gear) || self.is(Category::Rune);
        let own = self.thing.boosts.get(stat).filter(|_| worn).copied().unwrap_or(0);
        own + self.parts.iter().map(|part| part.boost(stat)).sum::<i64>()
    }

    /// Gathers this thing and its parts, where they are of `category`.
    pub(crate) fn gather<'a>(&'a self, category: Category, found: &mut Vec<&'a Arc<Thing>>) {
        found.extend(self.is(category).then_some(&self.thing));
        self.parts.iter().for_each(|part| part.gather(category, found));
    }
}

/// Boosts as they are shown: `+2 brawn, -1 speed`.
pub(crate) fn describe_boosts(boosts: &Boosts) -> String {
    let each: Vec<String> = boosts.iter().map(|(stat, by)| format!("{by:+} {stat}")).collect();
    each.join(", ")
}
