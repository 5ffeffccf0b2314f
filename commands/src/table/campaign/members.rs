//! The tables of a campaign: joining it, and leaving it.

use std::sync::Arc;

use volley_rules::fold;

use super::{Campaign, Shelf};
use crate::error::Result;
use crate::request::{Member, Place};
use crate::table::{Membership, Record, Table};
use crate::view::Write;
use crate::{keys, stored};

/// The most tables that are looked through for a GM.
const MOST_TABLES: usize = 2_000;

impl Campaign {
    /// Whether `member` may add a table to it. Anyone may start one.
    pub(crate) fn is_run_by(&self, shelf: Shelf<'_>, member: &Member) -> Result<bool> {
        if self.stored.is_none() {
            return Ok(true);
        }
        let mut has_gms = false;
        for record in self.other_tables(shelf)? {
            let record = record?;
            if record.gms.contains(&member.id) {
                return Ok(true);
            }
            has_gms |= record.living_gms().next().is_some();
        }
        Ok(!has_gms && (member.manages_server || self.now.record.gms.contains(&member.id)))
    }

    /// Makes `table` one of its tables. With `is_asked`, a unit's namesake in the cast is refused.
    pub(crate) fn admit(
        &mut self,
        shelf: Shelf<'_>,
        table: &mut Table,
        is_asked: bool,
    ) -> Result<()> {
        self.cut_ties(&shelf.request.place, table);
        table.record.config.campaign = Membership::In(self.name().to_owned());
        self.writes.push(stored::put(keys::campaign_table(&self.place, &self.here), &self.here)?);

        let (own, mut book) = (std::mem::take(&mut table.state.book), self.now.state.book.clone());
        let mut notes = own.notes().to_vec();
        notes.retain(|note| book.notes().iter().all(|known| known.text != note.text));
        notes.iter_mut().for_each(|note| note.id = book.new_id());
        book.change_notes(|all| all.append(&mut notes));
        for mut clock in own.clocks {
            if book.clocks.iter().all(|known| fold(&known.name) != fold(&clock.name)) {
                clock.id = book.new_id();
                book.clocks.push(clock);
            }
        }
        table.state.book = book;
        self.take_on(table, is_asked)?;
        self.found = Arc::clone(&self.now);
        Ok(())
    }

    /// Takes `table` out of it. The table keeps copies of the units, notes and clocks that it has.
    pub(crate) fn release(&mut self, shelf: Shelf<'_>, table: &mut Table) {
        self.cut_ties(&shelf.request.place, table);
        table.record.config.campaign = Membership::Outside;
        self.writes.push(Write::Delete(keys::campaign_table(&self.place, &self.here)));
        // If this was its last table, these can take it up again.
        Arc::make_mut(&mut self.now).record.gms = table.record.living_gms().cloned().collect();
    }

    /// The write that takes the command's table out of it for good, and it too with its last table.
    pub(crate) fn erasure(&self, shelf: Shelf<'_>) -> Result<Write> {
        Ok(match self.other_tables(shelf)?.next().transpose()? {
            Some(_) => Write::Delete(keys::campaign_table(&self.place, &self.here)),
            None => Write::Erase(keys::table(&self.place)),
        })
    }

    /// The earlier states of a table know nothing of the change, so none can be restored.
    fn cut_ties(&mut self, place: &Place, table: &mut Table) {
        table.state.game.everyone_mut().for_each(|unit| unit.set_cast_id(None));
        table.state.book.touches.clear();
        table.record.redoable = None;
        let images = table.record.unlist_from(0).into_iter();
        self.writes.extend(images.map(|entry| Write::Delete(keys::state_before(place, entry))));
    }

    fn other_tables(&self, shelf: Shelf<'_>) -> Result<impl Iterator<Item = Result<Record>>> {
        let prefix = keys::campaign_table(&self.place, "");
        let channels: Vec<String> = stored::read_all(shelf.store, &prefix, MOST_TABLES)?;
        let is_ours = |record: &Record| record.config.campaign.is_called(self.name());
        let record = move |channel: String| {
            let key = keys::record(&Place::new(&self.place.server, channel));
            Ok(stored::read::<Record>(shelf.store, &key)?.filter(is_ours))
        };
        Ok(channels
            .into_iter()
            .filter(|it| *it != self.here)
            .map(record)
            .filter_map(Result::transpose))
    }
}
