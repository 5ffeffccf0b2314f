//! Keeps a store to one process.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::Path;

use super::StoreError;
use super::error::At;

/// Held for as long as a store is open. The system lets go of it when the process ends.
pub(super) struct Lock {
    /// It holds the process's id. Earlier releases lock only this.
    file: File,
    /// The file can be deleted, and a new one locked, but not so the folder with the store in it.
    _folder: Option<File>,
}

impl Lock {
    /// Takes the lock on a store's folder, or says who holds it.
    pub fn take(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join("lock");
        let in_use = || {
            let id = fs::read_to_string(&path).ok().and_then(|id| id.parse::<u32>().ok());
            let holder = id.map(|id| format!(" (process {id})")).unwrap_or_default();
            StoreError::InUse { folder: folder.to_owned(), holder }
        };
        // Not every system can lock a folder. There, the file must do.
        let opened = File::open(folder).ok();
        if let Some(Err(TryLockError::WouldBlock)) = opened.as_ref().map(File::try_lock) {
            return Err(in_use());
        }
        let mut file =
            OpenOptions::new().write(true).create(true).truncate(false).open(&path).at(&path)?;
        match file.try_lock() {
            Ok(()) => {
                // The number only improves a message, so a full disk is no reason to stop here.
                let _ = file.set_len(0).and_then(|()| write!(file, "{}", std::process::id()));
                Ok(Self { file, _folder: opened })
            }
            Err(TryLockError::WouldBlock) => Err(in_use()),
            Err(TryLockError::Error(error)) => Err(error).at(&path),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.file.set_len(0);
    }
}
