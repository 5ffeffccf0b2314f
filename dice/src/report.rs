//! What came of a line of rolls.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::Rolled;
use crate::line::Part;

const POINTS_PER_DEGREE: u64 = 2;
const POINTS_PER_PERCENTILE_DEGREE: u64 = 10;

/// The result of a [`Roll`](crate::Roll).
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    rows: Vec<Row>,
}

/// One roll, one repeat, one d20 of a volley, or both sides of a `vs`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    part: usize,
    title: Option<Arc<str>>,
    comment: Option<Arc<str>>,
    rolled: Rolled,
    verdict: Verdict,
}

/// How a total fared against what it was rolled against.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It was rolled against nothing.
    None,
    /// It was rolled against a DC.
    #[non_exhaustive]
    Dc {
        /// The total to meet.
        dc: i64,
        /// Whether the total met it.
        success: bool,
        /// One for every full 2 above the DC, and 0 on a failure.
        degrees: u64,
    },
    /// It was the first side of a `vs`.
    #[non_exhaustive]
    Opposed {
        /// The second side.
        opponent: Rolled,
        /// The side with the higher total.
        winner: Winner,
        /// The difference between the totals.
        margin: u64,
    },
    /// It was rolled under a target.
    #[non_exhaustive]
    Under {
        /// The highest total that succeeds.
        target: i64,
        /// Whether the total was the target or less.
        success: bool,
        /// One for every full 10 below the target, or 2 on a d20, and 0 on a failure.
        degrees: u64,
    },
}

/// Who won an opposed roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// The side before `vs`.
    First,
    /// The side after `vs`.
    Second,
    /// Neither.
    Tie,
}

impl Report {
    /// The rows, in the order in which they were rolled.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// One total for each roll or repeat, each d20 of a volley and each side of a `vs`.
    pub fn totals(&self) -> Vec<i64> {
        let sides = self.rows.iter().flat_map(|row| match &row.verdict {
            Verdict::Opposed { opponent, .. } => [Some(&row.rolled), Some(opponent)],
            _ => [Some(&row.rolled), None],
        });
        sides.flatten().map(Rolled::total).collect()
    }

    pub(crate) fn new(rows: Vec<Row>) -> Self {
        Self { rows }
    }
}

impl Row {
    /// Which `;` part of the line it belongs to, from 0. A part's rows share title and comment.
    pub fn part(&self) -> usize {
        self.part
    }

    /// The title before the roll, as the user typed it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The comment after the roll, as the user typed it.
    pub fn comment(&self) -> Option<&str> {
        self.comment.as_deref()
    }

    /// The dice and their total. For a `vs`, these are the first side's.
    pub fn rolled(&self) -> &Rolled {
        &self.rolled
    }

    /// How the total fared against a DC or an opponent.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub(crate) fn new(index: usize, part: &Part, rolled: Rolled, verdict: Verdict) -> Self {
        let (title, comment) = (part.title.clone(), part.comment.clone());
        Self { part: index, title, comment, rolled, verdict }
    }
}

impl Verdict {
    pub(crate) fn against(total: i64, dc: i64) -> Self {
        let degrees = total.max(dc).abs_diff(dc) / POINTS_PER_DEGREE;
        Self::Dc { dc, success: total >= dc, degrees }
    }

    pub(crate) fn under(total: i64, target: i64, is_d20: bool) -> Self {
        let step = if is_d20 { POINTS_PER_DEGREE } else { POINTS_PER_PERCENTILE_DEGREE };
        let degrees = total.min(target).abs_diff(target) / step;
        Self::Under { target, success: total <= target, degrees }
    }

    pub(crate) fn opposed(total: i64, opponent: Rolled) -> Self {
        let winner = match total.cmp(&opponent.total()) {
            Ordering::Greater => Winner::First,
            Ordering::Less => Winner::Second,
            Ordering::Equal => Winner::Tie,
        };
        Self::Opposed { winner, margin: total.abs_diff(opponent.total()), opponent }
    }
}
