//! Kills the program at random moments: no answered command is lost, and none is applied twice.

use std::io::{BufRead, BufReader, Write};
use std::thread;
use std::time::{Duration, Instant};

use rand::prelude::*;

use crate::program::{Home, entry};

/// Where a run of kills fell.
#[derive(Debug, Default)]
struct Tally {
    answered: usize,
    kills_in_start_up: usize,
    kills_in_compaction: usize,
}

fn kill_repeatedly(kills: usize) -> Tally {
    let (home, mut random) = (Home::new(), StdRng::seed_from_u64(3));
    let mut tally = Tally::default();
    // The next log number is one of these. Each kill may leave one command stored but unanswered.
    let mut expected = 1..=1;
    for _ in 0..kills {
        let mut process = home.command(&["play", "--json"]).spawn().unwrap();
        let mut input = process.stdin.take().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (started, answered_before) = (Instant::now(), tally.answered);
        thread::scope(|scope| {
            let player = scope.spawn(|| {
                let mut answer = String::new();
                while input.write_all(b"/roll 1d20\n").is_ok() {
                    answer.clear();
                    if output.read_line(&mut answer).is_err() || !answer.ends_with('\n') {
                        expected = *expected.start()..=expected.end() + 1;
                        break;
                    }
                    let number = entry(&serde_json::from_str(&answer).unwrap());
                    assert!(expected.contains(&number), "#{number} is not in {expected:?}");
                    expected = number + 1..=number + 1;
                    tally.answered += 1;
                }
            });
            thread::sleep(Duration::from_millis(random.random_range(0..100)));
            assert!(!player.is_finished(), "it ended by itself after {:?}", started.elapsed());
            process.kill().unwrap();
        });
        process.wait().unwrap();
        tally.kills_in_start_up += usize::from(tally.answered == answered_before);
        tally.kills_in_compaction += usize::from(home.path("data/terminal/journal.new").exists());
    }
    assert!(expected.contains(&entry(&home.play("/roll 1d20")[0])));
    tally
}

#[test]
fn a_few_kills_lose_nothing() {
    kill_repeatedly(12);
}
