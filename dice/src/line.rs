//! A whole line of rolls.

use std::sync::Arc;

use crate::Expr;
use crate::misplaced::MisplacedRule;
use crate::note::OtherMeaning;
use crate::tree::pool::{Amount, Pool};
use crate::tree::{Node, Operator};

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
