//! The list of what can be undone. A change is an entry, with those that carried its play on.

use serde::{Deserialize, Serialize};

use super::{Record, SystemChoice};

/// How many changes can be undone.
const MAX_CHANGES: usize = 50;

/// How many entries those may come to.
const MAX_ENTRIES: usize = 200;

/// The latest undo, until the next change. It and the entries that it took back stay listed so
/// long, and so the states before them stay stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Redoable {
    /// The undo's own entry.
    pub(crate) undo: u64,
    /// The first entry that it took back.
    pub(crate) first: u64,
    /// The choice of system as the undo found it.
    pub(crate) system_choice: Option<SystemChoice>,
}

impl Record {
    /// The first entry of each change that can be undone, oldest first.
    pub(crate) fn changes(&self) -> impl DoubleEndedIterator<Item = u64> {
        let end = self.redoable.as_ref().map_or(u64::MAX, |undone| undone.first);
        let starts_change = move |entry: &u64| *entry < end && !self.continuations.contains(entry);
        self.undoable.iter().copied().filter(starts_change)
    }

    /// Lists an entry as one that can be undone. Gives those that are no longer listed.
    pub(crate) fn list_undoable(&mut self, entry: u64, is_continuation: bool) -> Vec<u64> {
        let mut unlisted = self.forget_undone();
        self.undoable.push(entry);
        self.continuations.extend(is_continuation.then_some(entry));
        let floor = self.undoable[self.undoable.len().saturating_sub(MAX_ENTRIES)];
        let oldest = self.changes().rev().take(MAX_CHANGES).filter(|it| *it >= floor).min();
        let is_old = |entry: &mut u64| oldest.is_none_or(|oldest| *entry < oldest);
        self.continuations.retain_mut(|entry| !is_old(entry));
        unlisted.extend(self.undoable.extract_if(.., is_old));
        unlisted
    }

    /// Gives up the way back from the latest undo, and gives the entries that were listed for it.
    pub(crate) fn forget_undone(&mut self) -> Vec<u64> {
        self.redoable.take().map(|undone| self.unlist_from(undone.first)).unwrap_or_default()
    }

    /// Takes the entries from `first` on off the list, and gives them, oldest first.
    pub(crate) fn unlist_from(&mut self, first: u64) -> Vec<u64> {
        self.continuations.retain(|entry| *entry < first);
        self.undoable.extract_if(.., |entry| *entry >= first).collect()
    }

    /// The entries that carried on the play of `cause`.
    pub(crate) fn continuations_of(&self, cause: u64) -> Vec<u64> {
        let later = self.undoable.iter().copied().skip_while(|entry| *entry != cause).skip(1);
        later.take_while(|entry| self.continuations.contains(entry)).collect()
    }
}
