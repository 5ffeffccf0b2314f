//! An attack with a weapon: the attack die, the one defence of a round, and damage.

use super::formulas;
use super::stats::{ARMOUR, DODGE, ENDURANCE, PA, STRENGTH};
use super::weapons::{self, DAMAGE, Form, STEP, THRESHOLD, special};
use crate::UnitId;
use crate::dice::Role;
use crate::ids::Name;
use crate::model::action::Action;
use crate::model::event::{Act, Event, Verdict};
use crate::model::field::{Category, Slot};
use crate::model::number::Term;
use crate::model::phrase::{Illegal, illegal, phrase};
use crate::model::roll::{
    Cause, Damage, Goal, Natural, Outcome, Protection, Roll, RollDice, Title,
};
use crate::model::tally::ThisRound;
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::{Resolver, movement};

/// An attack that is legal.
struct Attack<'a> {
    attacker: &'a Unit,
    target: UnitId,
    weapon: &'a Thing,
    special: Option<&'a Thing>,
}

pub(super) fn check(
    game: &Game,
    unit: &Unit,
    weapon: &Thing,
    at: UnitId,
    action: &Action,
) -> Result<(), Illegal> {
    unit.require_action()?;
    let target = game.target(unit, at)?;
    movement::check_range(unit, target, &weapon.name, Some(weapons::range(weapon)))?;
    match declared(unit, weapon, action)? {
        Some(ability) => {
            unit.require_points(ENDURANCE, ability.props.number(special::COST), ability)
        }
        None => Ok(()),
    }
}

pub(super) fn attack(
    play: &mut Resolver<'_>,
    attacker: &Unit,
    weapon: &Thing,
    target: UnitId,
    action: &Action,
) -> Result<(), Illegal> {
    let attack = Attack { attacker, target, weapon, special: declared(attacker, weapon, action)? };
    play.spend_action(attacker.id)?;
    play.begin_act(attacker.id, Act::Attack(target));
    if let Some(ability) = attack.special {
        let cost = attacker.own(ability.props.number(special::COST));
        play.adjust(attacker.id, ENDURANCE, -cost.value)?;
        let cost = Term::new(attacker.stat_name(ENDURANCE), cost);
        play.emit(|| Event::Paid { what: ability.name.clone(), cost });
    }
    let (face, succeeds) = attack.roll(play, action.modifier)?;
    if !succeeds || attack.is_defended(play, action.behind)? {
        play.verdict(if face == 20 { Verdict::Fumble } else { Verdict::Miss });
        return Ok(());
    }
    play.verdict(if face == 1 { Verdict::Crit } else { Verdict::Hit });
    attack.deal_damage(play, face == 1)
}

