//! Undo at tables that were stored when a change of system was still listed as a change to undo.

use serde_json::{Value, json};

use crate::table::Server;

const TABLE: &str = "s/server/t/table/";

fn edit_record(server: &mut Server, edit: impl FnOnce(&mut Value)) {
    let bytes = server.store.get_mut(&format!("{TABLE}record")).unwrap();
    let mut record: Value = serde_json::from_slice(bytes).unwrap();
    edit(&mut record);
    record.as_object_mut().unwrap().retain(|key, _| key != "system_choice" && key != "configured");
    *bytes = record.to_string().into_bytes();
}

/// A table whose Titan fight has ended, and whose system was then changed as entry 4.
fn after_a_listed_change_of_system() -> Server {
    let mut server =
        Server::new(1).with(&["/fight start titan", "ann: /join as Ajax", "/fight end"]);
    let before = server.store[&format!("{TABLE}state")].clone();
    server = server.with(&["/config system=opposed"]);
    server.store.insert(format!("{TABLE}image/{:012}", 4), before);
    edit_record(&mut server, |record| record["images"] = json!([1, 2, 3, 4]));
    server
}

fn next_system(server: Server) -> Value {
    server.with(&["/fight start"]).table("gm")["system"].clone()
}

#[test]
fn a_listed_change_of_system_is_passed_over() {
    let mut server = after_a_listed_change_of_system().with(&["/undo"]);
    assert_eq!(server.table("gm")["units"][0]["name"], "Ajax");
    assert_eq!(next_system(server.with(&["/fight end"])), "opposed");

    let server = after_a_listed_change_of_system().with(&["/fight start destiny", "/undo 4"]);
    assert_eq!(next_system(server), "opposed");
}

#[test]
fn a_system_that_was_waiting_survives_the_undoing_of_its_fight() {
    let mut server =
        Server::new(1).with(&["/fight start titan", "/config system=opposed", "/fight end"]);
    edit_record(&mut server, |_| ());
    assert_eq!(next_system(server.with(&["/fight start", "/undo"])), "opposed");
}
