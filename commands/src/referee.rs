//! The one entry point.

use volley_rules::{Library, Pack, PackError, Timestamp};

use crate::run::{self, Context};
use crate::{
    Completion, FileError, Outcome, Place, Request, View, ViewError, complete, keys, pack_file,
    snapshot, stored,
};

/// Runs commands. It holds the built-in packs and nothing else, so threads can share one.
#[derive(Debug)]
pub struct Referee {
    pub(crate) library: Library,
    /// Each built-in pack's name and text.
    pub(crate) sources: Vec<(String, String)>,
}

impl Referee {
    /// Takes the TOML text of the built-in packs.
    pub fn new(packs: &[&str]) -> Result<Self, PackError> {
        let mut referee = Self { library: Library::default(), sources: Vec::new() };
        for source in packs {
            let pack = Pack::parse(source, &referee.library)?;
            referee.sources.push((pack.name().to_owned(), (*source).to_owned()));
            referee.library = referee.library.with(pack);
        }
        Ok(referee)
    }

    /// Runs one request. Requests that may write must be run one at a time, each seeing the last.
    pub fn run(&self, request: &Request, store: &dyn View) -> Outcome {
        run::run(request, store, self)
    }

    /// At most 25 ways to finish the request's line, with what is legal now.
    pub fn complete(&self, request: &Request, store: &dyn View) -> Vec<Completion> {
        Context::open(request, store, self).map(|cx| complete::complete(&cx)).unwrap_or_default()
    }

    /// The `table` of `volley play --json`: what the request's member may see, or null.
    pub fn snapshot(
        &self,
        request: &Request,
        store: &dyn View,
    ) -> Result<serde_json::Value, ViewError> {
        snapshot::snapshot(request, store)
    }

    /// Checks some packs' files, each on top of those before it, and says what each holds.
    pub fn check_packs<'a>(
        &self,
        files: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Result<String, FileError>> {
        let mut library = self.library.clone();
        let check = |bytes: &[u8]| {
            let (pack, _) = pack_file::read(bytes, &library)?;
            let summary = pack_file::summary(&pack);
            library = std::mem::take(&mut library).with(pack);
            Ok(summary)
        };
        files.into_iter().map(check).collect()
    }
}

/// The `limit` tables whose timers run out soonest, each with its time, earliest first.
pub fn due(store: &dyn View, limit: usize) -> Result<Vec<(Timestamp, Place)>, ViewError> {
    stored::read_all(store, keys::DUE, limit)
}
