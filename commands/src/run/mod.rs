//! The way of one request: permit, run its handler, play on automatically, and commit.

mod again;
mod autoplay;
mod commit;
mod complete;
mod entry;
mod forms;
mod offers;
mod presentation;
mod refusals;
mod rehearse;

use std::cell::OnceCell;

use volley_rules::{Refusal, Viewer};

use self::commit::Finished;
pub(crate) use self::complete::complete;
pub(crate) use self::offers::example;
pub(crate) use self::rehearse::suppose;
use crate::command::{Answer, Audience, Command, Done, Handler};
use crate::context::{Context, Resources, Transaction};
use crate::description::Description;
use crate::error::{Failure, Result, refuse};
use crate::features::offers::attack_of_presser;
use crate::features::{clock, corrections, votes};
use crate::grammar::action::split_deed;
use crate::grammar::breaks;
use crate::names::{CommandName, ROLL, TURN, VOTE_CAST};
use crate::outcome::Outcome;
use crate::reply::ValidFor;
use crate::request::{Input, MAX_LINE, Request};
use crate::table::Table;
use crate::text::grouped;
use crate::view::{View, Write};

/// Runs a request on a copy of its table, so that a refusal changes nothing and reveals no die.
pub(crate) fn run(
    request: &Request,
    store: &dyn View,
    resources: &Resources,
    commands: &[Command],
) -> Outcome {
    let open = || Context::open(request, store, resources);
    let explain = |failure: Failure| match failure {
        Failure::Refused(refusal) => {
            open().map(|untouched| refusals::explain(&untouched, commands, &refusal))
        }
        unreadable => Err(unreadable),
    };
    open().and_then(|cx| attempt(cx, commands)).or_else(explain).unwrap_or_else(|failure| {
        let refusal = match failure {
            Failure::Refused(refusal) => refusal,
            Failure::Store(error) => error.into(),
        };
        Outcome::refusal(refusal.to_string())
    })
}

/// The command that `line` calls, and the text after its name.
pub(crate) fn find<'c, 'l>(
    commands: &'c [Command],
    line: &'l str,
) -> Option<(&'c Command, &'l str)> {
    let (name, text) = CommandName::split(line)?;
    Some((named(commands, name)?, text))
}

fn named(commands: &[Command], name: CommandName) -> Option<&Command> {
    commands.iter().find(|command| command.description.name == name)
}

/// The line that was typed or pressed.
pub(crate) fn line_of(input: &Input) -> Option<&str> {
    match input {
        Input::Line(line) => Some(line),
        Input::Button(id) => ValidFor::read(id).map(|(_, line)| line),
        Input::Post { .. } | Input::Vote { .. } | Input::Due => None,
    }
}

fn attempt(cx: Context<'_>, commands: &[Command]) -> Result<Outcome> {
    if let Some(outcome) = forms::asked_for(&cx, commands)? {
        return Ok(outcome);
    }
    let (request, stored, opening) = (cx.request, cx.stored.clone(), OnceCell::new());
    let before: &Table = match &stored {
        Some(stored) if cx.campaign.is_none() => &stored.table,
        _ => opening.get_or_init(|| cx.table.clone()),
    };
    let mut tx = Transaction::new(cx);
    clock::follow_clock_back(&mut tx)?;
    let done = match &request.input {
        Input::Line(line) => dispatch(&mut tx, commands, line)?,
        Input::Button(id) => {
            let line = pressed_line(&tx, id)?;
            tx.progress.pressed_line = Some(line.clone());
            dispatch(&mut tx, commands, &line)?
        }
        Input::Post { id, text, asked } => votes::posts::hear(&mut tx, id, text, *asked)?,
        Input::Vote { text, author } => votes::posts::count_asked(&mut tx, text, author)?,
        Input::Due => clock::run_due(&mut tx)?,
    };
    let (logged, amendment) = match done {
        Done::Answered(answer) => return deliver(&tx, *answer, Vec::new()),
        Done::Erased(answer, writes) => return deliver(&tx, *answer, writes),
        Done::Logged(logged) => (logged, None),
        Done::Reacting(reaction) => again::react(&mut tx, commands, reaction)?,
        Done::Amending(amendment) => {
            let done = dispatch(&mut tx, commands, &amendment.line)?;
            (corrections::finish_amendment(&mut tx, &amendment, done)?, Some(amendment))
        }
    };
    let finished = Finished::new(&tx, before, logged, amendment);
    clock::note_presence(&mut tx, &before.state, finished.has_rewound());
    if finished.may_play_on || tx.progress.budget.is_spent() {
        autoplay::run(&mut tx)?;
    }
    tx.dice.finish()?;
    commit::commit(tx, finished)
}

