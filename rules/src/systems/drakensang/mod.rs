//! Drakensang: values derived from eight attributes, attack and parry, and checks of three d20s.

mod checks;
mod combat;
mod finals;
mod formulas;
mod spells;
mod stats;
mod weapons;

use self::stats::{AGILITY, ARMOUR, COURAGE, ENCUMBRANCE, ENDURANCE, INTUITION, MIND, VITALITY};
use self::weapons::{Form, REACH, special};
use crate::dice::{Dice, Role};
use crate::model::action::{Action, Aim, Clause, Means, Verb, VerbKind};
use crate::model::field::{Category, Fields, Slot};
use crate::model::number::Term;
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::Score;
use crate::model::schema::{Order, Schema};
use crate::model::thing::{self, Thing};
use crate::model::unit::{Side, Unit};
use crate::refusal::Hint;
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, only_strike, resolve_common};
use crate::{Refusal, UnitId};

pub(super) fn system() -> System {
    let stats = stats::stats();
    let schema = Schema {
        id: "drakensang".into(),
        title: "Drakensang".into(),
        things: vec![
            (Category::Weapon, weapons::fields(&stats)),
            (Category::Ability, special::fields()),
            (Category::Item, thing::item_fields()),
        ],
        stats,
        formulas: Some(Box::new(formulas::DarkEye)),
        health: VITALITY,
        mind: Some(MIND),
        out: "out".into(),
        options: Fields::default(),
        house_rules: Vec::new(),
        order: Order::Scores { is_rolled: true, rolls_off: false },
        verbs: vec![VerbKind::Use, VerbKind::Check],
        clauses: vec![Clause::Behind, Clause::Using],
        reach: REACH,
    };
    System::new(schema, Drakensang)
}

struct Drakensang;

impl Rules for Drakensang {
    fn arms(&self, unit: &Unit) -> Vec<Means> {
        let arms = unit.sheet.things(Category::Weapon).map(|weapon| {
            let aim = if Form::of(weapon) == Form::Blessing { Aim::Friend } else { Aim::Foe };
            Means::of(weapon, aim, Some(weapons::range(weapon)))
        });
        arms.collect()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        match (wielded(unit, &action.verb)?, &action.verb) {
            (Some((spell, at)), _) if Form::of(spell).is_spell() => {
                spells::check(game, unit, spell, at, action)
            }
            (Some((weapon, at)), _) => combat::check(game, unit, weapon, at, action),
            (None, Verb::Check(typed, _)) => checks::read(unit, typed).map(drop),
            (None, _) => check_common(game, unit, action),
        }
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        let unit = play.game.get(actor)?.likeness();
        match (wielded(&unit, &action.verb)?, &action.verb) {
            (Some((spell, at)), _) if Form::of(spell).is_spell() => {
                spells::cast(play, &unit, spell, at, action.modifier)
            }
            (Some((weapon, at)), _) => combat::attack(play, &unit, weapon, at, action),
            (None, Verb::Check(typed, skill)) => {
                checks::test(play, &unit, typed, *skill, action.modifier)
            }
            (None, _) => resolve_common(play, actor, action),
        }
    }

    fn initiative(&self, unit: &Unit, dice: &mut dyn Dice) -> Result<Score, Illegal> {
        let base = formulas::share(&unit.sheet, &[(2, COURAGE), (1, INTUITION), (1, AGILITY)], 5);
        let terms = vec![Term::called("base", unit.own(base)), -unit.term(ENCUMBRANCE)];
        Ok(Score { face: Some(dice.die(Role::INITIATIVE, 6)?), terms })
    }

    fn layers(&self, unit: &Unit) -> Vec<Term> {
        vec![unit.term(ARMOUR)]
    }

    fn close_round(&self, play: &mut Resolver<'_>) -> Result<(), Illegal> {
        for unit in play.game.ids(Unit::is_active) {
            play.adjust(unit, ENDURANCE, 1)?;
        }
        Ok(())
    }

    fn after_fight(&self, play: &mut Resolver<'_>, _: Option<Side>) -> Result<(), Illegal> {
        play.game.ids(|_| true).into_iter().try_for_each(|unit| play.refill(unit, ENDURANCE))
    }

    fn complete(
        &self,
        unit: &mut Unit,
        finals: &[(Slot, &str)],
        is_new: bool,
    ) -> Result<(), Refusal> {
        finals::complete(unit, finals, is_new)
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Illegal> {
        match thing.category {
            Category::Weapon => weapons::validate(thing),
            Category::Ability => Ok(special::INFLICTS.of(thing).map(drop)?),
            _ => Ok(()),
        }
    }

    fn first_attack(&self, _: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        let weapon =
            unit.sheet.things(Category::Weapon).find(|it| Form::of(it) != Form::Blessing)?;
        Some(Action::strike(&weapon.id, target.id))
    }

    /// Each weapon and hostile spell, and then each special attack with the first weapon it suits.
    fn attacks(&self, _: &Game, unit: &Unit, target: &Unit) -> Vec<Action> {
        let with = |weapon: &Thing| Action::attack(Some(&weapon.id), target.id);
        let carried = unit.sheet.things(Category::Weapon);
        let hostile = carried.filter(|weapon| Form::of(weapon) != Form::Blessing);
        let specials = unit.sheet.things(Category::Ability).filter_map(|ability| {
            Some(with(weapons::first(&unit.sheet, special::form(ability))?).using(&ability.id))
        });
        hostile.map(|weapon| with(weapon)).chain(specials).collect()
    }
}

/// The weapon or spell that a verb uses, if it uses one, and on whom.
fn wielded<'a>(unit: &'a Unit, verb: &Verb) -> Result<Option<(&'a Thing, UnitId)>, Illegal> {
    match verb {
        Verb::Attack(strikes) => {
            let strike = only_strike(strikes)?;
            Ok(Some((unit.weapon(strike.arm.as_deref())?, strike.target)))
        }
        Verb::Use(usage) if unit.sheet.thing(Category::Ability, &usage.id).is_some() => {
            let hint = Hint::Attack(Some(usage.id.to_string()));
            illegal!("A special attack is declared with an attack."; hint)
        }
        Verb::Use(usage) => {
            let spell = unit.sheet.thing(Category::Weapon, &usage.id);
            let blessing = spell.filter(|spell| Form::of(spell) == Form::Blessing);
            Ok(blessing.map(|spell| (&**spell, usage.on.unwrap_or(unit.id))))
        }
        _ => Ok(None),
    }
}
