//! A unit of a cast, under any order of changes and undos at two tables.
//!
//! Every change gives it a sum of gold that no other does. So its gold is right only if each change
//! that stands counts once, and none that was undone counts at all.

use volley_commands::{Input, Place};
use volley_dice::{Fair, Source};

use crate::table::Server;

const TABLES: [&str; 2] = ["north", "south"];
const RUNS: u8 = 30;
const STEPS: i64 = 70;

/// A change that can be undone.
#[derive(Clone, Copy)]
struct Change {
    /// What it added to the unit's gold.
    gain: i64,
    /// What an amendment of it takes back.
    amendable: i64,
}

#[derive(Default)]
struct History {
    changes: Vec<Change>,
    undone: Vec<Change>,
}

fn at<'s>(server: &'s mut Server, table: &str) -> &'s mut Server {
    server.place = Place::new("server", table);
    server
}

fn start(seed: u8) -> Server {
    let mut server = Server::new(seed.into());
    for table in TABLES {
        at(&mut server, table);
        server = server.with(&["/fight start opposed", "/add ogre hp=9000"]);
        if table == TABLES[0] {
            server = server.with(&["ann: /join as Ida gold=0"]);
        }
        server = server.with(&["/config campaign=Fens"]);
    }
    server
}

/// The gold of each Ida that a table has.
fn gold(server: &mut Server, table: &str) -> Vec<i64> {
    let units = at(server, table).table("gm")["units"].as_array().unwrap().clone();
    let idas = units.iter().filter(|unit| unit["name"].as_str().unwrap().starts_with("Ida"));
    idas.map(|unit| unit["stats"]["gold"].as_i64().unwrap()).collect()
}

#[test]
fn a_cast_unit_is_never_doubled_or_set_back() {
    let (mut undos, mut conflicts) = (0, 0);
    for seed in 0..RUNS {
        let (mut server, mut dice) = (start(seed), Fair::new(&[seed; 32], "cast"));
        let (mut histories, mut played) = (<[History; 2]>::default(), Vec::new());
        for step in 0..STEPS {
            let (side, sum) = (dice.die(2).unwrap() as usize - 1, 1_000 + step * step);
            let (line, gain) = match dice.die(16).unwrap() {
                1..=3 => (format!("/give Ida {sum} gold"), sum),
                4 => (format!("/amend give Ida {sum} gold"), sum),
                5 => (format!("/add Ida gold+={sum}"), sum),
                6 => ("/add Ida".into(), 0),
                7 => ("/remove Ida".into(), 0),
                8 => ("/damage ogre 1".into(), 0),
                9 => ("/initiative".into(), 0),
                10 => ("/fight end".into(), 0),
                11..=13 => ("/undo".into(), 0),
                14 => ("/undo 3".into(), 0),
                _ => ("/undo redo".into(), 0),
            };
            played.push(format!("{}: {line}", TABLES[side]));
            let before = server.store.clone();
            let outcome = at(&mut server, TABLES[side]).say(&line);
            let History { changes, undone } = &mut histories[side];
            if outcome.is_refusal() || before == server.store {
                let text = server.text(&outcome);
                assert!(!text.contains("could not read"), "{text}\n{played:#?}");
                conflicts +=
                    usize::from(text.contains(&format!("changed in #{}", TABLES[1 - side])));
                played.push(format!("  ({text})"));
            } else if line == "/undo redo" {
                changes.append(undone);
            } else if line.starts_with("/undo") {
                *undone = changes.split_off(changes.len() - if line == "/undo" { 1 } else { 3 });
                undos += 1;
            } else {
                let back = changes.last().filter(|_| line.starts_with("/amend"));
                let back = back.map_or(0, |change| change.amendable);
                changes.push(Change { gain: gain - back, amendable: gain });
                undone.clear();
            }

            let due: i64 = histories.iter().flat_map(|it| &it.changes).map(|it| it.gain).sum();
            for table in TABLES {
                let found = gold(&mut server, table);
                assert!(found.is_empty() || found == [due], "{found:?}, not {due}: {played:#?}");
            }
            let fighting = TABLES.map(|table| {
                !gold(&mut server, table).is_empty() && server.table("gm")["round"] != 0
            });
            assert_ne!(fighting, [true, true], "{played:#?}");
            let [cast, sheet] = ["/status cast", "/status Ida"].map(|line| {
                let outcome = server.say(line);
                server.text(&outcome)
            });
            assert_eq!(cast.matches("Ida").count(), 1, "{cast}\n{played:#?}");
            assert!(sheet.contains(&format!("gold {due}")), "{sheet}\n{played:#?}");
        }
        server.assert_loads_cold();
    }
    assert!(undos > 100 && conflicts > 20, "{undos} undos, {conflicts} conflicts");
}

#[test]
fn an_undo_that_is_refused_gives_the_name_of_the_channel_in_its_way() {
    let set_up = ["/fight start opposed", "/config campaign=Ash"];
    let mut server = Server::new(1).with(&set_up).with(&["ann: /join as Ida", "/damage Ida 2"]);
    let first = std::mem::replace(&mut server.place, Place::new("server", "77"));
    server = server.with(&set_up).with(&["/add Ida"]);
    let request = server.request("gm", Input::Line("/damage Ida 3".into()));
    server.run(&request.with_channel_name("crypt"));
    server.place = first;
    let refusal = server.say("/undo");
    assert!(refusal.is_refusal() && server.text(&refusal).contains("(crypt)"));
}
