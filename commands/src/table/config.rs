//! A table's settings.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use volley_rules::{Refusal, Settings};

use crate::refuse;
use crate::stored::is_default;

const MOST_ROLLERS: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Config {
    /// A system that was chosen during a fight, for the next one.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) next_system: Option<String>,
    /// Unless it is chosen, enemies play themselves only in a fight that set itself up.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) auto_enemies: Option<bool>,
    /// In seconds.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) deadline: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) call: Taking,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) inline: bool,
    /// `trust=off`.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) wary: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) rules: Settings,
}

/// How a call takes its dice from the people who roll.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Taking {
    #[default]
    First,
    Best(usize),
    Median(usize),
}

impl Taking {
    /// How many people must roll.
    pub(crate) fn people(self) -> usize {
        match self {
            Self::First => 1,
            Self::Best(people) | Self::Median(people) => people,
        }
    }
}

impl FromStr for Taking {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let packed = volley_rules::fold(typed).replace(' ', "").replacen("of", "", 1);
        let people = |prefix: &str| packed.strip_prefix(prefix)?.parse::<usize>().ok();
        let taking = match (people("best"), people("median")) {
            (Some(people), _) => Self::Best(people),
            (_, Some(people)) => Self::Median(people),
            _ if packed == "first" => Self::First,
            _ => refuse!(
                "A call is first, best of N or median of N, not “{}”.",
                crate::excerpt(typed)
            ),
        };
        if !(1..=MOST_ROLLERS).contains(&taking.people()) {
            refuse!("A call takes the rolls of 1 to {MOST_ROLLERS} people.");
        }
        Ok(taking)
    }
}

impl fmt::Display for Taking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First => formatter.write_str("first"),
            Self::Best(people) => write!(formatter, "best of {people}"),
            Self::Median(people) => write!(formatter, "median of {people}"),
        }
    }
}
