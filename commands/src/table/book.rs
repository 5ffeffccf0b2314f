//! A table's own things: its notes and its progress clocks. A campaign's tables share them.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use volley_rules::Refusal;
use volley_rules::internal::{PartId, PartStore, Piece};

use super::ledger::Touch;
use crate::stored::is_default;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Book {
    /// The last id that a note or a clock was given.
    pub(crate) last_id: u32,
    pub(crate) clocks: Vec<ProgressClock>,
    notes: Option<Arc<Notes>>,
    /// For each thing of its campaign that this table has changed, the latest such change.
    pub(super) touches: Vec<Touch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) id: u32,
    pub(crate) text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_secret: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProgressClock {
    pub(crate) id: u32,
    pub(crate) name: String,
    pub(crate) filled: u32,
    pub(crate) segments: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_secret: bool,
}

/// They remember their part, so that a command that leaves them alone need not encode them.
#[derive(Debug, Eq)]
struct Notes {
    all: Vec<Note>,
    part: OnceLock<PartId>,
}

/// A [`Book`] as it is stored.
#[derive(Serialize, Deserialize)]
pub(super) struct BookRow {
    last_id: u32,
    clocks: Piece<Vec<ProgressClock>>,
    notes: Option<PartId>,
    touches: Piece<Vec<Touch>>,
}

impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl Book {
    pub(crate) fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.saturating_add(1);
        self.last_id
    }

    /// Oldest first.
    pub(crate) fn notes(&self) -> &[Note] {
        self.notes.as_ref().map_or(&[], |notes| &notes.all)
    }

    pub(crate) fn change_notes(&mut self, change: impl FnOnce(&mut Vec<Note>)) {
        let mut all = self.notes().to_vec();
        change(&mut all);
        self.notes = (!all.is_empty()).then(|| Arc::new(Notes { all, part: OnceLock::new() }));
    }

    /// Takes on the notes and clocks of `other`.
    pub(super) fn copy(&mut self, other: &Self) {
        (self.last_id, self.notes) = (other.last_id, other.notes.clone());
        self.clocks.clone_from(&other.clocks);
    }

    pub(super) fn has_same_notes(&self, other: &Self) -> bool {
        self.notes == other.notes
    }

    /// A guess at the bytes that it takes up in memory.
    pub(super) fn size_in_memory(&self) -> usize {
        let notes: usize = self.notes().iter().map(|note| 50 + note.text.len()).sum();
        notes + 150 * (self.clocks.len() + self.touches.len())
    }

    /// Stores its parts. Those of `stored` must be in `parts` already.
    pub(super) fn store(
        &self,
        stored: Option<&Self>,
        parts: &mut impl PartStore,
    ) -> Result<Option<BookRow>, Refusal> {
        if is_default(self) {
            return Ok(None);
        }
        let known = stored.and_then(|stored| stored.notes.as_ref()?.part.get());
        let mut store = |notes: &Notes| match notes.part.get().filter(|it| Some(*it) == known) {
            Some(part) => Ok(part.clone()),
            None => parts.put(&notes.all).map(|part| notes.part.get_or_init(|| part).clone()),
        };
        Ok(Some(BookRow {
            last_id: self.last_id,
            notes: self.notes.as_deref().map(&mut store).transpose()?,
            clocks: Piece::store(self.clocks.clone(), parts)?,
            touches: Piece::store(self.touches.clone(), parts)?,
        }))
    }

    pub(super) fn load(row: Option<BookRow>, parts: &impl PartStore) -> Result<Self, Refusal> {
        let Some(BookRow { last_id, clocks, notes, touches }) = row else {
            return Ok(Self::default());
        };
        let load = |part: PartId| {
            parts.shared(format!("notes {part}"), || {
                let all: Vec<Note> = parts.get(&part)?;
                let size = all.iter().map(|note| 50 + note.text.len()).sum();
                Ok((Notes { all, part: part.clone().into() }, size))
            })
        };
        let notes = notes.map(load).transpose()?;
        Ok(Self { last_id, notes, clocks: clocks.load(parts)?, touches: touches.load(parts)? })
    }
}
