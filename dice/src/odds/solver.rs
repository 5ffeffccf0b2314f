//! Works out the exact table of a tree, from its leaves up.

use std::cmp::Ordering;
use std::ops::Range;

use super::budget::{Budget, Halt};
use super::ranked::{self, Face, Member};
use super::table::Table;
use crate::Error;
use crate::ratio::Ratio;
use crate::tree::{End, Group, Node, Operator, Term};

pub(crate) struct Solver<'a> {
    pub(super) budget: &'a mut Budget,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(budget: &'a mut Budget) -> Self {
        Self { budget }
    }

    pub(crate) fn table(&mut self, node: &Node) -> Result<Table, Halt> {
        self.budget.spend(1, 200)?;
        match node {
            Node::Number(number) => Ok(Table::certain(*number)),
            Node::Pool(pool) => Table::from_dense(&self.pool(pool)?, self.budget),
            Node::Merged(group) => Table::from_dense(&self.merged(group)?, self.budget),
            Node::Negate(node) => self.table(node)?.map(Ratio::negated, self.budget),
            Node::Sum(terms) | Node::Product(terms) => self.chain(terms),
            Node::Test(left, comparison, right) => {
                let contest = self.table(left)?.contest(&self.table(right)?);
                let orderings = [
                    (Ordering::Less, contest.lose()),
                    (Ordering::Equal, contest.tie()),
                    (Ordering::Greater, contest.win()),
                ];
                let result = |ordering| Ratio::whole(comparison.holds(ordering).into());
                Ok(Table::new(orderings.map(|(it, chance)| (result(it), chance)).to_vec()))
            }
            Node::Call(function, node) => {
                self.table(node)?.map(|it| function.apply(it), self.budget)
            }
            Node::Extreme(end, nodes) => self.extreme(*end, nodes),
            Node::Totals(group) => self.totals(group),
            Node::Labelled(node, _) => self.table(node),
        }
    }

    /// The first terms of a sum or a product.
    pub(crate) fn chain(&mut self, terms: &[Term]) -> Result<Table, Halt> {
        let Some((first, others)) = terms.split_first() else {
            return Ok(Table::certain(Ratio::ZERO));
        };
        others.iter().try_fold(self.table(&first.node)?, |left, term| {
            left.combine(term.operator, self.table(&term.node)?, self.budget)
        })
    }

    fn extreme(&mut self, end: End, nodes: &[Node]) -> Result<Table, Halt> {
        let Some((first, others)) = nodes.split_first() else {
            return Ok(Table::certain(Ratio::ZERO));
        };
        others.iter().try_fold(self.table(first)?, |best, node| {
            best.extreme(end, self.table(node)?, self.budget)
        })
    }

    fn totals(&mut self, Group { members, scoring }: &Group) -> Result<Table, Halt> {
        let count = members.len() as u64;
        let score = |value| Ok(scoring.score(value));
        match scoring.kept(count) {
            kept if kept == (0..count) => {
                members.iter().try_fold(Table::certain(Ratio::ZERO), |sum, node| {
                    sum.combine(
                        Operator::Add,
                        self.table(node)?.map(score, self.budget)?,
                        self.budget,
                    )
                })
            }
            Range { start: 0, end: 1 } => {
                self.extreme(End::Lowest, members)?.map(score, self.budget)
            }
            kept if kept == (count - 1..count) => {
                self.extreme(End::Highest, members)?.map(score, self.budget)
            }
            _ => {
                let tables: Vec<Table> =
                    members.iter().map(|it| self.table(it)).collect::<Result<_, _>>()?;
                let values = tables.iter().flat_map(Table::entries);
                self.budget.spend(values.clone().count(), ranked::FACE)?;
                // Ranking adds up whole numbers, so fractions are scaled by a common denominator.
                let scale = values.clone().try_fold(Ratio::ONE, |scale, (value, _)| {
                    scale.times(Ratio::new(scoring.score(*value).times(scale)?.parts().1, 1)?)
                });
                let scale = scale.map_err(|_| Halt::OverBudget)?;
                let face = |&(rank, chance): &(Ratio, f64)| {
                    Ok(Face { rank, score: scoring.score(rank).times(scale)?.floor(), chance })
                };
                let kinds = tables.iter().map(|table| table.entries().iter().map(face).collect());
                let kinds = kinds.collect::<Result<_, Error>>().map_err(|_| Halt::OverBudget)?;
                let member = Member { kinds, cases: vec![(vec![1; tables.len()], 1.0)], scoring };
                let sum = ranked::sum(vec![member], &Default::default(), self.budget)?;
                Table::from_dense(&sum, self.budget)?.map(|sum| sum.over(scale), self.budget)
            }
        }
    }
}
