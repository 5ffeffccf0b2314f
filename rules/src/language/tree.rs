//! A formula as a tree, in which every name has become a slot.

use volley_dice::Handful;

use super::value::Val;
use crate::ids::Name;
use crate::model::field::Slot;

/// The most dice that a count in brackets comes to.
pub(super) const MAX_COUNT: i64 = 100;

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Node {
    Number(Val),
    Word(Val, Name),
    Variable(usize),
    /// How many dice of the roll whose `.die` is this variable show a face.
    Faces(usize, Box<Node>),
    Round,
    Distance,
    /// A stat that is a number, a word or a list.
    Stat(Whose, Slot),
    Pool(Whose, Slot),
    Maximum(Whose, Slot),
    Has(Whose, u16),
    /// A stat of the unit's own, which its system lacks.
    Own(Name),
    Field(usize),
    /// The stat or pool, or with `None` the field, that a word names.
    Named(Option<Whose>, Box<Node>),
    /// Whether a word is in a list.
    Among(Box<[Node; 2]>),
    /// The text of a table's entry.
    Entry(usize, Box<Node>),
    Dice(Box<Dice>),
    /// Totals that are kept, dropped or counted.
    Group(Box<[Node]>, Handful),
    Not(Box<Node>),
    Sum(Box<[Term]>),
    Pair(Operator, Box<[Node; 2]>),
    Call(Function, Box<[Node]>),
    If(Box<[Node; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whose {
    Me,
    Them,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) is_taken_off: bool,
    /// What the working calls it.
    pub(super) label: Name,
    pub(super) node: Node,
}

#[derive(Clone, Debug)]
pub(super) struct Dice {
    pub(super) count: Node,
    pub(super) sides: Node,
    pub(super) handful: Handful,
    /// A comparison with something other than a plain number, which counts them.
    pub(super) against: Option<(Passes, Node)>,
}

/// Whether a comparison holds of what is less, equal and greater.
pub(super) type Passes = [bool; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Times,
    Over,
    FloorOver,
    Remainder,
    Same,
    Other,
    Order(Passes),
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Floor,
    Ceil,
    Round,
    Abs,
    Min,
    Max,
}

impl Node {
    pub(super) fn whole(number: i64) -> Self {
        Self::Number(Val::whole(number))
    }

    pub(super) fn word(text: &str) -> Self {
        Self::Word(Val::word(super::value::hash(text)), Name::new(text))
    }

    pub(super) fn constant(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number.floor()) } else { None }
    }

    /// Visits the nodes just below this one.
    pub(super) fn children<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::Faces(_, node)
            | Self::Named(_, node)
            | Self::Entry(_, node)
            | Self::Not(node) => {
                visit(node);
            }
            Self::Among(nodes) | Self::Pair(_, nodes) => nodes.iter().for_each(visit),
            Self::Group(nodes, _) | Self::Call(_, nodes) => nodes.iter().for_each(visit),
            Self::If(nodes) => nodes.iter().for_each(visit),
            Self::Sum(terms) => terms.iter().for_each(|term| visit(&term.node)),
            Self::Dice(dice) => {
                let against = dice.against.iter().map(|(_, node)| node);
                [&dice.count, &dice.sides].into_iter().chain(against).for_each(visit);
            }
            _ => {}
        }
    }

    /// Visits this node, and then all below it.
    pub(super) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.children(&mut |child| child.walk(visit));
    }

    pub(super) fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= test(node));
        found
    }

    pub(super) fn has_dice(&self) -> bool {
        self.any(|node| matches!(node, Self::Dice(_)))
    }

    /// Whether a part of it may be a fraction, so that it must be rounded as a whole.
    pub(super) fn has_fractions(&self) -> bool {
        self.any(|node| match node {
            Self::Number(number) => !number.is_whole(),
            other => matches!(other, Self::Pair(Operator::Over, _)),
        })
    }
}

impl Dice {
    /// The most that are rolled, with every explosion and reroll.
    pub(super) fn most(&self) -> u64 {
        let count = self.count.constant().unwrap_or(MAX_COUNT);
        count.unsigned_abs() * u64::from(self.handful.most_for_each())
    }
}
