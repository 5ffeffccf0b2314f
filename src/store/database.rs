//! sled: the sorted map that every read goes to. No other module names it.
//!
//! It is never trusted to be on disk. After any error or panic it is broken for good, and the
//! store builds another from the journal.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::Bound;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::buffer::Buffer;
use super::error::At;
use super::frame::{Commit, Entry};
use super::sizes::Sizes;
use super::stored::Stored;
use super::tail::Tail;
use super::{StoreError, disk, locked};

/// A good number of pairs to read at a time.
pub(super) const PAGE: usize = 128;

/// Starts the name of each database's folder.
const FOLDER_PREFIX: &str = "sled-";

/// sled counts only part of what its cache takes, which in memory is several times this.
const CACHE_BYTES: u64 = 4 << 20;

/// How many keys may wait in the buffer: about 15 MB of memory.
const BUFFERED_KEYS: usize = 100_000;

/// How many keys leave a full buffer at a time, while readers wait.
const SPILLED_KEYS: usize = 32;

/// The size of sled's files from which its start-up takes long enough to notice.
const SLOW_TO_OPEN: u64 = 8 << 20;

/// Is told what a key held before each change to it.
pub(super) type OnChange<'a> = &'a mut dyn FnMut(&str, Option<Stored>);

/// The keys and values that one journal comes to.
pub(super) struct Database {
    tree: sled::Db,
    /// Stays locked while sled is used, so that no key is missed on its way from one to the other.
    buffer: RwLock<Buffer>,
    journal: File,
    tail: Mutex<Tail>,
    sizes: Mutex<Sizes>,
    is_broken: AtomicBool,
    /// Last, so that sled has closed before its files go.
    folder: Folder,
}

/// A database's folder, which is removed with it unless it is kept.
struct Folder {
    path: PathBuf,
    is_kept: AtomicBool,
}

impl Database {
    /// Starts an empty database beside `journal`.
    pub fn create(journal: &Path) -> Result<Self, StoreError> {
        let name = format!("{FOLDER_PREFIX}{:08x}", rand::random::<u32>());
        Self::open(&journal.with_file_name(name), journal, Some(Sizes::default()))
    }

    /// Opens a database that was closed with these sizes. If they are not known, it counts them.
    pub fn open(folder: &Path, journal: &Path, sizes: Option<Sizes>) -> Result<Self, StoreError> {
        let journal = File::open(journal).at(journal)?;
        let folder = Folder { path: folder.to_owned(), is_kept: false.into() };
        let tree = open_tree(&folder.path)?;
        let database = Self {
            tree,
            buffer: RwLock::default(),
            journal,
            tail: Mutex::default(),
            sizes: Mutex::default(),
            is_broken: false.into(),
            folder,
        };
        match sizes {
            Some(sizes) => *database.sizes() = sizes,
            None => database.for_each("", |key, stored| {
                database.sizes().update(key, None, Some(stored.length()));
                Ok(())
            })?,
        }
        Ok(database)
    }

