//! The note that a clean stop leaves for the next start. It is checked, so it need not be synced.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::error::At;
use super::journal::Journal;
use super::sizes::Sizes;
use super::{CLEAN_STOP, StoreError};

/// How the journal and the database stood.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct CleanStop {
    pub journal_length: u64,
    /// The name of the database's folder.
    pub database: String,
    pub fingerprint: u32,
    /// Earlier releases need this, and do not write `sizes`.
    live_bytes: u64,
    pub sizes: Option<Sizes>,
}

impl CleanStop {
    /// The note in a store's folder, if there is one that can be read.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(CLEAN_STOP)).ok()?).ok()
    }

    /// Closes `database`, and notes that it matches `journal`.
    pub fn write(journal: &Journal, database: Database) -> Result<(), StoreError> {
        let sizes = database.sizes().clone();
        let kept = database.close()?;
        let stop = Self {
            journal_length: journal.length(),
            database: kept.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            fingerprint: Database::fingerprint(&kept).at(&kept)?,
            live_bytes: sizes.total(),
            sizes: Some(sizes),
        };
        let note = journal.path().with_file_name(CLEAN_STOP);
        serde_json::to_vec(&stop).map_err(Into::into).and_then(|it| fs::write(&note, it)).at(&note)
    }
}
