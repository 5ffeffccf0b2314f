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

#[test]
fn a_redo_restores_the_stored_state_and_leaves_no_image_behind() {
    let mut server = Server::new(1).with(&["/attack sword goblin", "/add ogre x80", "/next"]);
    let kept = |server: &Server| {
        let images = server.store.iter().filter(|(key, _)| key.contains("/image/"));
        let images: Vec<(String, Vec<u8>)> =
            images.map(|(key, it)| (key.clone(), it.clone())).collect();
        (server.store[&format!("{TABLE}state")].clone(), images)
    };
    let before = kept(&server);
    server = server.with(&["/undo 3"]);
    server.assert_loads_cold();
    server = server.with(&["/undo redo"]);
    assert!(kept(&server) == before);
    server.assert_loads_cold();
    assert_eq!(kept(&server.with(&["/undo 2", "/undo", "/fight start"])).1.len(), 1);
}

#[test]
fn a_gms_way_back_is_not_under_a_players_prompt() {
    let fight = ["/fight start titan", "ann: /join", "/add stompa", "/initiative", "ann: /done"];
    let outcome = Server::new(1).with(&fight).say("/next");
    let undoes = |post: &&volley_commands::Message| {
        post.buttons().iter().any(|button| button.typed() == "/undo only #6")
    };
    assert!(outcome.posts().iter().any(|post| !post.pings().is_empty()));
    assert!(outcome.posts().iter().find(undoes).unwrap().pings().is_empty());
}
