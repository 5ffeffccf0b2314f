//! How good an attack would be.

use super::Minds;
use super::situation::Situation;
use crate::UnitId;
use crate::budget::Budget;
use crate::model::action::{Action, Verb};
use crate::model::phrase::Illegal;
use crate::model::rulebook::Refill;
use crate::model::schema::Mind;
use crate::model::unit::{RoundState, Unit};
use crate::odds::{AttackOdds, Trial};
use crate::position::within;
use crate::resolve::Resolver;
use crate::resolve::game::{Game, Settings};

/// What makes one attack better than another.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Measure {
    /// Its damage on average.
    Damage,
    /// The turns that it takes to fell its target, below zero so that more is better.
    Swiftness,
}

/// What an attack would be worth.
pub(super) struct Question<'a> {
    pub(super) by: UnitId,
    pub(super) at: UnitId,
    pub(super) action: &'a Action,
    pub(super) measure: Measure,
    /// Whether it is for a fresh turn at any range, and not for this one.
    pub(super) is_fresh: bool,
}

impl Question<'_> {
    /// In a game of its two units. A volley is weighed strike by strike, or its branches would multiply.
    pub(super) fn answer(&self, duel: &Game, settings: &Settings, budget: &mut Budget) -> f64 {
        let Verb::Attack(strikes) = &self.action.verb else {
            return self.worth_of(&AttackOdds::default(), duel);
        };
        let each = strikes.iter().filter_map(|strike| {
            let part = Action { verb: Verb::Attack(vec![strike.clone()]), ..self.action.clone() };
            Trial::new(duel.clone(), self.by, &part, settings).ok()?.enumerate(budget).ok()?
        });
        let each: Vec<AttackOdds> = each.collect();
        let together = each.into_iter().reduce(|all, next| all.and(next, budget));
        self.worth_of(&together.unwrap_or_default(), duel)
    }

    fn worth_of(&self, odds: &AttackOdds, game: &Game) -> f64 {
        match self.measure {
            Measure::Damage => odds.mean(),
            Measure::Swiftness => -odds.turns_to_deal(
                game.get(self.at).map_or(0, |it| game.system.rules.staying_power(it)),
            ),
        }
    }
}

impl Minds<'_, '_> {
    /// The best of some attacks: on a turn that `is_fresh`, or else on this one.
    pub(super) fn best_attack(
        &mut self,
        is_fresh: bool,
        by: UnitId,
        at: UnitId,
        attacks: Vec<Action>,
    ) -> Result<Option<Action>, Illegal> {
        if !self.may_study(by, at) {
            return Ok(attacks.into_iter().next());
        }
        let is_smart = self.play.game.get(by)?.mind() == Mind::Smart;
        let measure = if is_smart { Measure::Damage } else { Measure::Swiftness };
        Ok(first_best(attacks, |action| {
            self.weigh(&Question { by, at, action, measure, is_fresh })
        }))
    }

    /// Whether a mind may go by a foe's stats. A player's may not where they are kept from the
    /// player, since its choices would give them away.
    pub(super) fn may_study(&self, id: UnitId, foe: UnitId) -> bool {
        let game = &*self.play.game;
        let (Ok(unit), Ok(foe)) = (game.get(id), game.get(foe)) else { return false };
        !foe.is_secret() || foe.is_known_to(&unit.player_view())
    }

    /// What an attack is worth. With no thought left, it is worth as much as one that does nothing.
    pub(super) fn weigh(&mut self, question: &Question<'_>) -> f64 {
        let Resolver { game, settings, budget, .. } = &mut *self.play;
        let worth = match self.memory.as_deref_mut() {
            _ if budget.thought() == 0 => None,
            Some(memory) => memory.worth((game, settings), question, budget),
            None => {
                let unit = game.get(question.by).ok();
                let bearings = unit.map(|it| game.system.rules.bearings(it, question.action));
                let duel =
                    bearings.and_then(|it| Some(Situation::of(game, question, &it)?.duel(game)));
                duel.map(|duel| question.answer(&duel, settings, budget))
            }
        };
        worth.unwrap_or_else(|| question.worth_of(&AttackOdds::default(), game))
    }

    /// Whether a unit could attack a foe on a fresh turn, if range were no matter.
    pub(super) fn could_hurt(&mut self, id: UnitId, at: UnitId) -> bool {
        let Resolver { game, budget, .. } = &mut self.play;
        let (Ok(unit), Ok(target)) = (game.get(id), game.get(at)) else { return false };
        let is_within_reach = unit.distance(target).is_none_or(|gap| within(gap, game.reach()));
        // A simple mind that picks this foe would only look for the same attack again.
        let may_take = self.ready.is_none() && !unit.mind().compares_weapons() && !unit.is_done();
        if (is_within_reach || may_take)
            && let Some(attack) = game.first_legal_attack(unit, target, budget)
        {
            if may_take {
                self.ready = Some((at, attack));
            }
            return true;
        }
        let mut fresh = unit.clone();
        fresh.refresh();
        game.first_legal_attack(&fresh, target, budget).is_some()
    }

    /// The attacks that a unit could make on a fresh turn, if range were no matter.
    pub(super) fn attacks_at_any_range(&mut self, id: UnitId, at: UnitId) -> Vec<Action> {
        let Resolver { game, budget, .. } = &mut self.play;
        let (Ok(unit), Ok(target)) = (game.get(id), game.get(at)) else { return Vec::new() };
        let mut fresh = unit.clone();
        fresh.refresh();
        game.legal_attacks(&fresh, target, budget)
    }

    /// How far out of range an attack is, and how far its unit can move at once.
    pub(super) fn shortfall(&self, id: UnitId, at: UnitId, action: &Action) -> Option<(f64, f64)> {
        let game = &*self.play.game;
        let (unit, Verb::Attack(strikes)) = (game.get(id).ok()?, &action.verb) else { return None };
        let mut arms = game.system.rules.arms(unit);
        arms.retain(|arm| strikes.iter().any(|strike| strike.arm.as_ref() == Some(&arm.id)));
        let range = arms.iter().filter_map(|arm| arm.range).min_by(f64::total_cmp)?;
        let stride = game.system.rules.stride(unit).unwrap_or(0.0);
        Some((unit.distance(game.get(at).ok()?)? - range, stride))
    }
}

impl Unit {
    /// Forgets its round and its position, so that neither limits it.
    fn refresh(&mut self) {
        (self.position, self.round) = (None, RoundState::default());
        self.refill(|refill| refill <= Refill::Round);
    }
}

/// The item with the highest score, and of equals the first. A lone item is not scored.
pub(super) fn first_best<T>(items: Vec<T>, mut score: impl FnMut(&T) -> f64) -> Option<T> {
    if items.len() < 2 {
        return items.into_iter().next();
    }
    let scored = items.into_iter().map(|item| (score(&item), item));
    let best = scored.reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best });
    best.map(|(_, item)| item)
}
