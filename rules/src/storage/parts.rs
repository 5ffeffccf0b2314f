//! Parts: values that are stored once, under the hash of their content, and never change.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Refusal;
use crate::ids::PartId;

/// The most items that a [`List`] holds in place.
const SHORT_LIST: usize = 8;

/// Where parts are kept.
pub trait PartStore {
    /// Stores a value, unless it is already there.
    fn put(&mut self, value: &impl Serialize) -> Result<PartId, Refusal>;

    /// Reads a part.
    fn get<T: DeserializeOwned>(&self, id: &PartId) -> Result<T, Refusal>;

    /// Whether a value is too small to be worth a part.
    fn is_small(&mut self, value: &impl Serialize) -> bool;

    /// What `make` gives, or gave before for this `key`, which must stand for all that it reads.
    ///
    /// Beside the value, `make` gives a guess at its bytes in memory.
    fn shared<T: Any + Send + Sync>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<(T, usize), Refusal>,
    ) -> Result<Arc<T>, Refusal>;
}

/// A value that is in place while it is small, and else a part.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece<T> {
    /// The value itself.
    Here(T),
    /// The part that holds it.
    Part(PartId),
}

/// A list that is in place while it is short, and else a part for each group of its items.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum List<T> {
    /// The items themselves.
    Here(Vec<T>),
    /// The parts that hold them.
    Parts(Vec<PartId>),
}

impl<T> Piece<T> {
    /// Stores `value` if it is large.
    pub fn store(value: T, parts: &mut impl PartStore) -> Result<Self, Refusal>
    where
        T: Serialize,
    {
        if parts.is_small(&value) {
            Ok(Self::Here(value))
        } else {
            parts.put(&value).map(Self::Part)
        }
    }

    /// The value.
    pub fn load(self, parts: &impl PartStore) -> Result<T, Refusal>
    where
        T: DeserializeOwned,
    {
        match self {
            Self::Here(value) => Ok(value),
            Self::Part(id) => parts.get(&id),
        }
    }
}

impl<T> List<T> {
    /// Stores `items` if they are many. Neighbours for which `group` is the same share a part.
    ///
    /// Groups do not go by position, so an item that comes or goes changes only its own.
    pub fn store<G: PartialEq>(
        items: Vec<T>,
        group: impl Fn(&T) -> G,
        parts: &mut impl PartStore,
    ) -> Result<Self, Refusal>
    where
        T: Serialize,
    {
        if items.len() <= SHORT_LIST {
            return Ok(Self::Here(items));
        }
        let groups = items.chunk_by(|first, second| group(first) == group(second));
        groups.map(|group| parts.put(&group)).collect::<Result<_, _>>().map(Self::Parts)
    }

    /// The items.
    pub fn load(self, parts: &impl PartStore) -> Result<Vec<T>, Refusal>
    where
        T: DeserializeOwned,
    {
        match self {
            Self::Here(items) => Ok(items),
            Self::Parts(ids) => ids.iter().try_fold(Vec::new(), |mut items, id| {
                items.append(&mut parts.get(id)?);
                Ok(items)
            }),
        }
    }

    /// Whether it has no items.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Here(items) if items.is_empty())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::Here(Vec::new())
    }
}
