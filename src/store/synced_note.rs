//! A note of how much of the journal was on disk a moment ago, so that a cut is noticed after a
//! crash, and by a backup while Volley runs. It may lag or be lost, and so need not be synced.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk::{self, Disk};

const NAME: &str = "synced";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SyncedNote {
    /// The [identity](disk::identity) of the file. The note says nothing of a copy.
    pub journal: u64,
    pub length: u64,
}

impl SyncedNote {
    /// The note in a store's folder, if there is one that can be read.
    pub fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(NAME)).ok()?).ok()
    }

    pub fn write(self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join(NAME), serde_json::to_vec(&self)?)
    }

    /// Removes the note for good. A journal that replaces this one may be shorter, and may get the
    /// identity of an earlier one.
    pub fn remove(disk: &dyn Disk, folder: &Path) -> io::Result<()> {
        match fs::remove_file(folder.join(NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.and_then(|()| disk.sync_folder(folder)),
        }
    }

    /// Whether `file` once had more on disk than the `valid` bytes that it has now.
    pub fn shows_loss(self, file: &Metadata, valid: u64) -> bool {
        self.journal == disk::identity(file) && valid < self.length
    }
}
