//! Items: they heal, or boost stats for the round, and their charges never return.

use super::Resolver;
use super::game::Game;
use crate::UnitId;
use crate::dice::Role;
use crate::model::action::Usage;
use crate::model::effect::Effect;
use crate::model::event::{Act, Verdict};
use crate::model::field::{Category, Slot};
use crate::model::number::Number;
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::Healing;
use crate::model::thing::{Belonging, ITEM_HEALS, ITEM_POOL};
use crate::model::unit::Unit;

/// An item that can be used.
pub(crate) struct Usable<'a> {
    /// Its place among its owner's belongings.
    index: usize,
    pub(crate) item: &'a Belonging,
    /// The pool that it restores.
    pub(crate) pool: Slot,
}

/// Whether `unit` can use an item, in a round that `is_running` or else outside one.
pub(crate) fn check<'a>(
    game: &Game,
    unit: &'a Unit,
    usage: &Usage,
    is_running: bool,
) -> Result<Usable<'a>, Illegal> {
    let usable = find(game, unit, usage, is_running)?;
    let (item, target) = (&usable.item.thing, game.get(usage.on.unwrap_or(unit.id))?);
    let only_heals = item.props.has(ITEM_HEALS) && item.boosts.is_empty();
    if only_heals && knows(unit, target) && target.lost.get(usable.pool) == 0 {
        let pool = target.stat_name(usable.pool);
        illegal!("{} is at full {}, so {} would be wasted.", target, pool, &item.name);
    }
    Ok(usable)
}

/// Refusing an item for another's hidden unit would tell of that unit's pools.
fn knows(user: &Unit, target: &Unit) -> bool {
    !target.is_secret() || target.owner == user.owner
}

fn find<'a>(
    game: &Game,
    unit: &'a Unit,
    usage: &Usage,
    is_running: bool,
) -> Result<Usable<'a>, Illegal> {
    let target = game.on_field(usage.on.unwrap_or(unit.id))?;
    let is_it = |held: &Belonging| held.is(Category::Item) && held.thing.id == usage.id;
    let Some((index, item)) = unit.sheet.held.iter().enumerate().find(|(_, it)| is_it(it)) else {
        illegal!("{} has no item “{}”.", unit, &usage.id);
    };
    let schema = game.schema();
    let named = item.thing.props.text(ITEM_POOL);
    let pool = named.map_or(Ok(schema.health), |name| schema.find_stat(name))?;
    if !schema.stats[pool].is_pool() || knows(unit, target) && target.sheet.number(pool) == 0 {
        illegal!("{} has no {} to restore.", target, target.stat_name(pool));
    }
    if !item.thing.boosts.is_empty() && !is_running {
        illegal!("{} lasts one round, so use it once the fight has begun.", &item.thing.name);
    }
    Ok(Usable { index, item, pool })
}

/// Uses an item, as a scene of its own.
pub(crate) fn use_alone(
    play: &mut Resolver<'_>,
    user: UnitId,
    usage: &Usage,
) -> Result<(), Illegal> {
    play.begin_act(user, Act::UseItem);
    play.verdict(Verdict::Success);
    consume(play, user, usage)
}

/// Spends a charge of an item, and does what it does.
pub(crate) fn consume(play: &mut Resolver<'_>, user: UnitId, usage: &Usage) -> Result<(), Illegal> {
    let (unit, on) = (play.game.get(user)?, usage.on.unwrap_or(user));
    let Usable { index, item, pool } = find(play.game, unit, usage, true)?;
    let (left, item, pool_name) =
        (item.charges() - 1, item.thing.clone(), unit.stat_name(pool).clone());

    let dice = item.props.dice(ITEM_HEALS);
    let throw =
        dice.map(|dice| play.amount(Some(user), Role::HEALING.by(user), dice)).transpose()?;
    if let Some(throw) = &throw {
        play.restore(on, pool, throw.total.value)?;
    }
    play.game.get_mut(user)?.change_sheet(|sheet| match left {
        1.. => sheet.held[index].spent += 1,
        _ => drop(sheet.held.remove(index)),
    });
    play.emit(|| Healing {
        on,
        cause: Some(item.name.clone()),
        amount: throw.map(|throw| (throw, pool_name)),
        charges: Some(Number::of(user, left)),
    });
    if !item.boosts.is_empty() {
        let (name, boosts) = (item.name.clone(), item.boosts.clone());
        play.afflict(on, Effect { name, rounds: Some(1), boosts, ..Effect::default() })?;
    }
    Ok(())
}
