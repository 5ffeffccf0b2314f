//! Adding, removing, correcting and equipping units.

use super::Play;
use crate::edit::{self, Moment};
use crate::field::{self, MAX_NUMBER};
use crate::refusal::refuse;
use crate::systems::Order;
use crate::unit::{FightState, RoundState};
use crate::{Effect, Game, Library, Line, Refusal, Setting, Side, Unit, UnitId, fold};

/// The most units at one table, those waiting for another system included.
const MAX_UNITS: usize = 100;

impl Play<'_> {
    /// Brings a unit to the table. It is numbered if its name is taken.
    pub fn add(&mut self, unit: Unit) -> Result<(), Refusal> {
        self.add_copies(vec![unit])
    }

    /// Brings like units to the table. More than one are numbered.
    pub fn add_copies(&mut self, units: Vec<Unit>) -> Result<(), Refusal> {
        let Some(first) = units.first() else { return Ok(()) };
        let (id, side, count, base) =
            (first.id, first.side.name(), units.len(), first.name.clone());
        let heading = self.report.lines.len();
        self.enlist(units)?;
        let lines = self.report.lines.split_off(heading);
        self.heading_of(id, |name| match count {
            1 => format!("{name} joins the {side}"),
            _ => format!("{base} ×{count} join the {side}"),
        })?;
        self.report.lines.extend(lines);
        self.settle()
    }

    /// Takes a unit off the table.
    pub fn remove(&mut self, id: UnitId) -> Result<(), Refusal> {
        self.heading_of(id, |name| format!("{name} leaves the table"))?;
        let unit = self.game.unit(id)?;
        let (side, stood) = (unit.side, !unit.is_out());
        self.game.units.retain(|unit| unit.id != id);
        // A side with no one left is waiting for a replacement. One with only its fallen has lost.
        let beaten =
            !self.game.stands(side) && self.game.units.iter().any(|unit| unit.side == side);
        if stood && beaten && self.game.is_running() {
            self.end_with_winner()?;
        }
        self.settle()
    }

    /// Corrects a unit's stats. A pool's name sets what is left, and `max_` before it the maximum.
    pub fn set(
        &mut self,
        id: UnitId,
        settings: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        let (places, stats): (Vec<Setting>, Vec<Setting>) =
            settings.iter().cloned().partition(|(key, _)| field::key(key) == edit::INITIATIVE);
        let before = self.game.unit(id)?.clone();
        let mut unit = before.clone();
        edit::apply(&mut unit, &stats, library, Moment::Later)?;
        let entering = before.reserve && !unit.reserve;
        if self.game.is_taken(&unit) && entering {
            unit.name = self.game.numbered(&unit);
        } else if self.game.is_taken(&unit) && unit.name != before.name {
            refuse!("There is already a unit called {}.", unit.name);
        }
        if unit.reserve {
            unit.fight.place = None;
        }
        let (changes, summary) = (unit.differences(&before), unit.summary());
        *self.game.unit_mut(id)? = unit;

        if entering {
            self.heading_of(id, |name| format!("{name} arrives"))?;
            self.say(summary);
        } else {
            self.heading_of(id, |name| format!("{name} is changed"))?;
            self.report.lines.extend(changes);
        }
        for (_, typed) in places {
            if !self.game.is_running() || matches!(self.outline().order, Order::Sides) {
                refuse!("Initiative can be set only in a running fight whose order was rolled.");
            }
            let score = field::whole(edit::INITIATIVE, &typed, -MAX_NUMBER, MAX_NUMBER)?;
            self.place(id, score)?;
            self.say(self.game.unit(id)?.veil(format!("initiative → {score}"), ""));
        }
        self.settle()
    }

    /// Hands a unit the thing that `typed` names, onto the gear `on` if it is a rune.
    ///
    /// With `settings` (boosts, abilities or the thing's own fields), an unknown name is new gear.
    pub fn give(
        &mut self,
        id: UnitId,
        typed: &str,
        on: Option<&str>,
        settings: &[Setting],
        library: &Library,
    ) -> Result<(), Refusal> {
        let held = library.gift(self.game.system, typed, settings)?;
        self.change_belongings(id, "is equipped", |unit| edit::receive(unit, held, on))
    }

    /// Takes from a unit the thing that `typed` names.
    pub fn take(&mut self, id: UnitId, typed: &str) -> Result<(), Refusal> {
        self.change_belongings(id, "gives something up", |unit| edit::surrender(unit, typed))
    }

    pub(crate) fn change_belongings(
        &mut self,
        id: UnitId,
        verb: &str,
        change: impl FnOnce(&mut Unit) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.heading_of(id, |name| format!("{name} {verb}"))?;
        let unit = self.game.unit_mut(id)?;
        let before = unit.clone();
        change(unit)?;
        self.report.lines.extend(unit.differences(&before));
        self.settle()
    }

    /// Puts units at the table and lists them.
    pub(super) fn enlist(&mut self, units: Vec<Unit>) -> Result<(), Refusal> {
        if self.game.units.len() + self.game.bench.len() + units.len() > MAX_UNITS {
            refuse!("A table holds at most {MAX_UNITS} units.");
        }
        let copies = units.len() > 1;
        for mut unit in units {
            if unit.system != self.game.system {
                let (theirs, ours) = (unit.rules().outline().title, self.outline().title);
                refuse!("{} belongs to {theirs}, and this table is playing {ours}.", unit.name);
            }
            let is_unnamed = fold(&unit.name) == fold(&unit.template);
            let follows = is_unnamed && self.game.numbered(&unit) != format!("{} 1", unit.name);
            if copies || follows || self.game.is_taken(&unit) {
                unit.name = self.game.numbered(&unit);
            }
            if unit.side == Side::Players && unit.position.is_none() {
                unit.position = self.game.starting_position();
            }
            if self.game.is_running() {
                unit.note_opening();
            }
            self.standing.extend((!unit.is_out()).then_some(unit.id));
            self.say(unit.summary());
            self.game.units.push(unit);
        }
        Ok(())
    }
}

