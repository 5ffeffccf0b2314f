//! The processor time of a player's attack with the enemy's automatic answer, in the terminal.
//!
//! `cargo bench --bench attack -- [OTHER_BINARY] [--lines N] [--runs N]`
//!
//! Each figure is user and system time for one line: a long script's less a short one's, so that
//! starting and stopping cancel out. It is the median of several runs, in which the binaries take
//! turns. A sync costs processor time too, so each is measured on a RAM disk and on the real one.

#![allow(clippy::expect_used)]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use clap::Parser;
use serde_json::Value;
use tempfile::TempDir;

/// The lines of the short script: enough to fill the undo history, so that each later one is alike.
const WARM_UP: usize = 60;
const PACK_BYTES: usize = 58_000;

#[derive(Parser)]
struct Options {
    /// Another build of volley to measure beside this one
    other: Option<PathBuf>,
    /// How many more lines the long script has
    #[arg(long, default_value_t = 2_000, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// How many times each figure is measured
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A line that is played over and over.
struct Case {
    name: String,
    set_up: Vec<String>,
    line: String,
    /// Whether each line plays a whole round.
    is_attack: bool,
}

impl Case {
    fn attack(system: &str, foe: &str, attack: &str) -> Self {
        let set_up = vec![
            format!("/fight start {system}"),
            "/config enemies=auto".into(),
            "ann: /join hp=1000000".into(),
            format!("/add {foe} hp=1000000"),
            "/initiative".into(),
        ];
        let line = format!("ann: /attack {attack}");
        Self { name: format!("`{system}`"), set_up, line, is_attack: true }
    }

    fn all() -> [Self; 5] {
        let titan = || Self::attack("titan", "stompa", "turbolaser stompa done");
        let mut with_pack =
            Self { name: "`titan`, with an unrelated 58 KB pack".into(), ..titan() };
        with_pack.set_up.insert(0, "/pack import unrelated.toml".into());
        let roll = "/roll 1d20";
        [
            Self { name: format!("`{roll}`"), set_up: vec![], line: roll.into(), is_attack: false },
            titan(),
            Self::attack("opposed", "ogre", "sword ogre"),
            Self::attack("drakensang", "orc", "sword orc"),
            with_pack,
        ]
    }
}

/// How and where a binary is run.
struct Conditions<'a> {
    arguments: &'a [&'a str],
    disk: &'a Path,
}

impl Conditions<'_> {
    fn microseconds_a_line(&self, binary: &Path, case: &Case, lines: usize) -> f64 {
        let [short, long] =
            [WARM_UP, WARM_UP + lines].map(|count| self.seconds(binary, case, count));
        (long - short) * 1e6 / lines as f64
    }

    /// Plays the case's line `count` times in a new store, and checks that each was accepted.
    fn seconds(&self, binary: &Path, case: &Case, count: usize) -> f64 {
        let folder = TempDir::new_in(self.disk).expect("a folder to run in");
        fs::write(folder.path().join("unrelated.toml"), unrelated_pack()).expect("a pack");
        let lines = case.set_up.iter().chain(std::iter::repeat_n(&case.line, count));
        let script: String = lines.map(|line| format!("{line}\n")).collect();
        let timed = run(binary, self.arguments, folder.path(), &script);

        // A refused line takes no number in the log.
        let after = run(binary, &["play", "--json"], folder.path(), "/roll 1d1\n");
        let answer: Value = serde_json::from_slice(&after.stdout).expect("a line of JSON");
        let number = format!("#{}", case.set_up.len() + count + 1);
        let is_whole = answer["text"].as_str().is_some_and(|text| text.contains(&number));
        assert!(
            is_whole,
            "{}: a line was refused, since this is not {number}: {answer}",
            case.name
        );
        if case.is_attack {
            assert_eq!(answer["table"]["round"], count + 1, "{}: a round was left open", case.name);
        }
        child_seconds(&String::from_utf8_lossy(&timed.stderr))
    }
}

/// Runs a script. The shell then adds its child's times, to the millisecond, to standard error.
fn run(binary: &Path, arguments: &[&str], folder: &Path, script: &str) -> Output {
    let path = folder.join("script.play");
    fs::write(&path, script).expect("a script");
    let mut shell = Command::new("bash");
    shell.args(["--norc", "-c", r#""$0" "$@" && times >&2"#]).arg(binary).args(arguments);
    shell.current_dir(folder).env_clear().env("VOLLEY_DATA", "data");
    let output = shell.stdin(File::open(path).expect("the script")).output().expect("bash");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Adds up the last line of `times`, such as `0m0.120s 0m0.031s`.
fn child_seconds(times: &str) -> f64 {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(minutes.parse::<f64>().ok()? * 60.0 + seconds.parse::<f64>().ok()?)
    };
    let sum = times.lines().last().and_then(|line| line.split(' ').map(seconds).sum());
    sum.expect("the output of times")
}

/// Homebrew for another system, which no attack here has any use for.
fn unrelated_pack() -> String {
    let mut pack = String::from("name = \"unrelated\"\nsystem = \"powerquest\"\n");
    for number in 1.. {
        pack += &format!(
            "[weapons.spear-{number}]\nabout = \"One of a great many spears, each much like the last.\"\n\
             damage = \"2d6+{number}\"\nrange = 3\n\
             [units.guard-{number}]\nabout = \"One of a great many guards, each with a spear.\"\n\
             chp = 30\narmour = 2\nhit = 55\nweapons = [\"spear-{number}\"]\n"
        );
        if pack.len() >= PACK_BYTES {
            break;
        }
    }
    pack
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    let options = Options::parse();
    let other = options.other.map(|path| path.canonicalize().expect("the other binary"));
    let binaries: Vec<PathBuf> =
        [env!("CARGO_BIN_EXE_volley").into()].into_iter().chain(other).collect();
    // The system's temporary folder may be in memory, so the real disk is that of `target`.
    let disks = [("RAM", Path::new("/dev/shm")), ("disk", Path::new(env!("CARGO_TARGET_TMPDIR")))];

    let headings = ["Line", "Through", "Data on", "This build", "The other", "Share"];
    let headings = &headings[..if binaries.len() > 1 { 6 } else { 4 }];
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
    for (disk_name, disk) in disks.into_iter().filter(|(_, path)| path.is_dir()) {
        for arguments in [&["play", "--json"][..], &["play"]] {
            let conditions = Conditions { arguments, disk };
            for case in Case::all() {
                let mut samples = vec![Vec::new(); binaries.len()];
                for _ in 0..options.runs {
                    for (binary, samples) in binaries.iter().zip(&mut samples) {
                        samples.push(conditions.microseconds_a_line(
                            binary,
                            &case,
                            options.lines.into(),
                        ));
                    }
                }
                let times: Vec<f64> = samples.into_iter().map(median).collect();
                let mut row =
                    vec![case.name, format!("`{}`", arguments.join(" ")), disk_name.into()];
                row.extend(times.iter().map(|time| format!("{time:.0} µs")));
                if let [ours, theirs] = times[..] {
                    row.push(format!("{:.0}%", ours / theirs * 100.0));
                }
                println!("| {} |", row.join(" | "));
            }
        }
    }
}
