//! Handing a campaign what a command has changed at one of its tables.

use std::collections::BTreeSet;
use std::sync::Arc;

use volley_rules::{Line, Refusal, Span, Unit, UnitId, Viewer, fold};

use super::{Campaign, Shelf, Value, ledger_of, unit_in};
use crate::error::{Result, refuse};
use crate::names::{ADD, JOIN, REMOVE};
use crate::request::Place;
use crate::table::ledger::{Item, Row, Touch};
use crate::table::{State, Table};

/// The most units in a cast.
const MAX_CAST: usize = 200;

/// What a command did, as far as its campaign cares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A GM or a player changed units by hand.
    Edit,
    /// A fight's end or a timer, which cannot be refused. It leaves alone a unit that is in
    /// another table's fight.
    Tidying,
    /// An undo or a redo, which has already put the versions back.
    Undo,
    /// A change that cannot be undone.
    Setting,
    Play,
}

#[derive(Default)]
pub(crate) struct Shared {
    /// What the table should be told.
    pub(crate) notes: Vec<Line>,
    /// How the units stood that were changed, and that the table did not have before.
    pub(crate) elsewhere: Vec<Unit>,
}

impl Campaign {
    /// Takes on what has changed at `table` since it was as `before`.
    pub(crate) fn share(
        &mut self,
        shelf: Shelf<'_>,
        before: &State,
        table: &mut Table,
        cause: Cause,
    ) -> Result<Shared> {
        let is_asked = shelf.request.member.is_some();
        let mut shared = Shared { notes: self.gather(table, is_asked)?, ..Shared::default() };
        self.refuse_second_fight(shelf, &table.state)?;
        let mut changed = self.changes();
        for item in changed.clone() {
            let Item::Unit(id) = item else { continue };
            if !self.may_change(shelf, id, cause)? {
                self.put(item, Value::of(item, &self.found.state));
                self.update(&mut table.state);
                changed.remove(&item);
            } else if unit_in(before, id).is_none() {
                shared.elsewhere.extend(unit_in(&self.found.state, id).cloned());
            }
        }
        if cause != Cause::Undo {
            let touches = self.number(&changed, table.next_entry());
            if cause != Cause::Setting && !touches.is_empty() {
                let Table { record, state } = table;
                let is_live = |it: &Touch| record.undoable.contains(&it.entry);
                state.book.touches.retain(|it| is_live(it) && !changed.contains(&it.item));
                state.book.touches.extend(touches);
            }
        }
        self.note_whereabouts(before, &table.state);
        Ok(shared)
    }

    /// Takes on all that a table brings as it joins.
    pub(super) fn take_on(&mut self, table: &mut Table, is_asked: bool) -> Result<()> {
        self.gather(table, is_asked)?;
        self.number(&self.changes(), 0);
        self.note_whereabouts(&table.state, &table.state);
        Ok(())
    }

    /// The other table in whose running fight the unit with this id in the cast is.
    pub(crate) fn fight_of(&self, shelf: Shelf<'_>, id: UnitId) -> Result<Option<String>> {
        let row = ledger_of(&self.found).row(Item::Unit(id));
        let Some(channel) = row.and_then(|row| row.fights_at.clone()).filter(|it| *it != self.here)
        else {
            return Ok(None);
        };
        // That table may have been erased, or have left the campaign.
        let other = shelf.tables.load(&Place::new(&self.place.server, &channel), shelf.store)?;
        let is_there = |table: &Table| {
            table.record.config.campaign.is_called(self.name())
                && fighters(&table.state).any(|unit| unit.cast_id() == Some(id))
        };
        Ok(other.filter(|other| is_there(&other.table)).map(|_| channel))
    }

