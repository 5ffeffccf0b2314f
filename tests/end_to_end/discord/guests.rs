//! Places that only a member's own install reaches. The stand-in objects to any call to their
//! channels, and to a sixth follow-up.

use serde_json::json;

use super::scene::Scene;
use super::stand_in::events::Speaker;

const ANN: Speaker =
    Speaker { server: None, channel_type: 3, is_guest: true, ..Speaker::new(8, 0, 30) };
const BOB: Speaker = Speaker { user: 9, ..ANN };
const ELSEWHERE: Speaker = Speaker { is_guest: true, ..Speaker::new(8, 11, 31) };

#[test]
fn a_fight_is_played_by_answers_alone_and_says_what_it_cannot_keep() {
    let mut scene = Scene::running();
    for ann in [ANN, ELSEWHERE] {
        let start = scene.play(&[(ann, "/fight start titan")]);
        assert!(start.text().contains("cannot keep a tracker or a deadline"));
        let lines = ["/join warhound", "/add stompa", "/initiative"];
        let prompt = scene.play(&lines.map(|line| (ann, line)));
        let button = prompt.components().find_map(|it| it["custom_id"].as_str()).unwrap();
        scene.ask(&ann.press_on(&prompt, button));

        let refusal = scene.say(ann, "/config deadline=24h");
        assert!(refusal.is_private && refusal.text().contains("cannot keep a deadline"));
        let tally = scene.play(&[(ann, "/vote open 2h left | right")]).text();
        assert!(tally.contains("cannot keep a deadline") && !tally.contains("<t:"), "{tally}");
        scene.say(ann, "/vote cast 1");
    }
    // A board that had been stored would be sent at the start.
    scene.start();
    scene.flush();
    assert!(scene.calls("/channels/3").is_empty());
}

#[test]
fn further_pages_are_follow_ups() {
    let scene = Scene::running();
    let secret = scene.say(ANN, "/roll secret 1d6");
    scene.find("its public part", |it| it.interaction == secret.interaction && !it.is_private);

    scene.play(&[(ANN, "/fight start titan")]);
    let first = scene.say(ANN, "/add stompa x90 as Z_y_x_w_v_u_t_s_r_q");
    let last = scene.find("the last page", |it| it.id > first.id && it.text().contains("r_q 90"));
    assert!(last.interaction == first.interaction && !last.is_private);
}

#[test]
fn a_group_shares_one_table_which_only_its_owner_manages() {
    let scene = Scene::running();
    scene.say(ANN, "/roll secret 1d1+4320");
    let log = scene.say(BOB, "/log").text();
    assert!(log.contains("#1") && !log.contains("4321"), "{log}");

    scene.play(&[(ANN, "/fight start titan")]);
    assert!(scene.say(BOB, "/fight end").is_private);
    assert!(scene.say(BOB, "/gm claim").is_private);
    let mut claim = BOB.command("/gm claim");
    claim["channel"]["owner_id"] = json!("9");
    assert!(!scene.ask(&claim).is_private);
}
