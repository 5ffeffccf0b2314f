//! Channels where commands work but posts fail.

use super::commands::FIGHT;
use super::scene::{ANN, BOB, CHANNEL, GM, POSTS, Scene};
use super::stand_in::events::{ATTACH_FILES, SEND_MESSAGES, Speaker};
use super::stand_in::{Effect, Message, Reply};
use super::timers::{HOUR, restart_after, slow_fight};

fn deny(scene: &Scene, permissions: u64) {
    scene.discord.world().access.denied.insert(CHANNEL, permissions);
}

/// Restarts at this hour, and waits for a post to be tried.
fn try_at(scene: &mut Scene, hour: u64) {
    scene.kill();
    scene.discord.world().calls.clear();
    restart_after(scene, hour * HOUR);
    scene.wait("an attempt", |world| world.calls.iter().any(|it| it.path.ends_with("/messages")));
}

#[track_caller]
fn clock_runs_again(scene: &Scene) -> Message {
    let notice = scene.find("the clock", |it| it.text().contains("clock is running again"));
    assert!(notice.text().contains("<t:") && scene.saying("Time is up").is_empty());
    notice
}

#[test]
fn a_deadline_set_without_a_permission_is_warned_of_and_runs_once_that_is_given() {
    let mut scene = Scene::running();
    deny(&scene, SEND_MESSAGES);
    let warning = scene.play(&[(GM, "/config deadline=24h")]).text();
    assert!(warning.contains("cannot post here") && warning.contains("Send Messages"), "{warning}");
    let prompt = scene.play(&FIGHT).text();
    assert!(prompt.contains("clock is stopped") && !prompt.contains("<t:"), "{prompt}");
    for hour in [30, 60] {
        try_at(&mut scene, hour);
    }

    deny(&scene, 0);
    scene.say(BOB, "/status");
    assert_eq!(clock_runs_again(&scene).body["allowed_mentions"]["users"][0], "8");
    restart_after(&mut scene, 79 * HOUR);
    scene.find("the reminder", |it| it.text().contains("Reminder"));
}

#[test]
fn a_refused_reminder_stops_the_clock_and_a_later_try_starts_it_with_no_command() {
    let mut scene = slow_fight();
    scene.find("the tracker", |it| it.is_pinned);
    scene.discord.world().access.closed.insert(CHANNEL);
    for hour in [19, 50, 100] {
        try_at(&mut scene, hour);
    }
    scene.kill();
    scene.discord.world().access.closed.clear();
    restart_after(&mut scene, 200 * HOUR);
    clock_runs_again(&scene);
    scene.play(&[(ANN, "/done")]);
}

#[test]
fn a_command_that_only_reads_stops_the_clock_and_it_starts_again_unasked() {
    let mut scene = slow_fight();
    scene.find("the tracker", |it| it.is_pinned);
    deny(&scene, SEND_MESSAGES);
    assert!((0..100).any(|_| scene.say(BOB, "/status").text().contains("clock stopped")));
    scene.kill();
    deny(&scene, 0);
    restart_after(&mut scene, 50 * HOUR);
    clock_runs_again(&scene);
}

#[test]
fn a_private_thread_is_warned_of_until_the_bot_has_joined() {
    let scene = Scene::running();
    let gm = Speaker { channel: 21, channel_type: 12, parent: Some(CHANNEL), ..GM };
    scene.discord.world().access.closed.insert(21);
    assert!(scene.say(gm, "/config deadline=24h").text().contains("@mention Volley"));
    let tally = scene.say(gm, "/vote open 2h left | right").text();
    assert!(tally.contains("@mention Volley") && !tally.contains("<t:"), "{tally}");

    scene.discord.world().access.closed.clear();
    assert!(!scene.say(gm, "/config deadline=12h").text().contains("cannot post"));
    assert!(clock_runs_again(&scene).text().contains("The vote closes"));
    scene.find("the tally", |it| it.edits > 0 && it.text().contains("Closes <t:"));
    scene.say(gm, "/roll 1d6");
    let asked = scene.discord.world().calls.iter().filter(|it| it.path == "/channels/21").count();
    assert_eq!(asked, 3);
}

#[test]
fn a_file_that_may_not_be_attached_is_said_to_be_so_and_holds_up_nothing() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    deny(&scene, ATTACH_FILES);
    scene.discord.misbehave("/callback", 1, Effect::Refuse(Reply::error(404, 10_062)));
    scene.discord.send(&ANN.command("/map"));
    scene.find("the notice", |it| it.text().contains("Attach Files"));
    let posts = scene.calls(POSTS).len();
    scene.flush();
    assert!(scene.calls(POSTS).len() > posts && !scene.output().contains("holding"));
}

#[test]
fn a_timed_vote_does_not_close_unseen() {
    let mut scene = Scene::running();
    deny(&scene, SEND_MESSAGES);
    assert!(scene.say(GM, "/vote open 2h left | right").text().contains("cannot post here"));
    try_at(&mut scene, 5);
    assert!(scene.say(ANN, "/vote cast 1").text().contains("Vote cast"));
}
