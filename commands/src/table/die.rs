//! A die as the log has it: its face, where that came from, and what it was for.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};
use volley_rules::UnitId;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
