//! What the program does when its files, its disk or its folder are not as it left them.

use std::fs;
use std::path::Path;

use crate::program::{Home, Terminal, entry, files, run, text};

const ROLL: &str = "/roll 1d20\n";
const JOURNAL: &str = "data/terminal/journal";

fn with_rolls(count: usize) -> Home {
    let home = Home::new();
    home.play(ROLL.repeat(count));
    home
}

#[test]
fn a_clean_stop_needs_no_rebuild_and_a_kill_says_that_it_does() {
    let home = with_rolls(2);
    for (number, says_rebuilt) in [(3, false), (4, true)] {
        let mut terminal = home.terminal();
        assert_eq!(entry(&terminal.send("/roll 1d20")), number);
        assert_eq!(terminal.kill().contains("rebuilt the database"), says_rebuilt);
    }
}

#[test]
fn sleds_files_are_rebuilt_whatever_became_of_them() {
    let ruins: [fn(&Path); 5] = [
        |sled| fs::remove_dir_all(sled).unwrap(),
        |sled| fs::remove_file(sled.join("db")).unwrap(),
        |sled| fs::write(sled.join("snap.00000000000000FF.generating"), "x").unwrap(),
        |sled| files(sled).keys().for_each(|path| fs::write(path, "noise".repeat(99)).unwrap()),
        |sled| {
            let mut bytes = fs::read(sled.join("db")).unwrap();
            bytes[200] ^= 1;
            fs::write(sled.join("db"), bytes).unwrap();
        },
    ];
    let home = with_rolls(5);
    for (number, ruin) in (6..).zip(ruins) {
        let database = files(&home.path("data")).into_keys().find(|path| path.ends_with("db"));
        ruin(database.unwrap().parent().unwrap());
        let ended = run(home.command(&["play", "--json"]), ROLL.as_bytes());
        assert_eq!(entry(&ended.answers()[0]), number);
        assert!(ended.stderr.contains("rebuilt the database"), "{ended:?}");
    }
}

#[test]
fn a_damaged_or_newer_journal_stops_start_up_and_is_left_alone() {
    let home = with_rolls(5);
    let whole = fs::read(home.path(JOURNAL)).unwrap();
    for (at, words) in [(whole.len() / 2, "is damaged at byte"), (8, "from a newer Volley")] {
        let mut changed = whole.clone();
        changed[at] ^= 64;
        fs::write(home.path(JOURNAL), changed).unwrap();
        let before = files(&home.path("data"));
        let ended = run(home.command(&["play", "--json"]), ROLL.as_bytes());
        ended.assert_failed_with(words);
        ended.assert_failed_with("volley restore FILE --force");
        assert!(ended.stdout.is_empty() && files(&home.path("data")) == before);
    }
}

#[test]
fn a_second_process_is_told_who_has_the_store() {
    let home = Home::new();
    let mut first = home.terminal();
    first.send("/roll 1d20");
    let holder = format!("in use by another Volley (process {})", first.process.id());
    home.run(&["play"]).assert_failed_with(&holder);
    assert_eq!(entry(&first.send("/roll 1d20")), 2);
}

#[test]
fn deleting_the_lock_lets_no_second_process_in() {
    let home = Home::new();
    let mut first = home.terminal();
    first.send("/roll 1d20");
    assert!(home.run(&["backup", "copy"]).is_success);
    fs::remove_file(home.path("data/terminal/lock")).unwrap();
    for call in [&["play"][..], &["restore", "copy", "--force"]] {
        home.run(call).assert_failed_with("in use by another Volley");
    }
    assert_eq!(entry(&first.send("/roll 1d20")), 2);
}

#[test]
fn nothing_is_answered_into_a_folder_that_has_been_deleted() {
    let home = Home::new();
    let mut terminal = home.terminal();
    terminal.send("/roll 1d20");
    // The program may add a file while the folder is being emptied.
    assert!((0..10).any(|_| fs::remove_dir_all(home.path("data/terminal")).is_ok()));
    assert_eq!(terminal.send("/roll 1d20")["ok"], false);
    assert!(terminal.kill().contains("deleted, moved or replaced"));
}

#[test]
fn a_data_folder_that_is_a_file_is_named() {
    let home = Home::new();
    fs::write(home.path("data"), "").unwrap();
    home.run(&["play"]).assert_failed_with("data/terminal");
}

#[test]
fn with_no_room_commands_are_refused_and_every_answered_one_is_kept() {
    let home = with_rolls(1);
    let mut terminal = Terminal::start(home.limited("-f 40", &["play", "--json"]));
    let mut last = 1;
    let refusal = loop {
        let answer = terminal.send("/roll 1d20");
        if answer["ok"] == false {
            break answer;
        }
        last = entry(&answer);
    };
    assert!(text(&refusal).contains("its disk is full"), "{refusal}");
    assert!(refusal["private"] == true && refusal["totals"].is_null());
    drop(terminal);
    assert_eq!(entry(&home.play(ROLL)[0]), last + 1);
}
