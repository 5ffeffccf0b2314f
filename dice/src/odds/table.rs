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
        Ok(Self(dense.entries().map(|(value, chance)| (Ratio::whole(value), chance)).collect()))
    }

    pub(super) fn entries(&self) -> &[(Ratio, f64)] {
        &self.0
    }

    pub(super) fn map(
        mut self,
        function: impl Fn(Ratio) -> Result<Ratio, Error>,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        budget.spend(self.0.len(), if self.is_whole() { 3 * COPY } else { FRACTION })?;
        for (value, _) in &mut self.0 {
            *value = function(*value)?;
        }
        Ok(Self::new(self.0))
    }

    pub(super) fn combine(
        self,
        operator: Operator,
        other: Self,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        if operator == Operator::Subtract {
            return self.combine(Operator::Add, other.map(Ratio::negated, budget)?, budget);
        }
        let pairs = self.0.len() * other.0.len();
        let is_whole = self.is_whole() && other.is_whole();
        if is_whole
            && operator == Operator::Add
            && self.width() * other.width() < (pairs as u64 * WHOLE_VALUE) as f64
        {
            let sum = self.dense(budget).and_then(|it| it.convolve(&other.dense(budget)?, budget));
            if let Ok(sum) = sum {
                return Self::from_dense(&sum, budget);
            }
        }
        let stays_whole = is_whole && operator != Operator::Divide;
        budget.spend(pairs, if stays_whole { WHOLE_VALUE } else { FRACTION })?;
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
    entries.sort_by_key(|(value, _)| *value);
    entries.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 += next.1;
        }
        is_same
    });
    entries
}
