//! The same seed and cause give the same dice in the same order, in every release.
//!
//! The campaign's seeds are in its store, and the terminal's cause is the entry's number. So a
//! script played on from there must go exactly as it went in release 0.1.0.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::campaign::fixture;
use crate::program::{Home, Terminal, run};

/// What an answer says apart from its words, such as `"Wren.hp": 133`.
type Facts = BTreeMap<String, Value>;

fn script() -> Vec<String> {
    let script = fs::read_to_string(fixture("continuation.play")).unwrap();
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.map(String::from).collect()
}

/// Players see less than the GM, so each view's facts are recorded as changes to its own last.
fn is_by_player(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.ends_with(':'))
}

fn facts(answer: &Value, home: &Home) -> Facts {
    let table = &answer["table"];
    let units = table["units"].as_array().unwrap();
    let mut facts = Facts::new();
    facts.extend(["ok", "totals"].map(|key| (key.into(), answer[key].clone())));
    facts.extend(["system", "round", "up"].map(|key| (key.into(), table[key].clone())));
    facts.insert("units".into(), units.iter().map(|unit| unit["name"].clone()).collect());
    for unit in units {
        let name = unit["name"].as_str().unwrap();
        let stats = unit["stats"].as_object().unwrap();
        let state = ["side", "out", "position"].map(|key| (key, &unit[key]));
        for (key, value) in stats.iter().map(|(key, value)| (key.as_str(), value)).chain(state) {
            facts.insert(format!("{name}.{key}"), value.clone());
        }
    }
    if let Some(file) = answer["files"][0].as_str() {
        let export: Value = serde_json::from_slice(&fs::read(home.path(file)).unwrap()).unwrap();
        for entry in export["entries"].as_array().unwrap() {
            facts.insert(format!("#{}", entry["number"]), dice(entry));
        }
    }
    facts.retain(|_, value| !value.is_null());
    facts
}

/// An exported entry's dice, such as `d20=17 d6=3(entered)`.
fn dice(entry: &Value) -> Value {
    let die = |die: &Value| match die["origin"].as_str().unwrap() {
        "seed" => format!("d{}={}", die["sides"], die["face"]),
        origin => format!("d{}={}({origin})", die["sides"], die["face"]),
    };
    json!(entry["dice"].as_array().unwrap().iter().map(die).collect::<Vec<_>>().join(" "))
}

/// Forgets the facts that last only for one answer, and those of units that are not at the table.
fn carry_over(facts: &mut Facts) {
    let units = facts.get("units").and_then(Value::as_array).cloned().unwrap_or_default();
    facts.retain(|key, _| match key.split_once('.') {
        Some((unit, _)) => units.contains(&json!(unit)),
        None => key != "totals" && !key.starts_with('#'),
    });
}

/// A home with the campaign's journal, as an upgrade finds it. A restore would change the seeds.
fn upgraded() -> Home {
    let (home, backup) = (Home::new(), fs::read(fixture("store.volley")).unwrap());
    let start = backup.windows(8).position(|bytes| bytes == b"VOLLEY-J").unwrap();
    fs::create_dir_all(home.path("data/terminal")).unwrap();
    fs::write(home.path("data/terminal/journal"), &backup[start..backup.len() - 1]).unwrap();
    home
}

#[test]
fn the_campaign_goes_on_as_it_did_in_the_first_release() {
    let home = upgraded();
    let mut terminal = home.terminal();
    let (script, record) = (script(), fs::read_to_string(fixture("continuation.jsonl")).unwrap());
    assert_eq!(script.len(), record.lines().count());

    let mut views = BTreeMap::<bool, Facts>::new();
    for (step, (line, changes)) in script.iter().zip(record.lines()).enumerate() {
        let answer = terminal.send(line);
        let found = facts(&answer, &home);
        let expected = views.entry(is_by_player(line)).or_default();
        expected.extend(serde_json::from_str::<Facts>(changes).unwrap());
        let units = &expected["units"];
        // A later release may add facts, so only the recorded ones are compared.
        for (key, value) in expected.iter() {
            let has_left = |(unit, _)| !units.as_array().unwrap().contains(&json!(unit));
            if !key.split_once('.').is_some_and(has_left) {
                let found = found.get(key).unwrap_or(&Value::Null);
                assert_eq!(found, value, "{key} at step {}, {line}\n{answer:#}", step + 1);
            }
        }
        carry_over(expected);
    }
}

/// `RELEASED=path/to/volley-0.1.0 cargo test --test end_to_end record_the_continuation -- --ignored`
#[test]
#[ignore = "rewrites the fixture, and needs the binary of release 0.1.0"]
fn record_the_continuation() {
    let home = Home::new();
    let released = |arguments: &[&str]| {
        let mut command = Command::new(std::env::var_os("RELEASED").expect("RELEASED is set"));
        command.args(arguments).current_dir(home.path(""));
        command.env_clear().env("VOLLEY_DATA", home.path("data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    };
    assert!(run(released(&["restore", fixture("store.volley").to_str().unwrap()]), b"").is_success);
    let mut terminal = Terminal::start(released(&["play", "--json"]));

    let (mut views, mut record) = (BTreeMap::<bool, Facts>::new(), String::new());
    for line in script() {
        let found = facts(&terminal.send(&line), &home);
        let known = views.entry(is_by_player(&line)).or_default();
        let mut changes = found.clone();
        changes.retain(|key, value| known.get(key) != Some(value));
        known.extend(changes.clone());
        carry_over(known);
        for (key, value) in known.iter_mut() {
            if !found.contains_key(key) && !value.take().is_null() {
                changes.insert(key.clone(), Value::Null);
            }
        }
        record += &format!("{}\n", json!(changes));
    }
    fs::write(fixture("continuation.jsonl"), record).unwrap();
}
