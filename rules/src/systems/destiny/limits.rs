//! What a hero may declare or use in one round.

use super::abilities::{self, Ability, HEALS, Moment, REMINDER, Type};
use super::stats::HEALTH;
use crate::UnitId;
use crate::model::action::{Action, Strike, Usage, Verb};
use crate::model::field::Category;
use crate::model::phrase::{Illegal, illegal};
use crate::model::tally::ThisRound;
use crate::model::thing::ITEM_HEALS;
use crate::model::unit::{Side, Unit};
use crate::refusal::Hint;
use crate::resolve::game::Game;
use crate::resolve::items;

/// Whether a hero may attack or support, with all that is declared.
pub(super) fn check_declaration(game: &Game, hero: &Unit, action: &Action) -> Result<(), Illegal> {
    hero.require_action()?;
    let is_attacking = |other: &Unit| match &other.round.declared {
        Some(declared) if declared.verb != Verb::Support => true,
        _ => !other.is_done(),
    };
    match &action.verb {
        Verb::Attack(strikes) => check_foe(game, hero, strikes)?,
        _ if others(game, hero.id).any(is_attacking) => {}
        _ => {
            illegal!("At least one hero must attack, and no other has or still can."; Hint::Attack(None))
        }
    }

    // Healing acts first, and so may pay for an ability. If its dice fall short, that is kept.
    let (mut health, mut max) = hero.health();
    let mut has_used_item = hero.round.tally.has(&ThisRound::UsedItem);
    let mut held_back: Vec<(Ability, &Usage)> = Vec::new();
    for (index, usage) in action.using.iter().enumerate() {
        let is_own = usage.on.is_none_or(|on| on == hero.id);
        let most = |dice: &volley_dice::Expr| dice.most().unwrap_or(i64::MAX).max(0);
        let Some(ability) = abilities::find(hero, &usage.id) else {
            let usable = check_item(game, hero, usage, Some(has_used_item))?;
            let (item, heals) = (&usable.item.thing, usable.pool == HEALTH);
            has_used_item = true;
            if is_own {
                let healing = item.props.dice(ITEM_HEALS).filter(|_| heals).map_or(0, most);
                let boost = item.boosts.get(hero.stat_name(HEALTH)).copied().unwrap_or(0);
                (health, max) = (health.saturating_add(healing).min(max) + boost, max + boost);
            }
            continue;
        };
        if action.using.iter().take(index).any(|earlier| earlier.id == usage.id) {
            illegal!("{} is named twice, and works once a fight.", ability.name());
        }
        check_recipient(game, hero, usage)?;
        match ability.moment {
            Moment::Always => {}
            Moment::Declaration | Moment::RoundEnd => {
                ability.check(game, hero, health)?;
                let healing = ability.thing.props.dice(HEALS).filter(|_| is_own).map_or(0, most);
                health = health.saturating_add(healing).min(max);
            }
            _ => held_back.push((ability, usage)),
        }
    }
    check_together(game, hero, health, action, &held_back)
}

/// Whether a hero may use an item or a healing ability by itself.
pub(super) fn check_use(game: &Game, hero: &Unit, usage: &Usage) -> Result<(), Illegal> {
    let Some(ability) = abilities::find(hero, &usage.id) else {
        let has_used = game.is_running().then(|| hero.round.tally.has(&ThisRound::UsedItem));
        return check_item(game, hero, usage, has_used).map(drop);
    };
    let name = ability.name();
    match ability.moment {
        Moment::Declaration if game.has_fight() => {
            ability.check(game, hero, hero.health().0)?;
            check_recipient(game, hero, usage)
        }
        Moment::Declaration => illegal!("{} works only in a fight.", name),
        Moment::Always if ability.has(REMINDER) => {
            illegal!("{} is only a reminder: play it by hand.", name)
        }
        Moment::Always => illegal!("{} is a passive: it works by itself.", name),
        _ => {
            let hint = Hint::Attack(Some(ability.id().to_string()));
            illegal!("{} is declared with an attack.", name; hint)
        }
    }
}

/// The standing heroes but one.
pub(super) fn others(game: &Game, id: UnitId) -> impl Iterator<Item = &Unit> {
    game.units.iter().filter(move |it| it.id != id && it.side == Side::Players && it.is_active())
}

/// Refuses abilities that cannot be used now, together, or by this hero.
fn check_together(
    game: &Game,
    hero: &Unit,
    health: i64,
    action: &Action,
    declared: &[(Ability, &Usage)],
) -> Result<(), Illegal> {
    let supports = action.verb == Verb::Support;
    for (index, (ability, usage)) in declared.iter().enumerate() {
        let (name, is_modifier) = (ability.name(), ability.is(Type::Modifier));
        ability.check(game, hero, health)?;
        if usage.on.is_some_and(|on| on != hero.id) && !(supports && is_modifier) {
            illegal!(
                "{} cannot go to another hero: only healing or a supporter's modifier can.",
                name
            );
        }
        if supports && !is_modifier && ability.moment != Moment::Loss {
            illegal!("A supporter rolls no speed and never strikes, so {} is of no use.", name);
        }
        let mut rivals = declared.iter().take(index).map(|(earlier, _)| earlier);
        let rival = rivals.find(|it| !it.is(Type::Modifier) && it.moment == ability.moment);
        if let Some(rival) = rival.filter(|_| !is_modifier) {
            let limit = match ability.moment {
                Moment::Speed => "one speed ability",
                Moment::Win => "one combat ability for a win",
                _ => "one combat ability for a loss",
            };
            illegal!("A round allows {}: choose {} or {}.", limit, rival.name(), name);
        }
    }
    Ok(())
}

/// `has_used` is whether the hero has used an item in this round, or `None` outside a round.
fn check_item<'a>(
    game: &Game,
    hero: &'a Unit,
    usage: &Usage,
    has_used: Option<bool>,
) -> Result<items::Usable<'a>, Illegal> {
    check_recipient(game, hero, usage)?;
    if hero.sheet.thing(Category::Item, &usage.id).is_none() {
        illegal!("{} has no ability or item “{}”.", hero, &usage.id);
    }
    if has_used == Some(true) {
        illegal!("A round allows one item, and {} has already used one.", hero);
    }
    items::check(game, hero, usage, has_used.is_some())
}

fn check_recipient(game: &Game, user: &Unit, usage: &Usage) -> Result<(), Illegal> {
    let recipient = game.on_field(usage.on.unwrap_or(user.id))?;
    if recipient.side != Side::Players {
        illegal!("Abilities and items are used on heroes, and {} is a foe.", recipient);
    }
    Ok(())
}

fn check_foe(game: &Game, hero: &Unit, strikes: &[Strike]) -> Result<(), Illegal> {
    let [Strike { arm: None, target }] = strikes else {
        illegal!("A hero attacks one foe a round, and names no weapon.");
    };
    let foe = game.target(hero, *target)?;
    if foe.side == hero.side {
        illegal!("{} is a hero, and only a foe can be attacked.", foe);
    }
    Ok(())
}
