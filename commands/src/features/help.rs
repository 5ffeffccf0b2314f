//! `/help` and `/rules`.

use std::fmt;

use volley_rules::internal::{Hint, System};
use volley_rules::{Library, Line, Names, Refusal, Topic, Viewer, fold};

use super::screen::{self, Pages};
use super::{examples, offers};
use crate::command::{Answer, Command};
use crate::completion::{ids, one_of};
use crate::context::Context;
use crate::description::{Access, Description};
use crate::error::Result;
use crate::names::{
    ADD, ATTACK, CLOCK, CONFIG, CommandName, ENEMIES, FIGHT_START, GIVE, HELP, INITIATIVE, JOIN,
    LOG, NOTE, ODDS, ORDERS, RECAP, ROLL, RULES, SAY, SET, STATUS, TAKE, UNDO,
};
use crate::outcome::Completion;
use crate::reply::Reply;
use crate::table::{Trust, sight};
use crate::text::{excerpt, first_word, plain};

const ALL: &str = "all";

/// The commands whose examples change nothing in a game, and so can be tried with a button.
const HARMLESS: [CommandName; 5] = [ROLL, ODDS, RULES, HELP, LOG];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::reads(RULES, rules, "Explain a system, weapon, ability or foe")
            .takes("topic", "[TOPIC] [page N]")
            .completes(complete_topic)
            .example("system, weapon, ability or foe, such as: turbolaser"),
        Command::reads(HELP, help, "What you can do here now, or how a command works")
            .takes("command", "[COMMAND or all] [page N]")
            .completes(complete_command)
            .checked_by(check_help)
            .example("command to explain, such as: attack"),
    ]
}

fn help(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (text, page) = screen::split_page(text.trim_start_matches('/'));
    Ok(Answer::private(match text.to_lowercase().as_str() {
        "" => now(cx)?,
        ALL => all(cx, page),
        "dice" => explain(cx, ROLL.as_str(), page),
        _ => explain(cx, command_named(text)?, page),
    }))
}

/// Spares a rehearsal the search for examples, which are rehearsed themselves.
fn check_help(_: &Context<'_>, text: &str) -> Result<()> {
    let (text, _) = screen::split_page(text.trim_start_matches('/'));
    if !["", ALL, "dice"].contains(&text.to_lowercase().as_str()) {
        command_named(text)?;
    }
    Ok(())
}

/// The command, or the group of subcommands, that `text` names.
fn command_named(text: &str) -> Result<&'static str, Refusal> {
    let groups = CommandName::all().map(CommandName::group);
    let names =
        Names::of_words("command", groups.chain(CommandName::all().map(CommandName::as_str)));
    if names.best(text).is_none() {
        let slip = names.unknown(text);
        if slip.candidates().is_some_and(|(_, near)| !near.is_empty()) {
            return Err(slip);
        }
        let refusal = Refusal::new(format!("There is no command “{}”.", excerpt(text)));
        return Err(refusal.with_example(HELP.with(ALL)).with_example(RULES.with(text)));
    }
    names.pick(text)
}

