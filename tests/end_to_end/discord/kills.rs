//! Kills the bot while several tables play at once: no answered command is lost or applied twice.

use std::thread;
use std::time::Duration;

use rand::prelude::*;

use super::scene::{GM, Scene};
use super::stand_in::Message;
use super::stand_in::events::Speaker;

/// Two of them share a server.
const TABLES: [Speaker; 4] = [
    Speaker::new(1, 10, 21),
    Speaker::new(2, 10, 22),
    Speaker::new(3, 11, 23),
    Speaker::new(4, 12, 24),
];

/// How many rolls each table is sent between two kills.
const BURST: usize = 10;

/// A store is given up after this many kills, so that its outbox stays short.
const KILLS_A_STORE: usize = 20;

/// The log number in a roll's footer.
fn number(message: &Message) -> Option<usize> {
    message.body["embeds"][0]["footer"]["text"].as_str()?.strip_prefix('#')?.parse().ok()
}

/// Returns how many rolls were answered.
fn kill_repeatedly(kills: usize, random: &mut StdRng) -> usize {
    let (mut scene, mut sent) = (Scene::new(), TABLES.map(|_| Vec::new()));
    for _ in 0..kills {
        scene.start();
        // An erasure sets off a compaction.
        scene.discord.send(&GM.command("/erase table confirm"));
        for _ in 0..BURST {
            for (table, sent) in TABLES.iter().zip(&mut sent) {
                sent.push(scene.discord.send(&table.command("/roll 1d20")));
            }
        }
        let latest = &sent[0][sent[0].len() - BURST..];
        scene.response(latest[random.random_range(0..BURST / 2)]);
        thread::sleep(Duration::from_micros(random.random_range(0..5_000)));
        scene.kill();
    }

    scene.start();
    let check = |(table, sent): (&Speaker, &Vec<u64>)| {
        let last = number(&scene.say(*table, "/roll 1d20")).unwrap();
        let world = scene.discord.world();
        let answer = |id: &u64| world.messages.values().find(|it| it.interaction == Some(*id));
        let numbers: Vec<_> =
            sent.iter().filter_map(answer).filter_map(number).chain([last]).collect();
        // The number of a lost roll would be used again.
        assert!(numbers.is_sorted_by(|earlier, later| earlier < later), "{numbers:?}");
        assert!(last <= sent.len() + 1, "#{last} follows {} rolls", sent.len());
        numbers.len() - 1
    };
    TABLES.iter().zip(&sent).map(check).sum()
}

#[test]
fn a_few_kills_lose_nothing() {
    assert!(kill_repeatedly(6, &mut StdRng::seed_from_u64(3)) > 0);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_kills_lose_nothing() {
    let mut random = StdRng::seed_from_u64(3);
    let stores = 0..1_000 / KILLS_A_STORE;
    let answered: usize = stores.map(|_| kill_repeatedly(KILLS_A_STORE, &mut random)).sum();
    println!("{answered} of {} rolls were answered", 1_000 * BURST * TABLES.len());
    assert!(answered > 0);
}
