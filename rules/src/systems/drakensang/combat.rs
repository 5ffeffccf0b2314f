//! An attack with a weapon: the attack die, the one defence of a round, and damage.

use std::sync::Arc;

use super::stats::{self, ARMOUR, AT, DODGE, ENDURANCE, PA, RC, STRENGTH};
use super::weapons::{
    self, ADDS_DAMAGE, AT_MOD, DAMAGE, EFFORT, Form, IGNORES_ARMOUR, LOWERS_DEFENCE, STEP,
    THRESHOLD,
};
use crate::field::Field;
use crate::play::movement;
use crate::refusal::refuse;
use crate::systems::roll_or_zero;
use crate::text::bonus;
use crate::thing::{Category, Thing};
use crate::{Action, Dice, Effect, Line, Play, Refusal, Role, Tone, Unit, UnitId};

/// In a unit's tally for the round: whether it has spent its defence.
const DEFENDED: &str = "defended";

/// An attack that is legal, with both units as they were before it.
struct Attack<'a> {
    attacker: Unit,
    target: Unit,
    weapon: &'a Thing,
    special: Option<Arc<Thing>>,
}

pub(super) fn attack(
    play: &mut Play<'_>,
    actor: UnitId,
    weapon: &Thing,
    at: UnitId,
    action: &Action,
) -> Result<(), Refusal> {
    play.take_action(actor)?;
    let attacker = play.game.unit(actor)?.clone();
    let target = play.game.target(&attacker, at)?.clone();
    movement::check_range(&attacker, &target, &weapon.name, Some(weapons::range(weapon)))?;
    let special = special(&attacker, weapon, action)?;

    play.heading(format!("{} attacks {}", attacker.name, target.name));
    if let Some(special) = &special {
        let cost = special.props.number(&EFFORT);
        play.pay(actor, &ENDURANCE, cost, &special.name)?;
        play.say(Line::new().strong(&special.name).text(format!(" · {cost} endurance")));
    }
    let attack = Attack { attacker, target, weapon, special };
    let (face, succeeds) = attack.roll(play, action.modifier)?;
    if !succeeds || attack.is_defended(play, action.behind)? {
        play.tone(if face == 20 { Tone::Fumble } else { Tone::Failure });
        return Ok(());
    }
    play.tone(if face == 1 { Tone::Crit } else { Tone::Success });
    attack.deal_damage(play, face == 1)
}

