//! Conditions on a unit.

use serde::{Deserialize, Serialize};

use super::field::{Field, Kind, Slot};
use super::thing::{Boosts, Thing};
use crate::ids::Name;
use crate::names::clean_name;
use crate::refusal::refuse;
use crate::{Refusal, UnitId};

/// The setting that gives an effect a length.
pub const ROUNDS: &str = "rounds";

/// The field that names a thing's effect. `effect_` before a stat's name is the effect's boost.
pub(crate) const EFFECT: &str = "effect";

/// A condition: it may change stats, hurt at the end of each round, and run out.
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
        self.rounds.is_none() && self.lingering.is_none()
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
            lingering: None,
        }))
    }
}
