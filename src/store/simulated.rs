//! A disk for tests, which can fill up, fail to sync, or show what a power cut would leave.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use rand::Rng;

use super::disk::{self, Disk, RealDisk};
use super::{JOURNAL, NEW_JOURNAL, locked};

/// The unit in which unsynced bytes reach the disk, or do not.
const SECTOR: usize = 512;

/// Tells files apart whatever their names. The handles that are kept stop the system reusing one.
type Identity = u64;

/// Writes real files in one store's folder, and keeps track of what has been synced.
pub struct SimulatedDisk {
    folder: PathBuf,
    state: Mutex<State>,
    /// A sync waits while this is locked.
    stall: Mutex<()>,
}

/// Something for the disk to do wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Takes half of each write, then says that it is full.
    Full,
    /// Fails every sync of a file.
    SyncFails,
    /// Does nothing for a file's sync, as if the call were missing.
    NoFileSync,
    /// Does nothing for a folder's sync, as if the call were missing.
    NoFolderSync,
}

#[derive(Default)]
struct State {
    fault: Option<Fault>,
    /// Each journal there has been, with how much of it is synced.
    files: BTreeMap<Identity, (File, u64)>,
    /// The file that the journal's name meant when the folder was last synced.
    durable_name: Option<Identity>,
    file_syncs: usize,
}

impl SimulatedDisk {
    pub fn new(folder: &Path) -> Arc<Self> {
        Arc::new(Self {
            folder: folder.to_owned(),
            state: Mutex::default(),
            stall: Mutex::default(),
        })
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        locked(&self.state).fault = fault;
    }

    /// Keeps every sync of a file from ending, until the guard is dropped.
    pub fn stall_syncs(&self) -> MutexGuard<'_, ()> {
        locked(&self.stall)
    }

    pub fn file_syncs(&self) -> usize {
        locked(&self.state).file_syncs
    }

    /// Puts in `target` what the store's folder might hold if the power failed now.
    ///
    /// A rename that is not synced may be undone. Bytes that are not synced may be cut short, and
    /// any sector of them may be zeros or noise.
    pub fn cut_power(&self, target: &Path, random: &mut impl Rng) {
        let state = locked(&self.state);
        let named = if random.random() { state.durable_name } else { self.journal() };
        let Some((file, synced)) = named.and_then(|identity| state.files.get(&identity)) else {
            return;
        };
        let (mut file, synced, mut bytes) = (file, *synced as usize, Vec::new());
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        if random.random() {
            bytes.truncate(random.random_range(synced..=bytes.len()));
        }
        for sector in bytes[synced..].chunks_mut(SECTOR) {
            match random.random_range(0..8) {
                0 => sector.fill(0),
                1 => random.fill(sector),
                _ => {}
            }
        }
        fs::write(target.join(JOURNAL), bytes).unwrap();
    }

    fn journal(&self) -> Option<Identity> {
        File::open(self.folder.join(JOURNAL)).ok().map(|file| identity(&file))
    }
}

impl Disk for SimulatedDisk {
    fn write(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        let mut state = locked(&self.state);
        if let Ok(new) = File::open(self.folder.join(NEW_JOURNAL)) {
            state.files.entry(identity(&new)).or_insert((new, 0));
        }
        if state.fault == Some(Fault::Full) && !bytes.is_empty() {
            RealDisk.write(file, &bytes[..bytes.len() / 2])?;
            return Err(io::ErrorKind::StorageFull.into());
        }
        RealDisk.write(file, bytes)
    }

    fn sync_file(&self, file: &File) -> io::Result<()> {
        // A sync takes time, in which the power can fail.
        std::thread::yield_now();
        drop(locked(&self.stall));
        let mut state = locked(&self.state);
        state.file_syncs += 1;
        match (state.fault, state.files.get_mut(&identity(file))) {
            (Some(Fault::SyncFails), _) => return Err(io::Error::other("the sync failed")),
            (Some(Fault::NoFileSync), _) | (_, None) => {}
            (_, Some((_, synced))) => *synced = file.metadata()?.len(),
        }
        Ok(())
    }

    fn sync_folder(&self, _: &Path) -> io::Result<()> {
        let mut state = locked(&self.state);
        if state.fault != Some(Fault::NoFolderSync) {
            state.durable_name = self.journal();
        }
        Ok(())
    }
}

fn identity(file: &File) -> Identity {
    disk::identity(&file.metadata().unwrap())
}
