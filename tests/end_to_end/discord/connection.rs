//! Starting, stopping, and a gateway that misbehaves.

use std::time::{Duration, Instant};

use serde_json::json;

use super::scene::{ANN, Scene};
use super::stand_in::{Effect, Reply};

#[test]
fn it_needs_no_intent_and_prints_an_invite_link() {
    let scene = Scene::running();
    let permissions: u64 = [10, 11, 14, 15, 16, 38, 51].iter().map(|bit| 1 << bit).sum();
    scene.wait_for_output(&format!(
        "client_id=1&scope=bot+applications.commands&permissions={permissions}\n"
    ));
    assert_eq!(scene.discord.world().gateway.identifies[0]["intents"], 0);
}

#[test]
fn a_missing_or_wrong_token_gets_one_sentence() {
    for (token, advice) in [("", "no bot token"), ("wrong-one", "Reset Token")] {
        let mut scene = Scene::new();
        scene.set("DISCORD_TOKEN", token);
        scene.set("VOLLEY_LOG", "warn");
        scene.spawn("serve");
        assert_eq!(scene.exit().code(), Some(1));
        let output = scene.output();
        assert!(output.contains(advice) && output.lines().count() == 1, "{output}");
        assert!(!output.contains("wrong-one"));
    }
}

#[test]
fn a_signal_stops_it_cleanly() {
    for signal in ["INT", "TERM"] {
        let mut scene = Scene::running();
        scene.say(ANN, "/roll 1d6");
        scene.signal(signal);
        assert!(scene.exit().success());
        assert!(scene.home.path("data/bot/clean-stop").exists());
    }
}

#[test]
fn it_starts_though_discord_is_failing_at_first() {
    let mut scene = Scene::new();
    scene.discord.misbehave("GET /gateway", 2, Effect::Refuse(Reply::error(503, 0)));
    scene.discord.misbehave("PUT /applications", 1, Effect::Refuse(Reply::rate_limited(0.1)));
    scene.start();
    assert_eq!(scene.calls("PUT /applications").len(), 2);
}

#[test]
fn a_dropped_gateway_is_resumed_and_replayed_events_run_once() {
    let scene = Scene::running();
    let before = ANN.command("/roll 1d6");
    scene.ask(&before);

    scene.discord.world().gateway.cut();
    scene.discord.send(&before);
    assert!(scene.say(ANN, "/roll 1d6").text().contains("#2"));
    assert_eq!(scene.calls("/callback").len(), 2);
    let gateway = &scene.discord.world().gateway;
    assert_eq!((gateway.identifies.len(), gateway.resumes), (1, 1));
}

#[test]
fn a_gateway_that_keeps_closing_is_tried_ever_more_slowly() {
    let scene = Scene::running();
    let started = Instant::now();
    scene.discord.world().gateway.turn_away = Some(4000);
    scene.discord.world().gateway.close(Some(4000));
    scene.wait("five attempts", |world| world.gateway.resumes >= 5);
    assert!(started.elapsed() > Duration::from_millis(1_500));
}

#[test]
fn a_fatal_close_code_ends_the_program_with_advice() {
    for (code, advice) in [
        (4004, "Reset Token"),
        (4012, "gateway version: upgrade"),
        (4013, "intents: upgrade"),
        (4014, "Message Content Intent"),
    ] {
        let mut scene = Scene::new();
        scene.discord.world().gateway.turn_away = Some(code);
        scene.spawn("serve");
        assert_eq!(scene.exit().code(), Some(1));
        assert!(scene.output().contains(advice), "{code}");
        assert_eq!(scene.discord.world().gateway.identifies.len(), 1);
    }
}

/// Left to itself, serenity spins after each of these until its next heartbeat.
#[test]
fn a_shard_that_is_closed_and_would_spin_gets_a_new_session() {
    let scenes = [Some(4003), None].map(|code| {
        let scene = Scene::running();
        scene.discord.world().gateway.close(code);
        scene
    });
    for scene in scenes {
        scene.wait("a new session", |world| world.gateway.identifies.len() == 2);
        assert!(!scene.say(ANN, "/roll 1d6").is_private);
        assert_eq!(scene.calls("PUT /applications").len(), 1);
    }
}

#[test]
fn it_takes_more_shards_when_discord_asks_and_otherwise_gives_up() {
    let (growing, mut stuck) = (Scene::running(), Scene::running());
    growing.discord.world().gateway.shards = 2;
    growing.discord.world().gateway.close(Some(4011));
    stuck.discord.world().gateway.close(Some(4011));

    growing.wait("two more shards", |world| world.gateway.identifies.len() == 3);
    let identifies = growing.discord.world().gateway.identifies.clone();
    let shards: Vec<_> = identifies.iter().map(|it| &it["shard"]).collect();
    assert_eq!(json!(shards), json!([[0, 1], [0, 2], [1, 2]]));
    assert_eq!(stuck.exit().code(), Some(1));
    assert!(stuck.output().contains("number of shards"));
}
