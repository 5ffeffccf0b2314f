//! A call: the channel is asked for dice, perhaps for an action that is then played with them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use volley_rules::{Game, MemberId, Refusal, Unit, UnitId, Viewer, fold};

use super::sight;
use crate::error::refuse;
use crate::text::{NUMBERS, excerpt};

const MOST_ROLLERS: usize = 25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    /// The entry that opened it.
    pub(crate) opened: u64,
    pub(crate) dice: String,
    #[serde(rename = "taking")]
    pub(crate) rule: CallRule,
    /// What it is for, in words.
    pub(crate) purpose: Option<String>,
    #[serde(rename = "deed")]
    pub(crate) action: Option<PlannedAction>,
    #[serde(rename = "answers")]
    pub(crate) rolls: Vec<CallRoll>,
    /// The units that must each make the roll. A call on the whole channel has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) each: Vec<UnitCall>,
}

/// One unit's part in a call on each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnitCall {
    pub(crate) unit: UnitId,
    pub(crate) result: Option<UnitResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnitResult {
    pub(crate) total: i64,
    /// `None` where there was no number to reach.
    pub(crate) has_passed: Option<bool>,
    /// Whether it read stats that were hidden.
    pub(crate) is_secret: bool,
}

impl Call {
    /// The unit whose action it is for.
    pub(crate) fn unit(&self) -> Option<UnitId> {
        self.action.as_ref().map(|action| action.unit)
    }

    pub(crate) fn is_for_each(&self) -> bool {
        !self.each.is_empty()
    }

    /// The units on the field that have yet to make its roll.
    pub(crate) fn awaited<'g>(&self, game: &'g Game) -> Vec<&'g Unit> {
        let waiting = self.each.iter().filter(|part| part.result.is_none());
        waiting.filter_map(|part| sight::unit(game, part.unit, &Viewer::Public)).collect()
    }

    /// Whether it still wants a roll of this member's.
    pub(crate) fn waits_on(&self, member: &MemberId, game: &Game) -> bool {
        let is_theirs = |unit: &&Unit| unit.is_shared() || unit.owner() == Some(member);
        match self.is_for_each() {
            true => self.awaited(game).iter().any(is_theirs),
            false => !self.has_roll_of(member),
        }
    }

    pub(crate) fn has_roll_of(&self, member: &MemberId) -> bool {
        self.rolls.iter().any(|roll| roll.member.as_ref() == Some(member))
    }
}

/// An action, or a whole turn, that a vote or a call has a unit take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlannedAction {
    pub(crate) unit: UnitId,
    /// It names units by id. Semicolons part the steps of a turn, as they do in orders.
    pub(crate) line: String,
}

/// One person's roll for a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CallRoll {
    /// `None` for a roll from elsewhere, which a GM entered.
    pub(crate) member: Option<MemberId>,
    pub(crate) name: String,
    pub(crate) dice: Vec<Face>,
}

/// A die as it fell. It is stored as a pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub(crate) struct Face {
    pub(crate) sides: u32,
    pub(crate) face: u32,
}

impl From<(u32, u32)> for Face {
    fn from((sides, face): (u32, u32)) -> Self {
        Self { sides, face }
    }
}

impl From<Face> for (u32, u32) {
    fn from(die: Face) -> Self {
        (die.sides, die.face)
    }
}

/// Which of the rolls that answer a call count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CallRule {
    #[default]
    First,
    Best(usize),
    Median(usize),
}

impl CallRule {
    /// How many people must roll.
    pub(crate) fn people(self) -> usize {
        match self {
            Self::First => 1,
            Self::Best(people) | Self::Median(people) => people,
        }
    }
}

impl FromStr for CallRule {
    type Err = Refusal;

    fn from_str(typed: &str) -> Result<Self, Refusal> {
        let packed = fold(typed).replace(' ', "").replacen("of", "", 1);
        let people = |prefix: &str| {
            let count = packed.strip_prefix(prefix)?;
            count.parse().ok().or(NUMBERS.iter().position(|it| *it == count).map(|at| at + 1))
        };
        let rule = match (people("best").or(people("bo")), people("median")) {
            (Some(people), _) => Self::Best(people),
            (_, Some(people)) => Self::Median(people),
            _ if packed == "first" => Self::First,
            _ => refuse!("A call is first, best of N or median of N, not “{}”.", excerpt(typed)),
        };
        if !(1..=MOST_ROLLERS).contains(&rule.people()) {
            refuse!("A call takes the rolls of 1 to {MOST_ROLLERS} people.");
        }
        Ok(rule)
    }
}

impl fmt::Display for CallRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::First => formatter.write_str("first"),
            Self::Best(people) => write!(formatter, "best of {people}"),
            Self::Median(people) => write!(formatter, "median of {people}"),
        }
    }
}
