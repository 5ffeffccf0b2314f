//! The numbered log. An entry is never replayed, so no later fix to a rule can rewrite it.

use serde::{Deserialize, Serialize};
use volley_rules::{Change, Line, MemberId, Timestamp, UnitId, Viewer};

use super::Record;
pub(crate) use super::die::{Die, DieSource, Phase, Purpose};
pub(crate) use super::logged_dice::LoggedDice;
use crate::keys;
use crate::names::CommandName;
use crate::request::Place;
use crate::stored::{self, is_default};
use crate::text::plain;
use crate::view::{View, ViewError, Write};

/// The most stored bytes of an entry's changes: several hundred of them.
const MAX_CHANGES: usize = 32 << 10;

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
    /// The lines that tell unit by unit what a line before them has said of a whole list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) details: std::ops::Range<usize>,
    #[serde(default, skip_serializing_if = "LoggedDice::is_empty")]
    pub(crate) dice: LoggedDice,
    /// What `/undo #14` reverses. `None` if that was too much to keep.
    #[serde(default = "no_changes", skip_serializing_if = "has_no_changes")]
    pub(crate) changes: Option<Vec<Change>>,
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
    /// Format 1 stored this in the entry. A mark under a key of its own overrides that.
    #[serde(default, skip_serializing)]
    pub(crate) undone_by: Option<u64>,
}

/// What the log is searched by, which is much quicker to read than the whole of a long entry.
#[derive(Deserialize)]
pub(crate) struct Subjects {
    pub(crate) actor: Option<Actor>,
    #[serde(default)]
    pub(crate) units: Vec<UnitId>,
}

impl Subjects {
    pub(crate) fn read(
        place: &Place,
        store: &dyn View,
        record: &Record,
        number: u64,
    ) -> Result<Option<Self>, ViewError> {
        read_bytes(place, store, record, number)?.map(|bytes| stored::decode(&bytes)).transpose()
    }
}

impl Entry {
    pub(crate) fn read(
        place: &Place,
        store: &dyn View,
        record: &Record,
        number: u64,
    ) -> Result<Option<Self>, ViewError> {
        let Some(bytes) = read_bytes(place, store, record, number)? else { return Ok(None) };
        let entry: Self = stored::decode(&bytes)?;
        let mark = stored::read(store, &keys::undone(place, number))?;
        Ok(Some(Self { undone_by: mark.unwrap_or(entry.undone_by), ..entry }))
    }

    /// The write that marks an entry as undone by another, or with `None` as standing again.
    pub(crate) fn mark(place: &Place, number: u64, by: Option<u64>) -> Result<Write, ViewError> {
        stored::put(keys::undone(place, number), &by)
    }

    /// What an entry keeps of its changes.
    pub(crate) fn keep_changes(changes: Vec<Change>) -> Result<Option<Vec<Change>>, ViewError> {
        let changes = Change::merged(changes);
        // So few always fit, and most entries have no more.
        let fits = changes.len() <= 8 || stored::encode(&changes)?.len() <= MAX_CHANGES;
        Ok(fits.then_some(changes))
    }

    /// Its dice whose source is `wanted`, in the order that they were rolled.
    pub(crate) fn dice_from(
        &self,
        wanted: impl Fn(DieSource) -> bool,
    ) -> Result<Vec<Die>, ViewError> {
        self.dice.unpack(&self.cause, wanted)
    }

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

/// A stored entry, without the members whose erasure has yet to reach it.
fn read_bytes(
    place: &Place,
    store: &dyn View,
    record: &Record,
    number: u64,
) -> Result<Option<Vec<u8>>, ViewError> {
    let Some(mut bytes) = store.get(&keys::entry(place, number))? else { return Ok(None) };
    for traces in record.erasures_of(number) {
        if traces.may_be_in(&bytes) {
            bytes = traces.remove_from_entry(&bytes)?.unwrap_or(bytes);
        }
    }
    Ok(Some(bytes))
}

fn no_changes() -> Option<Vec<Change>> {
    Some(Vec::new())
}

fn has_no_changes(changes: &Option<Vec<Change>>) -> bool {
    changes.as_ref().is_some_and(Vec::is_empty)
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

/// The number of `#14`.
pub(crate) fn number(word: &str) -> Option<u64> {
    word.strip_prefix('#')?.trim().parse().ok()
}
