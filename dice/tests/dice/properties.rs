//! Laws that hold for generated rolls. `PROPTEST_CASES` sets how many are tried.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use volley_dice::{Expr, Roll};

use crate::sources::{enumerate, fair};

fn one_of(texts: &'static [&str]) -> impl Strategy<Value = String> + Clone {
    select(texts).prop_map(str::to_owned)
}

/// One of `texts`, or more often nothing.
fn maybe(texts: &'static [&str]) -> impl Strategy<Value = String> + Clone {
    prop_oneof![3 => Just(String::new()), 2 => one_of(texts)]
}

fn selection() -> impl Strategy<Value = String> + Clone {
    maybe(&["kh1", "kl1", "k2", "kl2", "dl1", "dh1", "kh2kl1", "dh1dl1", "k0"])
}

fn count() -> impl Strategy<Value = String> + Clone {
    maybe(&["cs>=2", "cs<3", "cs=2", "t3f1", "cs=1f>2", "cf<=1", "f1", "cs>4"])
}

fn pool() -> impl Strategy<Value = String> + Clone {
    let modifiers = (
        maybe(&["r", "ro2", "rr1", "rr>2", "r1r3", "ro2rr1"]),
        maybe(&["!", "!1", "!!", "!p", "!!p", "xo", "xo<3", "ra", "ra1", "!>=3", "!p1", "!!1"]),
        maybe(&["mi2", "ma2", "mi1ma3"]),
        selection(),
        count(),
    );
    let dice = (
        one_of(&["", "0", "1", "2", "2", "3", "3", "(d2)", "(d3-1)"]),
        one_of(&["2", "3", "3", "4", "4", "F", "(d2+1)"]),
    );
    (dice, modifiers)
        .prop_map(|((count, sides), (a, b, c, d, e))| format!("{count}d{sides}{a}{b}{c}{d}{e}"))
}

fn expression() -> impl Strategy<Value = String> {
    let plain = one_of(&["d2", "d3", "d4", "2d2", "dF", "1", "2", "-3", "0.5", "d2[x]"]);
    let merged = (pool(), pool(), selection(), count())
        .prop_map(|(a, b, c, d)| format!("{{{a} + {b}}}{c}{d}"));
    let leaf = prop_oneof![4 => pool(), 4 => plain, 1 => merged];
    leaf.prop_recursive(2, 4, 2, |inner| {
        let operator = one_of(&["+", "-", "*", "/", "//", " % ", " >= ", " < ", " = ", " != "]);
        let function = one_of(&["floor", "ceil", "round", "abs", "-", ""]);
        let members = prop::collection::vec(inner.clone(), 2..4).prop_map(|it| it.join(", "));
        prop_oneof![
            4 => (inner.clone(), operator, inner.clone()).prop_map(|(a, b, c)| format!("({a}){b}{c}")),
            2 => (function, inner).prop_map(|(name, value)| format!("{name}({value})")),
            1 => (one_of(&["min", "max"]), members.clone()).prop_map(|(a, b)| format!("{a}({b})")),
            2 => (members, selection(), count()).prop_map(|(a, b, c)| format!("{{{a}}}{b}{c}")),
        ]
    })
}

fn expr() -> impl Strategy<Value = Expr> {
    expression().prop_filter_map("refused", |text| Expr::parse(&text).ok())
}

/// Pieces of notation in any order, most of which is refused.
fn scramble() -> impl Strategy<Value = String> {
    let piece = one_of(&[
        "d", "d6", "2d20", "4", "0", " ", " ", "+", "−", "×", "/", "%", "(", ")", "{", "}", "[",
        "]", ",", ";", ":", "#", "!", "x", "k", "r", "t", "f", ">", "≥", "=", ".", "adv", " dc ",
        " vs ", "é",
    ]);
    prop::collection::vec(piece, 0..9).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        max_local_rejects: u32::MAX,
        ..Config::default()
    })]

    #[test]
    fn printing_and_reparsing_keeps_the_meaning(expr in expr()) {
        let again = Expr::parse(&expr.to_string()).unwrap();
        prop_assert_eq!(again.to_string(), expr.to_string());
        let (mut first, mut second) = (fair(), fair());
        for _ in 0..10 {
            prop_assert_eq!(expr.roll(&mut first)?.total(), again.roll(&mut second)?.total());
        }
    }

    #[test]
    fn rolls_stay_in_the_computed_range(expr in expr()) {
        let Ok(odds) = expr.odds() else { return Ok(()) };
        let range = odds.min().unwrap_or(i64::MIN)..=odds.max().unwrap_or(i64::MAX);
        let mut dice = fair();
        for _ in 0..50 {
            prop_assert!(range.contains(&expr.roll(&mut dice)?.total()), "{}", expr);
        }
    }

    #[test]
    fn odds_equal_enumeration(expr in expr()) {
        let Ok(odds) = expr.odds() else { return Ok(()) };
        let counted = enumerate(&expr, 4096);
        let unseen = 1.0 - counted.values().sum::<f64>();
        let computed: std::collections::BTreeMap<_, _> = odds.chances().collect();
        for total in counted.keys().chain(computed.keys()) {
            let excess = computed.get(total).unwrap_or(&0.0) - counted.get(total).unwrap_or(&0.0);
            prop_assert!((-1e-12..unseen + 1e-12).contains(&excess), "{} at {}", expr, total);
        }
        if unseen < 1e-12 {
            let ends = (counted.keys().next().copied(), counted.keys().last().copied());
            prop_assert_eq!((odds.min(), odds.max()), ends, "{}", expr);
        }
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in scramble()) {
        match Roll::parse(&text) {
            Ok(roll) => prop_assert!(Roll::parse(&roll.to_string())?.same_dice(&roll)),
            Err(error) => prop_assert!(error.span().is_some_and(|span| text.get(span).is_some())),
        }
    }
}
