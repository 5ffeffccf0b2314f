//! Drives the release binary through the stand-in for Discord, and prints a table of the figures.
//!
//! Run it with `cargo bench --bench load`. It reads `/proc`, and so needs Linux. With
//! `-- OTHER_BINARY` it drives that one instead.
#![allow(clippy::expect_used, reason = "a benchmark that cannot run should stop and say why")]

mod driver;
mod hostile;
mod process;
#[allow(dead_code, unused_imports, reason = "the tests use the rest of it")]
#[path = "../../tests/end_to_end/discord/stand_in/mod.rs"]
mod stand_in;

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use self::driver::{Driver, Pace, Timings};
use self::stand_in::events::Speaker;

const FIGHTS: u64 = 10_000;
const SERVERS: u64 = 1_000;
const STEADY_RATE: u32 = 2_000;
const LONG_LOG: u64 = 100_000;

/// The enemy strikes back, and a new round begins, within this one command.
const ATTACK: &str = "/attack turbolaser stompa done";

/// Starts a fight that does not end.
const SET_UP: [&str; 4] = [
    "/fight start titan",
    "/join warhound hull=9000",
    "/add stompa hull=9000",
    "/config enemies=auto",
];

fn main() {
    println!("Measured on {}.\n", process::hardware());
    println!("| | Measured |\n|---|---|");
    one_command();
    let profile = many_fights();
    long_log();
    println!("\n| Thread | Processor time for each command under load |\n|---|---|");
    profile.iter().for_each(|(thread, time)| println!("| {thread} | {time} µs |"));
}

fn row(subject: &str, measured: &str) {
    println!("| {subject} | {measured} |");
}

fn one_command() {
    let mut driver = Driver::start();
    std::thread::sleep(Duration::from_secs(1));
    row("Memory, idle", &format!("{} MB", driver.process.megabytes("VmRSS")));

    start_fights(&mut driver, 50);
    let mut file = File::create(driver.process.folder().join("sync")).expect("a file to sync");
    let (mut syncs, mut rolls, mut attacks) = <(Timings, Timings, Timings)>::default();
    for turn in 0..1_000 {
        rolls.add(driver.time(player(turn % 50), "/roll 1d20+5"));
        attacks.add(driver.time(player(turn % 50), ATTACK));
        let started = Instant::now();
        file.write_all(&[1; 4_096]).and_then(|()| file.sync_data()).expect("a sync");
        syncs.add(started.elapsed());
    }
    let [sync, roll, attack] = [syncs, rolls, attacks].map(|timings| timings.percentile(50));
    row(
        "One stored command, event to reply",
        &format!("`/roll` {roll:.2} ms, `/attack` {attack:.2} ms; one sync {sync:.2} ms"),
    );
}

/// Returns the processor time that each thread spent on one command.
fn many_fights() -> Vec<(String, u64)> {
    let mut driver = Driver::start();
    start_fights(&mut driver, FIGHTS);
    // Each table is met once in every 10,000 commands, in a scattered order.
    let mut attacks = (0..).map(|turn| (player(turn * 7_919 % FIGHTS), ATTACK));

    let before = driver.process.microseconds_by_thread();
    let steady = driver.run(attacks.by_ref().take(40_000), Pace::PerSecond(STEADY_RATE), 25);
    let mut profile = driver.process.microseconds_by_thread();
    for (thread, time) in &mut profile {
        *time = time.saturating_sub(before.get(thread).copied().unwrap_or(0)) / steady.count();
    }
    let (median, tail) = (steady.timings.percentile(50), steady.timings.percentile(99));
    row(
        "10,000 live fights over 1,000 servers, sent 2,000 a second",
        &format!("{:.0} a second; median {median:.1} ms, 99% in {tail:.0} ms", steady.rate()),
    );

    let flat_out = driver.run(attacks.by_ref().take(20_000), Pace::FlatOut, 15);
    row("The same fights, flat out", &format!("{:.0} a second", flat_out.rate()));

    let beside = hostile::play_beside(&mut driver, attacks);
    let [median, tail, worst] = [50, 99, 100].map(|percent| beside.timings.percentile(percent));
    row(
        "The same fights, and a table of the same server, beside a hostile member",
        &format!("median {median:.1} ms, 99% in {tail:.0} ms, all in {worst:.0} ms"),
    );
    let peak = driver.process.megabytes("VmHWM");
    row("Memory, at its peak under all of that", &format!("{peak} MB"));

    let stored = SET_UP.len() as u64 * FIGHTS + steady.count() + flat_out.count() + beside.count();
    let [clean, rebuilt] = ["TERM", "KILL"].map(|signal| driver.restart(signal, player(0)));
    row(
        &format!("Start-up to first reply, with {} commands stored", grouped(stored)),
        &format!("{:.2} s; {:.2} s", clean.as_secs_f64(), rebuilt.as_secs_f64()),
    );
    profile.into_iter().filter(|(_, time)| *time > 0).collect()
}

fn long_log() {
    let mut driver = Driver::start();
    start_fights(&mut driver, 2);
    let (short, long) = (player(0), player(1));
    // No member may send more than 120 commands at once.
    let onlooker = |table: Speaker, number: u64| Speaker { user: FIGHTS + 1 + number, ..table };
    let rolls = |table, count| (0..count).map(move |at| (onlooker(table, at / 20), "/roll 1d20"));
    driver.run(rolls(short, 96), Pace::FlatOut, 5);
    let entries = 4 + driver.run(rolls(long, LONG_LOG - 4), Pace::FlatOut, 40).count();

    // Whoever asks for a recap last acted near the start of the log.
    let asks = [("/log", Some(1)), ("/recap", Some(0)), (ATTACK, None)];
    let ratios = asks.map(|(line, onlooker_number)| {
        let mut timings = <[Timings; 2]>::default();
        for _ in 0..40 {
            for (timings, table) in timings.iter_mut().zip([short, long]) {
                let speaker = onlooker_number.map_or(table, |number| onlooker(table, number));
                timings.add(driver.time(speaker, line));
            }
        }
        let [short, long] = timings.map(|timings| timings.percentile(50));
        format!("`{}` {:.2}", line.split(' ').next().unwrap_or(line), long / short)
    });
    row(&format!("A table with {} log entries", grouped(entries)), &ratios.join(", "));
}

/// The one player, and so the GM, of a table.
fn player(table: u64) -> Speaker {
    Speaker::new(1 + table, 1 + table % SERVERS, 1 + table)
}

fn start_fights(driver: &mut Driver, count: u64) {
    for line in SET_UP {
        let run = driver.run((0..count).map(|table| (player(table), line)), Pace::FlatOut, 20);
        assert_eq!(run.count(), count, "the fights could not be set up in time");
    }
}

fn grouped(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{thousands},{:03}", number % 1_000),
    }
}
