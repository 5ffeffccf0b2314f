//! Chances of consecutive whole numbers, where adding rolls is a convolution.

use super::budget::{Budget, Halt};
use crate::tree::pool::Faces;

/// A chance below this is dropped from the ends of a long table, and from an endless tail.
pub(super) const NEGLIGIBLE: f64 = 1e-22;

/// Up to this length a table keeps all of its results.
const SHORT_TABLE: usize = 1024;

/// A convolution adds this many shifted copies of a table in one pass over it.
const ROWS: usize = 8;

/// The steps for each value of a copy that has a pass to itself.
const LONE_ROW: usize = 2;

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

    /// One fair die.
    pub(super) fn uniform(faces: &Faces, budget: &mut Budget) -> Result<Self, Halt> {
        let mut chances = zeros((*faces.start()).into(), (*faces.end()).into(), budget)?;
        let each = (chances.len() as f64).recip();
        chances.fill(each);
        Ok(Self { first: *faces.start(), chances })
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
        let mut chances = zeros(first.into(), last.into(), budget)?;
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
        budget.spend(other.len(), LONE_ROW as u64)?;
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
        let rows = short.chances.chunks(ROWS).map(|weights| match weights.contains(&0.0) {
            true => LONE_ROW * weights.iter().filter(|weight| **weight > 0.0).count(),
            false => ROWS.min(LONE_ROW * weights.len()),
        });
        budget.spend(rows.sum(), long.len() as u64 + 8)?;
        let chances = zeros(first, first + (short.len() + long.len()) as i128 - 2, budget)?;
        let mut sum = Self { first: first as i64, chances };
        for (start, weights) in (0..).step_by(ROWS).zip(short.chances.chunks(ROWS)) {
            add_rows(&mut sum.chances[start..], &long.chances, weights);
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
        let mut chances = zeros(first, last, budget)?;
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

/// A table of the whole numbers from `first` to `last`, none of which has a chance yet.
fn zeros(first: i128, last: i128, budget: &mut Budget) -> Result<Vec<f64>, Halt> {
    /// A longer table does not fit the processor's cache, and its memory is fresh from the system.
    const CACHED: usize = 50_000;
    let length = budget.allocate(first, last)?;
    budget.spend(length.saturating_sub(CACHED), 24)?;
    Ok(vec![0.0; length])
}

/// Adds a copy of `chances` for each weight, each one place further on than the last.
fn add_rows(sums: &mut [f64], chances: &[f64], weights: &[f64]) {
    match <[f64; ROWS]>::try_from(weights) {
        Ok(weights) if !weights.contains(&0.0) && chances.len() >= ROWS => {
            // Each sum between the ragged ends is then read and written once, not once for each row.
            let middle = chances.len() + 1 - ROWS;
            let rows: [&[f64]; ROWS] =
                std::array::from_fn(|row| &chances[ROWS - 1 - row..][..middle]);
            for (index, sum) in sums[ROWS - 1..][..middle].iter_mut().enumerate() {
                *sum = (0..ROWS).fold(*sum, |sum, row| sum + weights[row] * rows[row][index]);
            }
            for (row, weight) in weights.into_iter().enumerate() {
                add_scaled(&mut sums[row..], &chances[..ROWS - 1 - row], weight);
                add_scaled(&mut sums[chances.len()..], &chances[chances.len() - row..], weight);
            }
        }
        _ => {
            for (row, &weight) in weights.iter().enumerate().filter(|(_, it)| **it > 0.0) {
                add_scaled(&mut sums[row..], chances, weight);
            }
        }
    }
}

fn add_scaled(sums: &mut [f64], chances: &[f64], weight: f64) {
    sums.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance * weight);
}