fn rules(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (library, system) = (cx.library()?, cx.game().rules().id());
    let ((text, page), mut buttons) = (screen::split_page(text), Vec::new());
    let asked = if text.is_empty() { system } else { text };
    let (title, lines) = match topic(&library, system, asked) {
        Ok(topic) => {
            if let Some(Hint::StartScenario(id)) = topic.hint().filter(|_| cx.may_start()) {
                buttons.extend(screen::button("Start this fight", &FIGHT_START.with(id)));
            }
            library.explain(&topic)?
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
    if text.is_empty() {
        let others = library.every_system().into_iter().filter(|other| other.id() != system);
        buttons.extend(others.filter_map(|it| screen::button(it.title(), &RULES.with(it.id()))));
    }
    // Paragraphs of prose are easier to read apart.
    let is_prose = |line: &Line| screen::height(std::slice::from_ref(line), &Viewer::Public) > 2;
    let mut pages = Pages { buttons, ..Pages::new(title, RULES.with(text), [], &Viewer::Public) };
    let mut follows_prose = false;
    for line in lines.into_iter().filter(|line| !line.is_empty()) {
        let gap = std::mem::replace(&mut follows_prose, is_prose(&line)).then(Line::new);
        pages.groups.push(gap.into_iter().chain([line]).collect());
    }
    Ok(Answer::private(pages.show(page)))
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
    let (mut reply, mut tips) = (Reply::titled("Volley: dice and fights"), Vec::new());
    if !has_fight && cx.may_start() {
        let attack = cx.library()?.first_attack(cx.table.system());
        reply
            .say(tip(ATTACK, format!("starts a fight from a weapon and a foe, such as {attack}.")));
        let systems = cx.library().map(|library| library.every_system()).unwrap_or_default();
        let systems: Vec<&str> = systems.iter().map(System::id).collect();
        reply.say(tip(FIGHT_START, format!("sets one up by hand: {}.", systems.join(", "))));
        reply.buttons.extend(screen::button("Attack now", &ATTACK.with(attack)));
    } else if !has_fight {
        reply.say(
            Line::from("No fight is on: a GM starts one. ")
                .then(tip(JOIN, "brings your unit for it.")),
        );
    } else {
        if cx.is_gm() && !cx.knows_of_foes() {
            reply.say(tip(ADD, "brings a first foe."));
        }
        if !is_running {
            reply.say(tip(INITIATIVE, "begins the fight once everyone is in."));
        }
        offers::tell_member(cx, &mut reply);
        if cx.is_gm() {
            let what =
                format!("brings foes, {ENEMIES} plays them, and {UNDO} takes a mistake back.");
            tips.push(tip(ADD, what));
        }
        tips.push(tip(ATTACK, "offers what is legal as you type."));
        tips.push(tip(STATUS, format!("shows the fight, and {RECAP} what you missed.")));
    }
    tips.push(tip(ROLL, "rolls any dice, such as 1d20+5."));
    if cx.is_gm() && has_fight {
        tips.push(tip(CONFIG, "sets a deadline for each turn, or links threads as a campaign."));
    }
    tips.extend(campaign_tips(cx));
    reply.buttons.extend(screen::button("Rules", &RULES.with("")));
    reply.buttons.extend(screen::button("All commands", &HELP.with(ALL)));
    // A tip that does not fit is among all the commands.
    let viewer = cx.viewer();
    let room = screen::ROWS.saturating_sub(screen::reply_height(&reply, &viewer));
    let fitting = (0..=tips.len()).rfind(|count| screen::height(&tips[..*count], &viewer) <= room);
    reply.extend(tips.into_iter().take(fitting.unwrap_or(0)));
    Ok(reply)
}

/// What this member can do between blows.
fn campaign_tips(cx: &Context<'_>) -> Vec<Line> {
    let has_units = !sight::units(cx.game(), &cx.viewer()).is_empty();
    let mut tips = Vec::new();
    if cx.is_gm() && has_units {
        tips.push(tip(
            GIVE,
            format!("hands out loot, {SAY} narrates, and {NOTE} and {CLOCK} keep track."),
        ));
    } else if !cx.own_units().is_empty() {
        tips.push(tip(SAY, format!("speaks in character, and {GIVE} hands something over.")));
        if cx.table.trust() == Trust::Full {
            tips.push(tip(SET, format!("and {TAKE} keep your own books.")));
        }
    }
    tips.extend(
        cx.campaign.as_ref().map(|_| tip(STATUS.with("cast"), "lists the campaign's units.")),
    );
    tips
}

fn tip(line: impl fmt::Display, what: impl AsRef<str>) -> Line {
    Line::new().code(line).text(" ").then(with_commands(what.as_ref()))
}

fn all(cx: &Context<'_>, page: usize) -> Reply {
    let mut pages = Pages::new("Every command", HELP.with(ALL), [], &Viewer::Public);
    for (heading, commands) in Description::by_heading(cx.descriptions) {
        let mut groups: Vec<&str> = commands.map(|command| command.name.group()).collect();
        groups.dedup();
        let groups = groups.into_iter().map(|group| Line::new().code(format!("/{group}")));
        pages.groups.push(vec![Line::new().strong(heading), Line::join(groups, " "), Line::new()]);
    }
    let more = "with a command's name explains it. Any name can be shortened, in any letter case.";
    pages.groups.push(vec![tip(HELP, more)]);
    let about =
        |(label, name): (&str, CommandName)| screen::button(label, &HELP.with(name.group()));
    let likely = [("Dice", ROLL), ("Attacks", ATTACK), ("Orders", ORDERS)];
    pages.buttons.extend(likely.into_iter().filter_map(about));
    pages.show(page)
}

/// The command of this name, or each in the group.
fn explain(cx: &Context<'_>, name: &str, page: usize) -> Reply {
    let is_meant = |it: &&Description| it.name.as_str() == name || it.name.group() == name;
    let commands: Vec<&Description> = cx.descriptions.iter().filter(is_meant).collect();
    let mut pages = Pages::new(format!("/{name}"), HELP.with(name), [], &Viewer::Public);
    for command in &commands {
        let who = match command.access {
            Access::Everyone => "",
            Access::Gm | Access::Starter => " (GMs)",
            Access::Trusted => " (GMs, or trust=full)",
            Access::Partly => " (mostly GMs)",
            Access::Manager => " (Manage Server)",
        };
        let (heading, mut lines) = (format!("{}{who}", command.name), Vec::new());
        match commands.len() {
            1 => pages.title = heading,
            _ => lines.extend([Line::new(), Line::new().strong(heading)]),
        }
        lines.push(with_commands(format!("{}. {}", command.summary, command.details).trim()));
        if let Some(example) = examples::of(cx, command) {
            lines.push(Line::from("For example: ").code(&example));
            let is_harmless = HARMLESS.contains(&command.name);
            pages.buttons.extend(screen::button("Try it", &example).filter(|_| is_harmless));
        }
        if !command.usage.is_empty() {
            lines.push(Line::new().faint(format!("In full: {}", command.name.with(command.usage))));
        }
        pages.groups.push(lines);
    }
    pages.buttons.extend(screen::button("All commands", &HELP.with(ALL)));
    pages.show(page)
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
