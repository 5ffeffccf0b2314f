//! Tables that format 1 stored whole.

use serde_json::{Value, json};

use super::{KB, MOST};
use crate::table::Server;

/// A hero and 99 foes, each with 200 things and `effects` effects, of which no two are alike.
pub(super) fn largest_table(effects: usize) -> Server {
    let thing = |category: &str, id: String| json!({"id": id, "name": id, "category": category});
    let gear = |number: usize| {
        let ability = |it: usize| json!({"thing": thing("ability", format!("a{number}x{it}"))});
        let mut gear = thing("gear", format!("g{number}"));
        gear["boosts"] = json!({"brawn": 1});
        json!({"thing": gear, "parts": (0..4).map(ability).collect::<Vec<Value>>()})
    };
    let held = Value::from_iter((0..40).map(gear));
    let unit = |id: usize| {
        let effect = |rounds: usize| {
            let name = format!("a long lasting curse {id} {rounds}");
            json!({"name": name, "rounds": rounds, "damage": "1d2", "boosts": {"speed": -1}})
        };
        json!({
            "id": id, "name": format!("Unit {id}"), "system": "destiny", "template": "hero",
            "side": if id == 1 { "players" } else { "enemies" }, "stats": {"health": 9_000},
            "held": held, "effects": Value::from_iter((1..=effects).map(effect)),
        })
    };
    let units = Value::from_iter((1..=100).map(unit));
    let state = json!({"game": {"system": "destiny", "units": units, "fight": {}}});
    let mut server = Server::with_long_ids().with(&["/fight start destiny"]);
    let (_, bytes) = server.store.iter_mut().find(|(key, _)| key.ends_with("/state")).unwrap();
    *bytes = state.to_string().into_bytes();
    server
}

#[test]
fn a_large_table_is_converted_within_the_limit_by_its_first_change() {
    let mut server = largest_table(0);
    let before = server.table("gm");
    assert_eq!(before["units"][99]["stats"]["brawn"], 40);
    server.stores(2 * KB, "/roll 1d6");
    server.stores(MOST / 2, "/damage unit 1 3 direct");
    server.stores(8 * KB, "/damage unit 2 3 direct");
    server.assert_loads_cold();
    assert_eq!(server.with(&["/undo 2"]).table("gm"), before);
}

#[test]
fn seeds_that_were_revealed_in_one_list_come_before_later_ones() {
    let mut server = Server::new(1).with(&["/roll 1d20", "/seed reveal", "/roll 1d20"]);
    let seed = server.store.remove(&format!("s/server/t/table/seed/{:012}", 0)).unwrap();
    server.store.insert("s/server/t/table/seeds".into(), [b"[", &seed[..], b"]"].concat());
    server = server.with(&["/seed reveal"]);
    let seeds = server.export()["seeds"].clone();
    assert_eq!(seeds[0]["seed"].to_string().into_bytes(), seed);
    assert_eq!(seeds.as_array().unwrap().len(), 3);
    volley_commands::verify(&server.export_file()).unwrap();
}

#[test]
fn an_entry_that_holds_its_own_mark_can_stand_again() {
    let mut server = Server::new(1).with(&["/add stompa", "/damage stompa 3 direct", "/undo #2"]);
    server.store.remove(&format!("s/server/t/table/undone/{:012}", 2)).unwrap();
    let bytes = server.store.get_mut(&format!("s/server/t/table/log/{:012}", 2)).unwrap();
    let mut entry: Value = serde_json::from_slice(bytes).unwrap();
    entry["undone_by"] = json!(3);
    *bytes = entry.to_string().into_bytes();
    server.refuses("/undo #2", "already undone, by #3");
    server.with(&["/undo", "/undo #2"]);
}
