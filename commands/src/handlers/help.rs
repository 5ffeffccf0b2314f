//! `/help` and `/rules`.

use volley_rules::{Library, Line, Names, Refusal, Side, Topic, Viewer, fold};

use super::{history, setup};
use crate::catalogue::{self, Access, Command};
use crate::grammar::spelling;
use crate::run::draft::{Scope, plain};
use crate::run::{Context, Delivery};

pub(crate) fn help(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let text = text.trim_start_matches('/');
    match text.to_lowercase().as_str() {
        "" => now(cx)?,
        "all" => all(cx),
        "dice" => return help(cx, "roll"),
        _ => {
            let names = catalogue::commands().iter().map(|command| command.name);
            let heads = names.clone().map(|name| catalogue::first_word(name).0);
            let all = Names::of_words("command", heads.chain(names));
            if all.best(text).is_none() {
                let reason = format!("There is no command “{}”.", crate::excerpt(text));
                return Err(Refusal::new(reason)
                    .with_example("/help all")
                    .with_example(format!("/rules {text}")));
            }
            let name = all.pick(text)?;
            let is_it = |command: &&Command| {
                command.name == name || catalogue::first_word(command.name).0 == name
            };
            catalogue::commands().iter().filter(is_it).for_each(|command| explain(cx, command));
        }
    }
    Ok(())
}

pub(crate) fn rules(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    cx.delivery = Delivery::Whispered;
    let (library, system) = (cx.library()?, cx.game().system());
    let (title, lines) = match topic(&library, system, if text.is_empty() { system } else { text })
    {
        Ok(topic) => library.explain(&topic)?,
        Err(unknown) => {
            // A word that is no topic may still be in the system's rules.
            let (title, mut lines) = library.explain(&topic(&library, system, system)?)?;
            let word = fold(text);
            let has_it = |line: &Line| {
                fold(&plain(&line.show(&Viewer::Public))).contains(word.trim_end_matches('s'))
            };
            lines.retain(|line| word.len() > 3 && has_it(line));
            if lines.is_empty() {
                return Err(unknown);
            }
            (title, lines)
        }
    };
    cx.draft.heading(title);
    cx.draft.extend(lines);
    if text.is_empty() {
        let systems = Library::system_names();
        let others = systems
            .iter()
            .filter(|(id, ..)| **id != system)
            .map(|(id, ..)| Line::new().code(format!("/rules {id}")));
        cx.draft.say(Line::new().strong("Other systems").text(": ").then(Line::join(others, " ")));
    }
    Ok(())
}

/// An attack that starts a fight in a system.
pub(crate) fn first_attack(library: &Library, system: &str) -> String {
    format!("/attack {}", library.first_attack(system))
}

/// A command's example, which is written for Titan Quest, with the names of this table in it.
pub(crate) fn example(cx: &Context<'_>, written: &str) -> String {
    let (library, system) = (&cx.referee.library, cx.game().system());
    let attack = library.first_attack(system);
    let template = attack.rsplit(' ').next().unwrap_or_default();
    let units = cx.game().units();
    let present = units
        .iter()
        .rfind(|unit| unit.is_seen_by(&Viewer::Public))
        .map(|unit| spelling::name(unit));
    let foe =
        present.filter(|_| !written.starts_with("/add")).unwrap_or_else(|| template.to_owned());
    match written.strip_suffix("turbolaser stompa") {
        Some(command) => format!("{command}{attack}"),
        None => written
            .replace("warhound", library.default_template(system).unwrap_or_default())
            .replace("stompa", &foe),
    }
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
    let (word, rest) = catalogue::first_word(text);
    let systems = Library::system_names();
    if let Some((named, ..)) =
        systems.iter().find(|(id, ..)| id.eq_ignore_ascii_case(word) && !rest.is_empty())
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
fn now(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let tip = |line: &str, what: &str| Line::new().code(line).text(" ").then(with_commands(what));
    let (has_fight, is_running) = (cx.game().has_fight(), cx.game().is_running());
    cx.draft.heading("Volley: dice and fights, at your own pace");
    if !has_fight && setup::may_start(cx) {
        let attack = first_attack(&cx.library()?, cx.table.system());
        cx.draft.say(tip(&attack, "starts a fight and makes your first attack."));
        let systems: Vec<String> =
            Library::system_names().iter().map(|(.., id)| id.to_owned()).collect();
        cx.draft.say(tip("/fight start", &format!("sets one up by hand: {}.", systems.join(", "))));
        cx.draft.buttons.extend(Scope::Always.button("Attack now", &attack, &attack));
    } else if !has_fight {
        cx.draft.say(
            Line::from("No fight is on: a GM starts one. ")
                .then(tip("/join", "brings your unit for it.")),
        );
    } else {
        if cx.is_gm() && cx.game().units().iter().all(|unit| unit.side() == Side::Players) {
            cx.draft.say(tip(&example(cx, "/add stompa"), "brings a first foe."));
        }
        if !is_running {
            cx.draft.say(tip("/initiative", "begins the fight once everyone is in."));
        }
        history::what_you_can_do(cx);
        cx.draft.say(tip(
            "/attack",
            "takes a weapon and a target, and offers what is legal as you type.",
        ));
        cx.draft.say(tip("/status", "shows the fight, and /recap what you missed."));
    }
    if cx.is_gm() && has_fight {
        cx.draft
            .say(tip("/add", "brings foes, /enemies plays them, and /undo takes a mistake back."));
        cx.draft.say(tip("/config deadline=24h", "keeps a slow game moving."));
    }
    cx.draft.say(tip("/roll 1d20+5", "rolls any dice."));
    cx.draft.say(tip("/rules", &format!("explains {}.", cx.game().title())));
    cx.draft.say(tip("/help all", "lists every command."));
    Ok(())
}

fn all(cx: &mut Context<'_>) {
    cx.draft.heading("Every command");
    for (label, for_everyone) in [("For everyone", true), ("For GMs", false)] {
        let commands = catalogue::commands()
            .iter()
            .filter(|it| (it.access == Access::Everyone) == for_everyone);
        let mut heads: Vec<&str> =
            commands.map(|command| catalogue::first_word(command.name).0).collect();
        heads.dedup();
        let heads = heads.into_iter().map(|head| Line::new().code(format!("/{head}")));
        cx.draft.say(Line::new().strong(label).text(": ").then(Line::join(heads, " ")));
    }
    cx.draft.say(
        Line::new()
            .code("/help attack")
            .text(" explains one. Any name can be shortened, in any letter case."),
    );
}

fn explain(cx: &mut Context<'_>, command: &Command) {
    let who = match command.access {
        Access::Everyone => "",
        Access::Gm | Access::Starter => " (GMs)",
        Access::Manager => " (Manage Server)",
    };
    cx.draft.heading(format!("/{}{who}", command.name));
    cx.draft.say(format!("{}. {}", command.summary, command.details).trim());
    if !command.usage.is_empty() {
        cx.draft.say(Line::new().code(format!("/{} {}", command.name, command.usage)));
        cx.draft.say(Line::new().faint("For example: ").code(example(cx, command.example)));
    }
}
