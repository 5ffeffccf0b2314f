//! The tracker and the tally, which are edited in place.

use serde_json::json;

use super::commands::FIGHT;
use super::scene::{ANN, BOB, GM, Scene};
use super::stand_in::{Effect, Message, Reply};

fn tracker_showing(scene: &Scene, words: &str) -> Message {
    scene.find("the tracker", |it| it.is_pinned && it.text().contains(words))
}

#[test]
fn the_tracker_is_edited_in_place_across_a_kill_and_unpinned_at_the_end() {
    let mut scene = Scene::running();
    scene.play(&FIGHT);
    let first = tracker_showing(&scene, "500");

    for hull in 401..=420 {
        scene.discord.send(&GM.command(&format!("/set stompa hull={hull}")));
    }
    let edited = tracker_showing(&scene, "420");
    assert!(edited.id == first.id && edited.edits - first.edits < 10);
    assert!(edited.body["content"] == "" && edited.body["allowed_mentions"]["users"] == json!([]));

    scene.play(&[(GM, "/set stompa hull=333")]);
    scene.start();
    assert_eq!(tracker_showing(&scene, "333").id, first.id);

    scene.play(&[(GM, "/fight end")]);
    scene.wait("the unpinning", |world| !world.messages[&first.id].is_pinned);
}

#[test]
fn a_deleted_tracker_is_posted_anew() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    let first = tracker_showing(&scene, "500");
    scene.discord.world().messages.remove(&first.id);
    scene.play(&[(GM, "/set stompa hull=444")]);
    assert_ne!(tracker_showing(&scene, "444").id, first.id);
}

#[test]
fn a_tracker_that_may_not_be_pinned_works_all_the_same() {
    let scene = Scene::running();
    scene.discord.misbehave("/pins/", usize::MAX, Effect::Refuse(Reply::error(403, 50_013)));
    scene.play(&FIGHT);
    scene.wait("the pin", |world| world.calls.iter().any(|it| it.path.contains("/pins/")));
    scene.play(&[(GM, "/set stompa hull=444")]);
    scene.find("the edit", |it| it.edits > 0 && it.text().contains("444"));
    assert_eq!(scene.calls("/pins/").len(), 1);
    assert!(scene.saying("could not post").is_empty());
}

#[test]
fn a_tally_is_edited_where_it_was_posted() {
    let scene = Scene::running();
    scene.play(&[(GM, "/vote open north | south")]);
    let tally = scene.find("the tally", |it| it.button("south").is_some());
    let south = tally.button("south").unwrap();
    let ballots = [ANN, BOB].map(|voter| scene.discord.send(&voter.press(south)));
    assert!(ballots.iter().all(|ballot| scene.answer(*ballot).text().contains("south")));
    scene.find("the edit", |it| it.id == tally.id && it.text() != tally.text());
}
