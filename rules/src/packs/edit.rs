//! Setting a unit's stats and belongings from what was typed or written in a pack.

use super::library::Library;
use super::marks;
use super::settings::{POSITION, is_common_setting};
use super::things::Things;
use crate::dice::MAX_NUMBER;
use crate::language::Program;
use crate::model::field::{self, Kind, Slot};
use crate::model::marks::Marks;
use crate::model::own::NEW;
use crate::model::schema::{MAXIMUM, Schema};
use crate::model::unit::{
    FightState, HIDDEN, NAME, OWNER, POS, RESERVE, RoundState, SHARED, SIDE, Side, Unit,
};
use crate::model::value::{self, Value};
use crate::names::clean_name;
use crate::refusal::{Hint, refuse};
use crate::resolve::system::System;
use crate::{MemberId, Names, Refusal, UnitId, narrate};

/// A key and its value, as typed: `("hull", "8")`. The value of `owner` is a member's id.
pub type Setting = (String, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    /// As a unit is made: a pool's value is also its maximum.
    Arrival,
    Later,
}

impl Unit {
    /// A copy to bring to another table: it keeps its wounds, charges and loot, and no fight's state.
    pub fn travelling(
        &self,
        id: UnitId,
        settings: &[Setting],
        library: &Library,
    ) -> Result<Self, Refusal> {
        let unit = Self { side: Side::Players, hidden: false, ..self.clone() };
        unit.copy_for_sheet(id, settings, library)
    }

    /// As [`Unit::travelling`], but on its own side, and as hidden as it was.
    #[doc(hidden)]
    pub fn copy_for_sheet(
        &self,
        id: UnitId,
        settings: &[Setting],
        library: &Library,
    ) -> Result<Self, Refusal> {
        let mut unit = Self {
            id,
            reserve: false,
            marks: Marks::default(),
            position: None,
            round: RoundState::default(),
            fight: FightState::default(),
            opening: None,
            ..self.clone()
        };
        unit.end_passing_effects();
        apply(&mut unit, settings, library, When::Arrival)?;
        Ok(unit)
    }

    /// A copy with `settings`, which mean what they would for a unit that is at the table.
    #[doc(hidden)]
    pub fn changed(mut self, settings: &[Setting], library: &Library) -> Result<Self, Refusal> {
        apply(&mut self, settings, library, When::Later).map(|()| self)
    }
}

pub(crate) fn apply(
    unit: &mut Unit,
    settings: &[Setting],
    library: &Library,
    when: When,
) -> Result<(), Refusal> {
    // A unit of a system file has its own version of that, whatever the library has.
    let own = Program::system(&unit.sheet.schema);
    let system = own.as_ref().map_or_else(|| library.system(&unit.schema().id), Ok)?;
    let (schema, had) = (&system.schema, unit.sheet.thing_count());
    let things = Things::new(library, system);
    let mut maxima: Vec<(Slot, i64)> = Vec::new();
    let mut lefts: Vec<(Slot, i64)> = Vec::new();
    let mut finals: Vec<(Slot, &str)> = Vec::new();
    let mut plain: Vec<(Slot, Option<Value>)> = Vec::new();
    for (key, typed) in settings {
        if key.ends_with(['+', '-']) {
            put_all(unit, system, &mut plain);
        }
        if set_own(unit, system, key, typed)? {
            continue;
        }
        if let Some(name) = key.strip_suffix(['+', '-']) {
            let is_gain = key.ends_with('+');
            apply(
                unit,
                &[(name.to_owned(), changed(unit, system, name, is_gain, typed)?)],
                library,
                when,
            )?;
            continue;
        }
        let common = field::key(key);
        if !system.is_stat(key)
            && (set_common(unit, &common, typed)? || marks::set(unit, &common, typed)?)
        {
            continue;
        }
        let (stat, is_maximum) = stat(system, key)?;
        let field = &schema.stats[stat];
        let points = || value::whole(&field.name, typed, 0, MAX_NUMBER);
        match (&field.kind, typed.strip_prefix('+')) {
            (_, Some(amount)) if field.is_pool() && when == When::Later => {
                let reason = format!("Give the new value of {}, not a change to it.", field.name);
                let hint = match stat == schema.health && !is_maximum {
                    true => Hint::Heal(unit.id, amount.into()),
                    false => Hint::Set(unit.id, vec![(format!("{key}+"), amount.into())]),
                };
                return Err(Refusal::new(reason).with_hints([hint]));
            }
            _ if is_maximum => maxima.push((stat, points()?)),
            _ if field.is_pool() => lefts.push((stat, points()?)),
            (Kind::Things(_) | Kind::Rewards, _) if typed.starts_with(['+', '-']) => {
                refuse!("Give the whole list of {}, not a change to it.", field.name);
            }
            (Kind::Things(category), _) => {
                let listed = things.list(Some(*category), typed)?;
                unit.change_sheet(|sheet| {
                    sheet.held.retain(|held| !held.is(*category));
                    sheet.held.extend(listed);
                });
            }
            (Kind::Rewards, _) => {
                let rewards = things.list(None, typed)?;
                unit.change_sheet(|sheet| sheet.rewards = rewards);
            }
            (Kind::Derived, _) => finals.push((stat, typed)),
            _ => {
                let ids =
                    system.rules.listed_by(stat).map(|of| things.ids(of, typed)).transpose()?;
                plain.push((stat, field.parse(ids.as_deref().unwrap_or(typed))?));
            }
        }
    }
    put_all(unit, system, &mut plain);
    system.rules.complete(unit, &finals, when == When::Arrival)?;
    // Pools come last, since a maximum may follow from the other stats.
    if when == When::Arrival {
        let given = lefts.clone();
        // A system file's pool begins at its start, unless both its numbers are given.
        let is_gauge = |pool: Slot| matches!(schema.stats[pool].kind, Kind::Gauge { .. });
        lefts.retain(|(pool, _)| !is_gauge(*pool) || maxima.iter().any(|(other, _)| other == pool));
        maxima.splice(0..0, given);
    } else if unit.ceiling(schema.health) == 0 {
        // A unit that had no health at all is given some.
        maxima.splice(0..0, lefts.iter().copied().filter(|(pool, _)| *pool == schema.health));
    }
    for (pool, maximum) in maxima {
        set_maximum(unit, schema, pool, maximum, when)?;
    }
    lefts.into_iter().try_for_each(|(pool, left)| set_left(unit, pool, left))?;
    validate(system, unit, had)
}

