//! The true least and greatest values of a tree, however unlikely they are.
//!
//! Operands are independent, so for most operators the ends of the result follow from the ends of
//! the operands. The others (`%`, `=`, and `abs` or a divisor on both sides of zero) look at the
//! possible values. If that is past the budget, they give a range that is safe but too wide.

mod edge;
mod pool;

use std::cmp::Ordering;

use crate::Error;
use crate::odds::{Budget, Solver, Table};
use crate::ratio::Ratio;
use crate::tree::pool::{Scoring, Tally};
use crate::tree::{Comparison, Function, Group, Node, Operator, Term};
use edge::Edge;

const ZERO: Edge = Edge::At(Ratio::ZERO);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bounds {
    low: Edge,
    high: Edge,
}

/// What a search for bounds may spend, and what it has already found.
pub(crate) struct Survey<'a> {
    pub(crate) budget: &'a mut Budget,
    pub(crate) known: &'a mut Known,
}

/// The bounds of pools. One in nested divisors is asked about at every level.
#[derive(Default)]
pub(crate) struct Known(Vec<(Node, Bounds)>);

impl Known {
    fn or_find(
        &mut self,
        node: &Node,
        find: impl FnOnce() -> Result<Bounds, Error>,
    ) -> Result<Bounds, Error> {
        if let Some((_, bounds)) = self.0.iter().find(|(known, _)| known == node) {
            return Ok(*bounds);
        }
        let bounds = find()?;
        self.0.push((node.clone(), bounds));
        Ok(bounds)
    }
}

impl Bounds {
    /// Fails if a finite end overflows.
    pub(crate) fn of(node: &Node, budget: &mut Budget) -> Result<Self, Error> {
        Self::find(node, &mut Survey { budget, known: &mut Known::default() })
    }

    /// The same as [`Self::of`], for one of several trees that share pools.
    pub(crate) fn find(node: &Node, survey: &mut Survey) -> Result<Self, Error> {
        match node {
            Node::Number(number) => Ok(Self::exactly(*number)),
            Node::Pool(it) => {
                let find = || pool::bounds(&[it], &Scoring::default(), &it.modifiers().scoring);
                if it.modifiers.is_none() { find() } else { survey.known.or_find(node, find) }
            }
            Node::Merged(group) => survey.known.or_find(node, || {
                pool::bounds(&group.pools().collect::<Vec<_>>(), &group.scoring, &group.scoring)
            }),
            Node::Negate(node) => Self::find(node, survey)?.negated(),
            Node::Sum(terms) => Self::chain(Ratio::ZERO, terms, survey),
            Node::Product(terms) => Self::chain(Ratio::ONE, terms, survey),
            Node::Test(left, comparison, right) => Self::test(left, *comparison, right, survey),
            Node::Call(Function::Abs, node) => Self::absolute(node, survey),
            Node::Call(function, node) => Self::find(node, survey)?.map(|it| function.apply(it)),
            Node::Extreme(end, nodes) => {
                let each = Self::each(nodes, survey)?.into_iter();
                let picked = each.reduce(|a, b| Self {
                    low: end.pick(a.low, b.low),
                    high: end.pick(a.high, b.high),
                });
                Ok(picked.unwrap_or(Self::exactly(Ratio::ZERO)))
            }
            Node::Totals(group) => Self::totals(node, group, survey),
            Node::Labelled(node, _) => Self::find(node, survey),
        }
    }

    /// Each end as a total, or `None` where there is no end.
    pub(crate) fn rounded_down(self) -> (Option<i64>, Option<i64>) {
        (self.low.finite().map(Ratio::floor), self.high.finite().map(Ratio::floor))
    }

    /// Whether `node`, whose bounds these are, can equal `value`. In doubt, it can.
    pub(crate) fn may_be(self, node: &Node, value: Ratio, survey: &mut Survey) -> bool {
        let edge = Edge::At(value);
        if edge <= self.low || edge >= self.high {
            return edge == self.low || edge == self.high;
        }
        neighbours(node, value, survey).is_none_or(|(below, _)| below == value)
    }

    fn exactly(value: Ratio) -> Self {
        Self { low: Edge::At(value), high: Edge::At(value) }
    }

    fn between(low: i64, high: i64) -> Self {
        Self { low: Edge::At(Ratio::whole(low)), high: Edge::At(Ratio::whole(high)) }
    }

