//! The odds of a roll: exact within a work budget, and sampled past it.

mod bounds;
mod budget;
mod dense;
mod distribution;
mod handful;
mod kinds;
mod mean;
mod pool;
mod ranked;
mod sample;
mod solver;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::line::{Against, Part};
use crate::tree::Node;
use crate::{Error, Expr, Source, limits};
use budget::Halt;
use sample::Sampler;

pub(crate) use bounds::{Bounds, Known, Survey};
pub(crate) use budget::Budget;
pub use distribution::{Contest, Distribution};
use solver::Solver;
use table::Table;

/// The odds of one `;` part of a [`Roll`](crate::Roll).
#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    title: Option<Arc<str>>,
    expr: Expr,
    distribution: Distribution,
    dc: Option<i64>,
    under: Option<i64>,
    volley: Option<u32>,
    opponent: Option<Distribution>,
}

impl Odds {
    /// The part's title, as the user typed it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// What the distribution is of: one repeat, one d20 of a volley, or the first side of a `vs`.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// The distribution of one total.
    pub fn distribution(&self) -> &Distribution {
        &self.distribution
    }

    /// The DC, if there is one.
    pub fn dc(&self) -> Option<i64> {
        self.dc
    }

    /// The target to roll under, if there is one.
    pub fn under(&self) -> Option<i64> {
        self.under
    }

    /// The chance that one total meets the DC or is at most the target, if there is either.
    pub fn success(&self) -> Option<f64> {
        let under = || self.under.map(|target| self.distribution.at_most(target));
        self.dc.map(|dc| self.distribution.at_least(dc)).or_else(under)
    }

    /// For a volley, the chance of each number of successes, from none to all.
    pub fn successes(&self) -> Option<Vec<f64>> {
        Some(dense::binomial(self.volley?, self.success()?))
    }

    /// For a `vs`, the distribution of the second side.
    pub fn opponent(&self) -> Option<&Distribution> {
        self.opponent.as_ref()
    }

    /// For a `vs`, the first side's chances to win, tie and lose.
    pub fn contest(&self) -> Option<Contest> {
        self.opponent.as_ref().map(|opponent| self.distribution.contest(opponent))
    }
}

/// The parts share one budget for exact odds and their ranges, and one for samples.
pub(crate) fn of_line(parts: &[Part], source: &mut dyn Source) -> Result<Vec<Odds>, Error> {
    let is_opposed = |part: &&Part| matches!(part.against, Some(Against::Opponent(_)));
    let sides = parts.len() + parts.iter().filter(is_opposed).count();
    limits::TERMS_FOR_ODDS.check(parts.iter().map(Part::terms).sum::<u64>())?;
    let (mut budget, mut sampler) = (Budget::for_odds(), Sampler::new(source, sides));
    let mut distribution = |expr: &Expr| match exact(expr.node(), &mut budget)? {
        Some(exact) => Ok(exact),
        None => sampler.distribution(expr.node()),
    };
    let each = parts.iter().map(|part| {
        let (volley, single) = part.volley().unzip();
        let expr = single.unwrap_or_else(|| part.expr.clone());
        let first = distribution(&expr)?;
        let (dc, under, opponent) = match &part.against {
            None => (None, None, None),
            Some(Against::Dc(dc)) => (Some(*dc), None, None),
            Some(Against::Under(target)) => (None, Some(*target), None),
            Some(Against::Opponent(opponent)) => (None, None, Some(distribution(opponent)?)),
        };
        let title = part.title.clone();
        Ok(Odds { title, expr, distribution: first, dc, under, volley, opponent })
    });
    each.collect()
}

/// `None` if it is past the budget.
pub(crate) fn exact(node: &Node, budget: &mut Budget) -> Result<Option<Distribution>, Error> {
    let before = budget.left();
    let table = match Solver::new(budget).table(node) {
        Ok(table) => table,
        Err(Halt::OverBudget) => return Ok(None),
        Err(Halt::Refused(error)) => return Err(error),
    };
    // The range may need the same tables again.
    let for_range = Budget::for_range(before - budget.left());
    let bounds = budget.within(for_range, |budget| Bounds::of(node, budget))?;
    Ok(Some(Distribution::from_chances(table.into_totals()).within(bounds)))
}
