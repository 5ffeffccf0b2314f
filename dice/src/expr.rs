//! One number, written in dice notation.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::bounds::Bounds;
use crate::odds::{self, Budget};
use crate::pool::{Amount, Pool, Sides};
use crate::roller::Roller;
use crate::tree::Node;
use crate::{Distribution, Error, Rolled, Source, format, parse};

/// An expression with one total, such as `4d6kh3 + 2` or `100`. Cloning it is cheap.
///
/// It may have `[labels]`, but no title, comment, repeat, `;`, `dc` or `vs`: for those, see
/// [`Roll`](crate::Roll). It displays in a canonical spelling that parses to the same meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr(Arc<Node>);

impl Expr {
    /// Reads an expression, refusing one that can divide by zero, overflow or never end.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::expression(text).map(Self::new)
    }

    /// A number with no dice.
    pub fn constant(number: i64) -> Self {
        Self::new(Node::whole(number))
    }

    /// The sum of `count` like dice. Numbers past the limits are refused when it is used.
    pub fn dice(count: u32, sides: u32) -> Self {
        let sides = Sides::Numbered(Amount::Fixed(sides));
        Self::new(Node::Pool(Pool { count: Amount::Fixed(count), sides, modifiers: None }))
    }

    /// Whether it names any dice, as opposed to plain arithmetic.
    pub fn has_dice(&self) -> bool {
        self.0.has_dice()
    }

    /// Rolls it. This fails if `source` does, or if explosions and rerolls pass 10,000 dice.
    pub fn roll(&self, source: &mut dyn Source) -> Result<Rolled, Error> {
        Roller::new(source).roll(self)
    }

    /// The exact distribution of its total, or an error if that is past the work budget.
    pub fn odds(&self) -> Result<Distribution, Error> {
        odds::exact(&self.0, &mut Budget::for_odds())?
            .ok_or_else(|| Error::custom("This roll is too large for exact odds."))
    }

    /// As [`Expr::odds`], in at most about `steps` multiplications. It takes off those it spent.
    #[doc(hidden)]
    pub fn odds_within(&self, steps: &mut u64) -> Option<Distribution> {
        Budget::lend(steps, |budget| odds::exact(&self.0, budget)).ok()?
    }

    /// Its highest total, or `None` where it has no limit.
    #[doc(hidden)]
    pub fn most(&self) -> Option<i64> {
        Bounds::of(&self.0, &mut Budget::for_expression()).ok()?.rounded_down().1
    }

    pub(crate) fn new(node: Node) -> Self {
        Self(Arc::new(node))
    }

    pub(crate) fn node(&self) -> &Node {
        &self.0
    }

    pub(crate) fn into_node(self) -> Node {
        Arc::unwrap_or_clone(self.0)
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
        formatter.pad(&format::notation(&self.0, format::Dialect::Canonical))
    }
}
