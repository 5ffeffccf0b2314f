//! The store: a sorted map in sled, behind a journal that is synced before anything is shown.
//!
//! One thread at a time has the [`Store`] and commits. Any thread may read through a [`Reader`].

mod backup;
mod buffer;
mod clean_stop;
mod compaction;
mod daily;
mod database;
mod disk;
mod error;
mod frame;
mod hidden;
mod inspect;
mod journal;
mod lock;
mod part_file;
mod reader;
mod recovery;
mod restore;
#[cfg(test)]
#[cfg(unix)]
pub mod simulated;
mod sizes;
mod stored;
mod synced_note;
mod tail;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use self::backup::{Damage, back_up};
use self::clean_stop::CleanStop;
use self::compaction::Compaction;
pub use self::daily::DailyBackups;
use self::disk::{Disk, RealDisk};
use self::error::At;
pub use self::error::StoreError;
pub use self::frame::Commit;
pub use self::journal::Durability;
use self::journal::Journal;
use self::lock::Lock;
pub use self::reader::{Reader, Snapshot};
use self::recovery::Recovered;
pub use self::restore::{Existing, RESTORE_KEY, restore};
pub use self::sizes::{pair_size, server_prefix};

/// The journal's name in a store's folder.
const JOURNAL: &str = "journal";
/// A journal that is not finished, and counts for nothing until it is renamed.
const NEW_JOURNAL: &str = "journal.new";
/// The note that a clean stop leaves.
const CLEAN_STOP: &str = "clean-stop";

/// The waste that is never worth a compaction.
const SLACK_BYTES: u64 = 8 << 20;
/// The most live data for which a stop waits for a compaction that only saves room.
const QUICK_TO_COMPACT: u64 = 64 << 20;
const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// Each compaction rewrites the whole store, so erasures wait to share one.
const BETWEEN_ERASURE_COMPACTIONS: Duration = Duration::from_secs(300);
const RETRY_COMPACTION_AFTER: Duration = Duration::from_secs(60);

type Pair = (String, Vec<u8>);

/// Which front end a store belongs to. Each has a folder of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum StoreKind {
    /// The games on Discord.
    Bot,
    /// The games of `volley play`.
    Terminal,
}

impl StoreKind {
    /// Both kinds.
    pub const ALL: [Self; 2] = [Self::Bot, Self::Terminal];

    /// The store's folder, in the data folder.
    pub fn folder(self, data: &Path) -> PathBuf {
        data.join(self.to_string())
    }
}

impl fmt::Display for StoreKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bot => "bot",
            Self::Terminal => "terminal",
        })
    }
}

/// An open store.
pub struct Store {
    disk: Arc<dyn Disk>,
    journal: Journal,
    reader: Reader,
    compaction: Option<(Compaction, Instant)>,
    /// Frees the files that the last compaction replaced, which can take a while.
    cleanup: Option<JoinHandle<()>>,
    /// Whether the journal holds data that has been erased.
    has_erasure: bool,
    next_erasure_compaction: Instant,
    between_erasure_compactions: Duration,
    /// The size of the folder when the last compaction ended.
    compacted_size: u64,
    next_size_check: Instant,
    next_rebuild: Instant,
    _lock: Lock,
}

