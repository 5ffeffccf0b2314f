//! Rounds, and who is up. There is no index: it follows from who is done this round.

use super::game::{Closing, Stage};
use super::{Ids, Resolver};
use crate::UnitId;
use crate::model::event::{Event, Scene};
use crate::model::phrase::{Illegal, illegal};
use crate::model::schema::Order;
use crate::model::unit::{RoundState, Side, TurnState, Unit};
use crate::refusal::Hint;

/// What came of beginning a group's turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Raised {
    Up,
    /// At least one of them lost its turn.
    Lost,
    /// Everyone is done.
    NoOne,
}

fn skips(unit: &Unit) -> bool {
    unit.skipping().is_some()
}

impl Resolver<'_> {
    /// Sets the order and begins round 1.
    pub(crate) fn begin_fight(&mut self) -> Result<(), Illegal> {
        if self.game.is_running() {
            illegal!("The fight has already begun.");
        }
        self.bring_reserves(1)?;
        self.begin(|| Scene::Initiative);
        let order = self.open_first_round()?;
        self.emit(|| order);
        self.system().rules.open_fight(self)?;
        self.settle()
    }

    /// Ends the turn of all who are up.
    pub(crate) fn skip(&mut self) -> Result<(), Illegal> {
        self.game.check_running()?;
        let up: Ids = self.game.up().into_iter().map(Unit::id).collect();
        self.begin(|| Scene::TurnsEnd(up.to_vec()));
        up.into_iter().try_for_each(|unit| self.end_turn(unit))?;
        self.settle()
    }

    /// Brings the fight up to date with whatever has changed: it ends, or someone is up.
    pub(crate) fn settle(&mut self) -> Result<(), Illegal> {
        if self.is_amid_list() {
            self.report_pools();
            return Ok(());
        }
        if self.game.system.rules.hooks().is_some() {
            return self.system().rules.hooks().map_or(Ok(()), |hooks| self.advance_with(hooks));
        }
        // Only lost turns make it go round, and it stops after a whole round of those.
        while self.advance()? {}
        Ok(())
    }

    /// Moves the fight on by a step. True if there is more to do.
    fn advance(&mut self) -> Result<bool, Illegal> {
        let stopped = self.game.fight.as_mut().and_then(|fight| fight.closing.take());
        if let Some(closing) = stopped.filter(|it| it.stage == Stage::RoundEnd) {
            return self.close_round(closing.has_fallen);
        }
        if self.end_if_decided()? || !self.game.is_running() {
            return Ok(false);
        }
        if !self.game.units.iter().any(|unit| self.can_take_turn(unit)) {
            self.emit(|| Event::Stalled);
            self.set_round(0);
            return Ok(false);
        }
        self.place_arrivals()?;
        let has_ended = |unit: &Unit| unit.is_done() && !unit.reserve;
        if self.game.units.iter().any(|it| has_ended(it) && it.next_to_count_turn().is_some())
            && !self.game.system.rules.turns_end_with_round()
        {
            let is_finished = self.tick_turns(has_ended)?;
            if !is_finished && !self.end_if_decided()? {
                self.stop_at(Closing { has_fallen: false, stage: Stage::TurnEnd });
            }
            return Ok(is_finished);
        }
        match self.raise_group() {
            Raised::Up => return Ok(false),
            Raised::Lost => return Ok(true),
            Raised::NoOne => {}
        }
        self.system().rules.close_round(self)?;
        if self.is_decided() {
            return self.end_if_decided().map(|_| false);
        }
        self.close_round(false)
    }

    /// Ticks the effects, and then ends the fight or begins the next round. True if there is more
    /// to do.
    fn close_round(&mut self, has_fallen: bool) -> Result<bool, Illegal> {
        let counts_turns = self.game.system.rules.turns_end_with_round();
        let is_finished =
            (!counts_turns || self.tick_turns(Unit::is_active)?) && self.tick_effects()?;
        let has_fallen = has_fallen || self.has_anyone_fallen();
        self.report_pools();
        if !is_finished {
            self.stop_at(Closing { has_fallen, stage: Stage::RoundEnd });
            return Ok(false);
        }
        if has_fallen && !self.game.is_contested() {
            return self.end_with_winner().map(|()| false);
        }
        self.note_who_stands();
        let is_idle = self.all_who_play(|unit| unit.round.has_lost_turn && skips(unit))
            && self.game.units.iter().any(|unit| self.can_take_turn(unit));
        self.set_round(self.game.round().saturating_add(1));
        let has_arrivals = self.game.units.iter().any(|it| it.arrival() == Some(self.game.round()));
        if has_arrivals {
            self.bring_reserves(self.game.round())?;
            self.place_arrivals()?;
        } else if is_idle {
            self.emit(|| Event::Idle);
            // Those who are first stay up in a lost turn, which only a person's word ends.
            let first = self.next_group().unwrap_or_default();
            for unit in self.game.units.iter_mut().filter(|unit| first.contains(&unit.id)) {
                (unit.round.turn, unit.round.has_lost_turn) = (TurnState::Up, true);
            }
            return Ok(false);
        }
        let raised = self.raise_group();
        if raised == Raised::NoOne {
            self.set_round(0);
        }
        Ok(raised == Raised::Lost)
    }

    pub(super) fn stop_at(&mut self, closing: Closing) {
        if let Some(fight) = &mut self.game.fight {
            fight.closing = Some(closing);
        }
    }

    fn all_who_play(&self, test: impl Fn(&Unit) -> bool) -> bool {
        self.game.units.iter().all(|unit| test(unit) || !self.can_take_turn(unit))
    }

    /// Ends a unit's turn unplayed, if it has an effect that stops it. True if it did.
    #[inline]
    pub(crate) fn lose_turn(&mut self, id: UnitId) -> bool {
        let Ok(unit) = self.game.get_mut(id) else { return false };
        let Some(effect) = unit.skipping().or(unit.disabling()) else { return false };
        let (name, is_timed) = (effect.name.clone(), effect.time_left().is_some());
        (unit.round.turn, unit.round.has_lost_turn) = (TurnState::Done, true);
        self.begin(|| Scene::TurnPasses(id));
        self.emit(|| Event::TurnLost { unit: id, name, is_timed });
        true
    }

    /// Sets the order and makes it round 1. Gives the order, for the caller to emit or not.
    pub(super) fn open_first_round(&mut self) -> Result<Event, Illegal> {
        if !self.game.has_fight() {
            self.game.check_running()?;
        }
        if !self.game.units.iter().any(|unit| self.can_take_turn(unit)) {
            illegal!("No one here can take a turn yet."; Hint::Join);
        }
        let has_players = self.game.units.iter().any(|it| it.side == Side::Players && !it.reserve);
        if has_players && !self.game.stands(Side::Players) {
            illegal!("None of the players' units is standing."; Hint::Rest);
        }
        if self.is_told() {
            self.game.units.iter_mut().for_each(Unit::note_opening);
        }
        let order = self.set_order()?;
        self.set_round(1);
        Ok(order)
    }

    /// Begins the turns of the group that is up.
    pub(super) fn raise_group(&mut self) -> Raised {
        for index in 0..self.game.units.len() {
            let unit = &self.game.units[index];
            if unit.is_up() && !self.can_take_turn(unit) {
                self.game.units[index].round.turn = TurnState::Waiting;
            } else if unit.is_up() && unit.round.has_lost_turn && !skips(unit) {
                // The fight was waiting at its lost turn, which it can now take after all.
                let id = unit.id;
                self.game.units[index].round.has_lost_turn = false;
                self.emit(|| Event::TurnBegins(id));
            }
        }
        let Some(raised) = self.next_group() else { return Raised::NoOne };
        for unit in self.game.units.iter_mut().filter(|unit| raised.contains(&unit.id)) {
            unit.round.turn = TurnState::Up;
        }
        let mut outcome = Raised::Up;
        for &id in &raised {
            if self.game.get(id).is_ok_and(skips) && self.lose_turn(id) {
                outcome = Raised::Lost;
            } else {
                self.emit(|| Event::TurnBegins(id));
            }
        }
        outcome
    }

    /// Those who still wait in the group that is up, or else in the next.
    ///
    /// A group is one unit, or neighbours in the order who are on one side where they go together.
    fn next_group(&mut self) -> Option<Ids> {
        self.sort_order();
        let (rules, units) = (&self.game.system.rules, &self.game.units);
        let order =
            self.order.iter().map(|index| &units[*index]).filter(|unit| rules.takes_turns(unit));
        let waits = |unit: &&Unit| unit.round.turn == TurnState::Waiting && unit.is_active();
        let mut group = Ids::new();
        if !self.settings.block_turns && self.game.schema().order != Order::Sides {
            if !units.iter().any(|it| it.is_up() && !it.reserve && rules.takes_turns(it)) {
                group.push(order.clone().find(waits)?.id);
            }
            return Some(group);
        }
        let order: Vec<&Unit> = order.collect();
        let groups = || order.chunk_by(|left, right| left.side == right.side);
        let begun = groups().find(|group| group.iter().any(|unit| unit.is_up()));
        let next = begun.or_else(|| groups().find(|group| group.iter().any(waits)))?;
        group.extend(next.iter().copied().filter(waits).map(Unit::id));
        Some(group)
    }

    pub(super) fn set_round(&mut self, round: u32) {
        if let Some(fight) = &mut self.game.fight {
            (fight.round, fight.closing) = (round, None);
        }
        self.game.units.iter_mut().for_each(|unit| unit.round = RoundState::default());
    }

    #[inline]
    fn can_take_turn(&self, unit: &Unit) -> bool {
        unit.is_active() && self.game.system.rules.takes_turns(unit)
    }
}
