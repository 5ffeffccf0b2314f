//! Numbers that know whose stats they came from, which is all that decides who may read them.

use std::ops::{Add, Mul, Neg, Sub};

use crate::UnitId;
use crate::ids::Name;

/// As many units as one blow can involve: a striker, its helper and a victim.
const LISTED: usize = 3;

/// The units whose stats went into something.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Sources {
    #[default]
    Nobody,
    /// A unit may be listed more than once, to fill the array.
    Units([UnitId; LISTED]),
    /// More units than can be listed. Any of those on the field may be among them.
    Anyone,
}

impl Sources {
    pub(crate) fn of(unit: UnitId) -> Self {
        Self::Units([unit; LISTED])
    }

    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, either) | (either, Self::Nobody) => either,
            (_, Self::Units(more)) => more.into_iter().fold(self, Self::with),
            (_, Self::Anyone) => Self::Anyone,
        }
    }

    fn with(self, unit: UnitId) -> Self {
        match self {
            Self::Nobody => Self::of(unit),
            Self::Units(units) if units.contains(&unit) => self,
            Self::Units([first, second, _]) if first == second => Self::Units([first, unit, unit]),
            Self::Units([first, second, third]) if second == third => {
                Self::Units([first, second, unit])
            }
            _ => Self::Anyone,
        }
    }
}

/// A number with its [`Sources`]. Arithmetic gathers them, so a rule cannot drop one by forgetting.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Number {
    pub(crate) value: i64,
    pub(crate) sources: Sources,
}

impl Number {
    /// A number that anyone may know: the face of a die, a typed modifier, or a rule's constant.
    pub(crate) fn open(value: impl Into<i64>) -> Self {
        Self { value: value.into(), sources: Sources::Nobody }
    }

    /// A number of a unit's own, or of something that it has.
    pub(crate) fn of(unit: UnitId, value: i64) -> Self {
        Self { value, sources: Sources::of(unit) }
    }

    /// This number, which a stat of `unit` also had a part in choosing.
    pub(crate) fn chosen_by(self, unit: UnitId) -> Self {
        Self { sources: self.sources.with(unit), ..self }
    }

    /// Another value that follows from this one alone.
    pub(crate) fn map(self, change: impl FnOnce(i64) -> i64) -> Self {
        Self { value: change(self.value), ..self }
    }

    pub(crate) fn at_least(self, floor: i64) -> Self {
        self.map(|value| value.max(floor))
    }

    pub(crate) fn min(self, other: Self) -> Self {
        Self { value: self.value.min(other.value), sources: self.sources.and(other.sources) }
    }
}

impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let value = self.value.saturating_add(other.value);
        Self { value, sources: self.sources.and(other.sources) }
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(i64::saturating_neg)
    }
}

impl Sub for Number {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul<i64> for Number {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        self.map(|value| value.saturating_mul(times))
    }
}

impl std::iter::Sum for Number {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::default(), Self::add)
    }
}

/// A named part of a sum, such as `+2 behind`.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub(crate) name: Name,
    pub(crate) amount: Number,
}

impl Term {
    pub(crate) fn new(name: &Name, amount: Number) -> Self {
        Self { name: name.clone(), amount }
    }

    pub(crate) fn called(name: &'static str, amount: Number) -> Self {
        Self { name: Name::new_static(name), amount }
    }

    /// The modifier that was typed with an action.
    pub(crate) fn modifier(amount: i64) -> Self {
        Self::called("modifier", Number::open(amount))
    }

    pub(crate) fn sum<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Number {
        terms.into_iter().map(|term| term.amount).sum()
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self { amount: -self.amount, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_knows_every_unit_that_went_into_it_in_any_order() {
        for code in 0..4_u32.pow(5) {
            let ids: Vec<UnitId> = (0..5).map(|at| UnitId::new(code / 4_u32.pow(at) % 4)).collect();
            let sum = |ids: &[UnitId]| ids.iter().map(|id| Number::of(*id, 1)).sum::<Number>();
            let total = sum(&ids[..2]) - sum(&ids[2..]) + Number::open(7);
            assert_eq!(total.value, 6);
            let distinct: std::collections::BTreeSet<UnitId> = ids.into_iter().collect();
            match total.sources {
                Sources::Units(listed) => assert_eq!(distinct, listed.into()),
                Sources::Anyone => assert_eq!(distinct.len(), 4),
                Sources::Nobody => panic!("{distinct:?} were lost"),
            }
        }
    }
}
