//! Starting, ending and retrying a fight.

use std::sync::Arc;

use super::game::{Fight, Game};
use super::system::System;
use super::{Detail, Resolver};
use crate::model::event::{Event, Scene, Verdict};
use crate::model::phrase::{Illegal, illegal};
use crate::model::props::Props;
use crate::model::sheet::Fitness;
use crate::model::thing::Thing;
use crate::model::unit::{FightState, Opening, Side, Unit};
use crate::refusal::Hint;
use crate::{Position, UnitId};

impl Resolver<'_> {
    /// Starts a fight in round 0. The last fight's enemies go, and the players' units stay.
    pub(crate) fn start_fight(&mut self, system: &System, options: Props) -> Result<(), Illegal> {
        self.game.check_not_running()?;
        self.game.take_version(system, |_| None);
        // Enemies that were added to a fight that never began are still to be fought.
        if self.game.fight.take().is_none() || self.game.system != *system {
            self.game.clear_for(system);
        }
        self.game.fight = Some(Fight::new(options));
        self.begin(|| Scene::FightStarts);
        self.note_who_stands();
        Ok(())
    }

    /// Places the players' units from `start`, those that come later too, or with `None` nowhere.
    pub(crate) fn place_players(&mut self, start: Option<Position>) {
        if let Some(fight) = &mut self.game.fight {
            fight.start = start;
        }
        self.game.units.iter_mut().for_each(|unit| unit.position = None);
        for index in 0..self.game.units.len() {
            self.game.units[index].position = self.game.starting_position();
        }
    }

    /// Makes `system` the table's, between fights.
    pub(crate) fn change_system(&mut self, system: &System) -> Result<(), Illegal> {
        if system.id() != self.game.system.id() {
            self.game.check_not_running()?;
            self.game.take_version(system, |_| None);
            self.game.clear_for(system);
            let fresh = |_| Fight::new(Props::new(&system.schema.options));
            self.game.fight = self.game.fight.take().map(fresh);
            self.note_who_stands();
        }
        Ok(())
    }

    /// Ends the fight at a GM's word.
    pub(crate) fn end_fight(&mut self, winner: Option<Side>) -> Result<(), Illegal> {
        if !self.game.has_fight() {
            illegal!("There is no fight to end.");
        }
        self.conclude(winner)
    }

    /// Sets the last fight up again, as it began. Spent charges stay spent.
    pub(crate) fn retry(&mut self) -> Result<(), Illegal> {
        self.game.check_not_running()?;
        let Some(fight) = self.game.last_fight.take() else {
            illegal!("There is no finished fight here to retry.");
        };
        self.game.fight = Some(fight);
        self.begin(|| Scene::Retry);
        self.game.units.iter_mut().for_each(Unit::return_to_opening);
        self.note_who_stands();
        for unit in self.game.units().into_iter().cloned().collect::<Vec<Unit>>() {
            self.emit(|| Event::Stands(Box::new(unit)));
        }
        Ok(())
    }

    /// Whether someone has just fallen and left at most one side standing.
    pub(crate) fn is_decided(&self) -> bool {
        let (game, units) = (&*self.game, &self.game.units);
        if game.is_running() {
            return self.has_anyone_fallen() && !game.is_contested();
        }
        // While a fight is being set up, one side may simply not have arrived. Reserves have not.
        let has_foes = |unit: &Unit| units.iter().any(|foe| foe.side != unit.side && !foe.reserve);
        game.has_fight()
            && self.beaten().any(|it| !it.reserve && !game.stands(it.side) && has_foes(it))
    }

    /// Reports what has changed, and ends the fight if that decided it.
    pub(super) fn end_if_decided(&mut self) -> Result<bool, Illegal> {
        self.report_pools();
        if self.are_all_as_seen() {
            self.reported_fallen.clear();
            return Ok(false);
        }
        let is_decided = self.is_decided();
        if is_decided {
            self.end_with_winner()?;
        }
        self.note_who_stands();
        Ok(is_decided)
    }

    /// If the last units of both sides fell together, the players lose.
    pub(super) fn end_with_winner(&mut self) -> Result<(), Illegal> {
        let has_won = self.game.stands(Side::Players);
        self.conclude(Some(if has_won { Side::Players } else { Side::Enemies }))
    }

    /// Opens the last fight again, in round 0, if both its sides now stand.
    pub(super) fn reopen_if_undecided(&mut self) {
        let was_beaten = |id: &UnitId| !self.standing.contains(id) || self.down.contains(id);
        let is_revived = |unit: &Unit| !unit.is_beaten() && was_beaten(&unit.id);
        let is_over = !self.game.has_fight() && self.game.last_fight.is_some();
        if is_over && self.game.is_contested() && self.game.units.iter().any(is_revived) {
            self.game.fight = self.game.last_fight.take();
            self.emit(|| Event::Reopened);
        }
    }

    fn conclude(&mut self, winner: Option<Side>) -> Result<(), Illegal> {
        let round = self.game.round();
        if self.detail == Detail::Outcome {
            self.events.push(Event::Begins(Scene::FightEnds { winner, round }));
            self.game.fight = None;
            return Ok(());
        }
        self.begin(|| Scene::FightEnds { winner, round });
        if let Some(side) = winner {
            self.verdict(if side == Side::Players { Verdict::Victory } else { Verdict::Defeat });
        }
        for unit in &mut self.game.units {
            let (position, reserve) = (unit.position, unit.reserve);
            let unfought = || Arc::new(Opening { position, reserve, ..Opening::default() });
            unit.opening.get_or_insert_with(unfought);
            (unit.marks.withdrawal, unit.marks.initiative) = (None, None);
        }
        for unit in self.game.ids(|unit| !unit.sheet.effects.is_empty()) {
            self.end_passing_effects(unit)?;
        }
        self.system().rules.after_fight(self, winner)?;
        self.report_pools();
        self.set_round(0);
        self.game.units.iter_mut().for_each(|unit| unit.fight = FightState::default());
        self.game.last_fight = self.game.fight.take();
        self.note_who_stands();
        Ok(())
    }

    /// Whether a unit is out or down that was not when last seen.
    pub(super) fn has_anyone_fallen(&self) -> bool {
        self.game.units.iter().any(|unit| match unit.fitness() {
            Fitness::Standing => false,
            Fitness::Down => !self.down.contains(&unit.id),
            Fitness::Out => self.standing.contains(&unit.id),
        })
    }

    fn beaten(&self) -> impl Iterator<Item = &Unit> {
        self.fallen().chain(self.downed())
    }

    pub(super) fn downed(&self) -> impl Iterator<Item = &Unit> {
        self.game.units.iter().filter(|unit| unit.is_down() && !self.down.contains(&unit.id))
    }

    pub(super) fn fallen(&self) -> impl Iterator<Item = &Unit> {
        self.game.units.iter().filter(|unit| unit.is_out() && self.standing.contains(&unit.id))
    }

    pub(super) fn note_who_stands(&mut self) {
        for list in [&mut self.standing, &mut self.down, &mut self.reported_fallen] {
            list.clear();
        }
        for unit in &self.game.units {
            let state = unit.fitness();
            if state != Fitness::Out {
                self.standing.push(unit.id);
            }
            if state == Fitness::Down {
                self.down.push(unit.id);
            }
        }
    }

    fn are_all_as_seen(&self) -> bool {
        let (mut standing, mut down) = (self.standing.iter(), self.down.iter());
        let is_as_seen = |unit: &Unit| match unit.fitness() {
            Fitness::Standing => standing.next() == Some(&unit.id),
            Fitness::Down => standing.next() == Some(&unit.id) && down.next() == Some(&unit.id),
            Fitness::Out => true,
        };
        self.game.units.iter().all(is_as_seen) && standing.len() + down.len() == 0
    }

    /// Whether a unit is standing, down or out as it was when last seen.
    pub(super) fn is_as_seen(&self, unit: &Unit) -> bool {
        let state = unit.fitness();
        self.standing.contains(&unit.id) == (state != Fitness::Out)
            && self.down.contains(&unit.id) == (state == Fitness::Down)
    }
}

