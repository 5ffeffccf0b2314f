//! A server that fills its quota of disk.

use super::scene::{ANN, GM, Scene};
use super::stand_in::events::Speaker;

#[test]
fn the_gm_is_warned_in_private_and_then_told_how_to_make_room() {
    let mut scene = Scene::new();
    scene.set("VOLLEY_QUOTA_MB", 1);
    scene.start();
    let url = format!("{}/attachments/pack.toml", scene.discord.world().url);
    let import = |number| {
        let pack = format!("name = \"p{number}\"\nsystem = \"opposed\"\n# {}", "x".repeat(150_000));
        scene.discord.world().files.insert("/attachments/pack.toml".into(), pack.into());
        scene.ask(&GM.import(&url)).text()
    };
    let refusal = (0..8).map(import).find(|answer| answer.contains("used up its 1 MB"));
    assert!(refusal.unwrap().contains("/erase table"));
    let warning = scene.find("a warning", |it| it.text().contains("% of its 1 MB"));
    assert!(warning.is_private && scene.saying("% of its 1 MB").len() == 1);

    assert!(scene.say(ANN, "/roll 1d20").text().contains("used up"));
    scene.play(&[(Speaker::new(ANN.user, 11, 21), "/roll 1d20")]);
    scene.play(&[(GM, "/erase server confirm"), (ANN, "/roll 1d20")]);
}
