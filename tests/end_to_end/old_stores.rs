//! Stores that earlier releases wrote must restore and play on, and their exports must verify.

mod campaign;
mod continuation;
mod format_2;
mod system_file;

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::{Home, stat, text};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn fixture(name: &str) -> PathBuf {
    fixtures().join("format-1").join(name)
}

fn restored(backup: &Path) -> Home {
    let home = Home::new();
    let ended = home.run(&["restore", backup.to_str().unwrap()]);
    assert!(ended.is_success, "{ended:?}");
    home
}

/// Plays the fixture's script and then `more`, and backs the store up to `target`.
fn make_backup(target: &Path, more: &[u8]) {
    let home = Home::new();
    fs::copy(fixture("homebrew.toml"), home.path("homebrew.toml")).unwrap();
    for answer in home.play([&fs::read(fixture("script.play")).unwrap(), more].concat()) {
        assert_eq!(answer["ok"], true, "{answer}");
    }
    assert!(home.run(&["backup", target.to_str().unwrap()]).is_success);
}

/// Uses each kind of record that the script left.
fn assert_plays_on(backup: &Path) {
    let home = restored(backup);
    let mut terminal = home.terminal();
    let mut send = |line: &str| {
        let answer = terminal.send(line);
        assert_eq!(answer["ok"], true, "{line}: {answer}");
        answer
    };

    assert_eq!(stat(&send("/status"), "Stompa", "hull"), 28);
    assert!(text(&send("/log 20")).contains("Vigil"));
    assert!(!text(&send("ann: /log 20")).contains("[17]"));
    send("/export json");
    assert_eq!(stat(&send("/undo"), "Stompa", "hull"), 30);
    assert_eq!(send("ann: /roll swing")["totals"][0], 7);
    assert!(text(&send("ann: /sheet list")).contains("Vigil"));
    assert_eq!(stat(&send("/add scrapheap"), "Scrapheap", "hull"), 13);

    send("channel orders");
    assert_eq!(send("/next")["table"]["up"][0], "Stompa");

    send("channel vote");
    assert!(text(&send("/vote close")).contains("fall back"));

    // The deadline has passed after this, whatever the date is now.
    send("wait 100000h");
    assert_eq!(send("channel deadline")["table"]["up"][0], "Stompa");
}

#[test]
fn a_store_of_format_1_plays_on() {
    assert_plays_on(&fixture("store.volley"));
}

#[test]
fn a_store_of_this_release_plays_on() {
    let home = Home::new();
    make_backup(&home.path("store.volley"), &[]);
    assert_plays_on(&home.path("store.volley"));
}

#[test]
fn exports_of_the_first_release_verify() {
    for (name, origins) in [
        ("secrets.json", &["seed", "entered", "kept"][..]),
        ("quest.json", &["seed", "entered", "kept", "called"]),
    ] {
        let path = fixtures().join("exports").join(name);
        let export = fs::read_to_string(&path).unwrap();
        for origin in origins {
            assert!(export.contains(&format!(r#""origin":"{origin}""#)), "{name} has no {origin}");
        }
        let home = Home::new();
        let ended = home.run(&["verify", path.to_str().unwrap()]);
        assert!(ended.is_success, "{name}: {ended:?}");

        // A die that claims to be the seed's, and is not, must still be caught.
        let forged = export.replacen(r#""origin":"entered""#, r#""origin":"seed""#, 1);
        fs::write(home.path("forged.json"), forged).unwrap();
        assert!(!home.run(&["verify", "forged.json"]).is_success, "{name}");
    }
}
