//! Adding, removing and replacing units, and keeping their names apart.

use super::Resolver;
use super::game::Game;
use crate::ids::Name;
use crate::model::event::{Act, Event, Scene};
use crate::model::marks::Withdrawal;
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal};
use crate::model::unit::{Side, Unit};
use crate::names::is_same;
use crate::{UnitId, fold};

/// The most units at one table, those waiting for another system included.
pub const MAX_UNITS: usize = 100;

impl Resolver<'_> {
    /// Brings like units to the table, as a scene. More than one are numbered.
    pub(crate) fn add(&mut self, units: Vec<Unit>) -> Result<(), Illegal> {
        let Some(first) = units.first() else { return Ok(()) };
        self.begin(|| Scene::Join {
            first: first.id,
            name: first.name.clone(),
            count: units.len(),
        });
        self.bring(units)?;
        self.settle()
    }

    /// Puts like units at the table, and emits how each stands.
    pub(crate) fn bring(&mut self, units: Vec<Unit>) -> Result<(), Illegal> {
        let before = self.game.units.len();
        self.enlist(units)?;
        for index in before..self.game.units.len() {
            let unit = self.game.units[index].clone();
            self.emit(|| Event::Stands(Box::new(unit)));
        }
        let first = self.game.units.get(before);
        let remark =
            first.and_then(|it| Some((it.id, self.game.system.rules.remark_on(it, None)?)));
        remark.into_iter().for_each(|(id, remark)| self.emit(|| Event::aside(id, remark)));
        Ok(())
    }

    /// Puts like units at the table, and emits nothing.
    pub(crate) fn enlist(&mut self, units: Vec<Unit>) -> Result<(), Illegal> {
        if self.game.units.len() + self.game.bench.len() + units.len() > MAX_UNITS {
            illegal!("A table holds at most {} units.", Number::open(MAX_UNITS as i64));
        }
        let are_copies = units.len() > 1;
        for mut unit in units {
            unit.refit(&self.game.system.schema, |_| None);
            let (theirs, ours) = (unit.schema(), self.game.schema());
            if theirs != ours {
                let (name, theirs, ours) = (&unit.name, &theirs.title, &ours.title);
                illegal!("{} belongs to {}, and this table is playing {}.", name, theirs, ours);
            }
            self.game.check_marks(&unit, None)?;
            let rivals = self.game.rivals(&unit);
            let (numbered, number) = rivals.numbered(&unit.name);
            let follows_others =
                number > 1 && is_same(&unit.name, &unit.template) && unit.marks.cast.is_none();
            if are_copies || follows_others || rivals.have(&unit.name) {
                unit.name = numbered;
            }
            if unit.side == Side::Players && unit.position.is_none() {
                unit.position = self.game.starting_position();
            }
            if self.game.is_running() {
                unit.note_opening();
            }
            self.standing.extend((!unit.is_out()).then_some(unit.id));
            self.down.extend(unit.is_down().then_some(unit.id));
            self.game.number_first_of(&unit);
            self.game.units.push(unit);
        }
        self.game.renumber_reserves();
        Ok(())
    }

    /// Takes a unit off the table.
    pub(crate) fn remove(&mut self, id: UnitId) -> Result<(), Illegal> {
        let unit = self.game.get(id)?.clone();
        let (side, stood) = (unit.side, !unit.is_beaten());
        self.begin(|| Scene::Leave(Box::new(unit)));
        self.game.units.retain(|unit| unit.id != id);
        match &mut self.list {
            Some(left) => left.extend(stood.then_some(side)),
            None if stood => self.end_if_deserted(side)?,
            None => {}
        }
        self.settle()
    }

    /// A side with no one left is waiting for a replacement. One with only its fallen has lost.
    fn end_if_deserted(&mut self, side: Side) -> Result<(), Illegal> {
        let has_fallen = self.game.units.iter().any(|unit| unit.side == side && !unit.reserve);
        if has_fallen && !self.game.stands(side) && self.game.is_running() {
            self.end_with_winner()?;
        }
        Ok(())
    }

    /// Holds the fight still, so that several units change at the same moment.
    pub(crate) fn begin_list(&mut self) {
        self.list = Some(Vec::new());
    }

    pub(super) fn is_amid_list(&self) -> bool {
        self.list.is_some()
    }

    /// Judges what all the changes since [`Self::begin_list`] come to.
    pub(crate) fn end_list(&mut self) -> Result<(), Illegal> {
        for side in self.list.take().unwrap_or_default() {
            self.end_if_deserted(side)?;
        }
        self.settle()
    }

    /// Puts a GM's corrected copy of a unit in its place.
    pub(crate) fn correct(&mut self, mut unit: Unit) -> Result<(), Illegal> {
        let before = self.game.get(unit.id)?;
        self.game.check_marks(&unit, Some(before))?;
        let (is_arriving, rivals) = (before.reserve && !unit.reserve, self.game.rivals(&unit));
        if rivals.have(&unit.name) && is_arriving {
            unit.name = rivals.numbered(&unit.name).0;
        } else if rivals.have(&unit.name) && unit.name != before.name {
            illegal!("There is already a unit called {}.", &unit.name);
        }
        unit.renumbered &= unit.name == before.name;
        if unit.reserve {
            unit.fight.initiative = None;
        }
        if !is_arriving {
            let act = match (before.marks.withdrawal, unit.marks.withdrawal) {
                (Some(_), None) => Act::Return,
                (None, Some(Withdrawal::Fled)) => Act::Flee,
                (None, Some(Withdrawal::Surrendered)) => Act::Surrender,
                _ => Act::Change,
            };
            if unit.has_withdrawn() {
                unit.round.declared = None;
            }
            self.replace(unit, act)?;
            self.game.renumber_reserves();
            return Ok(());
        }
        self.game.number_first_of(&unit);
        self.begin_act(unit.id, Act::Arrive);
        self.emit(|| Event::Stands(Box::new(unit.clone())));
        let place = self.game.get_mut(unit.id)?;
        *place = unit;
        self.game.renumber_reserves();
        Ok(())
    }

    /// Puts a changed copy of a unit in its place, as a scene that tells the difference.
    pub(crate) fn replace(&mut self, unit: Unit, act: Act) -> Result<(), Illegal> {
        self.begin_act(unit.id, act);
        let before = std::mem::replace(self.game.get_mut(unit.id)?, unit.clone());
        let (id, remark) = (unit.id, self.game.system.rules.remark_on(&unit, Some(&before)));
        self.emit(|| Event::Edited(Box::new([before, unit])));
        remark.into_iter().for_each(|remark| self.emit(|| Event::aside(id, remark)));
        Ok(())
    }
}

