//! Exact fractions whose every step is checked for overflow, and quick on whole numbers.

use std::cmp::Ordering;

use crate::Error;

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ratio {
    numerator: i64,
    denominator: i64,
}

impl Ratio {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const ONE: Self = Self::whole(1);

    pub(crate) const fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    #[inline]
    pub(crate) fn new(numerator: i128, denominator: i128) -> Result<Self, Error> {
        if denominator == 1 {
            narrow(numerator).map(Self::whole)
        } else {
            Self::reduced(numerator, denominator)
        }
    }

    /// The numerator and denominator, wide enough that their cross products cannot overflow.
    pub(crate) fn parts(self) -> (i128, i128) {
        (self.numerator.into(), self.denominator.into())
    }

    pub(crate) fn as_whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub(crate) fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Result<Self, Error> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * d + c * b, b * d)
    }

    pub(crate) fn minus(self, other: Self) -> Result<Self, Error> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * d - c * b, b * d)
    }

    pub(crate) fn times(self, other: Self) -> Result<Self, Error> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * c, b * d)
    }

    pub(crate) fn over(self, other: Self) -> Result<Self, Error> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::new(a * d, b * c)
    }

    /// The quotient, rounded down.
    pub(crate) fn floor_over(self, other: Self) -> Result<Self, Error> {
        Ok(Self::whole(match (self.as_whole(), other.as_whole()) {
            (Some(dividend), Some(divisor @ 1..)) => dividend.div_euclid(divisor),
            _ => self.over(other)?.floor(),
        }))
    }

    /// What is left after `//`, so it has the sign of `other`.
    pub(crate) fn remainder(self, other: Self) -> Result<Self, Error> {
        self.minus(self.floor_over(other)?.times(other)?)
    }

    pub(crate) fn negated(self) -> Result<Self, Error> {
        Self::ZERO.minus(self)
    }

    pub(crate) fn floor(self) -> i64 {
        self.as_whole().unwrap_or_else(|| self.numerator.div_euclid(self.denominator))
    }

    pub(crate) fn ceil(self) -> i64 {
        self.floor() + i64::from(self.denominator != 1)
    }

    /// The nearest whole number, halves going up.
    pub(crate) fn round(self) -> i64 {
        let rest = self.numerator.rem_euclid(self.denominator);
        self.floor() + i64::from(rest >= self.denominator - rest)
    }

    fn reduced(numerator: i128, denominator: i128) -> Result<Self, Error> {
        if denominator == 0 {
            return Err(Error::division_by_zero());
        }
        let divisor = common_divisor(numerator, denominator) * denominator.signum();
        Ok(Self {
            numerator: narrow(numerator / divisor)?,
            denominator: narrow(denominator / divisor)?,
        })
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn narrow(number: i128) -> Result<i64, Error> {
    i64::try_from(number).map_err(|_| Error::overflow())
}

fn common_divisor(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        // Narrow numbers divide several times as fast.
        if let (Ok(mut a), Ok(mut b)) = (u64::try_from(a), u64::try_from(b)) {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return a.into();
        }
        (a, b) = (b, a % b);
    }
    a as i128
}
