//! What simulated fights cost, beside a hard-wired loop of the same opposed-d20 duel.
//!
//! `cargo bench -p volley-rules --bench simulation` prints every figure, each the best of five runs.
//! With `-- NAME FIGHTS` it plays only that fight, once, which suits a profiler.

#![allow(clippy::unwrap_used, missing_docs)]

mod fights;
mod hard_wired;

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Instant;

use volley_rules::internal::{Results, Simulator};
use volley_rules::{Game, Settings};

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 5;
const FIGHTS: u64 = 10_000;
const DUELS: u64 = 100_000;
const LOOPS: u64 = 5_000_000;

fn main() {
    let library = fights::library();
    let (headline, scenarios) = (fights::headline(&library), fights::scenarios(&library));
    let words: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    if let [name, fights] = &words[..] {
        let chosen = headline.iter().chain(&scenarios).filter(|it| name == "all" || it.0 == *name);
        return chosen.for_each(|fight| _ = report(fight, fights.parse().unwrap(), 1));
    }

    let (seconds, wins) = best_of(RUNS, || hard_wired::duels(LOOPS));
    let least = row("hard-wired loop", seconds, wins, LOOPS);
    let [duel, file, fifth] = &headline;
    let (duel_cost, file_cost) = (report(duel, DUELS, RUNS), report(file, DUELS, RUNS));
    report(fifth, FIGHTS, RUNS);
    scenarios.iter().for_each(|fight| _ = report(fight, FIGHTS, RUNS));

    println!("\nThe duel costs {:.0} times the loop.", duel_cost / least);
    println!("From a system file, it costs {:.2} times the built-in one.", file_cost / duel_cost);
    for ((name, game), fights) in [(fifth, FIGHTS), (duel, DUELS)] {
        let [(one, alone), (two, shared)] =
            [1, 2].map(|threads| best_of(RUNS, || simulate(game, fights, threads)));
        assert_eq!(alone, shared, "the answer depends on the threads");
        println!(
            "{fights} fights of “{name}” take {two:.3} s on 2 threads: {:.2} times as fast as on \
             one, with the same answer.",
            one / two
        );
    }
}

/// Prints what one fight costs on one thread, and gives that in seconds.
fn report((name, game): &(String, Game), fights: u64, runs: usize) -> f64 {
    let (seconds, results) = best_of(runs, || simulate(game, fights, 1));
    row(name, seconds, results.wins, fights)
}

fn row(name: &str, seconds: f64, wins: u64, fights: u64) -> f64 {
    let (each, share) = (seconds / fights as f64, wins as f64 / fights as f64);
    println!("{name:28} {:10.3} µs a fight, {:6.2}% won", each * 1e6, share * 100.0);
    each
}

/// The fewest seconds that `work` takes, and its result.
fn best_of<T>(runs: usize, work: impl Fn() -> T) -> (f64, T) {
    let timed = |_| {
        let (start, result) = (Instant::now(), work());
        (start.elapsed().as_secs_f64(), result)
    };
    (0..runs).map(timed).min_by(|left, right| left.0.total_cmp(&right.0)).unwrap()
}

/// Shares the fights among threads, as `/simulate` does.
fn simulate(game: &Game, fights: u64, threads: usize) -> Results {
    let (next, mut all) = (AtomicU64::new(0), Results::default());
    thread::scope(|scope| {
        let work = || play_share(game, fights, &next);
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        all.add(&work());
        helpers.into_iter().for_each(|helper| all.add(&helper.join().unwrap()));
    });
    all
}

#[inline(never)]
fn play_share(game: &Game, fights: u64, next: &AtomicU64) -> Results {
    const BATCH: u64 = 32;
    let settings = Settings::default();
    let mut simulator = Simulator::new(game, &settings, &(), 1);
    loop {
        let first = next.fetch_add(BATCH, Ordering::Relaxed);
        if first >= fights {
            return simulator.results().clone();
        }
        for fight in first..fights.min(first + BATCH) {
            simulator.play(fight, &mut |_| true).unwrap();
        }
    }
}
