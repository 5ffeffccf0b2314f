//! The store against a map in memory, and against each way in which its files can go wrong.

mod backups;
mod erasures;

use std::collections::BTreeMap;
use std::fs;

use rand::prelude::*;
use tempfile::tempdir;
use volley_commands::{View, Write};

use super::frame::FILE_HEADER;
use super::simulated::{Fault, SimulatedDisk};
use super::*;

fn put(key: &str, value: &str) -> Write {
    Write::Put(key.into(), value.into())
}

fn commit(store: &mut Store, writes: &[Write]) -> Result<(), StoreError> {
    store.commit(&[Commit::new(writes)?], Durability::Now)
}

fn keys(store: &Store) -> Vec<String> {
    store.reader().scan("", usize::MAX).unwrap().into_iter().map(|(key, _)| key).collect()
}

/// Every file under `folder`, with its content.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files(&path),
    };
    paths.flat_map(read).collect()
}

fn random_writes(random: &mut StdRng) -> Vec<Write> {
    let write = |random: &mut StdRng| {
        let prefix = format!("s/{}/", random.random_range(0..3));
        let key = format!("{prefix}{}", random.random_range(0..300));
        let length = *[0, 10, 64, 65, 3_000].choose(random).unwrap();
        match random.random_range(0..2_000) {
            0 => Write::Erase(prefix),
            1..400 => Write::Delete(key),
            _ => Write::Put(key, vec![random.random_range(b'a'..=b'z'); length]),
        }
    };
    (0..random.random_range(1..30)).map(|_| write(random)).collect()
}

fn assert_same(view: &dyn View, model: &dyn View, random: &mut StdRng) {
    let key = format!("s/1/{}", random.random_range(0..300));
    assert_eq!(view.get(&key).unwrap(), model.get(&key).unwrap());
    assert_eq!(view.key_after("s/1/", &key).unwrap(), model.key_after("s/1/", &key).unwrap());
    let prefix = *["", "s/1/", "s/2/1", "9"].choose(random).unwrap();
    let limit = *[0, 1, 128, 129, usize::MAX].choose(random).unwrap();
    assert!(view.scan(prefix, limit).unwrap() == model.scan(prefix, limit).unwrap());
}

#[test]
fn every_view_matches_a_map_through_compactions_and_restarts() {
    let (folder, mut random) = (tempdir().unwrap(), StdRng::seed_from_u64(1));
    let mut model = BTreeMap::new();
    for is_clean in [true, false, true, false] {
        let mut store = Store::open(folder.path()).unwrap();
        let mut earlier = (store.snapshot().unwrap(), model.clone());
        for step in 0..60 {
            let writes = random_writes(&mut random);
            writes.iter().for_each(|write| write.clone().apply(&mut model));
            commit(&mut store, &writes).unwrap();
            store.reader.generation().unwrap().database.spill(random.random_range(0..16)).unwrap();
            assert_same(&store.reader(), &model, &mut random);
            assert_same(&earlier.0, &earlier.1, &mut random);
            match step {
                10 => store.start_compaction(),
                30 => store.finish_compaction(),
                40 => earlier = (store.snapshot().unwrap(), model.clone()),
                _ => {}
            }
        }
        let live = |prefix| {
            let pairs = model.scan(prefix, usize::MAX).unwrap();
            pairs.iter().map(|(key, value)| (9 + key.len() + value.len()) as u64).sum::<u64>()
        };
        assert_eq!(store.sizes().unwrap().0, live(""));
        assert_eq!(store.reader.server_bytes("s/1/"), Some(live("s/1/")));
        drop(earlier);
        if is_clean {
            store.close().unwrap();
        }
    }
}

/// A store of the keys `a`, `b` and `c`, one commit each, and where each of their frames ends.
fn three_commits(folder: &Path) -> (Store, [usize; 3]) {
    let mut store = Store::open(folder).unwrap();
    let ends = ["a", "b", "c"].map(|key| {
        commit(&mut store, &[put(key, "1")]).unwrap();
        store.journal.length() as usize
    });
    (store, ends)
}

#[test]
fn a_last_frame_torn_anywhere_is_cut_and_the_store_carries_on() {
    let folder = tempdir().unwrap();
    let (_, [_, second, third]) = three_commits(folder.path());
    let path = folder.path().join(JOURNAL);
    let whole = fs::read(&path).unwrap();
    for length in (second..third).step_by(3) {
        fs::write(&path, &whole[..length]).unwrap();
        // It tells of the last round's journal. A frame that was torn had never been synced.
        fs::remove_file(folder.path().join("synced")).unwrap();
        commit(&mut Store::open(folder.path()).unwrap(), &[put("d", "1")]).unwrap();
        assert_eq!(keys(&Store::open(folder.path()).unwrap()), ["a", "b", "d"]);
    }
}

#[test]
fn damage_to_any_synced_byte_stops_start_up_and_changes_nothing() {
    for is_clean in [true, false] {
        let folder = tempdir().unwrap();
        let (store, [_, second, _]) = three_commits(folder.path());
        if is_clean {
            store.close().unwrap()
        } else {
            drop(store)
        }
        let path = folder.path().join(JOURNAL);
        let whole = fs::read(&path).unwrap();
        for at in 0..if is_clean { whole.len() } else { second } {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x40;
            fs::write(&path, damaged).unwrap();
            let before = files(folder.path());
            let error = Store::open(folder.path()).err().unwrap().to_string();
            assert!(error.contains("volley restore"), "byte {at}: {error}");
            assert!(files(folder.path()) == before, "byte {at}");
        }
    }
}

