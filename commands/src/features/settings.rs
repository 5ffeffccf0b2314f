//! `/config`: a table's settings, which undo and amend leave as they are.

use volley_rules::{Line, Names, Refusal};

use super::{campaigns, gms};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{finish_with, ids, owned};
use crate::context::{Context, Transaction};
use crate::error::Result;
use crate::grammar::settings::Keys;
use crate::grammar::{Words, duration};
use crate::names::CONFIG;
use crate::outcome::Completion;
use crate::reply::Reply;
use crate::request::PostAccess;
use crate::table::{Membership, Table, Trust};

const SYSTEM: &str = "system";
const CAMPAIGN: &str = "campaign";

/// One of the table's own settings. The systems' house rules are not among them.
struct Key {
    name: &'static str,
    /// The values to offer.
    values: &'static [&'static str],
    about: &'static str,
    show: fn(&Table) -> String,
    change: fn(&mut Transaction<'_>, &Typed<'_>) -> Result<()>,
}

/// A value that was typed for a key.
struct Typed<'a> {
    key: &'a Key,
    text: &'a str,
}

const KEYS: [Key; 9] = [
    Key {
        name: SYSTEM,
        values: &[],
        about: "for the next fight",
        show: |table| table.system().to_owned(),
        change: change_system,
    },
    Key {
        name: "enemies",
        values: &["manual", "auto"],
        about: "auto plays the GM's enemies",
        show: |table| either(table.enemies_play_themselves(), "auto", "manual"),
        change: |tx, typed| {
            tx.table.record.config.auto_enemies = Some(typed.is("auto")?);
            Ok(())
        },
    },
    Key {
        name: "turns",
        values: &["strict", "block"],
        about: "block lets neighbours on one side act in any order",
        show: |table| either(table.record.config.rules.block_turns(), "block", "strict"),
        change: |tx, typed| {
            tx.table.record.config.rules.set_block_turns(typed.is("block")?);
            Ok(())
        },
    },
    Key {
        name: "deadline",
        values: &["off", "12h", "24h", "48h"],
        about: "the time for a player's turn",
        show: |table| table.record.config.deadline.map_or("off".to_owned(), duration::spell),
        change: change_deadline,
    },
    Key {
        name: "call",
        values: &["first", "best of 3", "median of 3"],
        about: "whose dice a voted action takes",
        show: |table| table.record.config.call.to_string(),
        change: |tx, typed| {
            tx.table.record.config.call = typed.text.parse()?;
            Ok(())
        },
    },
    Key {
        name: "inline",
        values: &["off", "on"],
        about: "on rolls [[dice]] in ordinary posts",
        show: |table| either(table.record.config.inline, "on", "off"),
        change: change_inline,
    },
    Key {
        name: "style",
        values: &["cards", "plain"],
        about: "plain suits readers who turn link previews off",
        show: |table| either(table.record.config.is_plain, "plain", "cards"),
        change: |tx, typed| {
            tx.table.record.config.is_plain = typed.is("plain")?;
            Ok(())
        },
    },
    Key {
        name: "trust",
        values: &["on", "off", "full"],
        about: "off leaves modifiers and stats to a GM; full lets players keep their own books",
        show: |table| table.trust().word().to_owned(),
        change: |tx, typed| {
            tx.table.record.config.trust = Some(Trust::of_word(typed.value()?));
            Ok(())
        },
    },
    Key {
        name: CAMPAIGN,
        values: &["off"],
        about: "its tables share their cast, notes and clocks",
        show: |table| match &table.record.config.campaign {
            Membership::In(name) => name.clone(),
            _ => "off".to_owned(),
        },
        change: |tx, typed| {
            let is_off = typed.word().eq_ignore_ascii_case("off");
            campaigns::choose(tx, (!is_off).then_some(typed.text))?;
            let system = campaigns::system_to_follow(tx);
            system.map_or(Ok(()), |text| change_system(tx, &Typed { text: &text, ..*typed }))
        },
    },
];

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::rolls(CONFIG, config, "Show or change this table's settings")
            .takes("settings", "[key=value …]")
            .completes(complete)
            .example("settings to change, such as: deadline=24h enemies=auto")
            .details("Anyone may look, and a GM may change them."),
    ]
}

fn config(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    if text.is_empty() {
        return Ok(Answer::public(listing(tx)).into());
    }
    tx.require_gm("change the settings")?;
    tx.reply.heading("Settings changed");
    let (library, system) = (tx.library()?, tx.game().rules().clone());
    let keys: Vec<&str> =
        KEYS.iter().map(|key| key.name).chain(library.house_rule_names()).collect();
    let mut names = Names::new("setting");
    keys.iter().for_each(|key| names.add(*key, key, key));
    let mut words = Words::new(text);
    while let Some(word) = words.first() {
        let name = names.pick_preferring(word.text, |name| *name != CAMPAIGN)?;
        let (_, text) = Keys::new(&system, &keys).take(&mut words)?;
        let shown = match KEYS.iter().find(|key| key.name == name) {
            Some(key) => {
                (key.change)(tx, &Typed { key, text: &text })?;
                (key.show)(&tx.table)
            }
            None => library.set_house_rule(&mut tx.table.record.config.rules, name, &text)?,
        };
        tx.reply.say(Line::new().code(format!("{name}={shown}")));
    }
    tx.table.record.configured = tx.table.next_entry();
    settle(tx)?;
    Ok(Done::openly(Event::Configured))
}

