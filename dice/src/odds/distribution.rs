//! The chance of each total.

use super::table::merged;
use crate::odds::Bounds;

/// The standard errors that cover 95% of a normal distribution.
const STANDARD_ERRORS: f64 = 1.96;

/// The chance of each total of a roll, with its mean and range.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// Ascending, never empty, and adding up to 1.
    chances: Vec<(i64, f64)>,
    mean: f64,
    min: Option<i64>,
    max: Option<i64>,
    sampling: Option<Sampling>,
}

/// The chances that one total is above, equal to or below another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contest {
    win: f64,
    tie: f64,
    lose: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sampling {
    samples: usize,
    margin: f64,
}

impl Distribution {
    /// Builds one from totals and their weights, in any order. Equal totals are merged and the
    /// weights are scaled to add up to 1. With no positive weight, the total is always 0.
    pub fn from_chances(chances: impl IntoIterator<Item = (i64, f64)>) -> Self {
        let mut chances = merged(chances.into_iter().collect());
        if chances.is_empty() {
            chances.push((0, 1.0));
        }
        let mass = careful_sum(chances.iter().map(|(_, chance)| *chance));
        chances.iter_mut().for_each(|(_, chance)| *chance /= mass);
        let mean = careful_sum(chances.iter().map(|(total, chance)| *total as f64 * chance));
        let (min, max) = (chances.first().map(|it| it.0), chances.last().map(|it| it.0));
        Self { chances, mean, min, max, sampling: None }
    }

    /// The mean total.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least possible total, however unlikely, or `None` if there is no least.
    pub fn min(&self) -> Option<i64> {
        self.min
    }

    /// The greatest possible total, however unlikely, or `None` if there is no greatest.
    pub fn max(&self) -> Option<i64> {
        self.max
    }

    /// Each total with its chance, ascending. Totals whose chances add up to less than 1e-12 may
    /// be missing, and so are those that no sample gave.
    pub fn chances(&self) -> impl Iterator<Item = (i64, f64)> {
        self.chances.iter().copied()
    }

    /// The least total that at least `share` of rolls, from 0 to 1, do not exceed. The median is
    /// `percentile(0.5)`.
    pub fn percentile(&self, share: f64) -> i64 {
        const ROUNDING: f64 = 1e-12;
        let mut at_most = 0.0;
        let reached = self.chances.iter().find(|(_, chance)| {
            at_most += chance;
            at_most >= share - ROUNDING
        });
        reached.or(self.chances.last()).map_or(0, |(total, _)| *total)
    }

    /// The chance of this total or more.
    pub fn at_least(&self, total: i64) -> f64 {
        match self.chances.partition_point(|entry| entry.0 < total) {
            0 => 1.0,
            first => careful_sum(self.chances[first..].iter().map(|entry| entry.1)).min(1.0),
        }
    }

    /// The chance of this total or less.
    pub fn at_most(&self, total: i64) -> f64 {
        match self.chances.partition_point(|entry| entry.0 <= total) {
            end if end == self.chances.len() => 1.0,
            end => careful_sum(self.chances[..end].iter().map(|entry| entry.1)).min(1.0),
        }
    }

    /// How this total fares against an independent one.
    pub fn contest(&self, other: &Self) -> Contest {
        Contest::between(&self.chances, &other.chances)
    }

    /// The number of samples behind the chances, or `None` if they are exact.
    pub fn samples(&self) -> Option<usize> {
        self.sampling.map(|sampling| sampling.samples)
    }

    /// If it was sampled, the mean's 95% margin of error. That is 0 where the mean could still be
    /// worked out exactly.
    pub fn margin(&self) -> Option<f64> {
        self.sampling.map(|sampling| sampling.margin)
    }

    /// If it was sampled, the widest 95% margin of error of any one chance.
    pub fn chance_margin(&self) -> Option<f64> {
        self.samples().map(|samples| STANDARD_ERRORS * 0.5 / (samples as f64).sqrt())
    }

    pub(super) fn from_samples(totals: &[i64], exact_mean: Option<f64>) -> Self {
        let seen = Self::from_chances(totals.iter().map(|total| (*total, 1.0)));
        let squares =
            seen.chances().map(|(total, chance)| (total as f64 - seen.mean).powi(2) * chance);
        let error = (careful_sum(squares) / (totals.len() as f64 - 1.0)).sqrt();
        let margin = if exact_mean.is_some() { 0.0 } else { STANDARD_ERRORS * error };
        let sampling = Some(Sampling { samples: totals.len(), margin });
        Self { mean: exact_mean.unwrap_or(seen.mean), sampling, ..seen }
    }

    /// Widens the range to take in what is possible but was too unlikely to list.
    pub(super) fn within(self, bounds: Bounds) -> Self {
        let (least, most) = bounds.rounded_down();
        let min = least.zip(self.min).map(|(least, seen)| least.min(seen));
        let max = most.zip(self.max).map(|(most, seen)| most.max(seen));
        Self { min, max, ..self }
    }
}

impl Contest {
    /// The chance that the first total is higher.
    pub fn win(self) -> f64 {
        self.win
    }

    /// The chance that the totals are equal.
    pub fn tie(self) -> f64 {
        self.tie
    }

    /// The chance that the first total is lower.
    pub fn lose(self) -> f64 {
        self.lose
    }

    pub(super) fn between<T: Ord>(first: &[(T, f64)], second: &[(T, f64)]) -> Self {
        let (win, tie) = above_and_equal(first, second);
        Self { win, tie, lose: above_and_equal(second, first).0 }
    }
}

fn above_and_equal<T: Ord>(first: &[(T, f64)], second: &[(T, f64)]) -> (f64, f64) {
    let mut others = second.iter().peekable();
    let (mut above, mut equal, mut passed) = (0.0, 0.0, 0.0);
    for (value, chance) in first {
        while let Some((_, other)) = others.next_if(|other| other.0 < *value) {
            passed += other;
        }
        above += chance * passed;
        equal += others.peek().filter(|other| other.0 == *value).map_or(0.0, |it| chance * it.1);
    }
    (above, equal)
}

/// Kahan's sum, whose rounding error does not grow with the number of terms.
pub(super) fn careful_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (sum, _) = terms.fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
        let next = sum + (term - lost);
        (next, (next - sum) - (term - lost))
    });
    sum
}
