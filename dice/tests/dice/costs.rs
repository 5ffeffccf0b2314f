//! The costliest legal lines are bounded, by counts that are the same on every machine.

use volley_dice::{Error, Expr, Fair, Roll, Source};

use crate::sources::fair;

/// Fair dice, counted.
struct Counted(Fair, usize);

impl Source for Counted {
    fn die(&mut self, sides: u32) -> Result<u32, Error> {
        self.1 += 1;
        self.0.die(sides)
    }
}

fn dice_sampled(line: &str) -> usize {
    let mut source = Counted(fair(), 0);
    Roll::parse(line).unwrap().odds(&mut source).unwrap();
    source.1
}

/// A line in which `many` is a saved roll of 200 parts that take no dice.
fn with_many(line: &str) -> Result<Roll, Error> {
    Roll::parse_with(line, &|name| (name == "many").then(|| "0d6;".repeat(200)))
}

#[test]
fn the_parts_of_a_line_share_its_samples() {
    assert_eq!(dice_sampled(&"d5000*d5000;".repeat(50)), 2 * 100_000);
}

#[test]
fn dice_with_many_modifiers_get_fewer_samples() {
    let rerolls: String = (1..=150).map(|face| format!("r={face}")).collect();
    let dice = dice_sampled(&format!("100d1000000{rerolls}"));
    assert!((30_000..50_000).contains(&dice), "{dice}");
}

#[test]
fn a_line_that_cannot_afford_two_samples_of_each_side_is_refused() {
    let rerolls: String = (1..=150).map(|face| format!("r={face}")).collect();
    let line = format!("few vs (999+0*d2)d1000000{rerolls}!>200000");
    let saved = |name: &str| (name == "few").then(|| "1;".repeat(10));
    let error = Roll::parse_with(&line, &saved).unwrap().odds(&mut fair());
    assert_eq!(error.unwrap_err().message(), "This line rolls too many dice to estimate its odds.");
}

#[test]
fn rolls_that_take_no_dice_are_still_counted() {
    assert!(with_many("50x many").is_ok());
    let message = "One command can make at most 10,000 rolls, repeats included.";
    assert_eq!(with_many("50x many; 1").unwrap_err().message(), message);
}

#[test]
fn repeats_volleys_and_opponents_count_toward_the_terms_of_a_line() {
    let (sum, label) = ("+1".repeat(200), "x".repeat(900));
    for line in [
        format!("10x many vs 0{sum}"),
        format!("10x 100d20{sum} dc 10"),
        format!("10x many vs 0d6{}", "k1".repeat(200)),
        format!("100x 100d20[{label}] dc 10"),
    ] {
        let message = "One command can work out at most 100,000 terms, repeats included.";
        assert_eq!(with_many(&line).unwrap_err().message(), message, "{line}");
    }
    let volleys = Roll::parse("100x 100d20+5+2[cover] dc 15").unwrap();
    assert_eq!(volleys.roll(&mut fair()).unwrap().rows().len(), 10_000);
}

#[test]
fn an_opponent_counts_for_each_part_toward_the_terms_of_odds() {
    assert_eq!(with_many("many vs 1d6+1").unwrap().odds(&mut fair()).unwrap().len(), 200);
    let error = with_many(&format!("many vs 0{}", "+1".repeat(30))).unwrap().odds(&mut fair());
    let message = "Odds can be worked out for at most 5,000 terms at a time.";
    assert_eq!(error.unwrap_err().message(), message);
}

#[test]
fn an_expression_gets_a_short_check_and_a_line_or_a_stored_one_a_long_check() {
    for text in ["100/(2*d100-101)", "1/(4d6k3-10.5)", "(d100%7)d6", "d(abs(2*d20-21))"] {
        assert!(Expr::parse(text).is_ok(), "{text}");
    }
    let prime = "1/(d100*d100-101)";
    assert!(Expr::parse(prime).unwrap_err().message().starts_with("This divisor can be zero."));
    assert!(Roll::parse(prime).is_ok() && Expr::parse_stored(prime).is_ok());
    assert!(Expr::parse_stored("1/(d100*d100-100)").is_err());
}

#[test]
fn a_constant_count_is_exact_when_the_check_has_spent_its_budget() {
    let text = format!("(d9{})d1 + ({{3, 3, 1}}=3)d6", "%d9".repeat(100));
    assert!(Expr::parse(&text).unwrap().to_string().ends_with("2d6"));
}
