//! Cards, and play by buttons and menus.

use serde_json::json;

use super::commands::FIGHT;
use super::scene::{ANN, BOB, CHANNEL, GM, Scene};
use super::stand_in::Message;
use super::stand_in::events::Speaker;

const EMBED_LINKS: u64 = 1 << 14;

impl Scene {
    fn tap(&self, speaker: Speaker, message: &Message, label: &str) -> Message {
        let id = message.button(label).unwrap_or_else(|| panic!("{label} in {}", message.body));
        self.ask(&speaker.press_on(message, id))
    }

    /// Picks a target, a weapon or an ability, which changes the panel where it stands.
    fn repick(&self, speaker: Speaker, panel: &Message, value: &str) -> Message {
        self.discord.send(&speaker.select(panel, value));
        self.find("the changed panel", |it| it.id == panel.id && it.edits > panel.edits)
    }

    fn wait_until_bare(&self, message: &Message) {
        self.find("spent buttons to go", |it| {
            it.id == message.id && it.components().next().is_none()
        });
    }
}

fn primary(message: &Message) -> Option<&str> {
    message.components().find(|it| it["style"] == 1)?["label"].as_str()
}

/// Two players fight two foes, and each of `wanted` is picked from a menu as soon as it is there.
fn finish_by_thumb(system: &str, hero: &str, foe: &str, mut wanted: Vec<&str>) {
    let scene = Scene::running();
    let mut prompt = scene.play(&[
        (GM, &format!("/fight start {system}")),
        (GM, "/config enemies=auto"),
        (ANN, &format!("/join {hero} as Ada pos=0,0")),
        (BOB, &format!("/join {hero} as Bren pos=0,1")),
        (GM, "/set Ada max_hp=9000 hp=4000"),
        (GM, "/set Bren max_hp=9000 hp=4000"),
        (GM, &format!("/add {foe} x2 hp=12 pos=20,0")),
    ]);
    prompt = scene.tap(GM, &prompt, "Initiative");
    for _ in 0..110 {
        if prompt.text().contains("Victory") {
            return assert_eq!(wanted, [""; 0], "{system}");
        }
        let content = prompt.body["content"].as_str().unwrap();
        let speaker = if content.contains("Ada") { ANN } else { BOB };
        let panel = scene.tap(speaker, &prompt, "More…");
        assert!(panel.is_private);
        let found = wanted.iter().position(|label| panel.option(label).is_some());
        prompt = match found.and_then(|at| panel.option(wanted.remove(at))) {
            Some(value) if value.contains("|turn") => {
                let panel = scene.repick(speaker, &panel, value);
                scene.tap(speaker, &panel, primary(&panel).unwrap())
            }
            Some(value) => scene.ask(&speaker.select(&panel, value)),
            None => scene.tap(speaker, &panel, primary(&panel).unwrap_or("End turn")),
        };
        assert!(!prompt.is_private, "{system}: {}", prompt.text());
        scene.wait_until_bare(&panel);
    }
    panic!("{system}: the fight never ended");
}

#[test]
fn a_party_finishes_a_fight_of_titans_by_thumb() {
    finish_by_thumb("titan", "warhound", "stompa dc=2", vec!["Move away", "Vulcan"]);
}

#[test]
fn a_party_finishes_an_opposed_fight_by_thumb() {
    let wanted = vec!["Move toward", "Potion", "Goblin 2"];
    finish_by_thumb("opposed", "adventurer attack=30 str=6 dex=6", "goblin", wanted);
}

#[test]
fn a_party_finishes_a_destiny_fight_by_thumb() {
    let foe = "Bandit speed=0 brawn=1 armour=0";
    finish_by_thumb("destiny", "brannoc speed=9", foe, vec!["Move toward", "Potion", "Charge"]);
}

#[test]
fn a_party_finishes_a_powerquest_fight_by_thumb() {
    let foe = "warrior armour=0 dodge=0";
    finish_by_thumb("powerquest", "warrior hit=100", foe, vec!["Move toward", "Potion"]);
}

#[test]
fn a_party_finishes_a_drakensang_fight_by_thumb() {
    let wanted = vec!["Move toward", "Potion", "Feint"];
    finish_by_thumb(
        "drakensang",
        "fighter bows=0 weapons=sword swords=15",
        "orc armour=0 weapons=sword",
        wanted,
    );
}

