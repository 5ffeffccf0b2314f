//! Which weapons a volley holds, and the order in which they take its dice.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::stats::{self, MELEE, SHIELDS, SHIELDS_ID};
use crate::UnitId;
use crate::ids::Name;
use crate::model::action::{Strike, Verb};
use crate::model::field::{Category, Choice};
use crate::model::number::{Number, Sources};
use crate::model::phrase::{Blank, Illegal, illegal, phrase};
use crate::model::tally::{ThisFight, ThisRound};
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::movement;

/// What takes one d20 of a volley.
pub(super) enum Mount {
    /// A weapon, and how many of the same kind are carried before it.
    Weapon(Arc<Thing>, usize),
    Shields,
}

type Mounts = SmallVec<[Mount; 4]>;

/// A mount with its target, and why it cannot be used if it cannot.
pub(super) struct Shot {
    pub(super) mount: Mount,
    pub(super) target: UnitId,
    pub(super) usable: Result<(), Illegal>,
}

impl Mount {
    pub(super) fn id(&self) -> &str {
        match self {
            Self::Weapon(weapon, _) => &weapon.id,
            Self::Shields => SHIELDS_ID,
        }
    }

    /// Refuses a mount that `unit` cannot use on `target` now.
    pub(super) fn check(&self, game: &Game, unit: &Unit, target: &Unit) -> Result<(), Illegal> {
        let Self::Weapon(weapon, copy) = self else { return check_shields(game, unit) };
        unit.require_unblocked(&weapon.id)?;
        let name = Blank::Id(weapon.id.clone());
        if unit.round.tally.has(&ThisRound::Fired { weapon: weapon.id.clone(), copy: *copy }) {
            illegal!("{} has already fired this round.", name);
        }
        if stats::class_bonus(weapon, target).is_none() {
            let class = phrase!(" ({})", stats::class(target).word());
            illegal!(
                "{} cannot hurt {}{}.",
                name,
                target,
                Blank::Aside(Sources::of(target.id), class)
            );
        }
        movement::check_range(unit, target, name, stats::range(weapon))
    }
}

/// A unit's mounts in the order that they take dice: guns, shields, then melee weapons.
pub(super) fn mounts(unit: &Unit) -> Mounts {
    mounts_among(unit, |_| true)
}

/// Those of them whose ids are `wanted`.
fn mounts_among(unit: &Unit, wanted: impl Fn(&str) -> bool) -> Mounts {
    let (mut mounts, mut melee) = (Mounts::new(), Mounts::new());
    for weapon in unit.sheet.things(Category::Weapon).filter(|weapon| wanted(&weapon.id)) {
        let copy = mounts.iter().chain(&melee).filter(|other| other.id() == weapon.id).count();
        let kind = if weapon.props.flag(MELEE) { &mut melee } else { &mut mounts };
        kind.push(Mount::Weapon(Arc::clone(weapon), copy));
    }
    if wanted(SHIELDS_ID) && stats::is_imperial_titan(unit) {
        mounts.push(Mount::Shields);
    }
    mounts.append(&mut melee);
    mounts
}

/// The volley that a verb fires, if it is one that fires.
pub(super) fn of(game: &Game, unit: &Unit, verb: &Verb) -> Result<Option<Vec<Shot>>, Illegal> {
    match verb {
        Verb::Attack(strikes) => named(game, unit, strikes).map(Some),
        Verb::Shields => named(game, unit, &[Strike::new(Some(SHIELDS_ID), unit.id)]).map(Some),
        Verb::Slots(count, target) => first(game, unit, *count, *target).map(Some),
        _ => Ok(None),
    }
}

/// A volley of named weapons, all of which must be usable.
fn named(game: &Game, unit: &Unit, strikes: &[Strike]) -> Result<Vec<Shot>, Illegal> {
    let is_named = |id: &str| strikes.iter().any(|it| it.arm.as_ref().is_none_or(|arm| arm == id));
    let mounts = mounts_among(unit, is_named);
    let mut targets: SmallVec<[Option<UnitId>; 4]> = smallvec![None; mounts.len()];
    for strike in strikes {
        let id = match &strike.arm {
            Some(id) => id,
            None => &unit.weapon(None)?.id,
        };
        let target = match id == SHIELDS_ID {
            true => check_shields(game, unit).map(|()| unit)?,
            false => game.target(unit, strike.target)?,
        };
        // Of several copies of a weapon, the first that can fire does.
        let mut outcome: Option<Result<(), Illegal>> = None;
        for (mount, aimed) in mounts.iter().zip(&mut targets) {
            if !matches!(outcome, Some(Ok(()))) && mount.id() == id && aimed.is_none() {
                outcome = Some(mount.check(game, unit, target).map(|()| *aimed = Some(target.id)));
            }
        }
        match outcome {
            Some(outcome) => outcome?,
            None if mounts.iter().any(|mount| mount.id() == id) => {
                illegal!("{} is named twice, and takes one die a round.", Blank::Id(id.clone()))
            }
            None => illegal!("{} has no {}.", unit, id),
        }
    }
    let shot = |(mount, target): (Mount, Option<UnitId>)| {
        Some(Shot { mount, target: target?, usable: Ok(()) })
    };
    Ok(mounts.into_iter().zip(targets).filter_map(shot).collect())
}

/// The first `count` mounts, of which one must be usable.
fn first(game: &Game, unit: &Unit, count: usize, at: UnitId) -> Result<Vec<Shot>, Illegal> {
    let (mounts, target) = (mounts(unit), game.target(unit, at)?);
    if count == 0 || count > mounts.len() {
        illegal!(
            "{}d20 does not fit {}, which has {} ({}).",
            Number::open(i64::try_from(count).unwrap_or(i64::MAX)),
            unit,
            Blank::Counted(unit.own(mounts.len() as i64), "slot"),
            Blank::Words(mounts.iter().map(|mount| Name::new(mount.id())).collect()),
        );
    }
    let shot = |mount: Mount| Shot { usable: mount.check(game, unit, target), mount, target: at };
    let volley: Vec<Shot> = mounts.into_iter().take(count).map(shot).collect();
    if volley.iter().all(|shot| shot.usable.is_err()) {
        return Err(Illegal::All(
            volley.into_iter().filter_map(|shot| shot.usable.err()).collect(),
        ));
    }
    Ok(volley)
}

fn check_shields(game: &Game, unit: &Unit) -> Result<(), Illegal> {
    let ready = unit.fight.tally.get(&ThisFight::ShieldsReady);
    if !stats::is_imperial_titan(unit) {
        illegal!("Only an Imperial Titan can restore its shields.");
    }
    unit.require_unblocked(SHIELDS_ID)?;
    if ready > game.round().into() {
        illegal!("Shields can be tried only every other round: next in round {}.", unit.own(ready));
    }
    if unit.left(SHIELDS).value == unit.sheet.number(SHIELDS) {
        illegal!("Shields are already full.");
    }
    Ok(())
}
