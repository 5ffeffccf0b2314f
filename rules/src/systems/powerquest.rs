//! PowerQuest: a d100 to hit, Damage Potential through three layers, then a secondary effect.

use crate::UnitId;
use crate::dice::{Dice, Role};
use crate::ids::Name;
use crate::model::action::{Action, Aim, Means, Strike, Verb, VerbKind};
use crate::model::effect::Infliction;
use crate::model::event::{Act, Reason, Verdict, Why};
use crate::model::field::{Category, Field, Fields, Kind, fields};
use crate::model::number::{Number, Term};
use crate::model::phrase::{Illegal, illegal};
use crate::model::roll::{
    Cause, Damage, Goal, Outcome, Protection, Roll, RollDice, Score, Throw, Title,
};
use crate::model::schema::{Mind, Order, Schema};
use crate::model::thing::{self, Thing};
use crate::model::unit::Unit;
use crate::resolve::game::Game;
use crate::resolve::system::{Rules, System};
use crate::resolve::{Resolver, check_common, movement, only_strike, resolve_common};

const REACH: f64 = 1.5;
const TARGET_DIE: Role = Role::new("target");
const CHANCE_DIE: Role = Role::new("chance");

fields! {
    fn stats() {
        CHP = Field::pool("chp", 30, "its health: out at 0");
        WARD = Field::count("ward", 0, "Power protection, the first layer against damage");
        ARMOUR = Field::count("armour", 0, "the second layer against damage");
        NAF = Field::count("naf", 0, "natural armour, the last layer against damage");
        HIT = Field::number("hit", 50, "its success range, before the target's dodge");
        DODGE = Field::number("dodge", 0, "taken off the success range of an attack on it");
        SPD = Field::number("spd", 0, "the highest acts first");
        MIND = Field {
            about: "how it picks a weapon: its target is always rolled".into(),
            ..Mind::field()
        };
        _ = Field::things(Category::Weapon, "Powers too");
        _ = thing::backpack();
    }
}

fields! {
    fn weapon_fields() {
        DAMAGE = Field::new(thing::DAMAGE, Kind::Dice, "its Damage Potential");
        RANGE = Field::new(thing::RANGE, Kind::Metres, "how far it reaches, if beyond melee");
        EFFECT = Infliction::name_field();
        CHANCE = Field::new(
            "chance",
            Kind::Number { default: 100, min: 1, max: 100 },
            "the chance in 100 that a hit causes its effect",
        );
        EFFECT_DAMAGE = Infliction::damage_field();
        EFFECT_ROUNDS = Infliction::rounds_field();
    }
}

const INFLICTS: Infliction =
    Infliction { name: EFFECT, damage: EFFECT_DAMAGE, rounds: EFFECT_ROUNDS };

pub(super) fn system() -> System {
    let schema = Schema {
        id: "powerquest".into(),
        title: "PowerQuest".into(),
        stats: stats(),
        formulas: None,
        health: CHP,
        mind: Some(MIND),
        out: "out".into(),
        things: vec![(Category::Weapon, weapon_fields()), (Category::Item, thing::item_fields())],
        options: Fields::default(),
        house_rules: Vec::new(),
        order: Order::Scores { is_rolled: false, rolls_off: true },
        verbs: vec![VerbKind::Use],
        clauses: Vec::new(),
        reach: REACH,
    };
    System::new(schema, PowerQuest)
}

struct PowerQuest;

impl Rules for PowerQuest {
    fn arms(&self, unit: &Unit) -> Vec<Means> {
        let weapons = unit.sheet.things(Category::Weapon);
        weapons.map(|weapon| Means::of(weapon, Aim::Foe, Some(range(weapon)))).collect()
    }

    fn check(&self, game: &Game, unit: &Unit, action: &Action) -> Result<(), Illegal> {
        let Verb::Attack(strikes) = &action.verb else { return check_common(game, unit, action) };
        let strike = only_strike(strikes)?;
        unit.require_action()?;
        let target = game.target(unit, strike.target)?;
        let weapon = unit.weapon(strike.arm.as_deref())?;
        movement::check_range(unit, target, &weapon.name, Some(range(weapon)))
    }

    fn resolve(
        &self,
        play: &mut Resolver<'_>,
        actor: UnitId,
        action: &Action,
    ) -> Result<(), Illegal> {
        match &action.verb {
            Verb::Attack(strikes) => attack(play, actor, only_strike(strikes)?, action.modifier),
            _ => resolve_common(play, actor, action),
        }
    }

    fn initiative(&self, unit: &Unit, _: &mut dyn Dice) -> Result<Score, Illegal> {
        Ok(Score { face: None, terms: vec![unit.term(SPD)] })
    }

