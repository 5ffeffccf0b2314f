//! Quests, and play that never stalls: what a script of single lines cannot show.

use serde_json::{Value, json};
use volley_commands::{Input, Member, MemberId, Outcome, Write, has_member, verify};

use crate::script::Played;
use crate::table::{REFEREE, Server, messages, repository};

const DAY: u64 = 86_400;

const TITAN: &[&str] = &[
    "/fight start titan",
    "/add warhound as Ajax shared side=players pos=0,0",
    "/add stompa dc=10 shields=0 hull=50 pos=500,0",
    "/initiative",
];

impl Server {
    fn count_thread(&mut self, text: &str, posts: &str) -> Outcome {
        let request = self.request("gm", Input::Line(format!("/vote import {text}")));
        self.run(&request.with_file("thread.txt", posts.into()))
    }

    fn said(&mut self, line: &str) -> String {
        let outcome = self.say(line);
        self.text(&outcome)
    }

    fn exported(&mut self, line: &str) -> String {
        let outcome = self.say(line);
        let file = messages(&outcome).flat_map(|message| message.files()).next();
        String::from_utf8(file.expect(line).bytes().to_vec()).unwrap()
    }

    /// Changes the table's stored record or state, as JSON.
    fn rewrite(&mut self, name: &str, change: impl FnOnce(&mut Value)) {
        let (_, bytes) = self.store.iter_mut().find(|(key, _)| key.ends_with(name)).unwrap();
        let mut value: Value = serde_json::from_slice(bytes).unwrap();
        change(&mut value);
        let fields = value.as_object().unwrap().iter().filter(|(key, _)| *key != "format");
        let fields: Vec<String> = fields.map(|(key, it)| format!("\"{key}\":{it}")).collect();
        let format = value.get("format").map(|it| format!("\"format\":{it},")).unwrap_or_default();
        *bytes = format!("{{{format}{}}}", fields.join(",")).into_bytes();
    }
}

#[track_caller]
fn assert_says(text: &str, all: &[&str]) {
    all.iter().for_each(|words| assert!(text.contains(words), "no “{words}” in:\n{text}"));
}

#[test]
fn a_party_on_auto_fights_to_the_end_in_every_system_with_only_the_clock() {
    for (system, foe, places) in [
        ("titan", "tankbustas", ["pos=0,0", "pos=900,0"]),
        ("opposed", "goblin", ["pos=0,0", "pos=14,3"]),
        ("powerquest", "bandit", ["pos=0,0", "pos=14,3"]),
        ("drakensang", "orc", ["pos=0,0", "pos=14,3"]),
        ("destiny", "Imp speed 1 brawn 1 health 8", ["", ""]),
    ] {
        for seed in 1..=3 {
            let mut server = Server::new(seed).with(&[
                &format!("/fight start {system}"),
                "/config deadline=24h enemies=auto",
                &format!("ann: /join as Ada {}", places[0]),
                &format!("bob: /join as Bren {}", places[0]),
                &format!("/add {foe} x2 {}", places[1]),
                &format!("/add {foe} as Latecomer reserve round=3 {}", places[1]),
                "ann: /orders default auto",
                "bob: /orders default auto",
            ]);
            let (items, mut told) = (items_of(&mut server), server.said("/initiative"));
            for _ in 0..200 {
                if server.table("gm")["round"] == 0 {
                    break;
                }
                let outcomes = server.wait(DAY);
                told.extend(outcomes.iter().map(|outcome| server.text(outcome)));
                let resumed = server.say("/fight resume");
                told.extend((!resumed.is_refusal()).then(|| server.text(&resumed)));
            }
            let (table, case) = (server.table("gm"), format!("{system}, seed {seed}:\n{told}"));
            let is_beaten = |side: &str| {
                let units = table["units"].as_array().unwrap().iter();
                units.filter(|unit| unit["side"] == side).all(|unit| unit["out"] == true)
            };
            assert!(
                table["round"] == 0 && (is_beaten("enemies") || is_beaten("players")),
                "{case}"
            );
            assert!(!told.contains("illegal"), "{case}");
            assert!(is_beaten("players") || told.contains("Latecomer"), "{case}");
            assert_eq!(items_of(&mut server), items, "{case}");
        }
    }
}

