//! Questions about what would happen, answered by playing on a copy with dice that mean nothing.

use crate::dice::{NoDice, Ones};
use crate::{Action, Dice, Game, Play, Refusal, Role, Settings, UnitId};

impl Game {
    /// Whether the rules let `unit` take `action` now, whoever's turn it is. Nothing is rolled.
    pub fn check(&self, unit: UnitId, action: &Action, settings: &Settings) -> Result<(), Refusal> {
        Play::new(&mut self.clone(), settings, &mut Ones).perform(unit, action)
    }

    /// Whether setting the order would take dice.
    pub fn order_needs_dice(&self) -> bool {
        Play::new(&mut self.clone(), &Settings::default(), &mut NoDice).set_order().is_err()
    }

    /// The game as it would be in round 1, where it can begin without dice.
    pub fn if_begun(&self, settings: &Settings) -> Option<Self> {
        let mut game = self.clone();
        Play::new(&mut game, settings, &mut NoDice).begin().ok()?;
        Some(game)
    }

    /// The role and sides of each die that `action` would take if all showed their middle face.
    pub fn dice_for(
        &self,
        unit: UnitId,
        action: &Action,
        settings: &Settings,
    ) -> Result<Vec<(Role, u32)>, Refusal> {
        let (mut game, mut asked) = (self.clone(), Asked(Vec::new()));
        let mut play = Play::new(&mut game, settings, &mut asked);
        play.begin_for(action)?;
        play.perform(unit, action)?;
        if action.begins_fight() && play.game.up().is_empty() {
            play.game.rules().close_round(&mut play)?;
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
}
