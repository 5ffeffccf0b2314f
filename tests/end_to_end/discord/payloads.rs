//! Events that hold what Volley does not expect.

use serde_json::{Value, json};

use super::commands::FIGHT;
use super::scene::{ANN, GM, Scene};
use super::stand_in::events::{Speaker, user};

fn make_odd(user: &mut Value) {
    user["avatar_decoration_data"] = json!({"asset": "a", "sku_id": null});
    user["collectibles"] = json!({"nameplate": {"sku_id": null}});
    user["flags"] = json!(1_u64 << 50);
    user["public_flags"] = json!(1_u64 << 40);
    user["global_name"] = json!(null);
}

#[test]
fn what_discord_allows_is_read() {
    let (mut scene, mut bot) = (Scene::new(), user(1));
    make_odd(&mut bot);
    scene.discord.world().gateway.ready.insert("user".into(), bot);
    scene.set("VOLLEY_MESSAGE_CONTENT", "on");
    scene.start();

    let mut command = Speaker { channel_type: 99, ..GM }.command("/config inline=on");
    make_odd(&mut command["member"]["user"]);
    command["member"]["permissions"] = json!(((1_u128 << 70) + 32).to_string());
    command["context"] = json!(9);
    assert!(!scene.ask(&command).is_private);

    let odd_post = |text| {
        let mut post = ANN.post(text);
        make_odd(&mut post["author"]);
        post["embeds"] = json!([{"type": "video", "video": {"width": 1}}]);
        post["components"] = json!([{"type": 77}]);
        post["flags"] = json!(1_u64 << 40);
        post
    };
    assert!(scene.ask(&ANN.roll_post(&odd_post("[[1d1+4320]]"))).text().contains("4321"));
    scene.discord.world().gateway.dispatch("MESSAGE_CREATE", &odd_post("[[1d1+8764]]"));
    scene.find("the post's roll", |it| it.text().contains("8765"));
    assert!(!scene.output().contains("cannot be read"));
}

#[test]
fn what_cannot_be_read_is_refused_and_logged_with_its_field() {
    let scene = Scene::running();
    let (mut wrong, mut missing) = (ANN.command("/roll 1d6"), ANN.command("/roll 1d6"));
    wrong["data"]["options"][0]["type"] = wrong["token"].clone();
    missing["member"]["user"] = json!(null);
    for (interaction, field) in [(wrong, "data.options[0].type"), (missing, "member.user")] {
        let answer = scene.ask(&interaction);
        assert!(answer.is_private && answer.text().contains("could not read"));
        scene.wait_for_output(field);
    }
}

#[test]
fn a_ready_that_cannot_be_read_is_logged_and_the_bot_still_starts() {
    let mut scene = Scene::new();
    scene.discord.world().gateway.ready.insert("application".into(), json!({"flags": 0}));
    scene.start();
    scene.wait_for_output("application.id");
    assert!(!scene.say(ANN, "/roll 1d6").is_private);
}

#[test]
fn a_pick_in_a_menu_does_what_the_button_with_its_value_does() {
    let scene = Scene::running();
    let prompt = scene.play(&FIGHT);
    let button = prompt.components().find_map(|it| it["custom_id"].as_str()).unwrap();
    assert!(!scene.ask(&ANN.select(&prompt, button)).is_private);
}

#[test]
fn it_hears_of_the_servers_that_it_joins_and_leaves() {
    let scene = Scene::running();
    scene.discord.world().join_server(77);
    scene.wait_for_output("in a server");
    scene.discord.world().leave_server(77, false);
    scene.wait_for_output("out of a server");
}
