//! One change to several units, at the same moment.

use volley_dice::Expr;

use super::Play;
use crate::dice::Role;
use crate::model::roll::Throw;
use crate::narrate::{self, Joint, Part};
use crate::{Line, Refusal, UnitId};

/// What only Volley's own commands need. It is no promise.
#[doc(hidden)]
impl Play<'_> {
    /// Makes a `change` to each unit, and only then moves the fight on.
    pub fn each(
        &mut self,
        units: &[UnitId],
        joint: Joint,
        change: impl FnMut(&mut Self, UnitId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.each_with(units, joint, None, change)
    }

    /// Deals one roll of damage to each unit.
    pub fn damage_each(
        &mut self,
        units: &[UnitId],
        amount: &Expr,
        direct: bool,
    ) -> Result<(), Refusal> {
        self.damage_each_as(units, amount, direct, "")
    }

    /// The same, with the word for its kind, which a system file may read.
    pub fn damage_each_as(
        &mut self,
        units: &[UnitId],
        amount: &Expr,
        direct: bool,
        kind: &str,
    ) -> Result<(), Refusal> {
        self.with_one_roll(units, Joint::Damage, (Role::DAMAGE, amount), |play, unit, dice| {
            play.run(|play| play.deal(unit, dice, direct, kind))
        })
    }

    /// Heals each unit by one roll.
    pub fn heal_each(&mut self, units: &[UnitId], amount: &Expr) -> Result<(), Refusal> {
        self.with_one_roll(units, Joint::Healing, (Role::HEALING, amount), |play, unit, dice| {
            play.run(|play| play.heal(unit, dice))
        })
    }

    fn with_one_roll(
        &mut self,
        units: &[UnitId],
        joint: Joint,
        (role, amount): (Role, &Expr),
        mut change: impl FnMut(&mut Self, UnitId, Throw) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let dice = self.resolver.amount(None, role, amount);
        let game = &*self.resolver.game;
        let dice = game.in_words(dice)?;
        // The faces are told once, and where the channel can read them if it knows of any unit.
        let is_seen = |id: &&UnitId| game.get(**id).is_ok_and(|unit| !unit.reserve);
        let seen: Vec<&UnitId> = units.iter().filter(is_seen).collect();
        let teller = seen.first().copied().or(units.first()).copied().filter(|_| seen.len() < 2);
        self.each_with(units, joint, Some(&dice), |play, unit| {
            let dice = if teller == Some(unit) { dice.clone() } else { Throw::of(dice.total) };
            change(play, unit, dice)
        })
    }

    fn each_with(
        &mut self,
        units: &[UnitId],
        joint: Joint,
        dice: Option<&Throw>,
        mut change: impl FnMut(&mut Self, UnitId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        if let [only] = units {
            return change(self, *only);
        }
        self.resolver.begin_list();
        let mut parts = Vec::new();
        for &unit in units {
            let (before, start) = (self.resolver.game.unit(unit)?.clone(), self.story.cards.len());
            // What the first unit is refused is most likely a slip, which has its own offers.
            change(self, unit).map_err(|why| match parts.is_empty() {
                true => why,
                false => {
                    let lead = format!("Nothing is changed, because of {}. ", before.name);
                    Refusal::new(Line::from(lead).then(why.reason().clone()))
                }
            })?;
            parts.push(Part { before, cards: self.story.cards.split_off(start) });
        }
        narrate::tell_jointly(joint, dice, parts, self.resolver.game, &mut self.story);
        self.run(|play| play.end_list())
    }
}
