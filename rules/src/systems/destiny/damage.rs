//! What the winner of a contest does: a damage score, or the damage dice of an ability.

use std::cmp::Reverse;

use super::abilities::{
    self, ADDS_ARMOUR, ADDS_DAMAGE, AVOIDS, Ability, COSTS, COUNTER_DICE, IGNORES_ARMOUR, Moment,
    SCORE_DICE, SWEEP_DICE,
};
use super::round::Round;
use super::{ARMOUR, BRAWN, MAGIC, passives};
use crate::field::Field;
use crate::text::bonus;
use crate::{Line, Refusal, Role, Side, UnitId};

const COUNTER: Role = Role::new("counter");

/// In a foe's tally for the fight: how many times heroes have taken health from it.
const HURTS: &str = "hurts";

impl Round<'_, '_> {
    pub(super) fn hero_strikes(&mut self, hero: UnitId, foe: UnitId) -> Result<(), Refusal> {
        let name = &self.play.game.unit(hero)?.name;
        self.play.say(Line::new().good(format!("{name} wins the round")));
        let sweeps = self.take(hero, Moment::Win, |it| it.props().number(&SWEEP_DICE) > 0)?;
        if !sweeps.is_empty() {
            let damage = self.damage_dice(hero, &sweeps, &SWEEP_DICE, Role::DAMAGE, "every foe")?;
            for foe in self.play.ids(|unit| unit.side == Side::Enemies && unit.is_active()) {
                self.play.record_hit(hero, foe, damage)?;
                let lost = self.play.wound(foe, damage)?;
                self.note_hurt(hero, foe, lost)?;
            }
            return Ok(());
        }
        let played = self.take(hero, Moment::Win, |_| true)?;
        let dice = self.hero_dice(hero, Role::DAMAGE, 1 + abilities::sum(&played, &SCORE_DICE))?;
        let lost = self.blow(hero, foe, dice, &played)?;
        self.note_hurt(hero, foe, lost)
    }

    pub(super) fn foe_strikes(&mut self, foe: UnitId) -> Result<(), Refusal> {
        let Some((hero, why)) = self.victim(foe)? else { return Ok(()) };
        let (name, victim) = (&self.play.game.unit(foe)?.name, &self.play.game.unit(hero)?.name);
        let turns_on = why.map(|why| format!(" and turns on {victim}, {why}")).unwrap_or_default();
        let avoided = format!(": {victim} takes no hit");
        self.play.say(Line::new().bad(format!("{name} wins the round")).text(turns_on));

        let mut played = self.take(hero, Moment::Loss, |it| it.props().flag(&AVOIDS))?;
        if let Some(ability) = played.first() {
            self.play.say(Line::new().strong(ability.name()).text(avoided));
        } else {
            played = self.take(hero, Moment::Loss, |it| it.props().number(&ADDS_ARMOUR) > 0)?;
            let dice = self.roll(Role::DAMAGE, 1)?;
            if self.blow(foe, hero, dice, &played)? == 0 || self.play.game.unit(hero)?.is_out() {
                return Ok(());
            }
            played.extend(self.take(hero, Moment::Loss, |_| true)?);
        }

        played.retain(|ability| ability.props().number(&COUNTER_DICE) > 0);
        if !played.is_empty() {
            let name = self.play.game.unit(foe)?.name.clone();
            let damage = self.damage_dice(hero, &played, &COUNTER_DICE, COUNTER, &name)?;
            self.play.record_harm(foe, damage);
            let lost = self.play.wound(foe, damage)?;
            self.note_hurt(hero, foe, lost)?;
        }
        Ok(())
    }

    /// Takes the health that an ability costs its owner.
    pub(super) fn pay_for(&mut self, ability: &Ability, owner: UnitId) -> Result<(), Refusal> {
        let cost = ability.props().number(&COSTS);
        if self.play.wound(owner, cost)? > 0 {
            let paid = format!(": {} pays {cost} health", self.play.game.unit(owner)?.name);
            self.play.say(Line::new().strong(ability.name()).text(paid));
        }
        Ok(())
    }