impl Attack<'_> {
    fn roll(&self, play: &mut Resolver<'_>, modifier: i64) -> Result<(u32, bool), Illegal> {
        let (by, name) = (self.attacker.id, Form::of(self.weapon).attack_value_name());
        let base = self.attacker.own(formulas::attack_value(&self.attacker.sheet, self.weapon));
        let terms =
            self.of_special(special::AT_MOD).into_iter().chain(self.attacker.modifiers(modifier));
        let goal = Goal { terms: terms.collect(), ..Goal::new(name, base) };
        let (face, succeeds) = roll_under(play, Role::ATTACK.by(by), &goal, true)?;
        play.emit(|| Roll {
            goal: Some(goal),
            result: Some(Outcome::success(succeeds)),
            ..Roll::new(by, Title::Thing(self.weapon.name.clone()), RollDice::low_d20(face))
        });
        Ok((face, succeeds))
    }

    fn is_defended(&self, play: &mut Resolver<'_>, is_behind: bool) -> Result<bool, Illegal> {
        let (id, target) = (self.target, play.game.get_mut(self.target)?);
        if is_behind || target.round.tally.has(&ThisRound::Defended) {
            let why =
                if is_behind { "against an attack from behind" } else { "again in this round" };
            play.emit(|| Event::remark(phrase!("{} cannot defend {}", id, why)));
            return Ok(false);
        }
        target.round.tally.mark(ThisRound::Defended);
        let parries = Form::of(self.weapon) == Form::Melee
            && !target.sheet.lacks(PA)
            && target.sheet.number(PA) >= target.sheet.number(DODGE);
        let (stat, name, title, outcome) = match parries {
            true => (PA, "PA", "Parry", "parried"),
            false => (DODGE, "dodge", "Dodge", "dodged"),
        };
        let terms =
            self.of_special(special::LOWERS_DEFENCE).map(|term| -term).into_iter().collect();
        let goal = Goal { terms, ..Goal::new(Some(name), target.stat(stat)) };
        let (face, succeeds) = roll_under(play, Role::DEFENCE.by(id), &goal, false)?;
        play.emit(|| Roll {
            goal: Some(goal),
            result: Some(Outcome::new(if succeeds { outcome } else { "failure" }, !succeeds)),
            ..Roll::new(id, Title::Thing(Name::new_static(title)), RollDice::low_d20(face))
        });
        Ok(succeeds)
    }

    fn deal_damage(&self, play: &mut Resolver<'_>, is_crit: bool) -> Result<(), Illegal> {
        let (attacker, by, on, props) =
            (self.attacker, self.attacker.id, self.target, &self.weapon.props);
        let dice = play.throw_own(by, Role::DAMAGE.by(by), props.dice(DAMAGE))?;
        let mut strength = attacker.term(STRENGTH);
        strength.amount = strength.amount.map(|value| {
            let above = props.optional(THRESHOLD).map_or(0, |threshold| value - threshold);
            above.max(0) / props.number(STEP).max(1)
        });
        let added = [Some(strength), self.of_special(special::ADDS_DAMAGE)];
        let times = if is_crit { 2 } else { 1 };
        let force = (dice.total + Term::sum(added.iter().flatten())).at_least(0) * times;
        let armour = play.game.get(on)?.term(ARMOUR);
        let pierces = self.special.is_some_and(|it| it.props.flag(special::IGNORES_ARMOUR));
        let amount = if pierces { force } else { (force - armour.amount).at_least(0) };
        play.emit(|| Damage {
            added: added.into_iter().flatten().collect(),
            times: (times, is_crit.then_some(Natural::Crit)),
            force,
            protection: match pierces {
                true => Protection::Ignored(armour.name, Vec::new()),
                false => Protection::Less(vec![armour]),
            },
            amount,
            ..Damage::new(on, Cause::Hit, dice)
        });
        play.wound(on, amount.value)?;
        play.record_hit(by, on, amount.value)?;

        let of_special = self.special.map(|it| special::INFLICTS.of(it)).transpose()?.flatten();
        for effect in weapons::INFLICTS.of(self.weapon)?.into_iter().chain(of_special) {
            if amount.value > 0 && !play.game.get(on)?.is_out() {
                play.afflict(on, effect)?;
            }
        }
        Ok(())
    }

    /// One number of the special attack, if there is one, under the attack's name.
    fn of_special(&self, field: Slot) -> Option<Term> {
        self.special.map(|it| Term::new(&it.name, self.attacker.own(it.props.number(field))))
    }
}

/// The special attack that an action declares.
fn declared<'a>(
    unit: &'a Unit,
    weapon: &Thing,
    action: &Action,
) -> Result<Option<&'a Thing>, Illegal> {
    let usage = match action.using.as_slice() {
        [] => return Ok(None),
        [usage] if usage.on.is_none() => usage,
        _ => illegal!("An attack takes one special attack, which is for its own target."),
    };
    let Some(ability) = unit.sheet.thing(Category::Ability, &usage.id) else {
        illegal!("{} has no special attack “{}”.", unit, &usage.id);
    };
    match special::form(ability) {
        form if form == Form::of(weapon) => Ok(Some(ability)),
        Form::Missile => illegal!("{} needs a ranged weapon.", &ability.name),
        _ => illegal!("{} needs a melee weapon.", &ability.name),
    }
}

/// A d20 that succeeds at the goal or under. A 1 always does, and a 20 never.
fn roll_under(
    play: &mut Resolver<'_>,
    role: Role,
    goal: &Goal,
    one_is_crit: bool,
) -> Result<(u32, bool), Illegal> {
    let limit = goal.total().value.clamp(1, 19);
    let succeeds = |face: u32| i64::from(face) <= limit;
    let grade = |face: u32| i64::from(succeeds(face)) + i64::from(one_is_crit && face == 1);
    let face = play.dice.graded(role, 20, &grade)?;
    Ok((face, succeeds(face)))
}
