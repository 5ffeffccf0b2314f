//! A whole line of rolls.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::format::{self, Dialect};
use crate::misplaced::MisplacedRule;
use crate::note::OtherMeaning;
use crate::pool::{Amount, Pool};
use crate::roller::Roller;
use crate::tree::{Node, Operator};
use crate::{Error, Expr, Note, Odds, Report, Row, Source, Verdict, odds, parse};

/// Everything that can follow `/roll`, such as `Stats: 6x 4d6k3; 1d20+5 dc 12 # climb`.
///
/// It displays in a canonical spelling, with saved rolls written out, that parses to the same
/// meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    pub(crate) parts: Vec<Part>,
    pub(crate) is_doubtful: bool,
    pub(crate) other: Option<OtherMeaning>,
    pub(crate) misplaced: Option<MisplacedRule>,
    pub(crate) is_secret: bool,
}

/// What stands between two semicolons.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    pub(crate) title: Option<Arc<str>>,
    pub(crate) repeats: u32,
    pub(crate) expr: Expr,
    pub(crate) against: Option<Against>,
    pub(crate) comment: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Against {
    Dc(i64),
    Under(i64),
    Opponent(Expr),
}

impl Roll {
    /// Reads a line that uses no saved rolls.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, &|_| None)
    }

    /// Reads a line in which a name stands for the roll that `macros` gives for it, as if that
    /// were in brackets. Names are looked up in lower case.
    ///
    /// A saved roll with a repeat, `;`, `dc` or `vs` cannot be part of arithmetic.
    pub fn parse_with(text: &str, macros: &dyn Fn(&str) -> Option<String>) -> Result<Self, Error> {
        parse::line(text, macros, 1)
    }

    /// As [`Roll::parse_with`], for one of `lines` lines that together may cost what one does.
    #[doc(hidden)]
    pub fn parse_one_of(
        text: &str,
        macros: &dyn Fn(&str) -> Option<String>,
        lines: usize,
    ) -> Result<Self, Error> {
        parse::line(text, macros, lines)
    }

    /// Whether a roll can be saved under this name: a letter, then letters, digits and `_`, that
    /// the notation does not read as something else.
    pub fn is_macro_name(name: &str) -> bool {
        parse::is_macro_name(name)
    }

    /// How the line is read, in words: at most 300 characters, and none of the user's own text.
    pub fn reading(&self) -> String {
        format::reading(&self.parts, self.misplaced)
    }

    /// Whether other tools read this spelling differently, or a comment looks meant to change the
    /// roll, so that a reply should show the [`reading`](Self::reading).
    pub fn is_doubtful(&self) -> bool {
        self.is_doubtful || self.misplaced.is_some()
    }

    /// The line that a reply should show, if it [is doubtful](Self::is_doubtful).
    pub fn note(&self) -> Option<Note> {
        self.is_doubtful().then(|| format::note(&self.parts, self.misplaced, self.other.as_ref()))
    }

    /// Whether it asks to be kept secret: `secret` opens it, or is the first or last word of a
    /// title, label or comment, its saved rolls' included. `a secret` and `the secret` do not count.
    pub fn is_secret(&self) -> bool {
        self.is_secret
    }

    /// Whether these words would make a roll [secret](Self::is_secret) as its comment.
    pub fn says_secret(words: &str) -> bool {
        parse::says_secret(words)
    }

    /// Whether both lines are the same apart from titles, labels, comments and spelling.
    pub fn same_dice(&self, other: &Roll) -> bool {
        format::line(&self.parts, Dialect::Bare) == format::line(&other.parts, Dialect::Bare)
    }

    /// Rolls it. This fails if `source` does, or if explosions and rerolls pass 10,000 dice.
    pub fn roll(&self, source: &mut dyn Source) -> Result<Report, Error> {
        let mut roller = Roller::new(source);
        let mut rows = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let volley = part.volley();
            let (count, expr) = volley.as_ref().map_or((1, &part.expr), |(count, it)| (*count, it));
            for _ in 0..part.repeats * count {
                let rolled = roller.roll(expr)?;
                let verdict = match &part.against {
                    None => Verdict::None,
                    Some(Against::Dc(dc)) => Verdict::against(rolled.total(), *dc),
                    Some(Against::Under(target)) => {
                        let has_d20 = expr.node().sum_over_pools(|pool| pool.is_d20().into()) > 0;
                        let has_d100 = expr.node().sum_over_pools(|pool| pool.is_d100().into()) > 0;
                        Verdict::under(rolled.total(), *target, has_d20 && !has_d100)
                    }
                    Some(Against::Opponent(opponent)) => {
                        Verdict::opposed(rolled.total(), roller.roll(opponent)?)
                    }
                };
                rows.push(Row::new(index, part, rolled, verdict));
            }
        }
        Ok(Report::new(rows))
    }

    /// The odds of each `;` part: exact within the work budget, and past it sampled from `sampler`.
    pub fn odds(&self, sampler: &mut dyn Source) -> Result<Vec<Odds>, Error> {
        odds::of_line(&self.parts, sampler)
    }
}

impl Part {
    /// Whether it is one number, and so can be part of arithmetic.
    pub(crate) fn is_plain(&self) -> bool {
        self.repeats == 1 && self.against.is_none()
    }

    /// For several plain d20s against a DC, their number and the roll that each of them makes.
    pub(crate) fn volley(&self) -> Option<(u32, Expr)> {
        let node = self.expr.node();
        let is_volley = matches!(self.against, Some(Against::Dc(_)))
            && node.sum_over_pools(|pool| pool.is_d20().into()) == 1
            && adds_volley(node);
        let mut single = is_volley.then(|| node.clone())?;
        let pool = single.find_pool(Pool::is_d20)?;
        let count = std::mem::replace(&mut pool.count, Amount::Fixed(1)).fixed()?;
        Some((count, Expr::new(single)))
    }

    /// The terms of both its sides.
    pub(crate) fn terms(&self) -> u64 {
        match &self.against {
            Some(Against::Opponent(opponent)) => self.expr.node().terms() + opponent.node().terms(),
            _ => self.expr.node().terms(),
        }
    }

    /// The rows that rolling it makes.
    pub(crate) fn rows(&self) -> u64 {
        (self.repeats * self.volley().map_or(1, |(count, _)| count)).into()
    }

    /// The fewest dice that rolling it can take.
    pub(crate) fn fewest_dice(&self) -> u64 {
        let fewest = |expr: &Expr| expr.node().sum_over_pools(|pool| pool.count.least().into());
        let once = match (&self.against, self.volley()) {
            (_, Some((count, single))) => u64::from(count) * fewest(&single),
            (Some(Against::Opponent(opponent)), _) => fewest(&self.expr) + fewest(opponent),
            _ => fewest(&self.expr),
        };
        once * u64::from(self.repeats)
    }
}

fn adds_volley(node: &Node) -> bool {
    match node.unlabelled() {
        Node::Pool(pool) => {
            pool.is_d20() && pool.modifiers.is_none() && pool.count.fixed() > Some(1)
        }
        Node::Sum(terms) => {
            terms.iter().any(|term| term.operator == Operator::Add && adds_volley(&term.node))
        }
        _ => false,
    }
}

impl FromStr for Roll {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Roll {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format::line(&self.parts, Dialect::Canonical))
    }
}
