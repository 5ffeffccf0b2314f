//! A hero who wins a contest, and damage of either side: a score, or the dice of an ability.

use super::abilities::{
    self, ADDS_ARMOUR, ADDS_DAMAGE, Ability, DRAINS, IGNORES_ARMOUR, Moment, SCORE_DICE, SWEEP_DICE,
};
use super::passives;
use super::round::Round;
use super::stats::{ARMOUR, BRAWN, HEALTH, MAGIC};
use crate::UnitId;
use crate::dice::{Faces, Role};
use crate::model::event::Event;
use crate::model::field::Slot;
use crate::model::number::{Number, Sources, Term};
use crate::model::phrase::{Blank, Illegal, phrase};
use crate::model::roll::{Cause, Damage, Protection, Throw};
use crate::model::tally::ThisFight;
use crate::model::unit::Side;

impl Round<'_, '_> {
    pub(super) fn hero_strikes(&mut self, hero: UnitId, foe: UnitId) -> Result<(), Illegal> {
        self.play.emit(|| Event::Won { winner: hero, turns_on: None });
        let sweeps = self.take(hero, Moment::Win, |it| it.has(SWEEP_DICE))?;
        if !sweeps.is_empty() {
            return self.sweep(hero, &sweeps);
        }
        let victim = self.play.game.get(foe)?.clone();
        let played = self.take(hero, Moment::Win, |it| it.works_on(&victim))?;
        let count = Number::open(1) + abilities::dice(&played, SCORE_DICE);
        let mut dice = self.hero_dice(hero, Role::DAMAGE, count)?;
        dice.credits.extend(abilities::credits(&played, SCORE_DICE));
        let is_best = dice.total.value == count.value * 6;
        let lost = self.blow(hero, foe, dice, played)?;
        if !self.play.game.get(foe)?.is_out() {
            self.offer(hero, Moment::Win, |it| victim.is_secret() || it.works_on(&victim));
            self.offer(hero, Moment::DamageDice, |_| !is_best);
        }
        self.note_hurt(hero, foe, lost)
    }

    /// A hero's damage dice, rolled once for every foe.
    fn sweep(&mut self, hero: UnitId, sweeps: &[Ability]) -> Result<(), Illegal> {
        let damage = self.damage_dice(hero, sweeps, SWEEP_DICE, Role::DAMAGE, None)?;
        let mut taken = Number::open(0);
        for foe in self.play.game.ids(|unit| unit.side == Side::Enemies && unit.is_active()) {
            if !self.is_immune(foe, sweeps)? {
                self.play.record_hit(hero, foe, damage)?;
                let lost = self.play.wound(foe, damage)?;
                taken = taken + Number::of(foe, lost);
                self.note_hurt(hero, foe, lost)?;
            }
        }
        self.drain(hero, sweeps, taken)
    }

    /// Whether none of some abilities works on a unit, which is then said.
    pub(super) fn is_immune(&mut self, id: UnitId, played: &[Ability]) -> Result<bool, Illegal> {
        let unit = self.play.game.get(id)?;
        let is_immune = !played.iter().any(|it| it.works_on(unit));
        if is_immune {
            let names = || Blank::Words(played.iter().map(|it| it.name().clone()).collect());
            self.play.emit(|| Event::aside(id, phrase!("{} is immune to {}", id, names())));
        }
        Ok(is_immune)
    }

    /// Deals a damage score with dice that are already rolled. Gives the health lost.
    pub(super) fn blow(
        &mut self,
        by: UnitId,
        on: UnitId,
        dice: Throw,
        mut played: Vec<Ability>,
    ) -> Result<i64, Illegal> {
        let game = &*self.play.game;
        let (striker, victim) = (game.get(by)?, game.get(on)?);
        let is_on = |it: &Ability| it.is_working_passive(game) && it.works_on(victim);
        played.extend(abilities::each(striker).filter(is_on));
        let uses_magic = striker.sheet.number(MAGIC) > striker.sheet.number(BRAWN);
        let attribute = striker.term(if uses_magic { MAGIC } else { BRAWN });
        let added: Vec<Term> =
            [attribute].into_iter().chain(abilities::terms(&played, ADDS_DAMAGE)).collect();
        let force = dice.total + Term::sum(&added);
        let (armour, piercing) = (victim.term(ARMOUR), abilities::credits(&played, IGNORES_ARMOUR));
        let (protection, stopped) = if piercing.is_empty() {
            let terms: Vec<Term> =
                [armour].into_iter().chain(abilities::terms(&played, ADDS_ARMOUR)).collect();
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
        self.drain(by, &played, Number::of(on, lost))?;
        Ok(lost)
    }

    /// Heals a striker by its abilities' shares of the health that it has `taken`.
    pub(super) fn drain(
        &mut self,
        by: UnitId,
        played: &[Ability],
        taken: Number,
    ) -> Result<(), Illegal> {
        for ability in played.iter().filter(|it| it.has(DRAINS) && taken.value > 0) {
            if self.play.game.get(by)?.is_out() {
                break;
            }
            let share = (taken.value * ability.term(DRAINS).amount.value + 99) / 100;
            self.play.restore(by, HEALTH, share)?;
            let total = Number { value: share, sources: taken.sources.and(Sources::of(by)) };
            let (name, share) = (Blank::Strong(ability.name().clone()), total);
            self.play.emit(|| Event::remark(phrase!("{}: {} regains {} health", name, by, share)));
        }
        Ok(())
    }

    /// Rolls the damage dice of abilities, which add nothing and ignore armour. `None` is every foe.
    pub(super) fn damage_dice(
        &mut self,
        hero: UnitId,
        played: &[Ability],
        effect: Slot,
        role: Role,
        on: Option<UnitId>,
    ) -> Result<i64, Illegal> {
        let count = abilities::dice(played, effect);
        let dice = self.hero_dice(hero, role, count)?;
        let damage = dice.total.value;
        self.offer(hero, Moment::DamageDice, |_| damage < count.value * 6);
        self.tell_damage_dice(hero, played, effect, dice, on).map(|()| damage)
    }

    pub(super) fn tell_damage_dice(
        &mut self,
        by: UnitId,
        played: &[Ability],
        effect: Slot,
        dice: Throw,
        on: Option<UnitId>,
    ) -> Result<(), Illegal> {
        let striker = self.play.game.get(by)?;
        let armour = striker.stat_name(ARMOUR).clone();
        // A cause is shown to all, and a hidden foe's abilities are its secret.
        let cause = match striker.side == Side::Enemies && striker.is_secret() {
            true => Cause::Step("Damage score"),
            false => Cause::Abilities(abilities::credits(played, effect)),
        };
        let protection = Protection::Ignored(armour, Vec::new());
        self.play.emit(|| Damage { on, protection, ..Damage::new(by, cause, dice) });
        Ok(())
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

    pub(super) fn note_hurt(
        &mut self,
        hero: UnitId,
        foe: UnitId,
        lost: i64,
    ) -> Result<(), Illegal> {
        if lost > 0 {
            let tally = &mut self.play.game.get_mut(foe)?.fight.tally;
            let hurts = tally.get(&ThisFight::Hurts) + 1;
            tally.set(ThisFight::Hurts, hurts);
            tally.set(ThisFight::HurtBy(hero), hurts);
        }
        Ok(())
    }
}
