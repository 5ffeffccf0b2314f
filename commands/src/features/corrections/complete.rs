//! Finishing a correction.

use super::REDO;
use crate::completion::{completion_of, one_of, owned};
use crate::context::Context;
use crate::features::actions::complete::{acting_unit, whole_line};
use crate::outcome::Completion;

/// How many of the latest changes are offered by their entries.
const LATEST: usize = 8;

pub(super) fn undo(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let entries = || cx.table.record.changes().rev().take(LATEST).map(|it| format!("#{it}"));
    let mut texts = one_of(text, || owned(&["1", "2", "3", REDO]));
    let named = entries().filter(|entry| entry.starts_with(text));
    texts.extend(named.map(completion_of));
    texts
}

/// Other actions of the unit that acted last. Only a rehearsal can tell which would have been legal.
pub(super) fn amendment(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let last = cx.table.record.changes().next_back().and_then(|number| cx.entry(number).ok());
    let acted = last.and_then(|entry| cx.game().unit(entry.unit?).ok());
    whole_line(cx, acted.or_else(|| acting_unit(cx, text)), text, |_| true)
}
