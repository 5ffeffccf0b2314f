//! A test as a flat list of comparisons, for play that no one is told of.
//!
//! Most of what steps do is test, and nearly every test compares sums of plain numbers. Those need
//! none of what [`Eval`](super::eval::Eval) keeps track of. Any other is left to it.

use std::sync::OnceLock;

use super::fixed::Field;
use super::program::{Holding, Program};
use super::tree::{Node, Operator, Passes, Whose};
use super::value::{Val, hash};
use crate::model::field::Slot;
use crate::model::unit::Unit;

/// A formula of which only matters whether it holds.
#[derive(Debug)]
pub(super) struct Test {
    pub(super) node: Node,
    flat: OnceLock<Option<Flat>>,
}

/// All that a flat test can read.
pub(super) struct Facts<'a> {
    pub(super) program: &'a Program,
    /// `me` and `them`.
    pub(super) units: [&'a Unit; 2],
    pub(super) variables: &'a [Val],
    /// Empty without gear.
    pub(super) fields: &'a [Field],
    pub(super) round: u32,
}

/// It starts at its last comparison, and each leads to an earlier one or to the answer.
#[derive(Debug, Default)]
struct Flat {
    comparisons: Vec<Comparison>,
    parts: u64,
}

/// A sum, compared with 0. Every part fits in 32 bits, so no sum overflows.
#[derive(Debug)]
struct Comparison {
    constant: i64,
    /// Each with its sign.
    parts: Vec<(i64, Part)>,
    /// What follows if the sum is less, equal and greater.
    next: [Then; 3],
}

#[derive(Clone, Copy, Debug)]
enum Then {
    Answer(bool),
    Compare(u16),
}

#[derive(Debug)]
#[repr(u8)]
enum Part {
    Variable(usize),
    Field(usize),
    /// A field that a word names, which is 0 if it holds dice.
    NamedField(usize),
    /// A stat, or a pool's maximum.
    Figure(Whose, Slot),
    Pool(Whose, Slot),
    Has(Whose, u16),
    Round,
    Distance,
    VariableIs(usize, Val),
    FieldIs(usize, Val),
    /// Whether a variable's word is in a stat's list.
    Among(usize, Whose, Slot),
}

impl Test {
    pub(super) fn new(node: Node) -> Self {
        Self { node, flat: OnceLock::new() }
    }

    /// Whether it holds, and the effort of finding out. `None` if that takes working it out in full.
    #[inline(always)]
    pub(super) fn holds(&self, facts: &Facts<'_>) -> Option<(bool, u64)> {
        let flat = self.flat.get_or_init(|| Flat::of(&self.node, facts.program)).as_ref()?;
        let mut comparison = flat.comparisons.last()?;
        loop {
            let mut sum = comparison.constant;
            for (sign, part) in &comparison.parts {
                sum += sign * facts.read(part)?;
            }
            match comparison.next[usize::from(sum >= 0) + usize::from(sum > 0)] {
                Then::Answer(holds) => return Some((holds, 4 * flat.parts)),
                Then::Compare(next) => comparison = flat.comparisons.get(usize::from(next))?,
            }
        }
    }
}

impl Facts<'_> {
    #[inline(always)]
    fn read(&self, part: &Part) -> Option<i64> {
        let unit = |whose: Whose| self.units[usize::from(whose == Whose::Them)];
        let figure =
            |whose: Whose, slot| Some(unit(whose).sheet.figure(slot)).filter(|it| !it.is_live);
        match *part {
            Part::Variable(slot) => self.variables.get(slot)?.small(),
            Part::NamedField(index) if self.fields.get(index) == Some(&Field::Rolled) => Some(0),
            Part::Field(index) | Part::NamedField(index) => self.field(index)?.small(),
            Part::Figure(whose, slot) => Some(figure(whose, slot)?.number),
            Part::Pool(whose, slot) => Some(figure(whose, slot)?.left(unit(whose).lost.get(slot))),
            Part::Has(whose, condition) => {
                Some(unit(whose).sheet.conditions.contains(&condition).into())
            }
            Part::Round => Some(self.round.into()),
            Part::Distance => match self.units[0].distance(self.units[1]) {
                Some(distance) => Val::whole(distance.round() as i64).small(),
                None => Some(0),
            },
            Part::VariableIs(slot, word) => Some((*self.variables.get(slot)? == word).into()),
            Part::FieldIs(index, word) => Some((self.field(index)? == word).into()),
            Part::Among(slot, whose, list) => {
                let word = self.variables.get(slot)?.as_word();
                let list = self.program.listed(&unit(whose).sheet, list);
                Some(list.iter().any(|listed| Some(hash(listed)) == word).into())
            }
        }
    }

    #[inline]
    fn field(&self, index: usize) -> Option<Val> {
        if let Field::Is(value) = self.fields.get(index)? { Some(*value) } else { None }
    }
}

