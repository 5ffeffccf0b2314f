//! Large erasures, whose keys are hidden until the next compaction leaves them out.
//!
//! Removing a long log from the database key by key would hold up every table for seconds.

use std::collections::HashSet;

/// The erasures whose keys are still in a database.
#[derive(Default)]
pub(super) struct Hidden(Vec<Erasure>);

struct Erasure {
    prefix: String,
    written_since: HashSet<String>,
}

impl Hidden {
    pub fn add(&mut self, prefix: &str) {
        self.0.push(Erasure { prefix: prefix.to_owned(), written_since: HashSet::new() });
    }

    /// Whether what the database holds under `key` has been erased.
    pub fn hides(&self, key: &str) -> bool {
        self.0.iter().any(|it| key.starts_with(&it.prefix) && !it.written_since.contains(key))
    }

    /// Whether any of the erasures lies under `prefix`.
    pub fn has_any_under(&self, prefix: &str) -> bool {
        self.0.iter().any(|erasure| erasure.prefix.starts_with(prefix))
    }

    pub fn note_write(&mut self, key: &str) {
        for erasure in self.0.iter_mut().filter(|it| key.starts_with(&it.prefix)) {
            erasure.written_since.insert(key.to_owned());
        }
    }
}
