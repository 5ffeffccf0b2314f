//! PowerQuest: a d100 to hit, Damage Potential through three layers, then a secondary effect.

use super::{Order, Outline, System, common_action, roll_or_zero};
use crate::effect::{EFFECT, EFFECT_DAMAGE, EFFECT_ROUNDS};
use crate::field::{Field, Kind};
use crate::minds::MIND;
use crate::play::items::{ITEM_FIELDS, ITEMS};
use crate::play::movement;
use crate::refusal::refuse;
use crate::text::bonus;
use crate::thing::{Category, Thing};
use crate::{
    Action, Aim, Arm, Dice, Effect, Line, Play, Refusal, Role, Strike, Tone, Unit, UnitId, Verb,
};

const CHP: Field = Field::new("chp", Kind::Pool { default: 30 }, "its health: out at 0");
const WARD: Field = Field::count("ward", 0, "Power protection, the first layer against damage");
const ARMOUR: Field = Field::count("armour", 0, "the second layer against damage");
const NAF: Field = Field::count("naf", 0, "natural armour, the last layer against damage");
const HIT: Field = Field::number("hit", 50, "its success range, before the target's dodge");
const DODGE: Field = Field::number("dodge", 0, "taken off the success range of an attack on it");
const SPD: Field = Field::number("spd", 0, "the highest acts first");
const WITS: Field = Field { about: "how it picks a weapon: its target is always rolled", ..MIND };
const WEAPONS: Field = Field::new("weapons", Kind::Things(Category::Weapon), "Powers too");

const DAMAGE: Field = Field::new("damage", Kind::Dice, "its Damage Potential");
const RANGE: Field = Field::new("range", Kind::Metres, "how far it reaches, if beyond melee");
const CHANCE: Field = Field::new(
    "chance",
    Kind::Number { default: 100, min: 1, max: 100 },
    "the chance in 100 that a hit causes its effect",
);

const OUTLINE: Outline = Outline {
    id: "powerquest",
    title: "PowerQuest",
    stats: &[&CHP, &WARD, &ARMOUR, &NAF, &HIT, &DODGE, &SPD, &WITS, &WEAPONS, &ITEMS],
    health: &CHP,
    out: "out",
    things: &[
        (Category::Weapon, &[&DAMAGE, &RANGE, &EFFECT, &CHANCE, &EFFECT_DAMAGE, &EFFECT_ROUNDS]),
        (Category::Item, ITEM_FIELDS),
    ],
    options: &[],
    house_rules: &[],
    order: Order::Scores { roll_off: true },
    clauses: &[],
    reach: 1.5,
};

/// What damage goes through, from the outside in.
const LAYERS: [(&Field, &str); 3] =
    [(&WARD, "ward"), (&ARMOUR, "armour"), (&NAF, "natural armour")];

const TARGET_DIE: Role = Role::new("target");
const CHANCE_DIE: Role = Role::new("chance");

pub(super) struct PowerQuest;

impl System for PowerQuest {
    fn outline(&self) -> &'static Outline {
        &OUTLINE
    }

    fn arms(&self, unit: &Unit) -> Vec<Arm> {
        let weapons = unit.things(Category::Weapon).into_iter();
        weapons.map(|weapon| Arm::of(weapon, Aim::Foe, Some(range(weapon)))).collect()
    }

    fn act(&self, play: &mut Play<'_>, actor: UnitId, action: &Action) -> Result<(), Refusal> {
        match &action.verb {
            Verb::Attack(strikes) => attack(play, actor, Strike::only(strikes)?, action.modifier),
            _ => common_action(play, actor, action),
        }
    }

    fn initiative(&self, unit: &Unit, _: &mut dyn Dice) -> Result<(i64, Line), Refusal> {
        Ok((unit.number(&SPD), format!("spd {}", unit.number(&SPD)).into()))
    }

    fn absorb(&self, play: &mut Play<'_>, target: UnitId, damage: i64) -> Result<Line, Refusal> {
        let (left, absorbed) = through_layers(play.game.unit(target)?, damage);
        play.wound(target, left)?;
        Ok(Line::from(" · ").then(absorbed).text(format!(", leaving {left}")))
    }

    fn validate_thing(&self, thing: &Thing) -> Result<(), Refusal> {
        if thing.category == Category::Weapon
            && Effect::inflicted_by(thing)?.is_none()
            && thing.props.given(&DAMAGE).is_none()
        {
            refuse!("It does nothing: give it damage or an effect.");
        }
        Ok(())
    }

    fn choose_target(
        &self,
        play: &mut Play<'_>,
        enemy: UnitId,
    ) -> Result<Option<(UnitId, Line)>, Refusal> {
        let foes = play.game.foes(play.game.unit(enemy)?);
        let (face, why) = match u32::try_from(foes.len()).unwrap_or(u32::MAX) {
            0 | 1 => (1, "the only one standing".to_owned()),
            sides => {
                let face = play.dice.die(TARGET_DIE, sides)?;
                (face, format!("at random · 1d{sides} [{face}]"))
            }
        };
        let chosen = (1..).zip(foes).find(|(number, _)| *number == face);
        Ok(chosen.map(|(_, foe)| (foe.id, why.into())))
    }
}

