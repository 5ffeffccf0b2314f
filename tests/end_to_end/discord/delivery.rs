//! A stored result reaches its channel, whatever Discord does.

use std::time::Duration;

use super::scene::{ANN, GM, POSTS, Scene};
use super::stand_in::{Effect, Reply};

const ROLL: &str = "/roll 1d1+4320";
const TOTAL: &str = "4321";

/// Rolls while a fault meets the response, and counts the results: as responses, and as posts.
fn results_despite(times: usize, effect: Effect) -> (usize, usize) {
    let scene = Scene::running();
    let roll = ANN.command(ROLL);
    scene.discord.misbehave(
        &format!("{}/callback", roll["token"].as_str().unwrap()),
        times,
        effect,
    );
    scene.discord.send(&roll);
    scene.flush();
    let results = scene.saying(TOTAL);
    let responses = results.iter().filter(|it| it.interaction.is_some()).count();
    (responses, results.len() - responses)
}

#[test]
fn a_response_is_tried_again_after_a_429_or_a_5xx() {
    assert_eq!(results_despite(2, Effect::Refuse(Reply::rate_limited(0.05))), (1, 0));
    assert_eq!(results_despite(1, Effect::Refuse(Reply::error(500, 0))), (1, 0));
}

#[test]
fn a_response_that_got_through_unconfirmed_is_not_posted_again() {
    assert_eq!(results_despite(1, Effect::LoseAnswer), (1, 0));
}

#[test]
fn the_result_of_an_expired_interaction_is_posted() {
    assert_eq!(results_despite(1, Effect::Refuse(Reply::error(404, 10_062))), (0, 1));
}

#[test]
fn the_result_is_posted_when_429s_never_end() {
    assert_eq!(results_despite(usize::MAX, Effect::Refuse(Reply::rate_limited(0.01))), (0, 1));
}

#[test]
fn the_result_is_posted_when_the_response_hangs() {
    assert_eq!(results_despite(1, Effect::Delay(Duration::from_secs(600))), (0, 1));
}

#[test]
fn a_result_that_a_kill_cut_off_is_posted_at_the_next_start_and_no_other_is() {
    let mut scene = Scene::running();
    scene.discord.misbehave("/callback", 1, Effect::Delay(Duration::from_secs(600)));
    scene.discord.send(&ANN.command(ROLL));
    scene.wait("the response", |world| world.calls.iter().any(|it| it.path.ends_with("callback")));
    // This one is answered, but stays in the outbox behind the first.
    scene.say(ANN, "/roll 1d1+8764");

    scene.start();
    scene.flush();
    assert_eq!((scene.saying(TOTAL).len(), scene.saying("8765").len()), (1, 1));
}

#[test]
fn posts_keep_their_order_and_come_once_through_errors() {
    let scene = Scene::running();
    scene.discord.misbehave("/callback", 3, Effect::Refuse(Reply::error(404, 10_062)));
    scene.discord.misbehave(POSTS, 1, Effect::Refuse(Reply::rate_limited(0.4)));
    scene.discord.misbehave(POSTS, 1, Effect::LoseAnswer);
    scene.discord.misbehave(POSTS, 2, Effect::Refuse(Reply::error(503, 0)));
    for _ in 0..3 {
        scene.discord.send(&ANN.command(ROLL));
    }
    scene.find("the third result", |it| it.text().ends_with("#3"));

    let numbers: String = scene.saying(TOTAL).iter().filter_map(|it| it.text().pop()).collect();
    assert_eq!(numbers, "123");
    let attempts = scene.calls(POSTS);
    assert!(attempts[1] - attempts[0] >= Duration::from_millis(400));
}

#[test]
fn a_post_that_automod_blocks_is_replaced_and_holds_up_nothing() {
    let scene = Scene::running();
    scene.discord.misbehave(POSTS, 1, Effect::Refuse(Reply::error(400, 200_000)));
    scene.say(ANN, "/roll secret 1d6");
    scene.find("the notice", |it| it.text().contains("would not show"));
    scene.flush();
}

#[test]
fn a_channel_that_takes_no_posts_is_left_alone_until_a_gm_is_told() {
    for (status, code, why) in [
        (404, 10_003, "deleted"),
        (403, 160_005, "locked"),
        (400, 50_083, "archived"),
        (403, 50_001, "permission"),
        (403, 50_013, "permission"),
    ] {
        let mut scene = Scene::running();
        scene.discord.misbehave(POSTS, usize::MAX, Effect::Refuse(Reply::error(status, code)));
        scene.say(ANN, "/roll secret 1d6");
        scene.wait_for_output("holding");
        scene.say(ANN, "/roll secret 1d8");
        scene.start();
        assert!(scene.say(ANN, "/roll 1d6").text().ends_with("#3"));
        assert_eq!(scene.calls(POSTS).len(), 1);

        scene.discord.world().faults.clear();
        let command = scene.say(GM, "/roll 1d6").interaction;
        let notice = scene.find("the notice", |it| it.text().contains("could not post"));
        assert!(notice.is_private && notice.interaction == command && notice.text().contains(why));

        let second = scene.find("#2", |it| !it.is_private && it.text().ends_with("#2"));
        assert!(scene.find("#1", |it| !it.is_private && it.text().ends_with("#1")).id < second.id);
        scene.say(GM, "/roll 1d6");
        scene.flush();
        assert_eq!(scene.saying("could not post").len(), 1);
    }
}
