//! The data of a game: schemas, units, actions, and the events that resolving an action emits.

pub(crate) mod action;
pub(crate) mod belongings;
mod conditions;
pub(crate) mod deed;
pub(crate) mod effect;
pub(crate) mod event;
pub(crate) mod field;
pub(crate) mod marks;
pub(crate) mod number;
pub(crate) mod own;
pub(crate) mod phrase;
pub(crate) mod props;
mod refit;
pub(crate) mod roll;
pub(crate) mod rulebook;
pub(crate) mod schema;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod tally;
pub(crate) mod thing;
pub(crate) mod unit;
pub(crate) mod value;
pub(crate) mod working;

/// Whether a stored field can be left out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
