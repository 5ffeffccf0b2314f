//! Moving, and range.

use super::Resolver;
use super::game::Game;
use crate::model::action::Heading;
use crate::model::event::{Act, Event, Move};
use crate::model::phrase::{Blank, Illegal, illegal, phrase};
use crate::model::unit::Unit;
use crate::position::{EDGE, within};
use crate::refusal::Hint;
use crate::{Position, UnitId};

/// The length of a walk, in metres.
const WALK: f64 = 5.0;

/// How far a unit with no limit on its speed backs away, in reaches.
const RETREAT: f64 = 6.0;

/// A turn is one walk and an action, or this many walks.
pub(crate) const WALKS: usize = 2;

/// How far a unit may walk next, in a system whose turn is a walk and an action.
pub(crate) fn walk(unit: &Unit) -> Result<f64, Illegal> {
    unit.require_action().map(|()| WALK)
}

/// What is left of a round's movement, in a system that lets a unit split it.
pub(crate) fn remaining(unit: &Unit, a_round: f64) -> Result<f64, Illegal> {
    let left = a_round - unit.round.moves.iter().sum::<f64>();
    if within(left, 0.0) {
        illegal!("{} cannot move any further this round.", unit);
    }
    Ok(left)
}

/// Refuses a target beyond `range`, where both units are placed.
pub(crate) fn check_range(
    unit: &Unit,
    target: &Unit,
    weapon: impl Into<Blank>,
    range: Option<f64>,
) -> Result<(), Illegal> {
    match (unit.distance(target), range) {
        (Some(distance), Some(range)) if !within(distance, range) => illegal!(
            "{} is {} away, out of the range of {} ({}).",
            target, Blank::Metres(distance), weapon.into(), Blank::Metres(range);
            Hint::MoveToward(target.id)
        ),
        _ => Ok(()),
    }
}

/// Where a move would end, and how much of the unit's movement it would take.
pub(super) fn plan(game: &Game, unit: &Unit, heading: Heading) -> Result<(Position, f64), Illegal> {
    let stride = game.system.rules.stride(unit)?;
    let (from, to) = match (unit.position, heading) {
        (None, Heading::To(point)) => return Ok((point, stride)),
        (None, _) => return Err(unplaced(unit, Some(Hint::MoveToOrigin))),
        (Some(from), _) => (from, destination(game, unit, from, heading, stride)?),
    };
    let length = from.distance(to);
    if !within(length, stride) {
        let (length, stride) = (Blank::Metres(length), Blank::Metres(stride));
        illegal!("That is {}, and {} can move {} now.", length, unit, stride);
    }
    Ok((to, length))
}

/// Makes a move. Before the fight begins, a move spends nothing.
pub(super) fn go(play: &mut Resolver<'_>, id: UnitId, heading: Heading) -> Result<(), Illegal> {
    let (to, length) = plan(play.game, play.game.get(id)?, heading)?;
    play.begin_act(id, Act::Move);
    let is_running = play.game.is_running();
    let unit = play.game.get_mut(id)?;
    let from = unit.position.replace(to);
    unit.round.moves.extend(is_running.then_some(length));

    let unit = play.game.get(id)?;
    let others = match heading {
        Heading::Toward(other, _) | Heading::Away(other, _) => vec![play.game.get(other)?],
        Heading::To(_) => play.game.foes(unit),
    };
    let gaps = others.into_iter().filter_map(|foe| Some((foe.id, unit.distance(foe)?)));
    let nearest = gaps.min_by(|left, right| left.1.total_cmp(&right.1));
    let ends_turn = is_running && play.game.system.rules.move_ends_turn(unit);
    play.emit(|| Event::Moved(Move { from, to, heading, nearest }));
    if ends_turn { play.spend_action(id) } else { Ok(()) }
}

fn destination(
    game: &Game,
    unit: &Unit,
    from: Position,
    heading: Heading,
    stride: f64,
) -> Result<Position, Illegal> {
    let (other, length) = match heading {
        Heading::To(point) => return Ok(point),
        Heading::Toward(other, length) | Heading::Away(other, length) => (other, length),
    };
    let other = game.on_field(other)?;
    if other.id == unit.id {
        illegal!("{} cannot move toward or away from itself.", unit);
    }
    let goal = other.position.ok_or_else(|| unplaced(other, None))?;
    let (gap, reach) = (from.distance(goal), game.schema().reach);
    let length = match (heading, length) {
        (_, Some(length)) if length.is_nan() || length <= 0.0 => illegal!("A distance is above 0."),
        (Heading::Away(..), None) if stride > EDGE => -RETREAT * reach,
        (Heading::Away(..), length) => -length.unwrap_or(stride),
        (_, Some(length)) if within(length, stride) => length.min(gap),
        (_, Some(length)) => length,
        (_, None) if within(gap, reach) => illegal!("{} is already within reach.", other),
        (_, None) => stride.min(gap - reach),
    };
    Ok(from.toward(goal, length))
}

fn unplaced(unit: &Unit, hint: Option<Hint>) -> Illegal {
    Illegal::new(phrase!("{} has no position on the field, so range is not checked.", unit), hint)
}
