//! Imports any file as a pack, and then explains and plays what it defines.

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use volley_commands::{
    Input, Member, MemberId, Outcome, Place, Referee, Request, Timestamp, Write,
};

type Store = BTreeMap<String, Vec<u8>>;

const PACKS: [&str; 5] = [
    include_str!("../../data/titan.toml"),
    include_str!("../../data/opposed.toml"),
    include_str!("../../data/destiny.toml"),
    include_str!("../../data/powerquest.toml"),
    include_str!("../../data/drakensang.toml"),
];

/// What one command may store, besides a few times the size of its file.
const MOST_STORED: usize = 256 << 10;

static REFEREE: LazyLock<Referee> =
    LazyLock::new(|| Referee::new(&PACKS).expect("the built-in packs"));

fuzz_target!(|file: &[u8]| {
    let mut store = Store::new();
    let import = request("/pack import").with_file("pack.toml", file.to_vec());
    if run(&mut store, &import, MOST_STORED + 6 * file.len()).is_refusal() {
        return;
    }
    // The last thing that the file defines is the likeliest to be new.
    let text = String::from_utf8_lossy(file);
    let last = |section: &str| {
        let (_, rest) = text.rsplit_once(section).unwrap_or_default();
        rest.split([']', '.', '=', ' ']).next().unwrap_or_default().to_owned()
    };
    let (unit, scenario) = (last("units."), last("scenarios."));
    for line in [
        format!("/rules {unit}"),
        format!("/fight start {scenario}"),
        format!("/join {unit}"),
        format!("/add {unit} x2"),
        "/initiative".to_owned(),
        format!("/attack {unit} 2 done"),
        "/enemies".to_owned(),
    ] {
        run(&mut store, &request(&line), MOST_STORED);
    }
});

fn request(line: &str) -> Request {
    let member = Member::new(MemberId::new("gm"), "gm", true);
    let (place, now) = (Place::new("server", "table"), Timestamp::from_seconds(1_800_000_000));
    Request::new(place, member, now, [7; 32], Input::Line(line.to_owned()))
}

fn run(store: &mut Store, request: &Request, most: usize) -> Outcome {
    let mut outcome = REFEREE.run(request, store);
    let writes = outcome.take_writes();
    let size = |write: &Write| if let Write::Put(_, value) = write { value.len() } else { 0 };
    assert!(writes.iter().map(size).sum::<usize>() <= most, "{request:?} stores too much");
    writes.into_iter().for_each(|write| write.apply(store));
    outcome
}
