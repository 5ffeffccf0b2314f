//! Autocomplete, for every command and system: what it offers works, and means what it says.

use volley_commands::{Input, Member, MemberId, Request, commands};
use volley_dice::{Fair, Source};

use crate::table::{REFEREE, Server};

/// Each system, with its hero and a foe.
const SYSTEMS: [(&str, &str, &str); 5] = [
    ("titan", "", "stompa"),
    ("opposed", "", "goblin"),
    ("destiny", "abilities=heal,haste items=potion", "vorrakai"),
    ("powerquest", "", "Brute chp=30"),
    ("drakensang", "", "orc"),
];

/// Texts that work for some command, or nearly do.
const TYPED: [&str; 14] = [
    "foe",
    "fo",
    "ada",
    "1",
    "secret 1d20+5",
    "2d",
    "attack",
    "attack foe",
    "default",
    "foe hp=",
    "12h",
    "@a",
    "x y z",
    "#6",
];

fn fight(&(system, hero, foe): &(&str, &str, &str)) -> Server {
    Server::new(1).with(&[
        &format!("/fight start {system}"),
        &format!("ann: /join as Ada {hero}"),
        &format!("/add {foe} as Foe hp=90"),
        "/initiative",
        "/damage ada 1",
        "/damage ada 1 direct",
        "ann: /macro set sneak 3d6",
        "ann: /sheet save",
    ])
}

fn texts(server: &mut Server, line: &str) -> Vec<String> {
    server.complete(line).iter().map(|it| it.text().to_owned()).collect()
}

/// What a line says and stores, if it is accepted. The log alone keeps how it was spelt.
fn effect(server: &Server, line: &str) -> Option<(String, serde_json::Value)> {
    let mut copy = server.clone().hasty();
    let outcome = copy.say(line);
    (!outcome.is_refusal()).then(|| (copy.text(&outcome), copy.table("gm")))
}

fn holds_for_every_command(mut server: Server, seed: u8) {
    let mut dice = Fair::new(&[seed; 32], "completion");
    let mut below = |count: usize| dice.die(count as u32).unwrap() as usize - 1;
    let mut offers = 0;
    for command in commands().iter().filter(|it| it.option().is_some() && !it.takes_file()) {
        for who in ["gm", "ann", "bob"] {
            let mut typed = String::new();
            // From nothing, on through what is offered, and then to a text of its own.
            for step in 0..4 {
                let line = |text: &str| format!("{who}: /{} {text}", command.name());
                let offered = server.complete(&line(&typed));
                assert!(offered.iter().all(|it| it.label() == it.text()), "{offered:?}");
                let offered: Vec<&str> = offered.iter().map(|it| it.text()).collect();
                let context = format!("{} offers {offered:?}", line(&typed));
                if step == 1 {
                    assert_eq!(texts(&mut server, &line(&format!("{typed} "))), offered);
                }
                // Odds are slow to work out in full.
                let sample = if command.name() == "odds" { 1 } else { 2 };
                for _ in 0..offered.len().min(sample) {
                    let text = offered[below(offered.len())];
                    assert!(effect(&server, &line(text)).is_some(), "{context}: {text} is refused");
                    offers += 1;
                }
                if !typed.is_empty()
                    && offered.first() != Some(&typed.as_str())
                    && let Some(meant) = effect(&server, &line(&typed))
                {
                    let top = offered.first().and_then(|top| effect(&server, &line(top)));
                    assert_eq!(top, Some(meant), "{context}");
                }
                typed = match offered.get(below(offered.len().max(1))).filter(|_| step < 2) {
                    Some(text) if step == 0 => (*text).to_owned(),
                    Some(text) => text.chars().take(1 + below(text.len())).collect(),
                    None => TYPED[below(TYPED.len())].to_owned(),
                };
                typed = typed.trim().to_owned();
            }
        }
    }
    assert!(offers > 75, "only {offers} were offered");
}

#[test]
fn all_that_is_offered_in_a_fight_is_accepted() {
    for (system, seed) in SYSTEMS.iter().zip(1..) {
        let vote: &[&str] = if seed % 2 == 0 { &["/vote open left | ram x2"] } else { &[] };
        holds_for_every_command(fight(system).with(vote), seed);
    }
}

#[test]
fn all_that_is_offered_outside_a_fight_is_accepted() {
    holds_for_every_command(Server::new(1), 8);
    holds_for_every_command(fight(&SYSTEMS[2]).with(&["/damage foe 999 direct"]), 9);
}

#[test]
fn a_whole_word_is_offered_first_and_then_with_the_next() {
    let mut server = fight(&SYSTEMS[0]);
    for (line, next) in [
        ("/add stompa", "stompa x2"),
        ("/add stompa x2", "stompa x2 hidden"),
        ("ann: /attack turbolaser", "turbolaser Foe"),
        ("ann: /attack turbolaser foe", "turbolaser foe done"),
        ("/roll 1d20", "1d20 adv"),
        ("/damage foe 2d6", "foe 2d6 direct"),
        ("/roll secret 1d20+5", "secret 1d20+5 adv"),
        ("/config enemies=auto", "enemies=auto deadline=24h"),
        ("ann: /orders attack vulcan foe", "attack vulcan foe; shields"),
        ("/vote open 12h shields", "12h shields | attack turbolaser Foe"),
        ("bob: /join warhound", "warhound as bob"),
    ] {
        let offered = texts(&mut server, line);
        assert!(line.ends_with(&format!(" {}", offered[0])), "{line}: {offered:?}");
        assert!(offered.iter().any(|text| text == next), "{line}: {offered:?}");
    }
}

