//! A marker goes into every kind of secret, and a player then tries every command to find it.

use volley_commands::{Input, Message, Outcome, commands};

use crate::table::{Server, messages};

const MARKERS: [&str; 2] = ["86753", "zyxqu"];

/// Each system, with a foe and its stats. The marker leaves room for sums to change the last digit.
const FOES: [(&str, &str); 6] = [
    ("barrow", "wight hp=867535 aim=-867535 guard=867535 hide=867535 wits=867535 dread=867535"),
    ("titan", "stompa hull=867535 shields=867535 dc=-867535 speed=867535"),
    (
        "opposed",
        "ogre hp=867535 attack=-867535 defence=867535 str=-867535 weapons=none natural=1d867535",
    ),
    ("destiny", "serpent health=867535 speed=-867535 armour=867535 brawn=867535"),
    (
        "powerquest",
        "bandit chp=867535 ward=867535 armour=867535 naf=867535 dodge=-867535 hit=867535 spd=867535",
    ),
    (
        "drakensang",
        "orc vitality=867535 armour=867535 swords=867535 dodge_rank=3 cleverness=867535",
    ),
];

const TEXTS: [&str; 22] = [
    "",
    "foe",
    "foe foe",
    "zyx",
    "z",
    "#3",
    "#4",
    "#5",
    "attack foe",
    "attack zyx",
    "toward foe",
    "toward zyx",
    "50",
    "@gm",
    "json",
    "md",
    "bbcode",
    "reveal #8",
    "if foe hp > 1: done",
    "default attack foe",
    "foe as foe",
    "as zyx",
];

fn table_with_secrets(system: &str, foe: &str) -> Server {
    let (template, stats) = foe.split_once(' ').unwrap();
    let import = ["/pack import barrow.toml"];
    Server::new(7).with(if system == "barrow" { &import } else { &[] }).with(&[
        &format!("/fight start {system}"),
        "ann: /join as Ada",
        "/set ada max_hp=9000 hp=9000",
        &format!("/add {template} as Foe hidden {stats}"),
        &format!("/add {template} as Zyxqu reserve pos=867535,0"),
        "/effect foe ward rounds=867535 max_hp=+0",
        "/damage zyxqu 1d867535-867535",
        "/roll secret 1d1+867534 zyxqu",
        "bob: /roll secret 867535+1d1",
        "bob: /macro set zyxqu 867535",
        "/effect foe leak damage=1d867535/1000000",
        "/initiative",
        "/set foe hp=867530",
        "/undo",
        "/config enemies=auto",
    ])
}

fn everything(server: &Server, shown: Vec<&Message>) -> String {
    let mut text = String::new();
    for message in shown {
        text += &server.render(message);
        text += &format!("{:?}", message.buttons());
        for file in message.files() {
            text += file.alt_text().unwrap_or(&String::from_utf8_lossy(file.bytes()));
        }
    }
    text
}

fn assert_clean(text: &str, typed: &str) {
    for marker in MARKERS {
        assert!(!text.to_lowercase().contains(marker), "`{typed}` leaks {marker}:\n{text}");
    }
}

fn public(outcome: &Outcome) -> Vec<&Message> {
    outcome.posts().iter().chain(outcome.boards()).collect()
}

#[test]
fn no_command_of_a_player_finds_a_secret() {
    for (system, foe) in FOES {
        let mut server = table_with_secrets(system, foe);
        // Two rounds of blows both ways, so that the log holds the hidden unit's sums.
        for line in ["/attack foe as ada", "/next", "/attack foe as ada", "/next"] {
            let outcome = server.say(line);
            assert_clean(&everything(&server, public(&outcome)), line);
        }
        assert!(server.table("gm").to_string().contains(MARKERS[0]));
        for command in commands() {
            for text in TEXTS.iter().take(if command.option().is_some() { TEXTS.len() } else { 1 })
            {
                let (line, mut copy) = (format!("ann: /{} {text}", command.name()), server.clone());
                assert_clean(
                    &format!("{:?}", copy.complete(&line)),
                    &format!("{system}: completing {line}"),
                );
                let outcome = copy.say(&line);
                let shown = messages(&outcome).chain(outcome.boards()).collect();
                assert_clean(
                    &(everything(&copy, shown) + &copy.table("ann").to_string()),
                    &format!("{system}: {line}"),
                );
                if copy.text(&outcome).starts_with("Only a GM can use") {
                    break;
                }
            }
        }
    }
}

