//! The store, as commands see it: a sorted map that they read, and writes that they hand back.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Bound;

/// A read-only view of the store. Values are JSON.
///
/// Commands own the keys that start with `s/` and `due/`. All others are the host's.
pub trait View {
    /// The value under `key`.
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError>;

    /// The first `limit` pairs, in key order, whose keys start with `prefix`.
    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError>;

    /// The first key that starts with `prefix` and comes after `after`, which starts with it too.
    ///
    /// Only the erasure of a member asks. The default reads all under `prefix`, so a large store
    /// should do better.
    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        let mut keys = self.scan(prefix, usize::MAX)?.into_iter().map(|(key, _)| key);
        Ok(keys.find(|key| key.as_str() > after))
    }
}

/// A view that counts what is read, for a search that must stop before it has cost too much.
pub(crate) struct Metered<'a> {
    store: &'a dyn View,
    bytes_left: Cell<usize>,
}

impl<'a> Metered<'a> {
    pub(crate) fn new(store: &'a dyn View, bytes: usize) -> Self {
        Self { store, bytes_left: Cell::new(bytes) }
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.bytes_left.get() == 0
    }

    fn spend(&self, bytes: usize) {
        self.bytes_left.set(self.bytes_left.get().saturating_sub(bytes));
    }
}

impl View for Metered<'_> {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        self.store.get(key).inspect(|value| self.spend(value.as_ref().map_or(0, Vec::len)))
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        let pairs = self.store.scan(prefix, limit)?;
        pairs.iter().for_each(|(_, value)| self.spend(value.len()));
        Ok(pairs)
    }
}

/// Why the store could not be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ViewError(String);

impl ViewError {
    /// Wraps the store's own error.
    pub fn new(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// One change to the store. A host must apply every kind, so no kind will be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Write {
    /// Sets a key.
    Put(String, Vec<u8>),
    /// Removes a key.
    Delete(String),
    /// Removes every key with this prefix, at a person's request: no copy should linger.
    Erase(String),
}

impl Write {
    /// Applies the change to a store that is kept in memory.
    pub fn apply(self, store: &mut BTreeMap<String, Vec<u8>>) {
        match self {
            Self::Put(key, value) => drop(store.insert(key, value)),
            Self::Delete(key) => drop(store.remove(&key)),
            Self::Erase(prefix) => store.retain(|key, _| !key.starts_with(&prefix)),
        }
    }
}

impl View for BTreeMap<String, Vec<u8>> {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        Ok(BTreeMap::get(self, key).cloned())
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        let pairs = self.range(prefix.to_owned()..).take_while(|(key, _)| key.starts_with(prefix));
        Ok(pairs.take(limit).map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        let mut later = self.range::<str, _>((Bound::Excluded(after), Bound::Unbounded));
        Ok(later.next().map(|(key, _)| key).filter(|key| key.starts_with(prefix)).cloned())
    }
}
