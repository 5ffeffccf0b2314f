//! What is asked for casually fits a phone's screen, and its buttons lead to all the rest.

use std::collections::BTreeSet;

use volley_commands::{Input, commands};

use crate::table::{Server, messages, repository};

/// A rough count, apart from the product's own: 30 rows of 44 letters are 700 px at the very least.
fn assert_fits(text: &str, line: &str) {
    let rows: usize = text.lines().map(|line| line.chars().count().div_ceil(44).max(1)).sum();
    assert!(rows <= 28, "{line} takes {rows} rows:\n{text}");
}

/// The text of a reply, and of all that its buttons for turning pages lead to.
fn read_all(server: &mut Server, who: &str, line: &str) -> String {
    let (mut text, mut seen) = (String::new(), BTreeSet::new());
    let mut inputs = vec![Input::Line(line.into())];
    while let Some(input) = inputs.pop() {
        let request = server.request(who, input);
        let outcome = server.run(&request);
        assert!(!outcome.is_refusal(), "{line}: {}", server.text(&outcome));
        assert_fits(&server.text(&outcome), line);
        text += &(server.text(&outcome) + "\n");
        for message in messages(&outcome) {
            assert_eq!(message.cards().count(), 1, "{line}");
            let turns = |label| ["More", "Older", "In full"].contains(&label);
            let buttons = message.buttons().iter().filter(|it| turns(it.label()));
            let new = buttons.filter(|it| seen.insert(it.id().to_owned()));
            inputs.extend(new.map(|it| Input::Button(it.id().into())));
        }
    }
    text
}

#[test]
fn every_help_and_every_systems_rules_fit() {
    let mut server = Server::new(1);
    for command in commands() {
        let group = command.name().split(' ').next().unwrap();
        assert!(read_all(&mut server, "ann", &format!("/help {group}")).contains(command.name()));
        assert!(read_all(&mut server, "ann", "/help all").contains(group));
    }
    for system in ["titan", "opposed", "destiny", "powerquest", "drakensang"] {
        let mut server = Server::new(1).with(&[&format!("/fight start {system}"), "/join"]);
        read_all(&mut server, "gm", "/help");
        let rules = read_all(&mut server, "ann", "/rules");
        assert!(rules.contains("Units: ") && rules.contains("Scenarios: "), "{rules}");
        let pack =
            std::fs::read_to_string(repository().join(format!("data/{system}.toml"))).unwrap();
        let paragraphs = pack.lines().skip_while(|it| *it != "rules = [").skip(1);
        for paragraph in paragraphs.take_while(|it| *it != "]") {
            assert!(
                rules.contains(paragraph.trim_matches([' ', '"', ','])),
                "{paragraph}\n{rules}"
            );
        }
        for topic in server.complete("/rules ") {
            read_all(&mut server, "ann", &format!("/rules {}", topic.text()));
        }
    }
}

#[test]
fn the_log_and_a_recap_lose_no_line() {
    let mut server =
        Server::new(1).with(&["/fight start opposed", "ann: /join", "/add goblin x60"]);
    for roll in 1..=24 {
        server = server.with(&[&format!("bob: /roll {}x 1d6 # try {roll}.", 1 + roll % 20)]);
    }
    for line in ["/log", "/log 50", "/recap"] {
        let text = read_all(&mut server, "ann", line);
        assert!((1..=24).all(|roll| text.contains(&format!("try {roll}."))), "{line}: {text}");
        assert!(text.contains("Goblin 60"), "{line}: {text}");
    }
}

#[test]
fn long_lists_are_in_pages() {
    let mut server = Server::new(1).with(&["/fight start titan", "ann: /join"]);
    for number in 1..=25 {
        server = server.with(&[
            &format!("ann: /macro set saved_{number}_ 1d6{}", "+1".repeat(number * 3)),
            &format!("/set #1 name=\"Titan {number} of the line\""),
            "ann: /sheet save",
            &format!("member{number}x: /roll 1d20+1d6"),
        ]);
    }
    for number in 1..=20 {
        let pack = format!(
            "name = 'the-pack-{number}-of-many'\nsystem = 'titan'\n[units.u{number}]\nlike = 'stompa'\n[weapons.w{number}]\ntitan = 1"
        );
        let request = server.request("gm", Input::Line("/pack import".into()));
        assert!(!server.run(&request.with_file("pack.toml", pack.into())).is_refusal());
    }
    for (line, name, count) in [
        ("/macro list", "saved_#_", 25),
        ("/sheet list", "Titan # of", 25),
        ("/luck", "member#x", 25),
        ("/pack list", "pack-#-of", 20),
    ] {
        let text = read_all(&mut server, "ann", line);
        let has = |number: i32| text.contains(&name.replace('#', &number.to_string()));
        assert!(text.contains("Page 2 of") && (1..=count).all(has), "{line}: {text}");
    }
}
