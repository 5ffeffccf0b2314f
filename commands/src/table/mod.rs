//! A channel's table, as it is stored.

mod config;
pub(crate) mod log;
mod seeds;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::{Game, MemberId, Timestamp, UnitId, Viewer};

pub(crate) use self::config::{Config, Taking};
pub(crate) use self::seeds::{Seed, Seeds};
use crate::slow::calls::Call;
use crate::slow::clock::{Clock, Pause};
use crate::slow::orders::Orders;
use crate::slow::votes::Vote;
use crate::stored::{self, is_default};
use crate::{Member, Request, View, ViewError, keys};

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) record: Record,
    pub(crate) state: State,
    /// The state's bytes as they were loaded, or `None` for a table that is only now opening.
    pub(crate) loaded: Option<Vec<u8>>,
}

/// What undo never restores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) seeds: Seeds,
    pub(crate) counters: Counters,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) gms: Vec<MemberId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) config: Config,
    /// The entries that can be undone, oldest first. Each has an image of the state before it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) images: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) clock: Clock,
    /// The entry with which the live tracker began.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) tracker: Option<u64>,
    /// The time under which the table is listed as due.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) due: Option<Timestamp>,
    /// Under whom the table is listed as waiting. `None` stands for anyone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) waiting: Vec<Option<MemberId>>,
}

/// Numbers that only ever grow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub(crate) entries: u64,
    pub(crate) units: u32,
    /// Grows whenever the buttons made so far go stale.
    pub(crate) turns: u64,
}

/// What undo restores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    pub(crate) game: Game,
    /// Whether the fight set itself up, so that its enemies play themselves and anyone may join in.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) impromptu: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) pause: Option<Pause>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) orders: BTreeMap<UnitId, Orders>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) vote: Option<Vote>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) call: Option<Call>,
}

/// What a table knows of one member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(crate) id: MemberId,
    pub(crate) name: String,
    /// The last entry in which they acted, rolled or voted.
    pub(crate) last_entry: u64,
    /// Their public dice, by number of sides.
    pub(crate) luck: BTreeMap<u32, Luck>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Luck {
    pub(crate) rolled: u64,
    pub(crate) sum: u64,
    pub(crate) highest: u64,
    pub(crate) lowest: u64,
}

impl Table {
    /// The request's table, or else a new one, which for a thread takes after its parent's.
    pub(crate) fn open(request: &Request, store: &dyn View) -> Result<Self, ViewError> {
        if let Some(table) = Self::load(&request.place, store)? {
            return Ok(table);
        }
        let mut record = Record {
            seeds: Seeds::new(&request.entropy),
            counters: Counters::default(),
            gms: Vec::new(),
            config: Config::default(),
            images: Vec::new(),
            clock: Clock::default(),
            tracker: None,
            due: None,
            waiting: Vec::new(),
        };
        let mut state = State::default();
        if let Some(parent) = &request.place.parent
            && let Some(parent) =
                Self::load(&crate::Place::new(&request.place.server, parent), store)?
        {
            state.game = Game::of_system(parent.system()).map_err(ViewError::new)?;
            (record.gms, record.config) = (parent.record.gms, parent.record.config);
            record.config.next_system = None;
        }
        Ok(Self { record, state, loaded: None })
    }

    pub(crate) fn load(place: &crate::Place, store: &dyn View) -> Result<Option<Self>, ViewError> {
        let Some(record) = stored::read(store, &keys::record(place))? else { return Ok(None) };
        let missing = || ViewError::new("a table has lost its state");
        let bytes = store.get(&keys::state(place))?.ok_or_else(missing)?;
        Ok(Some(Self { record, state: stored::decode(&bytes)?, loaded: Some(bytes) }))
    }

    /// The system of the next fight that names none.
    pub(crate) fn system(&self) -> &str {
        self.record.config.next_system.as_deref().unwrap_or(self.state.game.system())
    }

    /// Until a table has a GM, Manage Server counts as one.
    pub(crate) fn is_gm(&self, member: &Member) -> bool {
        self.record.gms.contains(&member.id) || self.record.gms.is_empty() && member.manages_server
    }

    pub(crate) fn viewer(&self, member: Option<&Member>) -> Viewer {
        match member {
            Some(member) if self.is_gm(member) => Viewer::Gm,
            Some(member) => Viewer::Player(member.id.clone()),
            None => Viewer::Public,
        }
    }

    pub(crate) fn new_unit_id(&mut self) -> UnitId {
        self.record.counters.units += 1;
        UnitId::new(self.record.counters.units)
    }

    /// The number that the entry now being made will have.
    pub(crate) fn next_entry(&self) -> u64 {
        self.record.counters.entries + 1
    }

    pub(crate) fn enemies_play_themselves(&self) -> bool {
        self.record.config.auto_enemies.unwrap_or(self.state.impromptu)
    }
}
