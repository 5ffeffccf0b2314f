//! The one entry point.

use volley_rules::{MemberId, PackError, Timestamp};

use crate::command::Handler;
use crate::context::{Context, Example, Resources, Suppose};
use crate::error::{Failure, FileError};
use crate::features::erase;
use crate::import::Destination;
use crate::outcome::{Completion, Outcome};
use crate::packs::Packs;
use crate::request::{Place, Request};
use crate::snapshot::Snapshot;
use crate::table::{Membership, Profile, Tables};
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

/// What a file came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The text of the pack.
    pub pack: String,
    /// What the pack holds, and then a sentence on each thing that its maker should know.
    pub report: Vec<String>,
}

impl Referee {
    /// Takes the TOML text of the built-in packs.
    pub fn new(packs: &[&str]) -> Result<Self, PackError> {
        let (packs, descriptions) = (Packs::new(packs)?, catalogue::descriptions());
        let tables = Tables::new(packs.built_in.clone());
        let example: Example =
            |cx, name, texts| run::example(cx, catalogue::commands(), name, texts);
        let suppose: Suppose = |tx, line| run::suppose(tx, catalogue::commands(), line);
        Ok(Self { resources: Resources { packs, tables, descriptions, example, suppose } })
    }

    /// Runs one request. Requests that may write must be run one at a time, each seeing the last.
    pub fn run(&self, request: &Request, store: &dyn View) -> Outcome {
        let outcome = run::run(request, store, &self.resources, catalogue::commands());
        self.forget_erased(&outcome.writes);
        outcome
    }

    /// The writes of `/erase server`, for a host that erases a server by itself.
    pub fn erase_server(&self, server: &str, store: &dyn View) -> Result<Vec<Write>, ViewError> {
        erase::whole_server(&Place::new(server, ""), store).inspect(|it| self.forget_erased(it))
    }

    /// The writes of `/erase me`, for a host that erases a member by itself.
    pub fn erase_member(
        &self,
        server: &str,
        member: &MemberId,
        now: Timestamp,
        store: &dyn View,
    ) -> Result<Vec<Write>, ViewError> {
        self.in_server(server, now, store, |cx| Ok(erase::start_member(cx, member, None)?.0))
    }

    /// The next step of erasing a member from `server`, or no writes if no one is being erased.
    ///
    /// A long log is more than one command may rewrite. So after any [`Write::Erase`], and when it
    /// starts, a host stores these as it would a command's, until there are none.
    pub fn continue_erasure(
        &self,
        server: &str,
        store: &dyn View,
    ) -> Result<Vec<Write>, ViewError> {
        // A job keeps the time at which it was asked for.
        self.in_server(server, Timestamp::from_seconds(0), store, erase::next_step)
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
        let Some(stored) = self.resources.tables.load(&request.place, store)? else {
            return Ok(None);
        };
        let mut latest = None;
        if let Membership::In(_) = stored.table.record.config.campaign {
            let cx = Context::open(request, store, &self.resources).map_err(as_view_error)?;
            latest = Some(Box::new(cx.table.state.game));
        }
        Ok(Some(Snapshot { viewer: stored.table.viewer(request.member.as_ref()), stored, latest }))
    }

    /// Checks some packs' files, each on top of those before it, and says what each holds.
    pub fn check_packs<'a>(
        &self,
        files: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Result<String, FileError>> {
        let converted = self.convert(files.into_iter().map(|bytes| ("pack.toml", bytes)), None);
        converted.into_iter().map(|result| result.map(|it| it.report.join("\n"))).collect()
    }

