//! Buttons, whose ids carry all that a press needs.

use crate::controls::{Button, ButtonStyle};
use crate::text::{fits, shortened};

const MAX_BUTTON_ID: usize = 100;
const MAX_LABEL: usize = 80;

/// For how long a button works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValidFor {
    Always,
    /// Until this count of the table's turns changes.
    Turn(u64),
    /// The same, for an attack that each of several players makes in their own likeliest way.
    Party(u64),
    /// While the vote or call that this entry opened lasts.
    Vote(u64),
}

impl ValidFor {
    /// A button that runs `line`, unless that is too long to carry. `typed` is its spelling
    /// for people.
    pub(crate) fn button(self, label: &str, line: &str, typed: &str) -> Option<Button> {
        let line = line.trim_start_matches('/');
        let id = match self {
            Self::Always => ["|", line].concat(),
            Self::Turn(turn) => ["t", &turn.to_string(), "|", line].concat(),
            Self::Party(turn) => ["p", &turn.to_string(), "|", line].concat(),
            Self::Vote(vote) => ["v", &vote.to_string(), "|", line].concat(),
        };
        let (label, typed) = (shortened(label, MAX_LABEL), typed.trim_start_matches('/'));
        fits(&id, MAX_BUTTON_ID).then(|| Button {
            label,
            id,
            typed: ["/", typed].concat(),
            style: ButtonStyle::Ordinary,
        })
    }

    /// What a button's id holds: for how long it works, and its line.
    pub(crate) fn read(id: &str) -> Option<(Self, &str)> {
        let (valid_for, line) = id.split_once('|')?;
        let valid_for = match valid_for.split_at_checked(1) {
            None => Self::Always,
            Some(("t", turn)) => Self::Turn(turn.parse().ok()?),
            Some(("p", turn)) => Self::Party(turn.parse().ok()?),
            Some(("v", vote)) => Self::Vote(vote.parse().ok()?),
            Some(_) => return None,
        };
        Some((valid_for, line))
    }
}
