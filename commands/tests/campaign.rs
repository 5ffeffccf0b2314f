//! Three weeks of play-by-post, in which one of four players vanishes.

use std::collections::BTreeMap;

use crate::table::{Server, messages};

const HOUR: u64 = 3_600;

#[test]
fn a_fight_runs_for_three_weeks_though_a_player_vanishes() {
    let mut server = Server::new(5).with(&[
        "/fight start titan",
        "/config deadline=24h enemies=auto",
        "ann: /join as Ajax hull=500",
        "bob: /join as Brom hull=500",
        "cat: /join as Cato hull=500",
        "dan: /join as Dirk hull=500",
        "/add gargant hull=5000",
        "dan: /orders default attack vulcan",
        "/initiative",
    ]);
    let (mut told_dan, mut rounds) = (Vec::new(), Vec::new());
    for day in 1..=21 {
        // Nothing lasts from one day to the next but the store's bytes.
        let (store, now): (BTreeMap<String, Vec<u8>>, _) = (server.store.clone(), server.now);
        server = Server::new(day);
        (server.store, server.now) = (store, now);
        let mut outcomes = Vec::new();
        for who in ["ann", "bob", "cat", "dan"] {
            if who != "dan" || day <= 4 {
                outcomes.push(server.say(&format!("{who}: /attack 2d20 done")));
            }
            outcomes.extend(server.wait(6 * HOUR));
        }
        let pings_dan = |message: &&volley_commands::Message| {
            message.pings().iter().any(|it| it.as_str() == "dan")
        };
        told_dan.extend(
            outcomes.iter().flat_map(messages).filter(pings_dan).map(|it| (day, server.render(it))),
        );
        rounds.push(server.table("gm")["round"].as_u64().unwrap());
    }

    assert!(rounds.windows(3).all(|days| days[2] > days[0]) && rounds[20] >= 20, "{rounds:?}");
    let count = |words: &str| told_dan.iter().filter(|(_, text)| text.contains(words)).count();
    assert_eq!(count("marked away"), 1);
    assert!(count("Reminder") >= 2);
    assert!(
        told_dan.iter().all(|(day, _)| *day <= 7),
        "an absent player is left in peace: {told_dan:?}"
    );
    let log = server.say("dan: /log 1 dirk");
    let entry =
        server.text(&log).split_whitespace().find(|it| it.starts_with('#')).unwrap().to_owned();
    let pages = (1..=5).map(|page| server.say(&format!("dan: /log {entry} page {page}")));
    let pages: Vec<_> = pages.collect();
    assert!(pages.iter().map(|it| server.text(it)).collect::<String>().contains("Turbolaser"));
    server = server.with(&["dan: /away off", "/damage gargant 9999"]);
    assert_eq!(server.table("gm")["round"], 0);
}
