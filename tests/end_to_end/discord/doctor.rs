//! `volley doctor`.

use std::fs;

use serde_json::json;

use super::scene::Scene;

/// Whether the doctor was content, and what it said.
fn examine(scene: &mut Scene) -> (bool, String) {
    let before = scene.output().len();
    scene.spawn("doctor");
    (scene.exit().success(), scene.output().split_off(before))
}

#[test]
fn commands_are_missing_then_registered_then_out_of_date() {
    let mut scene = Scene::new();
    let (is_well, report) = examine(&mut scene);
    assert!(!is_well && report.contains("FAIL  commands: None is registered"), "{report}");
    assert!(!scene.home.path("data").exists());

    scene.start();
    let (is_well, report) = examine(&mut scene);
    assert!(is_well && report.contains("is sound") && !report.contains("FAIL"), "{report}");

    scene.discord.world().commands.retain(|command| command["name"] != "roll");
    assert!(examine(&mut scene).1.contains("out of date: roll. Run `volley serve`"));
}

#[test]
fn an_intent_that_is_wanted_must_be_allowed() {
    let mut scene = Scene::new();
    scene.set("VOLLEY_MESSAGE_CONTENT", "on");
    assert!(examine(&mut scene).1.contains("FAIL  intents: Discord does not let this bot read"));
    scene.discord.world().application_flags = 1 << 19;
    assert!(examine(&mut scene).1.contains("ok    intents"));
}

#[test]
fn a_wrong_token_does_not_hide_an_unusable_folder() {
    let mut scene = Scene::new();
    let file = scene.home.path("file");
    fs::write(&file, "").unwrap();
    scene.set("VOLLEY_DATA", file.join("data").display());
    scene.set("DISCORD_TOKEN", "wrong-one");
    let (is_well, report) = examine(&mut scene);
    assert!(!is_well && report.contains("FAIL  token: Discord did not accept"), "{report}");
    assert!(report.contains("FAIL  data folder") && report.contains("Set VOLLEY_DATA"), "{report}");
}

#[test]
fn trying_the_gateway_spends_no_session() {
    let mut scene = Scene::new();
    assert!(examine(&mut scene).1.contains("ok    gateway"));
    assert!(scene.discord.world().gateway.identifies.is_empty());
}

#[test]
fn user_installs_that_are_off_leave_the_servers_and_a_way_to_turn_them_on() {
    let mut scene = Scene::new();
    scene.discord.world().refuses_user_installs = true;
    scene.start();
    scene.wait_for_output("tick User Install");
    assert!(scene.output().contains("Volley is running"));
    assert_eq!(scene.discord.world().commands[0]["integration_types"], json!([0]));
    let (is_well, report) = examine(&mut scene);
    assert!(is_well && report.contains("They are off. To let people"), "{report}");

    scene.discord.world().refuses_user_installs = false;
    assert!(examine(&mut scene).1.contains("begin at the next `volley serve`"));
    scene.start();
    scene.wait_for_output("client_id=1&integration_type=1");
    assert_eq!(scene.discord.world().commands[0]["integration_types"], json!([0, 1]));
    assert!(examine(&mut scene).1.contains("They are on"));
}
