//! Start-up: reuses sled's files only if they are exactly as a clean stop left them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::disk::{self, Disk};
use super::error::At;
use super::frame::{Entry, FILE_HEADER};
use super::inspect::{self, inspect};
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

/// What a clean stop leaves for the next start. It is checked, so it need not be synced.
#[derive(Serialize, Deserialize)]
struct CleanStop {
    journal_length: u64,
    database: String,
    fingerprint: u32,
    live_bytes: u64,
}

/// Opens the store in `folder`, whose lock is held. If it cannot be trusted, nothing is changed.
pub(super) fn recover(disk: &Arc<dyn Disk>, folder: &Path) -> Result<Recovered, StoreError> {
    let (path, note) = (folder.join(JOURNAL), folder.join(CLEAN_STOP));
    let databases = Database::list(folder).at(folder)?;
    if !path.try_exists().at(&path)? {
        let was_used = note.exists() || !databases.is_empty();
        return if was_used { Err(StoreError::Missing(path)) } else { create(disk, folder) };
    }

    let stop = fs::read(&note).ok().and_then(|it| serde_json::from_slice::<CleanStop>(&it).ok());
    let found = inspect(&File::open(&path).at(&path)?, &path)?;
    if found.is_damaged || stop.as_ref().is_some_and(|stop| found.valid < stop.journal_length) {
        return Err(StoreError::Damaged { path, at: found.valid });
    }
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
    let database = match kept.map(|(kept, stop)| Database::open(&kept, &path, stop.live_bytes)) {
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
                    gathered.retain(|key, _| !key.starts_with(prefix));
                    database.erase(prefix, &mut |_, _| ())?;
                    database.spill(usize::MAX)?;
                }
            }
        }
        if gathered.len() < GATHERED_KEYS { Ok(()) } else { flush(std::mem::take(&mut gathered)) }
    })?;
    flush(gathered)?;
    Ok(database)
}

/// Closes `database`, and notes that it matches `journal`.
pub(super) fn mark_clean(journal: &Journal, database: Database) -> Result<(), StoreError> {
    let live_bytes = database.live_bytes();
    let kept = database.close()?;
    let stop = CleanStop {
        journal_length: journal.length(),
        database: kept.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        fingerprint: Database::fingerprint(&kept).at(&kept)?,
        live_bytes,
    };
    let note = journal.path().with_file_name(CLEAN_STOP);
    serde_json::to_vec(&stop).map_err(Into::into).and_then(|json| fs::write(&note, json)).at(&note)
}

fn create(disk: &Arc<dyn Disk>, folder: &Path) -> Result<Recovered, StoreError> {
    let mut journal = Journal::create(Arc::clone(disk), &folder.join(NEW_JOURNAL))?;
    journal.rename(&folder.join(JOURNAL))?;
    journal.append(&[], Durability::Now)?;
    tracing::info!(folder = %folder.display(), "started an empty store");
    Ok(Recovered { database: Database::create(journal.path())?, journal, has_erasure: false })
}
