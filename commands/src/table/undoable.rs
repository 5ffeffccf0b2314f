//! The list of what can be undone. A change is an entry, with those that carried its play on.

use super::Record;

/// How many changes can be undone.
const MAX_CHANGES: usize = 50;

/// How many entries those may come to.
const MAX_ENTRIES: usize = 200;

impl Record {
    /// The first entry of each change that can be undone, oldest first.
    pub(crate) fn changes(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.undoable.iter().copied().filter(|entry| !self.continuations.contains(entry))
    }

    /// Lists an entry as one that can be undone. Gives those that are now too old.
    pub(crate) fn list_undoable(&mut self, entry: u64, is_continuation: bool) -> Vec<u64> {
        self.undoable.push(entry);
        self.continuations.extend(is_continuation.then_some(entry));
        let floor = self.undoable[self.undoable.len().saturating_sub(MAX_ENTRIES)];
        let oldest = self.changes().rev().take(MAX_CHANGES).filter(|it| *it >= floor).min();
        let is_old = |entry: &mut u64| oldest.is_none_or(|oldest| *entry < oldest);
        self.continuations.retain_mut(|entry| !is_old(entry));
        self.undoable.extract_if(.., is_old).collect()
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
