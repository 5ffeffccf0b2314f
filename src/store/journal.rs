//! Appends to the journal, which is the one copy of the store that is known to be on disk.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::StoreError;
use super::disk::{self, Disk};
use super::error::At;
use super::frame::{self, Commit, FILE_HEADER, FORMAT};
use super::synced_note::SyncedNote;

/// The first bytes of a journal.
pub(super) const KIND: [u8; 8] = *b"VOLLEY-J";

/// The most that is left unsynced, even when no one waits for it.
const MOST_UNSYNCED: usize = 1 << 20;

/// When commits must be on disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Durability {
    /// With the next sync. A power cut before it loses them, and nothing that came earlier.
    #[default]
    Later,
    /// Before the call returns.
    Now,
}

/// A journal that is open for appending.
pub(super) struct Journal {
    disk: Arc<dyn Disk>,
    file: File,
    path: PathBuf,
    identity: u64,
    synced: u64,
    /// All that follows `synced`. A failed sync may drop it from the system's cache.
    unsynced: Vec<u8>,
    /// Whether the file may differ from what `synced` and `unsynced` say.
    needs_repair: bool,
    is_name_synced: bool,
    is_sealed: bool,
    /// The length in the last [`SyncedNote`].
    noted: u64,
}

impl Journal {
    /// Starts an empty journal at `path`.
    pub fn create(disk: Arc<dyn Disk>, path: &Path) -> Result<Self, StoreError> {
        let file = disk::create_private_file(path).at(path)?;
        disk.write(&file, &frame::file_header(KIND)).at(path)?;
        Self::open(disk, path, FILE_HEADER)
    }

    /// Opens a journal whose first `valid` bytes are whole, cuts off the rest and syncs it.
    ///
    /// One of an earlier format becomes one of this, which earlier releases then refuse to open.
    pub fn open(disk: Arc<dyn Disk>, path: &Path, valid: u64) -> Result<Self, StoreError> {
        let mut file = OpenOptions::new().read(true).write(true).open(path).at(path)?;
        if frame::read_format(&mut file, KIND).at(path)?.is_some_and(|format| format < FORMAT) {
            // Only one byte differs, so a power cut leaves either header whole.
            file.rewind().and_then(|()| file.write_all(&frame::file_header(KIND))).at(path)?;
        }
        file.set_len(valid).at(path)?;
        file.seek(SeekFrom::Start(valid)).at(path)?;
        disk.sync_file(&file).at(path)?;
        Ok(Self {
            disk,
            identity: disk::identity(&file.metadata().at(path)?),
            file,
            path: path.to_owned(),
            synced: valid,
            unsynced: Vec::new(),
            needs_repair: false,
            is_name_synced: false,
            is_sealed: true,
            noted: 0,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn length(&self) -> u64 {
        self.synced + self.unsynced.len() as u64
    }

    /// Appends a frame for each commit. After an error, none of them is in the journal.
    pub fn append(&mut self, commits: &[Commit], durability: Durability) -> Result<(), StoreError> {
        self.check_name()?;
        self.repair().at(&self.path)?;
        let kept = self.unsynced.len();
        for commit in commits {
            let unsynced_before = u32::try_from(self.unsynced.len()).unwrap_or(u32::MAX);
            commit.frame_into(&mut self.unsynced, unsynced_before);
        }
        let mut result = self.disk.write(&self.file, &self.unsynced[kept..]);
        if durability == Durability::Now || self.unsynced.len() > MOST_UNSYNCED {
            result = result.and_then(|()| self.sync());
        }
        if result.is_err() {
            self.unsynced.truncate(kept);
            self.needs_repair = true;
            if let Err(error) = self.repair() {
                tracing::warn!(%error, "could not cut a failed append yet");
            }
        } else {
            self.is_sealed &= commits.is_empty();
        }
        result.at(&self.path)
    }

    /// Syncs, then adds an empty frame as proof, so that damage never looks like an unfinished write.
    pub fn seal(&mut self) -> Result<(), StoreError> {
        self.append(&[], Durability::Now)?;
        if !self.is_sealed {
            self.append(&[Commit::default()], Durability::Now)?;
            self.is_sealed = true;
        }
        Ok(())
    }

    /// Moves the journal to `path`, in place of any other. The next sync makes that durable.
    pub fn rename(&mut self, path: &Path) -> Result<(), StoreError> {
        SyncedNote::remove(&*self.disk, disk::parent(path)).at(path)?;
        fs::rename(&self.path, path).at(path)?;
        path.clone_into(&mut self.path);
        self.is_name_synced = false;
        Ok(())
    }

    /// Leaves a [`SyncedNote`], if more has been synced since the last.
    pub fn note_synced(&mut self) {
        let note = SyncedNote { journal: self.identity, length: self.synced };
        if self.noted != self.synced && note.write(disk::parent(&self.path)).is_ok() {
            self.noted = self.synced;
        }
    }

    /// Fails if the file has been deleted, moved, replaced or cut. No start would find what it is given.
    pub fn check_name(&self) -> Result<(), StoreError> {
        match fs::metadata(&self.path) {
            Ok(found) if disk::identity(&found) == self.identity => match found.len() {
                at if at < self.synced => Err(StoreError::Damaged { path: self.path.clone(), at }),
                _ => Ok(()),
            },
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at(&self.path),
            _ => Err(StoreError::Moved(self.path.clone())),
        }
    }

    fn sync(&mut self) -> io::Result<()> {
        if !self.is_name_synced {
            self.disk.sync_folder(disk::parent(&self.path))?;
            self.is_name_synced = true;
        }
        if !self.unsynced.is_empty() {
            self.disk.sync_file(&self.file)?;
            self.synced = self.length();
            self.unsynced.clear();
            self.unsynced.shrink_to(MOST_UNSYNCED);
        }
        Ok(())
    }

    fn repair(&mut self) -> io::Result<()> {
        if self.needs_repair {
            self.file.set_len(self.length())?;
            self.file.seek(SeekFrom::Start(self.synced))?;
            self.disk.write(&self.file, &self.unsynced)?;
            // Else a power cut could bring back a command that was refused.
            self.disk.sync_file(&self.file)?;
            self.needs_repair = false;
        }
        Ok(())
    }
}
