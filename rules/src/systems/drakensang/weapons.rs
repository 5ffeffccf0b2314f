//! Weapons, spells and special attacks as data.

use super::stats::{ATTRIBUTES, TALENTS};
use crate::ids::Name;
use crate::model::effect::Infliction;
use crate::model::field::{Category, Field, Fields, Kind, Slot, fields};
use crate::model::phrase::{Illegal, illegal};
use crate::model::sheet::Sheet;
use crate::model::thing::{self, Thing};

pub(super) const REACH: f64 = 1.5;

fields! {
    pub(super) fn fields(stats: &Fields) {
        TALENT = Field::new(
            "talent",
            Kind::Word { default: TALENTS.len() - 1, choices: names(stats, &TALENTS.map(|it| it.0)) },
            "the talent that wields it",
        );
        DAMAGE = Field::new(thing::DAMAGE, Kind::Dice, "its dice");
        THRESHOLD = Field::new("threshold", Kind::Optional, "the strength above which it deals more");
        STEP = Field::positive("step", 4, "the strength for each point more");
        AT_MOD = at_mod();
        PA_MOD = Field::number("pa_mod", 0, "added to the parry value");
        RANGE = Field::new(thing::RANGE, Kind::Metres, "how far a missile or a spell reaches");
        CHECK = Field::new(
            "check",
            Kind::Words(names(stats, &ATTRIBUTES)),
            "the three attributes of a spell",
        );
        SKILL = Field::number("skill", 0, "it pays for what the dice overshoot");
        COST = cost("in astral energy");
        HEALS = Field::new(thing::HEALS, Kind::Dice, "the vitality that it restores");
        FRIENDLY = Field::flag("friendly", "it is cast on an ally, and is not resisted");
        EFFECT = Infliction::name_field();
        EFFECT_DAMAGE = Infliction::damage_field();
        EFFECT_ROUNDS = Infliction::rounds_field();
    }
}

pub(super) const INFLICTS: Infliction =
    Infliction { name: EFFECT, damage: EFFECT_DAMAGE, rounds: EFFECT_ROUNDS };

/// The fields of a special attack.
pub(super) mod special {
    use super::{Field, Form, Infliction, Thing};
    use crate::model::field::fields;

    fields! {
        pub(crate) fn fields() {
            COST = super::cost("in endurance");
            RANGED = Field::flag("ranged", "it is made with a ranged weapon, not in melee");
            AT_MOD = super::at_mod();
            ADDS_DAMAGE = Field::number("adds_damage", 0, "added to the damage");
            LOWERS_DEFENCE = Field::count("lowers_defence", 0, "taken off the target's parry or dodge");
            IGNORES_ARMOUR = Field::flag("ignores_armour", "armour takes nothing off");
            EFFECT = Infliction::name_field();
            EFFECT_DAMAGE = Infliction::damage_field();
            EFFECT_ROUNDS = Infliction::rounds_field();
        }
    }

    pub(crate) const INFLICTS: Infliction =
        Infliction { name: EFFECT, damage: EFFECT_DAMAGE, rounds: EFFECT_ROUNDS };

    /// The form of weapon with which it is made.
    pub(crate) fn form(special: &Thing) -> Form {
        if special.props.flag(RANGED) { Form::Missile } else { Form::Melee }
    }
}

/// What a weapon is, which follows from its fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Melee,
    Missile,
    /// A hostile spell.
    Curse,
    /// A spell for oneself or an ally.
    Blessing,
}

impl Form {
    /// What the value is called that an attack of this form rolls under. A spell has none.
    pub(super) fn attack_value_name(self) -> Option<&'static str> {
        match self {
            Self::Melee => Some("AT"),
            Self::Missile => Some("RC"),
            _ => None,
        }
    }

    pub(super) fn of(weapon: &Thing) -> Self {
        let props = &weapon.props;
        match props.has(CHECK) {
            true if props.has(HEALS) || props.flag(FRIENDLY) => Self::Blessing,
            true => Self::Curse,
            false if props.has(RANGE) => Self::Missile,
            false => Self::Melee,
        }
    }

    pub(super) fn is_spell(self) -> bool {
        matches!(self, Self::Curse | Self::Blessing)
    }
}

/// The first weapon of a form that a unit carries.
pub(super) fn first(sheet: &Sheet, form: Form) -> Option<&Thing> {
    sheet.things(Category::Weapon).map(AsRef::as_ref).find(|weapon| Form::of(weapon) == form)
}

pub(super) fn range(weapon: &Thing) -> f64 {
    weapon.props.metres(RANGE).unwrap_or(REACH)
}

pub(super) fn validate(weapon: &Thing) -> Result<(), Illegal> {
    let (props, inflicts) = (&weapon.props, INFLICTS.of(weapon)?.is_some());
    let (noun, foreign): (&'static str, &[Slot]) = match Form::of(weapon) {
        Form::Melee => ("A melee weapon", &[SKILL, COST, HEALS, FRIENDLY]),
        Form::Missile => {
            ("A ranged weapon", &[SKILL, COST, HEALS, FRIENDLY, THRESHOLD, STEP, AT_MOD, PA_MOD])
        }
        Form::Curse => ("A spell", &[TALENT, THRESHOLD, STEP, AT_MOD, PA_MOD]),
        Form::Blessing => ("A friendly spell", &[TALENT, THRESHOLD, STEP, AT_MOD, PA_MOD, DAMAGE]),
    };
    if let Some(field) = foreign.iter().find(|field| props.has(**field)) {
        let name = props.name(*field);
        illegal!("{} has no {}. A spell has a check, and a ranged weapon a range.", noun, name);
    }
    if props.has(CHECK) && props.words(CHECK).len() != 3 {
        illegal!("A spell's check names three attributes, such as courage/intuition/charisma.");
    }
    if !inflicts && !props.has(DAMAGE) && !props.has(HEALS) {
        illegal!("It does nothing: give it damage, healing or an effect.");
    }
    Ok(())
}

fn names(stats: &Fields, slots: &[Slot]) -> Vec<Name> {
    slots.iter().map(|slot| stats[*slot].name.clone()).collect()
}

fn at_mod() -> Field {
    Field::number("at_mod", 0, "added to the attack value")
}

fn cost(about: &str) -> Field {
    Field::count("cost", 0, about)
}
