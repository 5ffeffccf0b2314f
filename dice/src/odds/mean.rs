//! Exact means, which are often cheap where the whole distribution is not.

use super::budget::{Budget, Halt};
use super::dense::{Dense, binomial};
use super::distribution::careful_sum;
use super::kinds::Kinds;
use super::solver::Solver;
use crate::limits;
use crate::tree::pool::{Pool, Scoring, Sides};
use crate::tree::{Node, Operator};

impl Solver<'_> {
    /// The mean before any rounding down.
    pub(super) fn mean(&mut self, node: &Node) -> Result<f64, Halt> {
        match node.unlabelled() {
            Node::Negate(node) => Ok(-self.mean(node)?),
            Node::Sum(terms) => terms.iter().try_fold(0.0, |sum, term| {
                let sign = if term.operator == Operator::Add { 1.0 } else { -1.0 };
                Ok(sum + sign * self.mean(&term.node)?)
            }),
            Node::Product(terms) if terms.iter().all(|it| it.operator == Operator::Multiply) => {
                terms.iter().try_fold(1.0, |product, term| Ok(product * self.mean(&term.node)?))
            }
            Node::Pool(pool) if has_quick_mean(pool) => self.pool_mean(pool),
            _ => {
                let table = self.table(node)?;
                Ok(careful_sum(
                    table.entries().iter().map(|(value, chance)| value.to_f64() * chance),
                ))
            }
        }
    }

    fn pool_mean(&mut self, pool: &Pool) -> Result<f64, Halt> {
        let counts = self.amounts(&pool.count, limits::check_count)?;
        if let (None, Sides::Numbered(sides)) = (&pool.modifiers, &pool.sides) {
            let mean = |amounts: &[(u32, f64)]| {
                careful_sum(amounts.iter().map(|it| f64::from(it.0) * it.1))
            };
            return Ok(
                mean(&counts) * (mean(&self.amounts(sides, limits::check_sides)?) + 1.0) / 2.0
            );
        }
        let (mut mean, scoring) = (0.0, &pool.modifiers().scoring);
        for (faces, faces_chance) in self.faces(&pool.sides)? {
            let kinds = Kinds::of(&faces, pool.modifiers(), self.budget)?;
            for &(count, count_chance) in &counts {
                self.budget.spend(kinds.all().iter().map(|kind| kind.len()).sum(), 20)?;
                let given = if scoring.selections.is_empty() {
                    mean_of_all(&kinds, count, scoring)
                } else {
                    mean_of_kept(&kinds.first_calm, count, scoring, self.budget)?
                };
                mean += faces_chance * count_chance * given;
            }
        }
        Ok(mean)
    }
}

fn has_quick_mean(pool: &Pool) -> bool {
    let modifiers = pool.modifiers();
    modifiers.scoring.selections.is_empty()
        || modifiers.explosion.is_none()
        || modifiers.compounds()
}

fn mean_of_all(kinds: &Kinds, count: u32, scoring: &Scoring) -> f64 {
    let [first_calm, first_exploding, added_calm, added_exploding] = kinds.all().map(|kind| {
        careful_sum(kind.entries().map(|(value, chance)| scoring.score_die(value) as f64 * chance))
    });
    let (count, explodes) = (f64::from(count), kinds.first_explodes());
    let first = count * (first_calm + first_exploding);
    if explodes == 0.0 {
        return first;
    }
    let chains =
        if kinds.adds_once { 1.0 - (1.0 - explodes).powf(count) } else { count * explodes };
    first + chains * (added_calm + added_exploding) / kinds.added_calm.mass()
}

/// The number of dice that show a given face or less is binomial, and says how many of those stay.
fn mean_of_kept(
    die: &Dense,
    count: u32,
    scoring: &Scoring,
    budget: &mut Budget,
) -> Result<f64, Halt> {
    budget.spend(die.len(), 15 * (u64::from(count) + 10))?;
    let kept = scoring.kept(count.into());
    let (mut at_most, mut kept_below) = (0.0, 0.0);
    Ok(careful_sum(die.entries().map(|(value, chance)| {
        at_most += chance;
        let stay = |dice: u64| (dice.clamp(kept.start, kept.end) - kept.start) as f64;
        let kept_here: f64 =
            (0..).zip(binomial(count, at_most)).map(|(dice, it)| stay(dice) * it).sum();
        (kept_here - std::mem::replace(&mut kept_below, kept_here))
            * scoring.score_die(value) as f64
    })))
}
