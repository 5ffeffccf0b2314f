//! A store with a system file among its packs, and with tables that keep their copies of one.

use std::fs;
use std::path::PathBuf;

use super::{fixtures, restored};
use crate::program::{Home, stat, text};

fn fixture(name: &str) -> PathBuf {
    fixtures().join("format-2-system").join(name)
}

#[test]
fn a_store_with_a_system_file_plays_on() {
    let home = restored(&fixture("store.volley"));
    let mut terminal = home.terminal();
    let mut send = |line: &str| {
        let answer = terminal.send(line);
        assert_eq!(answer["ok"], true, "{line}: {answer}");
        answer
    };
    let table = send("/status");
    let lurker = ["hp", "guard", "mud"].map(|name| stat(&table, "Lurker", name));
    assert_eq!(lurker, [26, 6, 1]);

    // Tam's 9 is met only because she has said that she never ducks.
    assert_eq!(stat(&send("/attack Tam rolled 4 4 2"), "Tam", "hp"), 9);
    assert!(text(&send("/next")).contains("To the waist."));
    assert_eq!(stat(&send("/undo 3"), "Lurker", "hp"), 30);
    let export = send("/export json")["files"][0].as_str().unwrap().to_owned();

    send("channel ford");
    assert_eq!(stat(&send("/attack longsword ogre as Wren rolled 2 15 4"), "Ogre", "hp"), 51);

    send("channel later");
    send("/fight start marsh");
    assert_eq!(stat(&send("ann: /join Tam"), "Tam", "guard"), 9);
    let ended = home.run(&["verify", &export]);
    assert!(ended.is_success, "{ended:?}");
}

/// `cargo test --test end_to_end regenerate_system_file -- --ignored`
///
/// Once a release has stored a system file, the fixture must never change.
#[test]
#[ignore = "rewrites the fixture"]
fn regenerate_system_file() {
    let home = Home::new();
    fs::copy(fixture("marsh.toml"), home.path("marsh.toml")).unwrap();
    for answer in home.play(fs::read(fixture("script.play")).unwrap()) {
        assert_eq!(answer["ok"], true, "{answer}");
    }
    assert!(home.run(&["backup", fixture("store.volley").to_str().unwrap()]).is_success);
}
