//! Questions about what would happen, answered by playing on a copy with dice that mean nothing.

use super::game::{Game, Settings};
use super::{Detail, Resolver};
use crate::dice::{Dice, NoDice, Role, Total};
use crate::model::action::Action;
use crate::model::phrase::Illegal;
use crate::{Refusal, UnitId};

impl Game {
    /// The game as it would be in round 1, where it can begin without dice.
    pub fn if_begun(&self, settings: &Settings) -> Option<Self> {
        let mut game = self.clone();
        Resolver::new(&mut game, settings, &mut NoDice, Detail::Blows).begin_fight().ok()?;
        Some(game)
    }

    /// The role and sides of each die that `action` would take if all showed their middle face.
    pub(crate) fn middling_dice(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
    ) -> Result<Vec<(Role, u32)>, Illegal> {
        let (mut game, mut asked) = (self.clone(), Asked(Vec::new()));
        let mut play = Resolver::new(&mut game, settings, &mut asked, Detail::Blows);
        play.begin_fight_for(action)?;
        play.perform(unit, action)?;
        if action.begins_fight() && play.game.up().is_empty() {
            self.system.rules.close_round(&mut play)?;
        }
        Ok(asked.0)
    }
}

struct Asked(Vec<(Role, u32)>);

impl Dice for Asked {
    fn die(&mut self, role: Role, sides: u32) -> Result<u32, Refusal> {
        self.0.push((role, sides));
        Ok(sides.div_ceil(2))
    }

    fn expression(&mut self, role: Role, dice: &volley_dice::Expr) -> Result<Total, Refusal> {
        Total::roll(self, role, dice)
    }
}