impl Flat {
    #[cold]
    fn of(node: &Node, program: &Program) -> Option<Self> {
        let mut flat = Self::default();
        flat.add(node, [Then::Answer(true), Then::Answer(false)], program)?;
        Some(flat)
    }

    /// Adds a test that leads to `yes` or `no`, and gives where it starts.
    fn add(&mut self, node: &Node, [yes, no]: [Then; 2], program: &Program) -> Option<Then> {
        const EQUAL: Passes = [false, true, false];
        const UNEQUAL: Passes = [true, false, true];
        let (left, right, passes) = match node {
            Node::Not(node) => return self.add(node, [no, yes], program),
            Node::Pair(operator @ (Operator::And | Operator::Or), pair) => {
                let second = self.add(&pair[1], [yes, no], program)?;
                let ways = if *operator == Operator::And { [second, no] } else { [yes, second] };
                return self.add(&pair[0], ways, program);
            }
            Node::Pair(Operator::Same, pair) => (&pair[0], Some(&pair[1]), EQUAL),
            Node::Pair(Operator::Other, pair) => (&pair[0], Some(&pair[1]), UNEQUAL),
            Node::Pair(Operator::Order(passes), pair) => (&pair[0], Some(&pair[1]), *passes),
            _ => (node, None, UNEQUAL),
        };
        let next = passes.map(|passes| if passes { yes } else { no });
        let mut sum = Comparison { constant: 0, parts: Vec::new(), next };
        match (left, right) {
            (_, Some(Node::Word(word, _))) if matches!(passes, EQUAL | UNEQUAL) => {
                let is_it = match left {
                    Node::Variable(slot) => Part::VariableIs(*slot, *word),
                    Node::Field(index) => Part::FieldIs(*index, *word),
                    _ => return None,
                };
                (sum.constant, sum.parts) = (-1, vec![(1, is_it)]);
            }
            _ => {
                sum.add(1, left, program)?;
                right.map_or(Some(()), |right| sum.add(-1, right, program))?;
            }
        }
        self.parts += 1 + sum.parts.len() as u64;
        self.comparisons.push(sum);
        u16::try_from(self.comparisons.len() - 1).ok().map(Then::Compare)
    }
}

impl Comparison {
    fn add(&mut self, sign: i64, node: &Node, program: &Program) -> Option<()> {
        let part = match node {
            Node::Number(number) => return number.small().map(|it| self.constant += sign * it),
            Node::Sum(terms) => {
                return terms.iter().try_for_each(|term| {
                    self.add(if term.is_taken_off { -sign } else { sign }, &term.node, program)
                });
            }
            Node::Variable(slot) => Part::Variable(*slot),
            Node::Field(index) => Part::Field(*index),
            Node::Named(None, word) => match &**word {
                Node::Word(word, _) => {
                    Part::NamedField(*program.fields_by_word.get(&word.as_word()?)?)
                }
                _ => return None,
            },
            Node::Stat(whose, slot) if matches!(program.stats[slot.0], Holding::Number(_)) => {
                Part::Figure(*whose, *slot)
            }
            Node::Maximum(whose, slot) => Part::Figure(*whose, *slot),
            Node::Pool(whose, slot) => Part::Pool(*whose, *slot),
            Node::Has(whose, condition) => Part::Has(*whose, *condition),
            Node::Round => Part::Round,
            Node::Distance => Part::Distance,
            Node::Among(pair) => match &**pair {
                [Node::Variable(slot), Node::Stat(whose, list)] => {
                    Part::Among(*slot, *whose, *list)
                }
                _ => return None,
            },
            _ => return None,
        };
        self.parts.push((sign, part));
        Some(())
    }
}
