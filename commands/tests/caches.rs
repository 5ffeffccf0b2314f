//! What a referee keeps decoded saves it reads, and never changes an outcome.

use std::cell::RefCell;

use volley_commands::{Input, Place, View, ViewError};

use crate::table::{REFEREE, Server};

/// A store that notes which keys are read.
struct Watched<'a>(&'a Server, RefCell<Vec<String>>);

impl View for Watched<'_> {
    fn get(&self, key: &str) -> Result<Option<Vec<u8>>, ViewError> {
        self.1.borrow_mut().push(key.to_owned());
        View::get(&self.0.store, key)
    }

    fn scan(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Vec<u8>)>, ViewError> {
        self.0.store.scan(prefix, limit)
    }
}

/// Whether running `line` reads a pack from the store. Nothing is stored.
fn reads_a_pack(server: &mut Server, line: &str) -> bool {
    let request = server.request("gm", Input::Line(line.into()));
    let watched = Watched(server, RefCell::default());
    assert!(!REFEREE.run(&request, &watched).is_refusal(), "{line}");
    watched.1.into_inner().iter().any(|key| key.contains("/pack/"))
}

/// A server that no other test shares, with a pack whose mauler has this hull.
fn with_mauler(name: &str, hull: u32) -> Server {
    let mut server = Server::new(1);
    server.place = Place::new(name, "table");
    import_mauler(&mut server, hull);
    server
}

fn import_mauler(server: &mut Server, hull: u32) {
    let pack = format!(
        "name = 'forge'\nsystem = 'titan'\nunits.mauler = {{ like = 'stompa', hull = {hull} }}"
    );
    let request = server.request("gm", Input::Line("/pack import".into()));
    assert!(!server.run(&request.with_file("forge.toml", pack.into_bytes())).is_refusal());
}

fn hull_of_a_new_mauler(server: &Server) -> i64 {
    server.clone().with(&["/add mauler"]).table("gm")["units"][0]["stats"]["hull"].as_i64().unwrap()
}

#[test]
fn packs_are_read_once_and_only_by_what_needs_them() {
    let mut server = with_mauler("reads", 33).with(&["/attack turbolaser stompa", "/done"]);
    import_mauler(&mut server, 34);
    assert!(!reads_a_pack(&mut server, "/attack turbolaser stompa"));
    assert!(reads_a_pack(&mut server, "/add mauler"));
    assert!(!reads_a_pack(&mut server, "/add mauler"));
}

#[test]
fn packs_that_were_stored_without_a_digest_get_one() {
    let mut server = with_mauler("digest", 33);
    let whole = server.store.len();
    server.store.retain(|key, _| !key.ends_with("digest"));
    assert_eq!(server.store.len(), whole - 1);
    assert_eq!(hull_of_a_new_mauler(&server), 33);
    assert!(reads_a_pack(&mut server, "/add mauler"));
    assert!(!reads_a_pack(&mut server.with(&["/add mauler"]), "/add mauler"));
}

#[test]
fn one_referee_serves_stores_that_differ_under_the_same_keys() {
    let (first, second) = (with_mauler("twins", 33), with_mauler("twins", 44));
    let hulls = [&first, &second, &first].map(hull_of_a_new_mauler);
    assert_eq!(hulls, [33, 44, 33]);

    // An outcome that the host failed to store must leave no trace.
    let mut server = first.with(&["/add mauler"]);
    server.clone().with(&["/set mauler hull=1"]);
    assert_eq!(server.table("gm")["units"][0]["stats"]["hull"], 33);
}