    /// Deals a damage score with dice that are already rolled. Gives the health lost.
    fn blow(
        &mut self,
        by: UnitId,
        on: UnitId,
        (rolled, shown): (i64, Line),
        played: &[Ability],
    ) -> Result<i64, Refusal> {
        let (striker, victim) = (self.play.game.unit(by)?, self.play.game.unit(on)?);
        let attribute =
            if striker.number(&MAGIC) > striker.number(&BRAWN) { &MAGIC } else { &BRAWN };
        let score = rolled + striker.number(attribute) + abilities::sum(played, &ADDS_DAMAGE);
        let added = bonus(striker.number(attribute), attribute.name);
        let added = added.then(abilities::bonuses(played, &ADDS_DAMAGE, 1));
        let (armour, stopped) = match played.iter().any(|it| it.props().flag(&IGNORES_ARMOUR)) {
            true => (
                0,
                format!(", ignoring armour{}", abilities::credits(played, &IGNORES_ARMOUR)).into(),
            ),
            false => (
                victim.number(&ARMOUR) + abilities::sum(played, &ADDS_ARMOUR),
                bonus(-victim.number(&ARMOUR), ARMOUR.name).then(abilities::bonuses(
                    played,
                    &ADDS_ARMOUR,
                    -1,
                )),
            ),
        };
        let damage = (score - armour).max(0);

        let dealt = stopped.text(" · ").strong(format!("{damage} damage"));
        let sum = added.then(victim.veil(dealt, Line::from(" = ").strong(score)));
        let line =
            Line::from("Damage score ").then(shown).text(abilities::credits(played, &SCORE_DICE));
        self.play.say(line.then(striker.veil(sum, "")));
        self.play.record_hit(by, on, damage)?;
        let lost = self.play.wound(on, damage)?;
        if lost > 0 {
            passives::infect(self.play, by, on)?;
        }
        Ok(lost)
    }

    /// Rolls and reports the damage dice of abilities, which add nothing and ignore armour.
    fn damage_dice(
        &mut self,
        hero: UnitId,
        played: &[Ability],
        effect: &Field,
        role: Role,
        victims: &str,
    ) -> Result<i64, Refusal> {
        let (damage, shown) = self.hero_dice(hero, role, abilities::sum(played, effect))?;
        let names = Line::join(played.iter().map(|it| Line::new().strong(it.name())), ", ");
        let line = names.text(" ").then(shown).text(" · ").strong(format!("{damage} damage"));
        self.play.say(line.text(format!(" to {victims}, ignoring armour")));
        Ok(damage)
    }

    /// A hero's dice for damage, which an ability may turn into sixes.
    fn hero_dice(&mut self, hero: UnitId, role: Role, count: i64) -> Result<(i64, Line), Refusal> {
        let Some(ability) = self.take_sixes(hero)? else { return self.roll(role, count) };
        let sixes: Vec<&str> = (0..count).map(|_| "6").collect();
        Ok((6 * count, format!("[{}] ({})", sixes.join(", "), ability.name()).into()))
    }

    /// The hero whom a winning foe strikes, and why if it had a choice.
    fn victim(&self, foe: UnitId) -> Result<Option<(UnitId, Option<&'static str>)>, Refusal> {
        let foe = self.play.game.unit(foe)?;
        let heroes = self.play.game.foes(foe);
        let hurt = |hero: UnitId| foe.fight.tally.get(&hurt_by(hero));
        // Of equals, the minimum is the first to arrive.
        let victim = heroes.iter().min_by_key(|it| Reverse((hurt(it.id), it.number(&ARMOUR))));
        Ok(victim.map(|hero| {
            let why =
                if hurt(hero.id) > 0 { "who hurt it last" } else { "who has the most armour" };
            (hero.id, (heroes.len() > 1).then_some(why))
        }))
    }

    fn note_hurt(&mut self, hero: UnitId, foe: UnitId, lost: i64) -> Result<(), Refusal> {
        if lost > 0 {
            let tally = &mut self.play.game.unit_mut(foe)?.fight.tally;
            tally.add(HURTS, 1);
            tally.set(&hurt_by(hero), tally.get(HURTS));
        }
        Ok(())
    }
}

/// In a foe's tally for the fight: which of its [`HURTS`] was the last from this hero.
fn hurt_by(hero: UnitId) -> String {
    format!("hurt by {hero}")
}
