//! `/config`.

use volley_rules::{Library, Line, Names, Refusal, Settings};

use super::gms;
use crate::grammar::settings::Keys;
use crate::grammar::{Words, duration};
use crate::refuse;
use crate::run::{Context, Delivery};
use crate::table::Table;

/// A setting: its key, the values to offer, what it does, and how to read it off a table.
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) values: &'static [&'static str],
    about: &'static str,
    show: fn(&Table) -> String,
}

pub(crate) const KEYS: [Key; 7] = [
    Key {
        name: "system",
        values: &[],
        about: "for the next fight",
        show: |table| table.system().to_owned(),
    },
    Key {
        name: "enemies",
        values: &["manual", "auto"],
        about: "auto plays the GM's enemies",
        show: |table| either(table.enemies_play_themselves(), "auto", "manual"),
    },
    Key {
        name: "turns",
        values: &["strict", "block"],
        about: "block lets neighbours on one side act in any order",
        show: |table| either(table.record.config.rules.block_turns(), "block", "strict"),
    },
    Key {
        name: "deadline",
        values: &["off", "12h", "24h", "48h"],
        about: "the time for a player's turn",
        show: |table| table.record.config.deadline.map_or("off".to_owned(), duration::spell),
    },
    Key {
        name: "call",
        values: &["first", "best of 3", "median of 3"],
        about: "whose dice a voted action takes",
        show: |table| table.record.config.call.to_string(),
    },
    Key {
        name: "inline",
        values: &["off", "on"],
        about: "on rolls [[dice]] in ordinary posts",
        show: |table| either(table.record.config.inline, "on", "off"),
    },
    Key {
        name: "trust",
        values: &["on", "off"],
        about: "off leaves modifiers, stats, late joins and rests to a GM",
        show: |table| either(table.record.config.wary, "off", "on"),
    },
];

pub(crate) fn config(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    if text.is_empty() {
        cx.delivery = Delivery::Shown;
        cx.draft.heading("Settings");
        let settings = KEYS.iter().map(|key| (key.name, (key.show)(&cx.table), key.about));
        let all = settings.chain(cx.table.record.config.rules.house_rules(cx.game()));
        let line = |(name, value, about)| {
            Line::new().code(format!("{name}={value}")).faint(format!(" {about}"))
        };
        let lines: Vec<Line> = all.map(line).collect();
        cx.draft.extend(lines);
        cx.draft.say(gms::listing(cx));
        return Ok(());
    }
    cx.require_gm("change the settings")?;
    cx.draft.heading("Settings changed");
    let names: Vec<&'static str> =
        KEYS.iter().map(|key| key.name).chain(Settings::house_rule_names()).collect();
    let mut words = Words::new(text);
    while let Some(word) = words.first().filter(|_| !words.is_empty()) {
        let name = Names::of_words("setting", names.iter().copied()).pick(word.text)?;
        let (_, value) = Keys::new("", &names).take(&mut words)?;
        let shown = change(cx, name, &value)?;
        cx.draft.say(Line::new().code(format!("{name}={shown}")));
    }
    // A new deadline or block of turns applies at once, and so does automatic play.
    let kind = cx.notes.kind;
    cx.play(|play| play.settle())?;
    cx.notes.kind = kind;
    Ok(())
}

/// Changes one setting, and gives its value as it is shown.
fn change(cx: &mut Context<'_>, name: &str, typed: &str) -> Result<String, Refusal> {
    let Some(key) = KEYS.iter().find(|key| key.name == name) else {
        return cx.table.record.config.rules.set_house_rule(name, typed);
    };
    let word = match typed.to_lowercase().as_str() {
        "yes" | "true" => "on",
        "no" | "false" | "none" => "off",
        _ => typed,
    };
    let is = |value: &str| {
        Ok::<bool, Refusal>(
            Names::of_words("value", key.values.iter().copied()).pick(word)? == value,
        )
    };
    let config = &mut cx.table.record.config;
    match name {
        "enemies" => config.auto_enemies = Some(is("auto")?),
        "turns" => config.rules.set_block_turns(is("block")?),
        "trust" => config.wary = is("off")?,
        "call" => config.call = typed.parse()?,
        "deadline" => {
            config.deadline =
                (!word.eq_ignore_ascii_case("off")).then(|| duration::timer(typed)).transpose()?;
            cx.table.record.clock.restart();
        }
        "inline" => {
            config.inline = is("on")?;
            if config.inline && !cx.request.sees_posts {
                refuse!(
                    "This bot cannot read ordinary posts. Its host must turn on the message content intent in Discord's \
                     developer portal, and set VOLLEY_MESSAGE_CONTENT=on. Until then, use “Roll this post” in a post's Apps menu."
                );
            }
        }
        _ => {
            let system = Library::system_names().pick(typed)?;
            let waits = cx.game().has_fight() && cx.game().system() != system;
            cx.table.record.config.next_system = waits.then(|| system.to_owned());
            if waits {
                cx.draft.say(format!("The fight that is open stays in {}.", cx.game().title()));
            } else {
                cx.play_quietly(|play| play.change_system(system))?;
            }
        }
    }
    Ok((key.show)(&cx.table))
}

fn either(condition: bool, yes: &str, no: &str) -> String {
    (if condition { yes } else { no }).to_owned()
}
