//! Commands that open a form when they are given nothing.

use serde_json::Value;

use super::scene::{ANN, GM, Scene};

fn open(scene: &Scene, line: &str) -> Value {
    let id = scene.discord.send(&GM.command(line));
    let response = scene.discord.wait(|world| world.exchanges.get(&id)?.response.clone()).unwrap();
    assert_eq!(response["type"], 9, "{line}");
    response["data"].clone()
}

#[test]
fn every_form_is_within_the_limits() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan")]);
    for command in volley_commands::commands().iter().filter(|it| it.has_form()) {
        open(&scene, &format!("/{}", command.name()));
    }
}

#[test]
fn the_boxes_of_a_form_are_one_file_even_after_a_restart() {
    let mut scene = Scene::running();
    let form = open(&scene, "/pack import");
    scene.start();
    let answer = scene.ask(&GM.submit(&form, &["name = 'pasted'", "system = 'titan'"]));
    assert!(answer.is_private && answer.text().contains("pasted (titan)"), "{}", answer.text());
}

#[test]
fn a_pasted_stat_block_can_be_fought() {
    let scene = Scene::running();
    let form = open(&scene, "/pack import");
    let answer = scene.ask(&GM.submit(&form, &["Mud Crab\nTiny beast\nAC 11\nHP 37"]));
    assert!(answer.text().contains("mud-crab (fifth)"), "{}", answer.text());
    assert!(
        scene.play(&[(GM, "/fight start fifth"), (GM, "/add mud crab")]).text().contains("37/37")
    );
}

#[test]
fn a_member_who_may_not_use_a_command_gets_no_form_and_cannot_submit_one() {
    let scene = Scene::running();
    let form = open(&scene, "/pack import");
    for event in [ANN.command("/pack import"), ANN.submit(&form, &["name = 'x'"])] {
        assert!(scene.ask(&event).text().contains("Manage Server"));
    }
}
