//! Odds that are too large to enumerate, and what is built on a distribution.

use volley_dice::{Distribution, Expr, Odds, Roll};

use crate::sources::fair;

fn odds(text: &str) -> Odds {
    Roll::parse(text).unwrap().odds(&mut fair()).unwrap().remove(0)
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

/// The means of kept dice were worked out with icepool 2.1.3.
#[test]
fn means_and_true_ranges() {
    let rows = [
        ("500d8", Some(500), Some(4000), 2250.0),
        ("30d12kh12", Some(12), Some(144), 119.59811820003),
        ("60d20kl4", Some(4), Some(80), 5.52910026886),
        ("9d8dh2dl3", Some(4), Some(32), 19.60127663612),
        ("12d8!", Some(12), None, 61.71428571429),
        ("8d10!k4", Some(4), Some(40), 31.4814669532),
        ("5d8!!kl2", Some(2), None, 5.05468838646),
        ("6d8r2k3", Some(3), Some(24), 19.9361211285),
        ("{5d4+4d10}k5", Some(5), Some(44), 27.00989257813),
        ("{3d8, 2d12, d20, 11}dl1dh1", Some(5), Some(44), 23.99163479275),
        ("3d8!1", Some(6), None, 15.42857142857),
        ("4d8!t8f1", Some(-4), None, 0.0),
        ("-d8!", None, Some(-1), -5.14285714286),
        ("d8!ma1 % 2", Some(0), Some(1), 0.88888888889),
        ("(d4!)d8", Some(1), None, 15.0),
        ("min(d8!, 20)", Some(1), Some(20), 5.11328125),
        ("d8! > 900", Some(0), Some(1), 0.0),
        ("d4! = 8", Some(0), Some(0), 0.0),
        ("abs(500d2 - 500)", Some(0), Some(500), 250.0),
        ("6/(2*d4-5)", Some(-6), Some(6), 0.0),
    ];
    for (text, min, max, mean) in rows {
        let found = Expr::parse(text).unwrap().odds().unwrap();
        assert_eq!((found.min(), found.max(), found.margin()), (min, max, None), "{text}");
        assert!((found.mean() - mean).abs() < 1e-9, "{text}: {}", found.mean());
    }
}

#[test]
fn an_endless_tail_is_followed_far_enough() {
    let found = odds("d4!");
    assert_near(found.distribution().at_least(41) * 4_f64.powi(10), 1.0);
    assert!(found.distribution().chances().all(|(total, _)| total % 4 != 0));
}

#[test]
fn percentiles_and_chances() {
    let found = odds("2d4").distribution().clone();
    assert_eq!([0.0, 0.0625, 0.07, 0.5, 1.0].map(|share| found.percentile(share)), [2, 2, 3, 5, 8]);
    assert_eq!([-5, 2, 7, 9].map(|total| found.at_least(total)), [1.0, 1.0, 0.1875, 0.0]);
}

#[test]
fn a_dc_a_volley_and_an_opponent() {
    let single = odds("d20+2 dc 18");
    assert_near(single.success().unwrap(), 0.25);
    assert_eq!((single.successes(), single.contest()), (None, None));

    let volley = odds("2d20+2 dc 18");
    assert_eq!(volley.distribution(), single.distribution());
    for (found, expected) in volley.successes().unwrap().into_iter().zip([0.5625, 0.375, 0.0625]) {
        assert_near(found, expected);
    }

    let contest = odds("d4+1 vs d4").contest().unwrap();
    assert_eq!([contest.win(), contest.tie(), contest.lose()], [0.625, 0.1875, 0.1875]);
}

#[test]
fn past_the_budget_it_samples_and_says_so() {
    let text = "d5000 * d5000 / 2";
    assert!(Expr::parse(text).unwrap().odds().is_err());
    let found = odds(text).distribution().clone();
    assert_eq!(
        (found.min(), found.max(), found.samples()),
        (Some(0), Some(12_500_000), Some(100_000))
    );
    let (error, margin) = (found.mean() - (2500.5 * 2500.5 / 2.0 - 0.125), found.margin().unwrap());
    assert!(error.abs() < 2.0 * margin && margin < 20_000.0, "{error} ± {margin}");
}

#[test]
fn a_sampled_roll_keeps_an_exact_mean_where_it_can() {
    for factor in ["3d8r2!", "3d8xo>5t4", "5d8dh1dl2", "(d4)d8ra", "(d4)d(d8)"] {
        // The many parts leave few samples for each, which keeps this quick.
        let line = format!("d9999 * d9999 * {factor}{}", "; 1".repeat(40));
        let found = odds(&line).distribution().clone();
        assert_eq!(found.margin(), Some(0.0), "{factor}");
        assert_near(found.mean() / 5000.0 / 5000.0, odds(factor).distribution().mean());
    }
}

#[test]
fn chances_given_by_the_caller_are_sorted_merged_and_scaled() {
    let found = Distribution::from_chances([(5, 1.0), (1, 2.0), (9, 0.0), (5, 5.0), (7, f64::NAN)]);
    assert_eq!(found.chances().collect::<Vec<_>>(), [(1, 0.25), (5, 0.75)]);
    assert_eq!((found.min(), found.max(), found.mean()), (Some(1), Some(5), 4.0));
    assert_eq!(Distribution::from_chances([]).chances().collect::<Vec<_>>(), [(0, 1.0)]);
}
