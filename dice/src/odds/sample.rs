//! Estimates a distribution that is past the budget for exact odds.

use super::{Budget, Distribution, Solver};
use crate::bounds::Bounds;
use crate::roller::Roller;
use crate::tree::Node;
use crate::{Error, Source};

const MOST_SAMPLES: usize = 100_000;

/// The dice and operations that all the samples of one line can take.
const WORK: usize = 4_000_000;

/// `sides` is the number of distributions that the line asks for.
pub(super) fn distribution(
    node: &Node,
    sampler: &mut dyn Source,
    sides: usize,
) -> Result<Distribution, Error> {
    let mut operations = 0;
    node.walk(&mut |_| operations += 1);
    let mut roller = Roller::new(sampler);
    let (mut totals, mut work) = (Vec::new(), 0);
    while totals.len() < 2 || (totals.len() < MOST_SAMPLES / sides && work < WORK / sides) {
        let (total, dice) = roller.sample(node)?;
        totals.push(total);
        work += dice + 2 * operations;
    }
    let mut budget = Budget::for_summary(sides);
    let exact_mean = node.is_whole().then(|| Solver::new(&mut budget).mean(node).ok()).flatten();
    Ok(Distribution::from_samples(&totals, exact_mean).within(Bounds::of(node, &mut budget)?))
}
