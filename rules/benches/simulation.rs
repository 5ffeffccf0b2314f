//! What a simulated fight costs, beside a hard-wired loop of the same opposed-d20 duel.
//!
//! `cargo bench -p volley-rules --bench simulation [NAME FIGHTS]`. With a name it plays only that,
//! once, which suits a profiler.

#![allow(clippy::unwrap_used, missing_docs)]

use std::hint::black_box;
use std::time::Instant;

use volley_rules::internal::Simulator;
use volley_rules::{Dice, Game, Library, Pack, Play, Refusal, Role, Settings, UnitId};

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A template, and its settings.
type Troop = (&'static str, &'static str);

const DUEL: [Troop; 2] =
    [("adventurer", "side=players weapons=sword"), ("adventurer", "hp=30 weapons=sword")];

const CASES: [(&str, &str, &[Troop], u64); 5] = [
    ("duel", "opposed", &DUEL, 50_000),
    (
        "minds",
        "opposed",
        &[
            ("adventurer", "side=players pos=0,0"),
            ("sorcerer", "side=players pos=0,3"),
            ("hexer", "pos=14,4"),
            ("highwayman", "pos=8,0"),
            ("goblin", "pos=6,0 mind=omniscient"),
        ],
        10_000,
    ),
    ("destiny", "destiny", &[("ysolde", "side=players"), ("dravok", "")], 20_000),
    ("titan", "titan", &[("warhound", "side=players"), ("stompa", "")], 20_000),
    (
        "drakensang",
        "drakensang",
        &[("durgrim", "side=players"), ("mage", "side=players"), ("ghazrak", "")],
        10_000,
    ),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    let only = words.first().zip(words.get(1).and_then(|it| it.parse::<u64>().ok()));
    let (library, runs) = (library(), if only.is_some() { 1 } else { 5 });
    let measure = |name: &str, fights: u64, play: &dyn Fn(u64) -> u64| {
        let fights = match only {
            Some((wanted, fights)) => Some(fights).filter(|_| wanted == name)?,
            None => fights,
        };
        let run = |_| {
            let (start, wins) = (Instant::now(), play(fights));
            (
                start.elapsed().as_secs_f64() * 1e6 / fights as f64,
                wins as f64 * 100.0 / fights as f64,
            )
        };
        (0..runs).map(run).min_by(|left, right| left.0.total_cmp(&right.0))
    };
    let hard_wired = measure("loop", 2_000_000, &hard_wired);
    if let Some((micros, wins)) = hard_wired {
        println!("{:12} {micros:9.3} µs a fight, {wins:.1}% won", "loop");
    }
    for (name, system, troops, fights) in CASES {
        let game = set_up(&library, system, troops);
        if let Some((micros, wins)) = measure(name, fights, &|fights| simulate(&game, fights)) {
            let times =
                hard_wired.map(|(least, _)| format!(", {:.0} times the loop", micros / least));
            println!(
                "{name:12} {micros:9.3} µs a fight, {wins:.1}% won{}",
                times.unwrap_or_default()
            );
        }
    }
}

fn simulate(game: &Game, fights: u64) -> u64 {
    let settings = Settings::default();
    let mut simulator = Simulator::new(game, &settings, &(), 1);
    for fight in 0..fights {
        simulator.play(fight, &mut |_| true).unwrap();
    }
    simulator.results().wins
}

/// The duel of [`DUEL`], with nothing that it does not need.
fn hard_wired(fights: u64) -> u64 {
    let (mut dice, mut wins) = (SplitMix(black_box(1)), 0);
    for _ in 0..fights {
        let (mut health, mut turn) = ([24, 30], (dice.roll(2) - 1) as usize);
        while health[0] > 0 && health[1] > 0 {
            let (attack, parry) = (dice.roll(20), dice.roll(20));
            let (dealt, taken) = match (attack, parry) {
                (20, 1) => (4, 0),
                (20, 20) | (1, 1) => (2, 1),
                (1, 20) => (0, 2),
                (20, _) | (_, 1) => (2, 0),
                (1, _) | (_, 20) => (0, 1),
                _ => (i64::from(attack + 2 > parry + 1), 0),
            };
            let damage = dice.roll(8) + 2;
            health[1 - turn] -= dealt * damage;
            health[turn] -= taken * damage;
            turn = 1 - turn;
        }
        wins += u64::from(health[0] > 0);
    }
    wins
}

struct SplitMix(u64);

impl SplitMix {
    fn roll(&mut self, sides: u32) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(bits ^ (bits >> 31)) * u128::from(sides)) >> 64) as i64 + 1
    }
}

impl Dice for SplitMix {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(self.roll(sides) as u32)
    }
}

fn library() -> Library {
    ["opposed", "destiny", "titan", "drakensang"].into_iter().fold(
        Library::default(),
        |library, name| {
            let path = format!("{}/../data/{name}.toml", env!("CARGO_MANIFEST_DIR"));
            let pack = Pack::parse(&std::fs::read_to_string(path).unwrap(), &library).unwrap();
            library.with(pack)
        },
    )
}

fn set_up(library: &Library, system: &str, troops: &[Troop]) -> Game {
    let (mut game, settings, mut dice) = (Game::default(), Settings::default(), SplitMix(0));
    let mut play = Play::new(&mut game, &settings, &mut dice);
    play.start_fight(system, &[], library).unwrap();
    for (id, (template, settings)) in (1..).zip(troops) {
        let settings = settings.split_whitespace().filter_map(|it| it.split_once('='));
        let settings: Vec<_> = settings.map(|(key, value)| (key.into(), value.into())).collect();
        play.add(library.recruit(system, template, UnitId::new(id), &settings).unwrap()).unwrap();
    }
    game
}