/// Sets some stats together, since each change to a sheet works all its figures out again.
fn put_all(unit: &mut Unit, system: &System, stats: &mut Vec<(Slot, Option<Value>)>) {
    if !stats.is_empty() {
        unit.change_sheet(|sheet| {
            for (stat, value) in stats.drain(..) {
                sheet.stats.put(stat, value);
                system.rules.follow_up(&mut sheet.stats, stat);
            }
        });
    }
}

/// Sets or changes one of the unit's own stats. False if `key` names none, and is not new.
fn set_own(unit: &mut Unit, system: &System, key: &str, typed: &str) -> Result<bool, Refusal> {
    let (whole, key) = (key, key.trim_end_matches(['+', '-']));
    let name = match key.strip_prefix(NEW) {
        Some(name) if system.is_setting(name) || system.is_mark(name) => {
            refuse!("{name} already means something here, so it cannot be a new stat.")
        }
        Some(name) => name,
        None if unit.has_own(key) && !system.is_stat(key) => key,
        None => return Ok(false),
    };
    let amount = || value::whole(name, typed, -MAX_NUMBER, MAX_NUMBER);
    unit.change_sheet(|sheet| match &whole[key.len()..] {
        "" => sheet.own.set(name, typed),
        "+" => sheet.own.add(name, amount()?),
        _ => sheet.own.add(name, -amount()?),
    })?;
    Ok(true)
}

/// The value that `key+=typed` or `key-=typed` comes to. Gear and effects stay on top of it.
fn changed(
    unit: &Unit,
    system: &System,
    key: &str,
    is_gain: bool,
    typed: &str,
) -> Result<String, Refusal> {
    if is_common_setting(key) && !system.is_stat(key) || system.is_mark(key) {
        refuse!("Only a stat can be added to. Give the new value of {key}.");
    }
    let (stat, is_maximum) = stat(system, key)?;
    let field = &system.schema.stats[stat];
    let now = match (&field.kind, unit.sheet.stats.given(stat)) {
        _ if is_maximum => unit.stat(stat).value,
        _ if field.is_pool() => unit.left(stat).value,
        (Kind::Score { .. }, _) => unit.figure(stat).start,
        (Kind::Derived, _) => unit.sheet.number(stat) - unit.sheet.boost(stat),
        (Kind::Number { .. }, _) | (_, Some(Value::Number(_))) => unit.sheet.stats.number(stat),
        _ => refuse!("{} has no number of its own to change. Give its new value.", field.name),
    };
    let amount = value::whole(&field.name, typed, -MAX_NUMBER, MAX_NUMBER)?;
    let sum = if is_gain { now + amount } else { now - amount };
    let is_level = field.is_pool() && !is_maximum;
    Ok((if is_level { sum.clamp(0, unit.ceiling(stat)) } else { sum }).to_string())
}

