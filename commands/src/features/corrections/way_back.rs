//! The button that reverses a destructive command.
//!
//! Discord drops the optional text of a pasted line, so a bare command may not be what was meant.

use volley_rules::{Line, Viewer};

use super::{ONLY, REDO, react};
use crate::command::Event;
use crate::context::{Context, Transaction};
use crate::controls::Button;
use crate::names::{CommandName, DONE, FIGHT_END, FIGHT_START, NEXT, REST, UNDO, VOTE_CLOSE};
use crate::outcome::Outcome;
use crate::reply::{Reply, ValidFor};
use crate::request::Input;

/// Adds the ways back to what the command posts: a reaction, a redo or an undo.
pub(crate) fn offer(tx: &Transaction<'_>, event: &Event, outcome: &mut Outcome) {
    react::offer(tx, outcome);
    offer_undo(tx, event, outcome);
}

/// The command's entry has not been counted yet.
fn offer_undo(cx: &Context<'_>, event: &Event, outcome: &mut Outcome) {
    let number = cx.table.next_entry();
    let Some(result) = outcome.posts.first_mut() else { return };
    if cx.table.record.redoable.as_ref().is_some_and(|it| it.undo == number) {
        result.buttons.extend(button("Redo", REDO, number));
        return;
    }
    let Some(name) = bare_command(cx).filter(|name| is_destructive(cx, *name, event)) else {
        return;
    };
    let undo = button(&format!("Undo {name}"), ONLY, number);
    if result.pings.iter().all(|member| Some(member) == cx.player()) {
        result.buttons.extend(undo);
        return;
    }
    // Every button under a prompt must work for those whom it pings, and this one is for GMs.
    let mut aside = Reply::default();
    aside.small_print(
        Line::new().faint(format!("Not what you meant? A GM can take #{number} back.")),
    );
    aside.buttons.extend(undo);
    outcome.posts.extend(aside.message(&Viewer::Public, ""));
}

fn bare_command(cx: &Context<'_>) -> Option<CommandName> {
    let Input::Line(line) = &cx.request.input else { return None };
    CommandName::split(line).filter(|(_, text)| text.is_empty()).map(|(name, _)| name)
}

/// Whether it took away a fight, a vote, wounds or another's turn.
///
/// A player's text could only have named their own unit. An attack has no button, which would be
/// one to roll it again.
fn is_destructive(cx: &Context<'_>, name: CommandName, event: &Event) -> bool {
    let is_own = |unit| cx.own_units().iter().any(|own| own.id() == unit);
    match name {
        _ if !cx.is_gm() => false,
        FIGHT_START | FIGHT_END | NEXT | REST | VOTE_CLOSE => true,
        DONE => cx.own_units().len() > 1 || event.act().is_some_and(|act| !is_own(act.unit)),
        _ => false,
    }
}

fn button(label: &str, keyword: &str, entry: u64) -> Option<Button> {
    let line = format!("{UNDO} {keyword} #{entry}");
    ValidFor::Always.button(label, &line, &line)
}
