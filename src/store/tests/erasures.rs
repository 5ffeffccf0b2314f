//! Erased data is out of sight at once, and leaves the disk with a compaction.

use super::*;
use crate::store::reader::LARGE_ERASURE;

fn erase(store: &mut Store, prefix: &str) {
    commit(store, &[Write::Erase(prefix.into())]).unwrap();
}

/// Does the upkeep that is due, to its end, and says whether that was a compaction.
fn compacts(store: &mut Store) -> bool {
    store.next_size_check = Instant::now();
    store.maintain();
    let is_compacting = store.is_compacting();
    store.finish_compaction();
    is_compacting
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
fn erasures_that_follow_a_compaction_wait_to_share_the_next() {
    let folder = tempdir().unwrap();
    let (mut store, _) = three_commits(folder.path());
    let compactions = ["a", "b", "c"].map(|key| {
        erase(&mut store, key);
        compacts(&mut store)
    });
    assert_eq!(compactions, [true, false, false]);
    store.next_erasure_compaction = Instant::now();
    assert!(compacts(&mut store) && store.journal.length() == FILE_HEADER);
}

#[test]
fn a_large_erasure_reads_like_any_other_and_is_compacted_at_once() {
    for ending in ["compaction", "clean stop", "kill"] {
        let folder = tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        let log = (0..LARGE_ERASURE).map(|number| put(&format!("s/a/{number}"), "old"));
        commit(&mut store, &log.chain([put("s/b/1", "kept")]).collect::<Vec<_>>()).unwrap();
        store.next_erasure_compaction += BETWEEN_ERASURE_COMPACTIONS;
        store.start_compaction();

        let before = store.snapshot().unwrap();
        erase(&mut store, "s/a/");
        let between = store.snapshot().unwrap();
        commit(&mut store, &[put("s/a/7", "new")]).unwrap();
        assert!(before.get("s/a/7").is_err() && before.scan("", 1).is_err());
        assert_eq!(before.get("s/b/1").unwrap(), Some("kept".into()));
        assert_eq!([between.get("s/a/7").unwrap(), between.get("s/a/8").unwrap()], [None, None]);
        assert_eq!(between.scan("", 1).unwrap(), [("s/b/1".into(), "kept".into())]);
        assert_eq!(keys(&store), ["s/a/7", "s/b/1"]);
        drop((before, between));

        let store = if ending == "compaction" {
            assert!(compacts(&mut store));
            store
        } else {
            if ending == "kill" {
                drop(store)
            } else {
                store.close().unwrap()
            }
            Store::open(folder.path()).unwrap()
        };
        assert_eq!(keys(&store), ["s/a/7", "s/b/1"]);
        assert_eq!(store.reader.server_bytes("s/a/"), Some(9 + 5 + 3));
    }
}
