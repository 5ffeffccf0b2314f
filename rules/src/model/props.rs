//! The values of a list of fields, by slot.

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use serde::{Serialize, Serializer};
use volley_dice::Expr;

use super::field::{Choice, Field, Fields, Kind, Slot};
use super::value::Value;
use crate::Refusal;
use crate::ids::Name;

/// Values by field name, as they are stored. A field that is absent has its default.
pub(crate) type ByName = BTreeMap<Name, Value>;

/// A value for each field of a list. It serialises as a [`ByName`].
#[derive(Clone)]
pub(crate) struct Props {
    fields: Fields,
    /// Copies share them, since a sheet is copied whenever its effects change.
    cells: Arc<[Cell]>,
    /// What a system file makes of them, from when that is first needed until they change.
    compiled: OnceLock<Arc<dyn Any + Send + Sync + RefUnwindSafe>>,
}

/// A value, with what the rules read of it worked out in advance.
#[derive(Clone, Debug)]
struct Cell {
    given: Option<Value>,
    /// A number, a flag as 0 or 1, or the index of a word: given, or else by default.
    number: i64,
    dice: Option<Expr>,
}

impl Cell {
    fn new(field: &Field, given: Option<Value>) -> Self {
        let (mut number, mut dice) = (0, None);
        match (given.clone().or_else(|| field.default()), &field.kind) {
            (Some(Value::Number(value) | Value::Pair(value, _)), _) => number = value,
            (Some(Value::Flag(flag)), _) => number = flag.into(),
            (Some(Value::Text(word)), Kind::Word { choices, .. }) => {
                number = (0..).zip(choices).find(|(_, it)| **it == word).map_or(0, |it| it.0);
            }
            (Some(Value::Text(text)), Kind::Dice) => dice = Expr::parse_stored(&text).ok(),
            _ => {}
        }
        Self { given, number, dice }
    }
}

impl Props {
    /// Every field at its default.
    pub(crate) fn new(fields: &Fields) -> Self {
        let cells = fields.iter().map(|(_, field)| Cell::new(field, None)).collect();
        Self { fields: fields.clone(), cells, compiled: OnceLock::new() }
    }

    pub(crate) fn fields(&self) -> &Fields {
        &self.fields
    }

    pub(crate) fn name(&self, slot: Slot) -> &Name {
        &self.fields[slot].name
    }

    /// Reads a typed value into the field.
    pub(crate) fn set(&mut self, slot: Slot, typed: &str) -> Result<(), Refusal> {
        self.put(slot, self.fields[slot].parse(typed)?);
        Ok(())
    }

    pub(crate) fn put(&mut self, slot: Slot, value: Option<Value>) {
        Arc::make_mut(&mut self.cells)[slot.0] = Cell::new(&self.fields[slot], value);
        self.compiled.take();
    }

    /// What `compile` gives, or gave before.
    pub(crate) fn compiled<T: Any + Send + Sync + RefUnwindSafe>(
        &self,
        compile: impl FnOnce() -> T,
    ) -> Option<&T> {
        let compiled: &dyn Any = &**self.compiled.get_or_init(|| Arc::new(compile()));
        compiled.downcast_ref()
    }

    /// The values that were set.
    pub(crate) fn all_given(&self) -> impl Iterator<Item = (Slot, &Value)> {
        self.fields.iter().filter_map(|(slot, _)| Some((slot, self.given(slot)?)))
    }

    /// The value that was set, if any.
    pub(crate) fn given(&self, slot: Slot) -> Option<&Value> {
        self.cells[slot.0].given.as_ref()
    }

    pub(crate) fn has(&self, slot: Slot) -> bool {
        self.given(slot).is_some()
    }

    /// The value that was set, or else the default, if the field has one.
    pub(crate) fn value(&self, slot: Slot) -> Option<Value> {
        self.given(slot).cloned().or_else(|| self.fields[slot].default())
    }

    pub(crate) fn number(&self, slot: Slot) -> i64 {
        self.cells[slot.0].number
    }

    /// The number, if one was set.
    pub(crate) fn optional(&self, slot: Slot) -> Option<i64> {
        self.has(slot).then(|| self.number(slot))
    }

    pub(crate) fn flag(&self, slot: Slot) -> bool {
        self.number(slot) != 0
    }

    /// Which of its field's words it holds.
    pub(crate) fn index(&self, slot: Slot) -> usize {
        usize::try_from(self.number(slot)).unwrap_or(0)
    }

    /// The word of a field that was declared with [`Field::word`] of the same type.
    pub(crate) fn choice<C: Choice>(&self, slot: Slot) -> C {
        C::ALL[self.index(slot)]
    }

    /// Both parts of a split. A single number counts in full for each.
    pub(crate) fn split(&self, slot: Slot) -> (i64, i64) {
        match self.given(slot) {
            Some(Value::Pair(first, second)) => (*first, *second),
            _ => (self.number(slot), self.number(slot)),
        }
    }

    pub(crate) fn words(&self, slot: Slot) -> &[Name] {
        match self.given(slot) {
            Some(Value::List(words)) => words,
            _ => &[],
        }
    }

    /// The text that was set, unless it is empty.
    pub(crate) fn text(&self, slot: Slot) -> Option<&Name> {
        match self.given(slot)? {
            Value::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn metres(&self, slot: Slot) -> Option<f64> {
        match self.given(slot)? {
            Value::Metres(distance) => Some(*distance),
            _ => None,
        }
    }

    pub(crate) fn dice(&self, slot: Slot) -> Option<&Expr> {
        self.cells[slot.0].dice.as_ref()
    }
}

impl std::fmt::Debug for Props {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_map()
            .entries(self.all_given().map(|(slot, it)| (self.name(slot), it)))
            .finish()
    }
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        let others = other.cells.iter().map(|cell| &cell.given);
        self.cells.iter().map(|cell| &cell.given).eq(others)
    }
}

impl Serialize for Props {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.all_given().map(|(slot, value)| (self.name(slot), value)))
    }
}
