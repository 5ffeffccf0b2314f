//! What a command is given: a [`Context`] to read, or a [`Transaction`] to change.

mod dice;
mod members;
mod transaction;

use std::cell::OnceCell;
use std::sync::Arc;

use volley_rules::internal::System;
use volley_rules::{Game, Library, MemberId, Names, Refusal, Settings, Unit, UnitId, Viewer};

pub(crate) use self::dice::TableDice;
pub(crate) use self::transaction::Transaction;
use crate::controls::Button;
use crate::description::Description;
use crate::error::{Result, refuse};
use crate::grammar::spelling;
use crate::names::CommandName;
use crate::packs::{Packs, ServerLibrary};
use crate::reply::ValidFor;
use crate::request::{Input, Place, Request};
use crate::table::campaign::{Campaign, Shelf};
use crate::table::log::{Entry, Subjects};
use crate::table::{StoredTable, Table, Tables, sight};
use crate::view::{View, Write};

/// What outlasts a request.
#[derive(Debug)]
pub(crate) struct Resources {
    pub(crate) packs: Packs,
    pub(crate) tables: Tables,
    /// Every command, in the order of the manual.
    pub(crate) descriptions: &'static [Description],
    pub(crate) example: Example,
    pub(crate) suppose: Suppose,
}

/// Finds a line for a command that works at the table, trying these texts first. It runs
/// handlers, which is why they cannot call it by name.
pub(crate) type Example = fn(&Context<'_>, CommandName, &[String]) -> Option<String>;

/// Runs a line on a copy of a table. Handlers cannot call this by name either.
pub(crate) type Suppose = fn(&mut Transaction<'_>, &str) -> Result<()>;

/// A request and a copy of its table. Nothing that is done with one can reach the store.
#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub(crate) request: &'a Request,
    pub(crate) store: &'a dyn View,
    pub(crate) packs: &'a Packs,
    pub(crate) tables: &'a Tables,
    pub(crate) descriptions: &'a [Description],
    pub(crate) example: Example,
    pub(crate) suppose: Suppose,
    pub(crate) table: Table,
    /// The table as the request found it, unless it is only now opening.
    pub(crate) stored: Option<Arc<StoredTable>>,
    pub(crate) campaign: Option<Campaign>,
    pub(crate) amending: Option<Amending>,
    library: OnceCell<ServerLibrary>,
}

/// The entry in whose place a line is being run.
#[derive(Clone)]
pub(crate) struct Amending {
    pub(crate) original: u64,
    /// Whose command it was.
    pub(crate) member: Option<MemberId>,
    /// The unit that acted, which acts again.
    pub(crate) unit: Option<UnitId>,
}

impl<'a> Context<'a> {
    pub(crate) fn open(
        request: &'a Request,
        store: &'a dyn View,
        resources: &'a Resources,
    ) -> Result<Self> {
        let Resources { packs, tables, descriptions, example, suppose } = resources;
        Self::load(request, store, packs, tables, descriptions, (*example, *suppose))
    }

    /// The context of another request, which may be for another table.
    pub(crate) fn elsewhere(&self, request: &'a Request, store: &'a dyn View) -> Result<Self> {
        Self::load(
            request,
            store,
            self.packs,
            self.tables,
            self.descriptions,
            (self.example, self.suppose),
        )
    }

    fn load(
        request: &'a Request,
        store: &'a dyn View,
        packs: &'a Packs,
        tables: &'a Tables,
        descriptions: &'a [Description],
        (example, suppose): (Example, Suppose),
    ) -> Result<Self> {
        let stored = tables.load(&request.place, store)?;
        let mut table = match (&stored, &request.place.parent) {
            (Some(stored), _) => stored.table.clone(),
            (None, None) => Table::new(request, None, &packs.built_in)?,
            (None, Some(parent)) => {
                let parent = tables.load(&Place::new(&request.place.server, parent), store)?;
                let parent = parent.as_ref().map(|parent| &parent.table);
                let library = match parent {
                    Some(parent) => {
                        packs.of_server(&request.place, store)?.library.at(&parent.state.game)
                    }
                    None => packs.built_in.clone(),
                };
                Table::new(request, parent, &library)?
            }
        };
        let shelf = Shelf { request, store, tables, library: &packs.built_in };
        Ok(Self {
            campaign: Campaign::of(shelf, &mut table, stored.is_none())?,
            request,
            store,
            packs,
            tables,
            descriptions,
            example,
            suppose,
            table,
            stored,
            amending: None,
            library: OnceCell::new(),
        })
    }

    /// The same context, reading through `store`.
    pub(crate) fn through<'s>(&self, store: &'s dyn View) -> Context<'s>
    where
        'a: 's,
    {
        Context { store, ..self.clone() }
    }

    pub(crate) fn shelf(&self) -> Shelf<'a> {
        let Self { request, store, tables, packs, .. } = *self;
        Shelf { request, store, tables, library: &packs.built_in }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.table.state.game
    }

    /// The system of a fight that started now, or of the one that is open.
    pub(crate) fn fight_system(&self) -> Result<System, Refusal> {
        let (own, id) = (self.game().rules(), self.table.system());
        if self.game().has_fight() || own.id() == id && !own.is_from_file() {
            return Ok(own.clone());
        }
        // The pack of the system that was chosen may have gone since.
        let chosen = self.library().ok().and_then(|library| library.system(id).ok().cloned());
        Ok(chosen.filter(|chosen| chosen.id() == id).unwrap_or_else(|| own.clone()))
    }

    /// The settings that bear on the rules.
    pub(crate) fn settings(&self) -> &Settings {
        &self.table.record.config.rules
    }

    /// The built-in packs, with the server's own on top, and the table's copy of a system file.
    pub(crate) fn library(&self) -> Result<Library> {
        if let Some(loaded) = self.library.get() {
            return Ok(loaded.library.at(self.game()));
        }
        let loaded = self.packs.of_server(&self.request.place, self.store)?;
        Ok(self.library.get_or_init(|| loaded).library.at(self.game()))
    }

    /// The stored bytes of the server's own packs, or none if they have not been needed.
    pub(crate) fn loaded_pack_bytes(&self) -> usize {
        self.library.get().map_or(0, |loaded| loaded.bytes)
    }

    /// The write that makes the server's packs quicker to load, if loading them showed it missing.
    pub(crate) fn missing_packs_digest(&self) -> Option<Write> {
        self.library.get()?.missing_digest.clone()
    }

    pub(crate) fn description(&self, name: CommandName) -> Option<&'a Description> {
        self.descriptions.iter().find(|description| description.name == name)
    }

    pub(crate) fn entry(&self, number: u64) -> Result<Entry> {
        match Entry::read(&self.request.place, self.store, &self.table.record, number)? {
            Some(entry) => Ok(entry),
            None => refuse!("This table's log has no entry #{number}."),
        }
    }

    /// Whom and what an entry is about, if there is such an entry.
    pub(crate) fn entry_subjects(&self, number: u64) -> Result<Option<Subjects>> {
        Ok(Subjects::read(&self.request.place, self.store, &self.table.record, number)?)
    }

    /// The names of the units that the member knows of.
    pub(crate) fn unit_names(&self) -> Names<UnitId> {
        self.game().unit_names(&self.viewer())
    }

    /// Whether the member knows of any enemy.
    pub(crate) fn knows_of_foes(&self) -> bool {
        sight::has_foes(self.game(), &self.viewer())
    }

    /// The units that the member plays, or in an amendment those of whoever acted.
    pub(crate) fn own_units(&self) -> Vec<&Unit> {
        let member = self.player();
        let mut units = self.game().units();
        units.retain(|unit| member.is_some() && unit.owner() == member);
        units
    }

    /// A button for `line`, whose units are ids, unless `viewer` knows of no such unit.
    pub(crate) fn button(
        &self,
        valid_for: ValidFor,
        label: &str,
        line: &str,
        viewer: &Viewer,
    ) -> Option<Button> {
        valid_for.button(label, line, &spelling::with_names(line, self.game(), viewer)?)
    }

    /// The line that was typed or pressed.
    pub(crate) fn line(&self) -> Option<&'a str> {
        match &self.request.input {
            Input::Line(line) => Some(line),
            Input::Button(id) => ValidFor::read(id).map(|(_, line)| line),
            _ => None,
        }
    }

    /// For how long the button works that made the request, if one did.
    pub(crate) fn pressed(&self) -> Option<ValidFor> {
        match &self.request.input {
            Input::Button(id) => ValidFor::read(id).map(|(valid_for, _)| valid_for),
            _ => None,
        }
    }

    pub(crate) fn this_turn(&self) -> ValidFor {
        ValidFor::Turn(self.table.record.counters.turns)
    }
}
