//! Taking back, and putting back, what a table did to its campaign's units, notes and clocks.

use std::collections::BTreeMap;

use volley_rules::{Line, Refusal, Span, fold};

use super::{Campaign, Value};
use crate::error::Result;
use crate::table::State;
use crate::table::ledger::{Item, Version};

/// What a run of entries did to one item, all told.
struct Change {
    made: Option<Version>,
    replaced: Option<Version>,
    /// How it stood before the first of them that changed it.
    earlier: Option<Value>,
    /// Where one of them made it: how it stood then, if a later one changed it.
    as_made: Option<(Option<Value>, Option<Version>)>,
}

/// Gives the state of the table before an entry.
type Images<'a> = &'a dyn Fn(u64) -> Result<State>;

impl Campaign {
    /// Takes back what the table's entries from `first` on have done, up to the state `now`, and
    /// brings `restored` up to date with the rest. Without `with_book`, notes and clocks stay.
    pub(crate) fn rewind(
        &mut self,
        (now, restored): (&State, &mut State),
        first: u64,
        with_book: bool,
        images: Images<'_>,
    ) -> Result<()> {
        for (item, change) in self.changes_since(now, first, with_book, images)? {
            self.require(item, &change.made, now)?;
            if let Some((value, version)) = self.undone(item, change) {
                self.restore(item, value, version)?;
            }
        }
        self.update(restored);
        Ok(())
    }

    /// Puts back what an undo from `first` on took, which had found the table as `restored`.
    pub(crate) fn redo(
        &mut self,
        restored: &mut State,
        first: u64,
        images: Images<'_>,
    ) -> Result<()> {
        for (item, change) in self.changes_since(restored, first, true, images)? {
            let made = change.made.clone();
            if let Some((_, version)) = self.undone(item, change) {
                self.require(item, &version, restored)?;
                self.restore(item, Value::of(item, restored), made)?;
            }
        }
        self.update(restored);
        Ok(())
    }

    /// How an item stands once a change is taken back, unless that leaves it as it is.
    fn undone(&self, item: Item, change: Change) -> Option<(Option<Value>, Option<Version>)> {
        // A unit that has been to another table must not vanish from it.
        match self.ledger().row(item).is_some_and(|row| row.has_travelled) {
            true if change.earlier.is_none() => change.as_made,
            _ => Some((change.earlier, change.replaced)),
        }
    }

    /// Refuses where another table's change lies between two of this one's.
    fn changes_since(
        &self,
        now: &State,
        first: u64,
        with_book: bool,
        images: Images<'_>,
    ) -> Result<BTreeMap<Item, Change>> {
        let mut changes: BTreeMap<Item, Change> = BTreeMap::new();
        let mut touches = now.book.touches.clone();
        loop {
            touches
                .retain(|it| it.entry >= first && (with_book || matches!(it.item, Item::Unit(_))));
            let Some(entry) = touches.iter().map(|touch| touch.entry).max() else {
                return Ok(changes);
            };
            let image = images(entry)?;
            for touch in touches.into_iter().filter(|touch| touch.entry == entry) {
                let (made, as_made) = match changes.remove(&touch.item) {
                    Some(later) if later.replaced != touch.made => {
                        return Err(self.overwrites(touch.item, later.replaced, now).into());
                    }
                    Some(later) => (later.made, Some((later.earlier, later.replaced))),
                    None => (touch.made, None),
                };
                let earlier = touch.replaced.as_ref().and_then(|_| Value::of(touch.item, &image));
                changes.insert(
                    touch.item,
                    Change { made, replaced: touch.replaced, earlier, as_made },
                );
            }
            touches = image.book.touches;
        }
    }

    /// Refuses unless an item is at this version.
    fn require(&self, item: Item, version: &Option<Version>, state: &State) -> Result<(), Refusal> {
        let latest = self.ledger().version(item);
        if latest == *version { Ok(()) } else { Err(self.overwrites(item, latest, state)) }
    }

    fn restore(
        &mut self,
        item: Item,
        value: Option<Value>,
        version: Option<Version>,
    ) -> Result<()> {
        let State { game, book, .. } = &self.now.state;
        let taken = match &value {
            Some(Value::Unit(unit)) if self.unit_name(item) != Some(unit.name()) => {
                let mut others = game.with_bench().filter(|it| Item::Unit(it.id()) != item);
                others.any(|it| fold(it.name()) == fold(unit.name())).then(|| unit.name())
            }
            Some(Value::Clock(clock)) => {
                let mut others = book.clocks.iter().filter(|it| it.id != clock.id);
                others.any(|it| fold(&it.name) == fold(&clock.name)).then_some(clock.name.as_str())
            }
            _ => None,
        };
        if let Some(name) = taken {
            let reason = format!("That would bring {name} back, and the campaign has another now.");
            return Err(Refusal::new(reason).into());
        }
        self.put(item, value);
        self.ledger_mut().set_version(item, version);
        Ok(())
    }

    fn unit_name(&self, item: Item) -> Option<&str> {
        let Item::Unit(id) = item else { return None };
        self.unit(id).map(|unit| unit.name())
    }

    fn overwrites(&self, item: Item, by: Option<Version>, state: &State) -> Refusal {
        let what = match Value::of(item, &self.now.state).or_else(|| Value::of(item, state)) {
            Some(Value::Unit(unit)) => unit.if_seen(unit.name()),
            Some(Value::Clock(clock)) => format!("The clock {}", clock.name).into(),
            Some(Value::Note(_)) => "That note".into(),
            None => "Something that it changed".into(),
        };
        let reason: Line = match by {
            Some(by) => {
                let name = by.channel_name.map(|name| format!(" ({name})")).unwrap_or_default();
                what.text(" has since been changed in ").span(Span::Channel(by.channel)).text(name)
            }
            None => what.text(" has since been removed at another table"),
        };
        Refusal::new(
            reason.text(", and going back would overwrite that. Correct it by hand instead."),
        )
    }
}
