//! Setting a unit's stats and belongings from what was typed or written in a pack.

use crate::field::{self, Field, Kind, Value};
use crate::refusal::refuse;
use crate::thing::{Category, Held};
use crate::{Library, MemberId, Names, Refusal, Side, Unit, clean_name};

/// A key and its value, as typed: `("hull", "8")`. The value of `owner` is a member's id.
pub type Setting = (String, String);

/// What every unit has besides its system's stats.
pub(crate) const COMMON: [&str; 7] =
    ["name", "side", "owner", "pos", "hidden", "shared", "reserve"];

/// A unit's score in the order, which can be corrected in a running fight.
pub(crate) const INITIATIVE: &str = "initiative";

pub(crate) const MAX_HELD: usize = 40;
const MAX_RUNES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// As a unit is made: a pool's value is also its maximum.
    Arrival,
    Later,
}

pub(crate) fn apply(
    unit: &mut Unit,
    settings: &[Setting],
    library: &Library,
    moment: Moment,
) -> Result<(), Refusal> {
    let outline = unit.rules().outline();
    let (mut maxima, mut lefts) = (Vec::new(), Vec::new());
    for (key, typed) in settings {
        if set_common(unit, &field::key(key), typed)? {
            continue;
        }
        let (field, is_maximum) = stat(unit, key)?;
        match field.kind {
            _ if field.is_pool() && moment == Moment::Later && typed.starts_with('+') => {
                let reason =
                    format!("/set takes the new value of {}, not a change to it.", field.name);
                return Err(Refusal::new(reason).with_example(format!(
                    "/heal {} {}",
                    unit.id,
                    &typed[1..]
                )));
            }
            _ if is_maximum => maxima.push((field, points(field, typed)?)),
            _ if field.is_pool() => lefts.push((field, points(field, typed)?)),
            Kind::Things(category) => {
                let things = library.held_list(unit.system, Some(category), typed)?;
                unit.held.retain(|held| !held.is(category));
                unit.held.extend(things);
            }
            Kind::Rewards => unit.rewards = library.held_list(unit.system, None, typed)?,
            _ => {
                unit.stats.set(field, typed)?;
                unit.rules().follow_up(unit, field);
            }
        }
    }
    // Pools come last, since a maximum may follow from the other stats.
    if moment == Moment::Arrival {
        maxima.splice(0..0, lefts.iter().copied());
    }
    for (pool, maximum) in maxima {
        if maximum == 0 && pool.name == outline.health.name {
            refuse!("The maximum of {} is at least 1.", pool.name);
        }
        set_maximum(unit, pool, maximum, moment)?;
    }
    for (pool, left) in lefts {
        let (name, maximum) = (pool.name, unit.number(pool));
        if left > maximum {
            let raise = format!("/set {} max_{name}={left} {name}={left}", unit.id);
            let reason = format!("{name} cannot be above its maximum, which is {maximum}.");
            return Err(Refusal::new(reason).with_example(raise));
        }
        unit.set_left(pool, left);
    }
    validate(unit)
}

/// Gives a unit a thing. A rune goes onto the gear that `on` names.
pub(crate) fn receive(unit: &mut Unit, held: Held, on: Option<&str>) -> Result<(), Refusal> {
    let (name, id) = (held.thing.name.clone(), held.thing.id.clone());
    match (held.is(Category::Rune), on) {
        (false, None) => {
            // Gear is known by its name, and an ability works once however often it is learnt.
            if held.is(Category::Gear) || held.is(Category::Ability) {
                let same = |old: &Held| old.thing.id == id && old.is(held.thing.category);
                if unit.held.iter().any(same) {
                    refuse!("{} already has {name}.", unit.name);
                }
            }
            unit.held.push(held);
        }
        (false, Some(_)) => {
            refuse!("Only a rune, glyph or dye goes onto gear, and {name} is none.")
        }
        (true, None) => {
            refuse!("{name} cannot be carried: add “on” and the gear that it goes onto.")
        }
        (true, Some(on)) => {
            let mut names = Names::new("gear");
            for (index, gear) in
                unit.held.iter().enumerate().filter(|(_, it)| it.is(Category::Gear))
            {
                names.add(index, &gear.thing.name, &gear.thing.id);
            }
            let Some(gear) = unit.held.get_mut(names.pick(on)?) else {
                return Err(names.unknown(on));
            };
            if gear.parts.iter().filter(|part| part.is(Category::Rune)).count() >= MAX_RUNES {
                refuse!("{} already holds {MAX_RUNES} runes, which is the most.", gear.thing.name);
            }
            gear.parts.push(held);
        }
    }
    validate(unit)
}

