//! Casting a spell: its cost, its check, and what it does.

use super::checks;
use super::stats::{ARMOUR, ASTRAL, CASTER, RESIST, VITALITY};
use super::weapons::{self, CHECK, COST, DAMAGE, Form, HEALS, INFLICTS, SKILL};
use crate::UnitId;
use crate::dice::Role;
use crate::model::action::Action;
use crate::model::event::{Act, Verdict};
use crate::model::field::Slot;
use crate::model::number::Term;
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::{Cause, Damage, Goal, Healing, Protection};
use crate::model::thing::Thing;
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::{Resolver, movement};

pub(super) fn check(
    game: &Game,
    caster: &Unit,
    spell: &Thing,
    at: UnitId,
    action: &Action,
) -> Result<(), Illegal> {
    if game.is_running() {
        caster.require_action()?;
    }
    let is_hostile = Form::of(spell) == Form::Curse;
    let target = if is_hostile { game.target(caster, at)? } else { game.on_field(at)? };
    if !caster.sheet.stats.flag(CASTER) {
        illegal!("{} is no caster, and has no astral energy.", caster);
    }
    if !action.using.is_empty() {
        illegal!("A special attack needs a weapon, and {} is a spell.", &spell.name);
    }
    movement::check_range(caster, target, &spell.name, Some(weapons::range(spell)))?;
    caster.require_points(ASTRAL, spell.props.number(COST), spell)
}

/// Casts a spell, which costs the same whether it works or not. Outside a fight it takes no turn.
pub(super) fn cast(
    play: &mut Resolver<'_>,
    caster: &Unit,
    spell: &Thing,
    at: UnitId,
    modifier: i64,
) -> Result<(), Illegal> {
    if play.game.is_running() {
        play.spend_action(caster.id)?;
    }
    play.begin_act(caster.id, Act::Cast(spell.name.clone(), at));
    play.adjust(caster.id, ASTRAL, -spell.props.number(COST))?;

    let mut terms: Vec<Term> = caster.modifiers(modifier).collect();
    if Form::of(spell) == Form::Curse {
        terms.push(-play.game.get(at)?.term(RESIST));
    }
    let skill = Goal { terms, ..Goal::new(None, caster.own(spell.props.number(SKILL))) };
    let names = spell.props.words(CHECK).iter();
    let attributes: Vec<Slot> = names.filter_map(|name| caster.schema().stats.slot(name)).collect();
    let succeeds = checks::roll(play, caster, &attributes, Some(skill))?;
    play.verdict(Verdict::of_check(succeeds));
    if succeeds { take_effect(play, caster, spell, at) } else { Ok(()) }
}

/// A spell cannot be parried or dodged, and its damage ignores armour.
fn take_effect(
    play: &mut Resolver<'_>,
    caster: &Unit,
    spell: &Thing,
    on: UnitId,
) -> Result<(), Illegal> {
    let (by, mut damage) = (caster.id, 0);
    if let Some(dice) = spell.props.dice(DAMAGE) {
        let throw = play.amount(Some(by), Role::DAMAGE.by(by), dice)?;
        damage = throw.total.value;
        play.wound(on, damage)?;
        let protection = Protection::Ignored(caster.stat_name(ARMOUR).clone(), Vec::new());
        play.emit(|| Damage { protection, ..Damage::new(on, Cause::Named, throw) });
    }
    if Form::of(spell) == Form::Curse {
        play.record_hit(by, on, damage)?;
    }
    if let Some(dice) = spell.props.dice(HEALS) {
        let throw = play.amount(Some(by), Role::HEALING.by(by), dice)?;
        play.restore(on, VITALITY, throw.total.value)?;
        let amount = Some((throw, caster.stat_name(VITALITY).clone()));
        play.emit(|| Healing { on, cause: None, amount, charges: None });
    }
    match INFLICTS.of(spell)? {
        Some(effect) if !play.game.get(on)?.is_out() => play.afflict(on, effect),
        _ => Ok(()),
    }
}
