//! What can go wrong with a store, each in words that say what to do.

use std::io;
use std::path::{Path, PathBuf};

use super::frame::FORMAT;

/// Why a store could not be opened, read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The operating system refused.
    #[error("Could not use {}: {cause}.", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's own error.
        cause: io::Error,
    },
    /// Another process has the store open.
    #[error(
        "{} is in use by another Volley{holder}. Stop that one, or set VOLLEY_DATA to another folder.",
        folder.display()
    )]
    InUse {
        /// The store's folder.
        folder: PathBuf,
        /// ` (process 123)`, where that is known.
        holder: String,
    },
    /// Commits that were once on disk can no longer be read.
    #[error(
        "{} is damaged at byte {at}, and was left as it is. Restore a backup with \
         `volley restore FILE --force`: the daily ones are in the data folder, under `backups`. \
         `volley backup FILE --salvage` makes one of all that comes before the damage.",
        path.display()
    )]
    Damaged {
        /// The journal.
        path: PathBuf,
        /// Where its readable part ends.
        at: u64,
    },
    /// The store has been used, yet has no journal.
    #[error(
        "{} is missing. Restore a backup with `volley restore FILE`, or remove its folder to start empty.",
        .0.display()
    )]
    Missing(PathBuf),
    /// The journal was taken away while it was open.
    #[error(
        "{} was deleted, moved or replaced while in use. Put it back, or stop Volley and restore a backup.",
        .0.display()
    )]
    Moved(PathBuf),
    /// A later release wrote the file.
    #[error(
        "{} has format {format}, from a newer Volley than this one (format {FORMAT}), and was left \
         as it is. Upgrade Volley, or restore an older backup with `volley restore FILE --force`.",
        path.display()
    )]
    Newer {
        /// The journal or backup.
        path: PathBuf,
        /// Its format.
        format: u32,
    },
    /// sled failed, and must be rebuilt from the journal.
    #[error("The database failed: {0}.")]
    Database(String),
    /// A snapshot was asked for keys that are gone.
    #[error("It has just been erased.")]
    Erased,
    /// The program is stopping.
    #[error("The store is closed.")]
    Closed,
    /// One commit does not fit in a frame.
    #[error("The change is too large to store.")]
    TooLarge,
}

/// Names the path behind an I/O error.
pub(super) trait At<T> {
    fn at(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::Io { path: path.to_owned(), cause })
    }
}
