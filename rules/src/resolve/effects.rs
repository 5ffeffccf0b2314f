//! Putting effects on units, taking them off, and what they do as a round ends.

use volley_dice::Expr;

use super::{Ids, Resolver};
use crate::dice::Role;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Act, Change, Event, Reversible, Scene};
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::roll::{Cause, Damage};
use crate::model::unit::Unit;
use crate::names::is_same;
use crate::{Refusal, UnitId};

/// The most effects that a GM can put on a unit.
const MAX_EFFECTS: usize = 20;
/// The most that it can have with those that attacks bring, which are never refused for them.
const MAX_INFLICTED: usize = 40;

impl Resolver<'_> {
    /// A GM puts an effect on a unit. One of the same name is renewed.
    pub(crate) fn add_effect(&mut self, unit: UnitId, effect: Effect) -> Result<(), Illegal> {
        let effects = self.game.get(unit)?.sheet.effects.iter();
        if effects.filter(|old| !is_same(&old.name, &effect.name)).count() >= MAX_EFFECTS {
            let most = Number::open(MAX_EFFECTS as i64);
            illegal!("{} already has {} effects, which is the most.", unit, most);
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
        let unit = self.game.get_mut(on)?;
        let index = unit.sheet.effects.iter().position(|old| is_same(&old.name, name));
        if index.is_none() && effect.is_none() {
            return Ok(());
        }
        let before = unit.change_sheet(|sheet| {
            let before = index.map(|index| sheet.effects.remove(index));
            sheet.effects.extend(effect.clone());
            before
        });
        self.emit(|| Event::Effect { on, name: name.clone(), effect });
        let change = || Change(Reversible::Effect { unit: on, name: name.clone(), before });
        self.emit(|| Event::Changed(change()));
        Ok(())
    }

    /// Has each effect deal its damage and count a round down, in turn order.
    ///
    /// False if the budget ran out first. The next call then carries on from there.
    pub(super) fn tick_effects(&mut self) -> Result<bool, Illegal> {
        let affected =
            self.game.in_turn_order(|unit| !unit.reserve && !unit.sheet.effects.is_empty());
        let affected: Ids = affected.into_iter().map(Unit::id).collect();
        let (mut has_begun, mut has_ticked) = (false, false);
        for id in affected {
            while let Some(effect) = self.game.get(id)?.next_to_tick() {
                // Each call does something, so that a round always ends.
                if std::mem::replace(&mut has_ticked, true) && self.budget.is_spent() {
                    return Ok(false);
                }
                self.tick(id, effect, &mut has_begun)?;
            }
        }
        Ok(true)
    }

    /// `has_begun` is whether the scene of the round's end has begun, which takes some damage.
    fn tick(&mut self, id: UnitId, effect: Effect, has_begun: &mut bool) -> Result<(), Illegal> {
        if let Some(dice) = &effect.damage
            && !self.game.get(id)?.is_out()
        {
            if !std::mem::replace(has_begun, true) {
                let round = self.game.round();
                self.begin(|| Scene::RoundEnds(round));
            }
            let dice = Expr::parse_stored(dice).map_err(Refusal::from)?;
            let throw = self.amount(Some(id), Role::EFFECT, &dice)?;
            self.wound(id, throw.total.value)?;
            self.emit(|| Damage::new(id, Cause::Effect(effect.name.clone()), throw));
        }
        let unit = self.game.get_mut(id)?;
        let index = unit.round.ticked;
        match effect.rounds {
            Some(..=1) => return self.replace_effect(id, &effect.name, None),
            Some(rounds) => {
                unit.change_sheet(|sheet| sheet.effects[index].rounds = Some(rounds - 1))
            }
            None => {}
        }
        unit.round.ticked += 1;
        Ok(())
    }
}

impl Unit {
    pub(crate) fn has_room_for_effect(&self) -> bool {
        self.sheet.effects.len() < MAX_INFLICTED
    }

    fn next_to_tick(&self) -> Option<Effect> {
        self.sheet.effects.get(self.round.ticked).cloned()
    }
}
