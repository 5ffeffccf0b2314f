//! Bounds the work on exact odds by counting it, so that the outcome is the same on every machine.

use crate::Error;

/// The most results that one table can hold.
const LONGEST_TABLE: u64 = 2_100_000;

/// Steps of work. One step is a multiplication and an addition in a convolution.
pub(crate) struct Budget(u64);

/// Why exact odds stopped.
pub(crate) enum Halt {
    OverBudget,
    Refused(Error),
}

impl Budget {
    pub(crate) fn for_odds() -> Self {
        Self(600_000_000)
    }

    /// For an exact mean and range beside samples, split among the sides of a line.
    pub(crate) fn for_summary(sides: usize) -> Self {
        Self(60_000_000 / sides.max(1) as u64)
    }

    /// For the range of something whose distribution took `spent`.
    pub(crate) fn for_range(spent: u64) -> Self {
        Self((8 * spent).min(spent + 50_000_000))
    }

    /// Does `work` with a caller's own steps, and leaves the caller what is left of them.
    pub(crate) fn lend<T>(steps: &mut u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut budget = Self(*steps);
        let result = work(&mut budget);
        *steps = budget.0;
        result
    }

    pub(crate) fn none() -> Self {
        Self(0)
    }

    pub(super) fn left(&self) -> u64 {
        self.0
    }

    /// Pays for `items` at `steps` each, before the work is done.
    pub(super) fn spend(&mut self, items: usize, steps: u64) -> Result<(), Halt> {
        let cost = (items as u64).saturating_mul(steps);
        self.0 = self.0.checked_sub(cost).ok_or(Halt::OverBudget)?;
        Ok(())
    }

    /// Pays for a table of the whole numbers from `first` to `last`, and gives its length.
    pub(super) fn allocate(&mut self, first: i128, last: i128) -> Result<usize, Halt> {
        let fits = i64::try_from(first).is_ok() && i64::try_from(last + 1).is_ok();
        let length = u64::try_from(last - first + 1).ok().filter(|it| fits && *it <= LONGEST_TABLE);
        let length = length.ok_or(Halt::OverBudget)? as usize;
        self.spend(length + 20, 6)?;
        Ok(length)
    }

    /// For checking one expression. A pack holds thousands, so each gets little.
    pub(crate) fn for_expression() -> Self {
        Self(200_000)
    }

    /// For checking a whole line, or an expression that an earlier version accepted.
    pub(crate) fn for_line() -> Self {
        Self(25_000_000)
    }

    /// One of `parts` equal shares.
    pub(crate) fn share(self, parts: usize) -> Self {
        Self(self.0 / parts.max(1) as u64)
    }

    pub(super) fn at_most(self, steps: u64) -> Self {
        Self(self.0.min(steps))
    }

    /// Does `work` with `part`, or with what is left if that is less, and pays for what it spends.
    pub(super) fn within<T>(&mut self, part: Self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = part.at_most(self.0);
        self.0 -= part.0;
        let result = work(&mut part);
        self.0 += part.0;
        result
    }

    /// Pays for the memory of a table of `values`, so that the budget bounds that too.
    pub(super) fn hold(&mut self, values: usize) -> Result<(), Halt> {
        const FREE_VALUES: usize = 1_024;
        self.spend(values.saturating_sub(FREE_VALUES), 240)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}
