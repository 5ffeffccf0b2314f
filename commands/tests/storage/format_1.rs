//! Tables that format 1 stored whole.

use serde_json::{Value, json};

use super::{KB, MOST};
use crate::table::Server;

/// A table of 100 heroes with 40 pieces of gear each, whose state is about 400 KB.
fn large_table() -> Server {
    let mut server = Server::new(1).with(&["/fight start destiny"]);
    let gear = |number: usize| {
        let (id, name) = (format!("g{number}"), format!("Gear {number}"));
        json!({"thing": {"id": id, "name": name, "category": "gear", "boosts": {"brawn": 1}}})
    };
    let unit = |id: usize| {
        json!({
            "id": id, "name": format!("Hero {id}"), "system": "destiny", "template": "hero",
            "side": "players", "stats": {"health": 30}, "held": (0..40).map(gear).collect::<Vec<_>>(),
        })
    };
    let units: Vec<Value> = (1..=100).map(unit).collect();
    let state = json!({"game": {"system": "destiny", "units": units}});
    server.store.insert("s/server/t/table/state".into(), state.to_string().into_bytes());
    server
}

#[test]
fn a_large_table_is_converted_within_the_limit_by_its_first_change() {
    let mut server = large_table();
    let before = server.table("gm");
    assert_eq!(before["units"][99]["stats"]["brawn"], 40);
    server.stores(2 * KB, "/roll 1d6");
    server.stores(MOST / 4, "/damage hero 1 3 direct");
    server.stores(8 * KB, "/damage hero 2 3 direct");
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
