//! Bringing units to the table, and a GM's changes to them.

mod arrivals;
mod books;
mod cast;
mod changes;
mod departures;
mod effects;
mod gifts;
mod goods;
mod joining;
mod own;
mod particulars;
mod setting;
mod stats;
mod stocks;
mod subject;
mod templates;

use volley_rules::{Refusal, UnitId};

pub(super) use self::joining::join;
pub(crate) use self::joining::menu_of_heroes;
use crate::command::Command;
use crate::context::Context;
use crate::grammar::Words;
use crate::grammar::groups::{self, Fallen};

pub(super) fn commands() -> Vec<Command> {
    let parts = [
        arrivals::commands,
        changes::commands,
        departures::commands,
        gifts::commands,
        setting::commands,
    ];
    parts.into_iter().flat_map(|commands| commands()).collect()
}

/// Takes a unit or a list off the front of `words`. Gives the units, whether they were named as a
/// list, and whether the words give a hidden unit's template away.
pub(super) fn take_list(
    cx: &Context<'_>,
    words: &mut Words<'_>,
) -> Result<(Vec<UnitId>, bool, bool), Refusal> {
    let is_group = groups::starts(words, &cx.unit_names());
    let subject = subject::take(cx, words, 0, Fallen::LeftOut)?;
    let is_several = is_group || subject.units.len() > 1;
    Ok((subject.units, is_several, subject.is_telling))
}
