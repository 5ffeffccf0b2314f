//! The one entry point.

use volley_rules::{PackError, Timestamp};

use crate::command::Handler;
use crate::context::{Context, Resources};
use crate::error::FileError;
use crate::outcome::{Completion, Outcome};
use crate::packs::Packs;
use crate::request::{Place, Request};
use crate::snapshot::Snapshot;
use crate::table::Tables;
use crate::view::{View, ViewError, Write};
use crate::{catalogue, run};
use crate::{keys, pack_file, stored};

/// Runs commands. Threads can share one.
///
/// It holds the built-in packs, and copies of what it last decoded. A copy is checked against the
/// store before each use, so an outcome depends on nothing but its request and the store.
#[derive(Debug)]
pub struct Referee {
    resources: Resources,
}

impl Referee {
    /// Takes the TOML text of the built-in packs.
    pub fn new(packs: &[&str]) -> Result<Self, PackError> {
        let (packs, descriptions) = (Packs::new(packs)?, catalogue::descriptions());
        let tables = Tables::new(packs.built_in.clone());
        Ok(Self { resources: Resources { packs, tables, descriptions } })
    }

    /// Runs one request. Requests that may write must be run one at a time, each seeing the last.
    pub fn run(&self, request: &Request, store: &dyn View) -> Outcome {
        let outcome = run::run(request, store, &self.resources, catalogue::commands());
        for write in &outcome.writes {
            if let Write::Erase(prefix) = write {
                self.resources.tables.forget(prefix);
                self.resources.packs.forget(prefix);
            }
        }
        outcome
    }

    /// At most 25 ways to finish the request's line, with what is legal now.
    pub fn complete(&self, request: &Request, store: &dyn View) -> Vec<Completion> {
        let cx = Context::open(request, store, &self.resources);
        cx.map(|cx| run::complete(&cx, catalogue::commands())).unwrap_or_default()
    }

    /// The `table` of `volley play --json`: what the request's member may see, or null.
    pub fn snapshot(
        &self,
        request: &Request,
        store: &dyn View,
    ) -> Result<serde_json::Value, ViewError> {
        serde_json::to_value(self.table(request, store)?).map_err(ViewError::new)
    }

    /// The same as [`Referee::snapshot`], and quicker where it is only to be serialised.
    pub fn table(
        &self,
        request: &Request,
        store: &dyn View,
    ) -> Result<Option<Snapshot>, ViewError> {
        let stored = self.resources.tables.load(&request.place, store)?;
        Ok(stored.map(|stored| Snapshot {
            viewer: stored.table.viewer(request.member.as_ref()),
            stored,
        }))
    }

    /// Checks some packs' files, each on top of those before it, and says what each holds.
    pub fn check_packs<'a>(
        &self,
        files: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Result<String, FileError>> {
        let mut library = self.resources.packs.built_in.clone();
        let check = |bytes: &[u8]| {
            let (pack, _) = pack_file::read(bytes, &library)?;
            let summary = pack_file::summary(&pack);
            library = std::mem::take(&mut library).with(pack);
            Ok(summary)
        };
        files.into_iter().map(check).collect()
    }
}

impl Request {
    /// Whether the request never writes, and so may run beside those that do.
    pub fn is_read_only(&self) -> bool {
        let command = run::line_of(&self.input).and_then(catalogue::find);
        command.is_some_and(|(command, _)| matches!(command.handler, Handler::Reads(_)))
    }

    /// Whether the request is an import or an export, which may take far longer than any other.
    pub fn moves_file(&self) -> bool {
        let command = run::line_of(&self.input).and_then(catalogue::find);
        command.is_some_and(|(command, _)| command.file.is_some())
    }
}

/// The `limit` tables whose timers run out soonest, each with its time, earliest first.
pub fn due(store: &dyn View, limit: usize) -> Result<Vec<(Timestamp, Place)>, ViewError> {
    stored::read_all(store, keys::DUE, limit)
}

/// Whether a table's clock is stopped because posting there was [hindered](crate::Posting).
pub fn waits_for_posts(store: &dyn View, place: &Place) -> Result<bool, ViewError> {
    Ok(store.get(&keys::silence(place))?.is_some())
}