fn items_of(server: &mut Server) -> Vec<Value> {
    let units = server.table("gm")["units"].as_array().unwrap().clone();
    let named =
        |name: &str| units.iter().find(|it| it["name"] == name).unwrap()["stats"]["items"].clone();
    vec![named("Ada"), named("Bren")]
}

#[test]
fn a_thread_counts_each_poster_once_by_their_last_vote() {
    let mut server = Server::new(1).with(TITAN).with(&["/vote open attack 2d20 stompa | done"]);
    let thread = "[X] done\n\
        Wren:\n[X] Plan Skirmish\n-[X] attack vulcan stompa\n\n\
        Old Tom:\n[QUOTE=\"Wren, post: 1\"]\nWren:\n[X] done\n[/QUOTE]\nMy vote:\n[B][X] Plan Skirmish[/B]\n\
        Sable:\n[X] Marrow\n\
        Marrow:\n[X] Plan Skirmish\n-[X] done\n\
        wren:\nOn second thoughts.\n[X] Plan Skirmish\n-[X] attack turbolaser stompa\n-[X] move away stompa\n\
        Old Tom:\nNo vote in this one.\n\
        Pike:\n[X] 1\n[X] 2\n\
        Tallybot:\n##### NetTally\n[X] done\n\
        Quill:\n[X] 1";
    for _ in 0..2 {
        let outcome = server.count_thread("", thread);
        assert_says(
            &server.text(&outcome),
            &[
                "5 posters counted",
                "3. Plan Skirmish: attack turbolaser Stompa; move away Stompa · 4 votes",
                "Pike is not counted",
                "before the first poster",
            ],
        );
    }
    assert_says(
        &server.said("ann: /vote tally"),
        &["Marrow, Old Tom, Sable (follows Marrow), Wren"],
    );
    server.assert_loads_cold();
    server = server.with(&["ann: /vote cast [X] old tom", "/vote close", "/roll rolled 10"]);
    assert_eq!(server.table("gm")["units"][1]["stats"]["hull"], 46);
}

#[test]
fn a_heading_inside_a_post_is_no_poster_and_a_changed_copy_of_a_plan_is_noted() {
    let mut server = Server::new(1).with(&["/vote open Where next? Forge | Pursue"]);
    let thread = "Wren:\nPros:\n- ore\n\nCons:\n- far\n[X] Plan Dig\n-[X] down\n\
                  Pike:\nI agree with\nWren:\n[X] Forge\nTom:\nOrders:\nFinal answer:\n[X] Plan Dig\n-[X] up";
    let outcome = server.count_thread("", thread);
    assert_says(
        &server.text(&outcome),
        &["posters: Wren, Pike, Tom", "down · 2", "Forge · 1", "Tom gave Plan Dig other steps"],
    );
}

#[test]
fn twenty_plans_fit_beside_the_gms_choices_and_those_left_out_are_named() {
    let mut server = Server::new(1).with(&["/vote open Where next? Forge | Pursue"]);
    let thread: String =
        (1..=30).map(|it| format!("P{it}:\n[X] Plan N{it}\n-[X] s{it}\n")).collect();
    let outcome = server.count_thread("", &thread);
    assert_says(&server.text(&outcome), &["28 posters counted", "P29, P30 are not counted"]);
}

#[test]
fn a_thread_is_shared_out_among_the_open_votes() {
    let votes = ["/vote open Where next? Forge | Pursue", "/vote open approval Name? Kael | Voss"];
    let mut server = Server::new(1).with(&votes);
    let thread = "Wren:\n[X] Pursue\n[X] Kael\n[X][Name] Ishtar\nPike:\n[X] Forge\nPike:\n[X] Voss\n\
                  Sable:\n[X] Wren\nTom:\n[X] 1";
    let mut named = server.clone();
    let outcome = server.count_thread("", thread);
    assert_says(
        &server.text(&outcome),
        &["Pursue · 2", "Forge · 1", "Ishtar · 2", "Voss · 1", "Tom is not counted"],
    );
    let outcome = named.count_thread("#1", thread);
    assert_says(&named.text(&outcome), &["Pursue · 2", "Forge · 2"]);
    assert_says(&named.said("/vote tally #2"), &["Kael · 0"]);
}

