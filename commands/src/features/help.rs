//! `/help` and `/rules`.

use std::fmt;

use volley_rules::internal::System;
use volley_rules::{Library, Line, Names, Refusal, Topic, Viewer, fold};

use super::{examples, offers};
use crate::command::{Answer, Command};
use crate::completion::{ids, one_of};
use crate::context::Context;
use crate::description::{Access, Description};
use crate::error::Result;
use crate::hints;
use crate::names::{
    ADD, ATTACK, CONFIG, CommandName, ENEMIES, FIGHT_START, HELP, INITIATIVE, JOIN, RECAP, ROLL,
    RULES, STATUS, UNDO,
};
use crate::outcome::Completion;
use crate::reply::{Reply, ValidFor};
use crate::text::{excerpt, first_word, plain};

const ALL: &str = "all";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(RULES, rules, "Explain a system, weapon, ability or foe")
            .takes("topic", "[TOPIC]")
            .completes(complete_topic)
            .example("system, weapon, ability or foe, such as: turbolaser"),
        Command::reads(HELP, help, "What you can do here now, or how a command works")
            .takes("command", "[COMMAND or all]")
            .completes(complete_command)
            .example("command to explain, such as: attack"),
    ]
}

fn help(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let text = text.trim_start_matches('/');
    Ok(Answer::private(match text.to_lowercase().as_str() {
        "" => now(cx)?,
        ALL => all(cx),
        "dice" => explain(cx, ROLL.as_str()),
        _ => explain(cx, command_named(text)?),
    }))
}

/// The command, or the group of subcommands, that `text` names.
fn command_named(text: &str) -> Result<&'static str, Refusal> {
    let groups = CommandName::all().map(CommandName::group);
    let names =
        Names::of_words("command", groups.chain(CommandName::all().map(CommandName::as_str)));
    if names.best(text).is_none() {
        let refusal = Refusal::new(format!("There is no command “{}”.", excerpt(text)));
        return Err(refusal.with_example(HELP.with(ALL)).with_example(RULES.with(text)));
    }
    names.pick(text)
}

fn rules(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (library, system) = (cx.library()?, cx.game().rules().id());
    let (title, lines) = match topic(&library, system, if text.is_empty() { system } else { text })
    {
        Ok(topic) => {
            let (title, mut lines) = library.explain(&topic)?;
            lines.extend(topic.hint().as_ref().map(hints::sentence));
            (title, lines)
        }
        Err(unknown) => {
            // A word that is no topic may still be in the system's rules.
            let (title, mut lines) = library.explain(&topic(&library, system, system)?)?;
            let word = fold(text);
            let has_it = |line: &Line| {
                fold(&plain(&line.show(&Viewer::Public))).contains(word.trim_end_matches('s'))
            };
            lines.retain(|line| word.len() > 3 && has_it(line));
            if lines.is_empty() {
                return Err(unknown.into());
            }
            (title, lines)
        }
    };
    let mut reply = Reply::titled(title);
    reply.extend(lines);
    if text.is_empty() {
        let others = library.systems().iter().map(System::id).filter(|id| *id != system);
        let others = others.map(|id| Line::new().code(RULES.with(id)));
        reply.say(Line::new().strong("Other systems").text(": ").then(Line::join(others, " ")));
    }
    Ok(Answer::private(reply))
}

/// Prose in which each `/command` is set as something to type.
fn with_commands(prose: &str) -> Line {
    prose.split_inclusive(' ').fold(Line::new(), |line, word| {
        let command = word.trim_end_matches(|it: char| !it.is_alphabetic());
        match command.starts_with('/') {
            true => line.code(command).text(&word[command.len()..]),
            false => line.text(word),
        }
    })
}

/// The topic that `text` names, in this table's system unless another's fits better.
fn topic(library: &Library, system: &str, text: &str) -> Result<Topic, Refusal> {
    let (word, rest) = first_word(text);
    if let Some(named) = library
        .systems()
        .iter()
        .map(System::id)
        .find(|id| id.eq_ignore_ascii_case(word) && !rest.is_empty())
        && let Ok(topic) = library.topics(Some(named)).pick(rest)
    {
        return Ok(topic);
    }
    let (local, all) = (library.topics(Some(system)), library.topics(None));
    let fit = |names: &Names<Topic>| names.best(text).map(|(fit, _)| fit);
    if fit(&local) >= fit(&all) && fit(&local).is_some() {
        local.pick(text)
    } else {
        all.pick(text)
    }
}

