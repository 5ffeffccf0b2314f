//! What every action has in common, whatever the system.

use super::{Resolver, check, items, movement};
use crate::UnitId;
use crate::model::action::{Action, Verb};
use crate::model::event::{Act, Event, Verdict};
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::unit::TurnState;
use crate::refusal::Hint;

impl Resolver<'_> {
    /// Has a unit act, whoever's turn it is, and moves the fight on.
    pub(crate) fn act(&mut self, unit: UnitId, action: &Action) -> Result<(), Illegal> {
        self.begin_fight_for(action)?;
        self.perform(unit, action)?;
        self.settle()
    }

    /// Begins the fight for its first attack, where the order needs no dice.
    pub(crate) fn begin_fight_for(&mut self, action: &Action) -> Result<(), Illegal> {
        if action.begins_fight() && self.game.has_fight() && !self.game.is_running() {
            if self.game.order_needs_dice() {
                illegal!("The fight has not begun: the order must be rolled first."; Hint::RollOrder);
            }
            self.bring_reserves(1)?;
            self.open_first_round()?;
            match self.game.system.rules.hooks() {
                Some(_) => self.settle()?,
                None => _ = self.raise_group(),
            }
        }
        Ok(())
    }

    /// Checks an action and resolves it, and leaves the fight where it is.
    pub(crate) fn perform(&mut self, unit: UnitId, action: &Action) -> Result<(), Illegal> {
        self.game.check_action(self.game.get(unit)?, action)?;
        self.perform_checked(unit, action)
    }

    /// Resolves an action that is known to be legal.
    pub(crate) fn perform_checked(&mut self, unit: UnitId, action: &Action) -> Result<(), Illegal> {
        match action.verb {
            Verb::Flee => self.flee(unit)?,
            _ => self.system().rules.resolve(self, unit, action)?,
        }
        if action.done && self.game.is_running() {
            self.end_turn(unit)?;
        }
        Ok(())
    }

    /// Spends the one action of a unit's round, which ends its turn.
    pub(crate) fn spend_action(&mut self, unit: UnitId) -> Result<(), Illegal> {
        self.game.get_mut(unit)?.round.acted = true;
        self.end_turn(unit)
    }

    pub(crate) fn end_turn(&mut self, unit: UnitId) -> Result<(), Illegal> {
        self.game.get_mut(unit)?.round.turn = TurnState::Done;
        Ok(())
    }

    /// Every pool fills.
    fn rest(&mut self, unit: UnitId) -> Result<(), Illegal> {
        self.begin_act(unit, Act::Rest);
        let mut restored = 0;
        for pool in self.system().schema.pools() {
            restored += self.restore(unit, pool, i64::MAX)?;
        }
        if restored == 0 {
            self.emit(|| Event::aside(unit, phrase!("Nothing needed mending.")));
        }
        self.verdict(Verdict::Success);
        Ok(())
    }
}

/// Resolves the actions that work alike in every system.
pub(crate) fn resolve_common(
    play: &mut Resolver<'_>,
    actor: UnitId,
    action: &Action,
) -> Result<(), Illegal> {
    match &action.verb {
        Verb::Move(heading) => movement::go(play, actor, *heading),
        Verb::Use(usage) => {
            // Before and between fights, an item costs nothing but its charge.
            if play.game.is_running() {
                play.spend_action(actor)?;
            }
            items::use_alone(play, actor, usage)
        }
        Verb::Rest => play.rest(actor),
        Verb::Done => {
            play.begin_act(actor, Act::EndTurn);
            play.end_turn(actor)
        }
        verb => check::lacking(play.game.schema(), verb.kind()),
    }
}
