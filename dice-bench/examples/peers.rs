//! Times `volley-dice` beside its peers, and prints Markdown tables.
//!
//! The contenders take turns over many short rounds and each keeps its best, so that other work on
//! the machine favours none of them.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use tyche::dice::roller::FastRand;
use tyche::expr::Describe;
use volley_dice::{Expr, Fair, Roll, Source};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each roll, and how caith spells it.
const ROLLS: [(&str, &str); 4] =
    [("1d20+5", "1d20+5"), ("4d6kh3", "4d6K3"), ("8d6+2d8+4", "8d6+2d8+4"), ("100d6", "100d6")];
const ODDS: [&str; 4] = ["100d6", "20d10kh10", "50d20kh5", "10d6!"];
const LARGE_ODDS: [&str; 7] = [
    "1000d6",
    "100d100kh50",
    "100d10!kh50",
    "1000d100",
    "1d1000*1d1000",
    "1000d6dl1",
    "1000d1000000",
];

/// The generator that tyche uses, so that only the crates differ. caith gets one as quick.
struct Quick(fastrand::Rng);

impl Source for Quick {
    fn die(&mut self, sides: u32) -> Result<u32, volley_dice::Error> {
        Ok(self.0.u32(1..=sides))
    }
}

fn main() -> Outcome<()> {
    match std::env::args().nth(1).as_deref() {
        Some("rolls") => rolls(),
        Some("odds") => odds(),
        Some("budget") => budget(),
        _ => Err("say what to time: rolls, odds or budget".into()),
    }
}

/// From text to a total and its working.
fn rolls() -> Outcome<()> {
    println!(
        "| Roll | `Expr` | `Expr`, `Fair` dice | `Roll` | tyche | caith | Faster peer ÷ `Expr` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut quick = Quick(fastrand::Rng::with_seed(1));
    let mut fair = Fair::new(&[1; 32], "benchmark");
    let mut for_tyche = FastRand::with_seed(1);
    let mut for_caith = SmallRng::seed_from_u64(1);
    for (text, caith_text) in ROLLS {
        let mut best = [f64::MAX; 5];
        for _ in 0..400 {
            let round = [
                microseconds(200, || expr(text, &mut quick))?,
                microseconds(200, || expr(text, &mut fair))?,
                microseconds(200, || {
                    let report = Roll::parse(black_box(text))?.roll(&mut quick)?;
                    Ok(report
                        .rows()
                        .first()
                        .map(|row| (row.rolled().total(), row.rolled().to_string())))
                })?,
                microseconds(200, || {
                    let expr: tyche::Expr = black_box(text).parse()?;
                    let rolled = expr.eval(&mut for_tyche)?;
                    Ok((rolled.calc()?, rolled.describe(None)))
                })?,
                microseconds(200, || {
                    let roller = caith::Roller::new(black_box(caith_text))?;
                    Ok(roller.roll_with(&mut for_caith)?.to_string())
                })?,
            ];
            best.iter_mut().zip(round).for_each(|(best, time)| *best = best.min(time));
        }
        let [ours, _, _, tyche, caith] = best;
        let times = best.map(|time| format!("{time:.2} µs")).join(" | ");
        println!("| `{text}` | {times} | {:.1} |", tyche.min(caith) / ours);
    }
    Ok(())
}

fn expr(text: &str, source: &mut dyn Source) -> Outcome<(i64, String)> {
    let rolled = Expr::parse(black_box(text))?.roll(source)?;
    Ok((rolled.total(), rolled.to_string()))
}

/// From text to the exact distribution and its mean.
fn odds() -> Outcome<()> {
    println!("| Roll | Volley | icepool | Ratio |\n|---|--:|--:|--:|");
    for text in ODDS {
        let mean = || Ok(Expr::parse(black_box(text))?.odds()?.mean());
        let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
        for _ in 0..15 {
            ours = ours.min(microseconds(5, mean)? / 1e3);
            let (milliseconds, their_mean) = icepool(text)?;
            if (their_mean - mean()?).abs() > 1e-9 {
                return Err(format!("icepool gives {text} a mean of {their_mean}").into());
            }
            theirs = theirs.min(milliseconds);
        }
        println!("| `{text}` | {ours:.3} ms | {theirs:.1} ms | {:.0} |", theirs / ours);
    }
    Ok(())
}

/// A new process each time, because icepool remembers what it has worked out.
fn icepool(text: &str) -> Outcome<(f64, f64)> {
    let script = include_str!("../time_icepool.py");
    let output = Command::new("python3").args(["-c", script, text]).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let Some((milliseconds, mean)) = printed.trim().split_once(' ') else {
        return Err(
            format!("icepool did not run: {}", String::from_utf8_lossy(&output.stderr)).into()
        );
    };
    Ok((milliseconds.parse()?, mean.parse()?))
}

/// Rolls on either side of the work budget.
fn budget() -> Outcome<()> {
    println!("| Roll | Odds | Time |\n|---|---|--:|");
    let mut fair = Fair::new(&[1; 32], "benchmark");
    for text in LARGE_ODDS {
        let mut samples = || Ok(Roll::parse(text)?.odds(&mut fair)?[0].distribution().samples());
        let mut best = f64::MAX;
        for _ in 0..5 {
            best = best.min(microseconds(1, &mut samples)? / 1e3);
        }
        let kind = samples()?.map_or("exact".to_owned(), |count| format!("{count} samples"));
        println!("| `{text}` | {kind} | {best:.0} ms |");
    }
    Ok(())
}

/// The mean time of one of `runs`.
fn microseconds<T>(runs: u32, mut work: impl FnMut() -> Outcome<T>) -> Outcome<f64> {
    let start = Instant::now();
    for _ in 0..runs {
        black_box(work()?);
    }
    Ok(start.elapsed().as_secs_f64() * 1e6 / f64::from(runs))
}