/// Refuses a unit that breaks a limit.
pub(crate) fn validate(system: &System, unit: &Unit, had: usize) -> Result<(), Refusal> {
    system.validate(unit, had).map_err(|why| narrate::refusal(why, [unit]))
}

/// The stat that `key` names, and whether it means a pool's maximum.
fn stat(system: &System, key: &str) -> Result<(Slot, bool), Refusal> {
    let schema = &system.schema;
    let pool = field::key(key).strip_prefix(MAXIMUM).and_then(|name| schema.stat(name));
    match (pool.filter(|pool| schema.stats[*pool].is_pool()), schema.stat(key)) {
        (Some(pool), _) => Ok((pool, true)),
        (None, Some(stat)) => Ok((stat, false)),
        (None, None) => Err(system.setting_names().unknown(key)),
    }
}

/// Sets one of [`COMMON`]. False if `key` is none of them.
fn set_common(unit: &mut Unit, key: &str, typed: &str) -> Result<bool, Refusal> {
    let is_none = typed.eq_ignore_ascii_case("none");
    match key {
        NAME => unit.name = clean_name(typed)?,
        SIDE => {
            let mut sides = Names::new(SIDE);
            sides.add(Side::Players, "allies", Side::Players.name());
            sides.add(Side::Enemies, "enemy", Side::Enemies.name());
            unit.side = sides.pick(typed)?;
        }
        OWNER => unit.owner = (!is_none).then(|| MemberId::new(typed)),
        POS | POSITION => {
            unit.position =
                (!is_none).then(|| unit.schema().measure().position(typed)).transpose()?
        }
        HIDDEN => unit.hidden = value::flag(key, typed)?,
        SHARED => unit.shared = value::flag(key, typed)?,
        RESERVE => unit.reserve = value::flag(key, typed)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn set_maximum(
    unit: &mut Unit,
    schema: &Schema,
    pool: Slot,
    maximum: i64,
    when: When,
) -> Result<(), Refusal> {
    let (field, left) = (&schema.stats[pool], unit.left(pool).value);
    match (&field.kind, when) {
        (Kind::Gauge { has_max: false, .. }, When::Later) => {
            refuse!("{} has no maximum.", field.name)
        }
        (Kind::Gauge { .. }, When::Arrival) => {
            unit.change_sheet(|sheet| sheet.stats.put(pool, Some(Value::Number(maximum))));
            unit.lost.set(pool, 0);
            return Ok(());
        }
        (Kind::Gauge { .. }, _) => {}
        _ if maximum == 0 && pool == schema.health => {
            refuse!("The maximum of {} is at least 1.", field.name)
        }
        _ => {}
    }
    let (stat, value, left) = match (&field.kind, when) {
        // A derived pool keeps the damage that it has taken.
        (Kind::DerivedPool { adjuster }, _) => {
            let Some(working) = unit.sheet.working(pool) else {
                refuse!("{} has no {}.", unit.name, field.name);
            };
            let lacking = maximum - working.value - unit.sheet.boost(pool);
            (*adjuster, unit.sheet.stats.number(*adjuster) + lacking, None)
        }
        // A typed stat is the unit's own as it arrives, and gear adds to it.
        (_, When::Arrival) => (pool, maximum, None),
        (_, When::Later) => (pool, maximum - unit.sheet.boost(pool), Some(left)),
    };
    unit.change_sheet(|sheet| sheet.stats.put(stat, Some(Value::Number(value))));
    if let Some(left) = if when == When::Arrival { Some(i64::MAX) } else { left } {
        unit.set_left(pool, left);
    }
    Ok(())
}

fn set_left(unit: &mut Unit, pool: Slot, left: i64) -> Result<(), Refusal> {
    let (name, maximum) = (unit.stat_name(pool), unit.ceiling(pool));
    if left > maximum {
        let both = [[MAXIMUM, name].concat(), name.to_string()].map(|key| (key, left.to_string()));
        let reason = format!("{name} cannot be above its maximum, which is {maximum}.");
        return Err(Refusal::new(reason).with_hints([Hint::Set(unit.id, both.into())]));
    }
    unit.set_left(pool, left);
    Ok(())
}
