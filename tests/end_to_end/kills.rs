//! Kills the program at random moments: no answered command is lost, and none is applied twice.

use std::io::{BufRead, BufReader, Write};
use std::ops::RangeInclusive;
use std::os::unix::process::ExitStatusExt;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rand::prelude::*;
use serde_json::Value;

use crate::program::{Home, entry};

const SIGKILL: i32 = 9;

/// A store is given up after this many kills, so that rebuilding it stays quick.
const KILLS_A_STORE: usize = 50;

/// An erasure, at a table of its own, sets off a compaction.
const OPENING: [&str; 3] = ["channel scratch", "/erase table confirm", "channel table"];
const ROLL: &str = "/roll 1d20";

/// Where the kills fell.
#[derive(Debug, Default)]
struct Tally {
    rolls_answered: usize,
    kills_in_start_up: usize,
    kills_in_compaction: usize,
}

/// Rolls until the program dies, and returns how many rolls it answered.
///
/// `next` is what the next log number may be: a kill can leave a roll stored but not answered.
fn play(
    mut send: impl FnMut(&str) -> Option<Value>,
    next: &mut RangeInclusive<usize>,
    has_started: &Sender<Instant>,
) -> usize {
    for line in OPENING {
        let Some(answer) = send(line) else { return 0 };
        assert_eq!(answer["ok"], true, "{answer}");
        has_started.send(Instant::now()).unwrap();
    }
    let mut answered = 0;
    while let Some(answer) = send(ROLL) {
        let number = entry(&answer);
        assert!(next.contains(&number), "#{number} is not in {next:?}");
        (*next, answered) = (number + 1..=number + 1, answered + 1);
    }
    *next = *next.start()..=next.end() + 1;
    answered
}

fn kill_repeatedly(kills: usize, random: &mut StdRng, tally: &mut Tally) {
    let (home, mut next, mut start_up) = (Home::new(), 1..=1, Duration::from_millis(50));
    for _ in 0..kills {
        let mut process = home.command(&["play", "--json"]).spawn().unwrap();
        let (mut input, spawned) = (process.stdin.take().unwrap(), Instant::now());
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let send = |line: &str| {
            let mut answer = String::new();
            input.write_all(format!("{line}\n").as_bytes()).ok()?;
            output.read_line(&mut answer).ok()?;
            answer.ends_with('\n').then(|| serde_json::from_str(&answer).unwrap())
        };
        let ((has_started, started), next) = (mpsc::channel(), &mut next);
        thread::scope(|scope| {
            let player = scope.spawn(move || play(send, next, &has_started));
            if random.random_ratio(1, 4) {
                thread::sleep(start_up.mul_f64(random.random()));
                tally.kills_in_start_up += usize::from(started.try_recv().is_err());
            } else {
                start_up = started.recv().expect("the program did not start") - spawned;
                thread::sleep(Duration::from_millis(random.random_range(0..80)));
            }
            process.kill().unwrap();
            tally.rolls_answered += player.join().unwrap();
        });
        assert_eq!(process.wait().unwrap().signal(), Some(SIGKILL));
        tally.kills_in_compaction += usize::from(home.path("data/terminal/journal.new").exists());
    }

    // The log must still hold every entry, and not only count them.
    let answers = home.play(format!("{ROLL}\n/export md"));
    let last = entry(&answers[0]);
    assert!(next.contains(&last), "#{last} is not in {next:?}");
    let log = std::fs::read_to_string(home.path(answers[1]["files"][0].as_str().unwrap())).unwrap();
    let numbers = log
        .split('#')
        .filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    assert_eq!(numbers.collect::<Vec<usize>>(), (1..=last).collect::<Vec<_>>());
}

#[test]
fn a_few_kills_lose_nothing() {
    kill_repeatedly(12, &mut StdRng::seed_from_u64(3), &mut Tally::default());
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_kills_lose_nothing() {
    let (mut random, mut tally) = (StdRng::seed_from_u64(3), Tally::default());
    for _ in 0..1_000 / KILLS_A_STORE {
        kill_repeatedly(KILLS_A_STORE, &mut random, &mut tally);
    }
    println!("{tally:?}");
    assert!(tally.kills_in_start_up > 0 && tally.kills_in_compaction > 0);
}
