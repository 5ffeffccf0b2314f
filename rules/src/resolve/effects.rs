//! Putting effects on units, taking them off, and what they do as a turn or a round ends.

use volley_dice::Expr;

use super::{Ids, Resolver};
use crate::dice::Role;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Act, Change, Event, Reversible, Scene};
use crate::model::field::Slot;
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::roll::{Cause, Damage, Throw};
use crate::model::unit::Unit;
use crate::names::is_same;
use crate::{Refusal, UnitId};

/// The most effects that a GM can put on a unit.
const MAX_EFFECTS: usize = 20;
/// The most that it can have with those that attacks bring, which are never refused for them.
const MAX_INFLICTED: usize = 40;

impl Resolver<'_> {
    /// A GM puts an effect on a unit. One of the same name is renewed.
    pub(crate) fn add_effect(&mut self, unit: UnitId, mut effect: Effect) -> Result<(), Illegal> {
        let effects = self.game.get(unit)?.sheet.effects.iter();
        if effects.filter(|old| !is_same(&old.name, &effect.name)).count() >= MAX_EFFECTS {
            let most = Number::open(MAX_EFFECTS as i64);
            illegal!("{} already has {} effects, which is the most.", unit, most);
        }
        if !effect.blocks.is_empty() {
            let names = self.game.blockable_names(self.game.get(unit)?);
            for typed in &mut effect.blocks {
                *typed = names.pick(typed)?.into();
            }
        }
        self.begin_act(unit, Act::GainEffect);
        self.afflict(unit, effect)?;
        self.settle()
    }

    /// A GM takes an effect off a unit.
    pub(crate) fn remove_effect(&mut self, unit: UnitId, name: &Name) -> Result<(), Illegal> {
        self.begin_act(unit, Act::LoseEffect);
        self.replace_effect(unit, name, None)?;
        self.settle()
    }

    /// Puts an effect on a unit in the course of an action, unless it has no room for a new one.
    pub(crate) fn afflict(&mut self, id: UnitId, effect: Effect) -> Result<(), Illegal> {
        let unit = self.game.get(id)?;
        if unit.has_room_for_effect() || unit.sheet.effects.iter().any(|it| it.name == effect.name)
        {
            return self.replace_effect(id, &effect.name.clone(), Some(effect));
        }
        self.emit(|| Event::remark(phrase!("{} has too many effects to take another.", id)));
        Ok(())
    }

    pub(crate) fn replace_effect(
        &mut self,
        on: UnitId,
        name: &Name,
        effect: Option<Effect>,
    ) -> Result<(), Illegal> {
        if effect.is_some() || self.game.get(on)?.effect_index(name).is_some() {
            self.emit(|| Event::Effect {
                on,
                name: name.clone(),
                effect: effect.clone().map(Box::new),
            });
            self.swap_effect(on, name, effect)?;
        }
        Ok(())
    }

    /// Drops a unit's effects that end with a fight, and tells of those that moved a pool.
    pub(super) fn end_passing_effects(&mut self, on: UnitId) -> Result<(), Illegal> {
        let unit = self.game.get(on)?;
        let ending = unit.sheet.effects.iter().filter(|effect| !effect.outlasts_fight());
        let told = ending.filter(|effect| unit.is_active() && unit.has_pool_in(effect));
        for name in told.map(|effect| effect.name.clone()).collect::<Vec<Name>>() {
            self.emit(|| Event::Effect { on, name, effect: None });
        }
        self.showing_pools(on, Unit::end_passing_effects)
    }

    /// Has temporary health take what it can of some damage, the oldest first. Gives the rest.
    pub(super) fn shield(&mut self, on: UnitId, mut damage: i64) -> Result<i64, Illegal> {
        while damage > 0 {
            let unit = self.game.get_mut(on)?;
            let mut effects = unit.sheet.effects.iter().enumerate();
            let first = effects.find_map(|(index, it)| Some((index, it.temp?, it.name.clone())));
            let Some((index, points, name)) = first.filter(|_| !unit.is_out()) else { break };
            let taken = points.min(damage);
            let left = points - taken;
            damage -= taken;
            if left > 0 {
                unit.change_effects(|effects| effects[index].temp = Some(left));
                let change = || Change(Reversible::Temp { unit: on, name: name.clone(), taken });
                self.emit(|| Event::Changed(change()));
            } else {
                self.swap_effect(on, &name, None)?;
            }
            self.emit_with_pools(|| Event::Shielded { on, name, taken, left });
        }
        Ok(damage)
    }

    /// Gives an effect back the temporary health that it spent. False if it has ended since.
    pub(super) fn unshield(&mut self, on: UnitId, name: &Name, taken: i64) -> bool {
        let Ok(unit) = self.game.get_mut(on) else { return false };
        let Some(index) = unit.effect_index(name) else { return false };
        let Some(left) = unit.sheet.effects[index].temp else { return false };
        unit.change_effects(|effects| effects[index].temp = Some(left.saturating_add(taken)));
        let effect = Some(Box::new(unit.sheet.effects[index].clone()));
        self.emit(|| Event::Effect { on, name: name.clone(), effect });
        true
    }

    fn swap_effect(&mut self, on: UnitId, name: &Name, new: Option<Effect>) -> Result<(), Illegal> {
        let before = self.showing_pools(on, |it| it.swap_effect(it.effect_index(name), new))?;
        self.has_swapped_effects = true;
        self.emit(|| {
            let (name, before) = (name.clone(), before.map(Box::new));
            Event::Changed(Change(Reversible::Effect { unit: on, name, before }))
        });
        Ok(())
    }

    /// Changes a unit's effects, and notes each pool that this moves.
    fn showing_pools<T>(
        &mut self,
        id: UnitId,
        change: impl FnOnce(&mut Unit) -> T,
    ) -> Result<T, Illegal> {
        let is_told = self.is_told();
        let unit = self.game.get_mut(id)?;
        if !is_told {
            return Ok(change(unit));
        }
        let levels = |unit: &Unit| -> Vec<(Slot, Number)> {
            unit.schema().pools().map(|pool| (pool, unit.left(pool))).collect()
        };
        let (before, result, after) = (levels(unit), change(unit), levels(unit));
        for ((pool, before), (_, after)) in before.into_iter().zip(after) {
            if before.value != after.value {
                self.touch(id, pool, before);
            }
        }
        Ok(result)
    }

    /// Has each effect that goes by rounds do its work and count one down, in turn order.
    ///
    /// False if the budget ran out first. The next call then carries on from there.
    pub(super) fn tick_effects(&mut self) -> Result<bool, Illegal> {
        if self.game.units.iter().all(|unit| unit.sheet.effects.is_empty()) {
            return Ok(true);
        }
        let affected =
            self.game.in_turn_order(|unit| !unit.reserve && !unit.sheet.effects.is_empty());
        let affected: Ids = affected.into_iter().map(Unit::id).collect();
        let mut scene = Some(Scene::RoundEnds(self.game.round()));
        for id in affected {
            while let Some(effect) = self.game.get(id)?.next_to_tick() {
                if !self.may_tick() {
                    return Ok(false);
                }
                self.game.get_mut(id)?.round.ticked += 1;
                if effect.turns.is_none() {
                    self.tick(id, &effect, &mut scene)?;
                }
            }
        }
        Ok(true)
    }

    /// As [`Self::tick_effects`], for those that go by turns, on the units whose turn `has_ended`.
    pub(super) fn tick_turns(&mut self, has_ended: fn(&Unit) -> bool) -> Result<bool, Illegal> {
        let due = self.game.in_turn_order(|it| it.next_to_count_turn().is_some() && has_ended(it));
        for id in due.into_iter().map(Unit::id).collect::<Ids>() {
            let mut scene = Some(Scene::TurnPasses(id));
            while let Some(index) = self.game.get(id)?.next_to_count_turn() {
                if !self.may_tick() {
                    return Ok(false);
                }
                let unit = self.game.get_mut(id)?;
                unit.round.turn_ticked = index + 1;
                let effect = unit.sheet.effects[index].clone();
                self.tick(id, &effect, &mut scene)?;
            }
        }
        Ok(true)
    }

    /// The first tick of a stretch of play is always paid for, so that a round always ends.
    pub(super) fn may_tick(&mut self) -> bool {
        !std::mem::replace(&mut self.has_ticked, true) || !self.budget.is_spent()
    }

    /// `scene` is begun, and taken, by the first effect that has something to show.
    pub(super) fn tick(
        &mut self,
        id: UnitId,
        effect: &Effect,
        scene: &mut Option<Scene>,
    ) -> Result<(), Illegal> {
        let (unit, name) = (self.game.get(id)?, &effect.name);
        let ends = effect.time_left().is_some_and(|left| left <= 1);
        let works = !unit.is_out() && (effect.damage.is_some() || effect.heal.is_some());
        let is_news = works || ends && (effect.turns.is_some() || unit.has_pool_in(effect));
        if let Some(scene) = scene.take_if(|_| is_news) {
            self.begin(|| scene);
        }
        if let Some(dice) = self.effect_dice(id, effect.damage.as_ref())? {
            self.wound(id, dice.total.value)?;
            self.emit(|| Damage::new(id, Cause::Effect(name.clone()), dice));
        }
        if let Some(dice) = self.effect_dice(id, effect.heal.as_ref())? {
            self.restore(id, self.game.schema().health, dice.total.value)?;
            self.emit(|| Event::Mended { on: id, name: name.clone(), dice });
        }
        if ends {
            return self.replace_effect(id, name, None);
        }
        let unit = self.game.get_mut(id)?;
        // Its own damage may have used it up.
        let index = || unit.sheet.effects.iter().position(|it| it.name == *name);
        if let Some((left, index)) = effect.time_left().and_then(|left| Some((left, index()?))) {
            unit.set_time_left(index, left - 1);
        }
        Ok(())
    }

    /// Rolls an effect's dice, if it has them and its unit is not out.
    fn effect_dice(&mut self, id: UnitId, dice: Option<&Name>) -> Result<Option<Throw>, Illegal> {
        let stands = !self.game.get(id)?.is_out();
        let Some(dice) = dice.filter(|_| stands) else { return Ok(None) };
        let dice = Expr::parse_stored(dice).map_err(Refusal::from)?;
        self.amount(Some(id), Role::EFFECT, &dice).map(Some)
    }
}

impl Unit {
    pub(crate) fn has_room_for_effect(&self) -> bool {
        self.sheet.effects.len() < MAX_INFLICTED
    }

    fn next_to_tick(&self) -> Option<Effect> {
        self.sheet.effects.get(self.round.ticked).cloned()
    }

    /// Whether `effect` moves one of its pools, directly or through a formula.
    fn has_pool_in(&self, effect: &Effect) -> bool {
        if effect.boosts.is_empty() {
            return false;
        }
        let mut without = self.clone();
        without.swap_effect(self.effect_index(&effect.name), None);
        self.schema().pools().any(|pool| self.sheet.number(pool) != without.sheet.number(pool))
    }
}
