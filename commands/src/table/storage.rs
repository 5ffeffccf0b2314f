//! Reading and writing tables, without decoding one that was only just encoded.

use std::sync::Arc;

use volley_rules::Library;

use super::State;
use super::Table;
use crate::cache::Cache;
use crate::request::Place;
use crate::view::{View, ViewError, Write};
use crate::{keys, stored};

/// The stored bytes of the tables that are kept decoded: some hundreds of ordinary ones.
const CACHE_SIZE: usize = 2 << 20;

/// A table, with the bytes that the store holds for it.
pub(crate) struct StoredTable {
    pub(crate) table: Table,
    pub(crate) state_bytes: Vec<u8>,
    record_bytes: Vec<u8>,
}

/// The way to every table. A decoded copy is used only while the store holds the very same bytes.
#[derive(Debug)]
pub(crate) struct Tables {
    /// Where the games find their systems.
    library: Library,
    cache: Cache<StoredTable>,
}

impl Tables {
    pub(crate) fn new(library: Library) -> Self {
        Self { library, cache: Cache::new(CACHE_SIZE) }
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
            state: State::decode(&state_bytes, &self.library)?,
        };
        Ok(Some(self.keep(key, StoredTable { table, state_bytes, record_bytes })))
    }

    /// Adds the writes that store `table`. `unchanged` is its state's bytes, if the store has them.
    pub(crate) fn save(
        &self,
        place: &Place,
        table: Table,
        unchanged: Option<&[u8]>,
        writes: &mut Vec<Write>,
    ) -> Result<(), ViewError> {
        let state_bytes = match unchanged {
            Some(bytes) => bytes.to_vec(),
            None => {
                let bytes = stored::encode(&table.state)?;
                writes.push(Write::Put(keys::state(place), bytes.clone()));
                bytes
            }
        };
        debug_assert_eq!(
            State::decode(&state_bytes, &self.library)?,
            table.state,
            "a kept state must be what its bytes decode to"
        );
        let (key, record_bytes) = (keys::record(place), stored::encode(&table.record)?);
        writes.push(Write::Put(key.clone(), record_bytes.clone()));
        self.keep(key, StoredTable { table, state_bytes, record_bytes });
        Ok(())
    }

    /// Drops what was decoded from keys that are being erased.
    pub(crate) fn forget(&self, prefix: &str) {
        self.cache.forget(prefix);
    }

    fn keep(&self, key: String, table: StoredTable) -> Arc<StoredTable> {
        let size = table.state_bytes.len() + table.record_bytes.len();
        let table = Arc::new(table);
        self.cache.put(key, Arc::clone(&table), size);
        table
    }
}