/// Takes away one thing that `typed` names, which may be a rune on some gear.
pub(crate) fn surrender(unit: &mut Unit, typed: &str) -> Result<(), Refusal> {
    let id = unit.belonging_names().pick(typed)?;
    let remove = |list: &mut Vec<Held>| {
        let index = list.iter().rposition(|held| held.thing.id == id);
        index.map(|index| list.remove(index))
    };
    remove(&mut unit.held)
        .or_else(|| unit.held.iter_mut().find_map(|gear| remove(&mut gear.parts)));
    Ok(())
}

impl Unit {
    /// All that it could give up, by id.
    pub fn belonging_names(&self) -> Names<String> {
        let mut names = Names::new("belonging");
        let parts = self.held.iter().flat_map(|held| &held.parts);
        for held in self.held.iter().chain(parts.filter(|part| part.is(Category::Rune))) {
            names.add(held.thing.id.clone(), &held.thing.name, &held.thing.id);
        }
        names
    }
}

/// The stat that `key` names, and whether it means a pool's maximum.
fn stat(unit: &Unit, key: &str) -> Result<(&'static Field, bool), Refusal> {
    let outline = unit.rules().outline();
    let pool = field::key(key).strip_prefix("max_").and_then(|name| outline.stat(name).ok());
    match (pool.filter(|pool| pool.is_pool()), outline.stat(key)) {
        (Some(pool), _) => Ok((pool, true)),
        (None, Ok(field)) => Ok((field, false)),
        (None, Err(_)) => Err(Library::setting_names(outline.id).unknown(key)),
    }
}

/// Sets one of [`COMMON`]. False if `key` is none of them.
fn set_common(unit: &mut Unit, key: &str, typed: &str) -> Result<bool, Refusal> {
    let is_none = typed.eq_ignore_ascii_case("none");
    match key {
        "name" => unit.name = clean_name(typed)?,
        "side" => {
            let mut sides = Names::new("side");
            sides.add(Side::Players, "allies", "players");
            sides.add(Side::Enemies, "enemy", "enemies");
            unit.side = sides.pick(typed)?;
        }
        "owner" => unit.owner = (!is_none).then(|| MemberId::new(typed)),
        "pos" | "position" => unit.position = (!is_none).then(|| typed.parse()).transpose()?,
        "hidden" => unit.hidden = field::flag(key, typed)?,
        "shared" => unit.shared = field::flag(key, typed)?,
        "reserve" => unit.reserve = field::flag(key, typed)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn points(pool: &Field, typed: &str) -> Result<i64, Refusal> {
    field::whole(pool.name, typed, 0, field::MAX_NUMBER)
}

fn set_maximum(unit: &mut Unit, pool: &Field, maximum: i64, moment: Moment) -> Result<(), Refusal> {
    let left = unit.left(pool);
    match pool.kind {
        // A derived pool keeps the damage that it has taken.
        Kind::DerivedPool { formula, adjuster } => {
            let Some(working) = formula(unit) else {
                refuse!("{} has no {}.", unit.name, pool.name);
            };
            let adjusted = unit.stats.number(adjuster) + maximum - working.value - unit.boost(pool);
            unit.stats.put(adjuster, Some(Value::Number(adjusted)));
        }
        // A typed stat is the unit's own as it arrives, and gear adds to it.
        _ if moment == Moment::Arrival => unit.stats.put(pool, Some(Value::Number(maximum))),
        _ => {
            unit.stats.put(pool, Some(Value::Number(maximum - unit.boost(pool))));
            unit.set_left(pool, left);
        }
    }
    if moment == Moment::Arrival {
        unit.set_left(pool, i64::MAX);
    }
    Ok(())
}

fn validate(unit: &Unit) -> Result<(), Refusal> {
    if unit.held.len().max(unit.rewards.len()) > MAX_HELD {
        refuse!("A unit holds at most {MAX_HELD} things.");
    }
    unit.rules().validate(unit)
}
