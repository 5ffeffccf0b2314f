//! A hero's part in the round: checked in full as it is declared, and played when all have declared.

use super::HEALTH;
use super::abilities::{self, Ability, HEALS, Moment, Type};
use crate::play::items;
use crate::refusal::refuse;
use crate::thing::Category;
use crate::unit::Turn;
use crate::{
    Action, Game, Line, Play, Refusal, Role, Side, Strike, Tone, Unit, UnitId, Usage, Verb,
};

/// In a hero's tally for the round: whether an item has been used.
const ITEM_USED: &str = "item";

/// `/attack` or `/support`. Items and healing act at once, and all else waits for the round.
pub(super) fn declare(play: &mut Play<'_>, id: UnitId, action: &Action) -> Result<(), Refusal> {
    play.take_action(id)?;
    let hero = play.game.unit(id)?;
    play.heading(match &action.verb {
        Verb::Attack(strikes) => {
            format!("{} attacks {}", hero.name, foe(play.game, hero, strikes)?.name)
        }
        _ if others(play.game, id)
            .any(|other| attacks(other) || other.round.turn != Turn::Done) =>
        {
            format!("{} supports", hero.name)
        }
        _ => {
            let reason = "At least one hero must attack, and no other has or still can.";
            return Err(Refusal::new(reason).with_example("/attack"));
        }
    });

    let mut held_back: Vec<(Ability, Usage)> = Vec::new();
    for (index, usage) in action.using.iter().enumerate() {
        let Some(ability) = abilities::find(play.game.unit(id)?, &usage.id) else {
            use_item(play, id, usage)?;
            continue;
        };
        if action.using.iter().take(index).any(|earlier| earlier.id == usage.id) {
            refuse!("{} is named twice, and works once a fight.", ability.name());
        }
        let (left, max) = recipient(play.game, id, usage)?.health();
        match ability.moment {
            Moment::RoundEnd => {}
            Moment::Declaration if left == max => {
                ability.check(play.game, play.game.unit(id)?)?;
                play.say(
                    Line::new().faint(format!("{} is not needed, and is kept.", ability.name())),
                );
            }
            Moment::Declaration => heal(play, id, &ability, usage)?,
            _ => held_back.push((ability, usage.clone())),
        }
    }
    check_limits(play.game, play.game.unit(id)?, action, &held_back)?;

    let waiting = others(play.game, id).filter(|other| other.round.turn != Turn::Done);
    let waiting: Vec<&str> = waiting.map(Unit::name).collect();
    if !waiting.is_empty() {
        let names = held_back.iter().map(|(ability, _)| ability.name());
        let names: Vec<&str> = names.chain(action.lead.then_some("lead")).collect();
        let declared =
            if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
        play.say(format!("Declared{declared}. The round waits for {}.", waiting.join(", ")));
    }
    let using = held_back.into_iter().map(|(_, usage)| usage).collect();
    play.game.unit_mut(id)?.round.declared = Some(Action { using, ..action.clone() });
    Ok(())
}

/// `/use`: an item or a healing ability, which leaves the hero's turn open.
pub(super) fn use_alone(play: &mut Play<'_>, id: UnitId, usage: &Usage) -> Result<(), Refusal> {
    let Some(ability) = abilities::find(play.game.unit(id)?, &usage.id) else {
        play.heading_of(id, |name| format!("{name} uses an item"))?;
        play.tone(Tone::Success);
        return use_item(play, id, usage);
    };
    match ability.moment {
        Moment::Declaration if play.game.has_fight() => {
            play.heading_of(id, |name| format!("{name} uses an ability"))?;
            play.tone(Tone::Success);
            heal(play, id, &ability, usage)
        }
        Moment::Declaration => refuse!("{} works only in a fight.", ability.name()),
        Moment::RoundEnd => refuse!("{} is a passive: it works by itself.", ability.name()),
        _ => Err(Refusal::new(format!("{} is declared with an attack.", ability.name()))
            .with_example(format!("/attack using {}", ability.id()))),
    }
}

