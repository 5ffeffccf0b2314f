//! Sentences that are not yet filled in: a system's own remarks, and why an action is illegal.

use super::number::{Number, Sources};
use super::unit::Unit;
use crate::ids::Name;
use crate::refusal::Hint;
use crate::{Refusal, UnitId};

/// A pattern with a `{}` for each of its blanks. Only the narrator fills them in.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub(crate) pattern: Name,
    pub(crate) blanks: Vec<Blank>,
}

/// What goes into one blank of a [`Phrase`].
#[derive(Clone, Debug)]
pub(crate) enum Blank {
    Unit(UnitId),
    /// Their names, parted by commas.
    Units(Vec<UnitId>),
    Word(Name),
    /// Parted by commas.
    Words(Vec<Name>),
    /// An id, as a name: with a capital.
    Id(Name),
    /// A word that stands out.
    Strong(Name),
    Number(Number),
    /// A number with its noun: `3 slots`.
    Counted(Number, &'static str),
    Metres(f64),
    /// Words that only those who know a unit's stats may read. The others get nothing.
    Aside(Sources, Phrase),
}

/// Why the rules refuse something. It is cheap to make, since minds and buttons meet many.
#[derive(Clone, Debug)]
pub(crate) enum Illegal {
    Rule(Box<Breach>),
    /// Each of several things is illegal.
    All(Box<[Illegal]>),
    /// The reason lies in this unit's stats or belongings, and is as secret as they are.
    Of(UnitId, Box<Illegal>),
    /// Something that was typed cannot be read, or the dice refused.
    Refused(Box<Refusal>),
}

#[derive(Clone, Debug)]
pub(crate) struct Breach {
    pub(crate) reason: Phrase,
    pub(crate) hint: Option<Hint>,
}

impl Illegal {
    pub(crate) fn new(reason: Phrase, hint: Option<Hint>) -> Self {
        Self::Rule(Box::new(Breach { reason, hint }))
    }

    pub(crate) fn of(self, unit: UnitId) -> Self {
        Self::Of(unit, Box::new(self))
    }
}

impl From<Refusal> for Illegal {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl From<&Unit> for Blank {
    fn from(unit: &Unit) -> Self {
        Self::Unit(unit.id)
    }
}

impl From<UnitId> for Blank {
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<&Name> for Blank {
    fn from(word: &Name) -> Self {
        Self::Word(word.clone())
    }
}

impl From<&'static str> for Blank {
    fn from(word: &'static str) -> Self {
        Self::Word(Name::new_static(word))
    }
}

impl From<Number> for Blank {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

/// A [`Phrase`] from its pattern, and anything that converts into a [`Blank`].
macro_rules! phrase {
    ($pattern:literal $(, $blank:expr)* $(,)?) => {
        $crate::model::phrase::Phrase {
            pattern: $crate::ids::Name::new_static($pattern),
            blanks: vec![$($crate::model::phrase::Blank::from($blank)),*],
        }
    };
}
pub(crate) use phrase;

/// Returns an [`Illegal`] with a [`phrase!`], and after a semicolon any [`Hint`].
macro_rules! illegal {
    ($pattern:literal $(, $blank:expr)* $(,)? $(; $hint:expr)?) => {
        return Err($crate::model::phrase::Illegal::new(
            $crate::model::phrase::phrase!($pattern $(, $blank)*),
            None $(.or(Some($hint)))?,
        ))
    };
}
pub(crate) use illegal;
