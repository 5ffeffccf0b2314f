//! What a table knows of each member.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::MemberId;

/// The most kinds of die whose luck is kept for one member.
const MAX_KINDS: usize = 30;

/// What a table knows of one member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(crate) id: MemberId,
    pub(crate) name: String,
    /// The last entry in which they acted, rolled or voted.
    pub(crate) last_entry: u64,
    /// Their public dice, by number of sides.
    pub(crate) luck: BTreeMap<u32, Luck>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Luck {
    pub(crate) rolled: u64,
    pub(crate) sum: u64,
    pub(crate) highest: u64,
    pub(crate) lowest: u64,
}

impl Profile {
    /// Counts a die toward the member's luck.
    pub(crate) fn count(&mut self, sides: u32, face: u32) {
        if self.luck.len() < MAX_KINDS || self.luck.contains_key(&sides) {
            let luck = self.luck.entry(sides).or_default();
            luck.rolled += 1;
            luck.sum += u64::from(face);
            luck.highest += u64::from(face == sides);
            luck.lowest += u64::from(face == 1);
        }
    }
}