#[test]
fn a_journal_that_shrank_or_went_missing_is_never_an_empty_store() {
    let folder = tempdir().unwrap();
    let (store, [first, ..]) = three_commits(folder.path());
    store.close().unwrap();
    let path = folder.path().join(JOURNAL);
    for length in [first as u64, FILE_HEADER, 0] {
        fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
        assert!(matches!(Store::open(folder.path()), Err(StoreError::Damaged { .. })));
    }
    fs::remove_file(path).unwrap();
    assert!(matches!(Store::open(folder.path()), Err(StoreError::Missing(_))));
}

#[test]
fn a_failed_append_leaves_no_trace_and_loses_nothing_before_it() {
    for fault in [Fault::Full, Fault::SyncFails] {
        let folder = tempdir().unwrap();
        let disk = SimulatedDisk::new(folder.path());
        let mut store = Store::open_on(disk.clone(), folder.path()).unwrap();
        commit(&mut store, &[put("a", "1")]).unwrap();
        store.commit(&[Commit::new(&[put("b", "1")]).unwrap()], Durability::Later).unwrap();
        disk.set_fault(Some(fault));
        assert!(commit(&mut store, &[put("refused", "1")]).is_err());
        assert!(commit(&mut store, &[put("refused again", "1")]).is_err());
        assert_eq!(keys(&store), ["a", "b"]);
        disk.set_fault(None);
        commit(&mut store, &[put("c", "1")]).unwrap();
        drop(store);
        assert_eq!(keys(&Store::open(folder.path()).unwrap()), ["a", "b", "c"]);
    }
}

#[test]
fn a_compaction_that_fills_the_disk_leaves_the_store_as_it_was() {
    let folder = tempdir().unwrap();
    let disk = SimulatedDisk::new(folder.path());
    let mut store = Store::open_on(disk.clone(), folder.path()).unwrap();
    commit(&mut store, &[put("a", "1")]).unwrap();
    store.start_compaction();
    commit(&mut store, &[put("b", "1")]).unwrap();
    disk.set_fault(Some(Fault::Full));
    store.finish_compaction();
    assert!(!folder.path().join(NEW_JOURNAL).exists());
    assert_eq!(database::Database::list(folder.path()).unwrap().len(), 1);
    assert_eq!(keys(&store), ["a", "b"]);
}

#[test]
fn a_database_that_fails_in_use_is_rebuilt() {
    let folder = tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let value = "long ".repeat(200);
    commit(&mut store, &[put("a", &value)]).unwrap();
    store.close().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let path = folder.path().join(JOURNAL);
    let whole = fs::read(&path).unwrap();
    fs::write(&path, vec![0; whole.len()]).unwrap();
    assert!(store.reader().get("a").is_err());
    fs::write(&path, whole).unwrap();
    assert_eq!(store.snapshot().unwrap().get("a").unwrap(), Some(value.into()));
}

#[test]
fn the_folder_stays_near_the_size_of_the_live_data() {
    let folder = tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let value = "x".repeat(100_000);
    for step in 0..400 {
        commit(&mut store, &[put(&format!("{}", step % 10), &value)]).unwrap();
        store.next_size_check = Instant::now();
        store.maintain();
        store.finish_compaction();
        assert!(store.sizes().unwrap().1 < 5_000_000 + SLACK_BYTES);
    }
    store.close().unwrap();
    let size = files(folder.path()).values().map(Vec::len).sum::<usize>();
    assert!((size as u64) < 5_000_000 + SLACK_BYTES);
}

#[test]
fn a_commit_too_large_for_a_frame_is_refused() {
    let writes = [Write::Put("a".into(), vec![b'x'; 33 << 20])];
    assert!(matches!(Commit::new(&writes), Err(StoreError::TooLarge)));
}

#[test]
fn a_journal_that_is_taken_away_while_open_takes_no_commit_until_it_is_back() {
    let folder = tempdir().unwrap();
    let (mut store, _) = three_commits(folder.path());
    let (path, aside) = (folder.path().join(JOURNAL), folder.path().join("aside"));
    fs::rename(&path, &aside).unwrap();
    assert!(matches!(commit(&mut store, &[put("lost", "1")]), Err(StoreError::Moved(_))));
    fs::copy(&aside, &path).unwrap();
    assert!(matches!(commit(&mut store, &[put("lost", "1")]), Err(StoreError::Moved(_))));
    fs::rename(&aside, &path).unwrap();
    commit(&mut store, &[put("d", "1")]).unwrap();
    drop(store);
    assert_eq!(keys(&Store::open(folder.path()).unwrap()), ["a", "b", "c", "d"]);
}

#[test]
fn sizes_are_counted_if_the_release_that_stopped_last_noted_none() {
    let folder = tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    commit(&mut store, &[put("s/a/1", "12"), put("s/ab/1", "1")]).unwrap();
    store.close().unwrap();
    let path = folder.path().join(CLEAN_STOP);
    let mut note: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    note.as_object_mut().unwrap().remove("sizes").unwrap();
    fs::write(path, note.to_string()).unwrap();
    assert_eq!(Store::open(folder.path()).unwrap().reader.server_bytes("s/a/"), Some(9 + 5 + 2));
}
