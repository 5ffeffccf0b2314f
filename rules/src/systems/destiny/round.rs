//! A round in play: the declared abilities wait, and each is spent when its moment comes.

use volley_dice::Expr;

use super::abilities::{self, Ability, COSTS, Lasting, Moment, Type};
use super::stats::HEALTH;
use crate::UnitId;
use crate::dice::{Faces, Role};
use crate::model::action::{Action, Verb};
use crate::model::event::Event;
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::Throw;
use crate::model::unit::Unit;
use crate::resolve::Resolver;

pub(super) struct Round<'r, 'p> {
    pub(super) play: &'r mut Resolver<'p>,
    pub(super) pending: Vec<Pending>,
    /// The modifiers that could still be played on this round's dice, where anyone sees those.
    pub(super) in_hand: Vec<Pending>,
}

/// An ability whose moment has not come.
pub(super) struct Pending {
    pub(super) ability: Ability,
    /// The hero whom it helps. `None` is whichever first has its moment.
    pub(super) helps: Option<UnitId>,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Declared,
    /// It was spent in an earlier round, and lasts.
    Earlier,
    /// Its hero plays it on dice that are already rolled.
    Reaction,
}

impl Pending {
    pub(super) fn declared(hero: &Unit, action: &Action) -> impl Iterator<Item = Self> {
        action.using.iter().filter_map(|usage| {
            let ability = abilities::find(hero, &usage.id)?;
            // Only a loss can befall a supporter, so any other modifier is for an attacker.
            let is_own = action.verb != Verb::Support || ability.moment == Moment::Loss;
            let helps = usage.on.or(is_own.then_some(hero.id));
            Some(Self { ability, helps, origin: Origin::Declared })
        })
    }

    pub(super) fn is_for(&self, hero: UnitId, moment: Moment) -> bool {
        self.ability.moment == moment && self.helps.is_none_or(|helped| helped == hero)
    }
}

impl From<Lasting> for Pending {
    fn from(Lasting { ability, helps, .. }: Lasting) -> Self {
        Self { ability, helps: Some(helps), origin: Origin::Earlier }
    }
}

impl Round<'_, '_> {
    /// Spends the first ability that is waiting for this moment of `hero`'s and passes `test`.
    pub(super) fn take_one(
        &mut self,
        hero: UnitId,
        moment: Moment,
        test: impl Fn(&Ability) -> bool,
    ) -> Result<Option<Ability>, Illegal> {
        let is_payable = |it: &Pending| {
            let owner = self.play.game.get(it.ability.owner);
            it.origin == Origin::Earlier
                || owner.is_ok_and(|owner| it.ability.is_affordable(owner.health().0))
        };
        let is_due = |it: &Pending| it.is_for(hero, moment) && test(&it.ability) && is_payable(it);
        let Some(index) = self.pending.iter().position(is_due) else { return Ok(None) };
        let Pending { ability, origin, .. } = self.pending.remove(index);
        if origin == Origin::Earlier {
            return Ok(Some(ability));
        }
        if origin == Origin::Reaction
            && let Some(reactions) = self.play.dice.reactions()
        {
            reactions.take(ability.owner, ability.id());
        }
        ability.spend(self.play.game, hero)?;
        if ability.is(Type::Combat) {
            let is_rival = |it: &Pending| {
                it.origin != Origin::Earlier
                    && it.ability.owner == ability.owner
                    && it.ability.is(Type::Combat)
            };
            self.pending.retain(|it| !is_rival(it));
        }
        self.pay(&ability)?;
        Ok(Some(ability))
    }

    /// Spends every ability that is waiting for this moment of `hero`'s and passes `test`.
    pub(super) fn take(
        &mut self,
        hero: UnitId,
        moment: Moment,
        test: impl Fn(&Ability) -> bool,
    ) -> Result<Vec<Ability>, Illegal> {
        std::iter::from_fn(|| self.take_one(hero, moment, &test).transpose()).collect()
    }

    /// Takes the health that an ability costs.
    pub(super) fn pay(&mut self, ability: &Ability) -> Result<(), Illegal> {
        if ability.has(COSTS) {
            let Term { name: what, amount } = ability.term(COSTS);
            self.play.drain(ability.owner, HEALTH, amount.value)?;
            let cost = Term::new(self.play.game.get(ability.owner)?.stat_name(HEALTH), amount);
            self.play.emit(|| Event::Paid { what, cost });
        }
        Ok(())
    }

    /// Rolls some d6, which are as secret as their number is.
    pub(super) fn roll(&mut self, role: Role, count: Number) -> Result<Throw, Illegal> {
        match u32::try_from(count.value) {
            Ok(dice @ 1..) => self.play.throw(count.sources, role, &Expr::dice(dice, 6)),
            _ => Ok(Throw { faces: Faces::NoneLeft, ..Throw::of(count.map(|_| 0)) }),
        }
    }
}