/// One screen, for this member at this table now.
fn now(cx: &Context<'_>) -> Result<Reply> {
    let (has_fight, is_running) = (cx.game().has_fight(), cx.game().is_running());
    let mut reply = Reply::titled("Volley: dice and fights, at your own pace");
    if !has_fight && cx.may_start() {
        let attack = ATTACK.with(cx.library()?.first_attack(cx.table.system()));
        reply.say(tip(&attack, "starts a fight and makes your first attack."));
        let systems: Vec<&str> = cx.packs.built_in.systems().iter().map(System::id).collect();
        reply.say(tip(FIGHT_START, format!("sets one up by hand: {}.", systems.join(", "))));
        reply.buttons.extend(ValidFor::Always.button("Attack now", &attack, &attack));
    } else if !has_fight {
        reply.say(
            Line::from("No fight is on: a GM starts one. ")
                .then(tip(JOIN, "brings your unit for it.")),
        );
    } else {
        if cx.is_gm() && !cx.knows_of_foes() {
            reply.say(tip(ADD.with(examples::foe_template(cx)), "brings a first foe."));
        }
        if !is_running {
            reply.say(tip(INITIATIVE, "begins the fight once everyone is in."));
        }
        offers::tell_member(cx, &mut reply);
        reply
            .say(tip(ATTACK, "takes a weapon and a target, and offers what is legal as you type."));
        reply.say(tip(STATUS, format!("shows the fight, and {RECAP} what you missed.")));
    }
    if cx.is_gm() && has_fight {
        reply.say(tip(
            ADD,
            format!("brings foes, {ENEMIES} plays them, and {UNDO} takes a mistake back."),
        ));
        reply.say(tip(format!("{CONFIG} deadline=24h"), "keeps a slow game moving."));
    }
    reply.say(tip(format!("{ROLL} 1d20+5"), "rolls any dice."));
    reply.say(tip(RULES, format!("explains {}.", cx.game().rules().title())));
    reply.say(tip(format!("{HELP} all"), "lists every command."));
    Ok(reply)
}

fn tip(line: impl fmt::Display, what: impl AsRef<str>) -> Line {
    Line::new().code(line).text(" ").then(with_commands(what.as_ref()))
}

fn all(cx: &Context<'_>) -> Reply {
    let mut reply = Reply::titled("Every command");
    for (heading, commands) in Description::by_heading(cx.descriptions) {
        let mut groups: Vec<&str> = commands.map(|command| command.name.group()).collect();
        groups.dedup();
        let groups = groups.into_iter().map(|group| Line::new().code(format!("/{group}")));
        reply.say(Line::new().strong(heading).text(": ").then(Line::join(groups, " ")));
    }
    reply.say(tip(
        HELP.with(ATTACK.as_str()),
        "explains one. Any name can be shortened, in any letter case.",
    ));
    reply
}

/// A card for the command of this name, or for each in the group.
fn explain(cx: &Context<'_>, name: &str) -> Reply {
    let mut reply = Reply::default();
    for command in
        cx.descriptions.iter().filter(|it| it.name.as_str() == name || it.name.group() == name)
    {
        let who = match command.access {
            Access::Everyone => "",
            Access::Gm | Access::Starter => " (GMs)",
            Access::Manager => " (Manage Server)",
        };
        reply.heading(format!("{}{who}", command.name));
        reply.say(format!("{}. {}", command.summary, command.details).trim());
        if !command.usage.is_empty() {
            reply.say(Line::new().code(command.name.with(command.usage)));
            reply.say(Line::new().faint("For example: ").code(examples::of(cx, command)));
        }
    }
    reply
}

fn complete_topic(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let Ok(library) = cx.library() else { return Vec::new() };
    one_of(text, || {
        [ids(&library.topics(Some(cx.game().rules().id()))), ids(&library.topics(None))].concat()
    })
}

fn complete_command(_: &Context<'_>, text: &str) -> Vec<Completion> {
    let words = || [ALL].into_iter().chain(CommandName::all().map(CommandName::as_str));
    one_of(text, || words().map(str::to_owned).collect())
}
