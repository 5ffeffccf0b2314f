//! Challenges: 2d6 plus an attribute must reach a number.

use volley_dice::Expr;

use super::stats::{ARMOUR, BRAWN, MAGIC, SPEED};
use crate::dice::Role;
use crate::model::event::{Act, Verdict};
use crate::model::field::{self, Slot};
use crate::model::number::{Number, Sources, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::{Goal, Outcome, Roll, RollDice, Title};
use crate::model::unit::Unit;
use crate::refusal::Hint;
use crate::resolve::Resolver;
use crate::{Names, UnitId};

const ATTRIBUTES: [Slot; 4] = [SPEED, BRAWN, MAGIC, ARMOUR];

/// The attribute that was typed, and the number to reach.
pub(super) fn read(
    unit: &Unit,
    typed: &[String],
    goal: Option<i64>,
) -> Result<(Slot, i64), Illegal> {
    let ([typed], Some(goal)) = (typed, goal) else {
        let example = Hint::Check(vec![unit.stat_name(SPEED).to_string()], 9);
        illegal!("A challenge takes one attribute and the number to reach."; example);
    };
    let names = Names::numbered("attribute", ATTRIBUTES.map(|it| unit.stat_name(it).as_str()));
    Ok((ATTRIBUTES[names.pick(&field::key(typed))?], goal))
}

pub(super) fn face(
    play: &mut Resolver<'_>,
    by: UnitId,
    typed: &[String],
    goal: Option<i64>,
    modifier: i64,
) -> Result<(), Illegal> {
    let unit = play.game.get(by)?;
    let (attribute, goal) = read(unit, typed, goal)?;
    let attribute = unit.term(attribute);
    let name = attribute.name.clone();
    let added: Vec<Term> = [attribute].into_iter().chain(unit.modifiers(modifier)).collect();
    play.begin_act(by, Act::Challenge(name));
    let dice = play.throw(Sources::Nobody, Role::ATTACK.by(by), &Expr::dice(2, 6))?;
    let roll = Roll {
        added: Some(added),
        goal: Some(Goal::new(None, Number::open(goal))),
        ..Roll::new(by, Title::None, RollDice::Many(dice))
    };
    let succeeds = roll.total().value >= goal;
    play.emit(|| Roll { result: Some(Outcome::success(succeeds)), ..roll });
    play.verdict(Verdict::of_check(succeeds));
    Ok(())
}
