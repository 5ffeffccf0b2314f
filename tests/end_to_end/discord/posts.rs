//! Dice and votes in ordinary posts.

use serde_json::{Value, json};

use super::scene::{ANN, BOB, CHANNEL, GM, Scene};
use super::stand_in::Message;
use super::stand_in::events::Speaker;

/// A bot that sees posts, at a table that wants them rolled.
fn reading_posts() -> Scene {
    let mut scene = Scene::new();
    scene.set("VOLLEY_MESSAGE_CONTENT", "on");
    scene.start();
    scene.play(&[(GM, "/config inline=on")]);
    scene
}

fn send(scene: &Scene, event: &str, post: &Value) {
    scene.discord.world().gateway.dispatch(event, post);
}

fn reply_to(scene: &Scene, post: &Value) -> Message {
    scene.find("a reply", |it| it.body["message_reference"]["message_id"] == post["id"])
}

fn edited(post: &Value, content: &str) -> Value {
    let mut post = post.clone();
    post["content"] = json!(content);
    post
}

#[test]
fn the_message_command_rolls_a_post_once_with_no_intent() {
    let scene = Scene::running();
    let post = ANN.post("I swing [[1d1+4320]]");
    assert!(scene.ask(&ANN.roll_post(&post)).text().contains("4321"));
    assert!(scene.ask(&GM.roll_post(&edited(&post, "[[1d1+8764]]"))).is_private);
    assert!(scene.say(GM, "/config inline=on").text().contains("intent"));
}

#[test]
fn a_post_is_rolled_unasked_once_however_it_is_edited() {
    let scene = reading_posts();
    assert_eq!(
        scene.discord.world().gateway.identifies[0]["intents"],
        1 | 1 << 9 | 1 << 12 | 1 << 15
    );
    let post = ANN.post("I swing");
    send(&scene, "MESSAGE_CREATE", &post);
    send(&scene, "MESSAGE_UPDATE", &edited(&post, "I swing [[1d1+4320]]"));
    send(&scene, "MESSAGE_UPDATE", &edited(&post, "I swing [[1d1+8764]]"));
    assert!(reply_to(&scene, &post).text().contains("4321"));
    scene.flush();
    assert!(scene.saying("8765").is_empty());
}

#[test]
fn bots_webhooks_and_tables_that_did_not_ask_are_left_alone() {
    let scene = reading_posts();
    let mut posts = [ANN, ANN, Speaker { channel: 21, ..ANN }].map(|it| it.post("[[1d1+4320]]"));
    posts[0]["author"]["bot"] = json!(true);
    posts[1]["webhook_id"] = json!("3");
    posts.iter().for_each(|post| send(&scene, "MESSAGE_CREATE", post));
    scene.wait("the look at the channel", |world| {
        world.calls.iter().any(|it| it.path == "/channels/21")
    });
    scene.flush();
    assert!(scene.saying("4321").is_empty() && scene.calls("POST /channels/21").is_empty());
}

#[test]
fn a_post_in_a_new_thread_follows_its_parents_setting() {
    let scene = reading_posts();
    scene.discord.world().threads.insert(21, CHANNEL);
    let post = Speaker { channel: 21, ..ANN }.post("[[1d1+4320]]");
    send(&scene, "MESSAGE_CREATE", &post);
    assert_eq!(reply_to(&scene, &post).channel, 21);
}

#[test]
fn dice_that_cannot_be_rolled_get_a_reply_and_may_be_mended() {
    let scene = reading_posts();
    let post = ANN.post("[[1d0]]");
    send(&scene, "MESSAGE_CREATE", &post);
    assert_eq!(reply_to(&scene, &post).body["content"], "");
    send(&scene, "MESSAGE_UPDATE", &edited(&post, "[[1d1+4320]]"));
    scene.find("the roll", |it| it.text().contains("4321"));
}

#[test]
fn the_message_command_counts_a_post_as_its_authors_vote() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan"), (GM, "/vote open Forge | Pursue")]);
    let post = ANN.post("They are slow.\n[X] Pursue");
    assert!(scene.ask(&BOB.count_vote(&post)).is_private);
    assert!(scene.ask(&GM.count_vote(&post)).text().contains("Pursue"));
    assert!(scene.say(ANN, "/vote withdraw").text().contains("withdrawn"));
}

#[test]
fn a_vote_in_a_post_is_counted_unasked() {
    let scene = reading_posts();
    scene.play(&[(GM, "/vote open Forge | Pursue")]);
    let post = ANN.post("[X] Pursue");
    send(&scene, "MESSAGE_CREATE", &post);
    assert!(reply_to(&scene, &post).text().contains("Pursue"));
    assert!(scene.say(GM, "/vote close").text().contains("1 of 1 for choice 2"));
}
