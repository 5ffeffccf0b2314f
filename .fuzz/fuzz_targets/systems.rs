//! Imports any file, as a system, a spreadsheet, stat blocks or a bestiary, and then plays it.

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use volley_commands::{Input, Member, MemberId, Outcome, Place, Referee, Request, Timestamp};

type Store = BTreeMap<String, Vec<u8>>;

const PACKS: [&str; 5] = [
    include_str!("../../data/fifth.toml"),
    include_str!("../../data/free.toml"),
    include_str!("../../data/moves.toml"),
    include_str!("../../data/opposed.toml"),
    include_str!("../../data/percentile.toml"),
];

/// A name that says nothing, so that the content decides what the file is.
const NAME: &str = "file";

static REFEREE: LazyLock<Referee> =
    LazyLock::new(|| Referee::new(&PACKS).expect("the built-in packs"));

fuzz_target!(|file: &[u8]| {
    let Ok(made) = REFEREE.convert([(NAME, file)], None).remove(0) else { return };
    let mut store = Store::new();
    let import = request("/pack import").with_file("made.toml", made.pack.clone().into_bytes());
    assert!(!run(&mut store, &import).is_refusal(), "what was converted cannot be imported");

    // The summary starts “NAME (SYSTEM): ”.
    let system = made.report[0].split(['(', ')']).nth(1).unwrap_or_default();
    let last = |section: &str| {
        let (_, rest) = made.pack.rsplit_once(section).unwrap_or_default();
        rest.trim_start_matches([']', '.', '\n']).split([']', '.', '=', ' ']).next().unwrap_or("")
    };
    let (unit, action, condition) = (last("[units"), last("[actions"), last("[conditions"));
    for line in [
        format!("/fight start {system}"),
        format!("/rules {action}"),
        format!("/join {unit} as Ada"),
        format!("/add {unit} as Foe"),
        "/initiative".to_owned(),
        format!("/effect Ada {condition}"),
        "/odds attack Foe as Ada".to_owned(),
        "/attack Foe as Ada".to_owned(),
        format!("/do {action} as Ada"),
        "/enemies".to_owned(),
        "/damage Ada 3 fire".to_owned(),
        "/next".to_owned(),
        "/status Foe".to_owned(),
        "/fight end".to_owned(),
        "/rest".to_owned(),
    ] {
        run(&mut store, &request(&line));
    }
});

fn request(line: &str) -> Request {
    let member = Member::new(MemberId::new("gm"), "gm", true);
    let (place, now) = (Place::new("server", "table"), Timestamp::from_seconds(1_800_000_000));
    Request::new(place, member, now, [7; 32], Input::Line(line.to_owned()))
}

fn run(store: &mut Store, request: &Request) -> Outcome {
    let mut outcome = REFEREE.run(request, store);
    outcome.take_writes().into_iter().for_each(|write| write.apply(store));
    outcome
}
