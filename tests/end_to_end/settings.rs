//! The program's arguments, its settings and its log.

use std::fs;

use crate::program::{Home, entry, run};

#[test]
fn with_no_token_it_says_how_to_get_one_and_plays() {
    let ended = run(Home::new().command(&[]), b"/roll 1d20");
    assert!(ended.is_success && ended.stdout.contains("DISCORD_TOKEN"), "{ended:?}");
    assert!(ended.stdout.contains("> /roll 1d20") && ended.stdout.contains("#1"), "{ended:?}");
}

#[test]
fn the_bot_without_a_token_is_one_sentence_and_makes_no_store() {
    let home = Home::new();
    let ended = home.run(&["serve"]);
    ended.assert_failed_with("DISCORD_TOKEN");
    assert!(ended.stderr.lines().count() == 1 && !home.path("data").exists());
}

#[test]
fn a_dot_env_from_powershell_is_read() {
    let home = Home::new();
    let file = "\u{FEFF}# Volley\r\nVOLLEY_DATA = “my games”\r\n".encode_utf16();
    fs::write(home.path(".env"), file.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let mut command = home.command(&["play", "--json"]);
    command.env_remove("VOLLEY_DATA");
    assert_eq!(entry(&run(command, b"/roll 1d6").answers()[0]), 1);
    assert!(home.path("my games/terminal/journal").exists());
}

#[test]
fn a_bad_setting_is_named() {
    let home = Home::new();
    fs::write(home.path(".env"), "VOLLEY_BACKUPS=many").unwrap();
    home.run(&["play"]).assert_failed_with("VOLLEY_BACKUPS must be a whole number");
}

#[test]
fn the_log_can_be_lines_of_json() {
    let home = Home::new();
    fs::write(home.path(".env"), "VOLLEY_LOG=trace\nVOLLEY_LOG_FORMAT=json").unwrap();
    let log = home.run(&["play"]).stderr;
    let events: Vec<serde_json::Value> =
        log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(events[0]["message"], "started an empty store");
    assert!(events[0]["folder"].as_str().unwrap().ends_with("terminal"));
}

#[test]
fn the_version_and_completions_need_no_settings() {
    let home = Home::new();
    fs::write(home.path(".env"), "VOLLEY_BACKUPS=many").unwrap();
    assert_eq!(home.run(&["--version"]).stdout, format!("volley {}\n", env!("CARGO_PKG_VERSION")));
    assert!(home.run(&["completions", "bash"]).stdout.contains("--salvage"));
}
