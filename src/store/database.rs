//! sled: the sorted map that every read goes to. No other module names it.
//!
//! It is never trusted to be on disk. After any error or panic it is broken for good, and the
//! store builds another from the journal.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::ops::Bound;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::error::At;
use super::frame::{Commit, Entry};
use super::stored::Stored;
use super::{StoreError, disk};

/// A good number of pairs to read at a time.
pub(super) const PAGE: usize = 128;

/// Starts the name of each database's folder.
const FOLDER_PREFIX: &str = "sled-";

/// sled counts only part of what its cache takes, which in memory is several times this.
const CACHE_BYTES: u64 = 4 << 20;

/// What a key costs in the journal, beyond itself and its value.
const ENTRY_OVERHEAD: u64 = 9;

/// Is told what a key held before each change to it.
pub(super) type Witness<'a> = &'a mut dyn FnMut(&str, Option<Stored>);

/// The keys and values that one journal comes to.
pub(super) struct Database {
    tree: sled::Db,
    journal: File,
    live_bytes: AtomicU64,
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
        Self::open(&journal.with_file_name(name), journal, 0)
    }

    /// Opens a database that was closed with `live_bytes` in it.
    pub fn open(folder: &Path, journal: &Path, live_bytes: u64) -> Result<Self, StoreError> {
        let journal = File::open(journal).at(journal)?;
        let config = sled::Config::new().path(folder).cache_capacity(CACHE_BYTES);
        let folder = Folder { path: folder.to_owned(), is_kept: false.into() };
        let tree = attempt(|| Ok(config.open()?))?;
        Ok(Self { tree, journal, live_bytes: live_bytes.into(), is_broken: false.into(), folder })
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

    /// The size of a journal that held only the live keys.
    pub fn live_bytes(&self) -> u64 {
        self.live_bytes.load(Ordering::Relaxed)
    }

    /// The size of sled's files, or 0 where that cannot be told.
    pub fn size_on_disk(&self) -> u64 {
        self.tree.size_on_disk().unwrap_or(0)
    }

    pub fn get(&self, key: &str) -> Result<Option<Stored>, StoreError> {
        self.guarded(|| self.tree.get(key)?.map(decode).transpose())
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
            let mut pairs = Vec::new();
            for pair in self.tree.range::<&str, _>((start, Bound::Unbounded)).take(limit) {
                let (key, stored) = pair?;
                if !key.starts_with(prefix.as_bytes()) {
                    break;
                }
                pairs.push((String::from_utf8(key.to_vec())?, decode(stored)?));
            }
            Ok(pairs)
        })
    }

    /// Applies the commit whose frame starts at `position` in the journal.
    pub fn apply(
        &self,
        position: u64,
        commit: &Commit,
        witness: Witness<'_>,
    ) -> Result<(), StoreError> {
        commit.entries().try_for_each(|entry| match entry {
            Entry::Put { key, value, offset } => {
                self.set(key, Some(Stored::new(value, position + offset)), witness)
            }
            Entry::Delete(key) => self.set(key, None, witness),
            Entry::Erase(prefix) => self.erase(prefix, witness),
        })
    }

    /// Sets or removes one key.
    pub fn set(
        &self,
        key: &str,
        new: Option<Stored>,
        witness: Witness<'_>,
    ) -> Result<(), StoreError> {
        let old = self.guarded(|| {
            let old = match &new {
                Some(new) => self.tree.insert(key, new.encode())?,
                None => self.tree.remove(key)?,
            };
            old.map(decode).transpose()
        })?;
        self.live_bytes.fetch_add(weight(key, new.as_ref()), Ordering::Relaxed);
        self.live_bytes.fetch_sub(weight(key, old.as_ref()), Ordering::Relaxed);
        witness(key, old);
        Ok(())
    }

    /// Removes every key under `prefix`.
    pub fn erase(&self, prefix: &str, witness: Witness<'_>) -> Result<(), StoreError> {
        let mut after = None;
        loop {
            let page = self.page(prefix, after.as_deref(), PAGE)?;
            if page.is_empty() {
                return Ok(());
            }
            for (key, _) in page {
                self.set(&key, None, witness)?;
                after = Some(key);
            }
        }
    }

    /// Writes everything out and keeps the folder, which it returns, for the next start.
    pub fn keep(&self) -> Result<PathBuf, StoreError> {
        self.guarded(|| Ok(self.tree.flush()?))?;
        self.folder.is_kept.store(true, Ordering::Relaxed);
        Ok(self.folder.path.clone())
    }

    /// The value that something found in this database stands for, even if it has since changed.
    pub fn value(&self, stored: Stored) -> Result<Vec<u8>, StoreError> {
        let (position, length, checksum) = match stored {
            Stored::Value(value) => return Ok(value),
            Stored::Place { position, length, checksum } => (position, length, checksum),
        };
        self.guarded(|| {
            let mut value = vec![0; length as usize];
            disk::read_at(&self.journal, &mut value, position)?;
            if crc32fast::hash(&value) != checksum {
                return Err(format!("the journal has changed at byte {position}").into());
            }
            Ok(value)
        })
    }

    fn guarded<T>(&self, work: impl FnOnce() -> Attempt<T>) -> Result<T, StoreError> {
        if self.is_broken() {
            return Err(StoreError::Database("it is being rebuilt".into()));
        }
        attempt(work).inspect_err(|error| {
            tracing::error!(%error, "the database must be rebuilt");
            self.is_broken.store(true, Ordering::Relaxed);
        })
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

fn decode(bytes: sled::IVec) -> Attempt<Stored> {
    Ok(Stored::decode(&bytes).ok_or("a value is malformed")?)
}

fn weight(key: &str, stored: Option<&Stored>) -> u64 {
    stored.map_or(0, |stored| ENTRY_OVERHEAD + (key.len() + stored.length()) as u64)
}