/// Runs one line, whoever typed, pressed or amended it.
fn dispatch(tx: &mut Transaction<'_>, commands: &[Command], line: &str) -> Result<Done> {
    if line.chars().nth(MAX_LINE).is_some() {
        refuse!("A command has at most {} characters.", grouped(MAX_LINE as u64));
    }
    let called = split_deed(line, tx.game(), &tx.viewer())
        .or_else(|| CommandName::split(line))
        .or_else(|| Some((VOTE_CAST, votes::ballot_in(tx, line)?)));
    let found = called.and_then(|(name, text)| Some((named(commands, name)?, text)));
    let (command, text) = found.ok_or_else(|| refusals::unknown_command(line))?;
    let Description { name, usage, .. } = command.description;
    tx.permit(&command.description)?;
    let text = if let Handler::Rolls(_) = command.handler { tx.dice.enter(text) } else { text };
    let has_entered = tx.dice.has_entered();
    let permit_entering = |cx: &Context<'_>| cx.require_gm("enter dice with “rolled”");
    // At a table with no GM, the command may yet make one of its caller.
    if has_entered && !tx.table.record.gms.is_empty() {
        permit_entering(tx)?;
    }
    if usage.is_empty() && !text.is_empty() && !command.takes_file() {
        refuse!("{name} takes nothing after it.");
    }
    if text.is_empty() && command.option().is_some_and(|option| option.is_required()) {
        return Err(refusals::needs_more(command).into());
    }
    let parted = (name == ROLL).then(|| breaks::between_rolls(text));
    let text = parted.as_deref().unwrap_or(text);
    let done = match command.handler {
        Handler::Reads(read) => read(&tx.cx, text)?.into(),
        Handler::Writes(write) | Handler::Rolls(write) => write(tx, text)?,
    };
    if has_entered {
        permit_entering(tx)?;
    }
    Ok(done)
}

/// The outcome of a command that makes no entry.
fn deliver(tx: &Transaction<'_>, answer: Answer, writes: Vec<Write>) -> Result<Outcome> {
    tx.dice.finish()?;
    let (Answer { reply, audience, odds, exported, simulation }, viewer) = (answer, tx.viewer());
    let mut outcome =
        Outcome { by_gm: tx.is_gm(), odds, exported, simulation, writes, ..Outcome::default() };
    if audience == Audience::Channel && !reply.holds_secrets_for(&viewer) {
        outcome.posts.extend(reply.message(&Viewer::Public, ""));
    } else {
        outcome.reply = reply.message(&viewer, "");
    }
    presentation::apply(tx, &mut outcome);
    Ok(outcome)
}

/// The line of a button, unless what it was made for has passed.
fn pressed_line(cx: &Context<'_>, id: &str) -> Result<String, Refusal> {
    let stale =
        |what: &str| Err(Refusal::new(format!("That button is stale: {what}.")).with_example(TURN));
    match ValidFor::read(id) {
        None => stale("Volley did not make it"),
        // A panel shows how things stand, whenever it is opened.
        Some((_, line)) if matches!(CommandName::split(line), Some((TURN, _))) => {
            Ok(line.to_owned())
        }
        Some((ValidFor::Turn(turn) | ValidFor::Party(turn), _))
            if ValidFor::Turn(turn) != cx.this_turn() =>
        {
            stale("it was for an earlier turn")
        }
        Some((ValidFor::Vote(opened), _)) if !cx.table.state.has_open(opened) => {
            stale("its vote or call has closed")
        }
        Some((ValidFor::Party(_), line)) => Ok(attack_of_presser(cx, line)),
        Some((_, line)) => Ok(line.to_owned()),
    }
}
