//! A campaign: the cast, notes and clocks that several tables share.
//!
//! It is stored as one more table, under a name that no channel has, with the cast on its bench. So
//! it is cached, swept and erased as tables are. A table takes on its campaign's latest state as it
//! is opened, and hands back what a command changed as that is committed.

mod members;
mod sharing;
mod undoing;

use std::sync::Arc;

use volley_rules::{Library, Names, Unit, UnitId, Viewer, fold};

pub(crate) use self::sharing::Cause;
use super::book::{Note, ProgressClock};
use super::ledger::{Item, Ledger, Row};
use super::{Membership, Record, State, StoredTable, Table, Tables, Update};
use crate::error::Result;
use crate::request::{Place, Request};
use crate::view::{View, Write};
use crate::{keys, stored};

/// A command's copy of its table's campaign.
#[derive(Clone)]
pub(crate) struct Campaign {
    place: Place,
    /// The channel of the command's table.
    here: String,
    /// What that channel is called, if its id does not say.
    here_name: Option<String>,
    stored: Option<Arc<StoredTable>>,
    /// How it stood as the command began.
    found: Arc<Table>,
    now: Arc<Table>,
    /// What else must be stored with it.
    writes: Vec<Write>,
}

/// An item, as some state has it.
#[derive(Clone)]
enum Value {
    Unit(Box<Unit>),
    Note(Note),
    Clock(ProgressClock),
}

/// Where campaigns are kept.
#[derive(Clone, Copy)]
pub(crate) struct Shelf<'a> {
    pub(crate) request: &'a Request,
    pub(crate) store: &'a dyn View,
    pub(crate) tables: &'a Tables,
    pub(crate) library: &'a Library,
}

impl Campaign {
    /// The campaign of `table`, if it has one, with which the table is brought up to date.
    pub(crate) fn of(shelf: Shelf<'_>, table: &mut Table, is_new: bool) -> Result<Option<Self>> {
        let (name, is_member) = match &table.record.config.campaign {
            Membership::In(name) => (name.clone(), !is_new),
            Membership::Unset if !is_new => match of_parent(shelf, &table.record)? {
                Some(name) => (name, false),
                None => return Ok(None),
            },
            Membership::Unset | Membership::Outside => return Ok(None),
        };
        let mut campaign = Self::named(shelf, &name)?;
        if is_member && campaign.stored.is_some() {
            campaign.update(&mut table.state);
        } else {
            campaign.admit(shelf, table, false)?;
        }
        Ok(Some(campaign))
    }

    /// The campaign of this name, which is empty if there is none yet.
    pub(crate) fn named(shelf: Shelf<'_>, name: &str) -> Result<Self> {
        let Shelf { request, store, tables, library } = shelf;
        let place = keys::campaign(&request.place, &fold(name));
        let stored = tables.load(&place, store)?;
        let mut table = match &stored {
            Some(stored) => stored.table.clone(),
            None => Table::new(request, None, library)?,
        };
        table
            .record
            .ledger
            .get_or_insert_with(|| Ledger { name: name.into(), ..Ledger::default() });
        let (now, here) = (Arc::new(table), request.place.channel.clone());
        let here_name = request.channel_name.clone();
        Ok(Self {
            place,
            here,
            here_name,
            stored,
            found: Arc::clone(&now),
            now,
            writes: Vec::new(),
        })
    }

    pub(crate) fn name(&self) -> &str {
        self.now.record.ledger.as_ref().map_or("", |ledger| &ledger.name)
    }

