//! Play that is too much for one command stops between turns, and carries on in later entries.

use serde_json::Value;

use crate::table::Server;

/// Ann is up, and after her 30 brutes that roll 1,000 dice each.
fn horde(enemies: &str) -> Server {
    Server::new(3).with(&[
        "/fight start opposed",
        &format!("/config enemies={enemies}"),
        "ann: /join as Ann hp=100000000",
        "/add ogre x30 weapons=none natural=1000d2 attack=90",
        &format!("/initiative rolled 20{}", " 1".repeat(30)),
    ])
}

fn units(server: &mut Server) -> Value {
    server.table("gm")["units"].clone()
}

fn is_ann_up_in_round(server: &mut Server, round: u32) -> bool {
    let status = server.say("/status");
    let status = server.text(&status);
    status.contains(&format!("Round {round} · Ann is up"))
}

#[test]
fn a_turn_ends_whatever_it_sets_off() {
    let mut server = horde("auto");
    let ended = server.say("ann: /done");
    assert!(server.text(&ended).contains("carries on in the next message"));
    assert!(!is_ann_up_in_round(&mut server, 2));

    let later = server.wait(0);
    assert_eq!(later.len(), 2);
    assert!(is_ann_up_in_round(&mut server, 2));
    let export = server.say("/export");
    let file = &export.reply().or(export.posts().first()).unwrap().files()[0];
    let told = String::from_utf8_lossy(file.bytes());
    for ogre in 1..=30 {
        let verdicts = [" hits", " misses", "'s attack"]
            .map(|verb| told.matches(&format!("Ogre {ogre}{verb}")).count());
        assert_eq!(verdicts.iter().sum::<usize>(), 1, "{told}");
    }
    assert_eq!(later[1].posts()[0].pings().len(), 1);
}

#[test]
fn enemies_played_at_a_gms_word_carry_on_too() {
    let mut server = horde("manual").with(&["ann: /done", "/enemies"]);
    assert_eq!(server.wait(0).len(), 2);
    assert!(is_ann_up_in_round(&mut server, 2));
    assert!(server.with(&["ann: /done"]).wait(0).is_empty());
}

#[test]
fn one_undo_takes_back_the_later_entries_with_their_cause() {
    let mut server = horde("auto");
    let before = units(&mut server);
    server.say("ann: /done");
    server.wait(0);
    let undone = server.say("/undo");
    assert!(server.text(&undone).contains("1 change undone"));
    assert_eq!(units(&mut server), before);
    assert!(server.wait(60).is_empty());
    for entry in 6..=8 {
        let again = server.say(&format!("/undo #{entry}"));
        assert!(server.text(&again).contains("already undone, by #9"));
    }
}

#[test]
fn an_undo_before_play_has_carried_on_stops_it() {
    let mut server = horde("auto").with(&["ann: /done", "/undo"]);
    assert!(server.wait(60).is_empty());
    assert!(is_ann_up_in_round(&mut server, 1));
}

#[test]
fn an_amendment_stands_in_for_the_cause() {
    let mut server = horde("auto").with(&["ann: /done"]);
    server.wait(0);
    let amended = server.say("/amend attack ogre 1 done");
    assert!(server.text(&amended).contains("Amends #6"), "{}", server.text(&amended));
    server.wait(0);
    assert!(is_ann_up_in_round(&mut server, 2));
    let again = server.say("/undo #8");
    assert!(server.text(&again).contains("already undone, by #9"));
}

#[test]
fn orders_that_came_due_as_the_budget_ran_out_still_run() {
    let mut server = Server::new(3).with(&[
        "/fight start opposed",
        "/config enemies=auto",
        "ann: /join as Ann hp=100000000",
        "bob: /join as Bob hp=100000000",
        "/add ogre x12 hp=1000 weapons=none natural=1000d2 attack=90",
        &format!("/initiative rolled 20 1{}", " 10".repeat(12)),
        "bob: /orders attack ogre 1",
    ]);
    let ended = server.say("ann: /done");
    assert!(!server.text(&ended).contains("Bob follows orders"));
    let later = server.wait(0);
    assert!(server.text(&later[0]).contains("Bob follows orders"));
    assert!(is_ann_up_in_round(&mut server, 2));
}

