//! Dice whose count and sides are known only as they are rolled, for a game's own formulas.

use std::ops::Range;

use crate::tree::pool::{Amount, Condition, FUDGE_FACES, Faces, Modifiers, Pool, Sides};
use crate::tree::{Comparison, Node};

/// The modifiers of some dice, which can be rolled in any number and with any sides.
///
/// A die explodes at most [`Handful::CHAIN`] times, and is rerolled at most as often, so any
/// modifiers come to an end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handful {
    pub(crate) is_fudge: bool,
    pub(crate) modifiers: Option<Box<Modifiers>>,
}

/// What modifiers follow.
#[derive(Clone, Copy, Debug)]
pub enum Before {
    /// Dice with this count and these sides, where they are plain numbers.
    Dice(Option<u32>, Option<u32>),
    /// Fudge dice.
    Fudge(Option<u32>),
    /// A group of so many totals.
    Group(u32),
}

impl Handful {
    /// The most times that one die explodes, and that one is rerolled.
    pub const CHAIN: u32 = 20;

    /// Whether it is just the sum of numbered dice.
    pub fn is_plain(&self) -> bool {
        self.modifiers.is_none() && !self.is_fudge
    }

    /// Whether it counts dice instead of adding them up.
    pub fn counts(&self) -> bool {
        self.modifiers.as_ref().is_some_and(|it| it.scoring.tally.is_some())
    }

    /// The most dice that one of its dice can lead to, itself included.
    pub fn most_for_each(&self) -> u32 {
        let Some(modifiers) = &self.modifiers else { return 1 };
        let rerolls = match modifiers.reroll_always.is_empty() {
            true => u32::from(!modifiers.reroll_once.is_empty()),
            false => Self::CHAIN,
        };
        1 + rerolls + modifiers.explosion.as_ref().map_or(0, |_| Self::CHAIN)
    }

    /// The same dice, counted where they are below, at or above `number`, as `passes` says.
    #[must_use]
    pub fn counting(&self, passes: [bool; 3], number: i64) -> Self {
        let comparison = match passes {
            [true, false, false] => Comparison::Less,
            [true, true, _] => Comparison::AtMost,
            [true, false, true] => Comparison::Unequal,
            [false, true, true] => Comparison::AtLeast,
            [false, false, _] => Comparison::Greater,
            [false, true, false] => Comparison::Equal,
        };
        let mut counted = self.clone();
        let tally = counted.modifiers.get_or_insert_default().scoring.tally.get_or_insert_default();
        tally.add =
            Some(Condition::new(comparison, number.clamp(i32::MIN.into(), i32::MAX.into())));
        counted
    }

    /// The ranks that are kept among the `count` totals of a group, the lowest having rank 0.
    pub fn kept(&self, count: u64) -> Range<u64> {
        self.all_modifiers().scoring.kept(count)
    }

    /// What a kept total of a group adds to its result.
    pub fn score(&self, total: i64) -> i64 {
        self.all_modifiers().scoring.score_die(total)
    }

    pub(crate) fn all_modifiers(&self) -> &Modifiers {
        self.modifiers.as_deref().unwrap_or(Modifiers::none())
    }

    pub(crate) fn faces(&self, sides: u32) -> Faces {
        if self.is_fudge { FUDGE_FACES } else { 1..=sides.into() }
    }

    pub(crate) fn node(&self, count: u32, sides: u32) -> Node {
        let sides =
            if self.is_fudge { Sides::Fudge } else { Sides::Numbered(Amount::Fixed(sides)) };
        Node::Pool(Pool { count: Amount::Fixed(count), sides, modifiers: self.modifiers.clone() })
    }
}
