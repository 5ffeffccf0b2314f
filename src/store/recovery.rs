//! Start-up: reuses sled's files only if they are exactly as a clean stop left them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::clean_stop::CleanStop;
use super::database::Database;
use super::disk::{self, Disk};
use super::error::At;
use super::frame::{Entry, FILE_HEADER};
use super::inspect;
use super::journal::{Durability, Journal};
use super::stored::Stored;
use super::{CLEAN_STOP, JOURNAL, NEW_JOURNAL, StoreError};

/// How many keys a rebuild sorts at a time: about 30 MB of memory.
const GATHERED_KEYS: usize = 200_000;

/// A store that is ready for use.
pub(super) struct Recovered {
    pub journal: Journal,
    pub database: Database,
    pub has_erasure: bool,
}

/// Opens the store in `folder`, whose lock is held. If it cannot be trusted, nothing is changed.
pub(super) fn recover(disk: &Arc<dyn Disk>, folder: &Path) -> Result<Recovered, StoreError> {
    let (path, note) = (folder.join(JOURNAL), folder.join(CLEAN_STOP));
    let Some((_, found)) = inspect::store(folder)? else { return create(disk, folder) };
    if found.is_damaged {
        return Err(StoreError::Damaged { path, at: found.valid });
    }
    let (stop, databases) = (CleanStop::read(folder), Database::list(folder).at(folder)?);
    if found.valid < found.length {
        let bytes = found.length - found.valid;
        tracing::warn!(bytes, "cut an unfinished write from the end of the journal");
    }
    disk::remove_if_present(&note).at(&note)?;
    disk::remove_if_present(&folder.join(NEW_JOURNAL)).at(folder)?;
    let journal = Journal::open(Arc::clone(disk), &path, found.valid)?;

    let stop = stop.filter(|stop| stop.journal_length == found.valid);
    let reason = match stop {
        Some(_) => "its files were changed or missing",
        None => "the last stop was not clean",
    };
    let kept = stop.map(|stop| (folder.join(&stop.database), stop)).filter(|(kept, stop)| {
        databases.contains(kept) && Database::fingerprint(kept).ok() == Some(stop.fingerprint)
    });
    for stale in databases.iter().filter(|it| kept.as_ref().is_none_or(|(kept, _)| kept != *it)) {
        fs::remove_dir_all(stale).or_else(|_| fs::remove_file(stale)).at(stale)?;
    }
    let database = match kept.map(|(kept, stop)| Database::open(&kept, &path, stop.sizes)) {
        Some(Ok(database)) => database,
        Some(Err(error)) => rebuild(&journal, &error.to_string())?,
        None => rebuild(&journal, reason)?,
    };
    Ok(Recovered { journal, database, has_erasure: found.has_erasure })
}

/// Builds a new database from the whole journal, and says so.
pub(super) fn rebuild(journal: &Journal, reason: &str) -> Result<Database, StoreError> {
    let started = Instant::now();
    let database = build(journal)?;
    let milliseconds = started.elapsed().as_millis() as u64;
    tracing::warn!(reason, milliseconds, "rebuilt the database from the journal");
    Ok(database)
}

/// Builds a new database from the whole journal.
///
/// Writes are gathered and sorted first. That drops those that were replaced, and visits each of
/// sled's pages once for many keys.
pub(super) fn build(journal: &Journal) -> Result<Database, StoreError> {
    let database = Database::create(journal.path())?;
    let flush = |gathered: BTreeMap<String, Option<Stored>>| {
        gathered.into_iter().try_for_each(|(key, new)| database.load(&key, new))
    };
    let mut gathered = BTreeMap::<String, _>::new();
    inspect::replay(journal.path(), FILE_HEADER..journal.length(), |position, commit| {
        for entry in commit.entries() {
            match entry {
                Entry::Put { key, value, offset } => {
                    gathered.insert(key.into(), Some(Stored::new(value, position + offset)));
                }
                Entry::Delete(key) => drop(gathered.insert(key.into(), None)),
                Entry::Erase(prefix) => {
                    let from =
                        gathered.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
                    let keys = from.map(|(key, _)| key).take_while(|key| key.starts_with(prefix));
                    for key in keys.cloned().collect::<Vec<_>>() {
                        gathered.remove(&key);
                    }
                    database.apply(position, entry, &mut |_, _| ())?;
                    database.spill(usize::MAX)?;
                }
            }
        }
        if gathered.len() < GATHERED_KEYS { Ok(()) } else { flush(std::mem::take(&mut gathered)) }
    })?;
    flush(gathered)?;
    Ok(database)
}

fn create(disk: &Arc<dyn Disk>, folder: &Path) -> Result<Recovered, StoreError> {
    let mut journal = Journal::create(Arc::clone(disk), &folder.join(NEW_JOURNAL))?;
    journal.rename(&folder.join(JOURNAL))?;
    journal.append(&[], Durability::Now)?;
    tracing::info!(folder = %folder.display(), "started an empty store");
    Ok(Recovered { database: Database::create(journal.path())?, journal, has_erasure: false })
}
