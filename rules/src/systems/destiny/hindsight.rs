//! Modifiers after the dice: those that a hero has chosen to play, and those worth offering.

use super::abilities::{self, Ability, Moment, Type};
use super::declare;
use super::round::{Origin, Pending, Round};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::Verb;
use crate::model::phrase::Illegal;
use crate::model::unit::{Side, Unit};

/// The id and name of each of a hero's modifiers.
pub(super) fn modifiers(hero: &Unit) -> Vec<(Name, Name)> {
    let all =
        abilities::each(hero).filter(|it| it.is(Type::Modifier) && hero.side == Side::Players);
    all.map(|it| (it.id().clone(), it.name().clone())).collect()
}

impl Round<'_, '_> {
    /// Sorts the heroes' unspent modifiers: the chosen join the round, and the rest stay in hand.
    pub(super) fn open_hands(&mut self, heroes: &[UnitId]) -> Result<(), Illegal> {
        let Some(reactions) = self.play.dice.reactions() else { return Ok(()) };
        let (game, mut at_once) = (&*self.play.game, Vec::new());
        for hero in heroes.iter().filter_map(|id| game.get(*id).ok()) {
            let declared = hero.round.declared.as_deref();
            let supports = declared.is_some_and(|it| it.verb == Verb::Support);
            let is_ready = |it: &Ability| {
                let mut using = declared.into_iter().flat_map(|action| &action.using);
                it.is(Type::Modifier)
                    && !it.is_spent(hero)
                    && !it.is_too_late(game)
                    && using.all(|usage| usage.id != *it.id())
            };
            for ability in abilities::each(hero).filter(is_ready) {
                let chosen = reactions.find_chosen(hero.id, ability.id());
                let is_at_once = matches!(ability.moment, Moment::Declaration | Moment::RoundEnd);
                let on = chosen.and_then(|it| it.on);
                let may_help =
                    |on: &UnitId| heroes.contains(on) && (*on == hero.id || supports || is_at_once);
                let helps = on.or((!supports || is_at_once).then_some(hero.id));
                let pending = Pending { ability, helps, origin: Origin::Reaction };
                match chosen {
                    None => self.in_hand.push(pending),
                    Some(_) if !on.iter().all(may_help) => {}
                    Some(_) if is_at_once => at_once.push(pending),
                    Some(_) => self.pending.push(pending),
                }
            }
        }
        for Pending { ability, helps, .. } in at_once {
            if declare::play_at_once(self.play, &ability, helps.unwrap_or(ability.owner))?
                && let Some(reactions) = self.play.dice.reactions()
            {
                reactions.take(ability.owner, ability.id());
            }
        }
        Ok(())
    }

    /// Offers each modifier in hand that, at this moment of `hero`'s, `could` have mattered.
    ///
    /// Everyone sees the offer, so `could` must not turn on a hidden unit's numbers.
    pub(super) fn offer(&mut self, hero: UnitId, moment: Moment, could: impl Fn(&Ability) -> bool) {
        for Pending { ability, .. } in self.in_hand.iter().filter(|it| it.is_for(hero, moment)) {
            let owner = self.play.game.get(ability.owner);
            let is_payable = owner.is_ok_and(|it| ability.is_affordable(it.health().0.max(1)));
            if let Some(reactions) =
                self.play.dice.reactions().filter(|_| is_payable && could(ability))
            {
                reactions.miss(ability.owner, ability.id(), ability.name());
            }
        }
    }

    /// Offers healing to those who fell, of the heroes that came `hurt` to the round. For anyone
    /// else it would do as much in the next.
    pub(super) fn offer_healing(&mut self, hurt: &[UnitId]) {
        for &hero in hurt {
            if self.play.game.get(hero).is_ok_and(Unit::is_out) {
                self.offer(hero, Moment::Declaration, |_| true);
            }
        }
    }
}
