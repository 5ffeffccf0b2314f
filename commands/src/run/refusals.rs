//! Turning a refusal into a private reply, with lines that would work.

use volley_rules::{Line, Names, Refusal, Tone};

use super::offers::{self, Offer};
use super::presentation;
use crate::command::Command;
use crate::context::Context;
use crate::features::examples;
use crate::grammar::spelling;
use crate::hints;
use crate::names::{CommandName, HELP, SHEET_LIST, STATUS, VOTE_TALLY};
use crate::outcome::Outcome;
use crate::reply::Reply;
use crate::text::first_word;

/// `cx` is as it was before the command.
pub(super) fn explain(cx: &Context<'_>, commands: &[Command], refusal: &Refusal) -> Outcome {
    let line = super::line_of(&cx.request.input).unwrap_or_default();
    let called = CommandName::split(line);
    let mut reply = Reply::default();
    reply.raise_tone(Tone::Refusal);
    reply.say(refusal.reason().clone());
    reply.extend(refusal.details().iter().cloned());

    let offers = offers::after(cx, commands, line, refusal);
    // A button runs the command that was refused, mended. Any other is only named.
    let is_same = |offer: &&Offer| match called {
        Some((name, _)) => name == offer.command,
        None => offer.mends.is_some(),
    };
    reply.buttons.extend(offers.iter().filter(is_same).filter_map(|offer| {
        let label = offer.mends.as_ref().unwrap_or(&offer.typed);
        cx.this_turn().button(label, &offer.line, &offer.typed)
    }));
    let lines = offers.iter().map(|offer| Line::new().code(&offer.typed));
    let suggestion = Line::from("Try ").then(Line::join(lines, " or "));
    // An example of an action would be another action, with a target that no one chose.
    let usual = called
        .filter(|(name, text)| text.is_empty() || !(cx.game().has_fight() && name.is_action()));
    if offers.is_empty() {
        let form = hints::form(refusal).filter(|it| offers::accepted(cx, commands, it).is_some());
        match form
            .or_else(|| usual.and_then(|(name, text)| examples::after_refusal(cx, name, text)))
        {
            Some(example) => reply.say(Line::new().faint("For example: ").code(example)),
            None if line.is_empty() => {}
            None => reply.say(pointer(called.map(|(name, _)| name))),
        }
    } else if offers.len() == reply.buttons.len() && offers.iter().all(|it| it.mends.is_some()) {
        // The reason has named them already.
        reply.spell_buttons(suggestion);
    } else {
        reply.say(suggestion);
    }
    let reply = reply.message(&cx.viewer(), "");
    let mut outcome = Outcome { refused: true, by_gm: cx.is_gm(), reply, ..Outcome::default() };
    presentation::apply(cx, &mut outcome);
    outcome
}

/// Where to turn when no line can be offered.
fn pointer(refused: Option<CommandName>) -> Line {
    match refused.filter(|name| !name.is_action() && *name != HELP) {
        Some(name) => Line::new().code(HELP.with(name.as_str())).faint(" explains it."),
        None => Line::new().code(HELP).faint(" shows what you can do here now."),
    }
}

/// The refusal for a command that was given none of the text that it needs.
pub(super) fn needs_more(command: &Command) -> Refusal {
    Refusal::new(format!("{} needs more: {}.", command.description.name, command.wants()))
}

/// The refusal for a line that calls no command.
pub(super) fn unknown_command(line: &str) -> Refusal {
    let (first, rest) = first_word(line.trim().trim_start_matches('/'));
    let names = CommandName::all().map(CommandName::as_str);
    let group = format!("{} ", first.to_lowercase());
    let members: Vec<&'static str> =
        names.clone().filter_map(|name| name.strip_prefix(&group)).collect();
    let doubt = |names: Names<&'static str>, typed: &str| match names.pick(typed) {
        Ok(meant) => {
            let refusal = Refusal::new(format!("Type a command's name in full: {meant}."));
            spelling::swap(line, typed, meant).into_iter().fold(refusal, Refusal::with_example)
        }
        Err(refusal) => refusal,
    };
    match (members.is_empty(), first_word(rest).0) {
        (true, _) => doubt(Names::of_words("command", names.map(|name| first_word(name).0)), first),
        (false, second) if !second.starts_with(char::is_alphabetic) => {
            let refusal = Refusal::new(format!("/{group}needs one of: {}.", members.join(", ")));
            // What the bare word most likely asked for.
            let bare = [(SHEET_LIST, STATUS.with("me")), (VOTE_TALLY, VOTE_TALLY.with(""))];
            let meant = bare.into_iter().filter(|(name, _)| name.group() == group.trim_end());
            let lines = meant.map(|(_, line)| line).chain([HELP.with(group.trim_end())]);
            lines.fold(refusal, Refusal::with_example)
        }
        (false, second) => doubt(Names::of_words("subcommand", members), second),
    }
}