#[test]
fn an_import_that_counts_nothing_is_refused_and_a_poster_has_no_rights_of_the_gms() {
    let mut server = Server::new(1).with(TITAN).with(&["/config trust=off"]);
    assert!(server.count_thread("", "Tom:\n[X] done").is_refusal());
    server = server.with(&["/vote open"]);
    let crowd: String = (0..1_001).map(|number| format!("P{number}:\n[X] 1\n")).collect();
    for (thread, why) in [
        ("[X] done", "no vote in that"),
        ("Tom:\n[X] attack vulcan stompa +50", "trust=off"),
        (&crowd, "1,000 posters"),
        (&"x".repeat(300_000), "256 KiB"),
    ] {
        let outcome = server.count_thread("", thread);
        assert!(outcome.is_refusal());
        assert_says(&server.text(&outcome), &[why]);
    }
}

#[test]
fn a_post_that_is_counted_on_request_is_its_authors_vote() {
    let mut server = Server::new(1).with(&["/vote open ale | mead"]);
    let mut count = |presser: &str, text: &str| {
        let author = Member::new(MemberId::new("77"), "Wren", false);
        let request = server.request(presser, Input::Vote { text: text.into(), author });
        server.run(&request).is_refusal()
    };
    let refusals = [("bob", "[X] ale"), ("gm", "> [X] ale"), ("gm", "Hm.\n[X] mead")];
    assert_eq!(refusals.map(|(who, text)| count(who, text)), [true, true, false]);
    assert_says(&server.said("/vote tally"), &["2. mead · 1 vote\nWren"]);
}

#[test]
fn five_hundred_voters_and_twenty_plans_stay_small() {
    let mut server = Server::new(1).with(TITAN).with(&["/vote open attack 2d20 stompa"]);
    for voter in 0..500 {
        let text = match voter {
            0..19 => {
                format!("Plan P{voter}x: attack vulcan stompa; move away stompa {}", voter + 1)
            }
            _ if voter % 2 == 0 => format!("Plan P{}x", voter % 19),
            _ => format!("@v{}", voter - 1),
        };
        let request =
            server.request(&format!("v{voter}"), Input::Line(format!("/vote cast {text}")));
        let mut outcome = REFEREE.run(&request, &server.store);
        assert!(!outcome.is_refusal(), "{}", server.text(&outcome));
        let writes = outcome.take_writes();
        let size = |write: &Write| if let Write::Put(_, value) = write { value.len() } else { 0 };
        assert!(writes.iter().map(size).sum::<usize>() < 16 << 10);
        writes.into_iter().for_each(|write| write.apply(&mut server.store));
        let board = &outcome.boards()[0];
        assert!(board.lines().len() <= 22 && board.buttons().len() <= 23);
        assert!(voter < 19 || server.render(board).len() < 700);
    }
    let mut full = server.clone();
    let mut write_in =
        |number| full.say(&format!("late{number}: /vote cast Plan L{number}x: done"));
    (21..=30).for_each(|number| assert!(write_in(number).boards()[0].buttons().len() <= 25));
    assert!(write_in(31).is_refusal());
    let pages: String =
        (1..=30).map(|page| server.said(&format!("/vote tally page {page}"))).collect();
    assert!((0..500).all(|voter| pages.contains(&format!("v{voter}"))));
    let closed = server.said("/vote close 2");
    assert_eq!(closed.matches(" vote").count(), 20, "{closed}");
}

