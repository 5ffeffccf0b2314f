//! Discord describes each option with an example, and each example is a line that works.

use volley_commands::{Input, commands};

use crate::table::Server;

const TITAN: &[&str] = &["/fight start titan", "/join warhound", "/add stompa", "/initiative"];
const DESTINY: &[&str] = &[
    "/fight start destiny",
    "/join as Tam abilities=heal items=potion",
    "ann: /join",
    "/add vorrakai",
    "/initiative",
    "/set Tam health=5",
];
const OPPOSED: &[&str] = &["/fight start opposed", "/join", "/add goblin"];

/// A table at which someone might want the command.
fn table_for(command: &str) -> Server {
    let (fight, then): (&[&str], &[&str]) = match command {
        "join" | "fight start" => (&[], &[]),
        "support" | "use" | "check" => (DESTINY, &[]),
        "loot" => (DESTINY, &["/damage vorrakai 99"]),
        "react" => (
            DESTINY,
            &[
                "/give Tam might-of-stone",
                "ann: /support",
                "/set Tam health=30",
                "/attack rolled 1 1 6 6 1",
            ],
        ),
        "do" => (
            &["/fight start fifth", "/join wizard", "/add goblin x2"],
            &["/initiative rolled 20 1 1"],
        ),
        "initiative" => (OPPOSED, &[]),
        "enemies" => (TITAN, &["/done"]),
        "next" => (TITAN, &["/effect stompa burning damage=1d4", "/done"]),
        "shields" => (TITAN, &["/damage warhound 1"]),
        "rest" => (TITAN, &["/fight end"]),
        "amend" => (TITAN, &["/attack turbolaser stompa"]),
        "vote withdraw" => (TITAN, &["/vote open left | right", "/vote cast 1"]),
        name if name.starts_with("vote ") && name != "vote open" => {
            (TITAN, &["/vote open left | right"])
        }
        "sheet delete" => (&[], &["/join warhound as Tankred", "/sheet save"]),
        "macro delete" => (&[], &["/macro set sneak 3d6"]),
        "gm remove" => (TITAN, &["/gm add @ann"]),
        _ => (TITAN, &[]),
    };
    let mut server = Server::new(1).hasty().with(fight).with(then);
    if command == "pack remove" {
        let request = server.request("gm", Input::Line("/pack import".into()));
        let pack = "name = 'my-pack'\nsystem = 'titan'\n[units.mauler]\nlike = 'stompa'";
        server.run(&request.with_file("pack.toml", pack.into()));
    }
    server
}

#[test]
fn each_option_is_described_by_an_example_that_works() {
    let mut faults = Vec::new();
    for command in commands() {
        let (name, Some(option)) = (command.name(), command.option()) else { continue };
        let hint = option.hint();
        let Some((words, example)) = hint.split_once(", such as: ") else {
            faults.push(format!("/{name} has no example: {hint}"));
            continue;
        };
        let is_grammar = hint.contains(['[', ']', '…'])
            || words.split(' ').any(|word| word.len() > 2 && word == word.to_uppercase());
        if is_grammar || hint.chars().count() > 100 {
            faults.push(format!("/{name} is not described in a few plain words: {hint}"));
        }
        let mut server = table_for(name);
        let request = server.request("gm", Input::Line(format!("/{name} {example}")));
        let outcome = match name {
            "vote import" => server.run(&request.with_file("thread.txt", "Tom:\n[X] left".into())),
            "pack import" => server.run(&request.with_file("foes.csv", "name,hp\nRat,3".into())),
            _ => server.run(&request),
        };
        if outcome.is_refusal() {
            faults.push(format!("/{name} {example}: {}", server.text(&outcome)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_example_in_the_help_works_at_its_table() {
    let mut shown = 0;
    for (system, foe) in [
        ("titan", "stompa"),
        ("destiny", "serpent"),
        ("opposed", "ogre"),
        ("drakensang", "orc"),
        ("powerquest", "bandit"),
    ] {
        let lines = [&format!("/fight start {system}"), "/join", &format!("/add {foe}")];
        let mut server = Server::new(1).with(&lines);
        for command in commands() {
            let help = server.say(&format!("/help {}", command.name()));
            for example in
                server.text(&help).lines().filter_map(|it| it.strip_prefix("For example: "))
            {
                server.clone().hasty().with(&[example]);
                shown += 1;
            }
        }
    }
    assert!(shown > 100, "{shown}");
}

#[test]
fn a_line_break_parts_orders_and_rolls() {
    let mut server = Server::new(1).with(TITAN);
    let outcome = server.say("/orders shields\nattack 2d20");
    assert!(server.text(&outcome).contains("shields; attack 2d20"));
    assert_eq!(server.say("/roll 2d1\n3d1").totals(), Some(&[2, 3][..]));
}
