//! Putting effects on units, taking them off, and what they do as a round ends.

use volley_dice::Expr;

use super::{Alteration, Change, Play};
use crate::refusal::refuse;
use crate::{Effect, Line, Names, Refusal, Role, Unit, UnitId, fold};

const MAX_EFFECTS: usize = 20;

impl Play<'_> {
    /// Puts an effect on a unit. One of the same name is renewed.
    pub fn add_effect(&mut self, unit: UnitId, effect: Effect) -> Result<(), Refusal> {
        self.heading_of(unit, |name| format!("An effect on {name}"))?;
        // Only typed effects are limited: an attack must not be refused for the one that it brings.
        let target = self.game.unit(unit)?;
        let others = target.effects.iter().filter(|old| fold(&old.name) != fold(&effect.name));
        if others.count() >= MAX_EFFECTS {
            refuse!("{} already has {MAX_EFFECTS} effects, which is the most.", target.name);
        }
        self.afflict(unit, effect)?;
        self.settle()
    }

    /// Takes the effect that `typed` names off a unit.
    pub fn remove_effect(&mut self, unit: UnitId, typed: &str) -> Result<(), Refusal> {
        let name = self.game.unit(unit)?.effect_names().pick(typed)?;
        self.heading_of(unit, |unit| format!("An effect leaves {unit}"))?;
        self.replace_effect(unit, &name, None)?;
        self.settle()
    }

    /// Puts an effect on a unit in the course of an action.
    pub(crate) fn afflict(&mut self, unit: UnitId, effect: Effect) -> Result<(), Refusal> {
        self.replace_effect(unit, &effect.name.clone(), Some(effect))
    }

    pub(crate) fn replace_effect(
        &mut self,
        id: UnitId,
        name: &str,
        effect: Option<Effect>,
    ) -> Result<(), Refusal> {
        let unit = self.game.unit_mut(id)?;
        let index = unit.effects.iter().position(|old| fold(&old.name) == fold(name));
        let before = index.map(|index| unit.effects.remove(index));
        let state = match (&effect, &before) {
            (Some(effect), _) => {
                Line::from(format!(": {name}")).then(unit.veil(effect.details(), ""))
            }
            (None, Some(_)) => Line::from(format!(": {name} ends")),
            (None, None) => return Ok(()),
        };
        let line = unit.if_seen(Line::new().strong(&unit.name).then(state));
        unit.effects.extend(effect);
        self.say(line);
        let name = name.to_owned();
        self.report.changes.push(Change(Alteration::Effect { unit: id, name, before }));
        Ok(())
    }

    /// Deals each effect's damage, in turn order, and counts its rounds down.
    pub(crate) fn tick_effects(&mut self) -> Result<(), Refusal> {
        let affected = self.game.units().into_iter().filter(|unit| !unit.reserve);
        let effects: Vec<(UnitId, Effect)> = affected
            .flat_map(|unit| unit.effects.iter().map(|effect| (unit.id, effect.clone())))
            .collect();
        let mut opened = false;
        for (id, effect) in effects {
            if let Some(dice) = &effect.damage
                && !self.game.unit(id)?.is_out()
            {
                if !std::mem::replace(&mut opened, true) {
                    self.heading(format!("End of round {}", self.game.round()));
                }
                let role = Role::EFFECT.of(self.game.unit(id)?);
                let (damage, shown) = self.amount(role, &Expr::parse(dice)?)?;
                self.wound(id, damage)?;
                let unit = self.game.unit(id)?;
                let dealt = Line::from(" · ").then(shown).strong(format!("{damage} damage"));
                let line = Line::new().strong(&unit.name).text(format!(": {}", effect.name));
                self.say(line.then(unit.veil(dealt, "")));
            }
            if effect.rounds.is_some_and(|rounds| rounds <= 1) {
                self.replace_effect(id, &effect.name, None)?;
            }
        }
        for unit in self.game.units.iter_mut().filter(|unit| !unit.reserve) {
            let timers = unit.effects.iter_mut().filter_map(|effect| effect.rounds.as_mut());
            timers.for_each(|rounds| *rounds -= 1);
        }
        Ok(())
    }
}

impl Unit {
    /// The names of its effects.
    pub fn effect_names(&self) -> Names<String> {
        let mut names = Names::new("effect");
        for Effect { name, .. } in &self.effects {
            names.add(name.clone(), name, name);
        }
        names
    }
}