    fn spanned_by(table: &Table) -> Option<Self> {
        table.ends().map(|(low, high)| Self { low: Edge::At(low), high: Edge::At(high) })
    }

    fn around(edges: [Edge; 4]) -> Self {
        let [a, b, c, d] = edges;
        Self { low: a.min(b).min(c.min(d)), high: a.max(b).max(c.max(d)) }
    }

    fn each(nodes: &[Node], survey: &mut Survey) -> Result<Vec<Self>, Error> {
        nodes.iter().map(|node| Self::find(node, survey)).collect()
    }

    fn constant(self) -> Option<Ratio> {
        self.low.finite().filter(|_| self.low == self.high)
    }

    /// Applies a function that never goes down.
    fn map(self, function: impl Fn(Ratio) -> Result<Ratio, Error>) -> Result<Self, Error> {
        Ok(Self { low: self.low.map(&function)?, high: self.high.map(&function)? })
    }

    fn negated(self) -> Result<Self, Error> {
        Ok(Self { low: self.high.negated()?, high: self.low.negated()? })
    }

    fn plus(self, other: Self) -> Result<Self, Error> {
        Ok(Self { low: self.low.plus(other.low)?, high: self.high.plus(other.high)? })
    }

    fn corners(
        self,
        other: Self,
        join: fn(Edge, Edge) -> Result<Edge, Error>,
    ) -> Result<Self, Error> {
        let (a, b, c, d) = (self.low, self.high, other.low, other.high);
        Ok(Self::around([join(a, c)?, join(a, d)?, join(b, c)?, join(b, d)?]))
    }

    fn chain(start: Ratio, terms: &[Term], survey: &mut Survey) -> Result<Self, Error> {
        let mut left = Self::exactly(start);
        for (index, Term { operator, node }) in terms.iter().enumerate() {
            let right = Self::find(node, survey)?;
            left = match operator {
                Operator::Add => left.plus(right)?,
                Operator::Subtract => left.plus(right.negated()?)?,
                Operator::Multiply => left.corners(right, Edge::times)?,
                Operator::Divide => left.over(right, node, survey)?,
                Operator::FloorDivide => {
                    left.over(right, node, survey)?.map(|it| Function::Floor.apply(it))?
                }
                Operator::Remainder => left.remainder(right, &terms[..=index], survey)?,
            };
        }
        Ok(left)
    }

    /// The divisor is known never to be zero.
    fn over(self, divisor: Self, node: &Node, survey: &mut Survey) -> Result<Self, Error> {
        if divisor.low > ZERO || divisor.high < ZERO {
            return self.corners(divisor, Edge::over);
        }
        let whole_neighbours = node.is_whole().then_some((Ratio::whole(-1), Ratio::ONE));
        let Some((below, above)) = neighbours(node, Ratio::ZERO, survey).or(whole_neighbours)
        else {
            return Ok(Self { low: Edge::Bottomless, high: Edge::Topless });
        };
        let negative = self.corners(Self { high: Edge::At(below), ..divisor }, Edge::over)?;
        let positive = self.corners(Self { low: Edge::At(above), ..divisor }, Edge::over)?;
        Ok(Self::around([negative.low, negative.high, positive.low, positive.high]))
    }

    /// `terms` is the product so far, the last of them being the divisor.
    fn remainder(self, divisor: Self, terms: &[Term], survey: &mut Survey) -> Result<Self, Error> {
        if let (Some(low), Some(high), Some(by)) =
            (self.low.finite(), self.high.finite(), divisor.constant())
            && low.over(by)?.floor() == high.over(by)?.floor()
        {
            return self.map(|value| value.remainder(by));
        }
        let mut solver = Solver::new(survey.budget);
        let dividend = solver.chain(&terms[..terms.len() - 1]).ok();
        // A cut tail hides no remainder if what is left goes round several times.
        let goes_round = |seen: Self| {
            let width = seen.high.to_f64() - seen.low.to_f64();
            width >= 4.0 * divisor.high.to_f64().max(-divisor.low.to_f64())
        };
        if dividend
            .as_ref()
            .and_then(Self::spanned_by)
            .is_some_and(|it| it == self || goes_round(it))
            && let Some(exact) = solver.chain(terms).ok().as_ref().and_then(Self::spanned_by)
        {
            return Ok(exact);
        }
        let is_whole = terms.iter().all(|it| it.operator != Operator::Divide && it.node.is_whole());
        let step = Edge::At(Ratio::whole(is_whole.into()));
        Ok(Self {
            low: divisor.low.plus(step)?.min(ZERO),
            high: divisor.high.plus(step.negated()?)?.max(ZERO),
        })
    }

