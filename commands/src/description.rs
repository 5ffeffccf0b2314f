//! All that is declared of a command but its code, so that one command can read about the others.

use crate::names::CommandName;

#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub(crate) name: CommandName,
    pub(crate) summary: &'static str,
    /// What to type after the name. It is empty if the command takes no text.
    pub(crate) usage: &'static str,
    /// The text of a line that would work, with the names of Titan Quest.
    pub(crate) example: &'static str,
    pub(crate) details: String,
    pub(crate) access: Access,
    pub(crate) amendable: Option<Amendable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Everyone,
    /// A GM, or anyone at a table that has none.
    Starter,
    Gm,
    /// A GM, or anyone at a table with `trust=full`.
    Trusted,
    /// A GM. Its handler lets others do a part of it.
    Partly,
    /// A member with Manage Server.
    Manager,
}

/// Which entries `/amend` lets a command stand in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amendable {
    /// A public roll.
    Roll,
    /// A unit's action.
    Action,
    /// A unit's action, or a GM's change to the units that are there.
    Change,
    /// A unit's action, or the arrival of units.
    Arrival,
}

impl Access {
    /// The heading under which lists of commands put it.
    pub(crate) fn heading(self) -> &'static str {
        if self == Self::Everyone { "For everyone" } else { "For GMs" }
    }
}

impl Description {
    /// The commands under each heading, in their order.
    pub(crate) fn by_heading(
        all: &[Self],
    ) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &Self>)> {
        let headings = [Access::Everyone, Access::Gm].map(Access::heading).into_iter();
        headings.map(move |heading| {
            (heading, all.iter().filter(move |it| it.access.heading() == heading))
        })
    }
}
