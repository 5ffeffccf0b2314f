//! Views of the store that never show half a commit, and never hold a commit up for long.
//!
//! sled has no snapshots. So while a [`Snapshot`] lives, each commit hands it the old value of
//! every key that it changes, and the snapshot lays those over the database.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, Weak};

use volley_commands::{View, ViewError};

use super::database::{Database, PAGE};
use super::frame::{Commit, Entry};
use super::hidden::Hidden;
use super::stored::Stored;
use super::{Pair, StoreError, locked};

/// An erasure of this many keys hides them, rather than remove them while all commands wait.
pub(super) const LARGE_ERASURE: usize = 2_048;

/// A handle for reading from any thread. As a [`View`], each call sees the latest commit.
#[derive(Clone)]
pub struct Reader(Arc<Mutex<Option<Arc<Generation>>>>);

/// The store as it was at one moment. It fails to read what a large erasure has since removed.
pub struct Snapshot {
    generation: Arc<Generation>,
    patch: Arc<Mutex<Patch>>,
}

/// A database and its snapshots. A compaction or a rebuild starts the next one.
pub(super) struct Generation {
    pub database: Database,
    /// Held for writing while commits are applied, and for reading during each read.
    hidden: RwLock<Hidden>,
    patches: Mutex<Vec<Weak<Mutex<Patch>>>>,
}

/// Some pairs, in key order.
pub(super) struct Page {
    pub pairs: Vec<(String, Stored)>,
    /// The key after which the next page starts, unless this is the last.
    pub last: Option<String>,
}

/// What has changed since a snapshot was taken.
#[derive(Default)]
struct Patch {
    old_values: BTreeMap<String, Option<Stored>>,
    large_erasures: Vec<String>,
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
            let _between_commits = generation.between_commits();
            let mut patches = locked(&generation.patches);
            patches.retain(|patch| patch.strong_count() > 0);
            patches.push(Arc::downgrade(&patch));
        }
        Ok(Snapshot { generation, patch })
    }

    /// The live bytes under a [`server_prefix`](super::server_prefix).
    ///
    /// They are not known from a large erasure there until the compaction that it sets off ends.
    pub fn server_bytes(&self, prefix: &str) -> Option<u64> {
        let generation = self.generation().ok()?;
        let is_known = !generation.between_commits().has_any_under(prefix);
        is_known.then(|| generation.database.sizes().of_server(prefix))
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
        self.generation().and_then(|it| it.get(key, || Ok(None))).map_err(ViewError::new)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<Pair>, ViewError> {
        self.snapshot().map_err(ViewError::new)?.scan(prefix, limit)
    }

    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        self.snapshot().map_err(ViewError::new)?.key_after(prefix, after)
    }
}

impl Snapshot {
    /// The first `limit` pairs under `prefix` whose keys come after `after`.
    pub fn scan_after(
        &self,
        prefix: &str,
        mut after: Option<String>,
        limit: usize,
    ) -> Result<Vec<Pair>, StoreError> {
        let mut found = Vec::new();
        while found.len() < limit {
            let wanted = PAGE.min(limit - found.len());
            let Page { pairs, last } = self.page(prefix, after.as_deref(), wanted)?;
            for (key, stored) in pairs.into_iter().take(limit - found.len()) {
                found.push((key, self.generation.database.value(stored)?));
            }
            if last.is_none() {
                break;
            }
            after = last;
        }
        Ok(found)
    }

    fn page(&self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page, StoreError> {
        // The patch is read second, so it covers any commit that the page shows.
        let Page { pairs, last } = self.generation.page(prefix, after, limit)?;
        let patch =
            self.patch(|erased| erased.starts_with(prefix) || prefix.starts_with(erased))?;
        let covered = (
            after.map_or(Bound::Included(prefix), Bound::Excluded),
            last.as_deref().map_or(Bound::Unbounded, Bound::Included),
        );
        let old = patch.old_values.range::<str, _>(covered);
        let old = old.take_while(|(key, _)| key.starts_with(prefix));
        let mut merged: BTreeMap<_, _> =
            pairs.into_iter().map(|(key, it)| (key, Some(it))).collect();
        merged.extend(old.map(|(key, value)| (key.clone(), value.clone())));
        let pairs = merged.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
        Ok(Page { pairs, last })
    }

    /// The patch, unless there has been a large erasure whose prefix `matters`.
    fn patch(&self, matters: impl Fn(&str) -> bool) -> Result<MutexGuard<'_, Patch>, StoreError> {
        let patch = locked(&self.patch);
        let is_erased = patch.large_erasures.iter().any(|prefix| matters(prefix));
        if is_erased { Err(StoreError::Erased) } else { Ok(patch) }
    }
}