#[test]
fn a_round_with_too_many_ticks_closes_in_later_entries() {
    let mut server =
        Server::new(3).with(&["/fight start opposed", "ann: /join as Ann", "/add ogre hp=1000000"]);
    for effect in 0..20 {
        server = server.with(&[&format!("/effect ogre burn{effect} damage=1000d2")]);
    }
    server = server.with(&["/initiative rolled 20 1", "/next", "/next"]);
    assert!(!is_ann_up_in_round(&mut server, 2));
    assert_eq!(server.wait(0).len(), 1);
    assert!(is_ann_up_in_round(&mut server, 2));
}

#[test]
fn a_turn_with_too_many_ticks_ends_in_later_entries() {
    let mut server =
        Server::new(3).with(&["/fight start opposed", "ann: /join as Ann", "/add ogre hp=1000000"]);
    for effect in 0..20 {
        server = server.with(&[&format!("/effect ogre burn{effect} damage=1000d1 turns=2")]);
    }
    server = server.with(&["/initiative rolled 20 1", "/next", "/next"]);
    assert!(!is_ann_up_in_round(&mut server, 2));
    assert_eq!(server.wait(0).len(), 1);
    assert!(is_ann_up_in_round(&mut server, 2));
    assert_eq!(server.table("gm")["units"][1]["stats"]["hp"], 980_000);
}

#[test]
fn an_attack_of_too_many_words_is_refused_with_the_limit() {
    let mut server = Server::new(3);
    let refused = server.say(&format!("/attack{}", " sword".repeat(101)));
    assert!(server.text(&refused).contains("100 words"));
}

#[test]
fn a_search_of_the_log_stops_when_it_has_read_enough() {
    let mut server = horde("auto").with(&["bob: /roll 1d6", "ann: /done"]);
    let key = |number: u64| format!("s/server/t/table/log/{number:012}");
    let mut padded = server.store[&key(7)].clone();
    padded.resize(4 << 20, b' ');
    let found = server.say("/log @bob");
    assert!(server.text(&found).contains("#6 bob"));

    server.store.insert(key(7), padded);
    let cut = server.say("/log @bob");
    assert!(server.text(&cut).contains("Nothing in the latest entries"));
    assert_eq!(cut.reply().unwrap().buttons()[0].label(), "Older");
}

#[test]
fn play_that_carries_on_too_long_pauses_and_can_still_be_undone() {
    let mut server = horde("auto").with(&["ann: /done"]);
    let state = server.store.get_mut("s/server/t/table/state").unwrap();
    let edited = String::from_utf8_lossy(state).replace(r#"tions":0"#, r#"tions":99"#);
    *state = edited.into_bytes();
    let later = server.wait(60);
    assert_eq!(later.len(), 1);
    assert!(server.text(&later[0]).contains("for 100 entries"));

    assert!(is_ann_up_in_round(&mut server.clone().with(&["/undo"]), 1));
    assert!(is_ann_up_in_round(&mut server.with(&["/fight resume"]), 2));
}

#[test]
fn a_call_is_for_few_dice() {
    let mut server = Server::new(3).with(&["/fight start opposed", "/call 100d6 best of 25"]);
    for dice in ["101d6", "5d10!>2"] {
        let refused = server.say(&format!("/call {dice}"));
        assert!(server.text(&refused).contains("at most 100 dice"));
    }
    let exploded =
        server.with(&["/call 100d100!<49!>51 best of 3"]).say("ann: /roll 100d100!<49!>51");
    assert!(Server::new(3).text(&exploded).contains("does not count"));
}
