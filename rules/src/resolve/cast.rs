//! A unit that is the same at several tables: what travels with it, and what stays at each.
//!
//! A campaign keeps its cast on the bench of a game of its own, where a unit's id is its id in the
//! cast. Nothing here is a promise.

use super::game::Game;
use crate::model::marks::Marks;
use crate::model::unit::{FightState, RoundState, Unit};
use crate::names::clean_name;
use crate::{Refusal, UnitId};

#[doc(hidden)]
impl Unit {
    /// Its id in its campaign's cast, once it has one.
    pub fn cast_id(&self) -> Option<UnitId> {
        self.marks.cast
    }

    /// Makes it that member of the cast, or with `None` only itself.
    pub fn set_cast_id(&mut self, id: Option<UnitId>) {
        self.marks.cast = id;
    }

    /// All of it that travels, under another id. It is in reserve if the players have yet to see it.
    #[must_use]
    pub fn off_table(&self, id: UnitId, is_unseen: bool) -> Self {
        let stays = Marks { withdrawal: None, initiative: None, arrival: None, ..self.marks };
        Self {
            id,
            renumbered: false,
            reserve: is_unseen,
            marks: Marks { is_elsewhere: false, ..stays },
            position: None,
            round: RoundState::default(),
            fight: FightState::default(),
            opening: None,
            ..self.clone()
        }
    }

    /// Whether all of it that travels is as `other` has it.
    pub fn travels_as(&self, other: &Self) -> bool {
        self.off_table(self.id, false) == other.off_table(self.id, false)
    }

    /// Takes on all that travels of `latest`, and keeps its place at this table.
    pub fn catch_up(&mut self, latest: &Self) {
        let Marks { withdrawal, initiative, arrival, .. } = self.marks;
        // How it entered its last fight is in the slots of the system that it had then.
        let is_same_game = std::sync::Arc::ptr_eq(&self.sheet.schema, &latest.sheet.schema);
        let schema = std::sync::Arc::clone(&self.sheet.schema);
        *self = Self {
            id: self.id,
            reserve: self.reserve,
            marks: Marks { withdrawal, initiative, arrival, is_elsewhere: false, ..latest.marks },
            position: self.position,
            round: std::mem::take(&mut self.round),
            fight: std::mem::take(&mut self.fight),
            opening: self.opening.take().filter(|_| is_same_game),
            ..latest.clone()
        };
        // Each table keeps its own version of a system file.
        self.refit(&schema, |_| None);
    }

    /// Gives it another name.
    pub fn rename(&mut self, name: &str) -> Result<(), Refusal> {
        clean_name(name).map(|name| self.name = name)
    }
}

#[doc(hidden)]
impl Game {
    /// Every unit, with those on the bench, for a change that is no play.
    pub fn everyone_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.units.iter_mut().chain(&mut self.bench)
    }

    /// Drops the units that fail `test`, from the bench too.
    pub fn retain(&mut self, test: impl Fn(&Unit) -> bool) {
        self.units.retain(&test);
        self.bench.retain(&test);
    }

    /// Puts a unit on the bench, in the place of any that has its id.
    pub fn put_on_bench(&mut self, unit: Unit) {
        match self.bench.binary_search_by_key(&unit.id, Unit::id) {
            Ok(index) => self.bench[index] = unit,
            Err(index) => self.bench.insert(index, unit),
        }
    }

    /// Notes how a member of the cast stood who is not at the table, for an undo to find.
    pub fn note_elsewhere(&mut self, unit: &Unit) {
        let marks = Marks { is_elsewhere: true, ..unit.marks };
        self.bench.push(Unit { id: UnitId::new(0), marks, ..unit.clone() });
    }

    /// Drops what [`Game::note_elsewhere`] noted.
    pub fn forget_elsewhere(&mut self) {
        self.bench.retain(|unit| !unit.marks.is_elsewhere);
    }
}