impl View for Snapshot {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        let old = || Ok(self.patch(|erased| key.starts_with(erased))?.old_values.get(key).cloned());
        self.generation.get(key, old).map_err(ViewError::new)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<Pair>, ViewError> {
        self.scan_after(prefix, None, limit).map_err(ViewError::new)
    }

    fn key_after(&self, prefix: &str, after: &str) -> Result<Option<String>, ViewError> {
        let (mut after, mut wanted) = (after.to_owned(), 1);
        loop {
            let page = self.page(prefix, Some(&after), wanted).map_err(ViewError::new)?;
            match (page.pairs.into_iter().next(), page.last) {
                // All of that page has been erased.
                (None, Some(last)) => (after, wanted) = (last, PAGE),
                (first, _) => return Ok(first.map(|(key, _)| key)),
            }
        }
    }
}

impl Generation {
    fn new(database: Database) -> Arc<Self> {
        Arc::new(Self { database, hidden: RwLock::default(), patches: Mutex::default() })
    }

    /// Applies the commits whose frames start at `position` in the journal.
    ///
    /// Says whether one of them was a large erasure.
    pub fn apply(&self, mut position: u64, commits: &[Commit]) -> Result<bool, StoreError> {
        let mut hidden = self.hidden.write().unwrap_or_else(PoisonError::into_inner);
        let patches: Vec<_> = locked(&self.patches).iter().filter_map(Weak::upgrade).collect();
        let mut has_large_erasure = false;
        for commit in commits {
            self.database.cache(position, commit);
            for entry in commit.entries() {
                if let Entry::Erase(prefix) = entry
                    && self.database.page(prefix, None, LARGE_ERASURE)?.len() == LARGE_ERASURE
                {
                    hidden.add(prefix);
                    patches.iter().for_each(|it| locked(it).large_erasures.push(prefix.into()));
                    has_large_erasure = true;
                    continue;
                }
                self.database.apply(position, entry, &mut |key, old| {
                    let old = old.filter(|_| !hidden.hides(key));
                    hidden.note_write(key);
                    for patch in &patches {
                        locked(patch).old_values.entry(key.into()).or_insert_with(|| old.clone());
                    }
                })?;
            }
            position += commit.size();
        }
        Ok(has_large_erasure)
    }

    /// Up to `limit` pairs under `prefix` whose keys come after `after`, as they are now.
    pub fn page(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Page, StoreError> {
        let hidden = self.between_commits();
        let mut pairs = self.database.page(prefix, after, limit)?;
        let last = pairs.last().filter(|_| pairs.len() == limit).map(|(key, _)| key.clone());
        pairs.retain(|(key, _)| !hidden.hides(key));
        Ok(Page { pairs, last })
    }

    /// Whether the database holds erased keys, and so is of no use to a later start.
    pub fn hides_keys(&self) -> bool {
        self.between_commits().has_any_under("")
    }

    /// The value under `key`, unless `patched` has something to say of it.
    fn get(
        &self,
        key: &str,
        patched: impl FnOnce() -> Result<Option<Option<Stored>>, StoreError>,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let hidden = self.between_commits();
        let stored = match patched()? {
            Some(old) => old,
            None if hidden.hides(key) => None,
            None => self.database.get(key)?,
        };
        drop(hidden);
        stored.map(|stored| self.database.value(stored)).transpose()
    }

    fn between_commits(&self) -> RwLockReadGuard<'_, Hidden> {
        self.hidden.read().unwrap_or_else(PoisonError::into_inner)
    }
}
