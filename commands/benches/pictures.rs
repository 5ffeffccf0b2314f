//! The processor time of `/odds` and `/map`, for usual lines and for the costliest ones.
//!
//! `cargo bench -p volley-commands --bench pictures -- [WORDS]`
//!
//! Each figure is the whole command, through [`Referee::run`]. `WORDS` picks the cases whose names
//! hold them. The pictures are left in `target/tmp/pictures`, to be looked at.

#![allow(clippy::expect_used)]

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cpu_time::ThreadTime;
use volley_commands::{Input, Member, MemberId, Outcome, Place, Referee, Request, Timestamp};

/// A case is run until it has had this much time, and at least [`FEWEST_RUNS`] times.
const TIME_FOR_A_CASE: Duration = Duration::from_millis(300);
const FEWEST_RUNS: usize = 6;

/// A line to measure, and the lines that set its table.
struct Case {
    name: String,
    set_up: Vec<String>,
    line: String,
}

impl Case {
    fn new(name: &str, set_up: Vec<String>, line: &str) -> Self {
        Self { name: name.to_owned(), set_up, line: line.to_owned() }
    }

    fn line(line: &str) -> Self {
        Self::new(&format!("`{line}`"), Vec::new(), line)
    }

    fn all() -> Vec<Self> {
        let rerolls: String = (1..=150).map(|face| format!("r={face}")).collect();
        let scattered = |unit: usize| (unit * 37 % 100 * 40, unit * 61 % 100 * 40);
        let cornered = |unit: usize| if unit == 0 { (4_000, 4_000) } else { (0, 0) };
        vec![
            Self::line("/odds 4d6k3"),
            Self::line("/odds 1d100+20 dc 75"),
            Self::new("`/map`, 6 units", skirmish(), "/map"),
            Self::new("`/map`, 100 armed units, scattered", armies(scattered), "/map"),
            Self::new("`/map`, 100 armed units, in one corner", armies(cornered), "/map"),
            Self::line("/odds 1d1000000"),
            Self::line("/odds 1000d100"),
            Self::line("/odds 100d100kh50"),
            Self::line("/odds 1d1000*1d1000"),
            Self::line("/odds 1000d6dl1"),
            Self::line("/odds 1000d1000000"),
            Self::line("/odds (1d99)d(1d99)kh50"),
            Self::line("/odds 1d999/1d999/1d999"),
            Self::new("`/odds`, 150 rerolls", Vec::new(), &format!("/odds 1000d1000000{rerolls}")),
            Self::new(
                "`/odds`, 80 parts",
                Vec::new(),
                &format!("/odds {}", "d200*d99%97;".repeat(80)),
            ),
            Self::line("/roll 10x 1000d1000000kh500"),
        ]
    }
}

fn skirmish() -> Vec<String> {
    let lines = [
        "/fight start titan",
        "/join warhound as Ajax pos=0,0",
        "/add stompa pos=1500,600",
        "/add trukk pos=800,-200",
        "/add trukk pos=800,-200",
        "/add gargant pos=1100,100",
        "/add reaver pos=-150,350",
        "/initiative",
    ];
    lines.map(str::to_owned).to_vec()
}

/// A hundred units that are all up, with names of 40 characters that share few letters.
fn armies(position: fn(usize) -> (usize, usize)) -> Vec<String> {
    let alphabets = ['\u{100}'..'\u{24f}', '\u{400}'..'\u{481}', '\u{1e00}'..'\u{1e95}'];
    let mut letters = alphabets.into_iter().flatten().cycle();
    let units = (0..100).map(|unit| {
        let (name, (x, y)) = (String::from_iter(letters.by_ref().take(40)), position(unit));
        format!("/add porcupine as {name} side=players pos={x},{y}")
    });
    let start = ["/pack import", "/fight start titan"].map(str::to_owned);
    start.into_iter().chain(units).chain(["/initiative".to_owned()]).collect()
}

/// A unit with 40 weapons, each of its own range.
fn pack() -> String {
    let mut pack = String::from("name = 'arsenal'\nsystem = 'titan'\n");
    let ids: Vec<String> = (0..40).map(|weapon| format!("gun-{weapon}")).collect();
    for (index, id) in ids.iter().enumerate() {
        let range = 2_500 + 50 * index;
        pack += &format!("[weapons.{id}]\nlike = 'plasma'\nname = '{id:w<40}'\nrange = {range}\n");
    }
    pack + &format!("[units.porcupine]\nlike = 'warhound'\nmounts = 40\nweapons = {ids:?}\n")
}

fn request(line: &str) -> Request {
    let (place, gm) = (Place::new("server", "table"), Member::new(MemberId::new("1"), "Ann", true));
    let now = Timestamp::from_seconds(1_800_000_000);
    let request = Request::new(place, gm, now, [7; 32], Input::Line(line.to_owned()));
    match line {
        "/pack import" => request.with_file("arsenal.toml", pack().into_bytes()),
        _ => request,
    }
}

/// The time of each run, and what the last one gave.
fn measure(case: &Case) -> (Vec<Duration>, Outcome) {
    let referee = Referee::new(&[include_str!("../../data/titan.toml")]).expect("a built-in pack");
    let mut store = BTreeMap::new();
    for line in &case.set_up {
        let mut outcome = referee.run(&request(line), &store);
        assert!(!outcome.is_refusal(), "{line}: {:?}", outcome.reply());
        outcome.take_writes().into_iter().for_each(|write| write.apply(&mut store));
    }
    let (request, mut times) = (request(&case.line), Vec::new());
    loop {
        let start = ThreadTime::now();
        let outcome = referee.run(&request, &store);
        times.push(start.elapsed());
        assert!(!outcome.is_refusal(), "{}: {:?}", case.name, outcome.reply());
        if times.len() >= FEWEST_RUNS && times.iter().sum::<Duration>() >= TIME_FOR_A_CASE {
            return (times, outcome);
        }
    }
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

fn main() {
    let words = std::env::args().skip(1).find(|it| !it.starts_with("--")).unwrap_or_default();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures");
    fs::create_dir_all(&folder).expect("a folder for the pictures");
    println!("| Command | First run | Median | Picture |\n|---|--:|--:|--:|");
    for (index, case) in Case::all().iter().enumerate().filter(|it| it.1.name.contains(&words)) {
        let (mut times, outcome) = measure(case);
        let first = milliseconds(times[0]);
        times.sort();
        let mut messages = outcome.reply().into_iter().chain(outcome.posts());
        let size = messages.find_map(|message| message.files().first()).map(|picture| {
            fs::write(folder.join(format!("{index}.png")), picture.bytes()).expect("a file");
            format!("{} KB", picture.bytes().len().div_ceil(1_000))
        });
        let median = milliseconds(times[times.len() / 2]);
        println!("| {} | {first} | {median} | {} |", case.name, size.unwrap_or_default());
    }
}
