//! Limits on a whole pack, so that a small file cannot come to a large or a slow one.

use super::document::Node;
use super::edit::Setting;
use super::faults::Fault;
use crate::model::thing::Thing;

/// The bytes that `like` may copy in one pack, besides as many as its file has.
const COPIED_BYTES: usize = 160 << 10;

/// What storage adds to a key and its value.
const PUNCTUATION: usize = 8;

/// The most entries in the `units` of all its scenarios. Each is checked by making its unit.
const MAX_TROOPS: usize = 2_000;

/// The most terms of a system file's stats that are worked out, in making each unit once.
const MAX_TERMS: u64 = 100_000_000;

/// What the rest of a pack may still hold.
pub(super) struct Allowance {
    bytes: usize,
    troops: usize,
    terms: u64,
    /// The terms that each setting of a unit takes.
    sheet_terms: u64,
}

impl Allowance {
    pub(super) fn for_source(source: &str) -> Self {
        Self {
            bytes: COPIED_BYTES + source.len(),
            troops: MAX_TROOPS,
            terms: MAX_TERMS,
            sheet_terms: 0,
        }
    }

    pub(super) fn weigh_settings(&mut self, sheet_terms: u64) {
        self.sheet_terms = sheet_terms;
    }

    pub(super) fn make_unit(&mut self, unit: &Node, settings: usize) -> Result<(), Fault> {
        let most = || unit.error("The pack has too many units for so many formulas. Split it.");
        let terms = self.sheet_terms.saturating_mul(1 + settings as u64);
        self.terms = self.terms.checked_sub(terms).ok_or_else(most)?;
        Ok(())
    }

    pub(super) fn copy_settings(&mut self, like: &Node, settings: &[Setting]) -> Result<(), Fault> {
        self.copy(like, settings.iter().map(|(key, value)| key.len() + value.len()))
    }

    pub(super) fn copy_thing(&mut self, like: &Node, thing: &Thing) -> Result<(), Fault> {
        let props = thing.props.all_given();
        let props =
            props.map(|(slot, value)| thing.props.name(slot).len() + value.to_string().len());
        self.copy(like, props.chain(thing.boosts.keys().chain(&thing.abilities).map(|it| it.len())))
    }

    pub(super) fn add_troop(&mut self, troop: &Node) -> Result<(), Fault> {
        let most =
            || troop.error(format!("A pack's scenarios list at most {MAX_TROOPS} units in all."));
        self.troops = self.troops.checked_sub(1).ok_or_else(most)?;
        Ok(())
    }

    fn copy(&mut self, like: &Node, sizes: impl Iterator<Item = usize>) -> Result<(), Fault> {
        let most = || {
            let limit = COPIED_BYTES >> 10;
            like.error(format!(
                "“like” copies at most {limit} KiB more than the file holds. Split the pack."
            ))
        };
        self.bytes =
            self.bytes.checked_sub(sizes.map(|size| size + PUNCTUATION).sum()).ok_or_else(most)?;
        Ok(())
    }
}
