//! A member's saved units as they are stored: one list of rows, and the parts that those name.

use serde::{Deserialize, Serialize};
use volley_rules::internal::{StoredUnit, UnitRow};
use volley_rules::{Library, MemberId, Unit};

use crate::error::Result;
use crate::parts::{Decoded, Parts};
use crate::request::Place;
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

pub(crate) struct SavedSheets<'a> {
    key: String,
    bytes: Option<Vec<u8>>,
    parts: Parts<'a>,
}

#[derive(Serialize, Deserialize)]
struct Rows<'a> {
    sheets: Vec<UnitRow<'a>>,
}

impl<'a> SavedSheets<'a> {
    pub(crate) fn open(
        place: &Place,
        member: &MemberId,
        store: &'a dyn View,
        decoded: &'a Decoded,
    ) -> Result<Self, ViewError> {
        let key = keys::sheets(place, member);
        let parts = Parts::new(store, keys::sheet_parts(place, member), decoded);
        Ok(Self { bytes: store.get(&key)?, key, parts })
    }

    /// The units, whose systems are among those of `library`.
    pub(crate) fn load(&self, library: &Library) -> Result<Vec<Unit>, ViewError> {
        let Some(bytes) = &self.bytes else { return Ok(Vec::new()) };
        let units: Result<Vec<Unit>, _> = if self.is_format_1() {
            let whole: Vec<StoredUnit> = stored::decode(bytes)?;
            whole.into_iter().map(|unit| unit.load(library)).collect()
        } else {
            let Rows { sheets } = stored::decode(bytes)?;
            sheets.into_iter().map(|row| row.load(library, &self.parts)).collect()
        };
        units.map_err(ViewError::new)
    }

    /// Adds the writes that store `units` in their place.
    pub(crate) fn replace(mut self, units: &[Unit], writes: &mut Vec<Write>) -> Result<()> {
        let sheets = UnitRow::store(units, [].iter(), &mut self.parts).map_err(ViewError::new)?;
        if !self.is_format_1() {
            self.parts.check_brought()?;
        }
        let bytes = stored::encode(&Rows { sheets })?;
        self.parts.sweep([Ok(bytes.clone())], writes)?;
        writes.extend(self.parts.into_writes());
        writes.push(match units {
            [] => Write::Delete(self.key),
            _ => Write::Put(self.key, bytes),
        });
        Ok(())
    }

    /// Whether they are a bare list of whole units.
    fn is_format_1(&self) -> bool {
        self.bytes.as_ref().is_some_and(|bytes| bytes.starts_with(b"["))
    }
}
