//! `volley backup`, `volley restore` and the daily backups.

use std::fs::{self, File};
use std::io::Write;

use serde_json::Value;

use crate::program::{Home, entry, files, run, text};

const ROLL: &str = "/roll 1d20\n";

#[test]
fn a_backup_of_a_running_game_plays_on_elsewhere() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let mut terminal = home.terminal();
    terminal.send("/roll 1d20");
    let file = elsewhere.path("games.volley");
    let mut backup = home.command(&["backup", file.to_str().unwrap()]).spawn().unwrap();
    let mut last = 1;
    while backup.try_wait().unwrap().is_none() {
        last = entry(&terminal.send("/roll 1d20"));
    }
    assert!(backup.wait().unwrap().success());

    assert!(elsewhere.run(&["restore", "games.volley"]).stdout.contains("Restored the terminal"));
    let ended = run(elsewhere.command(&["play", "--json"]), ROLL.as_bytes());
    assert!((2..=last + 1).contains(&entry(&ended.answers()[0])));
    assert_eq!(ended.stderr, "");
}

#[test]
fn a_restore_replaces_a_store_only_when_told_to_and_never_a_running_one() {
    let home = Home::new();
    home.play(ROLL);
    assert!(home.run(&["backup", "one"]).is_success);
    let mut terminal = home.terminal();
    terminal.send("/roll 1d20");
    home.run(&["restore", "one", "--force"]).assert_failed_with("in use by another Volley");
    drop(terminal);
    home.run(&["restore", "one"]).assert_failed_with("--force");
    assert_eq!(entry(&home.play(ROLL)[0]), 3);

    assert!(home.run(&["restore", "one", "--force"]).stdout.contains("journal.replaced"));
    assert_eq!(entry(&home.play(ROLL)[0]), 2);

    let first = fs::read(home.path("data/terminal/journal.replaced")).unwrap();
    assert!(home.run(&["restore", "one", "--force"]).stdout.contains("journal.replaced-2"));
    assert_eq!(fs::read(home.path("data/terminal/journal.replaced")).unwrap(), first);
}

#[test]
fn no_restore_brings_back_dice_that_may_be_known_and_the_log_still_verifies() {
    let home = Home::new();
    home.play(ROLL);
    assert!(home.run(&["backup", "copy"]).is_success);
    let rolls = "/roll secret 9x 1d1000\n/roll 9x 1d1000\n";
    let mut seen = home.play(format!("{rolls}/seed reveal"));

    for opening in ["", "", "/seed reveal\n"] {
        assert!(home.run(&["restore", "copy", "--force"]).is_success);
        let mut answers = home.play(format!("{opening}{rolls}/seed reveal\n/export json"));
        let told = answers.iter().filter(|it| text(it).contains("restored from a backup"));
        assert_eq!(told.count(), usize::from(opening.is_empty()));
        let export = answers.pop().unwrap();
        let verified = home.run(&["verify", export["files"][0].as_str().unwrap()]);
        assert!(verified.is_success, "{verified:?}");

        answers.retain(|answer| answer["totals"].is_array());
        let is_new = |new: &Value| seen.iter().all(|old| old["totals"] != new["totals"]);
        assert!(answers.len() == 2 && answers.iter().all(is_new));
        seen.append(&mut answers);
    }
}

#[test]
fn one_file_carries_both_stores_and_either_can_be_picked() {
    let (home, elsewhere) = (Home::new(), Home::new());
    home.play(ROLL);
    fs::rename(home.path("data/terminal"), home.path("data/bot")).unwrap();
    home.play(ROLL.repeat(2));
    assert_eq!(home.run(&["backup", "both"]).stdout.lines().count(), 2);
    assert!(home.run(&["backup", "bot", "--only", "bot"]).is_success);
    home.run(&["restore", "bot", "--only", "terminal"]).assert_failed_with("does not hold");

    let both = home.path("both");
    assert!(elsewhere.run(&["restore", both.to_str().unwrap(), "--only", "terminal"]).is_success);
    assert!(!elsewhere.path("data/bot").exists());
    assert_eq!(entry(&elsewhere.play(ROLL)[0]), 3);
}

