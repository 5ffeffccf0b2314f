//! Erasing a member, and a server that the bot has left.

use super::scene::{BOB, CHANNEL, GM, POSTS, Scene};
use super::stand_in::events::Speaker;
use super::stand_in::{Effect, Reply};
use crate::program::files;

const ZEB: Speaker = Speaker::new(731_904_628_815_532_104, 10, CHANNEL);
const ERASED: &str = "erased the data of a server that the bot has left server=";

fn member_of(server: u64) -> Speaker {
    Speaker::new(8, server, server + 100)
}

/// A bot that is in `servers`, each of which has a roll in its log.
fn scene_in(servers: &[u64], erase_after: &str) -> Scene {
    let mut scene = Scene::new();
    scene.set("VOLLEY_ERASE_AFTER", erase_after);
    servers.iter().for_each(|server| scene.discord.world().join_server(*server));
    scene.start();
    for server in servers {
        scene.play(&[(member_of(*server), &format!("/roll 1d20 # relic{server}"))]);
    }
    scene
}

fn has_log(scene: &Scene, speaker: Speaker) -> bool {
    scene.say(speaker, "/log").text().contains("relic")
}

fn stop(scene: &mut Scene) {
    scene.signal("TERM");
    assert!(scene.exit().success());
}

fn lingers(scene: &Scene, words: &str) -> bool {
    let files = files(&scene.home.path("data/bot"));
    files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(words))
}

#[test]
fn a_member_who_erases_themselves_is_in_no_file_nor_in_a_held_post() {
    let mut scene = Scene::running();
    scene.play(&[(GM, "/fight start titan"), (ZEB, "/join warhound"), (GM, "/add stompa")]);
    scene.play(&[(GM, &format!("/gm add <@{}>", ZEB.user)), (GM, "/initiative")]);
    scene.discord.misbehave(POSTS, 1, Effect::Refuse(Reply::error(403, 50_013)));
    scene.say(ZEB, "/orders default done");
    scene.say(BOB, "/roll secret 1d6");
    scene.wait_for_output("holding a channel's posts");
    assert!(lingers(&scene, &ZEB.user.to_string()));

    let answer = scene.say(ZEB, "/erase me confirm");
    assert!(answer.is_private && answer.text().contains("Erased"), "{}", answer.text());
    scene.say(GM, "/status");
    scene.flush();
    stop(&mut scene);
    assert!(!lingers(&scene, &ZEB.user.to_string()));
}

#[test]
fn a_server_is_erased_after_a_removal_but_not_an_outage_and_no_direct_message_is() {
    let mut scene = scene_in(&[11, 12], "1s");
    let direct = Speaker { server: None, channel_type: 1, ..member_of(13) };
    scene.play(&[(direct, "/roll 1d20 # relic")]);
    scene.start();
    scene.discord.world().leave_server(12, true);
    scene.discord.world().leave_server(11, false);
    scene.wait_for_output(&format!("{ERASED}11"));
    assert_eq!(scene.calls("GET /guilds/").len(), 1);
    assert!(has_log(&scene, member_of(12)) && has_log(&scene, direct));
    stop(&mut scene);
    assert!(!lingers(&scene, "relic11") && lingers(&scene, "relic12"));
}

#[test]
fn a_removal_while_the_bot_was_off_is_noticed_unless_discord_says_otherwise() {
    let mut scene = scene_in(&[11, 12], "1s");
    scene.kill();
    scene.discord.world().leave_server(11, false);
    // It is missing from READY, yet the bot is in it.
    scene.discord.world().gateway.guilds.remove(&12);
    scene.start();
    scene.wait_for_output(&format!("{ERASED}11"));
    scene.wait_for_output("kept after all server=12");
    assert!(!has_log(&scene, member_of(11)) && has_log(&scene, member_of(12)));
}

