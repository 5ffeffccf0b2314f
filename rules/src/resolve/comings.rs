//! Leaving a fight unhurt, and arriving in it at a set round.

use super::Resolver;
use super::game::Game;
use crate::UnitId;
use crate::model::event::Act;
use crate::model::marks::Withdrawal;
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal};
use crate::model::schema::Order;
use crate::model::unit::{TurnState, Unit};

impl Resolver<'_> {
    pub(crate) fn flee(&mut self, id: UnitId) -> Result<(), Illegal> {
        self.game.check_has_fight()?;
        let unit = self.game.on_field(id)?;
        if unit.is_out() {
            illegal!("{} is already {}.", unit, &self.game.schema().out);
        }
        self.begin_act(id, Act::Flee);
        let unit = self.game.get_mut(id)?;
        unit.marks.withdrawal = Some(Withdrawal::Fled);
        unit.round.declared = None;
        if unit.is_up() {
            unit.round.turn = TurnState::Done;
        }
        Ok(())
    }

    /// Brings in the reserves whose round this is.
    pub(super) fn bring_reserves(&mut self, round: u32) -> Result<(), Illegal> {
        for id in self.game.ids(|unit| unit.arrival() == Some(round)) {
            let unit = Unit { reserve: false, ..self.game.get(id)?.clone() };
            self.correct(unit)?;
        }
        Ok(())
    }
}

impl Game {
    /// Refuses the marks that `unit` has been given since it `was`, where they could do nothing.
    pub(super) fn check_marks(&self, unit: &Unit, was: Option<&Unit>) -> Result<(), Illegal> {
        let (new, old) = (unit.marks, was.map(|was| was.marks).unwrap_or_default());
        if new.withdrawal.is_some() && old.withdrawal.is_none() {
            self.check_has_fight()?;
        }
        if let Some(round) = unit.arrival().filter(|_| new.arrival != old.arrival)
            && round <= self.round()
        {
            let round = Number::open(round);
            illegal!("Round {} has already begun, so no one can arrive with it.", round);
        }
        if new.initiative.is_some() && !matches!(self.schema().order, Order::Scores { .. }) {
            let why = if self.schema().order == Order::Free {
                "anyone may act"
            } else {
                "its sides take turns"
            };
            illegal!("{} has no initiative: {}.", &self.schema().title, why);
        }
        Ok(())
    }
}
