//! Play that no one types: by a unit's mind, and in thought, to see how a plan would go.

use super::Play;
use crate::dice::{Dice, Role, Total};
use crate::minds::Minds;
use crate::model::action::Action;
use crate::resolve::game::{Game, Settings};
use crate::resolve::{Detail, Resolver};
use crate::{Refusal, UnitId};

#[doc(hidden)]
impl Play<'_> {
    /// Plays what is left of a unit's turn by its mind, and ends that turn.
    pub fn by_mind(&mut self, unit: UnitId) -> Result<(), Refusal> {
        self.run(|play| Minds::new(play).play_turn(unit))
    }

    /// As [`Play::enemies`], but it stops where one of `ordered` is next.
    pub fn enemies_until(&mut self, ordered: &[UnitId]) -> Result<(), Refusal> {
        self.run(|play| Minds::new(play).play_enemies_until(ordered))
    }
}

#[doc(hidden)]
impl Game {
    /// Leaves a unit as one step of a plan would: moved, and with that part of its turn spent.
    ///
    /// No other unit changes, so what is foreseen of the next step tells nothing of their stats.
    pub fn foresee(
        &mut self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
    ) -> Result<(), Refusal> {
        let (mut after, mut dice) = (self.clone(), Middling);
        let mut play = Resolver::new(&mut after, settings, &mut dice, Detail::Blows);
        let outcome = play.perform(unit, action);
        self.in_words(outcome)?;
        let acted = after.unit(unit)?.clone();
        self.units.iter_mut().filter(|it| it.id == unit).for_each(|it| it.clone_from(&acted));
        Ok(())
    }
}

struct Middling;

impl Dice for Middling {
    fn die(&mut self, _: Role, sides: u32) -> Result<u32, Refusal> {
        Ok(sides.div_ceil(2))
    }

    fn expression(&mut self, role: Role, dice: &volley_dice::Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, dice)
    }
}
