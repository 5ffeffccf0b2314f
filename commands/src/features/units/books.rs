//! What a player may change of a unit, at each level of trust.

use volley_rules::internal::keys::{
    ALLY, AUTO, HIDDEN, KEEP, NAME, OWNER, PORTRAIT, RESERVE, ROUND, SHARED, SIDE,
};
use volley_rules::{Refusal, Setting, Unit, UnitId};

use crate::context::Context;
use crate::error::refuse;
use crate::table::Trust;

/// What a player never decides, even about their own unit.
const GM_SETTINGS: [&str; 9] = [SIDE, ALLY, AUTO, OWNER, HIDDEN, SHARED, RESERVE, ROUND, KEEP];

/// What a player may change of their own unit at any trust.
const LOOKS: [&str; 2] = [NAME, PORTRAIT];

pub(super) fn is_own(cx: &Context<'_>, unit: &Unit) -> bool {
    unit.owner().is_some() && unit.owner() == cx.player() && !unit.is_shared()
}

/// Whether the member may change the stats and belongings of all these units.
pub(super) fn keeps(cx: &Context<'_>, units: &[UnitId]) -> bool {
    cx.is_gm() || cx.table.trust() == Trust::Full && are_own(cx, units)
}

/// Refuses a member who does not [keep](keeps) the books of all these units.
pub(super) fn require(cx: &Context<'_>, units: &[UnitId]) -> Result<(), Refusal> {
    match (keeps(cx, units), are_own(cx, units)) {
        (true, _) => Ok(()),
        (false, true) => refuse!(
            "Only a GM can change a unit's stats and belongings, unless the table has trust=full."
        ),
        (false, false) => cx.require_gm("change a unit that is not your own"),
    }
}

/// Refuses a member who may not give these units these settings.
pub(super) fn require_for(
    cx: &Context<'_>,
    units: &[UnitId],
    settings: &[Setting],
) -> Result<(), Refusal> {
    require_gm_for_sides(cx, settings)?;
    if are_looks(settings) && are_own(cx, units) { Ok(()) } else { require(cx, units) }
}

pub(super) fn require_gm_for_sides(cx: &Context<'_>, settings: &[Setting]) -> Result<(), Refusal> {
    match settings.iter().any(|(key, _)| is_among(key, &GM_SETTINGS)) {
        true => cx.require_gm("choose a unit's side, owner or secrecy"),
        false => Ok(()),
    }
}

/// Whether the settings change only a unit's name and picture.
pub(super) fn are_looks(settings: &[Setting]) -> bool {
    settings.iter().all(|(key, _)| is_among(key, &LOOKS))
}

fn are_own(cx: &Context<'_>, units: &[UnitId]) -> bool {
    units.iter().all(|id| cx.game().unit(*id).is_ok_and(|unit| is_own(cx, unit)))
}

fn is_among(key: &str, keys: &[&str]) -> bool {
    keys.contains(&key.trim().to_lowercase().as_str())
}
