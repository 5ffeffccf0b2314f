//! `volley erase`, and erasures that take many steps.

use std::path::Path;

use crate::program::{Home, files, run, text};

fn lingers(home: &Home, words: &str) -> bool {
    let files = files(&home.path("data/terminal"));
    files.values().any(|bytes| String::from_utf8_lossy(bytes).to_lowercase().contains(words))
}

#[test]
fn it_asks_first_and_says_what_is_wrong() {
    let home = Home::new();
    home.run(&["erase", "server", "10"]).assert_failed_with("There is no store at");
    assert!(!home.path("data").exists());
    home.play("Zebediah: /roll 1d20\nbob: /roll 1d6");
    let erase = |arguments: &[&str], input: &str| {
        let arguments = [&["erase"], arguments, &["--store", "terminal"]].concat();
        run(home.command(&arguments), input.as_bytes())
    };
    erase(&["server", "10"], "").assert_failed_with("nothing of a server “10”");
    erase(&["member", "zeb"], "").assert_failed_with("nothing of a member “zeb”");
    for answer in ["", "no\n"] {
        erase(&["member", "Zebediah"], answer).assert_failed_with("Nothing was erased");
    }
    assert!(lingers(&home, "zebediah"));

    assert!(erase(&["member", "Zebediah"], "confirm\n").is_success);
    assert!(!lingers(&home, "zebediah") && lingers(&home, "bob"));
    assert!(erase(&["server", "terminal", "--yes"], "").is_success);
    assert!(!lingers(&home, "bob"));
}

#[test]
fn an_erasure_that_is_killed_goes_on_at_the_next_start() {
    let home = Home::new();
    home.play("Zebediah: /roll 1d20\n".repeat(1_500));
    let mut terminal = home.terminal();
    assert!(text(&terminal.send("Zebediah: /erase me confirm")).contains("background"));
    terminal.kill();
    assert!(lingers(&home, "zebediah"));
    assert!(text(&home.play("/log 2")[0]).contains("Someone rolls"));
    assert!(!lingers(&home, "zebediah"));
}

#[test]
fn a_member_is_erased_from_what_the_first_release_stored() {
    let home = Home::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let backup = fixtures.join("format-1-campaign/store.volley");
    assert!(home.run(&["restore", backup.to_str().unwrap()]).is_success);
    assert!(lingers(&home, "\"ann\""));
    let ended = home.run(&["erase", "member", "ann", "--store", "terminal", "--yes"]);
    assert!(ended.is_success, "{ended:?}");
    for trace in ["\"ann\"", "@ann", "ann rolls", "/ann"] {
        assert!(!lingers(&home, trace), "{trace}");
    }
    for answer in home.play("channel titan\n/undo\n/log 20\n/seed reveal\n/export json") {
        assert_eq!(answer["ok"], true, "{answer}");
    }
    let files = files(&home.path(""));
    let export = files.keys().find(|it| it.extension().is_some_and(|it| it == "json")).unwrap();
    let ended = home.run(&["verify", export.to_str().unwrap()]);
    assert!(ended.is_success, "{ended:?}");
}
