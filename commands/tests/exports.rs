//! Exports, and checking their dice.

use serde_json::{Value, json};
use volley_commands::{Input, verify};

use crate::table::Server;

type Forgery<'a> = &'a dyn Fn(&mut Value);

fn export(server: &mut Server, format: &str) -> String {
    let outcome = server.say(&format!("ann: /export {format}"));
    String::from_utf8(outcome.posts()[0].files()[0].bytes().to_vec()).unwrap()
}

fn campaign() -> Server {
    let mut server = Server::new(3).with(&[
        "/attack 2d20 gargant",
        "/amend attack turbolaser gargant +1",
        "/done",
        "/undo",
        "ann: /roll secret 3d6",
        "/roll 1d20 rolled 20",
        "/seed reveal",
    ]);
    let request =
        server.request("ann", Input::Line("/roll 4d6!".into())).with_event("1290000000000000001");
    server.run(&request);
    server.with(&["/seed reveal", "bob: /roll 1d8"])
}

#[test]
fn verify_recomputes_every_public_die_of_a_revealed_seed() {
    let mut server = campaign();
    let json = export(&mut server, "json");
    let document: Value = serde_json::from_str(&json).unwrap();
    let entries = document["entries"].as_array().unwrap();
    let fair = entries[..9]
        .iter()
        .flat_map(|it| it["dice"].as_array().unwrap())
        .filter(|it| it["origin"] == "seed");
    let report = verify(json.as_bytes()).unwrap();
    assert!(report.starts_with(&format!("{} dice recomputed", fair.count())), "{report}");
    assert!(
        report.contains("1 die not checked: rolled since")
            && report.contains("1 die not checked: entered")
    );
    assert_eq!(entries[4]["dice"], json!([]));
    assert_eq!(entries[7]["cause"], "1290000000000000001");
}

#[test]
fn the_hash_that_opens_a_table_is_that_of_the_seed_revealed() {
    let mut server = Server::new(3);
    let opening = server.say("/roll 1d6");
    let hash = server.text(&opening).rsplit(' ').next().unwrap().to_owned();
    assert!(
        verify(export(&mut server, "json").as_bytes())
            .unwrap_err()
            .to_string()
            .contains("/seed reveal")
    );
    server.say("/seed reveal");
    assert!(verify(export(&mut server, "json").as_bytes()).unwrap().ends_with(&hash));
}

#[test]
fn verify_catches_what_was_changed() {
    let document: Value = serde_json::from_str(&export(&mut campaign(), "json")).unwrap();
    let next_face = |die: &mut Value| die["face"] = json!(die["face"].as_u64().unwrap() % 20 + 1);
    let forgeries: [(Forgery<'_>, &str); 8] = [
        (&|it| it["entries"][0]["text"][4] = json!("Turbolaser [20]"), "were changed"),
        (&|it| it["entries"][0]["dice"][1]["origin"] = json!("called"), "does not fit"),
        (&|it| next_face(&mut it["entries"][0]["dice"][1]), "Entry #1: die 2 (a d20)"),
        (&|it| it["entries"][1]["dice"][0]["sides"] = json!(21), "never rolled"),
        (&|it| it["entries"][0]["dice"][1]["origin"] = json!("entered"), "does not fit"),
        (&|it| drop(it["entries"].as_array_mut().unwrap().remove(2)), "missing"),
        (&|it| it["seeds"][0]["seed"] = it["seeds"][1]["seed"].clone(), "does not have that hash"),
        (&|it| it["format"] = json!(2), "format 2"),
    ];
    for (forge, expected) in forgeries {
        let mut forged = document.clone();
        forge(&mut forged);
        let fault = verify(forged.to_string().as_bytes()).unwrap_err().to_string();
        assert!(fault.contains(expected), "{fault}");
    }
}

#[test]
fn verify_accounts_for_entered_and_called_dice_without_reading_the_words() {
    let mut server = Server::new(3).with(&[
        "/fight start titan",
        "/add warhound shared side=players",
        "/add gargant",
        "/roll 1d100 + 2dF rolled 00 -1 1",
        "/call 1d20 for attack turbolaser gargant",
        "ann: /roll 1d20",
        "/call 1d20 best of 3 for attack vulcan gargant",
        "/roll 1d20 rolled 7",
        "/vote close",
        "/roll 2d20 # entered as the call closes",
        "/seed reveal",
    ]);
    let document: Value = serde_json::from_str(&export(&mut server, "json")).unwrap();
    let report = verify(document.to_string().as_bytes()).unwrap();
    assert!(
        report.contains("4 dice not checked: entered") && report.contains("2 dice reused"),
        "{report}"
    );

    let forgeries: [Forgery<'_>; 4] = [
        &|it| it["entries"][9]["dice"][0]["origin"] = json!("entered"),
        &|it| it["entries"][9]["dice"][0]["origin"] = json!("called"),
        &|it| it["entries"][7]["dice"][0]["face"] = json!(20),
        &|it| it["entries"][8]["dice"][0] = json!({"sides": 100, "face": 99, "origin": "called"}),
    ];
    for forge in forgeries {
        let mut forged = document.clone();
        forge(&mut forged);
        let fault = verify(forged.to_string().as_bytes()).unwrap_err().to_string();
        assert!(fault.contains("does not fit"), "{fault}");
    }
}

#[test]
fn users_text_stays_text_in_markdown_and_bbcode() {
    let mut server = Server::new(1).with(&[
        "/fight start titan",
        "/add stompa as \"[/b][url=x]*_`<b>@all\"",
        "/roll 1d1 # a\u{1b}[2J",
    ]);
    let markdown = export(&mut server, "md");
    assert!(markdown.contains("**\\[/b\\]\\[url=x\\]\\*\\_\\`\\<b\\>@\u{200b}all**"), "{markdown}");
    assert!(markdown.contains("**\\#2** gm 2027-01-15 08:00 UTC"), "{markdown}");
    let bbcode = export(&mut server, "bbcode");
    assert!(!bbcode.contains("[url") && !bbcode.contains('\u{1b}') && !markdown.contains('\u{1b}'));
    assert_eq!(bbcode.matches("[b]").count(), bbcode.matches("[/b]").count());
}
