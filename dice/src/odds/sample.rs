//! Estimates a distribution that is past the budget for exact odds.

use super::{Budget, Distribution, Solver};
use crate::odds::Bounds;
use crate::roller::Roller;
use crate::tree::Node;
use crate::{Error, Source};

const MOST_SAMPLES: u64 = 100_000;
/// No fewer can give a margin of error.
const FEWEST_SAMPLES: u64 = 2;

/// What all the samples of one line can take, counted in plain dice.
const WORK: u64 = 2_000_000;

/// Samples the sides of one line, each with an equal share of the work.
pub(super) struct Sampler<'a> {
    roller: Roller<'a>,
    sides: usize,
    work_done: u64,
}

impl<'a> Sampler<'a> {
    /// `sides` is the number of distributions that the line asks for.
    pub(super) fn new(source: &'a mut dyn Source, sides: usize) -> Self {
        Self { roller: Roller::new(source), sides, work_done: 0 }
    }

    pub(super) fn distribution(&mut self, node: &Node) -> Result<Distribution, Error> {
        let totals = self.totals(node)?;
        let mut budget = Budget::for_summary(self.sides);
        let mean = node.is_whole().then(|| Solver::new(&mut budget).mean(node).ok()).flatten();
        Ok(Distribution::from_samples(&totals, mean).within(Bounds::of(node, &mut budget)?))
    }

    fn share(&self, whole: u64) -> u64 {
        whole / self.sides as u64
    }

    fn totals(&mut self, node: &Node) -> Result<Vec<i64>, Error> {
        let (for_each_die, for_terms) = (work_of_a_die(node), 3 * node.terms());
        let (most, end) = (self.share(MOST_SAMPLES), self.work_done + self.share(WORK));
        let mut totals = Vec::new();
        for taken in 0..most.max(FEWEST_SAMPLES) {
            if taken >= FEWEST_SAMPLES && self.work_done >= end {
                break;
            }
            // A side passes its share if it must, so the line needs a limit of its own.
            if self.work_done > 2 * WORK {
                return Err(Error::custom("This line rolls too many dice to estimate its odds."));
            }
            let (total, dice) = self.roller.sample(node)?;
            totals.push(total);
            self.work_done += dice as u64 * for_each_die + for_terms;
        }
        Ok(totals)
    }
}

/// What the costliest die takes, in plain dice: it meets each modifier, and may be sorted.
fn work_of_a_die(node: &Node) -> u64 {
    let (mut modifiers, mut is_ranked) = (0, false);
    node.walk(&mut |node| match node {
        Node::Pool(pool) => {
            modifiers = modifiers.max(pool.modifiers().count());
            is_ranked |= !pool.modifiers().scoring.selections.is_empty();
        }
        Node::Merged(_) => is_ranked = true,
        _ => {}
    });
    1 + modifiers / 3 + u64::from(is_ranked)
}