#[test]
fn no_command_of_a_gm_posts_a_secret() {
    let lines = [
        "/status",
        "/status foe",
        "/status zyxqu",
        "/map",
        "/log",
        "/export",
        "/export json",
        "/recap",
        "/initiative",
        "/odds attack foe as ada",
        "/odds attack ada as foe",
        "/damage foe 5",
        "/heal foe 1",
        "/heal zyxqu 1",
        "/set foe max_hp=867539",
        "/set zyxqu hp=5",
        "/effect zyxqu slow",
        "/remove zyxqu",
        "/undo 9",
        "/undo #7",
        "/amend set foe hp=867531",
        "/attack ada as foe",
        "/attack zyxqu as ada",
        "/sheet save foe",
        "/fight end",
        "/vote open attack foe as ada | wait",
        "/orders attack ada as foe",
        "/check speed 9 as foe",
        "/check cleverness as foe",
        "/move 1,1 as foe",
        "/luck",
        "/damage foe 9999999 direct",
    ];
    for (system, foe) in FOES {
        let server = table_with_secrets(system, foe);
        for line in lines {
            let mut copy = server.clone();
            let outcome = copy.say(line);
            assert_clean(&everything(&copy, public(&outcome)), &format!("{system}: {line}"));
            // Discord shows everyone the line behind a public answer.
            if outcome.reply().is_none() {
                assert_clean(line, "a line that is answered in public");
            }
            let request = copy.request("ann", Input::Line("/log 50".into()));
            let log = copy.run(&request);
            assert_clean(
                &everything(&copy, messages(&log).collect()),
                &format!("{system}: the log after {line}"),
            );
        }
    }
}

/// All that a player gets from a line: its messages, their buttons and pings, and its completions.
fn all_that_ann_gets(server: &Server, line: &str) -> String {
    let (mut server, line) = (server.clone(), format!("ann: {line}"));
    let completions = server.complete(&line);
    let outcome = server.say(&line);
    format!("{:?} {:?} {:?} {completions:?}", outcome.reply(), outcome.posts(), outcome.boards())
}

#[test]
fn a_player_cannot_tell_whether_a_reserve_waits() {
    let tables: [&[&str]; 5] = [
        &["/fight start titan", "ann: /join as Ajax", "RESERVE"],
        &["/fight start titan", "RESERVE", "/fight end"],
        &["ann: /join as Ajax", "/gm claim", "/gm remove @ann", "RESERVE", "/gm remove me"],
        &["/fight start titan", "RESERVE", "/vote open Forge | Pursue"],
        &[
            "/fight start titan",
            "ann: /join as Ajax",
            "bob: /join",
            "/add gargant",
            "RESERVE",
            "/initiative",
        ],
    ];
    let lines = [
        "/attack",
        "/attack turbolaser stompa",
        "/odds attack",
        "/odds attack turbolaser stompa",
        "/help",
        "/status",
        "/vote cast attack",
        "/vote cast rest",
        "/orders attack",
        "/waiting",
    ];
    for table in tables {
        // Both twins use up an entry and a unit's id, whose numbers are no secret.
        let twin = |secret: [&str; 2]| {
            let lines = table.iter().flat_map(|line| match *line {
                "RESERVE" => secret.to_vec(),

                line => vec![line],
            });
            Server::new(1).with(&lines.collect::<Vec<&str>>())
        };
        for add in ["/add stompa as Zyx reserve", "/add warhound as Zyx reserve side=players"] {
            let (with, without) = (twin([add, "/damage zyx 1 direct"]), twin([add, "/remove zyx"]));
            for line in lines {
                assert_eq!(
                    all_that_ann_gets(&with, line),
                    all_that_ann_gets(&without, line),
                    "{line} after {table:?}"
                );
            }
        }
    }
}

#[test]
fn what_a_gm_does_with_a_reserve_reaches_neither_the_log_nor_the_tracker() {
    let mut server =
        Server::new(1).with(&["/fight start titan", "ann: /join", "/add gargant", "/initiative"]);
    assert!(server.say("/add stompa as Zyx reserve").boards().is_empty());
    server = server.with(&["/set zyx pos=9,9", "/move 0,0 as gargant"]);
    server.say("/move toward zyx as gargant");
    let log = server.say("ann: /log");
    assert!(!server.text(&log).to_lowercase().contains("zyx"), "{}", server.text(&log));
}