    /// Copies the table's cast units, notes and clocks. Gives a note for each unit that is renamed.
    fn gather(&mut self, table: &mut Table, is_asked: bool) -> Result<Vec<Line>> {
        let mut notes = Vec::new();
        for unit in table.state.game.everyone_mut() {
            let known = unit.cast_id().and_then(|id| self.unit(id));
            let is_news = |known: &Unit| {
                let is_seen = |unit: &Unit| unit.is_seen_by(&Viewer::Public);
                !unit.travels_as(known) || is_seen(unit) && !is_seen(known)
            };
            match unit.cast_id() {
                Some(id) if !unit.belongs_in_cast() => {
                    self.put(Item::Unit(id), None);
                    unit.set_cast_id(None);
                }
                _ if unit.belongs_in_cast() && known.is_none_or(is_news) => {
                    // No one asks for the name under which a reserve arrives.
                    let is_named = known.is_none_or(|known| known.name() != unit.name())
                        && known.is_none_or(|known| known.is_seen_by(&Viewer::Public));
                    notes.extend(self.enrol(unit, is_asked && is_named)?);
                }
                _ => {}
            }
        }
        let (ours, theirs) = (&self.now.state.book, &table.state.book);
        if !ours.has_same_notes(theirs) || ours.clocks != theirs.clocks {
            Arc::make_mut(&mut self.now).state.book.copy(theirs);
        }
        Ok(notes)
    }

    /// Puts a new or a changed unit in the cast, where no two have one name.
    fn enrol(&mut self, unit: &mut Unit, is_asked: bool) -> Result<Option<Line>> {
        let was = unit.name().to_owned();
        let rival = |name: &str, id: Option<UnitId>| {
            let (name, mut cast) = (fold(name), self.now.state.game.with_bench());
            cast.find(|other| Some(other.id()) != id && fold(other.name()) == name)
        };
        let is_seen = |unit: &&Unit| unit.is_seen_by(&Viewer::Public);
        // One whom the players have yet to meet must not stand in their way.
        let clash = rival(&was, unit.cast_id()).filter(is_seen).filter(|_| is_seen(&&*unit));
        let stem = was.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end();
        let note = match clash {
            Some(rival) if is_asked && fold(stem) != fold(unit.template()) => {
                return Err(namesake(rival).into());
            }
            Some(_) => {
                let stem: String = stem.chars().take(36).collect();
                let mut names = (2..).map(|number| format!("{stem} {number}"));
                unit.rename(&names.find(|it| rival(it, None).is_none()).unwrap_or_default())?;
                let note = format!("The cast has one {was} already, so this is {}.", unit.name());
                Some(Line::new().faint(note))
            }
            None => None,
        };
        let id = match unit.cast_id() {
            Some(id) => id,
            None if self.now.state.game.with_bench().count() >= MAX_CAST => {
                refuse!(
                    "A campaign's cast has at most {MAX_CAST} units. Remove some from it first."
                )
            }
            None => Arc::make_mut(&mut self.now).new_unit_id(),
        };
        unit.set_cast_id(Some(id));
        self.put(Item::Unit(id), Some(Value::Unit(Box::new(unit.clone()))));
        Ok(note)
    }

    /// The items that are no longer as the command found them.
    fn changes(&self) -> BTreeSet<Item> {
        let (then, now) = (&self.found.state, &self.now.state);
        let mut changed = BTreeSet::new();
        if Arc::ptr_eq(&self.found, &self.now) {
            return changed;
        }
        for (one, other) in [(then, now), (now, then)] {
            let differs =
                |it: &&Unit| unit_in(other, it.id()).is_none_or(|was| !it.travels_as(was));
            changed.extend(one.game.with_bench().filter(differs).map(|it| Item::Unit(it.id())));
            let clocks = one.book.clocks.iter().filter(|it| !other.book.clocks.contains(it));
            changed.extend(clocks.map(|clock| Item::Clock(clock.id)));
            if !one.book.has_same_notes(&other.book) {
                let notes = one.book.notes().iter().filter(|it| !other.book.notes().contains(it));
                changed.extend(notes.map(|note| Item::Note(note.id)));
            }
        }
        changed
    }