impl Game {
    pub(crate) fn check_not_running(&self) -> Result<(), Illegal> {
        if self.is_running() {
            illegal!("A fight is running here: end it first."; Hint::EndFight);
        }
        Ok(())
    }

    /// Where a scenario puts the next of the players' units: beside those that can be seen.
    pub(super) fn starting_position(&self) -> Option<Position> {
        let is_placed =
            |it: &&Unit| it.side == Side::Players && it.position.is_some() && !it.reserve;
        let before = self.units.iter().filter(is_placed).count();
        Some(self.beside(self.fight.as_ref()?.start?, before))
    }

    /// A place in a rank that starts at `first`, with room between its units.
    pub(crate) fn beside(&self, first: Position, before: usize) -> Position {
        first.shifted(0.0, before as f64 * self.schema().reach * 2.0)
    }

    /// Whether both sides have a unit standing.
    pub(super) fn is_contested(&self) -> bool {
        self.stands(Side::Players) && self.stands(Side::Enemies)
    }

    /// Gives every unit of a system this version of it, and the table too if it plays that.
    pub(crate) fn take_version(
        &mut self,
        system: &System,
        renewed: impl Fn(&Thing) -> Option<Arc<Thing>>,
    ) {
        let units =
            self.units.iter_mut().chain(self.bench.iter_mut().filter(|it| !it.marks.is_elsewhere));
        units.for_each(|unit| unit.refit(&system.schema, &renewed));
        if self.system.id() == system.id() && self.system != *system {
            (self.system, self.last_fight) = (system.clone(), None);
        }
    }

    /// Sends the enemies away, and leaves the players' units of `system` at the table.
    fn clear_for(&mut self, system: &System) {
        let mut kept = std::mem::take(&mut self.bench);
        kept.extend(self.units.drain(..).filter(|unit| unit.side == Side::Players));
        kept.sort_by_key(Unit::id);
        kept.iter_mut().for_each(|unit| unit.opening = None);
        (self.units, self.bench) =
            kept.into_iter().partition(|it| it.sheet.schema == system.schema);
        (self.system, self.last_fight) = (system.clone(), None);
    }
}

impl Unit {
    pub(super) fn note_opening(&mut self) {
        let (lost, effects) = (self.lost.clone(), self.sheet.effects.clone());
        let opening = Opening { lost, position: self.position, reserve: self.reserve, effects };
        self.opening = Some(Arc::new(opening));
    }

    /// An enemy is as it was. A player's unit keeps any healing since, and its effects.
    fn return_to_opening(&mut self) {
        let Some(opening) = self.opening.take() else { return };
        let Opening { lost, position, reserve, effects } = Arc::unwrap_or_clone(opening);
        if self.side == Side::Enemies {
            self.lost = lost;
            self.change_effects(|now| *now = effects);
        } else {
            for (pool, now) in self.lost.clone().iter() {
                // A pool that counts up has gained, and not lost.
                let was = lost.get(pool);
                self.lost.set(pool, if was.abs() < now.abs() { was } else { now });
            }
        }
        (self.position, self.reserve) = (position, reserve);
    }
}
