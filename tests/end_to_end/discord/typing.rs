//! What Discord's client does to typed text: it trims it, submits labels, and drops pasted options.

use super::scene::{ANN, GM, Scene};
use super::stand_in::events::Speaker;

/// The label of each choice, which the client may submit in place of its value.
fn labels(scene: &Scene, speaker: Speaker, line: &str) -> Vec<String> {
    let typing = scene.discord.send(&speaker.typing(line.trim_end()));
    let response = scene.discord.wait(|world| world.exchanges[&typing].response.clone()).unwrap();
    let choices = response["data"]["choices"].as_array().unwrap().iter();
    choices.map(|choice| choice["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_submitted_label_means_what_its_value_does() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan"), (GM, "/vote open left | right")]);
    for label in labels(&scene, ANN, "/roll secret 1d20+5") {
        let answer = scene.say(ANN, &format!("/roll {label}"));
        assert!(answer.is_private && answer.button("Reveal").is_some(), "{label}");
    }
    let ballot = &labels(&scene, ANN, "/vote cast")[1];
    assert!(scene.say(ANN, &format!("/vote cast {ballot}")).text().contains("right"));
    assert_eq!(labels(&scene, ANN, "/vote cast").len(), 2, "{ballot} was written in");
}

#[test]
fn a_trimmed_text_is_offered_its_next_word() {
    let offered = labels(&Scene::running(), GM, "/add stompa ");
    assert_eq!(offered[..2], ["stompa", "stompa x2"]);
}

#[test]
fn an_undo_that_lost_its_text_can_be_taken_back() {
    let scene = Scene::running();
    let lines = ["/fight start opposed", "/add ogre hp=50", "/damage ogre 7", "/damage ogre 11"];
    scene.play(&lines.map(|line| (GM, line)));
    // Pasted as `/undo #3`.
    let undone = scene.say(GM, "/undo");
    assert!(undone.text().contains("#4") && undone.text().contains("43/50"), "{}", undone.text());
    let redo = undone.button("Redo").unwrap();
    assert!(scene.ask(&GM.press_on(&undone, redo)).text().contains("32/50"));
    assert!(scene.ask(&GM.press_on(&undone, redo)).is_private);
}
