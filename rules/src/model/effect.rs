//! Conditions on a unit.

use serde::{Deserialize, Serialize};

use super::field::{Field, Kind, Slot};
use super::is_default;
use super::thing::{Boosts, Thing};
use crate::ids::Name;
use crate::names::{clean_name, is_same};
use crate::refusal::refuse;
use crate::{Refusal, UnitId};

/// The setting that gives an effect a length.
pub const ROUNDS: &str = "rounds";
/// The setting that gives it a length in its unit's own turns.
pub const TURNS: &str = "turns";
/// The flag by which its unit loses its turns.
pub const SKIP: &str = "skip";
/// The setting by which it restores health.
pub const HEAL: &str = "heal";
/// The setting that modifies its unit's attacks and checks.
pub const ROLLS: &str = "rolls";
/// The setting by which it takes damage in place of health.
pub const TEMP: &str = "temp";
/// The setting that lists what its unit cannot use.
pub const BLOCKS: &str = "blocks";
/// The flag by which it outlasts fights.
pub const LASTING: &str = "lasting";

/// The names that need no [`SKIP`] to stop a unit that plays itself.
const DISABLING: [&str; 5] = ["stunned", "asleep", "paralysed", "paralyzed", "unconscious"];

/// The field that names a thing's effect. `effect_` before a stat's name is the effect's boost.
pub(crate) const EFFECT: &str = "effect";

/// A condition: it may change stats, hinder or shield, hurt or heal as time passes, and run out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub(crate) name: Name,
    /// How many more ends of rounds it sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rounds: Option<i64>,
    /// Dice of direct damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) damage: Option<Name>,
    #[serde(skip_serializing_if = "Boosts::is_empty")]
    pub(crate) boosts: Boosts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lingering: Option<Lingering>,
    /// How many more of its unit's turns it sees end. It then has no `rounds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) turns: Option<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) skip: bool,
    /// Dice of healing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) heal: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rolls: i64,
    /// How much more damage it takes in place of health.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) temp: Option<i64>,
    /// The ids of weapons and abilities. Until it is on a unit, they are as typed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) blocks: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lasting: bool,
    /// Only if it is a condition that its system file defines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) condition: Option<Condition>,
}

/// What else ends a system file's condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Condition {
    /// The start of this unit's turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<UnitId>,
    /// That this unit is out, or loses its condition of this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tie: Option<(UnitId, Name)>,
}

/// Damage that a system's own rule deals each round, until the fight ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lingering {
    pub(crate) from: UnitId,
    /// The id of the thing that caused it.
    pub(crate) cause: Name,
    pub(crate) points: i64,
}

impl Effect {
    pub(crate) fn outlasts_fight(&self) -> bool {
        self.lasting
            || self.time_left().is_none() && self.lingering.is_none() && self.condition.is_none()
    }

    pub(crate) fn until(&self) -> Option<UnitId> {
        self.condition.as_ref()?.until
    }

    pub(crate) fn tie(&self) -> Option<&(UnitId, Name)> {
        self.condition.as_ref()?.tie.as_ref()
    }

    /// Its rounds or its turns.
    pub(crate) fn time_left(&self) -> Option<i64> {
        self.rounds.or(self.turns)
    }

    /// Sets its turns if it counts those, and else its rounds.
    pub(crate) fn set_time_left(&mut self, left: Option<i64>) {
        *if self.turns.is_some() { &mut self.turns } else { &mut self.rounds } = left;
    }

    /// Whether it does anything, or is only a name.
    pub(crate) fn has_rules(&self) -> bool {
        self.damage.is_some()
            || self.heal.is_some()
            || self.temp.is_some()
            || self.skip
            || self.condition.is_some()
            || self.rolls != 0
            || !self.boosts.is_empty()
            || !self.blocks.is_empty()
    }

    /// Whether its name alone stops a unit that plays itself.
    pub(crate) fn is_disabling(&self) -> bool {
        self.condition.is_none() && DISABLING.iter().any(|name| is_same(name, &self.name))
    }
}

/// The slots of the fields by which a thing inflicts an effect.
#[derive(Clone, Copy)]
pub(crate) struct Infliction {
    pub(crate) name: Slot,
    pub(crate) damage: Slot,
    pub(crate) rounds: Slot,
}

impl Infliction {
    pub(crate) fn name_field() -> Field {
        Field::new(EFFECT, Kind::Text, "the effect that it inflicts")
    }

    pub(crate) fn damage_field() -> Field {
        Field::new("effect_damage", Kind::Dice, "what the effect deals at the end of each round")
    }

    pub(crate) fn rounds_field() -> Field {
        Field::positive("effect_rounds", 1, "how many ends of rounds the effect sees")
    }

    /// The effect that a thing inflicts, if it names one.
    pub(crate) fn of(self, thing: &Thing) -> Result<Option<Effect>, Refusal> {
        let props = &thing.props;
        if !props.has(self.name) {
            if props.has(self.damage) || props.has(self.rounds) || !thing.boosts.is_empty() {
                refuse!("Its effect needs a name, such as {EFFECT} = \"burning\".");
            }
            return Ok(None);
        }
        Ok(Some(Effect {
            name: clean_name(props.text(self.name).map_or("", Name::as_str))?,
            rounds: Some(props.number(self.rounds)),
            damage: props.text(self.damage).cloned(),
            boosts: thing.boosts.clone(),
            ..Effect::default()
        }))
    }
}