    fn layers(&self, unit: &Unit) -> Vec<Term> {
        vec![unit.term(WARD), unit.term(ARMOUR), Term::called("natural armour", unit.stat(NAF))]
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Illegal> {
        let is_weapon = thing.category == Category::Weapon;
        if is_weapon && INFLICTS.of(thing)?.is_none() && !thing.props.has(DAMAGE) {
            illegal!("It does nothing: give it damage or an effect.");
        }
        Ok(())
    }

    fn first_attack(&self, _: &Game, unit: &Unit, target: &Unit) -> Option<Action> {
        Some(Action::strike(&unit.sheet.things(Category::Weapon).next()?.id, target.id))
    }

    fn choose_target(
        &self,
        play: &mut Resolver<'_>,
        enemy: UnitId,
    ) -> Result<Option<(UnitId, Why)>, Illegal> {
        let foes = play.game.foes(play.game.get(enemy)?);
        let (reason, die) = match u32::try_from(foes.len()).unwrap_or(u32::MAX) {
            0 | 1 => (Reason::OnlyOne, None),
            sides => (Reason::AtRandom, Some((sides, play.dice.die(TARGET_DIE.by(enemy), sides)?))),
        };
        let face = die.map_or(1, |(_, face)| face);
        let chosen = (1..).zip(foes).find(|(number, _)| *number == face);
        Ok(chosen.map(|(_, foe)| (foe.id, Why { reason, mind: None, die })))
    }
}

fn attack(
    play: &mut Resolver<'_>,
    by: UnitId,
    strike: &Strike,
    modifier: i64,
) -> Result<(), Illegal> {
    let (attacker, at) = (play.game.get(by)?.likeness(), strike.target);
    let weapon = attacker.weapon(strike.arm.as_deref())?;
    play.spend_action(by)?;
    play.begin_act(by, Act::Attack(at));

    let terms = attacker.modifiers(modifier).chain([-play.game.get(at)?.term(DODGE)]).collect();
    let goal = Goal {
        terms,
        stat: Some(attacker.stat_name(HIT).clone()),
        ..Goal::new(Some("success range"), attacker.stat(HIT))
    };
    let (dice, hits) = percentile(play.dice, Role::ATTACK.by(by), goal.total())?;
    play.emit(|| Roll {
        goal: Some(goal),
        result: Some(Outcome::hit(hits)),
        ..Roll::new(by, Title::Thing(weapon.name.clone()), dice)
    });
    play.verdict(if hits { Verdict::Hit } else { Verdict::Miss });
    if !hits {
        return Ok(());
    }

    let potential = match weapon.props.dice(DAMAGE) {
        Some(dice) => play.amount(Some(by), Role::DAMAGE.by(by), dice)?,
        None => Throw::of(attacker.own(0)),
    };
    let (amount, layers) = play.through_layers(play.game.get(at)?, potential.total);
    let dealt = Damage::new(at, Cause::Named, Throw::of(potential.total));
    let added = (!potential.is_unshown()).then(Vec::new);
    let title = Title::Step("Damage Potential");
    play.emit(|| Roll { added, ..Roll::new(by, title, RollDice::Many(potential)) });
    play.emit(|| Damage { protection: Protection::Layers(layers), amount, ..dealt });
    play.wound(at, amount.value)?;
    play.record_hit(by, at, amount.value)?;
    secondary_effect(play, by, weapon, at)
}

fn secondary_effect(
    play: &mut Resolver<'_>,
    by: UnitId,
    weapon: &Thing,
    on: UnitId,
) -> Result<(), Illegal> {
    let stands = !play.game.get(on)?.is_out();
    let Some(effect) = INFLICTS.of(weapon)?.filter(|_| stands) else { return Ok(()) };
    let chance = Number::of(by, weapon.props.number(CHANCE));
    let (dice, takes) = percentile(play.dice, CHANCE_DIE.by(by), chance)?;
    let word = if takes { effect.name.clone() } else { Name::new_static("none") };
    play.emit(|| Roll {
        goal: Some(Goal::new(None, chance)),
        result: Some(Outcome { word, ..Outcome::success(takes) }),
        ..Roll::new(by, Title::Step("Secondary effect"), dice)
    });
    if takes { play.afflict(on, effect) } else { Ok(()) }
}

/// A d100, and whether it is at most `limit`.
fn percentile(dice: &mut dyn Dice, role: Role, limit: Number) -> Result<(RollDice, bool), Illegal> {
    let succeeds = |face: u32| i64::from(face) <= limit.value;
    let face = dice.graded(role, 100, &|face| succeeds(face).into())?;
    Ok((RollDice::One { sides: 100, face, natural: None }, succeeds(face)))
}

fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(RANGE).unwrap_or(REACH)
}
