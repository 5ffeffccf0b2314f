//! After a fight: the heroes recover, the book's entry is noted, and rewards are looted.

use super::stats::{DEFEAT, ENTRY, HEALTH, RESTORE};
use crate::UnitId;
use crate::ids::Name;
use crate::model::event::{Act, Event, Verdict};
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::tally::Lasting;
use crate::model::unit::{Side, Unit};
use crate::resolve::Resolver;
use crate::resolve::game::Game;

/// A reward that a hero can take.
pub(super) struct Loot {
    from: UnitId,
    name: Name,
    /// The hero, with the reward.
    hero: Unit,
}

pub(super) fn conclude(play: &mut Resolver<'_>, winner: Option<Side>) -> Result<(), Illegal> {
    let Some(options) = play.game.fight.as_ref().map(|fight| fight.options.clone()) else {
        return Ok(());
    };
    if winner == Some(Side::Enemies) {
        let entry = options.optional(DEFEAT).or(options.optional(ENTRY));
        play.emit(|| Event::Defeated { entry, turn_to: options.has(DEFEAT) });
    }
    promise_rewards(play, winner == Some(Side::Players))?;
    if !options.flag(RESTORE) {
        play.emit(|| {
            Event::remark(phrase!("The book says that no one recovers after this fight."))
        });
        return Ok(());
    }
    for hero in play.game.ids(|unit| unit.side == Side::Players) {
        let effects = play.game.get(hero)?.sheet.effects.clone();
        for effect in effects.iter().filter(|it| it.has_rules() && !it.lasting) {
            play.replace_effect(hero, &effect.name, None)?;
        }
        play.refill(hero, HEALTH)?;
    }
    Ok(())
}

/// The beaten foes from which a hero may still take a reward.
pub(super) fn debtors(game: &Game, hero: UnitId) -> impl Iterator<Item = &Unit> {
    // A foe that fled, or that a GM ruled beaten, is no longer out once the fight is over.
    let is_beaten = |foe: &&Unit| (foe.is_out() || !game.has_fight()) && !foe.reserve;
    let beaten = game.units.iter().filter(is_beaten);
    beaten.filter(move |foe| foe.lasting.has(&Lasting::Owes(hero)))
}

/// What looting would come to. A rune goes straight onto the gear that `on` names.
pub(super) fn plan_loot(
    game: &Game,
    hero: &Unit,
    reward: &str,
    on: Option<&str>,
) -> Result<Loot, Illegal> {
    if debtors(game, hero.id).next().is_none() {
        illegal!(
            "{} has nothing to loot: a hero takes one reward, the first time they beat a monster that has any.",
            hero
        );
    }
    let mut offers =
        debtors(game, hero.id).flat_map(|foe| foe.sheet.rewards.iter().map(|it| (foe.id, it)));
    let Some((from, held)) = offers.find(|(_, held)| held.thing.id == reward) else {
        return Err(game.reward_names(hero).unknown(reward).into());
    };
    let (had, mut hero) = (hero.sheet.thing_count(), hero.clone());
    hero.receive(held.clone(), on)?;
    game.system.validate(&hero, had)?;
    Ok(Loot { from, name: held.thing.name.clone(), hero })
}

pub(super) fn loot(
    play: &mut Resolver<'_>,
    id: UnitId,
    reward: &str,
    on: Option<&str>,
) -> Result<(), Illegal> {
    let Loot { from, name, hero } = plan_loot(play.game, play.game.get(id)?, reward, on)?;
    play.replace(hero, Act::Loot(name))?;
    play.game.get_mut(from)?.lasting.set(Lasting::Owes(id), 0);
    play.verdict(Verdict::Success);
    Ok(())
}

/// Notes which heroes, fallen or not, have just beaten each monster for the first time.
///
/// No one has beaten a monster that never left its reserve.
fn promise_rewards(play: &mut Resolver<'_>, has_won: bool) -> Result<(), Illegal> {
    let on_field = |side: Side, unit: &Unit| unit.side == side && !unit.reserve;
    let party = play.game.ids(|unit| on_field(Side::Players, unit));
    for monster in play.game.ids(|it| on_field(Side::Enemies, it) && !it.sheet.rewards.is_empty()) {
        let beaten = Lasting::Beat(play.game.get(monster)?.template.clone());
        let mut heroes: Vec<UnitId> = Vec::new();
        for &id in &party {
            let hero = play.game.get_mut(id)?;
            let is_first = has_won && !hero.lasting.has(&beaten);
            if is_first {
                hero.lasting.mark(beaten.clone());
                heroes.push(id);
            }
            play.game.get_mut(monster)?.lasting.set(Lasting::Owes(id), is_first.into());
        }
        if !heroes.is_empty() {
            let rewards = play.game.get(monster)?.sheet.rewards.iter();
            let rewards = rewards.map(|held| held.thing.id.clone()).collect();
            play.emit(|| Event::Rewarded { heroes, monster, rewards });
        }
    }
    Ok(())
}
