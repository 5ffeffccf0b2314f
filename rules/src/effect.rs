//! Conditions on a unit.

use serde::{Deserialize, Serialize};

use crate::field::{self, MAX_NUMBER};
use crate::thing::{Boosts, describe_boosts};
use crate::{Game, Refusal, Setting, clean_name, counted};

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

    /// What it does, in brackets after a space, or nothing where it is only a name.
    pub(crate) fn details(&self) -> String {
        let mut parts: Vec<String> = Vec::new();
        parts.extend((!self.boosts.is_empty()).then(|| describe_boosts(&self.boosts)));
        parts.extend(self.damage.iter().map(|dice| format!("{dice} damage a round")));
        parts.extend(self.rounds.map(|rounds| counted(rounds, "round")));
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }
}