#[test]
fn a_party_finishes_a_fight_from_a_system_file_by_thumb() {
    let wanted = vec!["Move toward", "adv", "Second wind", "Goblin 2"];
    finish_by_thumb("fifth", "fighter", "goblin ac=1", wanted);
}

#[test]
fn a_party_finishes_a_percentile_fight_by_thumb() {
    finish_by_thumb("percentile", "trooper bs=95", "ganger", vec!["Aim", "single", "Grenade"]);
}

#[test]
fn a_spent_prompt_loses_its_buttons_even_after_a_restart() {
    let mut scene = Scene::running();
    let begun = scene.play(&FIGHT);
    scene.flush();
    scene.start();
    let next = scene.play(&[(ANN, "/done")]);
    scene.wait_until_bare(&begun);
    assert!(scene.find("its words", |it| it.id == begun.id).text().contains("Initiative"));
    assert_eq!(next.body["allowed_mentions"]["users"], json!(["7"]));
    assert!(!scene.tap(GM, &next, "Play enemies").is_private);
}

#[test]
fn a_prompt_for_two_keeps_its_buttons_until_both_have_acted() {
    let scene = Scene::running();
    scene.play(&FIGHT[..FIGHT.len() - 1]);
    let prompt = scene.play(&[(BOB, "/join reaver"), (GM, "/initiative")]);
    assert_eq!(prompt.body["allowed_mentions"]["users"], json!(["8", "9"]));
    assert!(scene.tap(BOB, &prompt, "End turn").text().contains("Reaver ends the turn"));
    scene.flush();
    let prompt = scene.find("the prompt", |it| it.id == prompt.id);
    assert!(scene.tap(ANN, &prompt, "End turn").text().contains("Warhound ends the turn"));
    scene.wait_until_bare(&prompt);
}

#[test]
fn a_closed_vote_shows_its_winner_and_links_to_the_result() {
    let scene = Scene::running();
    let tally = scene.play(&[(GM, "/fight start titan"), (GM, "/vote open ridge | bridge")]);
    scene.tap(ANN, &tally, "bridge");
    let result = scene.play(&[(GM, "/vote close")]);
    let closed = scene
        .find("the closed tally", |it| it.id == tally.id && it.text().contains("Winner: bridge"));
    assert!(closed.text().contains(&format!("/channels/10/{CHANNEL}/{})", result.id)));
    assert_eq!(closed.components().count(), 0);
}

#[test]
fn cards_are_plain_where_a_table_wants_that_or_embeds_are_not_allowed() {
    for is_chosen in [true, false] {
        let scene = Scene::running();
        if is_chosen {
            scene.play(&[(GM, "/config style=plain")]);
        } else {
            scene.discord.world().access.denied.insert(CHANNEL, EMBED_LINKS);
        }
        scene.play(&FIGHT);
        let hit = scene.play(&[(GM, "/attack turbolaser as warhound rolled 20")]);
        assert!(
            hit.text().contains("Crit! Warhound hits Stompa for 9 damage")
                && hit.button("More…").is_some()
        );
        scene.find("the tracker", |it| it.is_pinned && it.text().contains("Round 1"));
        assert!(scene.discord.world().messages.values().all(|it| it.body["embeds"] == json!([])));
    }
}

#[test]
fn a_card_names_members_and_only_the_content_mentions_them() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    let sheet = scene.say(BOB, "/status warhound");
    assert!(sheet.text().contains("played by user8"), "{}", sheet.text());
    let stranger = scene.play(&[(GM, "/gm add <@55>")]);
    assert_eq!(
        (&stranger.body["content"], &stranger.body["allowed_mentions"]["users"]),
        (&json!("<@55>"), &json!([]))
    );
    assert!([sheet, stranger].iter().all(|it| !it.body["embeds"].to_string().contains("<@")));
}

#[test]
fn a_button_as_the_first_release_posted_it_still_works() {
    let scene = Scene::running();
    scene.play(&FIGHT);
    for (id, words) in
        [("t2|attack turbolaser #2 as #1", "Turbolaser"), ("t2|done as #1", "ends the turn")]
    {
        let answer = scene.ask(&ANN.press(id));
        assert!(!answer.is_private && answer.text().contains(words), "{}", answer.text());
    }
}
