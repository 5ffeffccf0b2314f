//! The numbered log. An entry is never replayed, so no later fix to a rule can rewrite it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};
use volley_rules::{Change, Line, MemberId, Timestamp, UnitId, Viewer};

use crate::names::CommandName;
use crate::stored::is_default;
use crate::text::plain;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) number: u64,
    pub(crate) kind: EntryKind,
    /// What its dice derive from, beside the seed.
    pub(crate) cause: String,
    /// The index of the public seed in use.
    pub(crate) seed: usize,
    pub(crate) time: Timestamp,
    pub(crate) round: u32,
    /// The clock has none.
    pub(crate) actor: Option<Actor>,
    /// The line as it was typed.
    pub(crate) typed: Line,
    pub(crate) lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) dice: Vec<Die>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) changes: Vec<Change>,
    /// The unit that acted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) unit: Option<UnitId>,
    /// The units on the field that it acted for or changed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) units: Vec<UnitId>,

    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) amends: Option<Amends>,
    /// The entry that this one took back, and which stands again if this one is undone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) replaces: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) undone_by: Option<u64>,
}

impl Entry {
    pub(crate) fn member(&self) -> Option<&MemberId> {
        self.actor.as_ref().map(|actor| &actor.id)
    }

    /// Whether `viewer` may read any of it.
    pub(crate) fn is_seen_by(&self, viewer: &Viewer) -> bool {
        self.lines.iter().any(|line| line.is_seen_by(viewer))
    }

    /// The command that made it, if one did.
    pub(crate) fn command(&self) -> Option<CommandName> {
        CommandName::split(&plain(&self.typed.show(&Viewer::Gm))).map(|(name, _)| name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EntryKind {
    /// A change to the units or the fight.
    Game,
    Roll,
    SecretRoll,
    /// An undo, which is itself neither undone nor amended.
    Undo,
    /// Settings, orders, votes and the like.
    #[default]
    Other,
}

/// The member who made an entry, with their name at the time. It is stored as a pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(MemberId, String)", into = "(MemberId, String)")]
pub(crate) struct Actor {
    pub(crate) id: MemberId,
    pub(crate) name: String,
}

impl From<(MemberId, String)> for Actor {
    fn from((id, name): (MemberId, String)) -> Self {
        Self { id, name }
    }
}

impl From<Actor> for (MemberId, String) {
    fn from(actor: Actor) -> Self {
        (actor.id, actor.name)
    }
}

/// What an amendment stands in for. It is stored as a pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
pub(crate) struct Amends {
    pub(crate) entry: u64,
    /// The same entry, unless that was itself an amendment.
    pub(crate) original: u64,
}

impl From<(u64, u64)> for Amends {
    fn from((entry, original): (u64, u64)) -> Self {
        Self { entry, original }
    }
}

impl From<Amends> for (u64, u64) {
    fn from(amends: Amends) -> Self {
        (amends.entry, amends.original)
    }
}

/// One die of an entry. It is stored as a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredDie", into = "StoredDie")]
pub(crate) struct Die {
    pub(crate) sides: u32,
    pub(crate) face: u32,
    pub(crate) source: DieSource,
    pub(crate) purpose: Purpose,
    /// The unit that rolled it, which matters only to the command that rolls it. It is not stored.
    pub(crate) roller: Option<UnitId>,
}

type StoredDie = (u32, u32, DieSource, Purpose);

impl From<StoredDie> for Die {
    fn from((sides, face, source, purpose): StoredDie) -> Self {
        Self { sides, face, source, purpose, roller: None }
    }
}

impl From<Die> for StoredDie {
    fn from(die: Die) -> Self {
        (die.sides, die.face, die.source, die.purpose)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DieSource {
    /// From the public seed.
    Seed,
    /// From the secret seed.
    Secret,
    /// Typed by a GM after `rolled`.
    Entered,
    /// Kept from the entry that was amended.
    Kept,
    /// Taken from the rolls that answered a call.
    Called,
    /// Entered or kept, for something secret.
    Withheld,
}

impl DieSource {
    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Withheld)
    }
}

/// What a die was rolled for. It is stored as words, such as `automatic damage`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Purpose {
    pub(crate) phase: Phase,
    /// The name of its role in the rules.
    pub(crate) role: Cow<'static, str>,
}

/// The part of a command in which a die is rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// A fight is setting itself up. Dice typed after `rolled` are not meant for this.
    SetUp,
    /// The command itself.
    Command,
    /// The automatic play that the command set off.
    Automatic,
}

impl Phase {
    fn prefix(self) -> &'static str {
        match self {
            Self::SetUp => "set-up ",
            Self::Command => "",
            Self::Automatic => "automatic ",
        }
    }
}

impl Serialize for Purpose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", self.phase.prefix(), self.role))
    }
}

impl From<String> for Purpose {
    fn from(words: String) -> Self {
        let prefixed = [Phase::SetUp, Phase::Automatic].into_iter().find_map(|phase| {
            Some(Self { phase, role: words.strip_prefix(phase.prefix())?.to_owned().into() })
        });
        prefixed.unwrap_or(Self { phase: Phase::Command, role: words.into() })
    }
}

/// The number of `#14`.
pub(crate) fn number(word: &str) -> Option<u64> {
    word.strip_prefix('#')?.trim().parse().ok()
}
