//! Rolling a volley: each shot, and the try for shields.

use super::volley::{Shot, Slot, fired};
use super::{
    CLASS, DC, ROUTS, SHIELDS, SKIPS_SHIELDS, SPECIAL, TO_DEGREES, TO_HIT, Titan, class_bonus,
    is_imperial_titan,
};
use crate::refusal::refuse;
use crate::systems::System;
use crate::text::{bonus, capitalised, d20};
use crate::thing::Thing;
use crate::{Game, Line, Play, Refusal, Role, Tone, Unit, UnitId, counted};

const SHIELDS_DC: i64 = 12;
/// In a unit's tally for the fight: the first round in which it may try its shields again.
const SHIELDS_READY: &str = "shields_ready";

pub(super) fn fire(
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

pub(super) fn check_shields(game: &Game, unit: &Unit) -> Result<(), Refusal> {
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
