//! Reads a journal back, and tells an unfinished last write from damage.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::clean_stop::CleanStop;
use super::database::Database;
use super::error::At;
use super::frame::{self, Commit, FILE_HEADER, FORMAT, MARK};
use super::journal::KIND;
use super::synced_note::SyncedNote;
use super::{CLEAN_STOP, JOURNAL, StoreError};

const BUFFER: usize = 256 << 10;

/// What a journal holds.
#[derive(Debug)]
pub(super) struct Inspection {
    /// Where the last whole frame of the unbroken run from the start ends.
    pub valid: u64,
    /// The length of the file.
    pub length: u64,
    /// Whether anything was erased since the last compaction.
    pub has_erasure: bool,
    /// Whether something after `valid` had been synced, so that no crash explains its loss.
    pub is_damaged: bool,
}

/// Opens and checks the journal in a store's folder. There is none if it has never held a store.
///
/// Start-up and backups both judge a store by this. Another process may be using it meanwhile.
pub(super) fn store(folder: &Path) -> Result<Option<(File, Inspection)>, StoreError> {
    let (path, stop) = (folder.join(JOURNAL), CleanStop::read(folder));
    let synced = SyncedNote::read(folder);
    let was_used = folder.join(CLEAN_STOP).exists()
        || Database::list(folder).is_ok_and(|databases| !databases.is_empty());
    let file = match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return if was_used { Err(StoreError::Missing(path)) } else { Ok(None) };
        }
        opened => opened.at(&path)?,
    };
    // If the store was started or stopped just now, the note may be of another journal.
    let stop = stop.filter(|stop| CleanStop::read(folder).as_ref() == Some(stop));
    let mut found = journal(&file, &path)?;
    found.is_damaged |= stop.is_some_and(|stop| found.valid < stop.journal_length);
    let metadata = file.metadata().at(&path)?;
    found.is_damaged |= synced.is_some_and(|note| note.shows_loss(&metadata, found.valid));
    Ok(Some((file, found)))
}

/// Checks every frame.
pub(super) fn journal(mut file: &File, path: &Path) -> Result<Inspection, StoreError> {
    let length = file.metadata().at(path)?.len();
    file.rewind().at(path)?;
    match frame::read_format(&mut file, KIND).at(path)? {
        None => return Err(StoreError::Damaged { path: path.to_owned(), at: 0 }),
        Some(format) if format > FORMAT => {
            return Err(StoreError::Newer { path: path.to_owned(), format });
        }
        Some(_) => {}
    }
    let mut has_erasure = false;
    let valid = read_frames(file, path, FILE_HEADER..length, |_, commit| {
        has_erasure |= commit.erases();
        Ok(())
    })?;
    let is_damaged = was_synced(file, valid..length).at(path)?;
    Ok(Inspection { valid, length, has_erasure, is_damaged })
}

/// Hands each commit in `range` to `visit`, with its position. All of them must be whole.
pub(super) fn replay(
    path: &Path,
    range: Range<u64>,
    visit: impl FnMut(u64, Commit) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let end = range.end;
    let at = read_frames(&File::open(path).at(path)?, path, range, visit)?;
    if at == end { Ok(()) } else { Err(StoreError::Damaged { path: path.to_owned(), at }) }
}

fn read_frames(
    mut file: &File,
    path: &Path,
    range: Range<u64>,
    mut visit: impl FnMut(u64, Commit) -> Result<(), StoreError>,
) -> Result<u64, StoreError> {
    let mut position = file.seek(SeekFrom::Start(range.start)).at(path)?;
    let mut source =
        BufReader::with_capacity(BUFFER, file.take(range.end.saturating_sub(position)));
    while let Some(frame) = frame::read(&mut source).at(path)? {
        let size = frame.commit.size();
        visit(position, frame.commit)?;
        position += size;
    }
    Ok(position)
}

/// Whether a later frame was written after the start of `unreadable` had been synced.
///
/// Frames that share a sync reach the disk in any order, so a whole frame after a broken one
/// proves nothing by itself.
fn was_synced(file: &File, unreadable: Range<u64>) -> io::Result<bool> {
    let mut source = BufReader::new(file);
    let mut position = source.seek(SeekFrom::Start(unreadable.start))?;
    while position < unreadable.end {
        let skipped = (&mut source).take(unreadable.end - position).skip_until(MARK[0])?;
        if skipped == 0 {
            break;
        }
        position += skipped as u64;
        let start = position - 1;
        source.seek_relative(-1)?;
        let mut rest = (&mut source).take(unreadable.end - start);
        let frame = frame::read(&mut rest)?;
        let reached = unreadable.end - rest.limit();
        if frame
            .is_some_and(|it| start.saturating_sub(it.unsynced_before.into()) > unreadable.start)
        {
            return Ok(true);
        }
        source.seek_relative(position as i64 - reached as i64)?;
    }
    Ok(false)
}
