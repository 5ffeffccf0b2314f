//! 40k Titan Quest: volleys of d20s against a DC, with degrees of success.

use std::sync::Arc;

use super::{Order, Outline, System, common_action};
use crate::field::{Field, Kind};
use crate::minds::MIND;
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::{bonus, capitalised, d20};
use crate::thing::{Category, Thing};
use crate::{
    Action, Aim, Arm, Game, Line, Play, Refusal, Role, Side, Strike, Tone, Unit, UnitId, Verb,
    counted,
};

const CLASSES: &[&str] = &["infantry", "light", "heavy", "titan"];
const CLASS: Field = Field::new(
    "class",
    Kind::Word { default: "titan", choices: CLASSES },
    "what kind of target it is",
);
const DC: Field = Field::number("dc", 10, "the total that a shot at it must reach");
const HULL: Field = Field::new("hull", Kind::Pool { default: 5 }, "destroyed at 0");
const SHIELDS: Field = Field::new("shields", Kind::Pool { default: 0 }, "take damage first");
const IMPERIAL: Field = Field::flag("imperial", "an Imperial Titan can restore its shields");
const SPEED: Field = Field::count("speed", 100, "metres a round");
const MOUNTS: Field = Field::new("mounts", Kind::Optional, "the most weapons that it can carry");
const WEAPONS: Field =
    Field::new("weapons", Kind::Things(Category::Weapon), "in the order carried");

const AGAINST: [&Field; 4] = [
    &Field::new("infantry", Kind::Optional, "bonus against infantry"),
    &Field::new("light", Kind::Optional, "bonus against light vehicles"),
    &Field::new("heavy", Kind::Optional, "bonus against heavy vehicles"),
    &Field::new("titan", Kind::Optional, "bonus against titans"),
];
const RANGE: Field = Field::new("range", Kind::Metres, "how far it reaches");
const MELEE: Field = Field::flag("melee", "it takes the last die of a volley");
const SPECIAL: Field = Field::new("special", Kind::Text, "the name of its special rule");
const TO_HIT: Field = Field::number("to_hit", 0, "added for hitting, not for degrees");
const TO_DEGREES: Field = Field::number("to_degrees", 0, "added for degrees, not for hitting");
const ROUTS: Field = Field::new("routs", Kind::Optional, "the degrees that rout infantry");
const SKIPS_SHIELDS: Field = Field::flag("skips_shields", "its damage goes straight to the hull");

const OUTLINE: Outline = Outline {
    id: "titan",
    title: "Titan Quest",
    stats: &[&SHIELDS, &HULL, &CLASS, &DC, &IMPERIAL, &SPEED, &MOUNTS, &MIND, &WEAPONS],
    health: &HULL,
    out: "destroyed",
    things: &[(
        Category::Weapon,
        &[
            AGAINST[0],
            AGAINST[1],
            AGAINST[2],
            AGAINST[3],
            &RANGE,
            &MELEE,
            &SPECIAL,
            &TO_HIT,
            &TO_DEGREES,
            &ROUTS,
            &SKIPS_SHIELDS,
        ],
    )],
    options: &[],
    house_rules: &[],
    order: Order::Sides,
    clauses: &[],
    reach: 25.0,
};

const SHIELDS_DC: i64 = 12;
/// In a unit's tally for the fight: the first round in which it may try its shields again.
const SHIELDS_READY: &str = "shields_ready";

pub(super) struct Titan;

/// One d20 of a volley.
#[derive(Clone)]
enum Slot {
    /// A weapon, and how many of the same kind are carried before it.
    Weapon(Arc<Thing>, usize),
    Shields,
}

