//! What the names in a system's formulas and steps mean.

use std::collections::HashMap;

use crate::ids::Name;
use crate::model::field::Slot;

/// The variables that every action or hook is given, by slot. The options follow them.
///
/// Every variable has two slots, since a roll may set it. The second of `stat` is its name.
pub(super) const MOD: usize = 0;
pub(super) const STAT: usize = 2;
pub(super) const STAT_NAME: usize = STAT + 1;
pub(super) const GOAL: usize = 4;
pub(super) const AMOUNT: usize = 6;
pub(super) const KIND: usize = 8;

/// The slot of an option. That after the last is the first for a file's own variables.
pub(super) const fn option_slot(index: usize) -> usize {
    KIND + 2 * (index + 1)
}

/// The words that formulas are made of, and that nothing can be called.
pub(super) const KEYWORDS: [&str; 11] =
    ["not", "and", "or", "in", "if", "me", "them", "it", "round", "true", "false"];

/// What a formula may come to. With none of these it is not yet known, and passes for any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sort(u8);

impl Sort {
    pub(super) const UNKNOWN: Self = Self(0);
    pub(super) const NUMBER: Self = Self(1);
    pub(super) const WORD: Self = Self(2);
    pub(super) const LIST: Self = Self(4);
    pub(super) const ANY: Self = Self(7);

    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        self == Self::UNKNOWN || other == Self::UNKNOWN || self.0 & other.0 != 0
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::WORD => "a word",
            Self::LIST => "a list",
            _ => "a number",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Stat(Slot, Sort),
    Pool(Slot),
    Condition(u16),
    /// The slot after a roll's is that of its `.die`.
    Variable {
        slot: usize,
        sort: Sort,
        is_roll: bool,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Vocabulary {
    pub(super) meanings: HashMap<Name, Meaning>,
    pub(super) fields: Vec<(Name, Sort)>,
    pub(super) tables: Vec<Name>,
    pub(super) shared: Vec<Name>,
    /// Those to which there are reactions.
    pub(super) events: Vec<Name>,
    /// How many slots its variables take.
    pub(super) variables: usize,
}

/// A name as formulas spell it.
pub(crate) fn spelt(written: &str) -> Name {
    written.trim().to_lowercase().replace(['-', ' '], "_").into()
}

impl Meaning {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Stat(..) => "a stat",
            Self::Pool(_) => "a pool",
            Self::Condition(_) => "a condition",
            Self::Variable { .. } => "a variable or an option",
        }
    }
}

impl Vocabulary {
    pub(super) fn meaning(&self, written: &str) -> Option<Meaning> {
        self.meanings.get(&spelt(written)).copied()
    }

    /// The names whose meanings pass `test`.
    pub(super) fn names(&self, test: impl Fn(Meaning) -> bool) -> impl Iterator<Item = &str> {
        self.meanings.iter().filter(move |(_, it)| test(**it)).map(|(name, _)| name.as_str())
    }

    pub(super) fn field(&self, written: &str) -> Option<usize> {
        let name = spelt(written);
        self.fields.iter().position(|(known, _)| *known == name)
    }
}

/// The place of a name in a list of those that are spelt.
pub(super) fn place_of(written: &str, names: &[Name]) -> Option<usize> {
    let name = spelt(written);
    names.iter().position(|known| *known == name)
}
