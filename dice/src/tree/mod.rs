//! The tree of an expression. It holds the meaning, and nothing of how that was spelt.

pub(crate) mod pool;

use std::cmp::Ordering;

use crate::Error;
use crate::ratio::Ratio;
use crate::tree::pool::{Amount, Pool, Scoring, Sides};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Number(Ratio),
    Pool(Pool),
    Negate(Box<Node>),
    /// Terms applied in turn to 0. The first one adds.
    Sum(Vec<Term>),
    /// Terms applied in turn to 1. The first one multiplies.
    Product(Vec<Term>),
    /// 1 if the comparison holds, and otherwise 0.
    Test(Box<Node>, Comparison, Box<Node>),
    Call(Function, Box<Node>),
    /// The largest or smallest of one or more values.
    Extreme(End, Vec<Node>),
    /// `{4d6, 3d8}kh1`: the members' totals are kept, dropped and counted.
    Totals(Box<Group>),
    /// `{4d6+3d8}k4`: the members are pools of fixed size and sides, and their dice are scored.
    Merged(Box<Group>),
    Labelled(Box<Node>, Box<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub(crate) operator: Operator,
    pub(crate) node: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub(crate) members: Vec<Node>,
    pub(crate) scoring: Scoring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Floor,
    Ceil,
    Round,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Lowest,
    Highest,
}

impl Node {
    pub(crate) fn whole(number: i64) -> Self {
        Self::Number(Ratio::whole(number))
    }

    /// Visits this node and then every node below it, from left to right.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        match self {
            Self::Number(_) => {}
            Self::Pool(pool) => {
                if let Amount::Computed(count) = &pool.count {
                    count.node.walk(visit);
                }
                if let Sides::Numbered(Amount::Computed(sides)) = &pool.sides {
                    sides.node.walk(visit);
                }
            }
            Self::Negate(node) | Self::Call(_, node) | Self::Labelled(node, _) => node.walk(visit),
            Self::Sum(terms) | Self::Product(terms) => {
                terms.iter().for_each(|term| term.node.walk(visit));
            }
            Self::Test(left, _, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Extreme(_, nodes) => nodes.iter().for_each(|node| node.walk(visit)),
            Self::Totals(group) | Self::Merged(group) => {
                group.members.iter().for_each(|node| node.walk(visit));
            }
        }
    }

    /// Adds up something of each pool in the tree.
    pub(crate) fn sum_over_pools(&self, measure: impl Fn(&Pool) -> u64) -> u64 {
        let mut sum = 0;
        self.walk(&mut |node| {
            if let Self::Pool(pool) = node {
                sum += measure(pool);
            }
        });
        sum
    }

    /// Its size, which is what rolling or writing it costs besides the dice: each number, pool,
    /// operation and modifier is a term, and so is each stretch of a label.
    pub(crate) fn terms(&self) -> u64 {
        const LABEL_BYTES_TO_A_TERM: usize = 16;
        let mut terms = 0;
        self.walk(&mut |node| {
            terms += 1 + match node {
                Self::Pool(pool) => pool.modifiers().count(),
                Self::Totals(group) | Self::Merged(group) => group.scoring.count(),
                Self::Labelled(_, label) => (label.len() / LABEL_BYTES_TO_A_TERM) as u64,
                _ => 0,
            };
        });
        terms
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.sum_over_pools(|_| 1) > 0
    }

    /// The most dice that it asks for. A count with no upper end is checked as it is rolled.
    pub(crate) fn dice_asked(&self) -> u64 {
        self.sum_over_pools(|pool| pool.count.most().unwrap_or(pool.count.least()).into())
    }

    /// Whether its form alone shows that it is always a whole number.
    pub(crate) fn is_whole(&self) -> bool {
        match self {
            Self::Number(number) => number.as_whole().is_some(),
            Self::Negate(node) | Self::Call(Function::Abs, node) | Self::Labelled(node, _) => {
                node.is_whole()
            }
            Self::Pool(_) | Self::Test(..) | Self::Call(..) | Self::Merged(_) => true,
            Self::Sum(terms) | Self::Product(terms) => {
                terms.iter().fold(true, |is_whole, term| match term.operator {
                    Operator::Divide => false,
                    Operator::FloorDivide => true,
                    _ => is_whole && term.node.is_whole(),
                })
            }
            Self::Extreme(_, nodes) => nodes.iter().all(Self::is_whole),
            Self::Totals(group) => {
                group.scoring.tally.is_some() || group.members.iter().all(Self::is_whole)
            }
        }
    }

    pub(crate) fn unlabelled(&self) -> &Self {
        match self {
            Self::Labelled(node, _) => node.unlabelled(),
            _ => self,
        }
    }

    pub(crate) fn as_pool(&self) -> Option<&Pool> {
        match self.unlabelled() {
            Self::Pool(pool) => Some(pool),
            _ => None,
        }
    }

    /// The leftmost pool that is `wanted`, leaving out those that only size another pool.
    pub(crate) fn find_pool(&mut self, wanted: fn(&Pool) -> bool) -> Option<&mut Pool> {
        match self {
            Self::Number(_) => None,
            Self::Pool(pool) => wanted(pool).then_some(pool),
            Self::Negate(node) | Self::Call(_, node) | Self::Labelled(node, _) => {
                node.find_pool(wanted)
            }
            Self::Sum(terms) | Self::Product(terms) => {
                terms.iter_mut().find_map(|term| term.node.find_pool(wanted))
            }
            Self::Test(left, _, right) => {
                left.find_pool(wanted).or_else(|| right.find_pool(wanted))
            }
            Self::Extreme(_, nodes) => nodes.iter_mut().find_map(|node| node.find_pool(wanted)),
            Self::Totals(group) | Self::Merged(group) => {
                group.members.iter_mut().find_map(|node| node.find_pool(wanted))
            }
        }
    }
}

impl Group {
    /// The members of a merged group.
    pub(crate) fn pools(&self) -> impl Iterator<Item = &Pool> {
        self.members.iter().filter_map(Node::as_pool)
    }
}

impl Operator {
    pub(crate) fn apply(self, left: Ratio, right: Ratio) -> Result<Ratio, Error> {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Multiply => left.times(right),
            Self::Divide => left.over(right),
            Self::FloorDivide => left.floor_over(right),
            Self::Remainder => left.remainder(right),
        }
    }
}

impl Comparison {
    /// Whether it holds for a left side that stands to the right side in this way.
    pub(crate) fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }
}

impl Function {
    pub(crate) fn apply(self, value: Ratio) -> Result<Ratio, Error> {
        match self {
            Self::Floor => Ok(Ratio::whole(value.floor())),
            Self::Ceil => Ok(Ratio::whole(value.ceil())),
            Self::Round => Ok(Ratio::whole(value.round())),
            Self::Abs if value < Ratio::ZERO => value.negated(),
            Self::Abs => Ok(value),
        }
    }
}

impl End {
    pub(crate) fn pick<T: Ord>(self, left: T, right: T) -> T {
        match self {
            Self::Lowest => left.min(right),
            Self::Highest => left.max(right),
        }
    }
}
