//! The store against a map in memory, and against each way in which its files can go wrong.

use std::collections::BTreeMap;
use std::fs;

use rand::prelude::*;
use tempfile::tempdir;
use volley_commands::{View, Write};

use super::daily::back_up_day;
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
        let prefix = format!("{}/", random.random_range(0..3));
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
    let key = format!("1/{}", random.random_range(0..300));
    assert_eq!(view.get(&key).unwrap(), model.get(&key).unwrap());
    let prefix = *["", "1/", "2/1", "9"].choose(random).unwrap();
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
        let live = model.iter().map(|(key, value)| 9 + key.len() + value.len()).sum::<usize>();
        assert_eq!(store.sizes().unwrap().0, live as u64);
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
fn what_is_erased_leaves_every_file_even_across_a_kill_or_a_compaction() {
    let folder = tempdir().unwrap();
    let lingers = |word: &str| {
        files(folder.path()).values().any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    };
    let mut store = Store::open(folder.path()).unwrap();
    commit(&mut store, &[put("a/1", "alpha"), put("b/1", "bravo"), put("c/1", "kept")]).unwrap();
    commit(&mut store, &[Write::Erase("a/".into())]).unwrap();
    drop(store);

    let mut store = Store::open(folder.path()).unwrap();
    store.maintain();
    while !store.compaction.as_ref().unwrap().0.is_ready() {
        thread::yield_now();
    }
    commit(&mut store, &[Write::Erase("b/".into())]).unwrap();
    store.maintain();
    store.await_cleanup();
    assert!(!lingers("alpha") && lingers("bravo"));
    store.close().unwrap();
    assert!(!lingers("bravo") && lingers("kept"));
}

#[test]
fn a_commit_too_large_for_a_frame_is_refused() {
    let writes = [Write::Put("a".into(), vec![b'x'; 33 << 20])];
    assert!(matches!(Commit::new(&writes), Err(StoreError::TooLarge)));
}

#[test]
fn a_backup_cut_or_changed_anywhere_restores_nothing() {
    let (data, target) = (tempdir().unwrap(), tempdir().unwrap());
    let _open = StoreKind::ALL.map(|kind| three_commits(&kind.folder(data.path())));
    let path = data.path().join("backup");
    back_up(data.path(), None, &path, Damage::Refuse).unwrap();
    let whole = fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x40;
        for bytes in [&whole[..at], &changed] {
            fs::write(&path, bytes).unwrap();
            assert!(restore(&path, None, target.path(), Existing::Replace).is_err(), "byte {at}");
            assert!(files(target.path()).values().all(Vec::is_empty), "byte {at}");
        }
    }
    fs::write(&path, whole).unwrap();
    restore(&path, None, target.path(), Existing::Keep).unwrap();
    for kind in StoreKind::ALL {
        assert_eq!(keys(&Store::open(&kind.folder(target.path())).unwrap()), ["a", "b", "c"]);
    }
}

#[test]
fn daily_backups_rotate_and_leave_other_files_alone() {
    let data = tempdir().unwrap();
    let _open = three_commits(&StoreKind::Bot.folder(data.path()));
    let folder = data.path().join("backups");
    fs::create_dir(&folder).unwrap();
    for name in ["bot-2030-12-01.volley.77.part", "bot-mine.volley", "terminal-2030-01-01.volley"] {
        fs::write(folder.join(name), "").unwrap();
    }
    for day in [8, 9, 10, 10] {
        let day = time::Date::from_ordinal_date(2031, day).unwrap();
        back_up_day(data.path(), StoreKind::Bot, 2, day).unwrap();
    }
    let kept = ["bot-2031-01-09", "bot-2031-01-10", "bot-mine", "terminal-2030-01-01"];
    let kept = kept.map(|name| folder.join(format!("{name}.volley")));
    assert_eq!(files(&folder).into_keys().collect::<Vec<_>>(), kept);
}
