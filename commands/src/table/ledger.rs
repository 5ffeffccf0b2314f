//! Who last changed each thing that a campaign's tables share, so that no undo overwrites another
//! table's play.

use serde::{Deserialize, Serialize};
use volley_rules::UnitId;

use crate::stored::is_default;

/// Something that a campaign's tables share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Item {
    /// By its id in the cast.
    Unit(UnitId),
    Note(u32),
    Clock(u32),
}

/// One state of an item. An undo brings back the version along with the state. An item that is not
/// there has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version {
    pub(super) number: u64,
    /// Where it was made.
    pub(super) channel: String,
    /// What that channel was called, if its id does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) channel_name: Option<String>,
}

/// What one entry of a table did to an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Touch {
    pub(super) item: Item,
    pub(super) entry: u64,
    pub(super) replaced: Option<Version>,
    pub(super) made: Option<Version>,
}

/// What a campaign keeps beside its cast, notes and clocks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub(super) name: String,
    /// The number of the latest version.
    pub(super) versions: u64,
    pub(super) rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) item: Item,
    pub(super) version: Version,
    /// The table whose running fight a unit was last known to be in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) fights_at: Option<String>,
    /// The table out of whose fight a GM took a unit from afar. It drops the unit as it is opened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) released_from: Option<String>,
    /// Whether a unit has been brought to a table since it was made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) has_travelled: bool,
}

impl Ledger {
    pub(super) fn row(&self, item: Item) -> Option<&Row> {
        self.rows.iter().find(|row| row.item == item)
    }

    pub(super) fn row_mut(&mut self, item: Item) -> Option<&mut Row> {
        self.rows.iter_mut().find(|row| row.item == item)
    }

    pub(super) fn version(&self, item: Item) -> Option<Version> {
        self.row(item).map(|row| row.version.clone())
    }

    pub(super) fn new_version(&mut self, channel: &str, channel_name: Option<String>) -> Version {
        self.versions += 1;
        Version { number: self.versions, channel: channel.to_owned(), channel_name }
    }

    pub(super) fn set_version(&mut self, item: Item, version: Option<Version>) {
        match (self.row_mut(item), version) {
            (Some(row), Some(version)) => row.version = version,
            (None, Some(version)) => {
                let (fights_at, released_from) = (None, None);
                self.rows.push(Row {
                    item,
                    version,
                    fights_at,
                    released_from,
                    has_travelled: false,
                });
            }
            (_, None) => self.rows.retain(|row| row.item != item),
        }
    }
}
