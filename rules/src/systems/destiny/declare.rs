//! A hero's part in the round. Items and healing act at once, and all else waits for the round.

use std::sync::Arc;

use super::abilities::{self, Ability, HEALS, Moment};
use super::stats::HEALTH;
use super::{limits, passives};
use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::action::{Action, Usage};
use crate::model::event::{Act, Event, Verdict};
use crate::model::phrase::{Blank, Illegal, phrase};
use crate::model::roll::Healing;
use crate::model::tally::ThisRound;
use crate::model::unit::Unit;
use crate::resolve::{Resolver, items};

/// A hero attacks or supports.
pub(super) fn declare(
    play: &mut Resolver<'_>,
    hero: UnitId,
    action: &Action,
) -> Result<(), Illegal> {
    passives::open(play)?;
    if play.is_decided() || play.game.get(hero)?.is_out() {
        return Ok(());
    }
    play.spend_action(hero)?;
    play.begin_act(hero, action.targets().pop().map_or(Act::Support, Act::Attack));
    let (mut held_back, mut names): (Vec<Usage>, Vec<Name>) = (Vec::new(), Vec::new());
    for usage in &action.using {
        let Some(ability) = abilities::find(play.game.get(hero)?, &usage.id) else {
            count_item(play, hero)?;
            items::consume(play, hero, usage)?;
            continue;
        };
        match ability.moment {
            Moment::Always => {}
            Moment::Declaration | Moment::RoundEnd => {
                if !play_at_once(play, &ability, usage.on.unwrap_or(hero))? {
                    let kept = || phrase!("{} is not needed, and is kept.", ability.name());
                    play.emit(|| Event::aside(hero, kept()));
                }
            }
            _ => {
                held_back.push(usage.clone());
                names.push(ability.name().clone());
            }
        }
    }

    let waiting = limits::others(play.game, hero).filter(|other| !other.is_done());
    let waiting: Vec<UnitId> = waiting.map(Unit::id).collect();
    if !waiting.is_empty() {
        names.extend(action.lead.then_some(Name::new_static("lead")));
        let waiting = Blank::Units(waiting);
        play.emit(|| {
            Event::remark(match names.is_empty() {
                true => phrase!("Declared. The round waits for {}.", waiting),
                false => {
                    phrase!("Declared: {}. The round waits for {}.", Blank::Words(names), waiting)
                }
            })
        });
    }
    let declared = Action { using: held_back, ..action.clone() };
    play.game.get_mut(hero)?.round.declared = Some(Arc::new(declared));
    Ok(())
}

/// A hero uses an item or a healing ability, which leaves the turn open.
pub(super) fn use_alone(
    play: &mut Resolver<'_>,
    hero: UnitId,
    usage: &Usage,
) -> Result<(), Illegal> {
    let Some(ability) = abilities::find(play.game.get(hero)?, &usage.id) else {
        count_item(play, hero)?;
        return items::use_alone(play, hero, usage);
    };
    play.begin_act(hero, Act::UseAbility);
    play.verdict(Verdict::Success);
    let on = usage.on.unwrap_or(hero);
    heal(play, &ability, on)?;
    ability.spend(play.game, on)
}

/// Spends an ability that waits for no dice. False if it is healing that `on` does not need.
pub(super) fn play_at_once(
    play: &mut Resolver<'_>,
    ability: &Ability,
    on: UnitId,
) -> Result<bool, Illegal> {
    let (left, max) = play.game.get(on)?.health();
    if ability.moment == Moment::Declaration && left == max {
        return Ok(false);
    }
    heal(play, ability, on)?;
    ability.spend(play.game, on).map(|()| true)
}

fn count_item(play: &mut Resolver<'_>, hero: UnitId) -> Result<(), Illegal> {
    if play.game.is_running() {
        play.game.get_mut(hero)?.round.tally.mark(ThisRound::UsedItem);
    }
    Ok(())
}

pub(super) fn heal(play: &mut Resolver<'_>, ability: &Ability, on: UnitId) -> Result<(), Illegal> {
    let by = ability.owner;
    if let Some(dice) = ability.thing.props.dice(HEALS) {
        let throw = play.amount(Some(by), Role::HEALING.by(by), dice)?;
        play.restore(on, HEALTH, throw.total.value)?;
        let amount = Some((throw, play.game.get(on)?.stat_name(HEALTH).clone()));
        play.emit(|| Healing { on, cause: Some(ability.name().clone()), amount, charges: None });
    }
    Ok(())
}
