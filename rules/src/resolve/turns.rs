//! Rounds, and who is up. There is no index: it follows from who is done this round.

use super::{Ids, Resolver};
use crate::model::event::{Event, Scene};
use crate::model::phrase::{Illegal, illegal};
use crate::model::schema::Order;
use crate::model::unit::{RoundState, Side, TurnState, Unit};
use crate::refusal::Hint;

impl Resolver<'_> {
    /// Sets the order and begins round 1.
    pub(crate) fn begin_fight(&mut self) -> Result<(), Illegal> {
        if self.game.is_running() {
            illegal!("The fight has already begun.");
        }
        self.begin(|| Scene::Initiative);
        let order = self.open_first_round()?;
        self.emit(|| order);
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
        if self.end_if_decided()? || !self.game.is_running() {
            return Ok(());
        }
        if !self.game.units.iter().any(|unit| self.can_take_turn(unit)) {
            self.emit(|| Event::Stalled);
            self.set_round(0);
            return Ok(());
        }
        self.place_arrivals()?;
        if self.raise_group() {
            return Ok(());
        }
        self.system().rules.close_round(self)?;
        if !self.is_decided() {
            self.tick_effects()?;
        }
        if self.end_if_decided()? {
            return Ok(());
        }
        self.set_round(self.game.round().saturating_add(1));
        if !self.raise_group() {
            self.set_round(0);
        }
        Ok(())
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
        self.game.units.iter_mut().for_each(Unit::note_opening);
        let order = self.set_order()?;
        self.set_round(1);
        Ok(order)
    }

    /// Begins the turns of the group that is up. False when everyone is done.
    ///
    /// A group is one unit, or neighbours in the order who are on one side where they go together.
    pub(super) fn raise_group(&mut self) -> bool {
        for index in 0..self.game.units.len() {
            let unit = &self.game.units[index];
            if unit.is_up() && !self.can_take_turn(unit) {
                self.game.units[index].round.turn = TurnState::Waiting;
            }
        }
        let rules = &self.game.system.rules;
        let together = self.settings.block_turns || self.game.schema().order == Order::Sides;
        let order = self.game.in_turn_order(|unit| !unit.reserve && rules.takes_turns(unit));
        let groups = || order.chunk_by(|left, right| together && left.side == right.side);
        let waits = |unit: &&Unit| unit.is_active() && unit.round.turn == TurnState::Waiting;
        let begun = groups().find(|group| group.iter().any(|unit| unit.is_up()));
        let Some(group) = begun.or_else(|| groups().find(|group| group.iter().any(waits))) else {
            return false;
        };
        let raised: Ids = group.iter().copied().filter(waits).map(Unit::id).collect();
        for unit in self.game.units.iter_mut().filter(|unit| raised.contains(&unit.id)) {
            unit.round.turn = TurnState::Up;
        }
        raised.into_iter().for_each(|unit| self.emit(|| Event::TurnBegins(unit)));
        true
    }

    pub(super) fn set_round(&mut self, round: u32) {
        if let Some(fight) = &mut self.game.fight {
            fight.round = round;
        }
        self.game.units.iter_mut().for_each(|unit| unit.round = RoundState::default());
    }

    fn can_take_turn(&self, unit: &Unit) -> bool {
        unit.is_active() && self.game.system.rules.takes_turns(unit)
    }
}
