//! The orders that are left for a unit.

use std::fmt;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, Refusal, UnitId};

use crate::error::refuse;
use crate::stored::is_default;
use crate::text::excerpt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Orders {
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) next: Vec<Order>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) default: Vec<Order>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    /// Whose permission it runs with.
    pub(crate) by: MemberId,
    pub(crate) guard: Option<Guard>,
    /// It names units by id.
    pub(crate) line: String,
}

/// `if hull < 3`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Guard {
    /// Whose stat it is, if not the ordered unit's.
    pub(crate) unit: Option<UnitId>,
    pub(crate) stat: String,
    pub(crate) comparison: Comparison,
    pub(crate) number: i64,
    /// Whether the number is a percentage of a pool's maximum.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_percent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Orders {
    /// Puts back the orders that an amended entry ran, unless there are newer ones.
    pub(crate) fn reinstate(&mut self, old: Self) {
        if self.next.is_empty() {
            self.next = old.next;
        }
    }
}

/// As it is typed, with its unit as an id.
impl fmt::Display for Guard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.unit.map(|unit| format!("{unit} ")).unwrap_or_default();
        let sign: &str = self.comparison.into();
        let percent = if self.is_percent { "%" } else { "" };
        write!(formatter, "if {whose}{} {sign} {}{percent}", self.stat, self.number)
    }
}

impl Comparison {
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

impl From<Comparison> for &'static str {
    fn from(comparison: Comparison) -> Self {
        match comparison {
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Equal => "=",
            Comparison::Unequal => "!=",
            Comparison::AtLeast => ">=",
            Comparison::Greater => ">",
        }
    }
}

impl TryFrom<String> for Comparison {
    type Error = Refusal;

    fn try_from(sign: String) -> Result<Self, Refusal> {
        Ok(match sign.as_str() {
            "<" => Self::Less,
            "<=" | "≤" => Self::AtMost,
            "=" | "==" => Self::Equal,
            "!=" => Self::Unequal,
            ">=" | "≥" => Self::AtLeast,
            ">" => Self::Greater,
            _ => refuse!("“{}” is not a comparison.", excerpt(&sign)),
        })
    }
}
