//! What came of one expression: its total, and every die.

use smallvec::SmallVec;

use crate::Expr;
use crate::tree::Node;

/// A total with its working. It displays as plain text, such as `4d6kh3 [5, 4, 3, ~1~] + 2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rolled {
    pub(crate) expr: Expr,
    pub(crate) total: i64,
    pub(crate) record: Record,
}

/// What a piece of the working is, so that a front end can style it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// Notation, numbers and punctuation.
    Plain,
    /// A die that counts.
    Die,
    /// A die that was dropped or rerolled, or a dropped number in a group.
    Dropped,
    /// A kept d20's natural 20, or a face named with `cs`.
    Crit,
    /// A kept d20's natural 1, or a face named with `cf`.
    Fumble,
    /// The user's own text, from between square brackets.
    Label,
}

/// Everything that chance decided, in the order in which a walk of the tree meets it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    pub(crate) dice: Vec<Die>,
    /// For each pool, where its dice end.
    pub(crate) pool_ends: SmallVec<[usize; 3]>,
    /// For each member of a group of totals, what became of it.
    pub(crate) members: Vec<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Die {
    /// What it is worth after compounding, penetration and clamping.
    pub(crate) value: i64,
    pub(crate) face: i32,
    pub(crate) outcome: Outcome,
    /// `Die`, `Crit` or `Fumble`: how it is shown if it is kept.
    pub(crate) mark: Mark,
    pub(crate) exploded: bool,
    /// It compounds into the next die, which holds their joint value.
    pub(crate) joins_next: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Kept,
    Success,
    Failure,
    Dropped,
}

impl Rolled {
    /// The result, rounded down.
    pub fn total(&self) -> i64 {
        self.total
    }

    /// The expression that was rolled. For a volley, it has just one of the d20s.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Whether a kept d20 shows a natural 20, or a face named with `cs`.
    pub fn crit(&self) -> bool {
        self.has(Mark::Crit)
    }

    /// Whether a kept d20 shows a natural 1, or a face named with `cf`.
    pub fn fumble(&self) -> bool {
        self.has(Mark::Fumble)
    }

    /// Whether the test held, if the whole expression is one, such as `1d100 <= 45`.
    pub fn holds(&self) -> Option<bool> {
        matches!(self.expr.node().unlabelled(), Node::Test(..)).then_some(self.total == 1)
    }

    /// How many dice were rolled, dropped ones too.
    #[doc(hidden)]
    pub fn dice_count(&self) -> usize {
        self.record.dice.len()
    }

    fn has(&self, mark: Mark) -> bool {
        self.record.dice.iter().any(|die| die.mark == mark && die.outcome != Outcome::Dropped)
    }
}

impl Die {
    /// Whether its value takes part in keeping, counting and the total.
    pub(crate) fn counts(&self) -> bool {
        self.outcome != Outcome::Dropped && !self.joins_next
    }
}
