//! What every action has in common, whatever the system.

use super::Play;
use crate::refusal::refuse;
use crate::unit::Turn;
use crate::{Action, Game, Refusal, Tone, Unit, UnitId, Verb};

impl Play<'_> {
    /// Has a unit act, whoever's turn it is, and moves the fight on.
    pub fn act(&mut self, unit: UnitId, action: &Action) -> Result<(), Refusal> {
        self.begin_for(action)?;
        self.perform(unit, action)?;
        self.settle()
    }

    /// Begins the fight for its first attack, where the order needs no dice.
    pub(crate) fn begin_for(&mut self, action: &Action) -> Result<(), Refusal> {
        if action.begins_fight() && self.game.has_fight() && !self.game.is_running() {
            if self.game.order_needs_dice() {
                let reason = "The fight has not begun: the order must be rolled first.";
                return Err(Refusal::new(reason).with_example("/initiative"));
            }
            self.begin_quietly()?;
        }
        Ok(())
    }

    /// Resolves an action, and leaves the fight where it is.
    pub(crate) fn perform(&mut self, id: UnitId, action: &Action) -> Result<(), Refusal> {
        let unit = self.game.on_field(id)?;
        if action.begins_fight() && !self.game.has_fight() {
            return Err(Refusal::new("There is no fight here.").with_example("/fight start"));
        }
        if unit.is_out() && !matches!(action.verb, Verb::Rest | Verb::Loot(..)) {
            let mend =
                if self.game.is_running() { format!("/heal {id} 1") } else { "/rest".into() };
            return Err(
                Refusal::new(format!("{} is {}.", unit.name, unit.condition())).with_example(mend)
            );
        }
        self.outline().check_clauses(action)?;
        self.game.rules().act(self, id, action)?;
        if action.done && self.game.is_running() {
            self.end_turn(id)?;
        }
        Ok(())
    }

    /// Spends the one action of a unit's round, which ends its turn.
    pub(crate) fn take_action(&mut self, id: UnitId) -> Result<(), Refusal> {
        let unit = self.game.unit_mut(id)?;
        if std::mem::replace(&mut unit.round.acted, true) {
            refuse!("{} has already acted this round.", unit.name);
        }
        self.end_turn(id)
    }

    pub(crate) fn end_turn(&mut self, id: UnitId) -> Result<(), Refusal> {
        self.game.unit_mut(id)?.round.turn = Turn::Done;
        Ok(())
    }

    /// `/done`.
    pub(crate) fn pass(&mut self, id: UnitId) -> Result<(), Refusal> {
        self.game.require_running()?;
        let unit = self.game.unit(id)?;
        if unit.round.turn == Turn::Done || !self.game.rules().takes_turns(unit) {
            refuse!("{} has no turn left this round.", unit.name);
        }
        self.heading_of(id, |name| format!("{name} ends the turn"))?;
        self.end_turn(id)
    }

    /// `/rest`: every pool fills.
    pub(crate) fn rest(&mut self, id: UnitId) -> Result<(), Refusal> {
        if self.game.is_running() {
            refuse!("No one can rest while the fight is running.");
        }
        self.heading_of(id, |name| format!("{name} rests"))?;
        let mut restored = 0;
        for pool in self.outline().pools() {
            restored += self.restore(id, pool, i64::MAX)?;
        }
        if restored == 0 {
            self.say("Nothing needed mending.");
        }
        self.tone(Tone::Success);
        Ok(())
    }
}

impl Game {
    /// A unit that is not in reserve.
    pub(crate) fn on_field(&self, id: UnitId) -> Result<&Unit, Refusal> {
        let unit = self.unit(id)?;
        if unit.reserve {
            let reason =
                unit.veil(format!("{} is in reserve.", unit.name), "That unit is not here.");
            return Err(Refusal::new(reason));
        }
        Ok(unit)
    }

    /// A unit that `attacker` may attack.
    pub(crate) fn target(&self, attacker: &Unit, id: UnitId) -> Result<&Unit, Refusal> {
        let target = self.on_field(id)?;
        if target.id == attacker.id {
            refuse!("{} cannot attack itself.", attacker.name);
        }
        if target.is_out() {
            refuse!("{} is already {}.", target.name, target.condition());
        }
        Ok(target)
    }

    /// Refuses unless a fight is running.
    pub fn require_running(&self) -> Result<(), Refusal> {
        match (self.has_fight(), self.is_running()) {
            (_, true) => Ok(()),
            (true, _) => Err(Refusal::new("The fight has not begun.").with_example("/initiative")),
            _ => Err(Refusal::new("There is no fight here.").with_example("/fight start")),
        }
    }
}
