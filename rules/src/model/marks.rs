//! What a GM has marked on a unit, beside its stats. Most units have none of it.

use serde::{Deserialize, Serialize};

use super::field::choices;
use super::is_default;
use super::unit::{Side, Unit};

/// The setting that takes a unit out of the fight unhurt, or brings it back.
pub const OUT: &str = "out";
/// The flag that puts a unit in its campaign's cast.
pub const KEEP: &str = "keep";
/// The flag that puts a unit on the players' side.
pub const ALLY: &str = "ally";
/// The flag by which a unit plays itself whenever it is up.
pub const AUTO: &str = "auto";
/// The setting by which a reserve arrives as that round begins.
pub const ROUND: &str = "round";
/// The setting that gives a unit a picture.
pub const PORTRAIT: &str = "portrait";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    /// How it has left this fight.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) withdrawal: Option<Withdrawal>,
    /// Its total when this fight's order is set.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) initiative: Option<i64>,
    /// The round in which it leaves its reserve.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) arrival: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_kept: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_auto: bool,
    /// Who it is in its campaign's cast.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) cast: Option<crate::UnitId>,
    /// Whether it is not at the table at all, and only noted on the bench for an undo.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) is_elsewhere: bool,
}

choices! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub(crate) enum Withdrawal {
        Fled = "fled",
        Surrendered = "surrendered",
    }
}

#[doc(hidden)]
impl Unit {
    /// Whether it has fled or surrendered.
    pub fn has_withdrawn(&self) -> bool {
        self.marks.withdrawal.is_some()
    }

    /// Whether a GM has marked it to play itself.
    pub fn is_auto(&self) -> bool {
        self.marks.is_auto
    }

    /// Whether it is in the cast, at a table that is part of a campaign.
    pub fn belongs_in_cast(&self) -> bool {
        self.side == Side::Players || self.marks.is_kept
    }

    /// The round in which it will arrive by itself, while it is in reserve.
    pub fn arrival(&self) -> Option<u32> {
        self.marks.arrival.filter(|_| self.reserve)
    }
}