fn attack(
    play: &mut Play<'_>,
    actor: UnitId,
    strike: &Strike,
    modifier: i64,
) -> Result<(), Refusal> {
    play.take_action(actor)?;
    let attacker = play.game.unit(actor)?.clone();
    let target = play.game.target(&attacker, strike.target)?.clone();
    let weapon = attacker.weapon(strike.arm.as_deref())?;
    movement::check_range(&attacker, &target, &weapon.name, Some(range(weapon)))?;
    play.heading(format!("{} attacks {}", attacker.name, target.name));

    let (hit, dodge) = (attacker.number(&HIT), target.number(&DODGE));
    let success_range = hit + modifier - dodge;
    let (face, hits) = percentile(play.dice, Role::ATTACK, success_range)?;
    let typed = bonus(modifier, "modifier");
    let against = Line::from(format!(" vs success range {success_range} (hit {hit}"));
    let against = against.then(typed.clone()).then(bonus(-dodge, "dodge")).text(")");
    let line = Line::new().strong(&weapon.name).text(format!(" d100 [{face}]"));
    let line = line.then(attacker.veil(target.veil(against, typed.clone()), typed)).text(" · ");
    play.tone(if hits { Tone::Success } else { Tone::Failure });
    if !hits {
        play.say(line.bad("miss"));
        return Ok(());
    }
    play.say(line.good("hit"));

    let dice = weapon.props.dice(&DAMAGE)?;
    let (potential, shown) = roll_or_zero(play.dice, Role::DAMAGE.of(&attacker), dice.as_ref())?;
    let potential = potential.max(0);
    let shown =
        if dice.is_some_and(|dice| dice.has_dice()) { shown.text(" = ") } else { Line::new() };
    play.say(attacker.veil(Line::from("Damage Potential ").then(shown).strong(potential), ""));
    let (damage, absorbed) = through_layers(&target, potential);
    let dealt = absorbed.text(" · ").strong(format!("{damage} damage"));
    play.say(attacker.veil(target.veil(dealt, ""), ""));
    play.wound(target.id, damage)?;
    play.record_hit(actor, target.id, damage)?;
    secondary_effect(play, &attacker, weapon, target.id)
}

fn secondary_effect(
    play: &mut Play<'_>,
    attacker: &Unit,
    weapon: &Thing,
    target: UnitId,
) -> Result<(), Refusal> {
    let stands = !play.game.unit(target)?.is_out();
    let Some(effect) = Effect::inflicted_by(weapon)?.filter(|_| stands) else { return Ok(()) };
    let chance = weapon.props.number(&CHANCE);
    let (face, takes) = percentile(play.dice, CHANCE_DIE, chance)?;
    let line = Line::from(format!("Secondary effect d100 [{face}]"));
    let line = line.then(attacker.veil(format!(" vs {chance}"), "")).text(" · ");
    if !takes {
        play.say(line.bad("none"));
        return Ok(());
    }
    play.say(line.good(&effect.name));
    play.afflict(target, effect)
}

/// A d100, and whether it is at most `limit`.
fn percentile(dice: &mut dyn Dice, role: Role, limit: i64) -> Result<(u32, bool), Refusal> {
    let succeeds = |face: u32| i64::from(face) <= limit;
    let face = dice.graded(role, 100, &|face| succeeds(face).into())?;
    Ok((face, succeeds(face)))
}

/// What is left of some damage after a unit's layers, and what each absorbed.
fn through_layers(unit: &Unit, mut damage: i64) -> (i64, Line) {
    let absorbed = LAYERS.map(|(layer, name)| {
        let absorbed = unit.number(layer).min(damage);
        damage -= absorbed;
        format!("{name} {absorbed}")
    });
    (damage, format!("Absorbed: {}", absorbed.join(", ")).into())
}

fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(&RANGE).unwrap_or(OUTLINE.reach)
}
