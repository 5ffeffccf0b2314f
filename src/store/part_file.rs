//! A backup while it is being written, as `NAME.PROCESS.part`, and those that a kill left behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::backup::KIND;
use super::disk::{self, Disk, RealDisk};
use super::frame;

/// An unfinished backup. It is locked while it is written, and removed if it is dropped.
pub(super) struct PartFile {
    pub file: File,
    path: PathBuf,
}

impl PartFile {
    /// Starts the backup that will be `target`, and writes its header.
    pub fn create(target: &Path) -> io::Result<Self> {
        let mut path = target.as_os_str().to_owned();
        path.push(format!(".{}.part", std::process::id()));
        let mut part = Self { file: disk::create_private_file(path.as_ref())?, path: path.into() };
        // Where files cannot be locked, none is ever taken for abandoned.
        drop(part.file.try_lock());
        part.file.write_all(&frame::file_header(KIND))?;
        Ok(part)
    }

    /// Syncs the file, and puts it in the place of `target`.
    pub fn finish(self, target: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, target)?;
        RealDisk.sync_folder(disk::parent(target))
    }
}

impl Drop for PartFile {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
    }
}

/// Removes the unfinished backups beside `target` that no process is writing, whatever their names.
pub(super) fn remove_abandoned(target: &Path) {
    let entries = fs::read_dir(disk::parent(target)).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    for path in files.map(|entry| entry.path()).filter(|path| is_abandoned(path, target)) {
        match fs::remove_file(&path) {
            Ok(()) => tracing::info!(file = %path.display(), "removed an unfinished backup"),
            Err(error) => tracing::warn!(file = %path.display(), %error, "could not remove a file"),
        }
    }
}

/// Other programs make `.part` files too, so the name is not enough.
fn is_abandoned(path: &Path, target: &Path) -> bool {
    let Some(name) = intended_name(path) else { return false };
    let Ok(mut file) = File::open(path) else { return false };
    let is_empty = file.metadata().is_ok_and(|found| found.len() == 0);
    let is_ours = match frame::read_format(&mut file, KIND) {
        Ok(Some(_)) => true,
        _ => is_empty && (name.ends_with(".volley") || target.file_name() == Some(name.as_ref())),
    };
    is_ours && file.try_lock().is_ok()
}

/// The `NAME` of `NAME.123.part`.
fn intended_name(path: &Path) -> Option<&str> {
    let (name, process) = path.file_name()?.to_str()?.strip_suffix(".part")?.rsplit_once('.')?;
    process.parse::<u32>().is_ok().then_some(name)
}
