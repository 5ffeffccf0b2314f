//! Reading and writing tables, and the images of their states that undo restores.

use std::sync::Arc;

use volley_rules::{Library, MemberId};

use super::traces::Traces;
use super::{Record, State, Table, head};
use crate::cache::Cache;
use crate::error::Result;
use crate::parts::{Decoded, Parts};
use crate::request::Place;
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

/// The bytes in memory of the tables that are kept decoded: about a thousand ordinary ones.
const CACHE_SIZE: usize = 24 << 20;

/// The fewest new parts for which a table is swept.
const SWEEP_AFTER: usize = 64;

/// A table, with the bytes that the store holds for it.
pub(crate) struct StoredTable {
    pub(crate) table: Table,
    state_bytes: Vec<u8>,
    record_bytes: Vec<u8>,
}

/// What a command has made of a table.
pub(crate) struct Update<'a> {
    pub(crate) table: Table,
    /// The table as the command found it. It is that of `stored`, unless it is only now opening or
    /// its campaign has brought it up to date.
    pub(crate) before: &'a Table,
    pub(crate) stored: Option<&'a StoredTable>,
    /// Whether its state differs from that of `before`.
    pub(crate) has_changed: bool,
    /// Whether it may have brought definitions from packs or sheets, of which there is a limit.
    pub(crate) brings_definitions: bool,
}

/// The way to every table. A decoded copy is used only while the store holds the very same bytes.
#[derive(Debug)]
pub(crate) struct Tables {
    /// Where the games find their systems.
    library: Library,
    cache: Cache<StoredTable>,
    pub(crate) decoded: Decoded,
}

impl Tables {
    pub(crate) fn new(library: Library) -> Self {
        Self { library, cache: Cache::new(CACHE_SIZE), decoded: Decoded::default() }
    }

    pub(crate) fn load(
        &self,
        place: &Place,
        store: &dyn View,
    ) -> Result<Option<Arc<StoredTable>>, ViewError> {
        let key = keys::record(place);
        let Some(record_bytes) = store.get(&key)? else { return Ok(None) };
        let missing = || ViewError::new("a table has lost its state");
        let state_bytes = store.get(&keys::state(place))?.ok_or_else(missing)?;
        let is_current = |it: &Arc<StoredTable>| {
            it.record_bytes == record_bytes && it.state_bytes == state_bytes
        };
        if let Some(cached) = self.cache.get(&key).filter(is_current) {
            return Ok(Some(cached));
        }
        let table = Table {
            record: stored::decode(&record_bytes)?,
            state: head::decode(&state_bytes, &self.library, &self.parts(place, store))?,
        };
        Ok(Some(self.keep(key, StoredTable { table, state_bytes, record_bytes })))
    }

    /// The state as it was before an entry, if that can still be undone.
    pub(crate) fn state_before(
        &self,
        place: &Place,
        store: &dyn View,
        entry: u64,
    ) -> Result<Option<State>, ViewError> {
        let decode =
            |bytes: Vec<u8>| head::decode(&bytes, &self.library, &self.parts(place, store));
        let mut image = store.get(&keys::state_before(place, entry))?.map(decode).transpose()?;
        if let Some((state, stored)) = image.as_mut().zip(self.load(place, store)?) {
            stored.table.record.erasures_of(entry).for_each(|it| it.remove_from_state(state));
        }
        Ok(image)
    }

    /// Adds the writes that take a member out of the state before an entry.
    pub(crate) fn rewrite_image(
        &self,
        place: &Place,
        store: &dyn View,
        entry: u64,
        traces: &Traces,
        writes: &mut Vec<Write>,
    ) -> Result<(), ViewError> {
        let (key, mut parts) = (keys::state_before(place, entry), self.parts(place, store));
        let Some(bytes) = store.get(&key)? else { return Ok(()) };
        let old = head::decode(&bytes, &self.library, &parts)?;
        let mut new = old.clone();
        match entry <= traces.last_entry {
            true => traces.remove_from_state(&mut new),
            false => traces.rename_units(&mut new),
        }
        if new != old {
            let known = head::is_head(&bytes).then_some(&old);
            writes.push(Write::Put(key, head::encode(&new, known, &mut parts)?));
            writes.extend(parts.into_writes());
        }
        Ok(())
    }

