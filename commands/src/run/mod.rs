//! The way of one command: permit, run, play on by itself, and write up.

mod commit;
mod context;
pub(crate) mod dice;
pub(crate) mod draft;
pub(crate) mod offers;
mod refusals;
pub(crate) mod tracker;

use volley_rules::Refusal;

pub(crate) use self::context::{Context, Delivery};
use self::draft::Scope;
use crate::catalogue::{self, Access, Command, Work};
use crate::handlers::posts;
use crate::slow::{autoplay, clock};
use crate::{Input, MAX_LINE, Outcome, Referee, Request, View, refuse};

/// Runs a request on a copy of its table, so that a refusal changes nothing and reveals no die.
pub(crate) fn run(request: &Request, store: &dyn View, referee: &Referee) -> Outcome {
    attempt(request, store, referee).unwrap_or_else(|refusal| {
        match Context::open(request, store, referee) {
            Ok(untouched) => refusals::explain(&untouched, &refusal),
            Err(unreadable) => Outcome::refusal(unreadable.to_string()),
        }
    })
}

/// Runs one line, whoever typed, pressed or stored it.
pub(crate) fn dispatch(cx: &mut Context<'_>, line: &str) -> Result<(), Refusal> {
    if line.chars().nth(MAX_LINE).is_some() {
        refuse!("A command has at most 2,000 characters.");
    }
    let (command, text) = catalogue::find(line).ok_or_else(|| catalogue::unknown(line))?;
    permit(cx, command)?;
    let text = if command.work == Work::Rolls { cx.dice.enter(text) } else { text };
    let entered = cx.dice.has_entered();
    // At a table with no GM, the command may yet make one of its caller.
    if entered && !cx.table.record.gms.is_empty() {
        cx.require_gm("enter dice with “rolled”")?;
    }
    match command.option() {
        None if !text.is_empty() && !command.takes_file() => {
            refuse!("/{} takes nothing after it.", command.name)
        }
        Some(option) if text.is_empty() && option.is_required() => {
            refuse!("/{} needs more: {}", command.name, command.usage)
        }
        _ => (command.run)(cx, text)?,
    }
    if entered {
        cx.require_gm("enter dice with “rolled”")?;
    }
    Ok(())
}

pub(crate) fn permit(cx: &Context<'_>, command: &Command) -> Result<(), Refusal> {
    match command.access {
        Access::Starter if cx.table.record.gms.is_empty() => Ok(()),
        Access::Gm | Access::Starter => cx.require_gm(&format!("use /{}", command.name)),
        Access::Manager if !cx.member()?.manages_server => {
            refuse!("/{} needs the Manage Server permission.", command.name)
        }
        Access::Everyone | Access::Manager => Ok(()),
    }
}

fn attempt(request: &Request, store: &dyn View, referee: &Referee) -> Result<Outcome, Refusal> {
    let mut cx = Context::open(request, store, referee)?;
    let before = cx.table.state.clone();
    match &request.input {
        Input::Line(line) => dispatch(&mut cx, line)?,
        Input::Button(id) => {
            let line = fresh_line(&cx, id)?;
            dispatch(&mut cx, line)?;
        }
        Input::Post { id, text, asked } => posts::roll(&mut cx, id, text, *asked)?,
        Input::Due => clock::strike(&mut cx)?,
    }
    if cx.is_stored() {
        clock::note_presence(&mut cx, &before);
        autoplay::run(&mut cx)?;
    }
    cx.dice.finish()?;
    commit::finish(cx, &before)
}

/// The line of a button, unless what it was made for has passed.
fn fresh_line<'a>(cx: &Context<'_>, id: &'a str) -> Result<&'a str, Refusal> {
    let stale = |what: &str| {
        Err(Refusal::new(format!("That button is stale: {what}.")).with_example("/status"))
    };
    match Scope::of_button(id) {
        None => stale("Volley did not make it"),
        Some((scope @ Scope::Turn(_), _)) if scope != cx.this_turn() => {
            stale("it was for an earlier turn")
        }
        Some((Scope::Vote(opened), _))
            if cx.table.state.vote.as_ref().is_none_or(|vote| vote.opened != opened) =>
        {
            stale("its vote has closed")
        }
        Some((_, line)) => Ok(line),
    }
}
