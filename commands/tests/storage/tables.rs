//! Units, votes, orders and sheets.

use super::format_1::largest_table;
use super::{KB, MOST, ids, laden_unit};
use crate::table::Server;

fn fifty_against_fifty() -> Server {
    Server::with_long_ids().with(&[
        "/fight start drakensang",
        "/add morwenna x50 vitality_mod=5000",
        "/add fighter x50 side=players vitality_mod=5000",
        &format!("/initiative rolled{}{}", " 6".repeat(50), " 1".repeat(50)),
    ])
}

#[test]
fn a_change_to_one_unit_of_a_hundred_stores_little() {
    let mut server = fifty_against_fifty();
    for line in [
        "/damage fighter 1 1 direct",
        "/effect fighter 20 dazed rounds=2",
        "/set morwenna 7 vitality_mod=40",
        "/remove morwenna 2",
        "/undo",
    ] {
        server.stores(8 * KB, line);
    }
}

#[test]
fn a_ballot_among_five_hundred_stores_little() {
    let mut server = Server::with_long_ids().with(&["/add stompa x20", "/vote open left | right"]);
    for voter in 0..500_u64 {
        // Now and then one also deletes the parts that the others have outdated.
        server.stores(12 * KB, &format!("{}: /vote cast 2", 10_u64.pow(18) + voter * 7_919));
    }
    server.assert_loads_cold();
    let closed = server.stores(8 * KB, "/vote close");
    assert!(server.text(&closed).contains("500"), "{}", server.text(&closed));

    let mut server = fifty_against_fifty().with(&["/vote open left | right"]);
    server.stores(4 * KB, "ann: /vote cast 1");
}

#[test]
fn one_units_orders_among_many_store_little() {
    let mut server = fifty_against_fifty();
    for unit in 1..=50 {
        let orders = ["attack morwenna 1"; 8].join("; ");
        server.stores(6 * KB, &format!("/orders default {orders} as fighter {unit}"));
    }
    server.assert_loads_cold();
}

#[test]
fn what_changes_every_unit_of_the_largest_table_is_bounded() {
    let mut server = largest_table(20).with(&["/damage unit 1 1 direct"]);
    let before = server.table("gm")["units"].clone();
    server.stores(MOST, "/initiative");
    // Each round ends one effect of every unit's, and counts the others down.
    for round in [2, 3] {
        server.stores(MOST, "/next");
        server.wait(0);
        assert_eq!(server.table("gm")["round"], round);
    }
    server.stores(MOST, "/fight end");
    server.stores(MOST, "/fight retry");
    server.stores(MOST, "/fight start opposed");
    server.stores(MOST, "/undo 6");
    server.assert_loads_cold();
    assert_eq!(server.table("gm")["units"], before);
}

#[test]
fn a_definition_is_stored_once_and_no_later_pack_changes_it() {
    let mut server = Server::with_long_ids();
    server.import("laden", "destiny", &laden_unit("u", "adds_damage = 1"));
    server = server.with(&["/fight start destiny"]);
    server.stores(MOST / 2, "/add u x98");
    server.stores(8 * KB, "/add u health=7");
    let status = |server: &mut Server| {
        let outcome = server.say("/status #1");
        (server.text(&outcome), server.table("gm")["units"][0].clone())
    };
    let before = status(&mut server);
    server.import("laden", "destiny", &laden_unit("u", "name = 'Other'\nadds_damage = 9"));
    server = server.with(&["/add u"]);
    assert_eq!(status(&mut server), before);
    server.assert_loads_cold();
}

#[test]
fn more_definitions_than_one_command_can_store_are_refused() {
    let mut server = Server::with_long_ids();
    let tags = ["p", "q", "r", "s", "t", "u"];
    for tag in tags {
        server.import(tag, "destiny", &laden_unit(tag, "adds_damage = 1"));
    }
    let troops = tags.map(|tag| format!("{{unit = '{tag}'}}")).join(",");
    server.import("all", "destiny", &format!("[scenarios.horde]\nunits = [{troops}]"));
    server.refuses("/fight start horde", "160 KB");
    server.stores(MOST, "/fight start destiny");
    for tag in tags {
        server.stores(MOST, &format!("/add {tag}"));
    }
}

#[test]
fn parts_that_nothing_names_do_not_pile_up() {
    let mut server = Server::with_long_ids().with(&["/fight start titan", "/add stompa x9"]);
    let mut most = 0;
    for hull in 1..=400 {
        server = server.with(&[&format!("/set stompa 1 max_hull={hull}")]);
        if hull % 3 == 0 {
            server = server.with(&["/undo"]);
        }
        most = most.max(server.count_keys("/part/"));
    }
    // Each of the 50 images has two of its own.
    assert!((100..200).contains(&most), "{most}");
    for _ in 0..5 {
        server.assert_loads_cold();
        server = server.with(&["/undo 9"]);
    }
}

#[test]
fn a_sheet_is_saved_without_rewriting_the_others() {
    let mut server = Server::with_long_ids().with(&["/fight start destiny"]);
    for sheet in 0..25 {
        let weapons = (0..40).map(|it| format!("[gear.s{sheet}g{it}]\nbrawn = {it}\n"));
        let unit = format!("[units.s{sheet}]\ngear = [{}]", ids(&format!("s{sheet}g"), 0..40));
        server.import("kit", "destiny", &weapons.chain([unit]).collect::<String>());
        server = server.with(&[&format!("/add s{sheet} side=players")]);
        server.stores(24 * KB, &format!("/sheet save s{sheet}"));
    }
    server.assert_loads_cold();
    for sheet in 0..25 {
        server.stores(16 * KB, &format!("/sheet delete s{sheet}"));
    }
    assert_eq!(server.count_keys("/sheets/"), 0);
}

#[test]
fn saved_rolls_are_bounded() {
    let mut server = Server::with_long_ids();
    let line = |number: usize| format!("/macro set roll_{number} 1d6[{}]", "🎲".repeat(900));
    for number in 0..36 {
        server.stores(MOST, &line(number));
    }
    server.refuses(&line(36), "128 KB");
}
