//! The log: its dice, its text, its changes and its seeds.

use serde_json::Value;
use volley_commands::verify;

use super::{KB, MOST, laden_unit};
use crate::table::Server;

const HUGE_ROLL: &str = "/roll 10x 1000d1000000";

fn faces(entry: &Value) -> Vec<u64> {
    entry["dice"].as_array().unwrap().iter().map(|die| die["face"].as_u64().unwrap()).collect()
}

#[test]
fn a_huge_roll_is_stored_small_and_exported_whole() {
    let mut server = Server::with_long_ids();
    let rolled = server.stores(32 * KB, HUGE_ROLL);
    let before = server.export();
    server = server.with(&["/seed reveal"]);
    assert_eq!(server.export()["entries"][0], before["entries"][0]);
    verify(&server.export_file()).unwrap();

    let faces = faces(&before["entries"][0]);
    let totals: Vec<u64> = faces.chunks(1_000).map(|roll| roll.iter().sum()).collect();
    assert_eq!(serde_json::json!(rolled.totals()), serde_json::json!(totals));

    let amended = server.stores(MOST, &format!("/amend {HUGE_ROLL}"));
    assert_eq!(amended.totals(), rolled.totals());
}

#[test]
fn an_amendment_keeps_many_secret_dice() {
    let mut server = Server::with_long_ids().with(&[
        "/fight start opposed",
        "/join hp=100000000",
        "/add ogre hidden weapons=none natural=900d1000 attack=90",
        "/initiative rolled 1 20",
    ]);
    server.stores(8 * KB, "/attack adventurer as ogre");
    let hurt = server.table("gm")["units"].clone();
    server = server.with(&["/amend attack adventurer as ogre"]);
    assert_eq!(server.table("gm")["units"], hurt);
}

#[test]
fn undoing_large_entries_rewrites_none_of_them() {
    let mut server = Server::with_long_ids().with(&["/add stompa hull=1000000000"]);
    for _ in 0..50 {
        server = server.with(&[&format!("/damage stompa {} direct", ["9d2"; 20].join("+"))]);
    }
    server.stores(24 * KB, "/undo 50");
    assert_eq!(server.export()["entries"][1]["undone_by"], 52);
    assert_eq!(server.table("gm")["units"][0]["stats"]["hull"], 1_000_000_000);
}

#[test]
fn revealing_a_seed_stores_only_that_seed() {
    let mut server = Server::with_long_ids();
    for _ in 0..200 {
        server = server.with(&["/roll 1d20"]);
        server.stores(3 * KB, "/seed reveal");
    }
    assert_eq!(server.export()["seeds"].as_array().unwrap().len(), 201);
    verify(&server.export_file()).unwrap();
}

#[test]
fn a_round_that_tells_too_much_is_cut_in_the_middle() {
    for foes in ["", "hidden"] {
        let mut server = Server::with_long_ids();
        server.import("laden", "destiny", &laden_unit("u", "type = 'pa'\naura = 1\nlingers = 1"));
        server = server.with(&["/fight start destiny", &format!("/add u x50 {foes}")]);
        server = server.with(&["/add u x50 side=players", "/initiative"]);
        // Each unit's passives are named, and each blow leaves 40 effects.
        let attack = |hero: usize| format!("/attack #{} as #{hero}", hero - 50);
        for hero in 51..100 {
            server = server.with(&[&attack(hero)]);
        }
        let round = server.stores(MOST, &attack(100));
        let text = server.text(&round);
        server.assert_loads_cold();
        let (_, end) = text.split_once("more lines, too many to tell").unwrap();
        assert!(end.contains("health"), "{end}");
    }
}

#[test]
fn ordinary_play_is_told_in_full_however_long_it_is() {
    for (system, foe, health) in [
        ("drakensang", "fighter", "vitality_mod=50000"),
        ("opposed", "ogre", "hp=1000000"),
        ("titan", "stompa", "hull=1000000"),
    ] {
        for secrecy in ["", "hidden"] {
            let mut server = Server::with_long_ids().with(&[
                &format!("/fight start {system}"),
                &format!("/join {health}"),
                &format!("/add {foe} x99 {secrecy}"),
                "/config enemies=auto",
                "/initiative",
            ]);
            server.wait(0);
            server.stores(MOST, "/done");
            server.wait(0);
            let is_cut = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("many to tell");
            assert!(!server.store.values().any(is_cut), "{system} {secrecy}");
        }
    }
}

#[test]
fn many_changes_to_one_pool_are_reversed_together() {
    let mut server =
        Server::with_long_ids().with(&["/fight start opposed", "/join", "/add ogre hp=900"]);
    for effect in 0..20 {
        server = server.with(&[&format!("/effect ogre burn{effect} damage=3")]);
    }
    server = server.with(&["/initiative rolled 20 1", "/next", "/next"]);
    assert_eq!(server.table("gm")["units"][1]["stats"]["hp"], 840);
    let (_, entry) = server.store.iter().rfind(|(key, _)| key.contains("/log/")).unwrap();
    let entry: Value = serde_json::from_slice(entry).unwrap();
    assert_eq!(entry["changes"].as_array().unwrap().len(), 1);
    server = server.with(&[&format!("/undo #{}", entry["number"])]);
    assert_eq!(server.table("gm")["units"][1]["stats"]["hp"], 900);
}

#[test]
fn an_entry_with_too_many_changes_is_undone_only_whole() {
    let mut server =
        Server::with_long_ids().with(&["/fight start opposed", "/join", "/add ogre x12"]);
    for (unit, effect) in (2..14).flat_map(|unit| (0..20).map(move |effect| (unit, effect))) {
        let name = format!("a-curse-with-a-very-long-name-{effect}");
        server = server.with(&[&format!("/effect #{unit} {name} attack=-1 rounds=1")]);
    }
    server =
        server.with(&[&format!("/initiative rolled 20{}", " 1".repeat(12))]).with(&["/next"; 12]);
    let before = server.table("gm");
    let ended = server.stores(MOST, "/next");
    let number = ended.posts()[0].footer().rsplit(' ').next().unwrap();
    server.refuses(&format!("/undo {number}"), "too much");
    assert_eq!(server.with(&["/undo"]).table("gm")["units"], before["units"]);
}
