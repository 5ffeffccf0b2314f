//! Writes the live keys to a new journal and a new database, while commits carry on.
//!
//! The copy needs no snapshot. Every write replaces what was there, so replaying all the commits
//! made since the copy began corrects whatever it saw too early or too late.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use super::database::{Database, PAGE};
use super::disk::{self, Disk};
use super::error::At;
use super::frame::Commit;
use super::journal::{Durability, Journal};
use super::reader::{Generation, Page};
use super::{NEW_JOURNAL, StoreError, inspect};

/// The size at which a frame of copied keys is closed.
const FRAME_BYTES: u64 = 128 << 10;

/// How much may be left to copy at the end, while commands wait.
const SHORT_TAIL: u64 = 256 << 10;

/// How often the copy catches up with the journal before commits must wait for it anyway.
const MOST_CATCH_UPS: usize = 32;

/// A compaction that is under way.
pub(super) struct Compaction {
    worker: JoinHandle<Result<Rewrite, StoreError>>,
    progress: Arc<Progress>,
    /// Where the new journal is written.
    path: PathBuf,
}

/// The next journal and its database.
pub(super) struct Rewrite {
    pub journal: Journal,
    pub database: Database,
    /// Whether something was erased after the copy began, and so may be in it.
    pub has_erasure: bool,
    /// How much of the old journal it stands for.
    copied: u64,
}

struct Progress {
    journal_length: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Compaction {
    /// Starts on a thread of its own. `source` must match `journal`.
    pub fn start(
        disk: Arc<dyn Disk>,
        journal: &Journal,
        source: Arc<Generation>,
    ) -> Result<Self, StoreError> {
        let (old, copied) = (journal.path().to_owned(), journal.length());
        let path = old.with_file_name(NEW_JOURNAL);
        let progress =
            Arc::new(Progress { journal_length: copied.into(), is_cancelled: false.into() });
        let (shared, target) = (Arc::clone(&progress), path.clone());
        let work = move || {
            let journal = Journal::create(disk, &target)?;
            let database = Database::create(&target)?;
            let mut rewrite = Rewrite { journal, database, has_erasure: false, copied };
            rewrite.copy(&source, &shared)?;
            rewrite.catch_up_repeatedly(&old, &shared)?;
            Ok(rewrite)
        };
        let worker = thread::Builder::new().name("compaction".into()).spawn(work).at(&path)?;
        Ok(Self { worker, progress, path })
    }

    /// Tells the worker how far the old journal has grown.
    pub fn follow(&self, journal: &Journal) {
        self.progress.journal_length.store(journal.length(), Ordering::Release);
    }

    /// Whether [`Compaction::finish`] would be quick.
    pub fn is_ready(&self) -> bool {
        self.worker.is_finished()
    }

    /// Waits for the worker, copies the last commits, and renames the new journal over `old`.
    pub fn finish(self, old: &Journal) -> Result<Rewrite, StoreError> {
        let panicked = |_| Err(StoreError::Database("a panic".into()));
        let result = self.worker.join().unwrap_or_else(panicked).and_then(|mut rewrite| {
            rewrite.catch_up(old.path(), old.length())?;
            rewrite.journal.seal()?;
            old.check_name()?;
            rewrite.journal.rename(old.path())?;
            Ok(rewrite)
        });
        result.inspect_err(|_| drop(disk::remove_if_present(&self.path)))
    }

    /// Stops the worker, and removes what it wrote.
    pub fn cancel(self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
        drop(self.worker.join());
        drop(disk::remove_if_present(&self.path));
    }
}

impl Rewrite {
    fn copy(&mut self, source: &Generation, progress: &Progress) -> Result<(), StoreError> {
        let (mut commit, mut after) = (Commit::default(), None);
        loop {
            if progress.is_cancelled.load(Ordering::Relaxed) {
                return Err(StoreError::Database("the compaction was cancelled".into()));
            }
            let Page { pairs, last } = source.page("", after.as_deref(), PAGE)?;
            for (key, stored) in pairs {
                let value = source.database.value(stored)?;
                if commit.size() + value.len() as u64 > FRAME_BYTES {
                    self.push(std::mem::take(&mut commit))?;
                }
                commit.put(&key, &value);
            }
            if last.is_none() {
                return self.push(commit);
            }
            after = last;
        }
    }

    fn catch_up_repeatedly(&mut self, old: &Path, progress: &Progress) -> Result<(), StoreError> {
        for _ in 0..MOST_CATCH_UPS {
            self.journal.append(&[], Durability::Now)?;
            let length = progress.journal_length.load(Ordering::Acquire);
            if length - self.copied <= SHORT_TAIL || progress.is_cancelled.load(Ordering::Relaxed) {
                break;
            }
            self.catch_up(old, length)?;
        }
        Ok(())
    }

    fn catch_up(&mut self, old: &Path, length: u64) -> Result<(), StoreError> {
        inspect::replay(old, self.copied..length, |_, commit| {
            self.has_erasure |= commit.erases();
            self.push(commit)
        })?;
        self.copied = length;
        Ok(())
    }

    fn push(&mut self, commit: Commit) -> Result<(), StoreError> {
        if commit.is_empty() {
            return Ok(());
        }
        let position = self.journal.length();
        self.journal.append(std::slice::from_ref(&commit), Durability::Later)?;
        commit.entries().try_for_each(|entry| self.database.apply(position, entry, &mut |_, _| ()))
    }
}
