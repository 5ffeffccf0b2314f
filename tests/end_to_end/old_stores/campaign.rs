//! A campaign that release 0.1.0 left in mid-round: each kind of record must still do its job.
//!
//! `script.play`, beside the backup, shows how each table came to be as it is.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{fixtures, restored};
use crate::program::{Home, Terminal, stat, text};

pub fn fixture(name: &str) -> PathBuf {
    fixtures().join("format-1-campaign").join(name)
}

struct Campaign {
    terminal: Terminal,
    home: Home,
}

impl Campaign {
    fn at(channel: &str) -> Self {
        let home = restored(&fixture("store.volley"));
        let mut campaign = Self { terminal: home.terminal(), home };
        campaign.play(&format!("channel {channel}"));
        campaign
    }

    #[track_caller]
    fn play(&mut self, line: &str) -> Value {
        let answer = self.terminal.send(line);
        assert_eq!(answer["ok"], true, "{line}: {answer}");
        answer
    }

    #[track_caller]
    fn refuses(&mut self, line: &str) {
        let answer = self.terminal.send(line);
        assert_eq!(answer["ok"], false, "{line}: {answer}");
    }

    #[track_caller]
    fn stat(&mut self, unit: &str, name: &str) -> Value {
        stat(&self.play("/status"), unit, name)
    }

    /// What a line adds to a unit's number.
    #[track_caller]
    fn change(&mut self, line: &str, unit: &str, name: &str) -> i64 {
        let before = self.stat(unit, name).as_i64().unwrap();
        self.play(line);
        self.stat(unit, name).as_i64().unwrap() - before
    }

    /// The name of the file that a line saves.
    #[track_caller]
    fn save(&mut self, line: &str) -> String {
        self.play(line)["files"][0].as_str().unwrap().into()
    }
}

fn names(answer: &Value) -> Vec<&str> {
    let units = answer["table"]["units"].as_array().unwrap();
    units.iter().map(|unit| unit["name"].as_str().unwrap()).collect()
}

#[test]
fn a_titan_is_still_in_mid_turn() {
    let mut campaign = Campaign::at("titan");
    assert_eq!(campaign.play("/status")["table"]["up"], json!(["Vigil", "Ember"]));
    campaign.refuses("ann: /attack turbolaser gargant");
    campaign.refuses("ann: /shields");
    // It has gone 100 of its 300 metres.
    campaign.refuses("ann: /move 301,0");
    campaign.play("ann: /move 300,0");
    // The Gargant has two shields left for these three points.
    assert_eq!(campaign.change("/attack vulcan gargant as Vigil rolled 14", "Gargant", "hull"), -1);

    // Ember's orders skip the line whose guard fails, and end its turn.
    campaign.play("/next");
    assert_eq!(campaign.play("/next")["table"]["up"], json!(["Vigil"]));
    assert!(text(&campaign.play("/log 1")).contains("Turbolaser"));
    campaign.refuses("ann: /shields");
    campaign.play("/next");
    campaign.play("/next");
    assert_eq!(campaign.change("/shields as Vigil rolled 12", "Vigil", "shields"), 1);
}

#[test]
fn secrets_are_still_kept() {
    let mut campaign = Campaign::at("titan");
    assert_eq!(campaign.stat("Stompa", "hull"), 47);
    assert_eq!(campaign.stat("Lurkers", "hull"), 31);
    assert!(text(&campaign.play("/log #13")).contains("617"));

    let seen = campaign.play("ann: /log 20");
    assert_eq!(names(&seen), ["Vigil", "Ember", "Gargant", "Stompa"]);
    assert_eq!(stat(&seen, "Stompa", "hull"), Value::Null);
    for secret in ["Lurkers", "47/47", "[617]", "ambush", "hull < 5"] {
        assert!(!text(&seen).contains(secret), "{secret}: {seen}");
    }
    assert!(text(&campaign.play("bob: /orders")).contains("hull < 5"));
    let revealed = campaign.play("/roll reveal #13");
    assert!(text(&revealed).contains("617"), "{revealed}");
    assert!(names(&campaign.play("/set lurkers reserve=no")).contains(&"Lurkers"));
}

