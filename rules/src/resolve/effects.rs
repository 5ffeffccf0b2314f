//! Putting effects on units, taking them off, and what they do as a round ends.

use volley_dice::Expr;

use super::Resolver;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::effect::Effect;
use crate::model::event::{Act, Change, Event, Reversible, Scene};
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::{Cause, Damage};
use crate::model::unit::Unit;
use crate::names::is_same;
use crate::{Refusal, UnitId};

const MAX_EFFECTS: usize = 20;

impl Resolver<'_> {
    /// A GM puts an effect on a unit. One of the same name is renewed.
    pub(crate) fn add_effect(&mut self, unit: UnitId, effect: Effect) -> Result<(), Illegal> {
        // Only typed effects are limited: an attack must not be refused for the one that it brings.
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

    /// Puts an effect on a unit in the course of an action.
    pub(crate) fn afflict(&mut self, unit: UnitId, effect: Effect) -> Result<(), Illegal> {
        self.replace_effect(unit, &effect.name.clone(), Some(effect))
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

    /// Deals each effect's damage, in turn order, and counts its rounds down.
    pub(super) fn tick_effects(&mut self) -> Result<(), Illegal> {
        let is_affected = |unit: &Unit| !unit.reserve && !unit.sheet.effects.is_empty();
        let effects: Vec<(UnitId, Effect)> = (self.game.in_turn_order(is_affected).into_iter())
            .flat_map(|unit| unit.sheet.effects.iter().map(|effect| (unit.id, effect.clone())))
            .collect();
        let (round, mut has_begun) = (self.game.round(), false);
        for (id, effect) in effects {
            if let Some(dice) = &effect.damage
                && !self.game.get(id)?.is_out()
            {
                if !std::mem::replace(&mut has_begun, true) {
                    self.begin(|| Scene::RoundEnds(round));
                }
                let dice = Expr::parse(dice).map_err(Refusal::from)?;
                let throw = self.amount(Some(id), Role::EFFECT, &dice)?;
                self.wound(id, throw.total.value)?;
                self.emit(|| Damage::new(id, Cause::Effect(effect.name.clone()), throw));
            }
            if effect.rounds.is_some_and(|rounds| rounds <= 1) {
                self.replace_effect(id, &effect.name, None)?;
            }
        }
        for unit in self.game.units.iter_mut().filter(|unit| is_affected(unit)) {
            unit.change_sheet(|sheet| {
                let timers = sheet.effects.iter_mut().filter_map(|effect| effect.rounds.as_mut());
                timers.for_each(|rounds| *rounds -= 1);
            });
        }
        Ok(())
    }
}
