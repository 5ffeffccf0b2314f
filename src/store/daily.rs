//! Makes one backup of a store for each day on which it is open, and keeps the newest few.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use time::{Date, OffsetDateTime};

use super::backup::{self, BackupError, Damage};
use super::disk::{self, RealDisk};
use super::error::At;
use super::{StoreKind, part_file};

const CHECK_EVERY: Duration = Duration::from_secs(600);

/// The shape of a day in a backup's name, where `0` is any digit.
const DAY: &str = "0000-00-00";

/// The thread that makes the backups. Dropping this waits for one that is being made.
pub struct DailyBackups(Option<(Sender<()>, JoinHandle<()>)>);

impl DailyBackups {
    /// Backs up now, unless today has a backup, and on each later day (UTC). `keep` 0 makes none.
    pub fn start(data: &Path, kind: StoreKind, keep: usize) -> Self {
        if keep == 0 {
            return Self(None);
        }
        let (stop, stopped) = mpsc::channel();
        let data = data.to_owned();
        let work = move || {
            loop {
                if let Err(error) = back_up_day(&data, kind, keep, OffsetDateTime::now_utc().date())
                {
                    tracing::warn!(%error, "could not make the daily backup, and will try again");
                }
                if stopped.recv_timeout(CHECK_EVERY) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        };
        let thread = thread::Builder::new().name("backups".into()).spawn(work);
        let thread = thread.inspect_err(|error| tracing::error!(%error, "no daily backups"));
        Self(thread.ok().map(|thread| (stop, thread)))
    }
}

impl Drop for DailyBackups {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

pub(super) fn back_up_day(
    data: &Path,
    kind: StoreKind,
    keep: usize,
    day: Date,
) -> Result<(), BackupError> {
    let folder = data.join("backups");
    let today = folder.join(format!("{kind}-{day}.volley"));
    part_file::remove_abandoned(&today);
    if today.exists() || !backup::holds_data(&kind.folder(data)) {
        return Ok(());
    }
    disk::create_private_folder(&RealDisk, &folder).at(&folder)?;
    backup::back_up(data, Some(kind), &today, Damage::Refuse)?;
    tracing::info!(file = %today.display(), "made the daily backup");

    let mut older = Vec::new();
    for entry in fs::read_dir(&folder).at(&folder)? {
        let entry = entry.at(&folder)?;
        let is_daily = after_day(&entry.file_name().to_string_lossy(), kind) == Some(".volley");
        older.extend(Some(entry.path()).filter(|path| is_daily && *path != today));
    }
    // Those from the future were made while the clock was wrong, and must not outlast the others.
    older.sort_by_key(|path| (*path < today, path.clone()));
    for path in older.iter().rev().skip(keep.saturating_sub(1)) {
        fs::remove_file(path).at(path)?;
    }
    Ok(())
}

/// What follows `bot-2031-01-31` in a name that starts so. Files named otherwise are the host's.
fn after_day(name: &str, kind: StoreKind) -> Option<&str> {
    let (day, rest) = name.strip_prefix(&format!("{kind}-"))?.split_at_checked(DAY.len())?;
    (day.replace(|it: char| it.is_ascii_digit(), "0") == DAY).then_some(rest)
}