#[test]
fn old_entries_can_be_undone_and_amended() {
    let mut campaign = Campaign::at("titan");
    assert_eq!(campaign.change("/undo #7", "Vigil", "shields"), 3);

    campaign.play("channel drakensang");
    assert_eq!(campaign.change("/undo", "Nahema", "astral"), 4);
    assert_eq!(campaign.change("/undo", "Ghazrak", "vitality"), 5);
    assert_eq!(campaign.play("/undo")["table"]["round"], 0);

    // The same 5 to hit and the same six 3s of damage, against a ward, armour and natural armour.
    campaign.play("channel powerquest");
    campaign.play("/undo");
    assert_eq!(campaign.change("/amend attack fireball ozrandel", "Ozrandel", "chp"), -9);
    assert_eq!(campaign.stat("Skarrix", "chp"), 150);
}

#[test]
fn a_seed_that_was_in_use_verifies_old_and_new_entries() {
    let mut campaign = Campaign::at("titan");
    campaign.play("/attack vulcan gargant as Vigil rolled 14");
    campaign.play("/amend attack vulcan stompa");
    campaign.play("bob: /attack turbolaser gargant");
    campaign.play("/seed reveal");
    let export = campaign.save("ann: /export json");
    let ended = campaign.home.run(&["verify", &export]);
    assert!(ended.is_success, "{ended:?}");
}

#[test]
fn effects_items_house_rules_and_the_bench_last() {
    let mut campaign = Campaign::at("opposed");
    let table = campaign.play("/status")["table"].take();
    assert_eq!(table["up"], json!(["Eeler", "Hexer"]));
    assert_eq!(table["units"][2]["position"], json!([12.0, 3.0]));
    assert_eq!(campaign.stat("Wren", "str"), 5);
    assert_eq!(campaign.stat("Eeler", "defence"), -1);

    // The pack's house rule cancels a clash.
    assert_eq!(campaign.change("/attack wand wren as Hexer rolled 20 20", "Wren", "hp"), 0);
    assert_eq!(campaign.change("/next", "Eeler", "hp"), -2);
    for _ in 0..2 {
        assert_eq!(campaign.change("/use tonic as Wren rolled 4", "Wren", "hp"), 5);
        assert_eq!(campaign.change("/next", "Eeler", "hp"), -2);
    }
    campaign.refuses("/use tonic as Wren");
    assert_eq!(campaign.stat("Eeler", "defence"), 1);

    campaign.play("/fight end");
    assert_eq!(stat(&campaign.play("/fight start titan"), "Benched", "hull"), 33);
    campaign.play("cat: /sheet save");
}

#[test]
fn packs_settings_macros_and_sheets_last() {
    let mut campaign = Campaign::at("table");
    assert_eq!(campaign.play("ann: /roll swing")["totals"], json!([7]));
    let source = campaign.save("/pack export marsh");
    assert_eq!(fs::read(campaign.home.path(&source)).ok(), fs::read(fixture("marsh.toml")).ok());

    // The table's own house rule overrides the pack's.
    assert_eq!(campaign.play("/fight start")["table"]["system"], "opposed");
    for line in ["ann: /join as Ada", "/add eeler", "/initiative rolled 1 20"] {
        campaign.play(line);
    }
    assert_eq!(campaign.change("/attack gaff ada as Eeler rolled 20 20 1 2", "Ada", "hp"), -8);

    campaign.play("channel titan");
    assert_eq!(campaign.play("bob: /roll barrage")["totals"], json!([11]));

    // The sheet has its rune, and its memory of the monster that it beat.
    for line in ["channel elsewhere", "/fight start destiny", "ann: /join Tam"] {
        campaign.play(line);
    }
    assert_eq!(campaign.stat("Tam", "brawn"), 3);
    campaign.play("/add vorrakai health=1");
    campaign.play("/attack as Tam rolled 6 6 1 1 6");
    campaign.refuses("ann: /loot cindermaul");
}

#[test]
fn a_finished_fight_owes_its_reward_and_can_be_retried() {
    let mut campaign = Campaign::at("hoard");
    assert_eq!(campaign.change("ann: /loot cindermaul", "Hugo", "brawn"), 3);
    campaign.refuses("ann: /loot ashmantle");
    assert_eq!(campaign.change("/fight retry", "Vorrakai", "health"), 40);
    campaign.play("/attack as Hugo using bullroot rolled 1 1 6 6 1");
    campaign.refuses("ann: /use bullroot");

    // Its options came back with it: a defeat names the entry, and no one recovers.
    assert!(text(&campaign.play("/damage hugo 99 direct")).contains("58"));
    assert_eq!(campaign.stat("Hugo", "health"), 0);
}

