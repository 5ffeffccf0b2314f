//! How good an attack would be.

use super::Minds;
use crate::UnitId;
use crate::model::action::{Action, Verb};
use crate::model::phrase::Illegal;
use crate::model::rulebook::Refill;
use crate::model::schema::Mind;
use crate::model::unit::{RoundState, Unit};
use crate::odds::{AttackOdds, Trial};
use crate::resolve::Resolver;
use crate::resolve::game::Game;

impl Minds<'_, '_> {
    /// The best of some attacks, as they would go in the game that `duel` makes.
    pub(super) fn best_attack(
        &mut self,
        duel: impl FnOnce(&Game) -> Game,
        id: UnitId,
        at: UnitId,
        attacks: Vec<Action>,
    ) -> Result<Option<Action>, Illegal> {
        if !self.may_study(id, at) {
            return Ok(attacks.into_iter().next());
        }
        let duel = duel(self.play.game);
        let is_smart = duel.get(id)?.mind() == Mind::Smart;
        let points = duel.system.rules.staying_power(duel.get(at)?);
        Ok(first_best(attacks, |action| {
            let odds = self.weigh(&duel, id, action);
            if is_smart { odds.mean() } else { -odds.turns_to_deal(points) }
        }))
    }

    /// Whether a mind may go by a foe's stats. A player's may not where they are kept from the
    /// player, since its choices would give them away.
    pub(super) fn may_study(&self, id: UnitId, foe: UnitId) -> bool {
        let game = &*self.play.game;
        let (Ok(unit), Ok(foe)) = (game.get(id), game.get(foe)) else { return false };
        !foe.is_secret() || foe.is_known_to(&unit.player_view())
    }

    /// An attack's odds. A volley is weighed strike by strike, or its branches would multiply.
    pub(super) fn weigh(&mut self, duel: &Game, id: UnitId, action: &Action) -> AttackOdds {
        let Verb::Attack(strikes) = &action.verb else { return AttackOdds::default() };
        if self.play.budget.thought() == 0 {
            return AttackOdds::default();
        }
        let each = strikes.iter().filter_map(|strike| {
            let part = Action { verb: Verb::Attack(vec![strike.clone()]), ..action.clone() };
            let trial = Trial::new(duel.clone(), id, &part, self.play.settings).ok()?;
            trial.enumerate(&mut self.play.budget).ok()?
        });
        let each: Vec<AttackOdds> = each.collect();
        let together = each.into_iter().reduce(|all, next| all.and(next, &mut self.play.budget));
        together.unwrap_or_default()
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

impl Game {
    /// Two units alone, on a fresh turn and unplaced.
    pub(super) fn fresh_duel(&self, first: UnitId, second: UnitId) -> Self {
        let mut duel = self.duel(first, second);
        duel.units.iter_mut().for_each(Unit::refresh);
        duel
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