impl System for Titan {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, unit: &Unit) -> Vec<Arm> {
        let weapons = unit.things(Category::Weapon).into_iter();
        let weapons = weapons.map(|weapon| Arm::of(weapon, Aim::Foe, range(weapon)));
        let (id, name) = (SHIELDS.name.to_owned(), capitalised(SHIELDS.name));
        weapons.chain([Arm { id, name, aim: Aim::Oneself, range: None }]).collect()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        let unit = play.game.unit(actor)?;
        let volley = match &action.verb {
            Verb::Attack(strikes) => named_volley(play.game, unit, strikes)?,
            Verb::Shields => {
                named_volley(play.game, unit, &[Strike::new(Some(SHIELDS.name), actor)])?
            }
            Verb::Slots(count, target) => slot_volley(play.game, unit, *count, *target)?,
            _ => return common_action(play, actor, action),
        };
        fire(play, actor, volley, action.modifier)
    }

    fn stride(&self, unit: &Unit) -> Result<f64, Refusal> {
        movement::remaining(unit, unit.number(&SPEED) as f64)
    }

    fn move_ends_turn(&self, _: &Unit) -> bool {
        false
    }

    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        let shielded = play.drain(target, &SHIELDS, damage)?;
        play.wound(target, damage - shielded)?;
        Ok(Line::new())
    }

    fn staying_power(&self, unit: &Unit) -> i64 {
        unit.left(&SHIELDS) + unit.left(&HULL)
    }

    fn validate_thing(&self, weapon: &Thing) -> Result<(), Refusal> {
        if weapon.id == SHIELDS.name {
            refuse!("A weapon cannot be called shields: that word is the shields roll.");
        }
        if AGAINST.iter().all(|class| weapon.props.optional(class).is_none()) {
            refuse!("It can hurt nothing: give it a bonus for infantry, light, heavy or titan.");
        }
        Ok(())
    }

    fn after_fight(&self, play: &mut Play<'_>, _: Option<Side>) -> Result<(), Refusal> {
        for unit in play.ids(|unit| !unit.is_out()) {
            play.refill(unit, &SHIELDS)?;
        }
        Ok(())
    }

    fn validate(&self, unit: &Unit) -> Result<(), Refusal> {
        let carried = unit.things(Category::Weapon).len();
        match unit.stats.optional(&MOUNTS) {
            Some(mounts) if carried as i64 > mounts => {
                refuse!("{} carries at most {}.", unit.name, counted(mounts, "weapon"))
            }
            _ => Ok(()),
        }
    }

    /// Every gun, which is one die each.
    fn standard_attack(&self, _: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        let weapons = unit.things(Category::Weapon);
        let guns = weapons.iter().filter(|weapon| !weapon.props.flag(&MELEE)).count();
        match guns {
            0 => weapons.first().map(|weapon| Action::attack(Some(&weapon.id), target.id)),
            _ => Some(Action::new(Verb::Slots(guns, target.id))),
        }
    }

    /// The whole volley first, then each of its parts.
    fn attacks(&self, game: &Game, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        let usable = slots(unit).into_iter().filter(|slot| slot.check(game, unit, target).is_ok());
        let strikes: Vec<Strike> =
            usable.map(|slot| Strike::new(Some(slot.id()), target.id)).collect();
        let weapons = strikes.iter().filter_map(|strike| strike.arm.as_deref());
        let mut attacks: Vec<(String, Action)> = weapons
            .filter(|id| *id != SHIELDS.name)
            .map(|id| (capitalised(id), Action::attack(Some(id), target.id)))
            .collect();
        if strikes.len() > 1 {
            attacks.insert(0, ("Volley".to_owned(), Action::new(Verb::Attack(strikes))));
        }
        attacks
    }
}

impl Slot {
    fn id(&self) -> &str {
        match self {
            Self::Weapon(weapon, _) => &weapon.id,
            Self::Shields => SHIELDS.name,
        }
    }

