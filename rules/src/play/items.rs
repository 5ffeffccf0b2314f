//! Items: they heal, or boost stats for the round, and their charges never return.

use super::Play;
use crate::field::{Field, Kind, MAX_NUMBER};
use crate::refusal::refuse;
use crate::thing::Category;
use crate::{Effect, Line, Refusal, Role, Tone, UnitId, Usage, counted};

pub(crate) const ITEMS: Field = Field::new("items", Kind::Things(Category::Item), "its backpack");

const HEALS: Field = Field::new("heals", Kind::Dice, "what it restores");
const POOL: Field = Field::new("pool", Kind::Text, "the pool that it restores, if not health");
pub(crate) const CHARGES: Field =
    Field::new("charges", Kind::Number { default: 1, min: 1, max: MAX_NUMBER }, "its uses");
pub(crate) const ITEM_FIELDS: &[&Field] = &[&HEALS, &POOL, &CHARGES];

/// Uses an item in place of an attack. Before and between fights it costs nothing but its charge.
pub(crate) fn use_as_action(
    play: &mut Play<'_>,
    user: UnitId,
    usage: &Usage,
) -> Result<(), Refusal> {
    if play.game.is_running() {
        play.take_action(user)?;
    }
    play.heading_of(user, |name| format!("{name} uses an item"))?;
    play.tone(Tone::Success);
    consume(play, user, usage)
}

/// Spends a charge of an item, and does what it does.
pub(crate) fn consume(play: &mut Play<'_>, user: UnitId, usage: &Usage) -> Result<(), Refusal> {
    let on = usage.on.unwrap_or(user);
    let target = play.game.on_field(on)?;
    let unit = play.game.unit(user)?;
    let is_it = |held: &crate::thing::Held| held.is(Category::Item) && held.thing.id == usage.id;
    let Some((index, held)) = unit.held.iter().enumerate().find(|(_, held)| is_it(held)) else {
        refuse!("{} has no item “{}”.", unit.name, usage.id);
    };
    let item = held.thing.clone();
    let left = item.props.number(&CHARGES) - held.spent - 1;
    let pool = match item.props.word(&POOL) {
        "" => play.outline().health,
        name => play.outline().stat(name)?,
    };
    if !pool.is_pool() || target.number(pool) == 0 {
        refuse!("{} has no {} to restore.", target.name, pool.name);
    }
    if !item.boosts.is_empty() && !play.game.is_running() {
        refuse!("{} lasts one round, so use it once the fight has begun.", item.name);
    }

    let mut line = Line::new().strong(&item.name);
    if let Some(dice) = item.props.dice(&HEALS)? {
        let (healing, shown) = play.amount(Role::HEALING, &dice)?;
        play.restore(on, pool, healing)?;
        line = line.text(" · ").then(shown).strong(format!("{healing} {}", pool.name));
    }
    let unit = play.game.unit_mut(user)?;
    let charges =
        if left > 0 { format!("{} left", counted(left, "charge")) } else { "used up".into() };
    line = line.then(unit.veil(format!(" · {charges}"), ""));
    match unit.held.get_mut(index) {
        Some(held) if left > 0 => held.spent += 1,
        _ => drop(unit.held.remove(index)),
    }
    play.say(line);
    if !item.boosts.is_empty() {
        let (name, boosts) = (item.name.clone(), item.boosts.clone());
        play.afflict(on, Effect { name, rounds: Some(1), boosts, ..Effect::default() })?;
    }
    Ok(())
}
