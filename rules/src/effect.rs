//! Conditions on a unit.

use serde::{Deserialize, Serialize};

use crate::field::{self, Field, Kind, MAX_NUMBER};
use crate::refusal::refuse;
use crate::thing::{Boosts, Thing, describe_boosts};
use crate::{Game, Refusal, Setting, UnitId, clean_name, counted};

/// The fields of a thing that inflicts an effect. `effect_` before a stat's name is a boost to it.
pub(crate) const EFFECT: Field = Field::new("effect", Kind::Text, "the effect that it inflicts");
pub(crate) const EFFECT_DAMAGE: Field =
    Field::new("effect_damage", Kind::Dice, "what the effect deals at the end of each round");
pub(crate) const EFFECT_ROUNDS: Field = Field::new(
    "effect_rounds",
    Kind::Number { default: 1, min: 1, max: MAX_NUMBER },
    "how many ends of rounds the effect sees",
);

/// A condition: it may change stats, hurt at the end of each round, and run out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub(crate) name: String,
    /// How many more ends of rounds it sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rounds: Option<i64>,
    /// Dice of direct damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) damage: Option<String>,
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
    pub(crate) cause: String,
    pub(crate) points: i64,
}

impl Effect {
    /// An effect from `rounds`, `damage` and boosts to the stats of `game`'s system, as typed.
    pub fn new(game: &Game, name: &str, settings: &[Setting]) -> Result<Self, Refusal> {
        let mut effect = Self { name: clean_name(name)?, ..Self::default() };
        for (key, typed) in settings {
            match field::key(key).as_str() {
                "rounds" => effect.rounds = Some(field::whole("rounds", typed, 1, MAX_NUMBER)?),
                "damage" => effect.damage = Some(field::dice("damage", typed)?),
                _ => game.rules().outline().add_boost(&mut effect.boosts, key, typed)?,
            }
        }
        Ok(effect)
    }

    /// The effect that a thing inflicts, if it names one.
    pub(crate) fn inflicted_by(thing: &Thing) -> Result<Option<Self>, Refusal> {
        let props = &thing.props;
        if props.given(&EFFECT).is_none() {
            let mut details = [&EFFECT_DAMAGE, &EFFECT_ROUNDS].into_iter();
            if details.any(|field| props.given(field).is_some()) || !thing.boosts.is_empty() {
                refuse!("Its effect needs a name, such as effect = \"burning\".");
            }
            return Ok(None);
        }
        Ok(Some(Self {
            name: clean_name(props.word(&EFFECT))?,
            rounds: Some(props.number(&EFFECT_ROUNDS)),
            damage: props.given(&EFFECT_DAMAGE).map(ToString::to_string),
            boosts: thing.boosts.clone(),
            lingering: None,
        }))
    }

    pub(crate) fn outlasts_fight(&self) -> bool {
        self.rounds.is_none() && self.lingering.is_none()
    }

    /// What it does, in brackets after a space, or nothing where it is only a name.
    pub(crate) fn details(&self) -> String {
        let mut parts: Vec<String> = Vec::new();
        parts.extend((!self.boosts.is_empty()).then(|| describe_boosts(&self.boosts)));
        parts.extend(self.damage.iter().map(|dice| format!("{dice} damage a round")));
        parts.extend(self.lingering.iter().map(|it| format!("{} damage a round", it.points)));
        parts.extend(self.rounds.map(|rounds| counted(rounds, "round")));
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}