impl Attack<'_> {
    fn roll(&self, play: &mut Play<'_>, modifier: i64) -> Result<(u32, bool), Refusal> {
        let (stat, working) = match Form::of(self.weapon) {
            Form::Missile => (&RC, stats::ranged(&self.attacker, self.weapon)),
            _ => (&AT, stats::attack(&self.attacker, self.weapon)),
        };
        let own = working.value + self.attacker.boost(stat);
        let (special, named) = self.special(&AT_MOD, 1);
        let value = own + special + modifier;
        let (face, succeeds) = roll_under(play.dice, Role::ATTACK, value, true)?;

        let added = named.then(bonus(modifier, "modifier"));
        let against = self.attacker.veil(versus(stat, own, added.clone(), value), added);
        let line = Line::new().strong(&self.weapon.name).text(" ").then(shown(face));
        let line = line.then(against).text(" · ");
        play.say(if succeeds { line.good("success") } else { line.bad("failure, a miss") });
        Ok((face, succeeds))
    }

    fn is_defended(&self, play: &mut Play<'_>, behind: bool) -> Result<bool, Refusal> {
        let target = &self.target;
        if behind || target.round.tally.get(DEFENDED) > 0 {
            let why = if behind { "against an attack from behind" } else { "again in this round" };
            play.say(format!("{} cannot defend {why}", target.name));
            return Ok(false);
        }
        play.game.unit_mut(target.id)?.round.tally.set(DEFENDED, 1);
        let parries = Form::of(self.weapon) == Form::Melee
            && stats::first(target, Form::Melee).is_some()
            && target.number(&PA) >= target.number(&DODGE);
        let (stat, name, outcome) =
            if parries { (&PA, "Parry", "parried") } else { (&DODGE, "Dodge", "dodged") };
        let (lowered, named) = self.special(&LOWERS_DEFENCE, -1);
        let value = target.number(stat) + lowered;
        let (face, succeeds) = roll_under(play.dice, Role::DEFENCE, value, false)?;

        let against = target.veil(versus(stat, target.number(stat), named.clone(), value), named);
        let line = Line::new().strong(name).text(" ").then(shown(face)).then(against).text(" · ");
        play.say(if succeeds { line.bad(outcome) } else { line.good("failure") });
        Ok(succeeds)
    }

    fn deal_damage(&self, play: &mut Play<'_>, doubled: bool) -> Result<(), Refusal> {
        let (attacker, target, props) = (&self.attacker, &self.target, &self.weapon.props);
        let (rolled, shown) =
            roll_or_zero(play.dice, Role::DAMAGE.of(attacker), props.dice(&DAMAGE)?.as_ref())?;
        let above = props.optional(&THRESHOLD).map_or(0, |it| attacker.number(&STRENGTH) - it);
        let for_strength = above.max(0) / props.number(&STEP).max(1);
        let (special, named) = self.special(&ADDS_DAMAGE, 1);
        let force = (rolled + for_strength + special).max(0) * if doubled { 2 } else { 1 };
        let pierces = self.special.as_ref().is_some_and(|it| it.props.flag(&IGNORES_ARMOUR));
        let armour = if pierces { 0 } else { target.number(&ARMOUR) };
        let damage = (force - armour).max(0);

        let sum = shown.then(bonus(for_strength, STRENGTH.name)).then(named);
        let sum = sum.text(if doubled { ", ×2 crit" } else { "" });
        let stopped =
            if pierces { ", ignoring armour".into() } else { bonus(-armour, ARMOUR.name) };
        let dealt = stopped.text(" · ").strong(format!("{damage} damage"));
        let sum =
            Line::from(" · ").then(sum).then(target.veil(dealt, Line::from(" = ").strong(force)));
        play.say(Line::new().good("Hit").then(attacker.veil(sum, "")));
        play.wound(target.id, damage)?;
        play.record_hit(attacker.id, target.id, damage)?;

        for cause in [Some(self.weapon), self.special.as_deref()].into_iter().flatten() {
            if let Some(effect) = Effect::inflicted_by(cause)?
                && damage > 0
                && !play.game.unit(target.id)?.is_out()
            {
                play.afflict(target.id, effect)?;
            }
        }
        Ok(())
    }

    /// One number of the special attack, if there is one, times `sign`, and as a named modifier.
    fn special(&self, field: &Field, sign: i64) -> (i64, Line) {
        let Some(special) = &self.special else { return (0, Line::new()) };
        let amount = sign * special.props.number(field);
        (amount, bonus(amount, &special.name))
    }
}

/// The special attack that an action declares.
fn special(unit: &Unit, weapon: &Thing, action: &Action) -> Result<Option<Arc<Thing>>, Refusal> {
    let usage = match action.using.as_slice() {
        [] => return Ok(None),
        [usage] if usage.on.is_none() => usage,
        _ => refuse!("An attack takes one special attack, which is for its own target."),
    };
    let Some(special) = unit.thing(Category::Ability, &usage.id) else {
        refuse!("{} has no special attack “{}”.", unit.name, usage.id);
    };
    match weapons::suited_to(special) {
        form if form == Form::of(weapon) => Ok(Some(special.clone())),
        Form::Missile => refuse!("{} needs a ranged weapon.", special.name),
        _ => refuse!("{} needs a melee weapon.", special.name),
    }
}

/// A d20 that succeeds at `value` or under. A 1 always does, and a 20 never.
fn roll_under(
    dice: &mut dyn Dice,
    role: Role,
    value: i64,
    one_is_crit: bool,
) -> Result<(u32, bool), Refusal> {
    let succeeds = |face: u32| i64::from(face) <= value.clamp(1, 19);
    let grade = |face: u32| i64::from(succeeds(face)) + i64::from(one_is_crit && face == 1);
    let face = dice.graded(role, 20, &grade)?;
    Ok((face, succeeds(face)))
}

/// A d20 as it is shown here, where low is good.
fn shown(face: u32) -> Line {
    match face {
        1 => Line::new().good("[1] crit"),
        20 => Line::new().bad("[20] fumble"),
        _ => Line::from(format!("[{face}]")),
    }
}

/// The number to roll under: a unit's own, and what modifiers make of it.
fn versus(stat: &Field, own: i64, modifiers: Line, value: i64) -> Line {
    // AT, PA and RC are abbreviations, and "vs at 14" would read as a sentence.
    let name =
        if stat.name == DODGE.name { stat.name.to_owned() } else { stat.name.to_uppercase() };
    let line = Line::from(format!(" vs {name} {own}"));
    if modifiers == Line::new() { line } else { line.then(modifiers).text(format!(" = {value}")) }
}
