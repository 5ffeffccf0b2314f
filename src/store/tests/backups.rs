//! Backups, restores, and the files that they leave.

use super::*;
use crate::store::daily::back_up_day;
use crate::store::part_file::PartFile;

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
        assert_eq!(
            keys(&Store::open(&kind.folder(target.path())).unwrap()),
            ["a", "b", "c", RESTORE_KEY]
        );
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

#[test]
fn daily_backups_from_a_clock_that_was_ahead_are_the_first_to_go() {
    let data = tempdir().unwrap();
    let _open = three_commits(&StoreKind::Bot.folder(data.path()));
    for (year, day) in [(2032, 1), (2032, 2), (2031, 3), (2031, 4)] {
        let day = time::Date::from_ordinal_date(year, day).unwrap();
        back_up_day(data.path(), StoreKind::Bot, 2, day).unwrap();
    }
    let folder = data.path().join("backups");
    let kept = ["bot-2031-01-03.volley", "bot-2031-01-04.volley"].map(|name| folder.join(name));
    assert_eq!(files(&folder).into_keys().collect::<Vec<_>>(), kept);
}

#[test]
fn a_backup_refuses_every_journal_that_start_up_refuses() {
    let (data, copies) = (tempdir().unwrap(), tempdir().unwrap());
    let (folder, target) = (StoreKind::Bot.folder(data.path()), copies.path().join("backup"));
    three_commits(&folder).0.close().unwrap();
    back_up(data.path(), None, &target, Damage::Refuse).unwrap();
    let (good, path) = (files(copies.path()), folder.join(JOURNAL));
    let whole = fs::read(&path).unwrap();
    for length in (0..whole.len()).map(Some).chain([None]) {
        length.map_or_else(|| fs::remove_file(&path), |it| fs::write(&path, &whole[..it])).unwrap();
        let refusal = back_up(data.path(), None, &target, Damage::Refuse).unwrap_err();
        assert_eq!(refusal.to_string(), Store::open(&folder).err().unwrap().to_string());
        assert!(files(copies.path()) == good);
    }
}

#[test]
fn a_backup_removes_what_killed_ones_left_and_nothing_else() {
    let (data, copies) = (tempdir().unwrap(), tempdir().unwrap());
    let _open = three_commits(&StoreKind::Bot.folder(data.path()));
    let (path, begun) = (|name: &str| copies.path().join(name), "VOLLEY-B\x01\0\0\0B");
    let abandoned = [("copy.7.part", ""), ("copy.8.part", begun), ("monday.9.part", begun)];
    let foreign = [("film.7.part", "frames"), ("song.7.part", ""), ("download.part", begun)];
    for (name, content) in abandoned.into_iter().chain(foreign) {
        fs::write(path(name), content).unwrap();
    }
    let under_way = PartFile::create(&path("other")).unwrap();

    back_up(data.path(), None, &path("copy"), Damage::Refuse).unwrap();
    under_way.finish(&path("other")).unwrap();
    let kept = ["copy", "download.part", "film.7.part", "other", "song.7.part"].map(path);
    assert_eq!(files(copies.path()).into_keys().collect::<Vec<_>>(), kept);
}

#[test]
fn a_journal_that_is_cut_while_in_use_is_damaged_for_commits_backups_and_the_next_start() {
    let data = tempdir().unwrap();
    let folder = StoreKind::Bot.folder(data.path());
    let mut store = Store::open(&folder).unwrap();
    for number in 0..10 {
        commit(&mut store, &[put(&format!("key{number}"), "value")]).unwrap();
    }
    store.maintain();
    let journal = fs::File::options().write(true).open(folder.join(JOURNAL)).unwrap();
    journal.set_len(journal.metadata().unwrap().len() / 2).unwrap();

    let refused = commit(&mut store, &[put("late", "value")]);
    assert!(matches!(refused, Err(StoreError::Damaged { .. })));
    let copy = data.path().join("copy");
    assert!(back_up(data.path(), None, &copy, Damage::Refuse).is_err() && !copy.exists());
    drop(store);
    assert!(matches!(Store::open(&folder), Err(StoreError::Damaged { .. })));
}