/// Refuses abilities that cannot be used now, together, or by this hero.
fn check_limits(
    game: &Game,
    hero: &Unit,
    action: &Action,
    declared: &[(Ability, Usage)],
) -> Result<(), Refusal> {
    let supports = action.verb == Verb::Support;
    for (index, (ability, usage)) in declared.iter().enumerate() {
        let name = ability.name();
        ability.check(game, hero)?;
        let is_modifier = ability.is(Type::Modifier);
        if usage.on.is_some_and(|on| on != hero.id) && !(supports && is_modifier) {
            refuse!(
                "{name} cannot go to another hero: only healing or a supporter's modifier can."
            );
        }
        if supports && !is_modifier && ability.moment != Moment::Loss {
            refuse!("A supporter rolls no speed and never strikes, so {name} is of no use.");
        }
        let mut rivals = declared.iter().take(index).map(|(earlier, _)| earlier);
        let rival = rivals.find(|it| !it.is(Type::Modifier) && it.moment == ability.moment);
        if let Some(rival) = rival.filter(|_| !is_modifier) {
            let limit = match ability.moment {
                Moment::Speed => "one speed ability",
                Moment::Win => "one combat ability for a win",
                _ => "one combat ability for a loss",
            };
            refuse!("A round allows {limit}: choose {} or {name}.", rival.name());
        }
    }
    Ok(())
}

fn use_item(play: &mut Play<'_>, id: UnitId, usage: &Usage) -> Result<(), Refusal> {
    recipient(play.game, id, usage)?;
    let running = play.game.is_running();
    let hero = play.game.unit_mut(id)?;
    if hero.thing(Category::Item, &usage.id).is_none() {
        refuse!("{} has no ability or item “{}”.", hero.name, usage.id);
    }
    if running {
        if hero.round.tally.get(ITEM_USED) > 0 {
            refuse!("A round allows one item, and {} has already used one.", hero.name);
        }
        hero.round.tally.set(ITEM_USED, 1);
    }
    items::consume(play, id, usage)
}

fn heal(play: &mut Play<'_>, id: UnitId, ability: &Ability, usage: &Usage) -> Result<(), Refusal> {
    ability.check(play.game, play.game.unit(id)?)?;
    let patient = recipient(play.game, id, usage)?.id;
    if let Some(dice) = ability.props().dice(&HEALS)? {
        let (healing, shown) = play.amount(Role::HEALING, &dice)?;
        play.restore(patient, &HEALTH, healing)?;
        let line = Line::new().strong(ability.name()).text(" · ").then(shown);
        play.say(line.strong(format!("{healing} health")));
    }
    ability.spend(play.game.unit_mut(id)?);
    Ok(())
}

/// The hero whom an ability or item is for.
fn recipient<'a>(game: &'a Game, user: UnitId, usage: &Usage) -> Result<&'a Unit, Refusal> {
    let recipient = game.on_field(usage.on.unwrap_or(user))?;
    if recipient.side != Side::Players {
        refuse!("Abilities and items are used on heroes, and {} is a foe.", recipient.name);
    }
    Ok(recipient)
}

fn foe<'a>(game: &'a Game, hero: &Unit, strikes: &[Strike]) -> Result<&'a Unit, Refusal> {
    let [Strike { arm: None, target }] = strikes else {
        refuse!("A hero attacks one foe a round, and names no weapon.");
    };
    let foe = game.target(hero, *target)?;
    if foe.side == hero.side {
        refuse!("{} is a hero, and only a foe can be attacked.", foe.name);
    }
    Ok(foe)
}

/// The standing heroes but one.
fn others(game: &Game, id: UnitId) -> impl Iterator<Item = &Unit> {
    game.units.iter().filter(move |it| it.id != id && it.side == Side::Players && it.is_active())
}

fn attacks(hero: &Unit) -> bool {
    hero.round.declared.as_ref().is_some_and(|action| action.verb != Verb::Support)
}
