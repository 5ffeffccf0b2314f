//! Typed reads and writes of the store's JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::view::{View, ViewError, Write};

pub(crate) fn read<T: DeserializeOwned>(
    store: &dyn View,
    key: &str,
) -> Result<Option<T>, ViewError> {
    store.get(key)?.map(|bytes| decode(&bytes)).transpose()
}

pub(crate) fn read_or_default<T: DeserializeOwned + Default>(
    store: &dyn View,
    key: &str,
) -> Result<T, ViewError> {
    Ok(read(store, key)?.unwrap_or_default())
}

/// The values of the first `limit` keys that start with `prefix`.
pub(crate) fn read_all<T: DeserializeOwned>(
    store: &dyn View,
    prefix: &str,
    limit: usize,
) -> Result<Vec<T>, ViewError> {
    store.scan(prefix, limit)?.iter().map(|(_, bytes)| decode(bytes)).collect()
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ViewError> {
    serde_json::from_slice(bytes).map_err(ViewError::new)
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, ViewError> {
    // Most values fit without growing it. The copy has no spare room for the host to hold on to.
    let mut buffer = Vec::with_capacity(4_096);
    serde_json::to_writer(&mut buffer, value).map_err(ViewError::new)?;
    Ok(buffer.as_slice().to_vec())
}

pub(crate) fn put(key: String, value: &impl Serialize) -> Result<Write, ViewError> {
    Ok(Write::Put(key, encode(value)?))
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
