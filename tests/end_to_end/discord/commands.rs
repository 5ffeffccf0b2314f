//! Commands, buttons and autocompletion, while Discord behaves.

use std::time::Duration;

use serde_json::{Value, json};
use volley_commands::{MAX_FILE, MAX_LINE};

use super::scene::{ANN, BOB, GM, Scene};
use super::stand_in::events::{ADMINISTRATOR, Speaker};
use super::stand_in::{Effect, Reply};

/// A fight in which Ann's Warhound is up.
pub const FIGHT: [(Speaker, &str); 4] = [
    (GM, "/fight start titan"),
    (ANN, "/join warhound"),
    (GM, "/add stompa hull=500"),
    (GM, "/initiative"),
];

#[test]
fn every_command_is_registered_for_servers_and_direct_messages() {
    let scene = Scene::running();
    let registered = json!(scene.discord.world().commands);
    let named = |list: &Value, name: &str| {
        list.as_array().unwrap().iter().find(|it| it["name"] == name).expect(name).clone()
    };
    for command in volley_commands::commands() {
        let mut words = command.name().split(' ');
        let top = named(&registered, words.next().unwrap());
        assert_eq!(top["contexts"], json!([0, 1, 2]));
        let options = words.fold(top, |it, word| named(&it["options"], word))["options"].take();
        if let Some(text) = command.option() {
            assert_eq!(options[0]["name"], text.name());
            assert!(options[0]["autocomplete"] == true && options[0]["max_length"] == MAX_LINE);
        }
        let takes_file = options.as_array().unwrap().iter().any(|it| it["type"] == 11);
        assert_eq!(takes_file, command.takes_file());
    }
    assert_eq!(named(&registered, "Roll this post")["type"], 3);
    assert_eq!(named(&registered, "Count this vote")["type"], 3);
}

#[test]
fn one_command_starts_a_fight_that_outlives_a_kill_along_with_its_buttons() {
    let mut scene = Scene::running();
    let attack = scene.play(&[(ANN, "/attack turbolaser stompa")]);
    assert!(attack.text().contains("Stompa"));

    scene.start();
    assert!(scene.say(BOB, "/status").text().contains("Stompa"));
    assert!(!scene.ask(&ANN.press(attack.button("End turn").unwrap())).is_private);
}

#[test]
fn a_refusal_is_private_and_has_a_colour_of_its_own() {
    let scene = Scene::running();
    let lines = ["/roll 1d6+", "/roll 1d6+9 dc 2", "/roll 1d6 dc 9"];
    let answers = lines.map(|line| scene.say(ANN, line));
    assert_eq!(answers.each_ref().map(|it| it.is_private), [true, false, false]);
    let [refusal, success, failure] = answers.map(|it| it.body["embeds"][0]["color"].clone());
    assert!(refusal != success && success != failure && failure != refusal);
}

#[test]
fn only_whoever_comes_up_is_pinged() {
    let scene = Scene::running();
    let begun = scene.play(&FIGHT);
    assert_eq!(begun.body["content"], "<@8> your turn, **Warhound** · 10/10 hull");
    assert_eq!(begun.body["allowed_mentions"]["users"], json!(["8"]));

    let roll = scene.say(BOB, "/roll 1d20 # @everyone <@8> **loud**");
    assert!(roll.body["content"] == "" && roll.body["allowed_mentions"]["users"] == json!([]));
    assert!(roll.body["embeds"].to_string().contains(r"\\*\\*loud\\*\\*"), "{}", roll.body);
}

#[test]
fn a_secret_is_answered_privately_and_its_public_part_is_posted_apart() {
    let scene = Scene::running();
    let answer = scene.say(ANN, "/roll secret 1d1+4320");
    assert!(answer.is_private && answer.text().contains("4321"));
    let post = scene.find("the public part", |it| !it.is_private);
    assert!(post.interaction.is_none() && !post.text().contains("432"));
}

#[test]
fn a_long_result_goes_on_in_further_messages() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan")]);
    let first = scene.say(GM, "/add stompa x90 as Z_y_x_w_v_u_t_s_r_q");
    assert!(first.text().contains("Z_y") && !first.text().contains("r_q 90"));
    scene.find("the last page", |it| it.id > first.id && it.text().contains("r_q 90"));
}

#[test]
fn autocomplete_offers_what_is_legal() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    let typing = scene.discord.send(&ANN.typing("/attack tur"));
    let response = scene.discord.wait(|world| world.exchanges[&typing].response.clone()).unwrap();
    assert!(response["data"]["choices"][0]["value"].as_str().unwrap().starts_with("turbolaser"));
}

#[test]
fn commands_run_in_their_order_of_arrival() {
    let scene = Scene::running();
    for number in 1..=60 {
        scene.discord.send(&ANN.command(&format!("/roll 1d6 # roll {number} of 60")));
    }
    for number in 1..=60 {
        let result = scene.find("a result", |it| it.text().contains(&format!("roll {number} of")));
        assert!(result.text().ends_with(&format!("#{number}")));
    }
}

