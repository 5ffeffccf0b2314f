//! Parses any text as a line of rolls. What parses is printed, reparsed, rolled and given odds.

#![no_main]

use libfuzzer_sys::fuzz_target;
use volley_dice::{Error, Expr, Fair, Roll};

/// Printing adds spaces and brackets, which could take a longer line past the limits.
const LONGEST_REPARSED: usize = 200;

fuzz_target!(|text: &str| {
    match Roll::parse_with(text, &saved) {
        Ok(roll) => check_roll(text, &roll),
        Err(error) => check_refusal(text, &error),
    }
    if let Ok(expr) = Expr::parse(text) {
        check_odds(&expr);
    }
});

fn saved(name: &str) -> Option<String> {
    let text = match name {
        "stab" => "Dagger: 2d6+1 # sly",
        "stats" => "6x 4d6k3",
        "climb" => "d20+stab dc 12",
        "ping" => "ping+1",
        _ => return None,
    };
    Some(text.to_owned())
}

fn dice() -> Fair {
    Fair::new(&[0; 32], "fuzz")
}

fn check_refusal(text: &str, error: &Error) {
    assert!(error.span().is_some_and(|span| text.get(span).is_some()), "{error:?}");
    assert!(!error.message().contains(char::is_control), "{error:?}");
}

fn check_roll(text: &str, roll: &Roll) {
    assert!(roll.reading().chars().count() <= 300);
    let report = roll.roll(&mut dice());
    for row in report.iter().flat_map(|report| report.rows()) {
        assert!(!row.rolled().to_string().is_empty());
    }
    let printed = roll.to_string();
    if printed.len() <= LONGEST_REPARSED {
        let again = Roll::parse(&printed).unwrap_or_else(|error| panic!("{printed:?}: {error}"));
        let totals = again.roll(&mut dice()).map(|report| report.totals());
        if let (Ok(report), Ok(totals)) = (report, totals) {
            assert_eq!(report.totals(), totals, "{printed:?}");
        }
    }
    // Sampling is slow, so only some lines go this way.
    if text.ends_with(';') && text.len() < 24 {
        for odds in roll.odds(&mut dice()).unwrap_or_default() {
            assert!(odds.distribution().mean().is_finite());
            assert!(odds.successes().unwrap_or_default().iter().all(|chance| chance.is_finite()));
        }
    }
}

fn check_odds(expr: &Expr) {
    // Large numbers mostly spend the whole budget, which would leave time for little else.
    let text = expr.to_string();
    let mut numbers = text.split(|it: char| !it.is_ascii_digit());
    if numbers.any(|number| (3..8).contains(&number.len())) && text.len() > 12 {
        return;
    }
    let Ok(odds) = expr.odds() else { return };
    assert!(odds.mean().is_finite());
    let range = odds.min().unwrap_or(i64::MIN)..=odds.max().unwrap_or(i64::MAX);
    let mut dice = dice();
    for rolled in (0..4).filter_map(|_| expr.roll(&mut dice).ok()) {
        assert!(range.contains(&rolled.total()));
        assert!(odds.chances().any(|(total, _)| total == rolled.total()));
    }
}
