//! The script format of `volley play`.

use std::io::Write;

use crate::program::{Home, Terminal, entry, run, text};

#[test]
fn every_line_but_blanks_and_comments_gets_one_answer() {
    let script = "\u{FEFF}// a note\r\n\r\n/roll 1d6\r\nchannel table\r\nwait 1h\r\n/nonsense\r\nwhat\r\n/roll 1d6";
    let answers = Home::new().play(script);
    let flags = |name: &str| answers.iter().map(|it| it[name] == true).collect::<Vec<_>>();
    assert_eq!(flags("ok"), [true, true, true, false, false, true]);
    assert_eq!(flags("private"), [false, false, false, true, true, false]);
    assert!(answers.iter().all(|it| it.get("table").is_some() && it["text"].is_string()));
    assert_eq!(entry(&answers[5]), 2);
}

#[test]
fn each_channel_has_a_table_and_a_restart_begins_at_the_first() {
    let home = Home::new();
    let answers = home.play("/roll 1d6\n/roll 1d6\nchannel ruins\n/roll 1d6");
    assert_eq!(entry(&answers[3]), 1);
    assert_eq!(entry(&home.play("/roll 1d6")[0]), 3);
}

#[test]
fn a_speaker_is_one_member_in_any_letter_case() {
    let answers = Home::new().play("ann: /macro set stab 7\nANN: /roll stab\nbob: /roll stab");
    assert_eq!(answers[1]["totals"][0], 7, "{answers:?}");
    assert!(text(&answers[1]).contains("ANN rolls"));
    assert_eq!(answers[2]["ok"], false);
}

#[test]
fn a_line_that_is_not_utf8_is_refused_and_the_next_one_runs() {
    let answers = Home::new().play(b"/roll 1d6 caf\xE9\n// caf\xE9\n/\0r\0\n/roll 1d6");
    assert!(answers[..2].iter().all(|it| it["ok"] == false && text(it).contains("UTF-8")));
    assert_eq!(entry(&answers[2]), 1);
}

#[test]
fn a_huge_line_is_refused_in_little_memory() {
    let home = Home::new();
    let mut terminal = Terminal::start(home.limited("-d 150000", &["play", "--json"]));
    let (input, megabyte) = (terminal.process.stdin.as_mut().unwrap(), "1+".repeat(1 << 19));
    input.write_all(b"/roll ").unwrap();
    (0..200).for_each(|_| input.write_all(megabyte.as_bytes()).unwrap());
    assert!(text(&terminal.send("1")).contains("too long"));
    assert_eq!(entry(&terminal.send("/roll 1d6")), 1);
}

#[test]
fn the_clock_cannot_be_run_off_its_end() {
    let answers = Home::new().play("wait 8000000h\nwait 8000000h\nwait soon");
    assert_eq!(answers.iter().map(|it| it["ok"] == true).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn no_control_code_in_a_script_comes_out_again() {
    let nasty = "a\x1b]0;b\x07\u{9B}2J\u{202E}\u{2028}c";
    let script = format!(
        "channel {nasty}\n/roll 1d6 {nasty}\n/add stompa as {nasty}\n/{nasty}\n/pack import {nasty}"
    );
    for arguments in [&["play"][..], &["play", "--json"]] {
        let ended = run(Home::new().command(arguments), script.as_bytes());
        assert!(ended.is_success && ended.stdout.contains("Could not read"), "{ended:?}");
        assert!(!ended.stdout.contains(['\x1b', '\x07', '\u{9B}', '\u{202E}', '\u{2028}']));
    }
}
