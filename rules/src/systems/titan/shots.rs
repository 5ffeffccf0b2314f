//! Rolling a volley: each shot, and the try for shields.

use super::stats::{self, Class, DC, ROUTS, SHIELDS, SKIPS_SHIELDS, SPECIAL, TO_DEGREES, TO_HIT};
use super::volley::{Mount, Shot};
use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::event::{Act, Event, Unused, Verdict};
use crate::model::number::{Number, Term};
use crate::model::phrase::Illegal;
use crate::model::roll::{
    Cause, Damage, Goal, Healing, Outcome, Protection, Roll, RollDice, Throw, Title,
};
use crate::model::tally::{ThisFight, ThisRound};
use crate::model::thing::Thing;
use crate::resolve::Resolver;

const SHIELDS_DC: i64 = 12;

/// What one weapon's shot needs besides the weapon.
struct Aim {
    by: UnitId,
    at: UnitId,
    /// Whether the volley has several targets, so that each shot must name its own.
    is_split: bool,
    modifier: i64,
}

pub(super) fn fire(
    play: &mut Resolver<'_>,
    by: UnitId,
    volley: Vec<Shot>,
    modifier: i64,
) -> Result<(), Illegal> {
    let mut targets: Vec<UnitId> = Vec::new();
    for shot in volley.iter().filter(|shot| matches!(shot.mount, Mount::Weapon(..))) {
        targets.extend((!targets.contains(&shot.target)).then_some(shot.target));
    }
    let is_split = targets.len() > 1;
    play.begin_act(by, Act::Volley(targets));
    for Shot { mount, target, usable } in volley {
        let title = Title::Id(Name::new(mount.id()));
        let why = match (usable, &mount) {
            (Err(why), _) => Unused::Discarded(why.of(by)),
            (Ok(()), Mount::Shields) => {
                try_shields(play, by, title)?;
                continue;
            }
            (Ok(()), Mount::Weapon(weapon, copy)) => {
                let fired = ThisRound::Fired { weapon: weapon.id.clone(), copy: *copy };
                play.game.get_mut(by)?.round.tally.mark(fired);
                if !play.game.get(target)?.is_out() {
                    shoot(play, weapon, title, &Aim { by, at: target, is_split, modifier })?;
                    continue;
                }
                Unused::Wasted(target)
            }
        };
        let face = play.dice.graded(Role::ATTACK.by(by), 20, &|_| 0)?;
        let at = (is_split && matches!(mount, Mount::Weapon(..))).then_some(target);
        play.emit(|| Event::Unused { title, at, face, why });
    }
    Ok(())
}

pub(super) fn through_shields(
    play: &mut Resolver<'_>,
    on: UnitId,
    damage: i64,
) -> Result<(), Illegal> {
    let shielded = play.drain(on, SHIELDS, damage)?;
    play.wound(on, damage - shielded).map(drop)
}

fn shoot(play: &mut Resolver<'_>, weapon: &Thing, title: Title, aim: &Aim) -> Result<(), Illegal> {
    let (by, at, props) = (aim.by, aim.at, &weapon.props);
    let target = play.game.get(at)?;
    let (dc, is_infantry) = (target.stat(DC), stats::class(target) == Class::Infantry);
    let bonus = Number::of(by, stats::class_bonus(weapon, target).unwrap_or(0)).chosen_by(at);
    let against = stats::class(target).against();
    let (to_hit, to_degrees) = (props.number(TO_HIT), props.number(TO_DEGREES));
    let modifiers = play.game.get(by)?.modifiers(aim.modifier);
    let added: Vec<Term> = [Term::called(against, bonus)].into_iter().chain(modifiers).collect();
    let sum = Term::sum(&added).value;
    let degrees_of = |face: u32| {
        let total = i64::from(face) + sum;
        (total + to_hit >= dc.value).then(|| degrees(total + to_degrees, dc.value))
    };
    let face = play.dice.graded(Role::ATTACK.by(by), 20, &|face| degrees_of(face).unwrap_or(-1))?;
    let degrees = degrees_of(face);

    let special = props.text(SPECIAL).cloned().unwrap_or(Name::new_static("special"));
    play.emit(|| Roll {
        at: aim.is_split.then_some(at),
        added: Some(added),
        to_hit: Some(Term::new(&special, Number::of(by, to_hit))),
        goal: Some(Goal::new(Some("DC"), dc)),
        result: Some(Outcome {
            degrees: degrees.unwrap_or(0),
            to_degrees: Some(Term::new(&special, Number::of(by, to_degrees))),
            ..Outcome::hit(degrees.is_some())
        }),
        ..Roll::new(by, title, RollDice::high_d20(face))
    });
    let Some(degrees) = degrees else {
        play.verdict(if face == 1 { Verdict::Fumble } else { Verdict::Miss });
        return Ok(());
    };

    // The degrees are part of the verdict, which everyone sees, and the damage is only one more.
    let mut damage = Damage::new(at, Cause::Roll, Throw::of(Number::open(1 + degrees)));
    if props.flag(SKIPS_SHIELDS) {
        let shields = play.game.schema().stats[SHIELDS].name.clone();
        damage.protection = Protection::Ignored(shields, vec![special.clone()]);
        play.wound(at, damage.amount.value)?;
    } else {
        through_shields(play, at, damage.amount.value)?;
    }
    play.record_hit(by, at, damage.amount.value)?;
    play.emit(|| damage);
    if is_infantry && props.optional(ROUTS).is_some_and(|needed| degrees >= needed) {
        play.drain(at, stats::HULL, i64::MAX)?;
        play.emit(|| Event::Routed(special));
    }
    play.verdict(if face == 20 { Verdict::Crit } else { Verdict::Hit });
    Ok(())
}

fn try_shields(play: &mut Resolver<'_>, by: UnitId, title: Title) -> Result<(), Illegal> {
    let ready = i64::from(play.game.round()) + 2;
    play.game.get_mut(by)?.fight.tally.set(ThisFight::ShieldsReady, ready);
    let points = |face: u32| match i64::from(face) {
        face if face >= SHIELDS_DC => 1 + degrees(face, SHIELDS_DC),
        _ => 0,
    };
    let face = play.dice.graded(Role::ATTACK.by(by), 20, &points)?;
    let succeeds = points(face) > 0;
    play.emit(|| Roll {
        goal: Some(Goal::new(None, Number::open(SHIELDS_DC))),
        result: Some(Outcome::success(succeeds)),
        ..Roll::new(by, title, RollDice::high_d20(face))
    });
    if succeeds {
        let restored = Number::of(by, play.restore(by, SHIELDS, points(face))?);
        let amount = Some((Throw::of(restored), Name::new_static("restored")));
        play.emit(|| Healing { on: by, cause: None, amount, charges: None });
    }
    play.verdict(Verdict::of_check(succeeds));
    Ok(())
}

/// One for every full 2 above the DC.
fn degrees(total: i64, dc: i64) -> i64 {
    (total - dc).max(0) / 2
}
