//! A sheet in parts: its stats, each list of its belongings, each thing, and its effects.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parts::PartStore;
use super::rulebooks::RulebookWriter;
use super::{effects, props, thing};
use crate::Refusal;
use crate::ids::PartId;
use crate::model::is_default;
use crate::model::schema::Schema;
use crate::model::sheet::{EffectParts, Sheet, SheetParts, Written};
use crate::model::thing::{Belonging, Thing};

/// Guesses at the bytes in memory of a sheet's stats, and of a thing.
const STATS_SIZE: usize = 6_000;
const THING_SIZE: usize = 2_000;

#[derive(Serialize, Deserialize)]
struct BelongingRow {
    thing: PartId,
    #[serde(default, skip_serializing_if = "is_default")]
    spent: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    parts: Option<PartId>,
}

/// Stores sheets, and passes over what they share with one another.
///
/// It knows them by their addresses, so all must outlive it.
#[derive(Default)]
pub(super) struct SheetWriter<'s> {
    pub(super) rulebooks: RulebookWriter<'s>,
    sheets: HashSet<*const Sheet>,
    things: HashMap<*const Thing, PartId>,
}

impl<'s> SheetWriter<'s> {
    /// Stores what `sheet` does not share with `stored`, all of whose parts are in `parts` already.
    pub(super) fn store<'k: 's>(
        &mut self,
        sheet: &'k Sheet,
        stored: Option<&Sheet>,
        parts: &mut impl PartStore,
    ) -> Result<&'k SheetParts, Refusal> {
        // That a sheet knows its parts does not mean that this store has them.
        if let Some(known) = sheet.parts.get()
            && (stored.and_then(|it| it.parts.get()) == Some(known)
                || self.sheets.contains(&std::ptr::from_ref(sheet)))
        {
            return Ok(known);
        }
        let stored = stored.filter(|stored| stored.schema == sheet.schema);
        let stored = stored.and_then(|stored| Some((stored, stored.parts.get()?)));
        let new = SheetParts {
            system: sheet.schema.id.clone(),
            rulebook: self.rulebooks.store(&sheet.schema, parts)?,
            stats: parts.put(&sheet.stats)?,
            held: match stored {
                Some((stored, ids)) if stored.held == sheet.held => ids.held.clone(),
                _ => self.belongings(&sheet.held, parts)?,
            },
            rewards: match stored {
                Some((stored, ids)) if stored.rewards == sheet.rewards => ids.rewards.clone(),
                _ => self.belongings(&sheet.rewards, parts)?,
            },
            effects: effects::store(&sheet.effects, parts)?,
            own: (!is_default(&sheet.own)).then(|| parts.put(&sheet.own)).transpose()?,
        };
        self.sheets.insert(sheet);
        Ok(sheet.parts.get_or_init(|| new))
    }

    fn belongings(
        &mut self,
        list: &[Belonging],
        parts: &mut impl PartStore,
    ) -> Result<Option<PartId>, Refusal> {
        if list.is_empty() {
            return Ok(None);
        }
        let mut rows = Vec::with_capacity(list.len());
        for belonging in list {
            let address = Arc::as_ptr(&belonging.thing);
            let known = self.things.get(&address).cloned();
            let thing = known.map_or_else(|| parts.put(&belonging.thing), Ok)?;
            self.things.insert(address, thing.clone());
            let own_parts = self.belongings(&belonging.parts, parts)?;
            rows.push(BelongingRow { thing, spent: belonging.spent, parts: own_parts });
        }
        parts.put(&rows).map(Some)
    }
}

pub(super) fn load(
    stored: &SheetParts,
    schema: &Arc<Schema>,
    parts: &impl PartStore,
) -> Result<Arc<Sheet>, Refusal> {
    parts.shared(key(stored), || {
        let written = Written {
            stats: props(&schema.stats, parts.get(&stored.stats)?)?,
            held: load_belongings(stored.held.as_ref(), schema, parts)?,
            rewards: load_belongings(stored.rewards.as_ref(), schema, parts)?,
            effects: effects::load(stored.effects.as_ref(), parts)?,
            own: stored.own.as_ref().map(|own| parts.get(own)).transpose()?.unwrap_or_default(),
        };
        let mut sheet = Sheet::new(Arc::clone(schema), written);
        sheet.parts = stored.clone().into();
        let size =
            STATS_SIZE + sheet.thing_count() * THING_SIZE + sheet.effects.len() * effects::SIZE;
        Ok((sheet, size))
    })
}

/// A guess at the bytes in memory of some sheets, in which what they share counts once.
pub(super) fn size<'s>(sheets: impl Iterator<Item = &'s Sheet>) -> usize {
    let (mut size, mut counted): (usize, Vec<&Sheet>) = (0, Vec::new());
    let lists = |sheet: &'s Sheet| sheet.parts.get().map(|ids| (&ids.held, &ids.rewards));
    for sheet in sheets {
        if counted.iter().any(|other| std::ptr::eq(*other, sheet)) {
            continue;
        }
        size += STATS_SIZE + sheet.effects.len() * effects::SIZE;
        if lists(sheet).is_none() || counted.iter().all(|other| lists(other) != lists(sheet)) {
            size += sheet.thing_count() * THING_SIZE;
        }
        counted.push(sheet);
    }
    size
}

/// Text that no other sheet has.
fn key(stored: &SheetParts) -> String {
    let SheetParts { system, rulebook, stats, held, rewards, effects, own } = stored;
    let [held, rewards, own] =
        [held, rewards, own].map(|id| id.as_ref().map_or("-", PartId::as_str));
    let system = rulebook.as_ref().map_or(system.as_str(), PartId::as_str);
    let key = ["sheet", system, stats.as_str(), held, rewards, own].join(" ");
    match effects {
        Some(EffectParts { list, rounds }) => format!("{key} {list} {rounds:?}"),
        None => key,
    }
}

fn load_belongings(
    list: Option<&PartId>,
    schema: &Schema,
    parts: &impl PartStore,
) -> Result<Vec<Belonging>, Refusal> {
    let Some(list) = list else { return Ok(Vec::new()) };
    // A thing's fields depend on its system, which its part does not name.
    let stored_as = schema.rulebook().and_then(|book| book.stored_as.0.get());
    let system = stored_as.map_or(schema.id.as_str(), PartId::as_str);
    let belonging = |row: BelongingRow| -> Result<Belonging, Refusal> {
        let read = || Ok((thing(schema, parts.get(&row.thing)?)?, THING_SIZE));
        Ok(Belonging {
            thing: parts.shared(format!("thing {system} {}", row.thing), read)?,
            spent: row.spent,
            parts: load_belongings(row.parts.as_ref(), schema, parts)?,
        })
    };
    let shared = parts.shared(format!("belongings {system} {list}"), || {
        let rows: Vec<BelongingRow> = parts.get(list)?;
        let all = rows.into_iter().map(belonging).collect::<Result<Vec<Belonging>, Refusal>>()?;
        let size = all.iter().map(|it| (1 + it.parts.len()) * THING_SIZE).sum();
        Ok((all, size))
    })?;
    Ok(shared.to_vec())
}
