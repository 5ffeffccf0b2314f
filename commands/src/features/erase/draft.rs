//! One step of an erasure: the store with the step's writes on top, and what the step has cost.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use crate::view::{View, ViewError, Write};

/// The work of one step, as bytes read.
const MOST_WORK: usize = 512 << 10;

/// What a read costs beside its bytes.
const PER_READ: usize = 128;

/// The most that one step stores, unless its first piece of work is larger by itself.
const MOST_STORED: usize = 192 << 10;

/// What the journal adds to a write.
const PER_WRITE: usize = 16;

pub(super) struct Draft<'a> {
    store: &'a dyn View,
    /// `None` stands for a deletion.
    changes: RefCell<BTreeMap<String, Option<Vec<u8>>>>,
    erasures: RefCell<Vec<Write>>,
    work: Cell<usize>,
    stored: Cell<usize>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(store: &'a dyn View) -> Self {
        let (changes, erasures, work, stored) = Default::default();
        Self { store, changes, erasures, work, stored }
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.set(self.work.get() + work);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work.get() >= MOST_WORK
    }

    /// Takes some writes, unless they do not fit. Nothing that one of them erases may be read again.
    pub(super) fn take(&self, writes: Vec<Write>) -> bool {
        let size = |write: &Write| match write {
            Write::Put(key, value) => PER_WRITE + key.len() + value.len(),
            Write::Delete(key) | Write::Erase(key) => PER_WRITE + key.len(),
        };
        let stored = self.stored.get() + writes.iter().map(size).sum::<usize>();
        if stored > MOST_STORED && self.stored.get() > 0 {
            return false;
        }
        self.stored.set(stored);
        for write in writes {
            match write {
                Write::Put(key, value) => drop(self.changes.borrow_mut().insert(key, Some(value))),
                Write::Delete(key) => drop(self.changes.borrow_mut().insert(key, None)),
                Write::Erase(_) => self.erasures.borrow_mut().push(write),
            }
        }
        true
    }

    pub(super) fn writes(&self) -> Vec<Write> {
        let write = |(key, value): (String, Option<Vec<u8>>)| match value {
            Some(value) => Write::Put(key, value),
            None => Write::Delete(key),
        };
        self.changes.take().into_iter().map(write).chain(self.erasures.take()).collect()
    }
}

impl View for Draft<'_> {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        let changed = self.changes.borrow().get(key).cloned();
        let value = changed.map_or_else(|| self.store.get(key), Ok)?;
        self.spend(PER_READ + value.as_ref().map_or(0, Vec::len));
        Ok(value)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        let changes = self.changes.borrow();
        let changed = changes.range(prefix.to_owned()..).take_while(|it| it.0.starts_with(prefix));
        let wanted = limit.saturating_add(changed.clone().count());
        let mut pairs = BTreeMap::from_iter(self.store.scan(prefix, wanted)?);
        self.spend(PER_READ + pairs.values().map(|value| PER_READ + value.len()).sum::<usize>());
        for (key, value) in changed {
            match value {
                Some(value) => pairs.insert(key.clone(), value.clone()),
                None => pairs.remove(key),
            };
        }
        Ok(pairs.into_iter().take(limit).collect())
    }

    /// It is asked only for tables, which an erasure of a member neither opens nor removes.
    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        self.spend(PER_READ);
        self.store.key_after(prefix, after)
    }
}
