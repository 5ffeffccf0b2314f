//! Makes a backup: the whole frames of each store's journal, in one file.
//!
//! It takes no lock. A journal only grows, and compaction leaves an open one as it was.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::error::At;
use super::frame::{self, FILE_HEADER};
use super::part_file::{self, PartFile};
use super::{JOURNAL, StoreError, StoreKind, inspect};

/// The first bytes of a backup.
pub(super) const KIND: [u8; 8] = *b"VOLLEY-B";

/// Follows the last journal, so that a file cut between two of them is noticed.
pub(super) const END: u8 = b'.';

/// How much is written between syncs. One long sync would hold up the journal's own.
const CHUNK: u64 = 4 << 20;

/// What a backup does with a damaged journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// Makes no backup.
    Refuse,
    /// Copies what comes before the damage.
    Salvage,
}

/// Why a backup could not be made or restored. In each case nothing was changed.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    /// A store or a file could not be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The data folder has no store of the kind asked for.
    #[error("There is no store to back up in {}. Is VOLLEY_DATA set as it is for the game?", .0.display())]
    NoStore(PathBuf),
    /// The backup would replace a file of some other kind.
    #[error("{} is there already, and is not a backup. Give another file name.", .0.display())]
    InTheWay(PathBuf),
    /// The file to restore is of some other kind.
    #[error("{} is not a file that `volley backup` made.", .0.display())]
    NotABackup(PathBuf),
    /// The file to restore is not as it was written.
    #[error("{} is damaged or cut short, so nothing was restored. Try another backup.", .0.display())]
    Damaged(PathBuf),
    /// The file to restore lacks the store that was asked for.
    #[error("{} does not hold the {} store.", .0.display(), .1)]
    Lacks(PathBuf, StoreKind),
    /// The damage comes before the first commit.
    #[error(
        "The {0} store is damaged from its start, so nothing can be salvaged. Restore a backup."
    )]
    NothingToSalvage(StoreKind),
    /// A store would be overwritten.
    #[error("{} holds games already, so nothing was restored. Add --force to replace them.", .0.display())]
    Occupied(PathBuf),
}

/// A journal to copy.
struct Source {
    kind: StoreKind,
    file: File,
    length: u64,
}

/// Copies each store in `data`, or `only` one, to `target`, and says which there were.
///
/// `target` appears whole or not at all. It may replace an older backup, but no other file.
pub fn back_up(
    data: &Path,
    only: Option<StoreKind>,
    target: &Path,
    damage: Damage,
) -> Result<Vec<StoreKind>, BackupError> {
    if !is_replaceable(target).at(target)? {
        return Err(BackupError::InTheWay(target.to_owned()));
    }
    let kinds = StoreKind::ALL.into_iter().filter(|kind| only.is_none_or(|only| only == *kind));
    let sources = kinds.filter_map(|kind| Source::open(data, kind, damage).transpose());
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    if sources.is_empty() {
        return Err(BackupError::NoStore(data.to_owned()));
    }
    part_file::remove_abandoned(target);
    write(&sources, target).at(target)?;
    Ok(sources.iter().map(|source| source.kind).collect())
}

/// Whether anything was ever committed to the store in `folder`.
pub(super) fn holds_data(folder: &Path) -> bool {
    fs::metadata(folder.join(JOURNAL)).is_ok_and(|journal| journal.len() > FILE_HEADER)
}

/// The byte that comes before this store's journal in a backup.
pub(super) fn tag(kind: StoreKind) -> u8 {
    match kind {
        StoreKind::Bot => b'B',
        StoreKind::Terminal => b'T',
    }
}

/// Copies exactly `length` bytes, and syncs them.
pub(super) fn copy(source: &File, mut target: &File, mut length: u64) -> io::Result<()> {
    while length > 0 {
        match io::copy(&mut source.take(length.min(CHUNK)), &mut target)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            copied => length -= copied,
        }
        target.sync_data()?;
    }
    Ok(())
}

impl Source {
    fn open(data: &Path, kind: StoreKind, damage: Damage) -> Result<Option<Self>, BackupError> {
        let path = kind.folder(data).join(JOURNAL);
        let Some((mut file, found)) = inspect::store(&kind.folder(data))? else { return Ok(None) };
        if found.is_damaged {
            if damage == Damage::Refuse {
                return Err(StoreError::Damaged { path, at: found.valid }.into());
            }
            if found.valid <= FILE_HEADER {
                return Err(BackupError::NothingToSalvage(kind));
            }
            tracing::warn!(
                kept = found.valid,
                "left out all of the {kind} store that follows the damage"
            );
        }
        file.rewind().at(&path)?;
        Ok(Some(Self { kind, file, length: found.valid }))
    }
}

fn is_replaceable(target: &Path) -> io::Result<bool> {
    match fs::metadata(target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(error),
        Ok(found) if !found.is_file() => Ok(false),
        Ok(found) if found.len() == 0 => Ok(true),
        Ok(_) => Ok(frame::read_format(&mut File::open(target)?, KIND)?.is_some()),
    }
}

fn write(sources: &[Source], target: &Path) -> io::Result<()> {
    let mut part = PartFile::create(target)?;
    for source in sources {
        part.file.write_all(&[tag(source.kind)])?;
        part.file.write_all(&source.length.to_le_bytes())?;
        copy(&source.file, &part.file, source.length)?;
    }
    part.file.write_all(&[END])?;
    part.finish(target)
}
