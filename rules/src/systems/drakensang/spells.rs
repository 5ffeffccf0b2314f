//! Casting a spell: its cost, its check, and what it does.

use super::checks::Check;
use super::stats::{ASTRAL, CASTER, RESIST, VITALITY};
use super::weapons::{self, CHECK, COST, DAMAGE, Form, HEALS, SKILL};
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::bonus;
use crate::thing::Thing;
use crate::{Action, Effect, Line, Play, Refusal, Role, Tone, Unit, UnitId};

/// Casts a spell, which costs the same whether it works or not. Outside a fight it takes no turn.
pub(super) fn cast(
    play: &mut Play<'_>,
    actor: UnitId,
    spell: &Thing,
    at: UnitId,
    action: &Action,
) -> Result<(), Refusal> {
    if play.game.is_running() {
        play.take_action(actor)?;
    }
    let (caster, is_hostile) = (play.game.unit(actor)?.clone(), Form::of(spell) == Form::Curse);
    let target = if is_hostile { play.game.target(&caster, at) } else { play.game.on_field(at) };
    let target = target?.clone();
    if !caster.stats.flag(&CASTER) {
        refuse!("{} is no caster, and has no astral energy.", caster.name);
    }
    if !action.using.is_empty() {
        refuse!("A special attack needs a weapon, and {} is a spell.", spell.name);
    }
    movement::check_range(&caster, &target, &spell.name, Some(weapons::range(spell)))?;
    play.heading(format!("{} casts {} on {}", caster.name, spell.name, target.name));
    play.pay(actor, &ASTRAL, spell.props.number(&COST), &spell.name)?;

    let own = spell.props.number(&SKILL);
    let resist = if is_hostile { target.number(&RESIST) } else { 0 };
    let skill = own + action.modifier - resist;
    let check = Check::roll(play.dice, &caster, spell.props.words(&CHECK), skill)?;
    // A hidden target's resist would show in the skill, and in the attributes that it lowers.
    let veil = |numbers: Line, cover: Line| match is_hostile {
        true => caster.veil(target.veil(numbers, cover.clone()), cover),
        false => caster.veil(numbers, cover),
    };
    let mut sum = bonus(action.modifier, "modifier").then(bonus(-resist, RESIST.name));
    if sum != Line::new() {
        sum = sum.text(format!(" = {skill}"));
    }
    play.say(veil(Line::from(format!("Skill {own}")).then(sum), Line::new()));
    play.say(veil(check.working.clone(), check.faces.clone()).then(check.verdict()));
    play.tone(if check.succeeds { Tone::Success } else { Tone::Failure });
    if check.succeeds { take_effect(play, &caster, spell, at) } else { Ok(()) }
}

/// A spell cannot be parried or dodged, and its damage ignores armour.
fn take_effect(
    play: &mut Play<'_>,
    caster: &Unit,
    spell: &Thing,
    on: UnitId,
) -> Result<(), Refusal> {
    let mut damage = 0;
    if let Some(dice) = spell.props.dice(&DAMAGE)? {
        let shown;
        (damage, shown) = play.amount(Role::DAMAGE.of(caster), &dice)?;
        play.wound(on, damage)?;
        let dealt = shown.strong(format!("{damage} damage")).text(", ignoring armour");
        play.say(caster.veil(dealt, ""));
    }
    if Form::of(spell) == Form::Curse {
        play.record_hit(caster.id, on, damage)?;
    }
    if let Some(dice) = spell.props.dice(&HEALS)? {
        let (healing, shown) = play.amount(Role::HEALING.of(caster), &dice)?;
        play.restore(on, &VITALITY, healing)?;
        play.say(caster.veil(shown.strong(format!("{healing} vitality")), ""));
    }
    match Effect::inflicted_by(spell)? {
        Some(effect) if !play.game.unit(on)?.is_out() => play.afflict(on, effect),
        _ => Ok(()),
    }
}