impl Game {
    /// Whether a name would be confused with that of a unit on the field.
    pub fn has_unit_called(&self, name: &str) -> bool {
        self.units.iter().any(|unit| !unit.reserve && is_same(&unit.name, name))
    }

    /// Makes Goblin into Goblin 1 as Goblin 2 comes into sight. A member's unit keeps its name.
    fn number_first_of(&mut self, copy: &Unit) {
        let Some((base, number)) = copy.name.rsplit_once(' ') else { return };
        if copy.reserve || number.parse::<u32>().is_err() || number == "1" {
            return;
        }
        if self.has_unit_called(&format!("{base} 1")) {
            return;
        }
        let is_first =
            |unit: &&mut Unit| !unit.reserve && !unit.keeps_name() && is_same(&unit.name, base);
        if let Some(first) = self.units.iter_mut().find(is_first) {
            (first.name, first.renumbered) = (smol_str::format_smolstr!("{} 1", first.name), true);
        }
    }

    /// Has a reserve give way when a unit on the field takes its name, so that a GM can name both.
    fn renumber_reserves(&mut self) {
        for index in 0..self.units.len() {
            let unit = &self.units[index];
            if unit.reserve && !unit.keeps_name() && self.has_unit_called(&unit.name) {
                self.units[index].name = self.rivals(unit).numbered(&unit.name).0;
            }
        }
    }

    /// The names that `unit`'s must differ from. A reserve's is not among them, or it would show.
    fn rivals(&self, unit: &Unit) -> Rivals {
        let others = self.units.iter().filter(|other| other.id != unit.id);
        let seen = others.filter(|other| unit.reserve || !other.reserve);
        Rivals(seen.map(|other| fold(&other.name)).collect())
    }
}

impl Unit {
    /// Whether it is known by its name to a member, or at other tables.
    fn keeps_name(&self) -> bool {
        self.owner.is_some() || self.marks.cast.is_some()
    }
}

/// Folded names.
struct Rivals(Vec<String>);

impl Rivals {
    fn have(&self, name: &str) -> bool {
        self.0.contains(&fold(name))
    }

    /// `name` with the next number, and that number. A rival with no number counts as the first.
    fn numbered(&self, name: &str) -> (Name, u64) {
        let base = match name.rsplit_once(' ') {
            Some((base, number)) if self.have(name) && number.parse::<u32>().is_ok() => base,
            _ => name,
        };
        let folded = fold(base);
        let number = |rival: &String| match rival.strip_prefix(&folded)? {
            "" => Some(1),
            rest => rest.strip_prefix(' ')?.parse::<u32>().ok().map(u64::from),
        };
        let next = self.0.iter().filter_map(number).max().unwrap_or(0) + 1;
        (smol_str::format_smolstr!("{base} {next}"), next)
    }
}
