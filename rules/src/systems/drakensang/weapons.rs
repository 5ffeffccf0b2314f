//! Weapons, spells and special attacks as data.

use super::OUTLINE;
use super::stats::{ATTRIBUTES, TALENTS};
use crate::effect::{EFFECT, EFFECT_DAMAGE, EFFECT_ROUNDS};
use crate::field::{Field, Kind, MAX_NUMBER};
use crate::refusal::refuse;
use crate::thing::{Category, Thing};
use crate::{Effect, Refusal};

pub(super) const TALENT: Field = Field::new(
    "talent",
    Kind::Word { default: "brawling", choices: TALENTS },
    "the talent that wields it",
);
pub(super) const DAMAGE: Field = Field::new("damage", Kind::Dice, "its dice");
pub(super) const THRESHOLD: Field =
    Field::new("threshold", Kind::Optional, "the strength above which it deals more");
pub(super) const STEP: Field = Field::new(
    "step",
    Kind::Number { default: 4, min: 1, max: MAX_NUMBER },
    "the strength for each point more",
);
pub(super) const AT_MOD: Field = Field::number("at_mod", 0, "added to the attack value");
pub(super) const PA_MOD: Field = Field::number("pa_mod", 0, "added to the parry value");
const RANGE: Field = Field::new("range", Kind::Metres, "how far a missile or a spell reaches");
pub(super) const CHECK: Field =
    Field::new("check", Kind::Words(ATTRIBUTES), "the three attributes of a spell");
pub(super) const SKILL: Field = Field::number("skill", 0, "it pays for what the dice overshoot");
pub(super) const COST: Field = Field::count("cost", 0, "in astral energy");
pub(super) const HEALS: Field = Field::new("heals", Kind::Dice, "the vitality that it restores");
const FRIENDLY: Field = Field::flag("friendly", "it is cast on an ally, and is not resisted");

pub(super) const FIELDS: &[&Field] = &[
    &TALENT,
    &DAMAGE,
    &THRESHOLD,
    &STEP,
    &AT_MOD,
    &PA_MOD,
    &RANGE,
    &CHECK,
    &SKILL,
    &COST,
    &HEALS,
    &FRIENDLY,
    &EFFECT,
    &EFFECT_DAMAGE,
    &EFFECT_ROUNDS,
];

pub(super) const EFFORT: Field = Field { about: "in endurance", ..COST };
const RANGED: Field = Field::flag("ranged", "it is made with a ranged weapon, not in melee");
pub(super) const ADDS_DAMAGE: Field = Field::number("adds_damage", 0, "added to the damage");
pub(super) const LOWERS_DEFENCE: Field =
    Field::count("lowers_defence", 0, "taken off the target's parry or dodge");
pub(super) const IGNORES_ARMOUR: Field = Field::flag("ignores_armour", "armour takes nothing off");

pub(super) const SPECIAL_FIELDS: &[&Field] = &[
    &EFFORT,
    &RANGED,
    &AT_MOD,
    &ADDS_DAMAGE,
    &LOWERS_DEFENCE,
    &IGNORES_ARMOUR,
    &EFFECT,
    &EFFECT_DAMAGE,
    &EFFECT_ROUNDS,
];

/// What a weapon is, which follows from its fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Melee,
    Missile,
    /// A hostile spell.
    Curse,
    /// A spell for oneself or an ally.
    Blessing,
}

impl Form {
    pub(super) fn of(weapon: &Thing) -> Self {
        let has = |field: &Field| weapon.props.given(field).is_some();
        match has(&CHECK) {
            true if has(&HEALS) || weapon.props.flag(&FRIENDLY) => Self::Blessing,
            true => Self::Curse,
            false if has(&RANGE) => Self::Missile,
            false => Self::Melee,
        }
    }

    pub(super) fn is_spell(self) -> bool {
        matches!(self, Self::Curse | Self::Blessing)
    }
}

pub(super) fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(&RANGE).unwrap_or(OUTLINE.reach)
}

/// The form of weapon with which a special attack is made.
pub(super) fn suited_to(special: &Thing) -> Form {
    if special.props.flag(&RANGED) { Form::Missile } else { Form::Melee }
}

pub(super) fn validate(thing: &Thing) -> Result<(), Refusal> {
    if thing.category == Category::Item {
        return Ok(());
    }
    let inflicts = Effect::inflicted_by(thing)?.is_some();
    if thing.category == Category::Ability {
        return Ok(());
    }
    let has = |field: &&Field| thing.props.given(field).is_some();
    let (noun, foreign): (&str, &[&Field]) = match Form::of(thing) {
        Form::Melee => ("A melee weapon", &[&SKILL, &COST, &HEALS, &FRIENDLY]),
        Form::Missile => (
            "A ranged weapon",
            &[&SKILL, &COST, &HEALS, &FRIENDLY, &THRESHOLD, &STEP, &AT_MOD, &PA_MOD],
        ),
        Form::Curse => ("A spell", &[&TALENT, &THRESHOLD, &STEP, &AT_MOD, &PA_MOD]),
        Form::Blessing => {
            ("A friendly spell", &[&TALENT, &THRESHOLD, &STEP, &AT_MOD, &PA_MOD, &DAMAGE])
        }
    };
    if let Some(field) = foreign.iter().copied().find(has) {
        refuse!("{noun} has no {}. A spell has a check, and a ranged weapon a range.", field.name);
    }
    if has(&&CHECK) && thing.props.words(&CHECK).len() != 3 {
        refuse!("A spell's check names three attributes, such as courage/intuition/charisma.");
    }
    if !inflicts && ![&DAMAGE, &HEALS].iter().any(has) {
        refuse!("It does nothing: give it damage, healing or an effect.");
    }
    Ok(())
}
