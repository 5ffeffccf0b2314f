//! Views of the store that never show half a commit, and never hold a commit up for long.
//!
//! sled has no snapshots. So while a [`Snapshot`] lives, each commit hands it the old value of
//! every key that it changes, and the snapshot lays those over the database.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, Weak};

use volley_commands::{View, ViewError};

use super::database::{Database, PAGE};
use super::frame::Commit;
use super::stored::Stored;
use super::{Pair, StoreError, locked};

/// Values that stand in front of the database's. `None` hides a key.
type Patch = BTreeMap<String, Option<Stored>>;

/// A handle for reading from any thread. As a [`View`], each call sees the latest commit.
#[derive(Clone)]
pub struct Reader(Arc<Mutex<Option<Arc<Generation>>>>);

/// The store as it was at one moment.
pub struct Snapshot {
    generation: Arc<Generation>,
    patch: Arc<Mutex<Patch>>,
}

/// A database and its snapshots. A compaction or a rebuild starts the next one.
pub(super) struct Generation {
    pub database: Database,
    /// Held for writing while commits are applied, and for reading during each read.
    gate: RwLock<()>,
    patches: Mutex<Vec<Weak<Mutex<Patch>>>>,
}

impl Reader {
    pub(super) fn new(database: Database) -> Self {
        Self(Arc::new(Mutex::new(Some(Generation::new(database)))))
    }

    /// The store as it is now, however long the snapshot is kept.
    pub fn snapshot(&self) -> Result<Snapshot, StoreError> {
        let generation = self.generation()?;
        generation.database.check()?;
        let patch = Arc::default();
        {
            let _gate = generation.between_commits();
            let mut patches = locked(&generation.patches);
            patches.retain(|patch| patch.strong_count() > 0);
            patches.push(Arc::downgrade(&patch));
        }
        Ok(Snapshot { generation, patch })
    }

    pub(super) fn generation(&self) -> Result<Arc<Generation>, StoreError> {
        locked(&self.0).clone().ok_or_else(|| StoreError::Database("it is not open".into()))
    }

    /// Sends all later reads to `database`. Snapshots keep the one that they have.
    pub(super) fn replace(&self, database: Option<Database>) -> Option<Arc<Generation>> {
        std::mem::replace(&mut locked(&self.0), database.map(Generation::new))
    }
}

impl View for Reader {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        let generation = self.generation().map_err(ViewError::new)?;
        generation.get(key, || None).map_err(ViewError::new)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<Pair>, ViewError> {
        self.snapshot().map_err(ViewError::new)?.scan(prefix, limit)
    }
}

impl Snapshot {
    /// The first `limit` pairs under `prefix` whose keys come after `after`.
    pub fn scan_after(
        &self,
        prefix: &str,
        after: Option<String>,
        limit: usize,
    ) -> Result<Vec<Pair>, StoreError> {
        let found = self.find(prefix, after, limit)?.into_iter();
        found.map(|(key, stored)| Ok((key, self.generation.database.value(stored)?))).collect()
    }

    fn find(
        &self,
        prefix: &str,
        mut after: Option<String>,
        limit: usize,
    ) -> Result<Vec<(String, Stored)>, StoreError> {
        let mut found = Vec::new();
        while found.len() < limit {
            let wanted = PAGE.min(limit - found.len());
            let _gate = self.generation.between_commits();
            let page = self.generation.database.page(prefix, after.as_deref(), wanted)?;
            let last = page.last().filter(|_| page.len() == wanted).map(|(key, _)| key.clone());
            let covered = (
                after.as_deref().map_or(Bound::Included(prefix), Bound::Excluded),
                last.as_deref().map_or(Bound::Unbounded, Bound::Included),
            );
            let mut merged: Patch = page.into_iter().map(|(key, it)| (key, Some(it))).collect();
            let patch = locked(&self.patch);
            let patched = patch.range::<str, _>(covered);
            let patched = patched.take_while(|(key, _)| key.starts_with(prefix));
            merged.extend(patched.map(|(key, value)| (key.clone(), value.clone())));
            found.extend(merged.into_iter().filter_map(|(key, value)| Some((key, value?))));
            if last.is_none() {
                break;
            }
            after = last;
        }
        found.truncate(limit);
        Ok(found)
    }
}

impl View for Snapshot {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        self.generation.get(key, || locked(&self.patch).get(key).cloned()).map_err(ViewError::new)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<Pair>, ViewError> {
        self.scan_after(prefix, None, limit).map_err(ViewError::new)
    }
}

impl Generation {
    fn new(database: Database) -> Arc<Self> {
        Arc::new(Self { database, gate: RwLock::default(), patches: Mutex::default() })
    }

    /// Applies the commits whose frames start at `position` in the journal.
    pub fn apply(&self, mut position: u64, commits: &[Commit]) -> Result<(), StoreError> {
        let _gate = self.gate.write().unwrap_or_else(PoisonError::into_inner);
        let patches: Vec<_> = locked(&self.patches).iter().filter_map(Weak::upgrade).collect();
        let mut remember = |key: &str, old: Option<Stored>| {
            for patch in &patches {
                locked(patch).entry(key.to_owned()).or_insert_with(|| old.clone());
            }
        };
        for commit in commits {
            self.database.apply(position, commit, &mut remember)?;
            position += commit.size();
        }
        Ok(())
    }

    /// The value under `key`, unless `patched` has something in front of it.
    fn get(
        &self,
        key: &str,
        patched: impl FnOnce() -> Option<Option<Stored>>,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let stored = {
            let _gate = self.between_commits();
            patched().map_or_else(|| self.database.get(key), Ok)?
        };
        stored.map(|stored| self.database.value(stored)).transpose()
    }

    fn between_commits(&self) -> RwLockReadGuard<'_, ()> {
        self.gate.read().unwrap_or_else(PoisonError::into_inner)
    }
}
