//! Steps as they are run: blocks of operations, which only ever jump forward.

use super::flat::Test;
use super::mistake::Place;
use super::tree::{Node, Whose};
use crate::dice::Role;
use crate::ids::Name;
use crate::model::event::Verdict;
use crate::model::field::Slot;

/// A block's place among its program's.
pub(super) type BlockId = usize;

#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) ops: Vec<Op>,
    /// The file's line for each operation.
    pub(super) lines: Vec<usize>,
    pub(super) place: Place,
}

#[derive(Debug)]
#[repr(u8)]
pub(super) enum Op {
    Roll(Roll),
    Let(usize, Assign, Node),
    Set(Whose, Slot, Assign, Node),
    /// The amount and its kind.
    Hurt(Whose, Node, Node),
    Heal(Whose, Node),
    Give(Box<Gift>),
    Clear(Whose, u16),
    Result(Verdict, Text),
    Say(Text),
    Draw(usize, Option<Node>),
    Do(BlockId),
    /// Runs the block of an event, which has a [`Op::React`] for each of its reactions.
    Offer(Whose, BlockId),
    React(usize),
    Stop,
    /// Goes on at this operation unless the test holds.
    Unless(Test, usize),
    Jump(usize),
    /// The count, the most that it can be, and the rest of the line.
    Repeat(Node, u8, BlockId),
}

#[derive(Debug)]
pub(super) struct Roll {
    pub(super) variable: usize,
    pub(super) name: Name,
    pub(super) formula: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Assign {
    To,
    Plus,
    Minus,
}

#[derive(Debug)]
pub(super) struct Gift {
    pub(super) whose: Whose,
    pub(super) condition: u16,
    pub(super) span: Span<Node>,
    /// The giver's condition on which it depends.
    pub(super) tie: Option<u16>,
}

/// How long a condition lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Span<N> {
    Open,
    Turns(N),
    Rounds(N),
    UntilMyTurn,
}

/// Words, each run of which may be followed by a formula.
pub(super) type Text = Vec<(Name, Option<Node>)>;

impl Assign {
    pub(super) fn apply(self, old: i64, amount: i64) -> i64 {
        match self {
            Self::To => amount,
            Self::Plus => old.saturating_add(amount),
            Self::Minus => old.saturating_sub(amount),
        }
    }
}

impl Roll {
    /// Rolls of different names have different roles, so that an amendment keeps each one's dice.
    #[inline]
    pub(super) fn role(&self) -> Role {
        const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
        let start = self.variable / 2 % LETTERS.len();
        Role::new(&LETTERS[start..=start])
    }
}

impl Op {
    /// Visits the formulas that it works out itself.
    pub(super) fn formulas<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        match self {
            Self::Roll(Roll { formula: node, .. })
            | Self::Let(.., node)
            | Self::Set(.., node)
            | Self::Heal(_, node)
            | Self::Draw(_, Some(node))
            | Self::Unless(Test { node, .. }, _)
            | Self::Repeat(node, ..) => visit(node),
            Self::Hurt(_, amount, kind) => [amount, kind].into_iter().for_each(visit),
            Self::Give(gift) => {
                if let Span::Turns(node) | Span::Rounds(node) = &gift.span {
                    visit(node);
                }
            }
            Self::Result(_, text) | Self::Say(text) => {
                text.iter().filter_map(|(_, node)| node.as_ref()).for_each(visit);
            }
            _ => {}
        }
    }
}
