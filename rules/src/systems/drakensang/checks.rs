//! Checks: a d20 against each attribute, with a skill to pay for what the dice overshoot.

use super::stats::{AGILITY, ATTRIBUTES, COURAGE, INTUITION};
use crate::Names;
use crate::dice::{Role, bounded};
use crate::ids::Name;
use crate::model::event::{Act, Event, Verdict};
use crate::model::field::Slot;
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::roll::{Goal, Outcome, Roll, RollDice, SkillCheck, Title};
use crate::model::unit::Unit;
use crate::refusal::Hint;
use crate::resolve::Resolver;

/// The one or three attributes that were typed for a check, and the talent after them, if any.
pub(super) fn read(unit: &Unit, typed: &[String]) -> Result<(Vec<Slot>, Option<Term>), Illegal> {
    let names = Names::numbered("attribute", ATTRIBUTES.map(|it| unit.stat_name(it).as_str()));
    let words: Vec<&str> = typed.iter().flat_map(|words| words.split('/')).collect();
    let names_talent = |count: &usize| {
        let rest = words.get(*count..).unwrap_or_default();
        let is_attribute = |word: &&str| names.best(word).is_some();
        let (is_own, follows) = (unit.has_own(&rest.join(" ")), *count == 3 || words.len() == 2);
        rest.first().is_some_and(|first| is_own || follows && !is_attribute(first))
    };
    let (words, talent) =
        words.split_at([3, 1].into_iter().find(names_talent).unwrap_or(words.len()));
    let found = words.iter().map(|word| Ok(ATTRIBUTES[names.pick(word)?]));
    let found = found.collect::<Result<Vec<Slot>, Illegal>>()?;
    if !matches!(found.len(), 1 | 3) {
        let example = [COURAGE, INTUITION, AGILITY].map(|it| unit.stat_name(it).to_string());
        illegal!("A check takes one attribute, or three and a skill."; Hint::Check(example.into(), 5));
    }
    let talent = (!talent.is_empty()).then(|| own_talent(unit, &talent.join(" ")));
    Ok((found, talent.transpose()?))
}

/// A number of the unit's own, as a skill.
fn own_talent(unit: &Unit, typed: &str) -> Result<Term, Illegal> {
    let mut talents = Names::new("talent");
    for (name, ..) in unit.own_names().iter() {
        if let Some(value) = unit.sheet.own_number(name) {
            talents.push((Name::new(name), value), name, name);
        }
    }
    let (name, value) = talents.pick(typed)?;
    Ok(Term::new(&name, unit.own(value)))
}

/// A check that is an action of its own. A number after a talent adds to it.
pub(super) fn test(
    play: &mut Resolver<'_>,
    unit: &Unit,
    typed: &[String],
    skill: Option<i64>,
    modifier: i64,
) -> Result<(), Illegal> {
    let (attributes, talent) = read(unit, typed)?;
    let names = attributes.iter().map(|it| unit.stat_name(*it).clone()).collect();
    play.begin_act(unit.id, Act::Check(names));
    let skill = match talent {
        Some(Term { name, amount }) => {
            let terms = unit.modifiers(bounded(modifier + skill.unwrap_or(0))).collect();
            Some(Goal { terms, stat: Some(name), ..Goal::new(None, amount) })
        }
        None => {
            let terms: Vec<Term> = unit.modifiers(modifier).collect();
            (skill.is_some() || terms.iter().any(|it| it.amount.value != 0)).then(|| Goal {
                terms,
                ..Goal::new(None, Number::open(bounded(skill.unwrap_or(0))))
            })
        }
    };
    let succeeds = roll(play, unit, &attributes, skill)?;
    play.verdict(Verdict::of_check(succeeds));
    Ok(())
}

/// Rolls a d20 for each attribute. A skill below zero lowers them all instead of paying.
///
/// A lone die fails on a 20, whatever it had to meet.
pub(super) fn roll(
    play: &mut Resolver<'_>,
    unit: &Unit,
    attributes: &[Slot],
    skill: Option<Goal>,
) -> Result<bool, Illegal> {
    let total = skill.as_ref().map(Goal::total).unwrap_or_default();
    let (points, penalty) = (total.at_least(0), total.min(Number::open(0)));
    let (mut dice, mut overshoot) = (Vec::new(), Number::open(0));
    for (index, attribute) in attributes.iter().enumerate() {
        let limit = unit.stat(*attribute) + penalty;
        let excess = |face: u32| (Number::open(face) - limit).at_least(0);
        // Every failure is alike, and after the last die so is every success.
        let most = if index + 1 == attributes.len() { 0 } else { points.value };
        let grade =
            |face: u32| (points.value - overshoot.value - excess(face).value).clamp(-1, most);
        let fumbles = |face: u32| face == 20 && attributes.len() == 1;
        let grade = |face: u32| if fumbles(face) { -1 } else { grade(face) };
        let face = play.dice.graded(Role::ATTACK.by(unit.id), 20, &grade)?;
        if fumbles(face) {
            let title = Title::Thing(unit.stat_name(*attribute).clone());
            let roll = Roll::new(unit.id, title, RollDice::low_d20(face));
            play.emit(|| Roll { result: Some(Outcome::success(false)), ..roll });
            play.emit(|| Event::remark(phrase!("A natural 20 always fails.")));
            return Ok(false);
        }
        overshoot = overshoot + excess(face);
        dice.push((face, Term::new(unit.stat_name(*attribute), limit)));
    }
    play.emit(|| Event::Checked(Box::new(SkillCheck { skill, dice, points, overshoot })));
    Ok(overshoot.value <= points.value)
}