#[test]
fn a_team_is_still_in_mid_round() {
    let mut campaign = Campaign::at("destiny");
    assert_eq!(campaign.play("/status")["table"]["up"], json!(["Una"]));

    // Tam's declared charm rerolls a die. The foe turns on Tam, who hurt it, and not on Una's
    // armour: 2 +4 brawn, and 2 of venom. It bleeds for 1 itself.
    let round = campaign.play("/support as Una rolled 1 1 6 6 2 2");
    let health = ["Tam", "Una", "Vorrakai"].map(|unit| stat(&round, unit, "health"));
    assert_eq!(health, [78, 90, 60]);

    for spent in ["haste", "piercing", "charm"] {
        campaign.refuses(&format!("ann: /attack using {spent}"));
    }
    assert_eq!(campaign.change("ann: /use waterskin", "Tam", "health"), 4);
    assert_eq!(campaign.change("/give tam stiletto off", "Tam", "brawn"), -2);

    let victory = campaign.play("/damage vorrakai 99 direct");
    assert_eq!(stat(&victory, "Tam", "health"), 82);
    campaign.refuses("ann: /loot cindermaul");
    campaign.play("bob: /loot cindermaul");
}

#[test]
fn a_burning_foe_burns_and_default_orders_run() {
    let mut campaign = Campaign::at("powerquest");
    // The enemies play themselves, and the round ends.
    assert!((-4..=-1).contains(&campaign.change("bob: /done", "Skarrix", "chp")));
    assert_eq!(campaign.play("/status")["table"]["up"], json!(["Isa"]));
    let away = campaign.play("ann: /away 3 days");
    assert_eq!(away["table"]["up"], json!(["Doran"]));
    assert!(text(&away).contains("Frostbite"), "{away}");
}

#[test]
fn a_spent_defence_stays_spent() {
    let mut campaign = Campaign::at("drakensang");
    assert_eq!(campaign.stat("Gerion", "endurance"), 17);
    assert_eq!(campaign.stat("Nahema", "astral"), 17);
    assert_eq!(campaign.stat("Ghazrak", "pa"), 9);
    // A second die of 1 would parry. As damage, it is 1 +5 +1 strength -3 armour.
    let attack = "/attack ghazrak as Angrax rolled 5 1";
    assert_eq!(campaign.change(attack, "Ghazrak", "vitality"), -4);
}

#[test]
fn a_vote_has_its_ballots_and_a_call_its_answer() {
    let mut campaign = Campaign::at("vote");
    // Parley has bob and three from outside. With him changing sides, it ties with the attack.
    campaign.play("bob: /vote cast 1");
    campaign.play("dan: /vote cast 1");
    campaign.play("/vote close");
    assert_eq!(campaign.play("/roll 2d20 rolled 20 20")["table"]["up"], json!(["Crew"]));
    assert!(text(&campaign.play("/vote close 3")).contains("run for the hills"));

    // The best of each die is 20 and 11, for 9 damage and 2.
    campaign.play("channel call");
    assert_eq!(campaign.change("/roll 2d20 rolled 1 11", "Stompa", "hull"), -11);
}

#[test]
fn clocks_and_permissions_last() {
    let mut campaign = Campaign::at("paused");
    campaign.refuses("ann: /attack +2");
    assert!(text(&campaign.play("ann: I wait [[1d1+4320]]")).contains("4321"));

    // The running deadline has passed after this, whatever the date is now.
    assert_eq!(campaign.play("wait 100000h")["table"]["round"], 1);
    campaign.play("/fight resume");
    assert_eq!(campaign.play("wait 5h")["table"]["round"], 1);
    assert_eq!(campaign.play("wait 2h")["table"]["round"], 2);

    assert_eq!(campaign.play("channel deadline")["table"]["up"], json!(["Stompa"]));
    campaign.refuses("cat: /next");
    campaign.play("dan: /next");
}
