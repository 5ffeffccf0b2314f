//! The numbered log. An entry is never replayed, so no later fix to a rule can rewrite it.

use serde::{Deserialize, Serialize};
use volley_rules::{Change, Line, MemberId, Refusal, Timestamp, UnitId};

use crate::stored::{self, is_default};
use crate::{Place, View, keys};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) number: u64,
    pub(crate) kind: Kind,
    /// What its dice derive from, beside the seed.
    pub(crate) cause: String,
    /// The index of the public seed in use.
    pub(crate) seed: usize,
    pub(crate) time: Timestamp,
    pub(crate) round: u32,
    /// The member and their name at the time. The clock has none.
    pub(crate) actor: Option<(MemberId, String)>,
    /// The line as it was typed.
    pub(crate) typed: Line,
    pub(crate) lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) dice: Vec<Die>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) changes: Vec<Change>,
    /// The unit that acted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unit: Option<UnitId>,
    /// The units on the field that it acted for or changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) units: Vec<UnitId>,
    /// The entry that this one amends, and the first of those that were amended in turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) amends: Option<(u64, u64)>,
    /// The entry that this one took back, and which stands again if this one is undone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) replaces: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) undone_by: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    /// A change to the units or the fight.
    Game,
    Roll,
    SecretRoll,
    /// An undo, which is itself neither undone nor amended.
    Undo,
    /// Settings, orders, votes and the like.
    #[default]
    Other,
}

/// A die's sides and face, where it came from, and its role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Die(pub(crate) u32, pub(crate) u32, pub(crate) Origin, pub(crate) String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// From the public seed.
    Seed,
    /// From the secret seed.
    Secret,
    /// Typed by a GM after `rolled`.
    Entered,
    /// Kept from the entry that was amended.
    Kept,
    /// Taken from the rolls that answered a call.
    Called,
    /// Entered or kept, for something secret.
    Withheld,
}

impl Origin {
    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Withheld)
    }
}

pub(crate) fn read(store: &dyn View, place: &Place, number: u64) -> Result<Entry, Refusal> {
    let missing = || Refusal::new(format!("This table's log has no entry #{number}."));
    stored::read(store, &keys::entry(place, number))?.ok_or_else(missing)
}

/// The number of `#14`.
pub(crate) fn number(word: &str) -> Option<u64> {
    word.strip_prefix('#')?.trim().parse().ok()
}
