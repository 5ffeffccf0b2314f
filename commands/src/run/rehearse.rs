//! Whether a line would be accepted, found on a throwaway copy of the table with throwaway dice.

use super::{again, autoplay, dispatch};
use crate::command::{Command, Done, Handler};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::features::corrections;

/// What a line came to. None of it may be shown or stored.
pub(super) struct Rehearsal<'a>(Transaction<'a>);

impl Rehearsal<'_> {
    /// Whether two lines are known to make the same change.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let said = |tx: &Transaction<'_>| tx.reply.message(&tx.viewer(), "");
        let (this, that) = (&self.0, &other.0);
        said(this).is_some_and(|message| Some(message) == said(that))
            && (&this.table.state, &this.writes) == (&that.table.state, &that.writes)
    }
}

/// Runs `command` on `text`, up to where it could no longer be refused.
pub(super) fn rehearse<'a>(
    cx: &Context<'a>,
    commands: &[Command],
    command: &Command,
    text: &str,
) -> Option<Rehearsal<'a>> {
    let mut tx = Transaction::rehearsal(cx);
    if let Handler::Reads(_) = command.handler {
        // A log is searched and exported alike whatever its length.
        tx.table.record.counters.entries = tx.table.record.counters.entries.min(1);
    }
    match command.check {
        Some(check) => check(cx, text).ok()?,
        None => run(&mut tx, commands, &command.description.name.with(text)).ok()?,
    }
    Some(Rehearsal(tx))
}

/// Runs a line that changes a copy of the table, for a simulation to start from.
pub(crate) fn suppose(tx: &mut Transaction<'_>, commands: &[Command], line: &str) -> Result<()> {
    let command = super::find(commands, line).map(|(command, _)| command);
    if command.is_some_and(|it| matches!(it.handler, Handler::Reads(_)) || it.takes_file()) {
        refuse!("That is no change to the fight.");
    }
    run(tx, commands, line)?;
    tx.amending = None;
    Ok(())
}

fn run(tx: &mut Transaction<'_>, commands: &[Command], line: &str) -> Result<()> {
    match dispatch(tx, commands, line)? {
        Done::Amending(amendment) => {
            let done = dispatch(tx, commands, &amendment.line)?;
            corrections::finish_amendment(tx, &amendment, done)?;
        }
        Done::Reacting(reaction) => drop(again::react(tx, commands, reaction)?),
        _ => {}
    }
    // Automatic play is never refused, but it may be what entered dice are for.
    if tx.dice.has_entered() && tx.progress.has_played() {
        autoplay::run(tx)?;
    }
    Ok(tx.dice.finish()?)
}