    fn absolute(node: &Node, survey: &mut Survey) -> Result<Self, Error> {
        let inner = Self::find(node, survey)?;
        let flipped = inner.negated()?;
        let low = match inner.low.max(flipped.low) {
            nearest if nearest >= ZERO => nearest,
            _ => match neighbours(node, Ratio::ZERO, survey) {
                Some((below, above)) => Edge::At(below.negated()?.min(above)),
                None => ZERO,
            },
        };
        Ok(Self { low, high: inner.high.max(flipped.high) })
    }

    fn test(
        left: &Node,
        comparison: Comparison,
        right: &Node,
        survey: &mut Survey,
    ) -> Result<Self, Error> {
        let (first, second) = (Self::find(left, survey)?, Self::find(right, survey)?);
        let overlap = first.low <= second.high && second.low <= first.high;
        let can_tie = match (first.constant(), second.constant()) {
            _ if !overlap || !matches!(comparison, Comparison::Equal | Comparison::Unequal) => {
                overlap
            }
            (_, Some(value)) => first.may_be(left, value, survey),
            (Some(value), _) => second.may_be(right, value, survey),
            _ => {
                let mut whole_table = |node, bounds| {
                    let table = Solver::new(survey.budget).table(node).ok()?;
                    (Self::spanned_by(&table) == Some(bounds)).then_some(table)
                };
                let tables = whole_table(left, first).zip(whole_table(right, second));
                tables.is_none_or(|(left, right)| left.contest(&right).tie() > 0.0)
            }
        };
        let orderings = [
            (Ordering::Less, first.low < second.high),
            (Ordering::Equal, can_tie),
            (Ordering::Greater, first.high > second.low),
        ];
        let can_give = |result| orderings.iter().any(|it| it.1 && comparison.holds(it.0) == result);
        Ok(Self::between((!can_give(false)).into(), can_give(true).into()))
    }

    fn totals(node: &Node, group: &Group, survey: &mut Survey) -> Result<Self, Error> {
        let members = Self::each(&group.members, survey)?;
        let kept = group.scoring.kept(members.len() as u64);
        let count = kept.end - kept.start;
        let varies = members.iter().any(|member| member.constant().is_none());
        if let Some(tally) = group.scoring.tally.filter(|tally| varies && !goes_one_way(*tally)) {
            let most = |has: bool| i64::from(has) * count as i64;
            let safe = Self::between(-most(tally.subtract.is_some()), most(tally.add.is_some()));
            let table = Solver::new(survey.budget).table(node).ok();
            return Ok(table.as_ref().and_then(Self::spanned_by).unwrap_or(safe));
        }
        let at_end = |end: fn(&Self) -> Edge| {
            let mut edges: Vec<Edge> = members.iter().map(end).collect();
            edges.sort_unstable();
            let mut kept = edges.into_iter().skip(kept.start as usize).take(count as usize);
            kept.try_fold(ZERO, |sum, edge| match group.scoring.tally {
                Some(tally) => sum.plus(Edge::At(Ratio::whole(tally.score(edge.saturated())))),
                None => sum.plus(edge),
            })
        };
        let (lows, highs) = (at_end(|member| member.low)?, at_end(|member| member.high)?);
        Ok(Self { low: lows.min(highs), high: lows.max(highs) })
    }
}

/// The possible values of `node` that are nearest to `value` from below and from above.
fn neighbours(node: &Node, value: Ratio, survey: &mut Survey) -> Option<(Ratio, Ratio)> {
    Solver::new(survey.budget).table(node).ok()?.neighbours(value)
}

/// Whether a higher value never scores less, or never scores more.
fn goes_one_way(tally: Tally) -> bool {
    let [add, subtract] = [tally.add, tally.subtract].map(|it| it.map(|it| it.comparison));
    let rises = |comparison: Comparison| comparison.holds(Ordering::Greater);
    ![add, subtract].contains(&Some(Comparison::Equal)) && add.map(rises) != subtract.map(rises)
}
