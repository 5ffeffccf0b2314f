//! A vote: its choices and ballots.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::{MemberId, UnitId};

use super::PlannedAction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vote {
    /// The entry that opened it.
    pub(crate) opened: u64,
    /// Who settles a tie at a table that has no GM.
    pub(crate) opener: MemberId,
    pub(crate) choices: Vec<Choice>,
    /// The index of each member's choice.
    pub(crate) ballots: BTreeMap<MemberId, usize>,
    /// How long it runs, in seconds.
    pub(crate) length: Option<u64>,
    /// The unit whose action it decides.
    pub(crate) unit: Option<UnitId>,
    /// Whether it closed with no winner, and waits for a GM to choose.
    pub(crate) tied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub(crate) label: String,
    /// What is played if it wins.
    #[serde(rename = "deed")]
    pub(crate) action: Option<PlannedAction>,
    /// Votes from elsewhere, which a GM entered.
    pub(crate) outside: u64,
}

impl Vote {
    /// The votes for each choice.
    pub(crate) fn tally(&self) -> Vec<u64> {
        let cast =
            |index: usize| self.ballots.values().filter(|choice| **choice == index).count() as u64;
        self.choices
            .iter()
            .enumerate()
            .map(|(index, choice)| choice.outside + cast(index))
            .collect()
    }
}