    /// Refuses a slot that `unit` cannot use on `target` now.
    fn check(&self, game: &Game, unit: &Unit, target: &Unit) -> Result<(), Refusal> {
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
struct Shot {
    slot: Slot,
    target: UnitId,
    usable: Result<(), Refusal>,
}

/// A unit's slots in the order that they take dice: guns, shields, then melee weapons.
fn slots(unit: &Unit) -> Vec<Slot> {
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
fn named_volley(game: &Game, unit: &Unit, strikes: &[Strike]) -> Result<Vec<Shot>, Refusal> {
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
fn slot_volley(game: &Game, unit: &Unit, count: usize, at: UnitId) -> Result<Vec<Shot>, Refusal> {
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

fn fire(
    play: &mut Play<'_>,
    actor: UnitId,
    volley: Vec<Shot>,
    modifier: i64,
) -> Result<(), Refusal> {
    let mut targets: Vec<&str> = Vec::new();
    for shot in volley.iter().filter(|shot| !matches!(shot.slot, Slot::Shields)) {
        let name = play.game.unit(shot.target)?.name();
        targets.extend((!targets.contains(&name)).then_some(name));
    }
    let (name, split) = (play.game.unit(actor)?.name(), targets.len() > 1);
    play.heading(match targets.is_empty() {
        true => format!("{name} tries its shields"),
        false => format!("{name} fires on {}", targets.join(" and ")),
    });
    for Shot { slot, target, usable } in volley {
        let mut label = Line::new().strong(capitalised(slot.id()));
        if split && !matches!(slot, Slot::Shields) {
            label = label.text(format!(" at {}", play.game.unit(target)?.name));
        }
        let result = match (usable, slot) {
            (Err(why), _) => {
                let face = play.dice.graded(Role::ATTACK, 20, &|_| 0)?;
                Line::from(format!("[{face}] discarded: ")).then(why.reason().clone())
            }
            (Ok(()), Slot::Shields) => try_shields(play, actor)?,
            (Ok(()), Slot::Weapon(weapon, copy)) => {
                play.game.unit_mut(actor)?.round.tally.add(&fired(&weapon, copy), 1);
                shoot(play, actor, &weapon, target, modifier)?
            }
        };
        play.say(label.text(" ").then(result));
    }
    Ok(())
}

fn shoot(
    play: &mut Play<'_>,
    actor: UnitId,
    weapon: &Thing,
    at: UnitId,
    modifier: i64,
) -> Result<Line, Refusal> {
    let target = play.game.unit(at)?;
    if target.is_out() {
        let face = play.dice.graded(Role::ATTACK, 20, &|_| 0)?;
        return Ok(format!("[{face}] wasted: {} is already destroyed", target.name).into());
    }
    let (dc, against) = (target.number(&DC), class_bonus(weapon, target).unwrap_or(0));
    let (to_hit, to_degrees) = (weapon.props.number(&TO_HIT), weapon.props.number(&TO_DEGREES));
    let total = |face: u32| i64::from(face) + against + modifier;
    let degrees_of =
        |face: u32| (total(face) + to_hit >= dc).then(|| degrees(total(face) + to_degrees, dc));
    let face = play.dice.graded(Role::ATTACK, 20, &|face| degrees_of(face).unwrap_or(-1))?;

    let special = weapon.props.word(&SPECIAL);
    let special = if special.is_empty() { "special" } else { special };
    let sum = Line::from(format!(" {against:+}")).then(bonus(modifier, "modifier"));
    let mut sum = sum.text(" = ").strong(total(face));
    if to_hit != 0 {
        sum = sum.text(",").then(bonus(to_hit, special));
    }
    // The weapon's bonus would give away a hidden target's class.
    let sum = target.veil(sum.text(format!(" vs DC {dc}")), bonus(modifier, "modifier"));
    let line = d20(face).then(sum).text(" · ");
    let Some(degrees) = degrees_of(face) else {
        play.tone(if face == 1 { Tone::Fumble } else { Tone::Failure });
        return Ok(line.bad("miss"));
    };

    let mut line = line.good("hit");
    if degrees > 0 {
        line = line.text(format!(", {} of success", counted(degrees, "degree")));
        if to_degrees != 0 {
            line = line.text(format!(" ({to_degrees:+} {special})"));
        }
    }
    let damage = 1 + degrees;
    line = line.text(" · ").strong(format!("{damage} damage"));
    let routed = target.stats.word(&CLASS) == "infantry"
        && weapon.props.optional(&ROUTS).is_some_and(|needed| degrees >= needed);
    if weapon.props.flag(&SKIPS_SHIELDS) {
        play.wound(at, damage)?;
        line = line.text(format!(", past shields ({special})"));
    } else {
        Titan.absorb(play, at, damage)?;
    }
    if routed {
        play.wound(at, i64::MAX)?;
        line = line.text(" · ").good("routed").text(format!(" ({special})"));
    }
    play.record_hit(actor, at, damage)?;
    play.tone(if face == 20 { Tone::Crit } else { Tone::Success });
    Ok(line)
}

fn check_shields(game: &Game, unit: &Unit) -> Result<(), Refusal> {
    let ready = unit.fight.tally.get(SHIELDS_READY);
    if !is_imperial_titan(unit) {
        refuse!("Only an Imperial Titan can restore its shields.");
    }
    if ready > game.round().into() {
        refuse!("Shields can be tried only every other round: next in round {ready}.");
    }
    if unit.left(&SHIELDS) == unit.number(&SHIELDS) {
        refuse!("Shields are already full.");
    }
    Ok(())
}

fn try_shields(play: &mut Play<'_>, actor: UnitId) -> Result<Line, Refusal> {
    let ready = i64::from(play.game.round()) + 2;
    play.game.unit_mut(actor)?.fight.tally.set(SHIELDS_READY, ready);
    let points = |face: u32| match i64::from(face) {
        face if face >= SHIELDS_DC => 1 + degrees(face, SHIELDS_DC),
        _ => 0,
    };
    let face = play.dice.graded(Role::ATTACK, 20, &points)?;
    let line = d20(face).text(format!(" vs {SHIELDS_DC} · "));
    if points(face) == 0 {
        play.tone(Tone::Failure);
        return Ok(line.bad("failure"));
    }
    let restored = play.restore(actor, &SHIELDS, points(face))?;
    play.tone(Tone::Success);
    let amount = play.game.unit(actor)?.veil(format!(" · {restored} restored"), "");
    Ok(line.good("success").then(amount))
}

/// One for every full 2 above the DC.
fn degrees(total: i64, dc: i64) -> i64 {
    (total - dc).max(0) / 2
}

fn class_bonus(weapon: &Thing, target: &Unit) -> Option<i64> {
    let class = target.stats.word(&CLASS);
    weapon.props.optional(AGAINST.iter().find(|field| field.name == class)?)
}

fn range(weapon: &Thing) -> Option<f64> {
    weapon.props.metres(&RANGE).or(weapon.props.flag(&MELEE).then_some(OUTLINE.reach))
}

fn is_imperial_titan(unit: &Unit) -> bool {
    unit.stats.flag(&IMPERIAL) && unit.stats.word(&CLASS) == "titan"
}

/// A weapon's name in its unit's tally for the round.
fn fired(weapon: &Thing, copy: usize) -> String {
    format!("{} {copy}", weapon.id)
}
