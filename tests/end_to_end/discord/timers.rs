//! Deadlines, with the bot's clock set forward between runs.

use super::commands::FIGHT;
use super::scene::{ANN, GM, POSTS, Scene};
use super::stand_in::{Effect, Message, Reply};

pub const HOUR: u64 = 3_600;

/// A fight in which Ann has 24 hours to act.
pub fn slow_fight() -> Scene {
    let scene = Scene::running();
    scene.play(&[(GM, "/config deadline=24h")]);
    scene.play(&FIGHT);
    scene
}

fn is_reminder(message: &Message) -> bool {
    message.interaction.is_none() && message.body["allowed_mentions"]["users"][0] == "8"
}

pub fn restart_after(scene: &mut Scene, seconds: u64) {
    scene.set("VOLLEY_CLOCK_OFFSET", seconds);
    scene.start();
}

#[test]
fn a_reminder_comes_when_its_time_does() {
    let mut scene = slow_fight();
    restart_after(&mut scene, 18 * HOUR - 2);
    assert!(scene.find("the reminder", is_reminder).text().contains("<t:"));
}

#[test]
fn a_reminder_that_fell_due_during_downtime_comes_once_and_the_turn_is_kept() {
    let mut scene = slow_fight();
    restart_after(&mut scene, 100 * HOUR);
    scene.find("the reminder", is_reminder);
    scene.start();
    scene.flush();
    assert_eq!(scene.discord.world().messages.values().filter(|it| is_reminder(it)).count(), 1);
    scene.play(&[(ANN, "/done")]);
}

#[test]
fn a_reminder_that_discord_failed_to_take_outlives_a_kill() {
    let mut scene = slow_fight();
    scene.discord.misbehave(POSTS, usize::MAX, Effect::Refuse(Reply::error(500, 0)));
    restart_after(&mut scene, 19 * HOUR);
    scene.wait("an attempt", |world| {
        world.calls.iter().any(|it| it.body.to_string().contains("Reminder"))
    });
    scene.kill();
    scene.discord.world().faults.clear();
    scene.start();
    scene.find("the reminder", is_reminder);
}

#[test]
fn a_deadline_set_while_the_clock_was_a_year_ahead_runs_out_once_it_is_put_right() {
    let mut scene = Scene::new();
    restart_after(&mut scene, 365 * 24 * HOUR);
    scene.play(&[(GM, "/config deadline=24h")]);
    scene.play(&FIGHT);
    scene.flush();
    for seconds in [0, 19 * HOUR] {
        assert!(!scene.discord.world().messages.values().any(is_reminder));
        restart_after(&mut scene, seconds);
        if seconds == 0 {
            scene.wait_for_output("every timer has been checked");
        }
    }
    scene.find("the reminder", is_reminder);
}
