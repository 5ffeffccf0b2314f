//! What simulated fights cost, beside a hard-wired loop of the same opposed-d20 duel.
//!
//! `cargo bench -p volley-rules --bench simulation` prints every figure.
//! With `-- NAME FIGHTS [THREADS]` it plays only that fight, once, which suits a profiler.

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

/// The duels are timed in short slices, in turn, so that whatever else runs slows all of them alike.
const SLICES: u64 = 1_001;
const LOOPS_IN_SLICE: u64 = 5_000;
const DUELS_IN_SLICE: u64 = 50;

fn main() {
    let library = fights::library();
    let (headline, scenarios) = (fights::headline(&library), fights::scenarios(&library));
    let words: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with("--")).collect();
    if let [name, fights, threads @ ..] = &words[..] {
        let threads = threads.first().map_or(1, |it| it.parse().unwrap());
        let chosen = headline.iter().chain(&scenarios).filter(|it| name == "all" || it.0 == *name);
        return chosen.for_each(|fight| report(fight, fights.parse().unwrap(), (1, threads)));
    }

    let [duel, file, fifth] = &headline;
    let [least, duel_cost, file_cost] = side_by_side([duel, file]);
    report(fifth, FIGHTS, (RUNS, 1));
    scenarios.iter().for_each(|fight| report(fight, FIGHTS, (1, 1)));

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

/// Prints what the loop and two duels cost, each by its median slice, and gives that in seconds.
fn side_by_side(duels: [&(String, Game); 2]) -> [f64; 3] {
    let settings = Settings::default();
    let mut simulators = duels.map(|(_, game)| Simulator::new(game, &settings, &(), 1));
    let (mut times, mut wins) = ([const { Vec::new() }; 3], 0);
    for slice in 0..SLICES {
        let (seconds, won) = best_of(1, || hard_wired::duels(slice, LOOPS_IN_SLICE));
        times[0].push(seconds);
        wins += won;
        for (simulator, times) in simulators.iter_mut().zip(&mut times[1..]) {
            let start = Instant::now();
            for fight in slice * DUELS_IN_SLICE..(slice + 1) * DUELS_IN_SLICE {
                simulator.play(fight, &mut |_| true).unwrap();
            }
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [looped, built_in, file] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2] * SLICES as f64
    });
    let fights = SLICES * DUELS_IN_SLICE;
    [
        row("hard-wired loop", looped, wins, SLICES * LOOPS_IN_SLICE),
        row(&duels[0].0, built_in, simulators[0].results().wins, fights),
        row(&duels[1].0, file, simulators[1].results().wins, fights),
    ]
}

/// Prints what one fight costs.
fn report((name, game): &(String, Game), fights: u64, (runs, threads): (usize, usize)) {
    let (seconds, results) = best_of(runs, || simulate(game, fights, threads));
    row(name, seconds, results.wins, fights);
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
