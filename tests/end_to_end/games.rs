//! Whole games at the terminal.

use std::fs;

use crate::program::{Home, entry, files, run, stat, text};

const FIGHT: &str = "/fight start titan
ann: /join warhound as Vigil
/add stompa dc=10 shields=2 hull=6
/initiative
";

#[test]
fn a_fight_from_start_to_victory() {
    let script = format!(
        "/config deadline=24h
        {FIGHT}
        bob: /attack turbolaser stompa as Vigil
        /attack turbolaser stompa as Vigil rolled 10
        ann: /done
        /next
        wait 19h
        ann: /status
        /roll 4d6kh3 rolled 5 1 4 6
        /attack turbolaser stompa as Vigil rolled 12"
    );
    let transcript = run(Home::new().command(&["play"]), script.as_bytes()).stdout;
    let is_hash = |word: &&str| word.len() == 64 && word.chars().all(|it| it.is_ascii_hexdigit());
    let seed_hash = transcript.split_whitespace().find(is_hash).unwrap();
    insta::assert_snapshot!(transcript.replace(seed_hash, "HASH"));
}

#[test]
fn a_fight_is_intact_after_a_kill() {
    let home = Home::new();
    let mut terminal = home.terminal();
    FIGHT.lines().for_each(|line| assert_eq!(terminal.send(line)["ok"], true));
    let before = terminal.send("/attack turbolaser stompa as Vigil rolled 10");
    assert_eq!(stat(&before, "Stompa", "hull"), 4);
    terminal.kill();

    let mut terminal = home.terminal();
    assert_eq!(terminal.send("/status")["table"], before["table"]);
    assert_eq!(terminal.send("ann: /attack turbolaser stompa")["ok"], false);
    assert_eq!(stat(&terminal.send("/undo"), "Stompa", "hull"), 6);
}

#[test]
fn a_wait_delivers_each_tables_timers_in_order_and_lasts() {
    let home = Home::new();
    home.play(format!("/config deadline=8h\n{FIGHT}channel ruins\n/config deadline=4h\n{FIGHT}"));
    assert_eq!(text(&home.play("wait 2h")[0]), "");

    let answer = &home.play("wait 7h")[0];
    let posts: Vec<_> =
        text(answer).split_inclusive("\n\n").filter(|it| it.contains("Reminder")).collect();
    let is_elsewhere = |post: &&str| post.starts_with("In #ruins:");
    assert!(posts.first().is_some_and(is_elsewhere), "{answer}");
    assert!(!posts.last().is_some_and(is_elsewhere), "{answer}");
    assert!(posts[0].contains("in 60 minutes"), "{answer}");
    assert_eq!(answer["table"]["up"][0], "Stompa");
}

#[test]
fn an_ordinary_post_is_rolled_only_where_that_is_on_and_anew_after_a_restart() {
    let (home, post) = (Home::new(), "ann: I swing [[1d20]]");
    let answers = home.play(format!("{post}\n/config inline=on\n{post}"));
    assert!(answers[0]["ok"] == true && text(&answers[0]).is_empty());
    assert_eq!(entry(&home.play(post)[0]), entry(&answers[2]) + 1);
}

#[test]
fn the_table_is_what_the_speaker_may_see_even_on_a_refusal() {
    let answers =
        Home::new().play("/fight start titan\n/add stompa hidden hull=77\nann: /nonsense");
    assert_eq!(stat(&answers[1], "Stompa", "hull"), 77);
    assert!(answers[2]["ok"] == false && stat(&answers[2], "Stompa", "hull").is_null());
}

#[test]
fn files_are_read_from_a_path_and_saved_beside_others() {
    let home = Home::new();
    fs::write(home.path("my pack.toml"), include_str!("../fixtures/format-1/homebrew.toml"))
        .unwrap();
    let answers =
        home.play("/pack import “my pack.toml”\n/export md\n/export md\n/pack import gone");
    assert_eq!(answers[0]["ok"], true, "{}", answers[0]);
    let [first, second] = [1, 2].map(|at| answers[at]["files"][0].as_str().unwrap());
    assert!(first != second && home.path(first).is_file() && home.path(second).is_file());
    assert!(text(&answers[2]).contains(second));
    assert!(answers[3]["ok"] == false && text(&answers[3]).contains("Could not read gone"));
}

#[test]
fn an_erased_table_leaves_no_copy_in_the_store() {
    let home = Home::new();
    let holds_the_name = || {
        let files = files(&home.path("data/terminal"));
        files.values().any(|bytes| String::from_utf8_lossy(bytes).contains("Vigil"))
    };
    home.play(FIGHT);
    assert!(holds_the_name());
    assert!(home.play("/erase table confirm")[0]["table"].is_null());
    assert!(!holds_the_name());
}