#[test]
fn a_vote_that_was_stored_as_the_tables_only_one_keeps_its_time() {
    let mut server = Server::new(1).with(TITAN);
    server = server.with(&["/vote open 12h attack turbolaser stompa | done", "ann: /vote cast 1"]);
    server.rewrite("/record", |record| {
        let clock = record["clock"].as_object_mut().unwrap();
        let closes = clock.remove("closings").unwrap()[0][1].clone();
        clock.insert("vote".into(), closes);
    });
    server.rewrite("/state", |state| assert_eq!(state["ballots"], json!({"here": [["ann", 0]]})));
    server.wait(DAY / 4);
    server = server.with(&["/vote open 24h ale | mead"]);
    let closed = server.wait(DAY / 4);
    assert_says(&server.text(&closed[0]), &["1 of 1 for choice 1", "A call for 1d20"]);
    assert_says(&server.said("/vote tally"), &["Closes in 18h"]);
}

#[test]
fn an_erasure_reaches_ballots_followers_posters_and_bookmarks() {
    let mut server = Server::new(1).with(TITAN).with(&[
        "/config inline=on",
        "/vote open ale | mead",
        "/vote open Shall Zebediah lead? yes | no",
        "zebediah: /vote cast #6 Plan Zebediah Rush: done # Zebediah waits",
        "zebediah: [X] yes",
        "ann: /vote cast #6 @zebediah",
        "bob: [X] zebediah",
        "zebediah: /vote withdraw #7",
        "zebediah: /export",
    ]);
    assert!(!server.count_thread("#6", "Zebediah:\n[X] ale\nTom:\n[X] Zebediah").is_refusal());
    let member = MemberId::new("zebediah");
    let mut writes = REFEREE.erase_member("server", &member, server.now, &server.store).unwrap();
    while !writes.is_empty() {
        writes.into_iter().for_each(|write| write.apply(&mut server.store));
        writes = REFEREE.continue_erasure("server", &server.store).unwrap();
    }
    for (key, value) in &server.store {
        let text = format!("{key} {}", String::from_utf8_lossy(value));
        assert!(!text.to_lowercase().contains("zebediah"), "{text}");
    }
    assert!(!has_member(&server.store, "server", &member).unwrap());
    assert_says(&server.said("/vote tally #6"), &["ale · 2 votes", "waits · 2 votes\nann, bob"]);
}

#[test]
fn a_story_has_no_commands_or_housekeeping_and_a_part_of_a_log_still_verifies() {
    let mut server = Server::new(1).with(TITAN).with(&[
        "/config call=first",
        "/vote open attack turbolaser stompa; attack vulcan stompa | [b]flee[/b]",
        "ann: /vote cast 1",
        "/vote close",
        "ann: /roll",
        "/damage stompa 1d1",
        "/undo",
        "/seed reveal",
    ]);
    let story = server.exported("/export bbcode story");
    assert_says(
        &story,
        &["A fight starts", "1 of 1 for choice 1", "[\u{200b}b]flee", "Turbolaser"],
    );
    for words in ["/vote", "/join", "#", "Settings", "undone", "Seed", "Template", "UTC", "GM"] {
        assert!(!story.contains(words), "“{words}” in:\n{story}");
    }
    for line in ["/export json", "/export json from #9"] {
        assert_says(&verify(server.exported(line).as_bytes()).unwrap(), &["all match"]);
    }
}

#[test]
fn the_dice_of_a_call_that_the_clock_closed_verify() {
    let call =
        ["/config deadline=24h", "/call 2d20 best of 3 for attack 2d20 stompa", "ann: /roll"];
    let mut server = Server::new(1).with(TITAN).with(&call);
    server.wait(DAY);
    let export = server.with(&["/seed reveal"]).exported("/export json");
    assert!(export.contains("\"called\""), "{export}");
    assert_says(&verify(export.as_bytes()).unwrap(), &["all match"]);
}

#[test]
fn the_manuals_update_is_what_its_transcript_exports() {
    let page = std::fs::read_to_string(repository().join("docs/quests.md")).unwrap();
    let (transcript, rest) = page.split_once("```bbcode\n").unwrap();
    let inputs: Vec<&str> = transcript.lines().filter_map(|it| it.strip_prefix("> ")).collect();
    let ((export, inputs), mut server) = (inputs.split_last().unwrap(), Server::new(1));
    for input in inputs {
        Played::new(&mut server, input).unwrap();
    }
    assert_eq!(rest.split_once("```").unwrap().0, server.exported(export));
}
