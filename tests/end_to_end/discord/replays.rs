//! Interactions that reach the bot long after their senders gave up.

use serde_json::json;

use super::scene::{ANN, Scene};
use super::stand_in::events::aged;

const DEAD: &str = "/roll 1d1+4320";

/// Replays a dead command and a live one, on a clock that is `lag` seconds behind the host's.
#[track_caller]
fn only_the_live_one_runs(scene: &Scene, lag: i64) {
    scene.discord.world().gateway.dismiss(7, &json!(null));
    scene.discord.send(&aged(ANN.command(DEAD), lag + 120));
    scene.discord.send(&aged(ANN.command("/roll 1d1+8764"), lag));
    scene.find("the live result", |it| !it.is_private && it.text().contains("8765"));
    assert!(!scene.ask(&aged(ANN.command("/log"), lag)).text().contains("4321"));
    assert!(scene.saying("4321").is_empty());
}

#[test]
fn a_dead_command_in_a_replay_changes_nothing_whatever_the_clock_offset() {
    for offset in [0, 86_400, -86_400] {
        let mut scene = Scene::new();
        scene.set("VOLLEY_CLOCK_OFFSET", offset);
        scene.start();
        only_the_live_one_runs(&scene, 0);
        scene.wait_for_output("its sender saw fail");
    }
}

#[test]
fn a_dead_command_outside_a_replay_changes_nothing() {
    let scene = Scene::running();
    scene.discord.send(&aged(ANN.command(DEAD), 120));
    scene.wait_for_output("its sender saw fail");
    assert!(scene.say(ANN, "/roll 1d6").text().ends_with("#1"));
}

#[test]
fn a_host_whose_clock_is_ahead_drops_no_live_command() {
    for sends_dates in [true, false] {
        let mut scene = Scene::new();
        scene.discord.world().clock_lag = 3_600;
        scene.discord.world().sends_dates = sends_dates;
        scene.start();
        assert!(scene.ask(&aged(ANN.command("/roll 1d1+554"), 3_600)).text().contains("555"));
        only_the_live_one_runs(&scene, 3_600);
    }
}
