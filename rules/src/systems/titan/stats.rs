//! The stats of a unit, and the fields of a weapon.

use crate::model::field::{Category, Choice, Field, Kind, Slot, choices, fields};
use crate::model::schema::Mind;
use crate::model::thing::{self, Thing};
use crate::model::unit::Unit;

/// Melee reach, in metres.
pub(super) const REACH: f64 = 25.0;

/// The name of the pool, which an attack also takes in place of a weapon's id.
pub(super) const SHIELDS_ID: &str = "shields";

choices! {
    pub(super) enum Class { Infantry = "infantry", Light = "light", Heavy = "heavy", Titan = "titan" }
}

fields! {
    pub(super) fn stats() {
        SHIELDS = Field::pool(SHIELDS_ID, 0, "take damage first");
        HULL = Field::pool("hull", 5, "destroyed at 0");
        CLASS = Field::word("class", Class::Titan, "what kind of target it is");
        DC = Field::number("dc", 10, "the total that a shot at it must reach");
        IMPERIAL = Field::flag("imperial", "an Imperial Titan can restore its shields");
        SPEED = Field::count("speed", 100, "metres a round");
        MOUNTS = Field::new("mounts", Kind::Optional, "the most weapons that it can carry");
        MIND = Mind::field();
        _ = Field::things(Category::Weapon, "in the order carried");
    }
}

fields! {
    pub(super) fn weapon_fields() {
        INFANTRY = bonus(Class::Infantry);
        LIGHT = bonus(Class::Light);
        HEAVY = bonus(Class::Heavy);
        TITAN = bonus(Class::Titan);
        RANGE = Field::new(thing::RANGE, Kind::Metres, "how far it reaches");
        MELEE = Field::flag("melee", "it takes the last die of a volley");
        SPECIAL = Field::new("special", Kind::Text, "the name of its special rule");
        TO_HIT = Field::number("to_hit", 0, "added for hitting, not for degrees");
        TO_DEGREES = Field::number("to_degrees", 0, "added for degrees, not for hitting");
        ROUTS = Field::new("routs", Kind::Optional, "the degrees that rout infantry");
        SKIPS_SHIELDS = Field::flag("skips_shields", "its damage goes straight to the hull");
    }
}

/// A weapon's bonus against each [`Class`], in their order.
pub(super) const AGAINST: [Slot; 4] = [INFANTRY, LIGHT, HEAVY, TITAN];

impl Class {
    /// What a weapon's bonus against it is called.
    pub(super) fn against(self) -> &'static str {
        match self {
            Self::Infantry => "against infantry",
            Self::Light => "against light vehicles",
            Self::Heavy => "against heavy vehicles",
            Self::Titan => "against titans",
        }
    }
}

pub(super) fn class(unit: &Unit) -> Class {
    unit.sheet.stats.choice(CLASS)
}

/// A weapon's bonus against a target, if it can hurt it.
pub(super) fn class_bonus(weapon: &Thing, target: &Unit) -> Option<i64> {
    weapon.props.optional(AGAINST[class(target) as usize])
}

pub(super) fn range(weapon: &Thing) -> Option<f64> {
    weapon.props.metres(RANGE).or(weapon.props.flag(MELEE).then_some(REACH))
}

pub(super) fn is_imperial_titan(unit: &Unit) -> bool {
    unit.sheet.stats.flag(IMPERIAL) && class(unit) == Class::Titan
}

fn bonus(against: Class) -> Field {
    Field::new(against.word(), Kind::Optional, &format!("bonus {}", against.against()))
}
