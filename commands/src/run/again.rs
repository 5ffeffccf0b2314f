//! Running an earlier entry's request once more, for a reaction to it.

use volley_rules::internal::Reaction;

use super::{autoplay, dispatch};
use crate::command::{Amendment, Command, Done, Logged};
use crate::context::Transaction;
use crate::error::{Result, refuse};
use crate::features::{clock, corrections};
use crate::request::Input;

pub(super) fn react(
    tx: &mut Transaction<'_>,
    commands: &[Command],
    reaction: Reaction,
) -> Result<(Logged, Option<Amendment>)> {
    corrections::replay(tx, reaction, &|again| run(again, commands))
}

fn run(tx: &mut Transaction<'_>, commands: &[Command]) -> Result<()> {
    let before = tx.table.state.clone();
    let done = match &tx.cx.request.input {
        Input::Line(line) => dispatch(tx, commands, line)?,
        _ => clock::run_due(tx)?,
    };
    if !matches!(done, Done::Logged(_)) {
        refuse!("It no longer changes anything.");
    }
    clock::note_presence(tx, &before, false);
    Ok(autoplay::run(tx)?)
}
