//! Chances of exact values, which may be fractions or far apart.

use super::Contest;
use super::budget::{Budget, Halt};
use super::dense::Dense;
use crate::Error;
use crate::ratio::Ratio;
use crate::tree::{End, Operator};

/// The steps that one value costs to work out, sort and merge.
const WHOLE_VALUE: u64 = 250;
const FRACTION: u64 = 900;
/// The steps that one value costs to copy.
const COPY: u64 = 30;

/// Possible values, ascending, with their chances.
#[derive(Clone, PartialEq)]
pub(crate) struct Table(Vec<(Ratio, f64)>);

impl Table {
    pub(crate) fn ends(&self) -> Option<(Ratio, Ratio)> {
        Some((self.0.first()?.0, self.0.last()?.0))
    }

    /// The nearest values at or below `value`, and at or above it.
    pub(crate) fn neighbours(&self, value: Ratio) -> Option<(Ratio, Ratio)> {
        let below = self.0.partition_point(|entry| entry.0 <= value).checked_sub(1)?;
        let above = self.0.partition_point(|entry| entry.0 < value);
        Some((self.0.get(below)?.0, self.0.get(above)?.0))
    }

    pub(crate) fn contest(&self, other: &Self) -> Contest {
        Contest::between(&self.0, &other.0)
    }

    pub(super) fn new(entries: Vec<(Ratio, f64)>) -> Self {
        Self(merged(entries))
    }

    pub(super) fn certain(value: Ratio) -> Self {
        Self(vec![(value, 1.0)])
    }

    pub(super) fn from_dense(dense: &Dense, budget: &mut Budget) -> Result<Self, Halt> {
        budget.spend(dense.len(), COPY)?;
        let length = dense.entries().count();
        budget.hold(length)?;
        let mut entries = Vec::with_capacity(length);
        entries.extend(dense.entries().map(|(value, chance)| (Ratio::whole(value), chance)));
        Ok(Self(entries))
    }

    /// Each value rounded down, with its chance.
    pub(super) fn into_totals(self) -> impl Iterator<Item = (i64, f64)> {
        self.0.into_iter().map(|(value, chance)| (value.floor(), chance))
    }

    pub(super) fn entries(&self) -> &[(Ratio, f64)] {
        &self.0
    }

    pub(super) fn map(
        self,
        function: impl Fn(Ratio) -> Result<Ratio, Error>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        budget.spend(self.0.len(), if self.is_whole() { 3 * COPY } else { FRACTION })?;
        self.mapped(function)
    }

    pub(super) fn combine(
        self,
        operator: Operator,
        other: Self,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let is_whole = self.is_whole() && other.is_whole();
        let each = if is_whole && operator != Operator::Divide { WHOLE_VALUE } else { FRACTION };
        if let [(constant, _)] = other.0[..] {
            let keeps_order = is_whole && matches!(operator, Operator::Add | Operator::Subtract);
            budget.spend(self.0.len(), if keeps_order { 3 * COPY } else { each })?;
            return self.mapped(|value| operator.apply(value, constant));
        }
        if operator == Operator::Subtract {
            return self.combine(Operator::Add, other.map(Ratio::negated, budget)?, budget);
        }
        if is_whole && let Some(dense) = self.combine_densely(operator, &other, budget) {
            return Self::from_dense(&dense, budget);
        }
        let pairs = self.0.len() * other.0.len();
        budget.spend(pairs, each)?;
        budget.hold(pairs)?;
        let mut entries = Vec::with_capacity(pairs);
        for &(left, first) in &self.0 {
            for &(right, second) in &other.0 {
                entries.push((operator.apply(left, right)?, first * second));
            }
        }
        Ok(Self::new(entries))
    }

    /// The higher or the lower of two rolls.
    pub(super) fn extreme(self, end: End, other: Self, budget: &mut Budget) -> Result<Self, Halt> {
        budget.spend(self.0.len() + other.0.len(), 4 * COPY)?;
        budget.hold(self.0.len() + other.0.len())?;
        let sided =
            |table: Self, side: usize| table.0.into_iter().map(move |it| (it.0, side, it.1));
        let mut both: Vec<_> = sided(self, 0).chain(sided(other, 1)).collect();
        both.sort_by_key(|entry| entry.0);
        if end == End::Lowest {
            both.reverse();
        }
        // A value is the result when the other side is among the values passed before it.
        let mut passed = [0.0; 2];
        let entries = both.into_iter().map(|(value, side, chance)| {
            passed[side] += chance;
            (value, chance * passed[1 - side])
        });
        Ok(Self::new(entries.collect()))
    }

    fn mapped(mut self, function: impl Fn(Ratio) -> Result<Ratio, Error>) -> Result<Self, Halt> {
        for (value, _) in &mut self.0 {
            *value = function(*value)?;
        }
        Ok(Self::new(self.0))
    }

    /// The sum or product of whole values, if they lie close enough together to need no sorting.
    fn combine_densely(
        &self,
        operator: Operator,
        other: &Self,
        budget: &mut Budget,
    ) -> Option<Dense> {
        let pairs = self.0.len() * other.0.len();
        match operator {
            Operator::Add if self.width() * other.width() < (pairs as u64 * WHOLE_VALUE) as f64 => {
                self.dense(budget).and_then(|it| it.convolve(&other.dense(budget)?, budget)).ok()
            }
            Operator::Multiply if self.magnitude() * other.magnitude() < 2.0 * pairs as f64 => {
                budget.spend(pairs, COPY).ok()?;
                let products = self.0.iter().flat_map(|&(left, first)| {
                    let product = move |&(right, second): &(Ratio, f64)| {
                        (left.floor() * right.floor(), first * second)
                    };
                    other.0.iter().map(product)
                });
                Dense::collect(products, budget).ok()
            }
            _ => None,
        }
    }

    /// How far from zero its farthest value is.
    fn magnitude(&self) -> f64 {
        self.ends().map_or(0.0, |(low, high)| high.to_f64().max(-low.to_f64()))
    }

    fn is_whole(&self) -> bool {
        self.0.iter().all(|(value, _)| value.as_whole().is_some())
    }

    fn width(&self) -> f64 {
        self.ends().map_or(0.0, |(low, high)| high.to_f64() - low.to_f64() + 1.0)
    }

    fn dense(&self, budget: &mut Budget) -> Result<Dense, Halt> {
        budget.spend(self.0.len(), COPY)?;
        Dense::collect(self.0.iter().map(|(value, chance)| (value.floor(), *chance)), budget)
    }
}

/// Sorts by value, adds up the chances of equal values, and drops what cannot happen.
pub(super) fn merged<T: Ord + Copy>(mut entries: Vec<(T, f64)>) -> Vec<(T, f64)> {
    entries.retain(|(_, chance)| *chance > 0.0 && chance.is_finite());
    // A sort takes memory even where it has nothing to do.
    if !entries.is_sorted_by_key(|(value, _)| *value) {
        entries.sort_by_key(|(value, _)| *value);
    }
    entries.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 += next.1;
        }
        is_same
    });
    entries.shrink_to_fit();
    entries
}
