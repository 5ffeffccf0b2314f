//! A type for each kind of id, and for a moment in time.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A name, an id or another short word. Cloning one allocates nothing.
pub(crate) type Name = smol_str::SmolStr;

/// A person: a Discord user id, or a name in the terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(Name);

impl MemberId {
    /// Wraps a front end's id.
    pub fn new(id: impl Into<String>) -> Self {
        Self(Name::from(id.into()))
    }

    /// The id as the front end gave it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A unit at one table. Ids are never reused, and are typed as `#3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId(u32);

impl UnitId {
    /// The unit with this number. Later arrivals have higher numbers.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// A number that it shares with a few neighbours, which are stored together.
    #[doc(hidden)]
    pub fn group(self) -> u32 {
        self.0 / 8
    }

    /// The id that is spelt as `#3`.
    pub(crate) fn read(spelt: &str) -> Option<Self> {
        spelt.strip_prefix('#')?.parse().ok().map(Self)
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

/// Names a stored part by its content.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartId(Name);

impl PartId {
    /// The id as its store made it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromIterator<char> for PartId {
    fn from_iter<I: IntoIterator<Item = char>>(letters: I) -> Self {
        Self(letters.into_iter().collect())
    }
}

impl fmt::Display for PartId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A moment, in whole seconds since 1970 (UTC).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Timestamp(u64);

impl Timestamp {
    /// The moment `seconds` after the start of 1970.
    pub fn from_seconds(seconds: u64) -> Self {
        Self(seconds)
    }

    /// Seconds since the start of 1970.
    pub fn seconds(self) -> u64 {
        self.0
    }

    /// The moment `seconds` later.
    #[must_use]
    pub fn plus(self, seconds: u64) -> Self {
        Self(self.0.saturating_add(seconds))
    }
}
