//! As much of a fight as bears on what one attack is worth.

use std::hash::{Hash, Hasher};

use super::weighing::{Measure, Question};
use crate::UnitId;
use crate::hash::QuickHasher;
use crate::model::effect::{Condition, Effect};
use crate::model::field::Slot;
use crate::model::rulebook::Refill;
use crate::model::tally::Tally;
use crate::model::unit::{RoundState, Unit};
use crate::resolve::game::Game;
use crate::resolve::system::Bearings;

pub(super) struct Situation<'a> {
    pub(super) circumstances: Circumstances,
    /// The attacker, and its target.
    views: [View<'a>; 2],
}

/// What bears on an attack, beside its two units.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) struct Circumstances {
    measure: Measure,
    round: Option<u32>,
    distance: Option<u64>,
    has_acted: bool,
}

/// A unit, and which parts of it count.
#[derive(Clone, Copy)]
struct View<'a> {
    unit: &'a Unit,
    /// `None` is all of them.
    pools: Option<&'a [Slot]>,
    empty_pools: &'a [Slot],
    is_fresh: bool,
    counts_round: bool,
}

impl<'a> Situation<'a> {
    pub(super) fn of(
        game: &'a Game,
        question: &Question<'_>,
        bearings: &'a Bearings,
    ) -> Option<Self> {
        let Question { by, at, measure, is_fresh, .. } = *question;
        let (unit, target) = (game.get(by).ok()?, game.get(at).ok()?);
        let distance = unit.distance(target).filter(|_| bearings.distance && !is_fresh);
        let circumstances = Circumstances {
            measure,
            round: bearings.round.then(|| game.round()),
            distance: distance.map(|it| it.round() as u64),
            has_acted: unit.round.acted && !is_fresh,
        };
        let pools = (measure == Measure::Damage).then_some(&bearings.target_pools[..]);
        let empty_pools = &bearings.empty_pools;
        let views = [
            View {
                unit,
                pools: Some(&bearings.own_pools),
                empty_pools,
                is_fresh,
                counts_round: false,
            },
            View { unit: target, pools, empty_pools, is_fresh, counts_round: !is_fresh },
        ];
        Some(Self { circumstances, views })
    }

    /// A game of its two units, without all that does not count.
    pub(super) fn duel(&self, game: &Game) -> Game {
        let [by, at]: [UnitId; 2] = self.views.map(|view| view.unit.id);
        let (mut duel, round) = (game.duel(by, at), self.circumstances.round.unwrap_or(1));
        duel.fight.iter_mut().for_each(|fight| fight.round = round);
        for copy in &mut duel.units {
            let view = self.views[usize::from(copy.id == at)];
            for (pool, _) in view.unit.lost.iter().filter(|(pool, _)| !view.counts(*pool)) {
                copy.lost.set(pool, 0);
            }
            copy.position = copy.position.filter(|_| self.circumstances.distance.is_some());
            let tally =
                if view.counts_round { view.unit.round.tally.clone() } else { Tally::default() };
            let acted = self.circumstances.has_acted;
            copy.round = RoundState { tally, acted, number: round, ..RoundState::default() };
        }
        duel
    }

    /// Whether its units are as those of the [`Situation::duel`] of others of their kinds.
    pub(super) fn has_units_like(&self, copies: [&Unit; 2]) -> bool {
        self.views.iter().zip(copies).all(|(view, copy)| view.is(copy))
    }

    /// Whether it matters which units they are, and not only of what kind.
    pub(super) fn is_personal(&self) -> bool {
        self.views.iter().flat_map(|view| &view.unit.sheet.effects).any(|it| it.tie().is_some())
    }

    /// Adds enough of it to tell nearly all situations apart.
    pub(super) fn fingerprint(&self, mut hasher: QuickHasher) -> u64 {
        self.circumstances.hash(&mut hasher);
        for view @ View { unit, .. } in self.views {
            let round = view.counts_round.then(|| unit.round.tally.sum());
            (unit.fight.tally.sum(), round).hash(&mut hasher);
            view.lost().for_each(|(pool, lost)| (pool.0, lost).hash(&mut hasher));
            for effect in &unit.sheet.effects {
                (&effect.name, effect.temp, effect.tie()).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

impl View<'_> {
    fn counts(self, pool: Slot) -> bool {
        let is_refilled = || self.unit.schema().refill(pool).is_some_and(|it| it <= Refill::Round);
        // One that starts empty is not so once it has changed.
        let is_telling = |pool: &Slot| {
            let figure = self.unit.figure(*pool);
            figure.left(0) == 0 || self.unit.left(*pool).value == 0
        };
        let is_read = self.pools.is_none_or(|pools| pools.contains(&pool))
            || self.empty_pools.contains(&pool) && is_telling(&pool);
        is_read && !(self.is_fresh && is_refilled())
    }

    fn lost(self) -> impl Iterator<Item = (Slot, i64)> {
        self.unit.lost.iter().filter(move |(pool, _)| self.counts(*pool))
    }

    /// Of all on a sheet, a fight changes only the effects and what is used up.
    fn is(self, copy: &Unit) -> bool {
        let unit = self.unit;
        let (ours, theirs) = (&unit.sheet.effects, &copy.sheet.effects);
        let timeless = |it: &Effect| {
            let condition = it.condition.clone().map(|it| Condition { until: None, ..it });
            Effect { rounds: None, turns: None, condition, ..it.clone() }
        };
        self.lost().eq(copy.lost.iter())
            && (ours == theirs || ours.iter().map(timeless).eq(theirs.iter().map(timeless)))
            && unit.sheet.held.len() == copy.sheet.held.len()
            && unit.fight.tally == copy.fight.tally
            && match self.counts_round {
                true => unit.round.tally == copy.round.tally,
                false => copy.round.tally.is_empty(),
            }
    }
}