    /// The units of the cast that `viewer` knows of.
    pub(crate) fn cast(&self, viewer: &Viewer) -> impl Iterator<Item = &Unit> + use<'_> {
        let viewer = viewer.clone();
        self.now.state.game.with_bench().filter(move |unit| unit.is_seen_by(&viewer))
    }

    pub(crate) fn cast_names(&self, viewer: &Viewer) -> Names<UnitId> {
        let mut names = Names::new("unit of the cast");
        self.cast(viewer).for_each(|unit| names.push(unit.id(), unit.name(), unit.name()));
        names
    }

    /// The unit with this id in the cast.
    pub(crate) fn unit(&self, id: UnitId) -> Option<&Unit> {
        unit_in(&self.now.state, id)
    }

    /// Takes a unit out of the cast, and off the table of `state`.
    pub(crate) fn dismiss(&mut self, id: UnitId, state: &mut State) {
        self.put(Item::Unit(id), None);
        state.game.retain(|unit| unit.cast_id() != Some(id));
    }

    /// Takes a unit out of another table's fight, where perhaps no one can type any more.
    pub(crate) fn free(&mut self, id: UnitId) {
        if let Some(row) = self.ledger_mut().row_mut(Item::Unit(id)) {
            row.released_from = row.fights_at.take();
        }
        // No item has changed, so the ledger is not to be put back as it was found.
        self.found = Arc::clone(&self.now);
    }

    /// Adds the writes that store it, if it has changed.
    pub(crate) fn save(self, shelf: Shelf<'_>, writes: &mut Vec<Write>) -> Result<()> {
        let Self { place, stored, found, now, writes: more, .. } = self;
        writes.extend(more);
        let before = stored.as_ref().map_or(&*found, |stored| &stored.table);
        let has_changed = now.state != before.state;
        let is_same =
            |one: &Record, other: &Record| (&one.ledger, &one.gms) == (&other.ledger, &other.gms);
        if stored.is_some() && !has_changed && is_same(&now.record, &before.record) {
            return Ok(());
        }
        let (table, stored) = (Table::clone(&now), stored.as_deref());
        let update = Update { table, before, stored, has_changed, brings_definitions: false };
        shelf.tables.save(&place, shelf.store, update, writes)
    }

    /// Brings a table's state up to date with the campaign.
    fn update(&self, state: &mut State) {
        state.game.forget_elsewhere();
        let stays = |id: UnitId| {
            let row: Option<&Row> = self.ledger().row(Item::Unit(id));
            self.unit(id).is_some()
                && row.is_none_or(|row| row.released_from.as_ref() != Some(&self.here))
        };
        state.game.retain(|unit| unit.cast_id().is_none_or(stays));
        for unit in state.game.everyone_mut() {
            if let Some(latest) = unit.cast_id().and_then(|id| self.unit(id))
                && !unit.travels_as(latest)
            {
                unit.catch_up(latest);
            }
        }
        state.book.copy(&self.now.state.book);
    }

    /// Changes an item, or with `None` removes it. Its version is the caller's business.
    fn put(&mut self, item: Item, value: Option<Value>) {
        let State { game, book, .. } = &mut Arc::make_mut(&mut self.now).state;
        match (item, value) {
            (Item::Unit(id), Some(Value::Unit(unit))) => {
                let is_unseen = |unit: &Unit| !unit.is_seen_by(&Viewer::Public);
                let was_unseen = game.with_bench().find(|it| it.id() == id).is_none_or(is_unseen);
                game.put_on_bench(unit.off_table(id, was_unseen && is_unseen(&unit)));
            }
            (Item::Unit(id), _) => game.retain(|unit| unit.id() != id),
            (Item::Note(id), value) => book.change_notes(|notes| {
                notes.retain(|note| note.id != id);
                if let Some(Value::Note(note)) = value {
                    notes.insert(notes.partition_point(|other| other.id < id), note);
                }
            }),
            (Item::Clock(id), value) => {
                book.clocks.retain(|clock| clock.id != id);
                if let Some(Value::Clock(clock)) = value {
                    book.clocks.insert(book.clocks.partition_point(|other| other.id < id), clock);
                }
            }
        }
    }

    fn ledger(&self) -> &Ledger {
        ledger_of(&self.now)
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        Arc::make_mut(&mut self.now).record.ledger.get_or_insert_default()
    }
}

impl Value {
    fn of(item: Item, state: &State) -> Option<Self> {
        match item {
            Item::Unit(id) => unit_in(state, id).map(|unit| Self::Unit(Box::new(unit.clone()))),
            Item::Note(id) => {
                state.book.notes().iter().find(|note| note.id == id).cloned().map(Self::Note)
            }
            Item::Clock(id) => {
                state.book.clocks.iter().find(|clock| clock.id == id).cloned().map(Self::Clock)
            }
        }
    }
}

fn unit_in(state: &State, cast_id: UnitId) -> Option<&Unit> {
    state.game.with_bench().find(|unit| unit.cast_id() == Some(cast_id))
}

fn ledger_of(table: &Table) -> &Ledger {
    static EMPTY: Ledger = Ledger { name: String::new(), versions: 0, rows: Vec::new() };
    table.record.ledger.as_ref().unwrap_or(&EMPTY)
}

/// The campaign that a thread follows its channel into. One of its GMs must be the channel's too,
/// since a campaign has secrets.
fn of_parent(shelf: Shelf<'_>, record: &Record) -> Result<Option<String>> {
    let Request { place, member: Some(_), .. } = shelf.request else { return Ok(None) };
    let Some(parent) = &place.parent else { return Ok(None) };
    let key = keys::record(&Place::new(&place.server, parent));
    let Some(parent) = stored::read::<Record>(shelf.store, &key)? else { return Ok(None) };
    let is_theirs = record.living_gms().any(|gm| parent.gms.contains(gm));
    Ok(match parent.config.campaign {
        Membership::In(name) if is_theirs => Some(name),
        _ => None,
    })
}