#[test]
fn an_unclear_answer_erases_nothing_and_a_command_or_a_return_cancels() {
    let scene = scene_in(&[11, 12, 13], "1s");
    scene.discord.misbehave("GET /guilds/", usize::MAX, Effect::Refuse(Reply::error(404, 0)));
    for server in [11, 12, 13] {
        scene.discord.world().leave_server(server, false);
    }
    scene.wait("a second question", |world| {
        world.calls.iter().filter(|it| it.path.ends_with("/guilds/13")).count() > 1
    });
    assert!(!scene.output().contains(ERASED));
    scene.discord.world().join_server(12);
    assert!(has_log(&scene, Speaker { is_guest: true, ..member_of(11) }));

    scene.discord.world().faults.clear();
    scene.wait_for_output(&format!("{ERASED}13"));
    assert!(has_log(&scene, member_of(11)) && has_log(&scene, member_of(12)));
}

#[test]
fn running_time_outlasts_a_restart_and_no_jump_of_the_clock_adds_to_it() {
    let mut scene = scene_in(&[11, 12], "2s");
    scene.discord.misbehave("GET /guilds/", usize::MAX, Effect::Refuse(Reply::error(403, 0)));
    scene.discord.world().leave_server(11, false);
    scene.wait_for_output("did not confirm");
    stop(&mut scene);
    scene.discord.world().faults.clear();

    // Forty days on by the clock, and a few seconds by running time.
    scene.set("VOLLEY_CLOCK_OFFSET", 40 * 86_400);
    scene.set("VOLLEY_ERASE_AFTER", "30d");
    scene.start();
    assert!(has_log(&scene, member_of(12)));
    stop(&mut scene);
    assert!(lingers(&scene, "relic11"));

    scene.set("VOLLEY_ERASE_AFTER", "2s");
    scene.start();
    scene.wait_for_output(&format!("{ERASED}11"));
    assert_eq!(scene.output().matches("whose data will be erased").count(), 1);
}

#[test]
fn the_host_can_turn_it_off() {
    let mut scene = scene_in(&[11, 12], "1h");
    scene.discord.world().leave_server(11, false);
    scene.wait_for_output("whose data will be erased");
    stop(&mut scene);
    scene.set("VOLLEY_ERASE_AFTER", "off");
    scene.start();
    scene.wait_for_output("kept after all server=11");
    scene.discord.world().leave_server(12, false);
    assert!(has_log(&scene, member_of(11)));
    assert_eq!(scene.output().matches("whose data will be erased").count(), 1);
}

#[test]
fn the_host_erases_a_member_everywhere_or_a_server_with_their_unsent_posts() {
    let mut scene = scene_in(&[11, 12], "off");
    let id = ZEB.user.to_string();
    let direct = Speaker { server: None, channel_type: 1, channel: 30, ..ZEB };
    let elsewhere = Speaker { user: ZEB.user, ..member_of(12) };
    scene.play(&[(direct, "/roll 1d4"), (elsewhere, "/roll 1d4"), (ZEB, "/roll 1d4")]);
    scene.discord.misbehave("/messages", usize::MAX, Effect::Refuse(Reply::error(503, 0)));
    scene.say(ZEB, "/roll secret 1d4");
    scene.say(member_of(11), "/roll secret 1d4");
    scene.home.run(&["erase", "member", &id, "--yes"]).assert_failed_with("Stop that one first");
    scene.kill();

    let erase = |arguments: &[&str]| {
        let ended = scene.home.run(&[&["erase", "--yes"], arguments].concat());
        assert!(ended.is_success, "{ended:?}");
        ended.stdout
    };
    assert!(erase(&["member", &id, "--server", "12"]).contains("from 1 server."));
    assert!(erase(&["member", &format!("<@{id}>")]).contains("from 2 servers."));
    assert!(!lingers(&scene, &id));
    erase(&["server", "11"]);
    assert!(!lingers(&scene, "relic11") && !lingers(&scene, r#""server":"11""#));
    assert!(lingers(&scene, "relic12"));
}