    /// Deletes the parts that a member's erasure left unused, and with the last of them its note.
    ///
    /// Says whether that is done.
    pub(crate) fn finish_erasure(
        &self,
        place: &Place,
        store: &dyn View,
        member: &MemberId,
        writes: &mut Vec<Write>,
    ) -> Result<bool, ViewError> {
        let Some(stored) = self.load(place, store)? else { return Ok(true) };
        let mut record = stored.table.record.clone();
        let heads = [&stored.state_bytes].into_iter();
        if !sweep(place, store, &mut record, &self.parts(place, store), heads, writes)? {
            return Ok(false);
        }
        record.erasing.retain(|traces| traces.member != *member);
        writes.push(stored::put(keys::record(place), &record)?);
        Ok(true)
    }

    /// Adds the writes that store a table, and an image if it lists a new entry as undoable.
    pub(crate) fn save(
        &self,
        place: &Place,
        store: &dyn View,
        update: Update<'_>,
        writes: &mut Vec<Write>,
    ) -> Result<()> {
        let Update { mut table, before, stored, has_changed, brings_definitions } = update;
        let mut parts = self.parts(place, store);
        // A state of format 1 is converted along with its first change.
        let is_converting = stored.is_some_and(|stored| !head::is_head(&stored.state_bytes));
        let in_parts = stored.filter(|_| !is_converting);
        let is_as_stored = stored.is_some_and(|stored| {
            std::ptr::eq(before, &stored.table) || before.state == stored.table.state
        });
        let state_bytes = match stored {
            Some(stored) if !has_changed && is_as_stored => stored.state_bytes.clone(),
            _ => {
                let known = in_parts.map(|stored| &stored.table.state);
                let bytes = head::encode(&table.state, known, &mut parts)?;
                writes.push(Write::Put(keys::state(place), bytes.clone()));
                bytes
            }
        };
        if brings_definitions && !is_converting {
            parts.check_brought()?;
        }
        debug_assert_eq!(
            head::decode(&state_bytes, &self.library, &parts)?,
            table.state,
            "a kept state must be what its bytes decode to"
        );
        let (record, entry) = (&mut table.record, before.next_entry());
        let image = match in_parts {
            _ if record.undoable.last() != Some(&entry) => None,
            Some(stored) if is_as_stored => Some(stored.state_bytes.clone()),
            known => {
                Some(head::encode(&before.state, known.map(|it| &it.table.state), &mut parts)?)
            }
        };
        // A sweep reads them all, so it waits until there are half as many again as the last left.
        record.parts.added += parts.added();
        if record.parts.added >= SWEEP_AFTER.max(record.parts.swept / 2) {
            let heads = [&state_bytes].into_iter().chain(&image);
            sweep(place, store, record, &parts, heads, writes)?;
        }
        writes.extend(image.map(|image| Write::Put(keys::state_before(place, entry), image)));
        writes.extend(parts.into_writes());

        let (key, record_bytes) = (keys::record(place), stored::encode(record)?);
        writes.push(Write::Put(key.clone(), record_bytes.clone()));
        self.keep(key, StoredTable { table, state_bytes, record_bytes });
        Ok(())
    }

    /// Drops what was decoded from keys that are being erased.
    pub(crate) fn forget(&self, prefix: &str) {
        self.cache.forget(prefix);
    }

    fn parts<'a>(&'a self, place: &Place, store: &'a dyn View) -> Parts<'a> {
        Parts::new(store, keys::parts(place), &self.decoded)
    }

    fn keep(&self, key: String, table: StoredTable) -> Arc<StoredTable> {
        let bytes = table.state_bytes.len() + table.record_bytes.len();
        let size = 2 * bytes + table.table.state.size_in_memory();
        let table = Arc::new(table);
        self.cache.put(key, Arc::clone(&table), size);
        table
    }
}

/// Deletes parts that neither `heads` nor any image has a use for. Says whether that was all of them.
fn sweep<'h>(
    place: &Place,
    store: &dyn View,
    record: &mut Record,
    parts: &Parts<'_>,
    heads: impl Iterator<Item = &'h Vec<u8>>,
    writes: &mut Vec<Write>,
) -> Result<bool, ViewError> {
    let image = |entry: &u64| store.get(&keys::state_before(place, *entry)).transpose();
    let roots = heads.cloned().map(Ok).chain(record.undoable.iter().filter_map(image));
    let swept = parts.sweep(roots, writes)?;
    if swept.is_complete {
        (record.parts.swept, record.parts.added) = (swept.live, 0);
    }
    Ok(swept.is_complete)
}
