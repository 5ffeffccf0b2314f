//! Completes and runs any lines, as a GM and as a player, in a running fight of each system.

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use volley_commands::{Input, Member, MemberId, Place, Referee, Request, Timestamp, commands};

type Store = BTreeMap<String, Vec<u8>>;

const PACKS: [(&str, &str, &str); 5] = [
    ("titan", "stompa", include_str!("../../data/titan.toml")),
    ("opposed", "goblin", include_str!("../../data/opposed.toml")),
    ("destiny", "serpent", include_str!("../../data/destiny.toml")),
    ("powerquest", "bandit", include_str!("../../data/powerquest.toml")),
    ("drakensang", "orc", include_str!("../../data/drakensang.toml")),
];

static REFEREE: LazyLock<Referee> =
    LazyLock::new(|| Referee::new(&PACKS.map(|(.., source)| source)).expect("the built-in packs"));

/// A fight in each system, and an empty channel.
static STORES: LazyLock<Vec<Store>> = LazyLock::new(|| {
    let fight = |(system, foe, _): (&str, &str, &str)| {
        let mut store = Store::new();
        run(&mut store, "gm", &format!("/fight start {system}"));
        run(&mut store, "ann", "/join as Zoë pos=0,0");
        run(&mut store, "gm", &format!("/add {foe} x2 pos=1,0"));
        run(&mut store, "gm", "/initiative");
        store
    };
    PACKS.into_iter().map(fight).chain([Store::new()]).collect()
});

// The first byte picks the table. On each line, the first byte picks the command and the speaker.
fuzz_target!(|text: &str| {
    let mut letters = text.chars();
    let mut store = STORES[letters.next().map_or(0, |it| it as usize) % STORES.len()].clone();
    for line in letters.as_str().split('\n').take(4) {
        let mut letters = line.chars();
        let pick = letters.next().map_or(0, |it| it as usize);
        let command = commands()[pick / 2 % commands().len()].name();
        // Drawing is slow and parses nothing of its own.
        let command = if matches!(command, "map" | "odds") { "" } else { command };
        run(&mut store, ["gm", "ann"][pick % 2], &format!("/{command} {}", letters.as_str()));
    }
});

fn run(store: &mut Store, who: &str, line: &str) {
    let member = Member::new(MemberId::new(who), who, who == "gm");
    let (place, now) = (Place::new("server", "table"), Timestamp::from_seconds(1_800_000_000));
    let request = Request::new(place, member, now, [7; 32], Input::Line(line.to_owned()));
    assert!(REFEREE.complete(&request, store).len() <= 25);
    let mut outcome = REFEREE.run(&request, store);
    assert!(outcome.reply().is_some() || !outcome.posts().is_empty(), "{line} is not answered");
    outcome.take_writes().into_iter().for_each(|write| write.apply(store));
}
