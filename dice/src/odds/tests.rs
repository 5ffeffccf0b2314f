//! What each kind of work is charged. The benchmarks show what a step comes to in time.

use super::dense::Dense;
use super::*;

/// Whether the odds are exact, and the steps that finding out took.
fn charged(text: &str) -> (bool, u64) {
    let mut budget = Budget::for_odds();
    let is_exact = exact(Expr::parse(text).unwrap().node(), &mut budget).unwrap().is_some();
    (is_exact, Budget::for_odds().left() - budget.left())
}

#[test]
fn real_rolls_take_a_small_part_of_the_budget() {
    for text in ["4d6k3", "2d20kh1+7", "40d6", "10d10!t8f1", "20d10kh10", "d100*d100", "d100%7"] {
        let (is_exact, steps) = charged(text);
        assert!(is_exact && steps < Budget::for_odds().left() / 200, "{text}: {steps}");
    }
}

#[test]
fn a_long_table_pays_for_its_memory_however_it_is_made() {
    // Each holds 20,000 values. At this price the budget runs out at about 2 million.
    for text in ["d20000", "d200*1000+d100", "d200+d100/101", "max(d5000*2, d5000*2+1)"] {
        assert!(charged(text).1 > 250 * 20_000, "{text}: {:?}", charged(text));
    }
}

#[test]
fn what_cannot_fit_is_given_up_before_the_budget_is_spent() {
    let rerolls: String = (1..=150).map(|face| format!("r={face}")).collect();
    let many_rerolls = format!("d1000000{rerolls}");
    for text in ["d5000*d5000", "d999/d999", "{d2*999999, d2*999999, d2}k2", &many_rerolls] {
        let (is_exact, steps) = charged(text);
        assert!(!is_exact && steps < Budget::for_odds().left() / 4, "{text}: {steps}");
    }
}

#[test]
fn a_range_that_needs_tables_pays_from_the_same_budget() {
    let (expr, mut budget) = (Expr::parse("d100*d20%7").unwrap(), Budget::for_odds());
    assert!(Solver::new(&mut budget).table(expr.node()).is_ok());
    let for_table = Budget::for_odds().left() - budget.left();
    assert!(charged("d100*d20%7").1 >= 2 * for_table);

    let mut just_enough = Budget::for_odds().at_most(for_table);
    let found = exact(expr.node(), &mut just_enough).unwrap().unwrap();
    assert_eq!((found.min(), found.max(), just_enough.left()), (Some(0), Some(6), 0));
}

#[test]
fn every_way_that_a_pool_can_split_is_paid_for() {
    let (pool, mut budget) = (Expr::parse("(d60)d2xok1").unwrap(), Budget::for_expression());
    assert!(matches!(Solver::new(&mut budget).table(pool.node()), Err(Halt::OverBudget)));
    assert!(budget.left() < 2_000, "it ran out while the cases were being listed");
}

#[test]
fn a_convolution_is_the_sum_over_all_pairs_at_every_length() {
    let table = |length: i64, gap: i64| {
        let entries = (1..=length).filter(move |it| it % gap != 0).map(|it| (it, it as f64));
        Dense::collect(entries, &mut Budget::for_odds()).ok().unwrap()
    };
    for (short, long, gap) in (1..20).flat_map(|it| [(it, it, 99), (it, 31, 99), (it, 31, 11)]) {
        let (first, second) = (table(short, gap), table(long, gap));
        let pairs = first.entries().flat_map(|left| {
            second.entries().map(move |right| (left.0 + right.0, left.1 * right.1))
        });
        let found = first.convolve(&second, &mut Budget::for_odds()).ok().unwrap();
        assert_eq!(found.entries().collect::<Vec<_>>(), table::merged(pairs.collect()));
    }
}