impl Game {
    /// Whether a name would be confused with that of a unit on the field.
    pub fn has_unit_called(&self, name: &str) -> bool {
        self.units.iter().any(|unit| !unit.reserve && fold(&unit.name) == fold(name))
    }

    /// The names that `unit`'s must differ from. A reserve's is not among them, or it would show.
    fn rivals(&self, unit: &Unit) -> Vec<String> {
        let rivals = self.units.iter().filter(|other| other.id != unit.id);
        rivals
            .filter(|other| unit.reserve || !other.reserve)
            .map(|other| fold(&other.name))
            .collect()
    }

    fn is_taken(&self, unit: &Unit) -> bool {
        self.rivals(unit).contains(&fold(&unit.name))
    }

    /// The unit's name with the next number. One that has no number counts as the first.
    fn numbered(&self, unit: &Unit) -> String {
        let base = match unit.name.rsplit_once(' ') {
            Some((base, number)) if self.is_taken(unit) && number.parse::<u32>().is_ok() => base,
            _ => &unit.name,
        };
        let folded = fold(base);
        let number = |name: &String| match name.strip_prefix(&folded)? {
            "" => Some(1),
            rest => rest.strip_prefix(' ')?.parse::<u32>().ok().map(u64::from),
        };
        format!("{base} {}", self.rivals(unit).iter().filter_map(number).max().unwrap_or(0) + 1)
    }
}

impl Unit {
    /// A copy to bring to another table: it keeps its wounds, charges and loot, and no fight's state.
    pub fn travelling(
        &self,
        id: UnitId,
        settings: &[Setting],
        library: &Library,
    ) -> Result<Self, Refusal> {
        let mut unit = Self {
            id,
            side: Side::Players,
            hidden: false,
            shared: false,
            reserve: false,
            position: None,
            round: RoundState::default(),
            fight: FightState::default(),
            opening: None,
            ..self.clone()
        };
        unit.effects.retain(Effect::outlasts_fight);
        edit::apply(&mut unit, settings, library, Moment::Arrival)?;
        Ok(unit)
    }

    /// What differs from `before`, as lines that keep a hidden unit's secrets.
    pub fn differences(&self, before: &Self) -> Vec<Line> {
        crate::sheet::differences(before, self)
    }
}