#[test]
fn a_backup_needs_a_store_and_replaces_only_a_backup() {
    let home = Home::new();
    home.run(&["backup", "copy"]).assert_failed_with("no store to back up");
    home.play(ROLL);
    home.run(&["backup", "data/terminal/journal"]).assert_failed_with("is not a backup");
    home.run(&["backup", "data"]).assert_failed_with("is not a backup");
    home.run(&["backup", "nowhere/copy"]).assert_failed_with("nowhere/copy");
    assert!(home.run(&["backup", "copy"]).is_success && home.run(&["backup", "copy"]).is_success);
}

#[test]
fn what_comes_before_damage_can_be_salvaged() {
    let home = Home::new();
    home.play(ROLL.repeat(3));
    let journal = home.path("data/terminal/journal");
    let good = fs::read(&journal).unwrap().len();
    home.play(ROLL.repeat(3));
    let mut bytes = fs::read(&journal).unwrap();
    bytes[good + 20] ^= 1;
    fs::write(&journal, bytes).unwrap();

    home.run(&["backup", "rest"]).assert_failed_with("--salvage");
    assert!(home.run(&["backup", "rest", "--salvage"]).stderr.contains("left out"));
    assert!(home.run(&["restore", "rest", "--force"]).is_success);
    assert_eq!(entry(&home.play(ROLL)[0]), 4);
}

#[test]
fn a_journal_that_was_cut_replaces_no_good_backup() {
    let home = Home::new();
    home.play(ROLL.repeat(6));
    assert!(home.run(&["backup", "copy"]).is_success);
    let good = fs::read(home.path("copy")).unwrap();
    let journal = File::options().write(true).open(home.path("data/terminal/journal")).unwrap();
    journal.set_len(journal.metadata().unwrap().len() / 2).unwrap();

    home.run(&["backup", "copy"]).assert_failed_with("is damaged at byte");
    assert!(fs::read(home.path("copy")).unwrap() == good);
    assert!(home.run(&["backup", "half", "--salvage"]).is_success);
}

#[test]
fn a_huge_file_is_refused_in_little_memory() {
    let home = Home::new();
    let huge: u64 = 96 << 20;
    let journal = [&b"VOLLEY-J\x01\0\0\0\xFFV\xFEF"[..], &[0xFF; 12]].concat();
    let posing = [&b"VOLLEY-B\x01\0\0\0T"[..], &huge.to_le_bytes(), &journal].concat();
    for (start, words) in
        [(&b"notes"[..], "not a file that `volley backup` made"), (&posing, "damaged")]
    {
        fs::write(home.path("huge"), start).unwrap();
        let mut file = File::options().append(true).open(home.path("huge")).unwrap();
        file.set_len(21 + huge).and_then(|()| file.write_all(b".")).unwrap();
        run(home.limited("-d 50000", &["restore", "huge"]), b"").assert_failed_with(words);
        assert!(files(&home.path("data")).values().all(Vec::is_empty));
    }
}

#[test]
fn the_days_first_start_makes_a_backup_unless_told_not_to() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let without_backups = || {
        let mut command = home.command(&["play", "--json"]);
        command.env("VOLLEY_BACKUPS", "0");
        run(command, ROLL.as_bytes()).answers()
    };
    assert_eq!([entry(&without_backups()[0]), entry(&without_backups()[0])], [1, 2]);
    assert!(!home.path("data/backups").exists());

    home.play("");
    let (daily, _) = files(&home.path("data/backups")).pop_first().unwrap();
    assert!(elsewhere.run(&["restore", daily.to_str().unwrap()]).is_success);
    assert_eq!(entry(&elsewhere.play(ROLL)[0]), 3);
}
