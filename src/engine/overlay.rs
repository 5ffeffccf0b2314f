//! What a command that may write sees: the store, with its server's unstored changes on top.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use volley_commands::{View, ViewError, Write};

use crate::store::Snapshot;

/// The writes of one command.
pub(super) struct Writes {
    pub server: String,
    pub list: Vec<Write>,
}

/// A view that also notes what was read through it.
pub(super) struct Overlay<Store = Snapshot> {
    store: Store,
    /// Oldest first. The store may hold the first few already, and they then change nothing.
    changes: Vec<Arc<Writes>>,
    keys_read: RefCell<Vec<String>>,
    prefixes_scanned: RefCell<Vec<String>>,
    /// Where [`View::key_after`] looked: after the first key, and up to the second.
    gaps_read: RefCell<Vec<(String, String)>>,
}

impl<Store> Overlay<Store> {
    pub fn new(store: Store, changes: Vec<Arc<Writes>>) -> Self {
        let keys_read = RefCell::new(Vec::with_capacity(8));
        let (prefixes_scanned, gaps_read) = Default::default();
        Self { store, changes, keys_read, prefixes_scanned, gaps_read }
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Whether `write` touches anything that has been read.
    pub fn has_read(&self, write: &Write) -> bool {
        self.keys_read.borrow().iter().any(|key| touches_key(write, key))
            || self.prefixes_scanned.borrow().iter().any(|prefix| touches_prefix(write, prefix))
            || self.gaps_read.borrow().iter().any(|(after, last)| touches_gap(write, after, last))
    }

    fn writes(&self) -> impl DoubleEndedIterator<Item = &Write> {
        self.changes.iter().flat_map(|change| &change.list)
    }
}

impl<Store: View> View for Overlay<Store> {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        self.keys_read.borrow_mut().push(key.to_owned());
        match self.writes().rfind(|write| touches_key(write, key)) {
            Some(Write::Put(_, value)) => Ok(Some(value.clone())),
            Some(Write::Delete(_) | Write::Erase(_)) => Ok(None),
            None => self.store.get(key),
        }
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        self.prefixes_scanned.borrow_mut().push(prefix.to_owned());
        let writes = || self.writes().filter(|write| touches_prefix(write, prefix));
        // Enough that `limit` are left, however many of them the writes remove.
        let wanted = writes().fold(limit, |wanted, write| match write {
            Write::Put(..) => wanted,
            Write::Delete(_) => wanted.saturating_add(1),
            Write::Erase(_) => usize::MAX,
        });
        let mut pairs = BTreeMap::from_iter(self.store.scan(prefix, wanted)?);
        writes().for_each(|write| write.clone().apply(&mut pairs));
        Ok(pairs.into_iter().take(limit).collect())
    }

    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        let last_write = |key: &str| self.writes().rfind(|write| touches_key(write, key));
        let stands = |key: &str| last_write(key).is_none_or(|it| matches!(it, Write::Put(..)));
        let mut stored = self.store.key_after(prefix, after)?;
        while let Some(removed) = stored.take_if(|key| !stands(key)) {
            stored = self.store.key_after(prefix, &removed)?;
        }
        let written = self.writes().filter_map(|write| match write {
            Write::Put(key, _) if key.starts_with(prefix) && **key > *after && stands(key) => {
                Some(key.clone())
            }
            _ => None,
        });
        let found = written.chain(stored).min();
        let last = found.clone().unwrap_or_else(|| format!("{prefix}{}", char::MAX));
        self.gaps_read.borrow_mut().push((after.to_owned(), last));
        Ok(found)
    }
}

fn touches_key(write: &Write, key: &str) -> bool {
    match write {
        Write::Put(written, _) | Write::Delete(written) => written == key,
        Write::Erase(erased) => key.starts_with(erased),
    }
}

/// Whether `write` may change a key that starts with `prefix`.
fn touches_prefix(write: &Write, prefix: &str) -> bool {
    match write {
        Write::Put(written, _) | Write::Delete(written) => written.starts_with(prefix),
        Write::Erase(erased) => erased.starts_with(prefix) || prefix.starts_with(erased),
    }
}

/// Whether `write` may change which key comes first after `after`, where that was `last`.
fn touches_gap(write: &Write, after: &str, last: &str) -> bool {
    match write {
        Write::Put(key, _) => after < key.as_str() && key.as_str() < last,
        Write::Delete(_) | Write::Erase(_) => touches_key(write, last),
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    fn random_key(random: &mut StdRng, length: usize) -> String {
        (0..length).map(|_| random.random_range('a'..='c')).collect()
    }

    fn random_write(random: &mut StdRng) -> Write {
        match random.random_range(0..20) {
            length @ 1..3 => Write::Erase(random_key(random, length)),
            3..8 => Write::Delete(random_key(random, 3)),
            _ => Write::Put(random_key(random, 3), vec![random.random()]),
        }
    }

    #[test]
    fn it_reads_as_the_store_will_and_notices_every_write_that_would_change_a_read() {
        let random = &mut StdRng::seed_from_u64(1);
        for _ in 0..2_000 {
            let writes: Vec<_> = (0..30).map(|_| random_write(random)).collect();
            let after = |count| {
                let mut map = BTreeMap::new();
                writes.iter().take(count).for_each(|write| write.clone().apply(&mut map));
                map
            };
            let change = Writes { server: String::new(), list: writes[20..29].to_vec() };
            let view = Overlay::new(after(random.random_range(20..=29)), vec![Arc::new(change)]);

            let (length, limit) = (random.random_range(0..3), random.random_range(0..9));
            let (key, prefix) = (random_key(random, 3), random_key(random, length));
            let (folder, start) = (random_key(random, length), random_key(random, 1));
            let read = |it: &dyn View| {
                let next = it.key_after(&folder, &format!("{folder}{start}")).unwrap();
                (it.get(&key).unwrap(), it.scan(&prefix, limit).unwrap(), next)
            };
            assert_eq!(read(&view), read(&after(29)));
            assert!(view.has_read(&writes[29]) || read(&after(30)) == read(&after(29)));
        }
    }
}