#[test]
fn a_text_that_is_not_yet_a_line_is_carried_on_until_it_is() {
    let mut server = fight(&SYSTEMS[0]);
    for (line, whole) in [
        ("/set fo", "Foe hull=90"),
        ("/damage fo", "Foe 1d6"),
        ("/effect foe", "foe stunned"),
        ("/odds attack", "attack turbolaser Foe"),
        ("ann: /orders default", "default attack turbolaser Foe"),
        ("ann: /orders if hull < 3", "if hull < 3: shields"),
        ("ann: /orders shields; att", "shields; attack vulcan Foe"),
        ("/vote open 2 days attack tur", "2 days attack turbolaser Foe"),
    ] {
        let offered = texts(&mut server, line);
        assert!(offered.iter().any(|text| text == whole), "{line}: {offered:?}");
    }
}

#[test]
fn orders_and_votes_are_offered_only_this_systems_actions() {
    for system in &SYSTEMS {
        let mut server = fight(system).with(&["/set ada shared"]);
        for line in ["/orders ", "/vote open 12h", "/orders s", "/vote open s"] {
            let offered = texts(&mut server, line).join("\n");
            let is_for_foe = line.starts_with("/orders") && server.table("gm")["up"][0] == "Foe";
            assert!(line.ends_with('s') || offered.contains("attack "), "{line}: {offered}");
            assert!(
                is_for_foe || offered.contains("shields") == (system.0 == "titan"),
                "{offered}"
            );
            assert!(!offered.contains("support") || system.0 == "destiny", "{offered}");
        }
    }
}

#[test]
fn a_weapon_that_has_fired_is_still_offered_for_the_next_turn() {
    let mut server = fight(&SYSTEMS[0]).with(&["ann: /attack turbolaser"]);
    assert!(texts(&mut server, "ann: /attack tur").is_empty());
    assert!(
        texts(&mut server, "ann: /orders attack tur").contains(&"attack turbolaser Foe".into())
    );
}

#[test]
fn orders_are_offered_what_could_be_used_on_a_later_turn() {
    let mut server = fight(&SYSTEMS[4]).with(&["/heal ada 99", "/attack foe as ada rolled 20"]);
    let offered = texts(&mut server, "ann: /orders use");
    assert!(
        offered.contains(&"use potion".into()) && !offered.contains(&"use feint".into()),
        "{offered:?}"
    );
}

#[test]
fn each_offered_ballot_is_for_its_own_choice() {
    let choices = format!("2 | ram x2 | d6 rolled 4 | \"hide\", then run | {}", "far ".repeat(25));
    let mut server = fight(&SYSTEMS[0]).with(&[&format!("/vote open {choices}")]);
    let offered = texts(&mut server, "ann: /vote cast ");
    assert_eq!(offered.len(), 5);
    for (text, number) in offered.iter().zip(1..) {
        for command in ["ann: /vote cast", "/vote close"] {
            let by_number = effect(&server, &format!("{command} {number}"));
            assert!(
                by_number.is_some() && effect(&server, &format!("{command} {text}")) == by_number
            );
        }
    }
}

#[test]
fn on_discord_a_member_is_offered_by_a_name_that_means_only_them() {
    let mut server = Server::new(1);
    let request = |server: &Server, id: &str, name: &str, line: &str| {
        let member = Member::new(MemberId::new(id), name, id == "1");
        Request::new(server.place.clone(), member, server.now, [1; 32], Input::Line(line.into()))
    };
    for (id, name) in [("1", "gm"), ("2", "Ann Lee"), ("3", "Bo"), ("4", "bo")] {
        server.run(&request(&server, id, name, "/roll 1d6"));
    }
    let offered = REFEREE.complete(&request(&server, "1", "gm", "/gm add "), &server.store);
    let offered: Vec<&str> = offered.iter().map(|it| it.label()).collect();
    assert_eq!(offered, ["@gm", "@ann-lee", "<@3>", "<@4>"]);
    let added = server.run(&request(&server, "1", "gm", "/gm add @ann-lee"));
    assert!(server.text(&added).ends_with("GMs: @1, @2"));
}

#[test]
fn a_full_table_is_offered_a_full_list_with_every_weapon() {
    let mut server = fight(&SYSTEMS[0]).with(&["/add stompa x98"]);
    let offered = texts(&mut server, "ann: /attack ");
    assert!(offered.len() == 25 && offered.contains(&"pugio Foe".into()), "{offered:?}");
    assert_eq!(texts(&mut server, "ann: /attack vulcan stompa 98")[0], "vulcan stompa 98");
    assert_eq!(texts(&mut server, "/damage sto").len(), 25);
    assert!(texts(&mut server, "/add sto").is_empty());
}