    /// Gives each changed item a new version, and every other the one that it was found with.
    fn number(&mut self, changed: &BTreeSet<Item>, entry: u64) -> Vec<Touch> {
        if Arc::ptr_eq(&self.found, &self.now) {
            return Vec::new();
        }
        let here_name = self.here_name.clone();
        let (found, here) = (ledger_of(&self.found).clone(), self.here.clone());
        *self.ledger_mut() = found;
        let touch = |item: &Item| {
            let is_there = Value::of(*item, &self.now.state).is_some();
            let ledger = self.ledger_mut();
            let (replaced, made) = (
                ledger.version(*item),
                is_there.then(|| ledger.new_version(&here, here_name.clone())),
            );
            ledger.set_version(*item, made.clone());
            Touch { item: *item, entry, replaced, made }
        };
        changed.iter().map(touch).collect()
    }

    /// Whether a change to a unit stands. One that would upset its fight at another table is refused.
    fn may_change(&self, shelf: Shelf<'_>, id: UnitId, cause: Cause) -> Result<bool> {
        let (Some(was), Some(channel)) =
            (unit_in(&self.found.state, id), self.fight_of(shelf, id)?)
        else {
            return Ok(true);
        };
        let place =
            |unit: &Unit| (unit.side(), unit.is_out(), unit.owner().cloned(), unit.is_shared());
        let keeps_place = self.unit(id).is_some_and(|now| place(now) == place(was));
        match cause {
            Cause::Edit | Cause::Undo if keeps_place => Ok(true),
            Cause::Tidying | Cause::Setting => Ok(false),
            _ => Err(fighting(was, channel, ", so that can only be done there.").into()),
        }
    }

    fn refuse_second_fight(&self, shelf: Shelf<'_>, state: &State) -> Result<()> {
        for (unit, id) in fighters(state).filter_map(|unit| Some((unit, unit.cast_id()?))) {
            if let Some(other) = self.fight_of(shelf, id)? {
                let rest = ", and can be in only one. End that, or remove it from one table.";
                let release: String = REMOVE.with(format!("{} from its fight", unit.name()));
                let refusal: Refusal = fighting(unit, other, rest);
                return Err(match unit.is_seen_by(&Viewer::Public) {
                    true => refusal.with_example(release).into(),
                    false => refusal.into(),
                });
            }
        }
        Ok(())
    }

    /// Notes who has come to this table, and who is in its running fight.
    fn note_whereabouts(&mut self, before: &State, now: &State) {
        for row in self.ledger().rows.clone() {
            let Item::Unit(id) = row.item else { continue };
            let fights_at = match fighters(now).any(|unit| unit.cast_id() == Some(id)) {
                true => Some(self.here.clone()),
                false => row.fights_at.clone().filter(|channel| *channel != self.here),
            };
            let was_known = unit_in(&self.found.state, id).is_some();
            let has_come = was_known && unit_in(before, id).is_none() && unit_in(now, id).is_some();
            let released_from: Option<String> =
                row.released_from.clone().filter(|channel| !has_come || *channel != self.here);
            let has_travelled: bool = row.has_travelled || has_come;
            let noted = Row { fights_at, released_from, has_travelled, ..row.clone() };
            if noted != row
                && let Some(row) = self.ledger_mut().row_mut(row.item)
            {
                *row = noted;
            }
        }
    }
}

/// The cast units that are in a table's running fight.
fn fighters(state: &State) -> impl Iterator<Item = &Unit> {
    let units = state.game.arrivals().iter();
    units.filter(|unit| state.game.is_running() && unit.cast_id().is_some())
}

fn fighting(unit: &Unit, channel: String, rest: &str) -> Refusal {
    let reason = Line::from(format!("{} is in a running fight in ", unit.name()));
    let reason = reason.span(Span::Channel(channel)).text(rest);
    Refusal::new(match unit.is_seen_by(&Viewer::Public) {
        true => reason,
        false => Line::new().secret(unit.owner(), reason, "Only a GM can do that now.".into()),
    })
}

fn namesake(rival: &Unit) -> Refusal {
    let name = rival.name();
    let reason = format!(
        "The campaign's cast already has a unit called {name}, and no two can share a name. Bring \
         that one, or give this one another name."
    );
    let command = if rival.owner().is_some() { JOIN } else { ADD };
    Refusal::new(reason).with_example(command.with(name))
}
