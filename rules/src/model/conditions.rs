//! What a unit's effects come to, and keeping its place among them as they come and go.

use super::effect::Effect;
use super::number::Term;
use super::phrase::{Blank, Illegal, illegal};
use super::unit::{Phase, TurnState, Unit};
use crate::names::is_same;

impl Unit {
    /// The effect by which it loses its turns.
    pub(crate) fn skipping(&self) -> Option<&Effect> {
        self.sheet.effects.iter().find(|effect| effect.skip)
    }

    /// The effect that stops it from playing itself.
    pub(crate) fn disabling(&self) -> Option<&Effect> {
        self.sheet.effects.iter().find(|effect| effect.skip || effect.is_disabling())
    }

    /// A typed modifier to its attack or check, and then what each of its effects adds.
    pub(crate) fn modifiers(&self, typed: i64) -> impl Iterator<Item = Term> {
        let effects = self.sheet.effects.iter().filter(|effect| effect.rolls != 0);
        let effects = effects.map(|effect| Term::new(&effect.name, self.own(effect.rolls)));
        std::iter::once(Term::modifier(typed)).chain(effects)
    }

    /// The damage that its effects will take in place of its health.
    pub(crate) fn temporary_health(&self) -> i64 {
        self.sheet.effects.iter().filter_map(|effect| effect.temp).sum()
    }

    /// The effect that keeps it from using the weapon or ability with this id.
    pub(crate) fn blocking(&self, id: &str) -> Option<&Effect> {
        self.sheet.effects.iter().find(|effect| effect.blocks.iter().any(|it| it == id))
    }

    pub(crate) fn require_unblocked(&self, id: &str) -> Result<(), Illegal> {
        match self.blocking(id) {
            Some(effect) => {
                illegal!("{} cannot use {}: {}.", self, Blank::Word(id.into()), &effect.name)
            }
            None => Ok(()),
        }
    }

    pub(crate) fn effect_index(&self, name: &str) -> Option<usize> {
        let effects = || self.sheet.effects.iter();
        let exact = effects().position(|effect| effect.name == name);
        // A system file's conditions always have their own spelling.
        exact.or_else(|| effects().position(|it| it.condition.is_none() && is_same(&it.name, name)))
    }

    /// Takes off the effect at `index`, and puts `new` last. Gives what was taken off.
    pub(crate) fn swap_effect(
        &mut self,
        index: Option<usize>,
        new: Option<Effect>,
    ) -> Option<Effect> {
        let round = &mut self.round;
        if let Some(new) =
            new.as_ref().filter(|it| it.turns.is_some() && round.phase == Phase::Started)
            && !round.renewed.contains(&new.name)
        {
            round.renewed.push(new.name.clone());
        }
        // A system file's condition that is renewed keeps its place in the order gained.
        if let (Some(index), Some(new)) = (index, new.as_ref().filter(|it| it.condition.is_some()))
        {
            return self.change_effects(|effects| {
                Some(std::mem::replace(&mut effects[index], new.clone()))
            });
        }
        if let Some(index) = index {
            round.fresh -= usize::from(index + round.fresh >= self.sheet.effects.len());
            round.ticked -= usize::from(index < round.ticked);
            round.turn_ticked -= usize::from(index < round.turn_ticked);
        }
        if let Some(new) = &new {
            let is_late = new.turns.is_some() && round.turn != TurnState::Waiting;
            round.fresh += usize::from(is_late || round.fresh > 0);
        }
        let swap = |effects: &mut Vec<Effect>| {
            let old = index.map(|index| effects.remove(index));
            effects.extend(new);
            old
        };
        self.keeping_levels(|_, _| false, |unit| unit.change_effects(swap))
    }

    /// The place of the next effect that has yet to count this round's turn.
    pub(crate) fn next_to_count_turn(&self) -> Option<usize> {
        let effects = &self.sheet.effects;
        (self.round.turn_ticked..effects.len().saturating_sub(self.round.fresh))
            .find(|index| effects[*index].turns.is_some())
    }
}
