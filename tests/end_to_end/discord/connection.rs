//! Starting, stopping, and a gateway that misbehaves.

use std::time::{Duration, Instant};

use serde_json::json;

use super::scene::{ANN, Scene};
use super::stand_in::{Effect, Reply};

#[test]
fn it_needs_no_privileged_intent_and_prints_an_invite_link() {
    let scene = Scene::running();
    let permissions: u64 = [10, 11, 14, 15, 16, 38, 51].iter().map(|bit| 1 << bit).sum();
    scene.wait_for_output(&format!(
        "client_id=1&scope=bot+applications.commands&permissions={permissions}\n"
    ));
    assert_eq!(scene.discord.world().gateway.identifies[0]["intents"], 1);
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

#[test]
fn it_resumes_where_ready_said_and_identifies_at_the_first_address() {
    let mut scene = Scene::running();
    scene.say(ANN, "/roll 1d6");
    scene.discord.world().gateway.dismiss(7, &json!(null));
    scene.wait_for_output("connected to the gateway again");
    assert_eq!(scene.discord.world().gateway.acknowledged.last(), Some(&json!(2)));
    scene.discord.world().gateway.dismiss(9, &json!(false));
    scene.wait("a new session", |world| world.gateway.identifies.len() == 2);
    scene.say(ANN, "/roll 1d6");
    scene.discord.world().gateway.close(None);
    scene.say(ANN, "/roll 1d6");

    scene.signal("TERM");
    assert!(scene.exit().success());
    scene.wait("a close", |world| world.gateway.closes.contains(&1000));
    assert_eq!(scene.calls("PUT /applications").len(), 1);
    for cause in ["asked the bot to reconnect", "session is invalid", "closed without a code"] {
        assert!(scene.output().contains(cause), "{cause}");
    }
    let gateway = &scene.discord.world().gateway;
    assert_eq!(gateway.paths, ["/", "/resume", "/", "/resume"]);
    assert_eq!(gateway.closes, [4000, 4000, 1000]);
}

#[test]
fn a_session_that_has_ended_or_cannot_be_reached_is_replaced() {
    let ended = Scene::running();
    ended.discord.world().gateway.close(Some(4009));
    let mut moved = Scene::new();
    moved.discord.world().gateway.ready.insert("resume_gateway_url".into(), json!("nowhere"));
    moved.start();
    moved.discord.world().gateway.cut();
    for scene in [ended, moved] {
        scene.wait("a new session", |world| world.gateway.identifies.len() == 2);
        assert!(!scene.say(ANN, "/roll 1d6").is_private);
        assert_eq!(scene.discord.world().gateway.resumes, 0);
    }
}

#[test]
fn a_connection_that_stops_answering_heartbeats_is_replaced() {
    let mut scene = Scene::new();
    scene.discord.world().gateway.heartbeat_interval = Some(300);
    scene.start();
    scene.wait("heartbeats", |world| world.gateway.acknowledged.len() >= 3);
    scene.discord.world().gateway.ignores_heartbeats = true;
    scene.wait_for_output("did not answer a heartbeat");
    scene.wait("a resume", |world| world.gateway.resumes > 0);
}

#[test]
fn a_gateway_that_cannot_be_reached_is_logged_at_once_and_so_is_its_return() {
    let mut scene = Scene::new();
    // This stand-in's port is open, but it speaks no TLS.
    let url = scene.discord.world().url.replace("http", "wss");
    scene.discord.world().gateway.url = Some(url);
    scene.spawn("doctor");
    assert!(!scene.exit().success());
    assert!(scene.output().contains("FAIL  gateway: No command can arrive from wss://127.0.0.1"));

    scene.spawn("serve");
    scene.wait_for_output("could not reach the gateway");
    scene.discord.world().gateway.url = None;
    scene.wait_for_output("connected to the gateway again");
    assert!(!scene.say(ANN, "/roll 1d6").is_private);
}

#[test]
fn a_refused_registration_is_logged_with_discords_reasons_and_not_called_running() {
    let mut scene = Scene::new();
    let refusal = Reply::invalid("description", "Too long");
    scene.discord.misbehave("PUT /applications", usize::MAX, Effect::Refuse(refusal));
    scene.spawn("serve");
    scene.wait_for_output("did not take Volley's commands");
    let output = scene.output();
    assert!(output.contains("[0.description: Too long (INVALID)]"), "{output}");
    assert!(!output.contains("is running"), "{output}");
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
