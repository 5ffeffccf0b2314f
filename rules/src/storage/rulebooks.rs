//! A table's copy of a system file. It is stored once, and compiled once for each process.

use std::sync::Arc;

use super::parts::PartStore;
use crate::ids::{Name, PartId};
use crate::model::rulebook::Rulebook;
use crate::model::schema::Schema;
use crate::packs::Library;
use crate::refusal::refuse;
use crate::resolve::system::System;
use crate::{Refusal, language};

/// A guess at the bytes in memory of a compiled system, for each byte of its rules.
const GROWTH: usize = 20;

/// Stores rulebooks, and passes over those that the store is known to have.
#[derive(Default)]
pub(super) struct RulebookWriter<'s>(Vec<&'s Schema>);

impl<'s> RulebookWriter<'s> {
    /// Notes that a schema's rulebook is in the store.
    pub(super) fn knows(&mut self, schema: &'s Schema) {
        if id_of(schema).is_some() && self.0.iter().all(|known| !std::ptr::eq(*known, schema)) {
            self.0.push(schema);
        }
    }

    pub(super) fn store(
        &mut self,
        schema: &'s Schema,
        parts: &mut impl PartStore,
    ) -> Result<Option<PartId>, Refusal> {
        let Some(book) = schema.rulebook() else { return Ok(None) };
        let known = self.0.iter().find(|known| **known == schema).and_then(|known| id_of(known));
        let id = known.cloned().map_or_else(|| parts.put(book), Ok)?;
        book.stored_as.0.get_or_init(|| id.clone());
        self.knows(schema);
        Ok(Some(id))
    }
}

fn id_of(schema: &Schema) -> Option<&PartId> {
    schema.rulebook()?.stored_as.0.get()
}

/// The system of that id: from its rulebook if one is stored, and else from `library`.
pub(super) fn load(
    id: &Name,
    rulebook: Option<&PartId>,
    library: &Library,
    parts: &impl PartStore,
) -> Result<System, Refusal> {
    let Some(part) = rulebook else { return library.system(id).cloned() };
    let system = parts.shared(format!("system {part}"), || {
        let book: Rulebook = parts.get(part)?;
        book.stored_as.0.get_or_init(|| part.clone());
        let size = GROWTH * book.size();
        Ok((compile(book)?, size))
    })?;
    Ok(Arc::unwrap_or_clone(system))
}

pub(super) fn compile(book: Rulebook) -> Result<System, Refusal> {
    let id = book.id.clone();
    match language::compile(book) {
        (system, mistakes) if mistakes.is_empty() => Ok(system),
        (_, mistakes) => refuse!("The stored rules of {id} cannot be read. {}", mistakes[0].cause),
    }
}
