//! What the winner of a contest does: a damage score, or the damage dice of an ability.

use std::cmp::Reverse;

use super::abilities::{
    self, ADDS_ARMOUR, ADDS_DAMAGE, AVOIDS, Ability, COUNTER_DICE, IGNORES_ARMOUR, Moment,
    SCORE_DICE, SWEEP_DICE,
};
use super::passives;
use super::round::Round;
use super::stats::{ARMOUR, BRAWN, MAGIC};
use crate::UnitId;
use crate::dice::{Faces, Role};
use crate::model::event::{Event, Reason, Why};
use crate::model::field::Slot;
use crate::model::number::{Number, Term};
use crate::model::phrase::{Blank, Illegal, phrase};
use crate::model::roll::{Cause, Damage, Protection, Throw};
use crate::model::tally::ThisFight;
use crate::model::unit::Side;

const COUNTER: Role = Role::new("counter");

impl Round<'_, '_> {
    pub(super) fn hero_strikes(&mut self, hero: UnitId, foe: UnitId) -> Result<(), Illegal> {
        self.play.emit(|| Event::Won { winner: hero, turns_on: None });
        let sweeps = self.take(hero, Moment::Win, |it| it.has(SWEEP_DICE))?;
        if !sweeps.is_empty() {
            let damage = self.damage_dice(hero, &sweeps, SWEEP_DICE, Role::DAMAGE, None)?;
            for foe in self.play.game.ids(|unit| unit.side == Side::Enemies && unit.is_active()) {
                self.play.record_hit(hero, foe, damage)?;
                let lost = self.play.wound(foe, damage)?;
                self.note_hurt(hero, foe, lost)?;
            }
            return Ok(());
        }
        let played = self.take(hero, Moment::Win, |_| true)?;
        let mut dice = self.hero_dice(
            hero,
            Role::DAMAGE,
            Number::open(1) + abilities::dice(&played, SCORE_DICE),
        )?;
        dice.credits.extend(abilities::credits(&played, SCORE_DICE));
        let lost = self.blow(hero, foe, dice, &played)?;
        self.note_hurt(hero, foe, lost)
    }

    pub(super) fn foe_strikes(&mut self, foe: UnitId) -> Result<(), Illegal> {
        if let Some(name) = self.play.game.get(foe)?.disabling().map(|it| it.name.clone()) {
            self.play.emit(|| Event::Won { winner: foe, turns_on: None });
            self.play.emit(|| Event::remark(phrase!("{} loses its turn: {}", foe, &name)));
            return Ok(());
        }
        let Some((hero, reason)) = self.victim(foe)? else { return Ok(()) };
        let turns_on = reason.map(|reason| (hero, Why { reason, mind: None, die: None }));
        self.play.emit(|| Event::Won { winner: foe, turns_on });

        let mut played = self.take(hero, Moment::Loss, |it| it.has(AVOIDS))?;
        if let Some(ability) = played.first() {
            let name = Blank::Strong(ability.name().clone());
            self.play.emit(|| Event::remark(phrase!("{}: {} takes no hit", name, hero)));
        } else {
            played = self.take(hero, Moment::Loss, |it| it.has(ADDS_ARMOUR))?;
            let dice = self.roll(Role::DAMAGE.by(foe), Number::open(1))?;
            if self.blow(foe, hero, dice, &played)? == 0 || self.play.game.get(hero)?.is_out() {
                return Ok(());
            }
            played.extend(self.take(hero, Moment::Loss, |_| true)?);
        }

        played.retain(|ability| ability.has(COUNTER_DICE));
        if !played.is_empty() {
            let damage = self.damage_dice(hero, &played, COUNTER_DICE, COUNTER, Some(foe))?;
            self.play.record_harm(foe, damage);
            let lost = self.play.wound(foe, damage)?;
            self.note_hurt(hero, foe, lost)?;
        }
        Ok(())
    }

