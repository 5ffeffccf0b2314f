//! A foe that wins a contest, and what the hero whom it strikes can do about that.

use std::cmp::Reverse;

use super::abilities::{
    self, ADDS_ARMOUR, AVOIDS, Ability, COUNTER_DICE, IGNORES_ARMOUR, Moment, SCORE_DICE,
    SWEEP_DICE,
};
use super::round::Round;
use super::stats::ARMOUR;
use crate::UnitId;
use crate::dice::Role;
use crate::model::event::{Event, Reason, Why};
use crate::model::number::Number;
use crate::model::phrase::{Blank, Illegal, phrase};
use crate::model::roll::Throw;
use crate::model::tally::ThisFight;
use crate::model::unit::{Side, Unit};

const COUNTER: Role = Role::new("counter");

impl Round<'_, '_> {
    pub(super) fn foe_strikes(&mut self, foe: UnitId) -> Result<(), Illegal> {
        if let Some(name) = self.play.game.get(foe)?.disabling().map(|it| it.name.clone()) {
            self.play.emit(|| Event::Won { winner: foe, turns_on: None });
            self.play.emit(|| Event::remark(phrase!("{} loses its turn: {}", foe, &name)));
            return Ok(());
        }
        let Some((hero, reason)) = self.victim(foe)? else { return Ok(()) };
        let (game, striker) = (&*self.play.game, self.play.game.get(foe)?);
        let mut own: Vec<Ability> = abilities::each(striker)
            .filter(|it| it.is_for_a_foes_win() && !it.is_too_late(game))
            .collect();
        if own.iter().any(|it| it.has(SWEEP_DICE)) {
            own.retain(|it| it.has(SWEEP_DICE));
            return self.foe_sweeps(foe, own);
        }
        let (victim, is_secret) = (game.get(hero)?, striker.is_secret());
        own.retain(|it| it.works_on(victim));
        let turns_on = reason.map(|reason| (hero, Why { reason, mind: None, die: None }));
        self.play.emit(|| Event::Won { winner: foe, turns_on });
        if self.avoids(hero, foe)? {
            return Ok(());
        }

        let mut played = self.paid_for(foe, own)?;
        let pierces = played.iter().any(|it| it.has(IGNORES_ARMOUR));
        let count = Number::open(1) + abilities::dice(&played, SCORE_DICE);
        let dice = self.roll(Role::DAMAGE.by(foe), count)?;
        let dice = Throw { credits: abilities::credits(&played, SCORE_DICE), ..dice };
        let guards = self.take(hero, Moment::Loss, |it| it.has(ADDS_ARMOUR) && !pierces)?;
        played.extend(guards.iter().cloned());
        if self.blow(foe, hero, dice, played)? == 0 {
            return Ok(());
        }
        self.offer(hero, Moment::Loss, |it| is_secret || !pierces || !it.has(ADDS_ARMOUR));
        self.answer(hero, foe, guards)
    }

    /// A foe's damage dice, rolled once for every hero who does not avoid them.
    fn foe_sweeps(&mut self, foe: UnitId, sweeps: Vec<Ability>) -> Result<(), Illegal> {
        self.play.emit(|| Event::Won { winner: foe, turns_on: None });
        let mut struck: Vec<UnitId> = Vec::new();
        for hero in self.play.game.ids(|unit| unit.side == Side::Players && unit.is_active()) {
            if !self.is_immune(hero, &sweeps)? && !self.avoids(hero, foe)? {
                struck.push(hero);
            }
        }
        if struck.is_empty() || self.play.game.get(foe)?.is_out() {
            return Ok(());
        }
        // What it cannot pay for, it does all the same: it has no other blow.
        self.paid_for(foe, sweeps.clone())?;
        let dice = self.roll(Role::DAMAGE.by(foe), abilities::dice(&sweeps, SWEEP_DICE))?;
        let (damage, mut taken) = (dice.total.value, Number::open(0));
        for &hero in &struck {
            self.tell_damage_dice(foe, &sweeps, SWEEP_DICE, dice.clone(), Some(hero))?;
            self.play.record_hit(foe, hero, damage)?;
            let lost = self.play.wound(hero, damage)?;
            taken = taken + Number::of(hero, lost);
            if lost > 0 {
                self.offer(hero, Moment::Loss, |it| !it.has(ADDS_ARMOUR));
                self.answer(hero, foe, Vec::new())?;
            }
        }
        self.drain(foe, &sweeps, taken)
    }

    /// Those of a foe's abilities that it has the health for, once it has paid.
    fn paid_for(&mut self, foe: UnitId, abilities: Vec<Ability>) -> Result<Vec<Ability>, Illegal> {
        let mut paid: Vec<Ability> = Vec::new();
        for ability in abilities {
            if ability.is_affordable(self.play.game.get(foe)?.health().0) {
                self.pay(&ability)?;
                paid.push(ability);
            }
        }
        Ok(paid)
    }

    /// Whether a hero who has lost the round takes no hit.
    fn avoids(&mut self, hero: UnitId, foe: UnitId) -> Result<bool, Illegal> {
        let played = self.take(hero, Moment::Loss, |it| it.has(AVOIDS))?;
        let Some(ability) = played.first() else { return Ok(false) };
        let name = Blank::Strong(ability.name().clone());
        self.play.emit(|| Event::remark(phrase!("{}: {} takes no hit", name, hero)));
        self.counter(hero, foe, played).map(|()| true)
    }

    /// A hero who has lost health, and still stands, strikes back with what it has.
    fn answer(
        &mut self,
        hero: UnitId,
        foe: UnitId,
        mut played: Vec<Ability>,
    ) -> Result<(), Illegal> {
        if self.play.game.get(hero)?.is_out() {
            return Ok(());
        }
        played.extend(self.take(hero, Moment::Loss, |it| it.has(COUNTER_DICE))?);
        self.counter(hero, foe, played)
    }

    fn counter(
        &mut self,
        hero: UnitId,
        foe: UnitId,
        mut played: Vec<Ability>,
    ) -> Result<(), Illegal> {
        played.retain(|ability| ability.has(COUNTER_DICE));
        if played.is_empty() || self.is_immune(foe, &played)? {
            return Ok(());
        }
        let damage = self.damage_dice(hero, &played, COUNTER_DICE, COUNTER, Some(foe))?;
        self.play.record_harm(foe, damage);
        let lost = self.play.wound(foe, damage)?;
        self.note_hurt(hero, foe, lost)
    }

    /// The hero whom a winning foe strikes, and why if it had a choice.
    fn victim(&self, foe: UnitId) -> Result<Option<(UnitId, Option<Reason>)>, Illegal> {
        let foe = self.play.game.get(foe)?;
        let heroes: Vec<&Unit> = self.play.game.foes(foe);
        let hurt = |hero: UnitId| foe.fight.tally.get(&ThisFight::HurtBy(hero));
        // Of equals, the minimum is the first to arrive.
        let victim = heroes.iter().min_by_key(|it| Reverse((hurt(it.id), it.sheet.number(ARMOUR))));
        Ok(victim.map(|hero| {
            let reason = if hurt(hero.id) > 0 { Reason::HurtItLast } else { Reason::MostArmour };
            (hero.id, (heroes.len() > 1).then_some(reason))
        }))
    }
}
