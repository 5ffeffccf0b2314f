//! Where parts are kept: each under the hash of its content, for as long as something refers to it.
//!
//! A part never changes, so what was decoded from one is good for any table that names it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use volley_rules::Refusal;
use volley_rules::internal::{PartId, PartStore};

use crate::cache::Cache;
use crate::error::refuse;
use crate::stored;
use crate::view::{View, ViewError, Write};

/// An id is this mark and then 128 bits of a SHA-256, six to a digit.
const MARK: u8 = b'@';
const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const ID_LENGTH: usize = 23;

/// The most bytes of a value that stays in place.
const SMALL: usize = 160;

/// The most bytes of new stats and definitions that one command may bring.
const MAX_BROUGHT: usize = 160 << 10;

/// The most parts that one command deletes, since a deletion is stored too.
const MOST_DELETED: usize = 400;

/// The bytes in memory of the sheets and things that are kept decoded.
const CACHE_SIZE: usize = 16 << 20;

/// What has been decoded from parts, by their ids.
#[derive(Debug)]
pub(crate) struct Decoded(Cache<dyn Any + Send + Sync>);

impl Default for Decoded {
    fn default() -> Self {
        Self(Cache::new(CACHE_SIZE))
    }
}

/// The parts under one prefix, with those that a command is adding.
pub(crate) struct Parts<'a> {
    store: &'a dyn View,
    prefix: String,
    decoded: &'a Decoded,
    /// Some that the store is known to have.
    present: BTreeSet<PartId>,
    new: BTreeMap<PartId, Vec<u8>>,
    buffer: Vec<u8>,
}

/// What a sweep found.
pub(crate) struct Swept {
    pub(crate) live: usize,
    /// Whether it deleted all the others.
    pub(crate) is_complete: bool,
}

impl<'a> Parts<'a> {
    pub(crate) fn new(store: &'a dyn View, prefix: String, decoded: &'a Decoded) -> Self {
        let (present, new) = (BTreeSet::new(), BTreeMap::new());
        Self { store, prefix, decoded, present, new, buffer: Vec::new() }
    }

    /// How many have been added.
    pub(crate) fn added(&self) -> usize {
        self.new.len()
    }

    /// Refuses to have added more than one command may bring.
    pub(crate) fn check_brought(&self) -> Result<(), Refusal> {
        let size = |bytes: &Vec<u8>| self.prefix.len() + ID_LENGTH + bytes.len();
        if self.new.values().map(size).sum::<usize>() > MAX_BROUGHT {
            refuse!(
                "One command can bring {} KB of new stats and definitions at most. Bring fewer \
                 kinds of unit, or fewer things, at a time.",
                MAX_BROUGHT >> 10
            );
        }
        Ok(())
    }

    /// Deletes parts that cannot be reached from `roots`, which are all the values that name any.
    pub(crate) fn sweep(
        &self,
        roots: impl IntoIterator<Item = Result<Vec<u8>, ViewError>>,
        writes: &mut Vec<Write>,
    ) -> Result<Swept, ViewError> {
        let stored = self.store.scan(&self.prefix, usize::MAX)?;
        let old = stored.iter().map(|(key, bytes)| (&key.as_bytes()[self.prefix.len()..], bytes));
        let new = self.new.iter().map(|(id, bytes)| (id.as_str().as_bytes(), bytes));
        let mut unreached: HashMap<&[u8], &Vec<u8>> = old.chain(new).collect();
        let (all, mut reached) = (unreached.len(), Vec::new());
        for root in roots {
            reached.extend(references(&root?).filter_map(|id| unreached.remove(id)));
        }
        while let Some(bytes) = reached.pop() {
            reached.extend(references(bytes).filter_map(|id| unreached.remove(id)));
        }
        let keys = stored.iter().map(|(key, _)| key);
        let unused =
            keys.filter(|key| unreached.contains_key(&key.as_bytes()[self.prefix.len()..]));
        writes.extend(unused.take(MOST_DELETED).cloned().map(Write::Delete));
        Ok(Swept { live: all - unreached.len(), is_complete: unreached.len() <= MOST_DELETED })
    }

    /// The writes that store those that have been added.
    pub(crate) fn into_writes(self) -> impl Iterator<Item = Write> {
        let Self { prefix, new, .. } = self;
        new.into_iter().map(move |(id, bytes)| Write::Put([&prefix, id.as_str()].concat(), bytes))
    }

    fn read(&self, id: &PartId) -> Result<Option<Vec<u8>>, Refusal> {
        self.store.get(&[&self.prefix, id.as_str()].concat()).map_err(failure)
    }

    fn encode(&mut self, value: &impl Serialize) -> serde_json::Result<()> {
        self.buffer.clear();
        self.buffer.reserve(SMALL);
        serde_json::to_writer(&mut self.buffer, value)
    }
}

impl PartStore for Parts<'_> {
    fn put(&mut self, value: &impl Serialize) -> Result<PartId, Refusal> {
        self.encode(value).map_err(failure)?;
        let id = id_of(&self.buffer);
        if !self.present.contains(&id) && !self.new.contains_key(&id) {
            match self.read(&id)? {
                Some(_) => drop(self.present.insert(id.clone())),
                None => drop(self.new.insert(id.clone(), self.buffer.clone())),
            }
        }
        Ok(id)
    }

    fn get<T: DeserializeOwned>(&self, id: &PartId) -> Result<T, Refusal> {
        let bytes = match self.new.get(id) {
            Some(bytes) => bytes,
            None => &self.read(id)?.ok_or_else(|| failure(format!("part {id} is missing")))?,
        };
        stored::decode(bytes).map_err(failure)
    }

    fn is_small(&mut self, value: &impl Serialize) -> bool {
        self.encode(value).is_ok() && self.buffer.len() <= SMALL
    }

    fn shared<T: Any + Send + Sync>(
        &self,
        key: String,
        make: impl FnOnce() -> Result<(T, usize), Refusal>,
    ) -> Result<Arc<T>, Refusal> {
        if let Some(value) = self.decoded.0.get(&key).and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let (value, size) = make()?;
        let value = Arc::new(value);
        self.decoded.0.put(key, value.clone(), size);
        Ok(value)
    }
}

/// The rules pass a failure on as a refusal, which their caller makes a [`ViewError`] again.
fn failure(cause: impl std::fmt::Display) -> Refusal {
    Refusal::new(cause.to_string())
}

fn id_of(bytes: &[u8]) -> PartId {
    let hash = Sha256::digest(bytes);
    let bits = hash[..16].iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
    let digits = (0..ID_LENGTH - 1).map(|place| DIGITS[(bits >> (6 * place)) as usize & 63]);
    [MARK].into_iter().chain(digits).map(char::from).collect()
}

/// All that looks like an id in some JSON. Text that only looks so can at worst keep a part.
fn references(json: &[u8]) -> impl Iterator<Item = &[u8]> {
    json.split(|byte| *byte == b'"').filter(|text| text.len() == ID_LENGTH && text[0] == MARK)
}
