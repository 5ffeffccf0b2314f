//! The two rules of secrecy. A number is hidden if a hidden unit is among its sources, and a line
//! is hidden if it names a unit in reserve.

use std::cell::RefCell;

use crate::model::number::{Number, Sources, Term};
use crate::model::unit::{Side, Unit};
use crate::position::Measure;
use crate::{Line, UnitId};

/// Turns units and numbers into words. It is the only way to do so, and it applies both rules.
pub(super) struct Voice<'a> {
    units: Vec<&'a Unit>,
    /// Those of them that are hidden or in reserve.
    secret: Vec<&'a Unit>,
    /// The reserves that the line being written is about.
    named: RefCell<Vec<&'a Unit>>,
}

impl<'a> Voice<'a> {
    /// Where two units have one id, the first counts.
    pub(super) fn new(units: impl IntoIterator<Item = &'a Unit>) -> Self {
        let units: Vec<&Unit> = units.into_iter().collect();
        let secret = units.iter().copied().filter(|unit| unit.is_secret()).collect();
        Self { units, secret, named: RefCell::default() }
    }

    /// A unit that the line being written is about.
    pub(super) fn unit(&self, id: UnitId) -> Option<&'a Unit> {
        let unit = self.units.iter().copied().find(|unit| unit.id == id)?;
        let mut named = self.named.borrow_mut();
        if unit.reserve && named.iter().all(|other| other.id != id) {
            named.push(unit);
        }
        Some(unit)
    }

    pub(super) fn name(&self, id: UnitId) -> &'a str {
        self.unit(id).map_or("a unit that has left", Unit::name)
    }

    pub(super) fn measure(&self) -> Measure {
        self.units.first().map(|unit| unit.schema().measure()).unwrap_or_default()
    }

    pub(super) fn side(&self, id: UnitId) -> Side {
        self.units.iter().find(|unit| unit.id == id).map(|unit| unit.side).unwrap_or_default()
    }

    pub(super) fn names(&self, ids: &[UnitId], separator: &str) -> String {
        ids.iter().map(|id| self.name(*id)).collect::<Vec<&str>>().join(separator)
    }

    /// `A, B and C`.
    pub(super) fn all_of(&self, ids: &[UnitId]) -> String {
        super::lists::with_and(ids.iter().map(|id| self.name(*id).to_owned()).collect())
    }

    /// Ends a line, and keeps it from those who do not know of every unit that it is about.
    pub(super) fn finish(&self, line: Line) -> Line {
        self.finish_or(line, "")
    }

    /// As [`Voice::finish`], with `cover` for those from whom the line is kept.
    pub(super) fn finish_or(&self, line: Line, cover: &str) -> Line {
        if self.secret.is_empty() {
            return line;
        }
        self.named.take().into_iter().fold(line, |line, reserve| reserve.veil(line, cover))
    }

    /// `line` for those who may know the stats of all the sources, and nothing for the rest.
    pub(super) fn hide(&self, sources: Sources, line: Line) -> Line {
        self.hide_or(sources, line, Line::new)
    }

    /// `line` for those who may know the stats of all the sources, and `cover` for the rest.
    pub(super) fn hide_or(&self, sources: Sources, line: Line, cover: impl Fn() -> Line) -> Line {
        let keepers = self.secret.iter().filter(|unit| sources.are_kept_by(unit));
        keepers.fold(line, |line, unit| unit.veil(line, cover()))
    }

    /// What `write` makes of a number, for those who may know it.
    pub(super) fn number(&self, number: Number, write: impl FnOnce(i64) -> Line) -> Line {
        self.hide(number.sources, write(number.value))
    }

    /// A part of a sum, such as ` +2 behind`. One with a name is left out where it is nothing.
    pub(super) fn term(&self, term: &Term) -> Line {
        self.number(term.amount, |amount| match term.name.as_str() {
            "" => format!(" {amount:+}").into(),
            name => bonus(amount, name),
        })
    }

    pub(super) fn terms<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Line {
        terms.into_iter().fold(Line::new(), |line, term| {
            match (term.amount.value, &self.secret[..]) {
                (0, _) if !term.name.is_empty() => line,
                (amount, []) if !term.name.is_empty() => {
                    line.text(format_args!(" {amount:+} ")).plain(&term.name)
                }
                _ => line.then(self.term(term)),
            }
        })
    }
}

/// A named modifier, such as ` +2 behind`, or nothing for zero.
pub(super) fn bonus(amount: i64, name: impl std::fmt::Display) -> Line {
    match amount {
        0 => Line::new(),
        _ => Line::from(format!(" {amount:+} {name}")),
    }
}

impl Unit {
    /// `numbers` for those who may know its stats, and `cover` for the rest.
    pub fn veil(&self, numbers: impl Into<Line>, cover: impl Into<Line>) -> Line {
        self.share(self.is_secret(), numbers.into(), || cover.into())
    }

    /// `line` for those who know that it is there, and nothing for the rest.
    pub fn if_seen(&self, line: impl Into<Line>) -> Line {
        self.share(self.reserve, line.into(), Line::new)
    }

    fn share(&self, is_secret: bool, line: Line, cover: impl FnOnce() -> Line) -> Line {
        if !is_secret {
            return line;
        }
        match (line, cover()) {
            (line, cover) if line == cover => line,
            (line, cover) => Line::new().secret(self.owner(), line, cover),
        }
    }
}
