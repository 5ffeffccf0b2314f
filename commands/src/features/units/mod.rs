//! Bringing units to the table, and a GM's changes to them.

mod arrivals;
mod changes;
mod effects;
mod groups;
mod stats;
mod subject;
mod templates;

pub(super) use self::arrivals::join;
use crate::command::Command;

pub(super) fn commands() -> Vec<Command> {
    arrivals::commands().into_iter().chain(changes::commands()).collect()
}
