//! Moving, and range.

use super::Play;
use crate::position::{metres, within};
use crate::refusal::refuse;
use crate::{Heading, Line, Position, Refusal, Unit, UnitId};

/// The length of a walk, in metres.
const WALK: f64 = 5.0;

/// A turn is one walk and an action, or this many walks.
pub(crate) const WALKS: usize = 2;

/// How far a unit may walk next, in a system whose turn is a walk and an action.
pub(crate) fn walk(unit: &Unit) -> Result<f64, Refusal> {
    if unit.round.acted {
        refuse!("{} has already acted this round.", unit.name);
    }
    Ok(WALK)
}

/// What is left of a round's movement, in a system that lets a unit split it.
pub(crate) fn remaining(unit: &Unit, a_round: f64) -> Result<f64, Refusal> {
    let left = a_round - unit.round.moves.iter().sum::<f64>();
    if within(left, 0.0) {
        refuse!("{} cannot move any further this round.", unit.name);
    }
    Ok(left)
}

/// Refuses a target beyond `range`, where both units are placed.
pub(crate) fn check_range(
    unit: &Unit,
    target: &Unit,
    weapon: &str,
    range: Option<f64>,
) -> Result<(), Refusal> {
    match (unit.distance(target), range) {
        (Some(distance), Some(range)) if !within(distance, range) => {
            let (name, distance, range) = (&target.name, metres(distance), metres(range));
            let reason =
                format!("{name} is {distance} away, out of the range of {weapon} ({range}).");
            Err(Refusal::new(reason).with_example(format!("/move toward {}", target.id)))
        }
        _ => Ok(()),
    }
}

/// Makes a move. Before the fight begins, a move spends nothing.
pub(crate) fn go(play: &mut Play<'_>, id: UnitId, heading: Heading) -> Result<(), Refusal> {
    let (rules, unit) = (play.game.rules(), play.game.unit(id)?);
    let stride = rules.stride(unit)?;
    let (from, to) = match (unit.position, heading) {
        (None, Heading::To(point)) => (None, point),
        (None, _) => return Err(unplaced(unit).with_example("/move 0,0")),
        (Some(from), _) => (Some(from), destination(play, unit, from, heading, stride)?),
    };
    let length = from.map_or(stride, |from| from.distance(to));
    if !within(length, stride) {
        let reason = Line::from(format!("That is {}, and {} can move ", metres(length), unit.name));
        return Err(Refusal::new(reason.then(unit.veil(metres(stride), "less")).text(" now.")));
    }

    play.heading_of(id, |name| format!("{name} moves"))?;
    let running = play.game.is_running();
    let unit = play.game.unit_mut(id)?;
    unit.position = Some(to);
    unit.round.moves.extend(running.then_some(length));
    let unit = play.game.unit(id)?;
    let mut line = Line::from(match from {
        Some(from) => format!("{from} → {to} · {}", metres(length)),
        None => format!("Placed at {to}"),
    });
    let gaps = play.game.foes(unit).into_iter().filter_map(|foe| Some((unit.distance(foe)?, foe)));
    if let Some((gap, foe)) = gaps.min_by(|left, right| left.0.total_cmp(&right.0)) {
        line = line.text(format!(" · {} from {}", metres(gap), foe.name));
    }
    let ends_turn = running && rules.move_ends_turn(unit);
    play.say(line);
    if ends_turn {
        play.take_action(id)?;
    }
    Ok(())
}

fn destination(
    play: &Play<'_>,
    unit: &Unit,
    from: Position,
    heading: Heading,
    stride: f64,
) -> Result<Position, Refusal> {
    let (Heading::Toward(other, length) | Heading::Away(other, length)) = heading else {
        return Ok(if let Heading::To(point) = heading { point } else { from });
    };
    let other = play.game.on_field(other)?;
    if other.id == unit.id {
        refuse!("{} cannot move toward or away from itself.", unit.name);
    }
    let goal = other.position.ok_or_else(|| unplaced(other))?;
    let gap = from.distance(goal);
    let reach = play.outline().reach;
    let length = match (heading, length) {
        (_, Some(length)) if length.is_nan() || length <= 0.0 => refuse!("A distance is above 0."),
        (Heading::Away(..), length) => -length.unwrap_or(stride),
        (_, Some(length)) if within(length, stride) => length.min(gap),
        (_, Some(length)) => length,
        (_, None) if within(gap, reach) => refuse!("{} is already within reach.", other.name),
        (_, None) => stride.min(gap - reach),
    };
    Ok(from.toward(goal, length))
}

fn unplaced(unit: &Unit) -> Refusal {
    Refusal::new(format!("{} has no position on the field, so range is not checked.", unit.name))
}
