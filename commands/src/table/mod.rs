//! A channel's table, as it is stored. Nothing here knows of commands or replies.

mod book;
mod call;
pub(crate) mod campaign;
mod clock;
mod config;
mod die;
mod head;
mod ledger;
pub(crate) mod log;
mod logged_dice;
mod orders;
mod profile;
mod seeds;
pub(crate) mod sight;
mod storage;
pub(crate) mod traces;
mod undoable;
mod vote;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use volley_rules::{Game, Library, MemberId, Refusal, Timestamp, Unit, UnitId, Viewer};

pub(crate) use self::book::{Book, Note, ProgressClock};
pub(crate) use self::call::{Call, CallRoll, CallRule, Face, PlannedAction, UnitCall, UnitResult};
pub(crate) use self::clock::{Clock, Pause, Silence, Timer, Unfinished};
pub(crate) use self::config::{Config, Membership, SystemChoice, Trust};
pub(crate) use self::orders::{Guard, Order, Orders};
pub(crate) use self::profile::{Luck, Profile};
pub(crate) use self::seeds::{Seed, Seeds};
pub(crate) use self::storage::{StoredTable, Tables, Update};
pub(crate) use self::undoable::Redoable;
pub(crate) use self::vote::{Ballot, Choice, Vote, poster, poster_name};
use crate::request::{Member, Request};
use crate::stored::is_default;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) record: Record,
    pub(crate) state: State,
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
    /// The last entry that changed the settings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) configured: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) system_choice: Option<SystemChoice>,
    /// The entries that can be undone, oldest first. The state before each is stored.
    #[serde(default, rename = "images", skip_serializing_if = "is_default")]
    pub(crate) undoable: Vec<u64>,
    /// Those of them that only carried on the play of the one before, and are undone with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) continuations: Vec<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) redoable: Option<Redoable>,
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
    /// The members who are being erased, and whom entries and images must already be read without.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) erasing: Vec<traces::Traces>,
    /// Only the table that stands for a campaign has one.
    #[serde(default, skip_serializing_if = "is_default")]
    ledger: Option<ledger::Ledger>,
    #[serde(default)]
    parts: PartCount,
}

/// What decides when a table's parts are next swept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct PartCount {
    /// How many the last sweep left.
    swept: usize,
    /// How many have been stored since.
    added: usize,
}

/// Numbers that only ever grow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub(crate) entries: u64,
    pub(crate) units: u32,
    /// Grows whenever the buttons made so far go stale.
    pub(crate) turns: u64,
}

/// What undo restores. [`head`] stores it. Format 1 stored it whole, with a `G` that has no system yet.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct State<G = Game> {
    pub(crate) game: G,
    /// Whether the fight set itself up, so that its enemies play themselves and anyone may join in.
    #[serde(rename = "impromptu")]
    pub(crate) auto_setup: bool,
    pub(crate) pause: Option<Pause>,
    pub(crate) orders: BTreeMap<UnitId, Orders>,
    /// In the order that they opened. Format 1 had one at most.
    #[serde(rename = "vote", deserialize_with = "lone_vote")]
    pub(crate) votes: Vec<Vote>,
    pub(crate) call: Option<Call>,
    pub(crate) unfinished: Option<Unfinished>,
    #[serde(skip)]
    pub(crate) book: Book,
}

fn lone_vote<'de, D: serde::Deserializer<'de>>(stored: D) -> Result<Vec<Vote>, D::Error> {
    Option::<Vote>::deserialize(stored).map(Vec::from_iter)
}

impl State {
    /// A guess at the bytes that it takes up in memory.
    fn size_in_memory(&self) -> usize {
        const PER_ITEM: usize = 100;
        let orders = self.orders.values().flat_map(|it| it.next.iter().chain(&it.default));
        let orders: usize = orders.map(|order| PER_ITEM + order.line.len()).sum();
        let votes = self.votes.iter().map(|vote| vote.ballots.len() + 6 * vote.choices.len());
        let rolls = self.call.iter().map(|call| 8 * call.rolls.len() + call.each.len());
        self.game.size_in_memory()
            + self.book.size_in_memory()
            + orders
            + PER_ITEM * votes.chain(rolls).sum::<usize>()
    }

    /// A member's ballot in each vote that they have one in, by the entry that opened it.
    pub(crate) fn ballots_of(&self, member: &MemberId) -> Vec<(u64, Ballot)> {
        let ballot = |vote: &Vote| Some((vote.opened, vote.ballots.get(member)?.clone()));
        self.votes.iter().filter_map(ballot).collect()
    }

    pub(crate) fn default_orders(&self, unit: UnitId) -> &[Order] {
        self.orders.get(&unit).map_or(&[], |orders| &orders.default)
    }

    /// Whether a unit takes its turn as soon as it is up, whatever the table's other settings.
    pub(crate) fn plays_itself(&self, unit: &Unit) -> bool {
        let has_player = unit.owner().is_some() || unit.is_shared();
        unit.is_auto() || !has_player && !self.default_orders(unit.id()).is_empty()
    }

    /// Whether an open vote or call is deciding what a unit does.
    pub(crate) fn is_deciding(&self, unit: UnitId) -> bool {
        let is_for = |subject: Option<UnitId>| {
            subject.map_or_else(|| self.game.unit(unit).is_ok_and(Unit::is_shared), |it| it == unit)
        };
        self.votes.iter().any(|vote| !vote.tied && !vote.is_aside && is_for(vote.unit))
            || self.call.as_ref().is_some_and(|call| !call.is_for_each() && is_for(call.unit()))
    }

    /// Whether the vote or the call that this entry opened is still there.
    pub(crate) fn has_open(&self, opened: u64) -> bool {
        self.votes.iter().any(|vote| vote.opened == opened)
            || self.call.as_ref().is_some_and(|call| call.opened == opened)
    }
}

impl Table {
    /// A table that is only now opening. A thread's takes after its parent's.
    pub(crate) fn new(
        request: &Request,
        parent: Option<&Self>,
        library: &Library,
    ) -> Result<Self, Refusal> {
        let mut state: State = State::default();
        let (mut gms, mut config) = (Vec::new(), Config::default());
        if let Some(parent) = parent {
            state.game = library.new_game(parent.system())?;
            gms.extend(parent.record.living_gms().cloned());
            config = Config { next_system: None, ..parent.record.config.clone() };
            if config.campaign == Membership::Outside {
                config.campaign = Membership::Unset;
            }
        }
        let record = Record {
            seeds: Seeds::new(request),
            counters: Counters::default(),
            gms,
            config,
            configured: 0,
            system_choice: None,
            undoable: Vec::new(),
            continuations: Vec::new(),
            redoable: None,
            clock: Clock::default(),
            tracker: None,
            due: None,
            waiting: Vec::new(),
            erasing: Vec::new(),
            ledger: None,
            parts: PartCount::default(),
        };
        Ok(Self { record, state })
    }

    /// The system of the next fight that names none.
    pub(crate) fn system(&self) -> &str {
        self.record.config.next_system.as_deref().unwrap_or(self.state.game.rules().id())
    }

    /// While a table has no GM, Manage Server counts as one.
    pub(crate) fn is_gm(&self, member: &Member) -> bool {
        self.record.gms.contains(&member.id)
            || member.manages_server && self.record.living_gms().next().is_none()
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
        self.record.config.auto_enemies.unwrap_or(self.state.auto_setup)
    }
}
