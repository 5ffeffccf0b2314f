//! Restores a backup. Every journal in it is copied and checked before any store is touched.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use volley_commands::Write;

use super::backup::{self, BackupError, END, KIND};
use super::clean_stop::CleanStop;
use super::disk::{self, RealDisk};
use super::error::At;
use super::frame::{self, Commit, FORMAT};
use super::journal::{Durability, Journal};
use super::lock::Lock;
use super::{CLEAN_STOP, JOURNAL, NEW_JOURNAL, StoreError, StoreKind, inspect, recovery};

/// Holds a random number for the latest restore, if there has been one.
///
/// A seed may have been revealed since the backup was made, so tables change theirs when this does.
pub const RESTORE_KEY: &str = "restore";

/// Where a journal goes when a restore replaces it.
const REPLACED: &str = "journal.replaced";

/// What a restore does where there is a store already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Restores nothing.
    Keep,
    /// Sets it aside.
    Replace,
}

/// Where one store's journal is in a backup.
struct Section {
    kind: StoreKind,
    start: u64,
    length: u64,
}

/// A checked journal that waits in its store's folder, under the store's lock.
struct Staged {
    folder: PathBuf,
    section: Section,
    _lock: Lock,
}

/// Restores each store in `source`, or `only` one. It returns them, with any journal set aside.
pub fn restore(
    source: &Path,
    only: Option<StoreKind>,
    data: &Path,
    existing: Existing,
) -> Result<Vec<(StoreKind, Option<PathBuf>)>, BackupError> {
    if !fs::metadata(source).at(source)?.is_file() {
        return Err(BackupError::NotABackup(source.to_owned()));
    }
    let file = File::open(source).at(source)?;
    let mut sections = sections(&file, source)?;
    sections.retain(|section| only.is_none_or(|only| only == section.kind));
    if let (Some(kind), []) = (only, sections.as_slice()) {
        return Err(BackupError::Lacks(source.to_owned(), kind));
    }
    let staged = sections.into_iter().map(|it| Staged::new(&file, source, it, data, existing));
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    staged.iter().map(|staged| Ok((staged.section.kind, staged.install()?))).collect()
}

fn sections(mut file: &File, path: &Path) -> Result<Vec<Section>, BackupError> {
    match frame::read_format(&mut file, KIND).at(path)? {
        None => return Err(BackupError::NotABackup(path.to_owned())),
        Some(format) if format > FORMAT => {
            return Err(StoreError::Newer { path: path.to_owned(), format }.into());
        }
        Some(_) => {}
    }
    let size = file.metadata().at(path)?.len();
    let mut sections = Vec::<Section>::new();
    let (mut tag, mut length) = ([0], [0; 8]);
    while frame::fill(&mut file, &mut tag).at(path)? {
        if tag == [END] && !sections.is_empty() && file.stream_position().at(path)? == size {
            return Ok(sections);
        }
        let is_new = |kind: &StoreKind| sections.iter().all(|section| section.kind != *kind);
        let kind = StoreKind::ALL.into_iter().find(|kind| tag == [backup::tag(*kind)]);
        let has_length = frame::fill(&mut file, &mut length).at(path)?;
        let (start, length) = (file.stream_position().at(path)?, u64::from_le_bytes(length));
        match kind.filter(is_new) {
            Some(kind) if has_length && length < size.saturating_sub(start) => {
                file.seek(SeekFrom::Start(start + length)).at(path)?;
                sections.push(Section { kind, start, length });
            }
            _ => break,
        }
    }
    Err(BackupError::Damaged(path.to_owned()))
}

impl Staged {
    fn new(
        mut file: &File,
        source: &Path,
        section: Section,
        data: &Path,
        existing: Existing,
    ) -> Result<Self, BackupError> {
        let folder = section.kind.folder(data);
        disk::create_private_folder(&RealDisk, &folder).at(&folder)?;
        let lock = Lock::take(&folder)?;
        if existing == Existing::Keep && backup::holds_data(&folder) {
            return Err(BackupError::Occupied(folder));
        }
        let copy = folder.join(NEW_JOURNAL);
        let staged = Self { folder, section, _lock: lock };
        file.seek(SeekFrom::Start(staged.section.start)).at(source)?;
        disk::create_private_file(&copy)
            .and_then(|target| backup::copy(file, &target, staged.section.length))
            .at(&copy)?;
        match inspect::journal(&File::open(&copy).at(&copy)?, &copy) {
            Ok(found) if found.valid == found.length => Ok(staged),
            Err(error @ StoreError::Io { .. }) => Err(error.into()),
            _ => Err(BackupError::Damaged(source.to_owned())),
        }
    }

    fn install(&self) -> Result<Option<PathBuf>, StoreError> {
        let (path, note) = (self.folder.join(JOURNAL), self.folder.join(CLEAN_STOP));
        let copy = self.folder.join(NEW_JOURNAL);
        let mut journal = Journal::open(Arc::new(RealDisk), &copy, self.section.length)?;
        let id = Write::Put(RESTORE_KEY.into(), rand::random::<u32>().to_string().into_bytes());
        journal.append(&[Commit::new(&[id])?], Durability::Now)?;
        journal.seal()?;
        let database = recovery::build(&journal)?;
        disk::remove_if_present(&note).at(&note)?;
        let replaced = backup::holds_data(&self.folder).then(|| unused_name(&self.folder));
        if let Some(replaced) = &replaced {
            fs::rename(&path, replaced).at(replaced)?;
        }
        journal.rename(&path)?;
        journal.append(&[], Durability::Now)?;
        CleanStop::write(&journal, database)?;
        Ok(replaced)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        drop(disk::remove_if_present(&self.folder.join(NEW_JOURNAL)));
    }
}

/// A name for a replaced journal that no earlier one has, so that no restore loses anything.
fn unused_name(folder: &Path) -> PathBuf {
    let first = folder.join(REPLACED);
    let later = (2_u64..).map(|number| folder.join(format!("{REPLACED}-{number}")));
    [first.clone()].into_iter().chain(later).find(|path| !path.exists()).unwrap_or(first)
}
