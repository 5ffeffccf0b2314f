//! The latest writes, which wait in memory before they go to sled. The journal has them already.
//!
//! sled copies a whole page for each write. Here a key that is soon replaced or deleted costs it
//! nothing, and the rest reach it in order, so that neighbours share the reading of their page.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::stored::Stored;

/// Values that are newer than sled's.
#[derive(Default)]
pub(super) struct Buffer {
    slots: BTreeMap<Box<str>, Slot>,
    /// The key that left last. Keys leave in order, round and round.
    cursor: Box<str>,
}

enum Slot {
    /// sled does not have the key.
    Added(Stored),
    Replaced(Stored),
    Deleted,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// What the key holds, if the buffer has a say in that.
    pub fn get(&self, key: &str) -> Option<Option<&Stored>> {
        self.slots.get(key).map(Slot::value)
    }

    /// The keys from `start` on. Those that were deleted have no value.
    pub fn range(&self, start: Bound<&str>) -> impl Iterator<Item = (&str, Option<&Stored>)> {
        let slots = self.slots.range::<str, _>((start, Bound::Unbounded));
        slots.map(|(key, slot)| (&**key, slot.value()))
    }

    /// Sets or removes a key, and returns what it held. `behind` reads that from sled, if need be.
    pub fn set<Error>(
        &mut self,
        key: &str,
        new: Option<Stored>,
        behind: impl FnOnce() -> Result<Option<Stored>, Error>,
    ) -> Result<Option<Stored>, Error> {
        let Some(slot) = self.slots.get_mut(key) else {
            let old = behind()?;
            self.slots.extend(Slot::new(new, old.is_some()).map(|slot| (key.into(), slot)));
            return Ok(old);
        };
        let old = match Slot::new(new, !matches!(slot, Slot::Added(_))) {
            Some(new) => Some(std::mem::replace(slot, new)),
            None => self.slots.remove(key),
        };
        Ok(old.and_then(Slot::into_value))
    }

    /// Gives up the next write, which the caller must make in sled.
    pub fn pop(&mut self) -> Option<(&str, Option<Stored>)> {
        let next = self.range(Bound::Excluded(&self.cursor)).next();
        let (key, _) = next.or_else(|| self.range(Bound::Unbounded).next())?;
        self.cursor = key.into();
        Some((&self.cursor, self.slots.remove(&self.cursor)?.into_value()))
    }
}

impl Slot {
    fn new(value: Option<Stored>, is_in_sled: bool) -> Option<Self> {
        match (value, is_in_sled) {
            (Some(value), false) => Some(Self::Added(value)),
            (Some(value), true) => Some(Self::Replaced(value)),
            (None, true) => Some(Self::Deleted),
            (None, false) => None,
        }
    }

    fn value(&self) -> Option<&Stored> {
        match self {
            Self::Added(value) | Self::Replaced(value) => Some(value),
            Self::Deleted => None,
        }
    }

    fn into_value(self) -> Option<Stored> {
        match self {
            Self::Added(value) | Self::Replaced(value) => Some(value),
            Self::Deleted => None,
        }
    }
}
