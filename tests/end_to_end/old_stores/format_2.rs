//! Format 2, whose tables are stored in parts, and the step to it from format 1.

use std::fs;
use std::path::{Path, PathBuf};

use super::{assert_plays_on, fixtures, make_backup, restored};
use crate::program::{Home, stat, text};

fn fixture(name: &str) -> PathBuf {
    fixtures().join("format-2").join(name)
}

/// The number in the header of a journal or a backup.
fn format_of(path: &Path) -> u8 {
    fs::read(path).unwrap()[8]
}

#[test]
fn a_store_of_format_2_plays_on() {
    assert_eq!(format_of(&fixture("store.volley")), 2);
    assert_plays_on(&fixture("store.volley"));

    let home = restored(&fixture("store.volley"));
    let mut terminal = home.terminal();
    let mut send = |line: &str| {
        let answer = terminal.send(line);
        assert_eq!(answer["ok"], true, "{line}: {answer}");
        answer
    };
    assert_eq!(stat(&send("channel parts"), "Ghoul 10", "health"), 79);
    assert_eq!(stat(&send("/undo"), "Ghoul 10", "health"), 90);
    for (line, words) in [
        ("/status Ghoul 1", "Venom from Tam"),
        ("/status Ghoul 3", "dazed"),
        ("/status Tam", "Cleave"),
        ("/log #9", "undone by #10"),
        ("ann: /sheet list", "Tam"),
        ("/vote close", "fall back"),
    ] {
        let answer = send(line);
        assert!(text(&answer).contains(words), "{line}: {answer}");
    }
    let export = send("/export json")["files"][0].as_str().unwrap().to_owned();
    let ended = home.run(&["verify", &export]);
    assert!(ended.is_success, "{ended:?}");
    let export: serde_json::Value =
        serde_json::from_slice(&fs::read(home.path(&export)).unwrap()).unwrap();
    assert_eq!(export["entries"][10]["dice"].as_array().unwrap().len(), 200);
    assert!(export["seeds"][0]["seed"].is_string());
}

/// An earlier release goes by the header alone, and would misread what is written from then on.
#[test]
fn a_store_of_format_1_is_of_format_2_once_it_has_been_opened() {
    let (home, backup) = (Home::new(), fs::read(super::fixture("store.volley")).unwrap());
    let journal = home.path("data/terminal/journal");
    fs::create_dir_all(home.path("data/terminal")).unwrap();
    // The backup holds one journal, after its own header and the journal's tag and length.
    fs::write(&journal, &backup[21..backup.len() - 1]).unwrap();
    assert_eq!(format_of(&journal), 1);
    assert_eq!(stat(&home.play("/status\n")[0], "Stompa", "hull"), 28);
    assert_eq!(format_of(&journal), 2);
    assert!(home.run(&["backup", "new.volley"]).is_success);
    assert_eq!(format_of(&home.path("new.volley")), 2);
}

/// `cargo test --test end_to_end regenerate_format_2 -- --ignored`
///
/// Once a release has written format 2, the fixture must never change.
#[test]
#[ignore = "rewrites the fixture"]
fn regenerate_format_2() {
    make_backup(&fixture("store.volley"), &fs::read(fixture("script.play")).unwrap());
}
