//! Reading, rolling, weighing and writing one expression.

use std::fmt;
use std::str::FromStr;

use crate::odds::{self, Bounds, Budget};
use crate::roller::Roller;
use crate::{Distribution, Error, Expr, Rolled, Source, format, parse};

impl Expr {
    /// Reads an expression, refusing one that can divide by zero, overflow or never end.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::expression(text).map(Self::new)
    }

    /// Rolls it. This fails if `source` does, or if explosions and rerolls pass 10,000 dice.
    pub fn roll(&self, source: &mut dyn Source) -> Result<Rolled, Error> {
        Roller::new(source).roll(self)
    }

    /// The exact distribution of its total, or an error if that is past the work budget.
    pub fn odds(&self) -> Result<Distribution, Error> {
        odds::exact(self.node(), &mut Budget::for_odds())?
            .ok_or_else(|| Error::custom("This roll is too large for exact odds."))
    }

    /// As [`Expr::odds`], in at most about `steps` multiplications. It takes off those it spent.
    #[doc(hidden)]
    pub fn odds_within(&self, steps: &mut u64) -> Option<Distribution> {
        Budget::lend(steps, |budget| odds::exact(self.node(), budget)).ok()?
    }

    /// Its highest total, or `None` where it has no limit.
    #[doc(hidden)]
    pub fn most(&self) -> Option<i64> {
        Bounds::of(self.node(), &mut Budget::for_expression()).ok()?.rounded_down().1
    }
}

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format::notation(self.node(), format::Dialect::Canonical))
    }
}