    /// Deals a damage score with dice that are already rolled. Gives the health lost.
    fn blow(
        &mut self,
        by: UnitId,
        on: UnitId,
        dice: Throw,
        played: &[Ability],
    ) -> Result<i64, Illegal> {
        let (striker, victim) = (self.play.game.get(by)?, self.play.game.get(on)?);
        let uses_magic = striker.sheet.number(MAGIC) > striker.sheet.number(BRAWN);
        let attribute = striker.term(if uses_magic { MAGIC } else { BRAWN });
        let added: Vec<Term> =
            [attribute].into_iter().chain(abilities::terms(played, ADDS_DAMAGE)).collect();
        let force = dice.total + Term::sum(&added);
        let (armour, piercing) = (victim.term(ARMOUR), abilities::credits(played, IGNORES_ARMOUR));
        let (protection, stopped) = if piercing.is_empty() {
            let terms: Vec<Term> =
                [armour].into_iter().chain(abilities::terms(played, ADDS_ARMOUR)).collect();
            let stopped = Term::sum(&terms);
            (Protection::Less(terms), stopped)
        } else {
            (Protection::Ignored(armour.name, piercing), Number::open(0))
        };
        let amount = (force - stopped).at_least(0);
        let score = Damage::new(on, Cause::Step("Damage score"), dice);
        self.play.emit(|| Damage { added, force, protection, amount, ..score });
        self.play.record_hit(by, on, amount.value)?;
        let lost = self.play.wound(on, amount.value)?;
        if lost > 0 {
            passives::infect(self.play, by, on)?;
        }
        Ok(lost)
    }

    /// Rolls the damage dice of abilities, which add nothing and ignore armour. `None` is every foe.
    fn damage_dice(
        &mut self,
        hero: UnitId,
        played: &[Ability],
        effect: Slot,
        role: Role,
        on: Option<UnitId>,
    ) -> Result<i64, Illegal> {
        let dice = self.hero_dice(hero, role, abilities::dice(played, effect))?;
        let (damage, armour) =
            (dice.total.value, self.play.game.get(hero)?.stat_name(ARMOUR).clone());
        self.play.emit(|| Damage {
            on,
            protection: Protection::Ignored(armour, Vec::new()),
            ..Damage::new(hero, Cause::Abilities(abilities::credits(played, effect)), dice)
        });
        Ok(damage)
    }

    /// A hero's dice for damage, which an ability may turn into sixes.
    fn hero_dice(&mut self, hero: UnitId, role: Role, count: Number) -> Result<Throw, Illegal> {
        let Some(ability) = self.take_one(hero, Moment::DamageDice, |_| true)? else {
            return self.roll(role.by(hero), count);
        };
        let (faces, credits) =
            (Faces::Fixed { count: count.value, face: 6 }, vec![ability.name().clone()]);
        Ok(Throw { total: count * 6, faces, credits })
    }

    /// The hero whom a winning foe strikes, and why if it had a choice.
    fn victim(&self, foe: UnitId) -> Result<Option<(UnitId, Option<Reason>)>, Illegal> {
        let foe = self.play.game.get(foe)?;
        let heroes = self.play.game.foes(foe);
        let hurt = |hero: UnitId| foe.fight.tally.get(&ThisFight::HurtBy(hero));
        // Of equals, the minimum is the first to arrive.
        let victim = heroes.iter().min_by_key(|it| Reverse((hurt(it.id), it.sheet.number(ARMOUR))));
        Ok(victim.map(|hero| {
            let reason = if hurt(hero.id) > 0 { Reason::HurtItLast } else { Reason::MostArmour };
            (hero.id, (heroes.len() > 1).then_some(reason))
        }))
    }

    fn note_hurt(&mut self, hero: UnitId, foe: UnitId, lost: i64) -> Result<(), Illegal> {
        if lost > 0 {
            let tally = &mut self.play.game.get_mut(foe)?.fight.tally;
            let hurts = tally.get(&ThisFight::Hurts) + 1;
            tally.set(ThisFight::Hurts, hurts);
            tally.set(ThisFight::HurtBy(hero), hurts);
        }
        Ok(())
    }
}