    /// Reads some files as packs, each on top of those before it. The last, if it is a spreadsheet,
    /// is for `system`, or else for the one that its columns fit.
    pub fn convert<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        system: Option<&str>,
    ) -> Vec<Result<Conversion, FileError>> {
        let files: Vec<(&str, &[u8])> = files.into_iter().collect();
        let mut library = self.resources.packs.built_in.clone();
        let convert = |(index, file): (usize, &(&str, &[u8]))| {
            let named = system.filter(|_| index + 1 == files.len()).map(|it| library.system(it));
            let named = named.transpose().map_err(|why| FileError::new(why.to_string()))?;
            let read = pack_file::read(*file, Destination { named, played: None }, &library)?;
            let report = [vec![pack_file::summary(&read.pack)], read.remarks].concat();
            library = std::mem::take(&mut library).with(read.pack);
            Ok(Conversion { pack: read.source, report })
        };
        files.iter().enumerate().map(convert).collect()
    }

    fn in_server(
        &self,
        server: &str,
        now: Timestamp,
        store: &dyn View,
        work: impl FnOnce(&Context<'_>) -> Result<Vec<Write>, Failure>,
    ) -> Result<Vec<Write>, ViewError> {
        let request = Request::due(Place::new(server, ""), now, [0; 32]);
        let writes = Context::open(&request, store, &self.resources).and_then(|cx| work(&cx));
        writes.map_err(as_view_error).inspect(|it| self.forget_erased(it))
    }

    fn forget_erased(&self, writes: &[Write]) {
        for write in writes {
            if let Write::Erase(prefix) = write {
                self.resources.tables.forget(prefix);
                self.resources.packs.forget(prefix);
            }
        }
    }
}

fn as_view_error(failure: Failure) -> ViewError {
    match failure {
        Failure::Refused(refusal) => ViewError::new(refusal),
        Failure::Store(error) => error,
    }
}

impl Request {
    /// Whether the request never writes, and so may run beside those that do.
    pub fn is_read_only(&self) -> bool {
        let command = run::line_of(&self.input).and_then(catalogue::find);
        command.is_some_and(|(command, _)| matches!(command.handler, Handler::Reads(_)))
    }

    /// Whether the request is a simulation, which takes as long as its [`Crew`](crate::Crew) allows.
    pub fn simulates(&self) -> bool {
        let command = run::line_of(&self.input).and_then(catalogue::find);
        command.is_some_and(|(command, _)| command.description.name == crate::names::SIMULATE)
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

/// Every server that has stored anything.
pub fn servers(store: &dyn View) -> Result<Vec<String>, ViewError> {
    let mut servers: Vec<String> = Vec::new();
    while let Some(next) = keys::next_server(store, servers.last().map(String::as_str))? {
        servers.push(next);
    }
    Ok(servers)
}

/// The name under which a member last played at a table.
pub fn member_name(
    store: &dyn View,
    place: &Place,
    member: &MemberId,
) -> Result<Option<String>, ViewError> {
    Ok(stored::read::<Profile>(store, &keys::profile(place, member))?.map(|it| it.name))
}

/// The servers in which [`Referee::continue_erasure`] has something to do.
pub fn servers_erasing(store: &dyn View) -> Result<Vec<String>, ViewError> {
    let mut erasing = Vec::new();
    for server in servers(store)? {
        if !store.scan(&keys::erasures(&Place::new(&server, "")), 1)?.is_empty() {
            erasing.push(server);
        }
    }
    Ok(erasing)
}

/// Whether a server has stored a member's id anywhere. It may read all that the server has.
pub fn has_member(store: &dyn View, server: &str, member: &MemberId) -> Result<bool, ViewError> {
    let (place, id) = (Place::new(server, ""), member.as_str());
    if place.is_direct_with(member) {
        return Ok(true);
    }
    let (prefix, forms) =
        (keys::server(&place), [format!("\"{id}\""), format!("@{id}>"), format!("@!{id}>")]);
    let own = [keys::sheets(&place, member), keys::member_macros(&place, member)];
    let mut after = prefix.clone();
    while let Some(key) = store.key_after(&prefix, &after)? {
        let value = store.get(&key)?.unwrap_or_default();
        let text = String::from_utf8_lossy(&value);
        if own.contains(&key) || forms.iter().any(|form| text.contains(form)) {
            return Ok(true);
        }
        after = key;
    }
    Ok(false)
}
