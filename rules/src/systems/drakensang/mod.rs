//! Drakensang: values derived from eight attributes, attack and parry, and checks of three d20s.

mod checks;
mod combat;
mod spells;
mod stats;
mod weapons;

use self::stats::{AGILITY, ARMOUR, COURAGE, ENCUMBRANCE, ENDURANCE, INTUITION, VITALITY};
use self::weapons::Form;
use super::{Clause, Order, Outline, System, absorb_with_armour, common_action};
use crate::play::items::ITEM_FIELDS;
use crate::text::bonus;
use crate::thing::{Category, Thing};
use crate::{
    Action, Aim, Arm, Dice, Game, Line, Play, Refusal, Role, Side, Strike, Unit, UnitId, Verb,
};

const OUTLINE: Outline = Outline {
    id: "drakensang",
    title: "Drakensang",
    stats: stats::ALL,
    health: &VITALITY,
    out: "out",
    things: &[
        (Category::Weapon, weapons::FIELDS),
        (Category::Ability, weapons::SPECIAL_FIELDS),
        (Category::Item, ITEM_FIELDS),
    ],
    options: &[],
    house_rules: &[],
    order: Order::Scores { roll_off: false },
    clauses: &[Clause::Behind, Clause::Using],
    reach: 1.5,
};

pub(super) struct Drakensang;

impl System for Drakensang {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, unit: &Unit) -> Vec<Arm> {
        let arms = unit.things(Category::Weapon).into_iter().map(|weapon| {
            let aim = if Form::of(weapon) == Form::Blessing { Aim::Friend } else { Aim::Foe };
            Arm::of(weapon, aim, Some(weapons::range(weapon)))
        });
        arms.collect()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        let unit = play.game.unit(actor)?;
        match &action.verb {
            Verb::Attack(strikes) => {
                let strike = Strike::only(strikes)?;
                let weapon = unit.weapon(strike.arm.as_deref())?.clone();
                match Form::of(&weapon).is_spell() {
                    true => spells::cast(play, actor, &weapon, strike.target, action),
                    false => combat::attack(play, actor, &weapon, strike.target, action),
                }
            }
            Verb::Use(usage) if unit.thing(Category::Ability, &usage.id).is_some() => {
                Err(Refusal::new("A special attack is declared with an attack.")
                    .with_example(format!("/attack using {}", usage.id)))
            }
            Verb::Use(usage) => match unit.thing(Category::Weapon, &usage.id).cloned() {
                Some(spell) if Form::of(&spell) == Form::Blessing => {
                    spells::cast(play, actor, &spell, usage.on.unwrap_or(actor), action)
                }
                _ => common_action(play, actor, action),
            },
            Verb::Check(stats, skill) => checks::check(play, actor, stats, *skill, action.modifier),
            _ => common_action(play, actor, action),
        }
    }

    fn initiative(&self, unit: &Unit, dice: &mut dyn Dice) -> Result<(i64, Line), Refusal> {
        let base = stats::share(unit, &[(2, &COURAGE), (1, &INTUITION), (1, &AGILITY)], 5).value;
        let (burden, face) = (unit.number(&ENCUMBRANCE), dice.die(Role::INITIATIVE, 6)?);
        let score = base - burden + i64::from(face);
        let shown = Line::from(format!("[{face}]")).then(bonus(base, "base"));
        Ok((score, shown.then(bonus(-burden, ENCUMBRANCE.name)).text(" = ").strong(score)))
    }

    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        absorb_with_armour(play, target, damage, &ARMOUR)
    }

    fn close_round(&self, play: &mut Play<'_>) -> Result<(), Refusal> {
        for id in play.ids(Unit::is_active) {
            if play.adjust(id, &ENDURANCE, 1)? > 0 {
                let unit = play.game.unit(id)?;
                let line = Line::new().faint(format!("{} regains 1 endurance.", unit.name));
                play.say(unit.veil(line, ""));
            }
        }
        Ok(())
    }

    fn after_fight(&self, play: &mut Play<'_>, _: Option<Side>) -> Result<(), Refusal> {
        play.ids(|_| true).into_iter().try_for_each(|unit| play.refill(unit, &ENDURANCE))
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Refusal> {
        weapons::validate(thing)
    }

    /// Each weapon and hostile spell, and then each special attack with the first weapon it suits.
    fn attacks(&self, _: &Game, unit: &Unit, target: &Unit) -> Vec<(String, Action)> {
        let carried = unit.things(Category::Weapon);
        let with = |weapon: &Thing| Action::attack(Some(&weapon.id), target.id);
        let hostile = carried.iter().filter(|weapon| Form::of(weapon) != Form::Blessing);
        let specials = unit.things(Category::Ability).into_iter().filter_map(|special| {
            let weapon = carried.iter().find(|it| Form::of(it) == weapons::suited_to(special))?;
            Some((special.name.clone(), with(weapon).using(&special.id)))
        });
        hostile.map(|weapon| (weapon.name.clone(), with(weapon))).chain(specials).collect()
    }
}