/// Applies the settings again to a game that was put back as it was before entry `first`.
pub(super) fn apply_again(tx: &mut Transaction<'_>, first: u64) -> Result<(), Refusal> {
    if tx.table.record.system_choice.as_ref().is_some_and(|choice| choice.entry >= first) {
        switch_system_if_idle(tx)?;
    }
    if tx.table.record.configured >= first {
        settle(tx)?;
    }
    Ok(())
}

fn listing(cx: &Context<'_>) -> Reply {
    let own = KEYS.iter().map(|key| (key.name, (key.show)(&cx.table), key.about));
    let line = |(name, value, about)| {
        Line::new().code(format!("{name}={value}")).faint(format!(" {about}"))
    };
    let mut reply = Reply::titled("Settings");
    reply.extend(own.chain(cx.game().house_rules(cx.settings())).map(line));
    reply.say(gms::listing(cx));
    reply
}

/// Brings who is up into line with the settings.
fn settle(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    let cards = tx.adjust(|play| play.settle())?;
    tx.reply.tell(cards);
    Ok(())
}

fn change_system(tx: &mut Transaction<'_>, typed: &Typed<'_>) -> Result<()> {
    let library = tx.library()?;
    let (system, entry) = (library.system(typed.text)?.id(), tx.table.next_entry());
    tx.table.choose_system(system, entry);
    switch_system_if_idle(tx)?;
    if tx.game().rules().id() != system {
        tx.reply.say(format!("The fight that is open stays in {}.", tx.game().rules().title()));
    }
    Ok(())
}

/// Moves the game to the system that was chosen, unless a fight is open.
fn switch_system_if_idle(tx: &mut Transaction<'_>) -> Result<(), Refusal> {
    if !tx.game().has_fight() {
        let system = tx.fight_system()?;
        tx.adjust(|play| play.switch_system(&system))?;
        tx.table.follow_system_choice();
    }
    Ok(())
}

fn change_deadline(tx: &mut Transaction<'_>, typed: &Typed<'_>) -> Result<()> {
    let is_on = !typed.word().eq_ignore_ascii_case("off");
    tx.table.record.config.deadline = is_on.then(|| duration::timer(typed.text)).transpose()?;
    tx.table.record.clock.restart();
    Ok(())
}

fn change_inline(tx: &mut Transaction<'_>, typed: &Typed<'_>) -> Result<()> {
    let is_on = typed.is("on")?;
    if is_on && let PostAccess::Unseen { advice } = tx.request.posts {
        let reason = format!("This bot cannot read ordinary posts. {advice}");
        return Err(Refusal::new(reason.trim_end()).into());
    }
    tx.table.record.config.inline = is_on;
    Ok(())
}

impl Typed<'_> {
    /// The text, with each way to say on or off made into those.
    fn word(&self) -> &str {
        match self.text.to_lowercase().as_str() {
            "yes" | "true" => "on",
            "no" | "false" | "none" => "off",
            _ => self.text,
        }
    }

    /// Whether it names this one of its key's values. One that names none is refused.
    fn is(&self, value: &str) -> Result<bool, Refusal> {
        Ok(self.value()? == value)
    }

    fn value(&self) -> Result<&'static str, Refusal> {
        Names::of_words("value", self.key.values.iter().copied()).pick(self.word())
    }
}

fn either(condition: bool, yes: &str, no: &str) -> String {
    (if condition { yes } else { no }).to_owned()
}

fn complete(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    let systems = cx.library().map(|library| ids(&library.systems_by_name())).unwrap_or_default();
    let mut pairs: Vec<(&str, String)> = systems.into_iter().map(|id| (SYSTEM, id)).collect();
    pairs.extend(
        KEYS.iter().flat_map(|key| owned(key.values).into_iter().map(|value| (key.name, value))),
    );
    finish_with(text, |head| {
        match head.rsplit(' ').next().and_then(|last| last.strip_suffix('=')) {
            _ if !cx.is_gm() => Vec::new(),
            Some(typed) => pairs
                .iter()
                .filter(|(key, _)| *key == typed)
                .map(|(_, value)| value.clone())
                .collect(),
            None => {
                let unset = pairs.iter().filter(|(key, _)| !head.contains(&format!("{key}=")));
                unset.map(|(key, value)| format!("{key}={value}")).collect()
            }
        }
    })
}
