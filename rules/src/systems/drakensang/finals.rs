//! A foe as a bestiary prints it: its final values, and one damage roll in place of a weapon.

use std::sync::Arc;

use super::stats::{
    AT, AT_OFFSET, DODGE, DODGE_OFFSET, OWN_DAMAGE, PA, PA_OFFSET, RC, RC_OFFSET, RESIST,
    RESIST_MOD,
};
use super::weapons::{self, DAMAGE, Form, RANGE, THRESHOLD};
use crate::Refusal;
use crate::dice::MAX_NUMBER;
use crate::ids::Name;
use crate::model::field::{Category, Slot};
use crate::model::thing::{Belonging, Thing};
use crate::model::unit::{Side, Unit};
use crate::model::value::{self, Value};

/// Each value that can be typed, with the stat that makes up the difference from its formula.
const FINALS: [(Slot, Slot); 5] = [
    (AT, AT_OFFSET),
    (PA, PA_OFFSET),
    (RC, RC_OFFSET),
    (DODGE, DODGE_OFFSET),
    (RESIST, RESIST_MOD),
];

/// The id and name of the attacks that a unit gets for its typed values.
const STRIKE: (&str, &str) = ("strike", "Strike");
const SHOT: (&str, &str) = ("shot", "Shot");
const SHOT_RANGE: f64 = 60.0;
/// What they deal until a damage is typed.
const PLAIN_DAMAGE: &str = "1d6";

/// Arms a unit for its typed values, and brings each formula to its value.
pub(super) fn complete(
    unit: &mut Unit,
    finals: &[(Slot, &str)],
    is_new: bool,
) -> Result<(), Refusal> {
    let is_typed = |stat: Slot| finals.iter().any(|(typed, _)| *typed == stat);
    let has_damage = unit.sheet.stats.has(OWN_DAMAGE);
    let shoots = is_typed(RC) || unit.sheet.stats.has(RC_OFFSET);
    let only_shoots = shoots && !is_typed(AT) && !unit.sheet.stats.has(AT_OFFSET);
    if has_damage && only_shoots || shoots && unit.sheet.lacks(RC) {
        arm(unit, Form::Missile);
    }
    if has_damage && !only_shoots || (is_typed(AT) || is_typed(PA)) && unit.sheet.lacks(AT) {
        arm(unit, Form::Melee);
    }
    for &(stat, typed) in finals {
        let field = &unit.schema().stats[stat];
        // A hero's values come from its attributes, unless it was typed in this way.
        let may_set =
            |offset: Slot| is_new || unit.side == Side::Enemies || unit.sheet.stats.has(offset);
        match FINALS.iter().find(|(it, offset)| *it == stat && may_set(*offset)) {
            Some(&(_, offset)) => {
                let value = value::whole(&field.name, typed, -MAX_NUMBER, MAX_NUMBER)?;
                bring_to(unit, stat, offset, value);
            }
            None => drop(field.parse(typed)?),
        }
    }
    // A dodge that was left to the default attributes must not take the place of a typed parry.
    let parry = unit.sheet.number(PA);
    if is_new && is_typed(PA) && !is_typed(DODGE) && unit.sheet.number(DODGE) > parry {
        bring_to(unit, DODGE, DODGE_OFFSET, parry);
    }
    Ok(())
}

fn bring_to(unit: &mut Unit, stat: Slot, offset: Slot, value: i64) {
    let lacking = value - (unit.sheet.number(stat) - unit.sheet.boost(stat));
    let sum = unit.sheet.stats.number(offset) + lacking;
    unit.change_sheet(|sheet| sheet.stats.put(offset, Some(Value::Number(sum))));
}

/// Gives it a first weapon of this form with its typed damage, wielded as its old one was.
fn arm(unit: &mut Unit, form: Form) {
    let (id, name) = if form == Form::Missile { SHOT } else { STRIKE };
    let blank =
        unit.schema().new_thing(Name::new_static(id), Name::new_static(name), Category::Weapon);
    let mut weapon = match weapons::first(&unit.sheet, form) {
        Some(old) => Thing { props: old.props.clone(), boosts: old.boosts.clone(), ..blank },
        None => blank,
    };
    let damage = unit.sheet.stats.given(OWN_DAMAGE).cloned();
    weapon.props.put(DAMAGE, damage.or(Some(Value::Text(Name::new_static(PLAIN_DAMAGE)))));
    weapon.props.put(THRESHOLD, None);
    if form == Form::Missile && !weapon.props.has(RANGE) {
        weapon.props.put(RANGE, Some(Value::Metres(SHOT_RANGE)));
    }
    if unit.sheet.thing(Category::Weapon, id).is_none_or(|old| **old != weapon) {
        unit.change_sheet(|sheet| {
            sheet.held.retain(|held| !held.is(Category::Weapon) || held.thing.id != id);
            sheet.held.insert(0, Belonging::new(Arc::new(weapon)));
        });
    }
}
