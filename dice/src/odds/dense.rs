//! Chances of consecutive whole numbers, where adding rolls is a convolution.

use super::budget::{Budget, Halt};

/// A chance below this is dropped from the ends of a long table, and from an endless tail.
pub(super) const NEGLIGIBLE: f64 = 1e-22;

/// Up to this length a table keeps all of its results.
const SHORT_TABLE: usize = 1024;

/// The chances need not add up to 1: a table can hold one branch of a roll.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Dense {
    first: i64,
    chances: Vec<f64>,
}

impl Dense {
    pub(super) fn point(value: i64, chance: f64) -> Self {
        Self { first: value, chances: vec![chance] }
    }

    /// Adds up the chances of equal values, which may come in any order.
    pub(super) fn collect(
        entries: impl Iterator<Item = (i64, f64)> + Clone,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let ends = entries.clone().map(|(value, _)| (value, value));
        let Some((first, last)) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Ok(Self::default());
        };
        let mut chances = vec![0.0; budget.allocate(first.into(), last.into())?];
        entries.for_each(|(value, chance)| chances[(value - first) as usize] += chance);
        Ok(Self { first, chances })
    }

    /// The possible values, ascending, with their chances.
    pub(super) fn entries(&self) -> impl Iterator<Item = (i64, f64)> + Clone {
        let indexed = self.chances.iter().zip(0..).filter(|(chance, _)| **chance > 0.0);
        indexed.map(|(chance, index)| (self.first + index, *chance))
    }

    pub(super) fn len(&self) -> usize {
        self.chances.len()
    }

    pub(super) fn mass(&self) -> f64 {
        self.chances.iter().sum()
    }

    pub(super) fn map(
        &self,
        function: impl Fn(i64) -> i64,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        budget.spend(self.len(), 20)?;
        Self::collect(self.entries().map(|(value, chance)| (function(value), chance)), budget)
    }

    /// Mixes in `other`, with its values moved by `shift` and its chances scaled by `weight`.
    pub(super) fn add(
        &mut self,
        other: &Self,
        shift: i128,
        weight: f64,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        if other.chances.is_empty() {
            return Ok(());
        }
        budget.spend(other.len(), 2)?;
        let first = i128::from(other.first) + shift;
        self.cover(first, first + other.len() as i128 - 1, budget)?;
        let start = (first - i128::from(self.first)) as usize;
        add_scaled(&mut self.chances[start..], &other.chances, weight);
        Ok(())
    }

    /// The sum of two independent rolls.
    pub(super) fn convolve(&self, other: &Self, budget: &mut Budget) -> Result<Self, Halt> {
        let (short, long) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        if short.chances.is_empty() {
            return Ok(Self::default());
        }
        let first = i128::from(short.first) + i128::from(long.first);
        let length = budget.allocate(first, first + (short.len() + long.len()) as i128 - 2)?;
        budget.spend(short.entries().count(), long.len() as u64)?;
        let mut sum = Self { first: first as i64, chances: vec![0.0; length] };
        for (start, &weight) in short.chances.iter().enumerate().filter(|(_, it)| **it > 0.0) {
            add_scaled(&mut sum.chances[start..], &long.chances, weight);
        }
        sum.trim();
        Ok(sum)
    }

    /// The sum of `count` such rolls, by repeated squaring.
    pub(super) fn power(&self, count: u32, budget: &mut Budget) -> Result<Self, Halt> {
        let mut sum = Self::point(0, 1.0);
        for bit in (0..u32::BITS - count.leading_zeros()).rev() {
            sum = sum.convolve(&sum, budget)?;
            if count >> bit & 1 == 1 {
                sum = sum.convolve(self, budget)?;
            }
        }
        Ok(sum)
    }

    pub(super) fn trim(&mut self) {
        let least = if self.len() > SHORT_TABLE { NEGLIGIBLE } else { f64::MIN_POSITIVE };
        let end = self.chances.iter().rposition(|chance| *chance >= least).map_or(0, |it| it + 1);
        self.chances.truncate(end);
        let start = self.chances.iter().position(|chance| *chance >= least).unwrap_or(0);
        self.chances.drain(..start);
        self.first += start as i64;
    }

    fn cover(&mut self, first: i128, last: i128, budget: &mut Budget) -> Result<(), Halt> {
        let own_first = if self.chances.is_empty() { first } else { self.first.into() };
        let own_last = own_first + self.len() as i128 - 1;
        if first >= own_first && last <= own_last {
            return Ok(());
        }
        // Room to spare keeps a long table that grows bit by bit from being copied every time.
        let spare = if self.len() > SHORT_TABLE { self.len() as i128 / 8 } else { 0 };
        let first = if first < own_first { first - spare } else { own_first };
        let last = if last > own_last { last + spare } else { own_last };
        let mut chances = vec![0.0; budget.allocate(first, last)?];
        add_scaled(&mut chances[(own_first - first) as usize..], &self.chances, 1.0);
        *self = Self { first: first as i64, chances };
        Ok(())
    }
}

/// The chance of each number of successes in `trials` tries.
pub(super) fn binomial(trials: u32, chance: f64) -> Vec<f64> {
    // Working outward from the likeliest number, nothing that matters can underflow.
    let (trials, chance) = (trials as usize, chance.clamp(0.0, 1.0));
    let likeliest = (((trials + 1) as f64 * chance) as usize).min(trials);
    let mut row = vec![0.0; trials + 1];
    row[likeliest] = 1.0;
    let (odds_for, odds_against) = (chance / (1.0 - chance), (1.0 - chance) / chance);
    for hits in likeliest..trials {
        row[hits + 1] = row[hits] * (odds_for * (trials - hits) as f64 / (hits + 1) as f64);
    }
    for hits in (0..likeliest).rev() {
        row[hits] = row[hits + 1] * (odds_against * (hits + 1) as f64 / (trials - hits) as f64);
    }
    let scale = row.iter().sum::<f64>().recip();
    row.iter_mut().for_each(|chance| *chance *= scale);
    row
}

fn add_scaled(sums: &mut [f64], chances: &[f64], weight: f64) {
    sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance * weight);
}