impl Store {
    /// Opens the store in `folder`, or starts one if the folder has never held one.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        Self::open_on(Arc::new(RealDisk), folder)
    }

    /// [`Store::open`], on a disk that may be simulated.
    pub fn open_on(disk: Arc<dyn Disk>, folder: &Path) -> Result<Self, StoreError> {
        disk::create_private_folder(&*disk, folder).at(folder)?;
        let lock = Lock::take(folder)?;
        let Recovered { mut journal, database, has_erasure } = recovery::recover(&disk, folder)?;
        journal.note_synced();
        Ok(Self {
            disk,
            journal,
            reader: Reader::new(database),
            compaction: None,
            cleanup: None,
            has_erasure,
            next_erasure_compaction: Instant::now(),
            between_erasure_compactions: BETWEEN_ERASURE_COMPACTIONS,
            compacted_size: 0,
            next_size_check: Instant::now(),
            next_rebuild: Instant::now(),
            _lock: lock,
        })
    }

    /// Lets a test bring on as many compactions as it likes.
    #[cfg(test)]
    pub fn compacting_after_each_erasure(mut self) -> Self {
        self.between_erasure_compactions = Duration::ZERO;
        self
    }

    /// A handle for other threads to read through.
    pub fn reader(&self) -> Reader {
        self.reader.clone()
    }

    /// The store as it is now. If the database has failed, this first rebuilds it.
    pub fn snapshot(&mut self) -> Result<Snapshot, StoreError> {
        self.rebuild_if_broken()?;
        self.reader.snapshot()
    }

    /// Appends the commits, syncs them together, and applies them. An error stores none of them.
    pub fn commit(&mut self, commits: &[Commit], durability: Durability) -> Result<(), StoreError> {
        let generation = self.reader.generation()?;
        let position = self.journal.length();
        self.journal.append(commits, durability)?;
        self.has_erasure |= commits.iter().any(Commit::erases);
        // They are stored now. If this fails, nothing can be read until a rebuild has found them.
        if generation.apply(position, commits).is_ok_and(|has_large_erasure| has_large_erasure) {
            // One that is under way would have to remove those keys after all.
            self.cancel_compaction();
            self.next_erasure_compaction = Instant::now();
        }
        if let Some((compaction, _)) = &self.compaction {
            compaction.follow(&self.journal);
        }
        Ok(())
    }

    /// Starts or finishes a compaction, if it is time to. Call it often: it is quick.
    pub fn maintain(&mut self) {
        if self.rebuild_if_broken().is_err() {
            return;
        }
        match &self.compaction {
            Some((compaction, _)) if compaction.is_ready() => self.finish_compaction(),
            None if Instant::now() >= self.next_size_check => {
                self.next_size_check = Instant::now() + SIZE_CHECK_INTERVAL;
                self.journal.note_synced();
                if self.wants_compaction() {
                    self.start_compaction();
                }
            }
            _ => {}
        }
    }

    /// Whether a compaction is under way, which only [`Store::maintain`] will finish.
    pub fn is_compacting(&self) -> bool {
        self.compaction.is_some()
    }

    /// Syncs everything, removes what was erased, and marks the stop as clean.
    pub fn close(mut self) -> Result<(), StoreError> {
        if self.has_erasure || self.sizes().is_some_and(|(live, _)| live <= QUICK_TO_COMPACT) {
            self.finish_compaction();
            if self.has_erasure || self.wants_compaction() {
                self.start_compaction();
                self.finish_compaction();
            }
        }
        self.cancel_compaction();
        self.journal.seal()?;
        match self.reader.replace(None).and_then(Arc::into_inner).filter(|it| !it.hides_keys()) {
            Some(generation) => CleanStop::write(&self.journal, generation.database),
            None => Err(StoreError::Database("it could not be closed".into())),
        }
    }

    /// Rebuilds a broken database. Failures are spaced out, so that a full disk causes no spin.
    fn rebuild_if_broken(&mut self) -> Result<(), StoreError> {
        if self.reader.generation().is_ok_and(|it| !it.database.is_broken()) {
            return Ok(());
        }
        let started = Instant::now();
        if started < self.next_rebuild {
            return Err(StoreError::Database("it could not be rebuilt yet".into()));
        }
        self.cancel_compaction();
        drop(self.reader.replace(None));
        let rebuilt = recovery::rebuild(&self.journal, "it failed").inspect_err(|error| {
            tracing::error!(%error, "could not rebuild the database");
            self.next_rebuild = Instant::now() + Duration::from_secs(1).max(started.elapsed() * 4);
        })?;
        self.reader.replace(Some(rebuilt));
        Ok(())
    }

    /// The size of the live data, and of the journal and the database together.
    fn sizes(&self) -> Option<(u64, u64)> {
        let database = &self.reader.generation().ok()?.database;
        let live = database.sizes().total();
        Some((live, self.journal.length() + database.size_on_disk()))
    }

    fn wants_compaction(&self) -> bool {
        // The second bound is for a store of tiny values, which sled cannot keep within the first.
        let is_wasteful = |(live, used): (u64, u64)| {
            used > (live * 4).max(self.compacted_size.min(live * 8) * 3 / 2) + SLACK_BYTES
        };
        self.has_erasure && Instant::now() >= self.next_erasure_compaction
            || self.sizes().is_some_and(is_wasteful)
    }

    fn start_compaction(&mut self) {
        let disk = Arc::clone(&self.disk);
        match self.reader.generation().and_then(|it| Compaction::start(disk, &self.journal, it)) {
            Ok(compaction) => self.compaction = Some((compaction, Instant::now())),
            Err(error) => self.postpone_compaction(&error),
        }
    }

    fn finish_compaction(&mut self) {
        let Some((compaction, started)) = self.compaction.take() else { return };
        let rewrite = match compaction.finish(&self.journal) {
            Ok(rewrite) => rewrite,
            Err(error) => return self.postpone_compaction(&error),
        };
        let old_journal = std::mem::replace(&mut self.journal, rewrite.journal);
        let old_generation = self.reader.replace(Some(rewrite.database));
        // If the new name cannot be synced now, the next commit syncs it or is refused.
        drop(self.journal.append(&[], Durability::Now));
        self.await_cleanup();
        self.cleanup = thread::Builder::new().spawn(|| drop((old_journal, old_generation))).ok();

        if std::mem::replace(&mut self.has_erasure, rewrite.has_erasure) {
            self.next_erasure_compaction = started + self.between_erasure_compactions;
        }
        self.compacted_size = self.sizes().map_or(0, |(_, used)| used);
        // Compactions never take more than half of the time.
        self.next_size_check = Instant::now() + started.elapsed();
        let milliseconds = started.elapsed().as_millis() as u64;
        tracing::info!(bytes = self.compacted_size, milliseconds, "compacted the store");
    }

    fn postpone_compaction(&mut self, error: &StoreError) {
        tracing::warn!(%error, "could not compact the store, and will try again");
        self.next_size_check = Instant::now() + RETRY_COMPACTION_AFTER;
    }

    fn cancel_compaction(&mut self) {
        if let Some((compaction, _)) = self.compaction.take() {
            compaction.cancel();
        }
    }

    fn await_cleanup(&mut self) {
        drop(self.cleanup.take().map(JoinHandle::join));
    }
}

impl Drop for Store {
    /// No thread may touch the folder once the lock is gone.
    fn drop(&mut self) {
        self.cancel_compaction();
        self.await_cleanup();
    }
}

/// Whether the journal of a closed store still has something that was erased.
pub fn holds_erased_data(folder: &Path) -> Result<bool, StoreError> {
    Ok(inspect::store(folder)?.is_some_and(|(_, found)| found.has_erasure))
}

/// Locks a mutex whose data is whole between any two statements, so that a panic spoils nothing.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