    /// The folders of all the databases in a store's folder.
    pub fn list(store: &Path) -> io::Result<Vec<PathBuf>> {
        let mut entries = fs::read_dir(store)?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| entry.file_name().to_string_lossy().starts_with(FOLDER_PREFIX));
        Ok(entries.iter().map(fs::DirEntry::path).collect())
    }

    /// A checksum of all the files of a closed database.
    pub fn fingerprint(folder: &Path) -> io::Result<u32> {
        let mut paths =
            fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        let mut hasher = crc32fast::Hasher::new();
        for path in paths {
            hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
            if path.is_dir() {
                hasher.update(&Self::fingerprint(&path)?.to_le_bytes());
                continue;
            }
            let mut file = BufReader::with_capacity(256 << 10, File::open(path)?);
            while let chunk @ [_, ..] = file.fill_buf()? {
                hasher.update(chunk);
                let length = chunk.len();
                file.consume(length);
            }
        }
        Ok(hasher.finalize())
    }

    pub fn is_broken(&self) -> bool {
        self.is_broken.load(Ordering::Relaxed)
    }

    pub fn sizes(&self) -> MutexGuard<'_, Sizes> {
        locked(&self.sizes)
    }

    /// The size of sled's files, or 0 where that cannot be told.
    pub fn size_on_disk(&self) -> u64 {
        self.tree.size_on_disk().unwrap_or(0)
    }

    pub fn get(&self, key: &str) -> Result<Option<Stored>, StoreError> {
        self.guarded(|| {
            let buffer = self.buffer();
            buffer.get(key).map_or_else(|| self.get_from_tree(key), |found| Ok(found.cloned()))
        })
    }

    /// The first `limit` pairs under `prefix` whose keys come after `after`.
    pub fn page(
        &self,
        prefix: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, Stored)>, StoreError> {
        let start = after.map_or(Bound::Included(prefix), Bound::Excluded);
        self.guarded(|| {
            let buffer = self.buffer();
            let mut newer =
                buffer.range(start).take_while(|(key, _)| key.starts_with(prefix)).peekable();
            let mut older = self.tree.range::<&str, _>((start, Bound::Unbounded));
            let mut pairs = Vec::new();
            while pairs.len() < limit {
                let old =
                    older.next().transpose()?.filter(|(key, _)| key.starts_with(prefix.as_bytes()));
                let bound = old.as_ref().map(|(key, _)| str::from_utf8(key)).transpose()?;
                while pairs.len() < limit
                    && let Some((key, new)) =
                        newer.next_if(|(key, _)| bound.is_none_or(|bound| *key <= bound))
                {
                    pairs.extend(new.map(|new| (key.to_owned(), new.clone())));
                }
                let Some((key, (_, stored))) = bound.zip(old.as_ref()) else { break };
                if pairs.len() < limit && buffer.get(key).is_none() {
                    pairs.push((key.to_owned(), decode(stored)?));
                }
            }
            Ok(pairs)
        })
    }

    /// Keeps the commit whose frame starts at `position` at hand, for the next few reads.
    pub fn cache(&self, position: u64, commit: &Commit) {
        locked(&self.tail).push(position, commit);
    }

    /// Applies an entry of the frame that starts at `position` in the journal.
    pub fn apply(
        &self,
        position: u64,
        entry: Entry<'_>,
        on_change: OnChange<'_>,
    ) -> Result<(), StoreError> {
        match entry {
            Entry::Put { key, value, offset } => {
                self.set(key, Some(Stored::new(value, position + offset)), on_change)
            }
            Entry::Delete(key) => self.set(key, None, on_change),
            Entry::Erase(prefix) => self.for_each(prefix, |key, _| self.set(key, None, on_change)),
        }
    }

    /// Sets or removes one key in sled itself. The buffer must be empty.
    pub fn load(&self, key: &str, new: Option<Stored>) -> Result<(), StoreError> {
        let old = self.guarded(|| self.set_in_tree(key, new.as_ref()))?;
        self.sizes().update(
            key,
            old.as_ref().map(Stored::length),
            new.as_ref().map(Stored::length),
        );
        Ok(())
    }

    /// Moves up to `count` keys from the buffer to sled.
    pub fn spill(&self, count: usize) -> Result<(), StoreError> {
        let mut buffer = self.buffer_mut();
        self.guarded(|| {
            for _ in 0..count {
                let Some((key, new)) = buffer.pop() else { break };
                self.set_in_tree(key, new.as_ref())?;
            }
            Ok(())
        })
    }

    /// Writes everything out and keeps the folder, which it returns, for the next start.
    pub fn close(self) -> Result<PathBuf, StoreError> {
        self.spill(usize::MAX)?;
        self.guarded(|| Ok(self.tree.flush()?))?;
        self.folder.is_kept.store(true, Ordering::Relaxed);
        let (path, size) = (self.folder.path.clone(), self.size_on_disk());
        drop(self);
        // On opening, sled reads all that was written since it last opened. Better now than at a start.
        if size > SLOW_TO_OPEN
            && let Err(error) = open_tree(&path)
        {
            tracing::debug!(%error, "could not prepare the database for the next start");
        }
        Ok(path)
    }

    /// The value that something found in this database stands for, even if it has since changed.
    pub fn value(&self, stored: Stored) -> Result<Vec<u8>, StoreError> {
        let (position, length, checksum) = match stored {
            Stored::Value(value) => return Ok(value),
            Stored::Place { position, length, checksum } => (position, length, checksum),
        };
        if let Some(value) = locked(&self.tail).get(position, length) {
            return Ok(value.to_vec());
        }
        self.guarded(|| {
            let mut value = vec![0; length as usize];
            disk::read_at(&self.journal, &mut value, position)?;
            if crc32fast::hash(&value) != checksum {
                return Err(format!("the journal has changed at byte {position}").into());
            }
            Ok(value)
        })
    }

    fn set(
        &self,
        key: &str,
        new: Option<Stored>,
        on_change: OnChange<'_>,
    ) -> Result<(), StoreError> {
        let new_length = new.as_ref().map(Stored::length);
        let old = self.guarded(|| self.buffer_mut().set(key, new, || self.get_from_tree(key)))?;
        self.sizes().update(key, old.as_ref().map(Stored::length), new_length);
        on_change(key, old);
        let is_full = self.buffer().len() > BUFFERED_KEYS;
        if is_full { self.spill(SPILLED_KEYS) } else { Ok(()) }
    }

    fn for_each(
        &self,
        prefix: &str,
        mut visit: impl FnMut(&str, Stored) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut after = None;
        loop {
            let page = self.page(prefix, after.as_deref(), PAGE)?;
            if page.is_empty() {
                return Ok(());
            }
            for (key, stored) in page {
                visit(&key, stored)?;
                after = Some(key);
            }
        }
    }

    fn get_from_tree(&self, key: &str) -> Attempt<Option<Stored>> {
        self.tree.get(key)?.as_deref().map(decode).transpose()
    }

    fn set_in_tree(&self, key: &str, new: Option<&Stored>) -> Attempt<Option<Stored>> {
        let old = match new {
            Some(new) => self.tree.insert(key, new.encode())?,
            None => self.tree.remove(key)?,
        };
        old.as_deref().map(decode).transpose()
    }

    fn buffer(&self) -> RwLockReadGuard<'_, Buffer> {
        self.buffer.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn buffer_mut(&self) -> RwLockWriteGuard<'_, Buffer> {
        self.buffer.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if the database is broken.
    pub fn check(&self) -> Result<(), StoreError> {
        if self.is_broken() {
            Err(StoreError::Database("it is being rebuilt".into()))
        } else {
            Ok(())
        }
    }

    fn guarded<T>(&self, work: impl FnOnce() -> Attempt<T>) -> Result<T, StoreError> {
        self.check()?;
        let result = attempt(work).inspect_err(|error| {
            tracing::error!(%error, "the database must be rebuilt");
            self.is_broken.store(true, Ordering::Relaxed);
        })?;
        // The work may have waited for a spill that failed, and lost a key.
        self.check().map(|()| result)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !*self.is_kept.get_mut() {
            // Whatever is left goes at the next start.
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}

type Attempt<T> = Result<T, Box<dyn std::error::Error>>;

fn attempt<T>(work: impl FnOnce() -> Attempt<T>) -> Result<T, StoreError> {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("a panic".into()));
    result.map_err(|error| StoreError::Database(error.to_string()))
}

fn open_tree(folder: &Path) -> Result<sled::Db, StoreError> {
    attempt(|| Ok(sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).open()?))
}

fn decode(bytes: &[u8]) -> Attempt<Stored> {
    Ok(Stored::decode(bytes).ok_or("a value is malformed")?)
}
