//! What a handler did. Its entry, and all that follows it, are worked out from this.

use volley_rules::internal::Reaction;
use volley_rules::{Unit, UnitId, Viewer};

use crate::outcome::{OddsSummary, SimulationSummary};
use crate::reply::Reply;
use crate::table::log::Amends;
use crate::view::Write;

/// The reply of a command that changed nothing.
pub(crate) struct Answer {
    pub(crate) reply: Reply,
    pub(crate) audience: Audience,
    pub(crate) odds: Option<OddsSummary>,
    /// The last entry of the export that it carries.
    pub(crate) exported: Option<u64>,
    pub(crate) simulation: Option<SimulationSummary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// The channel, unless the member may see more of it than the channel may.
    Channel,
    /// The member alone.
    Member,
}

impl Answer {
    pub(crate) fn public(reply: Reply) -> Self {
        Self { reply, audience: Audience::Channel, odds: None, exported: None, simulation: None }
    }

    pub(crate) fn private(reply: Reply) -> Self {
        Self { reply, audience: Audience::Member, odds: None, exported: None, simulation: None }
    }
}

/// What came of a command that may write.
pub(crate) enum Done {
    /// It only had to answer, as `/config` alone does. Its transaction is dropped.
    Answered(Box<Answer>),
    /// It erased its table, so these writes are all that is stored.
    Erased(Box<Answer>, Vec<Write>),
    /// Its transaction is stored, with an entry in the log.
    Logged(Logged),
    /// It has taken an entry back, and another line is to be run in its place.
    Amending(Amendment),
    /// The last result is to be played again, with this reaction taken.
    Reacting(Reaction),
}

pub(crate) struct Logged {
    pub(crate) event: Event,
    pub(crate) secrecy: Secrecy,
}

/// What an entry records.
pub(crate) enum Event {
    /// A unit acted, at a person's word.
    Acted(Act),
    /// A public roll. If it closed a call, a unit may have acted with its dice.
    Rolled {
        totals: Vec<i64>,
        act: Option<Act>,
    },
    RolledInSecret {
        totals: Vec<i64>,
    },
    /// Something was said or drawn, with these totals of any dice in it.
    Told {
        totals: Vec<i64>,
    },
    /// A ballot was cast, so the member has caught up with the table.
    Voted,
    /// Someone went away or came back, so a turn may now play itself.
    PresenceChanged,
    /// The settings changed, which undo leaves alone.
    Configured,
    /// The state is again as it was before some entries.
    Undone,
    /// The damage, healing and effects of one entry were reversed.
    Reversed {
        entry: u64,
    },
    /// Automatic play that an earlier entry had no budget for.
    CarriedOn,
    /// A GM changed these units.
    UnitChanged(Vec<UnitId>),
    /// Any other change.
    Changed,
}

/// The unit that acted, and the last one that it attacked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Act {
    pub(crate) unit: UnitId,
    pub(crate) target: Option<UnitId>,
}

/// Whether a typed line holds a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    Open,
    /// The line is answered privately, and only the public part of its reply is posted.
    Secret,
}

pub(crate) struct Amendment {
    /// The line to run.
    pub(crate) line: String,
    pub(crate) amends: Amends,
    /// The round to which the game was put back. Amending a roll puts nothing back.
    pub(crate) rewound_to: Option<u32>,
}

impl Done {
    pub(crate) fn logged(event: Event, secrecy: Secrecy) -> Self {
        Self::Logged(Logged { event, secrecy })
    }

    pub(crate) fn openly(event: Event) -> Self {
        Self::logged(event, Secrecy::Open)
    }

    pub(crate) fn secretly(event: Event) -> Self {
        Self::logged(event, Secrecy::Secret)
    }
}

impl From<Answer> for Done {
    fn from(answer: Answer) -> Self {
        Self::Answered(Box::new(answer))
    }
}

impl Event {
    /// The event of closing a vote or a call, which may have had a unit act.
    pub(crate) fn of_closing(act: Option<Act>) -> Self {
        act.map_or(Self::Changed, Self::Acted)
    }

    pub(crate) fn act(&self) -> Option<Act> {
        match self {
            Self::Acted(act) => Some(*act),
            Self::Rolled { act, .. } => *act,
            _ => None,
        }
    }
}

impl Secrecy {
    /// Of a line that names a unit: it is secret while the unit is in reserve.
    pub(crate) fn of_name(unit: &Unit) -> Self {
        if unit.is_seen_by(&Viewer::Public) { Self::Open } else { Self::Secret }
    }

    /// Of a line that gives a unit's stats: it is secret while the unit is hidden, too.
    pub(crate) fn of_stats(unit: &Unit) -> Self {
        if unit.is_known_to(&Viewer::Public) { Self::Open } else { Self::Secret }
    }
}
