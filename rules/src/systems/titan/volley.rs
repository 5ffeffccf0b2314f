//! Which weapons a volley holds, and the order in which they take its dice.

use std::sync::Arc;

use super::shots::check_shields;
use super::{CLASS, MELEE, SHIELDS, class_bonus, is_imperial_titan, range};
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::capitalised;
use crate::thing::{Category, Thing};
use crate::{Game, Line, Refusal, Strike, Unit, UnitId, counted};

/// One d20 of a volley.
#[derive(Clone)]
pub(super) enum Slot {
    /// A weapon, and how many of the same kind are carried before it.
    Weapon(Arc<Thing>, usize),
    Shields,
}

impl Slot {
    pub(super) fn id(&self) -> &str {
        match self {
            Self::Weapon(weapon, _) => &weapon.id,
            Self::Shields => SHIELDS.name,
        }
    }

    /// Refuses a slot that `unit` cannot use on `target` now.
    pub(super) fn check(&self, game: &Game, unit: &Unit, target: &Unit) -> Result<(), Refusal> {
        let Self::Weapon(weapon, copy) = self else {
            return check_shields(game, unit);
        };
        let name = capitalised(&weapon.id);
        if unit.round.tally.get(&fired(weapon, *copy)) > 0 {
            refuse!("{name} has already fired this round.");
        }
        if class_bonus(weapon, target).is_none() {
            let class = target.veil(format!(" ({})", target.stats.word(&CLASS)), "");
            let reason = Line::from(format!("{name} cannot hurt {}", target.name));
            return Err(Refusal::new(reason.then(class).text(".")));
        }
        movement::check_range(unit, target, &name, range(weapon))
    }
}

/// A slot with its target, and why it cannot be used if it cannot.
pub(super) struct Shot {
    pub(super) slot: Slot,
    pub(super) target: UnitId,
    pub(super) usable: Result<(), Refusal>,
}

/// A unit's slots in the order that they take dice: guns, shields, then melee weapons.
pub(super) fn slots(unit: &Unit) -> Vec<Slot> {
    let weapons = unit.things(Category::Weapon);
    let of_kind = |melee: bool| {
        let kind = weapons.iter().enumerate().filter(move |(_, w)| w.props.flag(&MELEE) == melee);
        kind.map(|(index, weapon)| {
            let copy = weapons[..index].iter().filter(|other| other.id == weapon.id).count();
            Slot::Weapon(Arc::clone(weapon), copy)
        })
    };
    of_kind(false)
        .chain(is_imperial_titan(unit).then_some(Slot::Shields))
        .chain(of_kind(true))
        .collect()
}

/// A volley of named weapons, all of which must be usable.
pub(super) fn named_volley(
    game: &Game,
    unit: &Unit,
    strikes: &[Strike],
) -> Result<Vec<Shot>, Refusal> {
    let slots = slots(unit);
    let mut targets: Vec<Option<UnitId>> = vec![None; slots.len()];
    for strike in strikes {
        let id = match (&strike.arm, unit.things(Category::Weapon).first()) {
            (Some(id), _) => id.as_str(),
            (None, Some(first)) => first.id.as_str(),
            (None, None) => refuse!("{} has no weapon.", unit.name),
        };
        let target = match id == SHIELDS.name {
            true => check_shields(game, unit).map(|()| unit)?,
            false => game.target(unit, strike.target)?,
        };
        let mut outcome = Err(Refusal::new(match slots.iter().any(|slot| slot.id() == id) {
            true => format!("{} is named twice, and takes one die a round.", capitalised(id)),
            false => format!("{} has no {id}.", unit.name),
        }));
        for (slot, aimed) in slots.iter().zip(&mut targets) {
            if outcome.is_err() && slot.id() == id && aimed.is_none() {
                outcome = slot.check(game, unit, target).map(|()| *aimed = Some(target.id));
            }
        }
        outcome?;
    }
    let shot = |(slot, target): (Slot, Option<UnitId>)| {
        Some(Shot { slot, target: target?, usable: Ok(()) })
    };
    Ok(slots.into_iter().zip(targets).filter_map(shot).collect())
}

/// The first `count` slots, of which one must be usable.
pub(super) fn slot_volley(
    game: &Game,
    unit: &Unit,
    count: usize,
    at: UnitId,
) -> Result<Vec<Shot>, Refusal> {
    let (slots, target) = (slots(unit), game.target(unit, at)?);
    if count == 0 || count > slots.len() {
        let ids: Vec<&str> = slots.iter().map(Slot::id).collect();
        let listed = unit
            .veil(format!("{} ({})", counted(ids.len(), "slot"), ids.join(", ")), "other slots");
        let reason = Line::from(format!("{count}d20 does not fit {}, which has ", unit.name));
        return Err(Refusal::new(reason.then(listed).text(".")));
    }
    let shot = |slot: Slot| Shot { usable: slot.check(game, unit, target), slot, target: at };
    let volley: Vec<Shot> = slots.into_iter().take(count).map(shot).collect();
    let reasons: Option<Vec<Line>> =
        volley.iter().map(|shot| Some(shot.usable.as_ref().err()?.reason().clone())).collect();
    match reasons {
        Some(reasons) => Err(Refusal::new(Line::join(reasons, " "))),
        None => Ok(volley),
    }
}

/// A weapon's name in its unit's tally for the round.
pub(super) fn fired(weapon: &Thing, copy: usize) -> String {
    format!("{} {copy}", weapon.id)
}