#[test]
fn a_repeated_event_is_answered_once_even_across_a_restart() {
    let mut scene = Scene::running();
    let roll = ANN.command("/roll 1d1000");
    for event in [&roll, &ANN.command("/help"), &ANN.command("/roll 1d")] {
        scene.discord.send(event);
        scene.ask(event);
        scene.discord.send(event);
    }
    scene.start();
    scene.discord.send(&roll);
    assert!(scene.say(ANN, "/roll 1d6").text().ends_with("#2"));
    assert_eq!(scene.calls("/callback").len(), 4);
}

#[test]
fn of_two_who_press_one_button_at_once_the_second_finds_it_stale() {
    let scene = Scene::running();
    let begun = scene.play(&FIGHT);
    let done = begun.button("End turn").unwrap();
    let presses = [ANN, GM].map(|speaker| scene.discord.send(&speaker.press(done)));
    assert_eq!(presses.map(|press| scene.answer(press).is_private), [false, true]);

    // Ann is up again, but the button was for the round before.
    scene.play(&[(GM, "/next")]);
    assert!(scene.ask(&ANN.press(done)).is_private);
    scene.play(&[(ANN, "/done")]);
}

#[test]
fn threads_and_direct_messages_are_tables_and_only_threads_inherit() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan"), (GM, "/gm add <@8>")]);
    let below = |speaker, channel, channel_type| Speaker {
        channel,
        channel_type,
        parent: Some(GM.channel),
        ..speaker
    };
    assert!(scene.say(below(ANN, 21, 11), "/roll 1d6").text().ends_with("#1"));
    assert!(scene.say(below(BOB, 21, 11), "/fight start titan").is_private);
    scene.play(&[
        (below(ANN, 21, 11), "/fight start titan"),
        (below(BOB, 22, 0), "/fight start titan"),
    ]);

    let direct = Speaker { server: None, channel: 23, channel_type: 1, ..BOB };
    assert!(scene.play(&[(direct, "/config system=opposed")]).text().ends_with("#1"));
}

#[test]
fn an_administrator_counts_as_a_manager() {
    let scene = Scene::running();
    scene.play(&[(GM, "/fight start titan")]);
    assert!(scene.say(BOB, "/gm claim").is_private);
    scene.play(&[(Speaker { permissions: ADMINISTRATOR, ..BOB }, "/gm claim")]);
}

#[test]
fn a_flood_is_refused_past_its_burst_and_costs_others_nothing() {
    let scene = Scene::running();
    let sent: Vec<_> = (0..200).map(|_| scene.discord.send(&ANN.command("/roll 1d6"))).collect();
    assert!(scene.say(Speaker { channel: 21, ..BOB }, "/roll 1d6").text().ends_with("#1"));
    let is_refused = |id: &u64| scene.response(*id).text().contains("too many commands");
    assert!(!sent[..120].iter().any(is_refused));
    assert!(sent[120..].iter().any(is_refused));
}

#[test]
fn an_interaction_that_cannot_be_read_is_still_answered() {
    let scene = Scene::running();
    let mut event = ANN.command("/roll 1d6");
    event["member"]["user"]["id"] = json!("0");
    let answer = scene.ask(&event);
    assert!(answer.is_private && answer.text().contains("could not read"));
}

#[test]
fn a_picture_is_uploaded_with_its_alt_text() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    let map = scene.say(ANN, "/map");
    let (name, bytes) = &map.files[0];
    assert!(bytes.starts_with(b"\x89PNG"));
    assert_eq!(map.body["embeds"][0]["image"]["url"], format!("attachment://{name}"));
    assert!(map.body["attachments"][0]["description"].as_str().unwrap().contains("Stompa"));
}

#[test]
fn a_file_that_is_gone_or_too_large_is_refused() {
    let scene = Scene::running();
    let url = format!("{}/attachments/pack.toml", scene.discord.world().url);
    scene.discord.misbehave("GET /attachments", 1, Effect::Refuse(Reply::error(404, 0)));
    assert!(scene.ask(&GM.import(&url)).text().contains("could not fetch that file"));

    scene.discord.world().files.insert("/attachments/pack.toml".into(), vec![b' '; 10 * MAX_FILE]);
    let answer = scene.ask(&GM.import(&url));
    assert!(answer.is_private && answer.text().contains("2 MiB"), "{}", answer.text());
}

#[test]
fn slow_work_is_deferred_privately_and_its_result_is_posted() {
    let scene = Scene::running();
    let url = format!("{}/attachments/pack.toml", scene.discord.world().url);
    scene.discord.world().files.insert("/attachments/pack.toml".into(), PACK.into());
    scene.discord.misbehave("GET /attachments", 1, Effect::Delay(Duration::from_secs(3)));

    let import = scene.discord.send(&GM.import(&url));
    assert!(scene.response(import).is_private);
    let response = scene.discord.world().exchanges[&import].response.clone();
    assert_eq!(response, Some(json!({"type": 5, "data": {"flags": 64}})));
    assert!(scene.find("the result", |it| !it.is_private).text().contains("scrapyard"));
}

const PACK: &str = r#"
name = "scrapyard"
system = "titan"
"#;
