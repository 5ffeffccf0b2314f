//! Weapons, abilities, items, gear and runes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::{Category, Field, Kind, fields};
use super::is_default;
use super::props::Props;
use crate::ids::Name;

/// What gear, an item or an effect adds to each stat.
pub(crate) type Boosts = BTreeMap<Name, i64>;

/// The name of the field of whatever restores a pool.
pub const HEALS: &str = "heals";
/// The name of the field that counts an item's uses.
pub const CHARGES: &str = "charges";
/// The name of the field of whatever deals damage.
pub const DAMAGE: &str = "damage";
/// The name of the field of whatever has a limited reach.
pub(crate) const RANGE: &str = "range";

fields! {
    /// An item has the same fields in every system.
    pub(crate) fn item_fields() {
        ITEM_HEALS = Field::new(HEALS, Kind::Dice, "what it restores");
        ITEM_POOL = Field::new("pool", Kind::Text, "the pool that it restores, if not health");
        ITEM_CHARGES = Field::positive(CHARGES, 1, "its uses");
    }
}

/// The stat that lists a unit's items.
pub(crate) fn backpack() -> Field {
    Field::things(Category::Item, "its backpack")
}

/// A definition from a pack. Its `props` are the fields that its system declares for the category.
///
/// `P` differs from [`Props`] only between reading storage and finding the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thing<P = Props> {
    pub(crate) id: Name,
    pub(crate) name: Name,
    pub(crate) category: Category,
    #[serde(default)]
    pub(crate) props: P,
    /// Gear and runes add these while held, and an item for the round in which it is used.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) boosts: Boosts,
    /// The ids of the abilities that gear or a rune grants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) abilities: Vec<Name>,
}

impl Thing {
    /// Whether its boosts count for as long as a unit has it.
    pub(crate) fn is_worn(&self) -> bool {
        matches!(self.category, Category::Gear | Category::Rune)
    }
}

/// Distances are never NaN. This lets an `Arc` of a thing be compared by its address first.
impl Eq for Thing {}

/// A unit's own copy of a thing, so that no later pack changes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
pub(crate) struct Belonging<P = Props> {
    pub(crate) thing: Arc<Thing<P>>,
    /// The charges of an item that are gone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) spent: i64,
    /// The abilities that it grants, and the runes fitted to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<Belonging<P>>,
}

impl Belonging {
    pub(crate) fn new(thing: Arc<Thing>) -> Self {
        Self { thing, spent: 0, parts: Vec::new() }
    }

    pub(crate) fn is(&self, category: Category) -> bool {
        self.thing.category == category
    }

    /// What is left of an item's uses.
    pub(crate) fn charges(&self) -> i64 {
        self.thing.props.number(ITEM_CHARGES) - self.spent
    }

    /// Gathers this thing, and then its parts.
    pub(crate) fn gather(&self, found: &mut Vec<Arc<Thing>>) {
        found.push(Arc::clone(&self.thing));
        self.parts.iter().for_each(|part| part.gather(found));
    }
}
