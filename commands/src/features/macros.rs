//! Saved rolls: a member's own across the server, and a table's.

use std::collections::BTreeMap;

use volley_dice::Roll;
use volley_rules::{Line, Names, Refusal};

use super::roll_text;
use super::screen::{self, Pages};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{finish_with, one_of, owned};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::rolled;
use crate::names::{ATTACK, MACRO_DELETE, MACRO_LIST, MACRO_SET, ROLL};
use crate::outcome::Completion;
use crate::text::{excerpt, first_word};
use crate::view::Write;
use crate::{keys, stored};

const MAX_MACROS: usize = 100;
/// The stored bytes of all of them, which are written together.
const MAX_BYTES: usize = 128 << 10;
const MAX_NAME: usize = 32;

/// Words that mean something else where a roll could stand. So does the name of the attack command.
const RESERVED: [&str; 4] = [SECRET, REVEAL, rolled::KEYWORD, TABLE];
pub(super) const SECRET: &str = "secret";
pub(super) const REVEAL: &str = "reveal";
const TABLE: &str = "table";

pub(super) fn commands() -> Vec<Command> {
    vec![
        Command::writes(MACRO_SET, set, "Save a roll under a name")
            .takes("macro", "[table] NAME EXPR")
            .completes(complete_roll)
            .example("name and dice, such as: sneak 3d6+4")
            .details(format!(
                "Use it alone or in arithmetic: {ROLL} sneak+2. Yours work across the server. A \
                 GM adds table to set one for everyone here."
            )),
        Command::reads(MACRO_LIST, list, "Your saved rolls, and the table's").takes_page(),
        Command::writes(MACRO_DELETE, delete, "Forget a saved roll")
            .takes("name", "[table] NAME")
            .completes(complete_name)
            .example("name of a saved roll, such as: sneak"),
    ]
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Member,
    Table,
}

type Saved = BTreeMap<String, String>;

/// The saved rolls that a member can use here. Their own come before the table's.
pub(crate) struct Macros {
    own: Saved,
    table: Saved,
}

impl Macros {
    pub(crate) fn load(cx: &Context<'_>) -> Result<Self> {
        let read = |owner: Owner| -> Result<Saved> {
            Ok(stored::read_or_default(cx.store, &key(cx, owner)?)?)
        };
        Ok(Self { own: read(Owner::Member)?, table: read(Owner::Table)? })
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Roll, volley_dice::Error> {
        self.parse_one_of(text, 1)
    }

    /// Reads one of `lines` rolls that came together, and so share the work of checking them.
    pub(crate) fn parse_one_of(
        &self,
        text: &str,
        lines: usize,
    ) -> Result<Roll, volley_dice::Error> {
        let saved = |name: &str| self.own.get(name).or(self.table.get(name)).cloned();
        Roll::parse_one_of(text, &saved, lines)
    }

    /// Whether `text` is a roll with no comment after it.
    pub(crate) fn is_bare(&self, text: &str) -> bool {
        self.parse(text).is_ok_and(|roll| !roll.to_string().contains('#'))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.own.keys().chain(self.table.keys())
    }

    fn of(&mut self, owner: Owner) -> &mut Saved {
        if owner == Owner::Table { &mut self.table } else { &mut self.own }
    }
}

fn set(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (owner, text) = split_owner(tx, text)?;
    let (name, dice) =
        text.split_at(text.find(|it: char| it.is_whitespace() || it == '=').unwrap_or(text.len()));
    let (name, dice) = (name.to_lowercase(), dice.trim_start_matches([' ', '=']).trim());
    if !Roll::is_macro_name(&name)
        || name.chars().count() > MAX_NAME
        || RESERVED.contains(&name.as_str())
        || name == ATTACK.as_str()
    {
        refuse!(
            "“{}” cannot be a name. Use a letter, then letters, digits or _, up to \
             {MAX_NAME}, that do not already mean something in a roll.",
            excerpt(&name)
        );
    }
    if dice.is_empty() {
        refuse!("After the name, type the roll to save.");
    }
    let mut macros = Macros::load(tx)?;
    if owner == Owner::Table {
        // It must work for everyone.
        macros.own.clear();
    }
    macros.of(owner).insert(name.clone(), dice.to_owned());
    if macros.of(owner).len() > MAX_MACROS {
        refuse!("There can be {MAX_MACROS} saved rolls at most. Delete one first.");
    }
    let roll = macros.parse(dice).map_err(|error| roll_text::refusal(&error, dice, None))?;
    if stored::encode(macros.of(owner))?.len() > MAX_BYTES {
        refuse!("Saved rolls can come to {} KB at most. Delete a long one first.", MAX_BYTES >> 10);
    }
    tx.reply.heading(format!(
        "Saved {name}{}",
        if owner == Owner::Table { " for this table" } else { "" }
    ));
    tx.reply.say(Line::new().code(format!("{ROLL} {name}")).text(" rolls ").code(dice));
    if let Some(note) = roll_text::note(&roll) {
        tx.reply.small_print(note);
    }
    if roll.is_secret() {
        tx.reply.small_print(Line::new().faint("It is always rolled in secret."));
    }
    save(tx, owner, macros.of(owner))
}

fn delete(tx: &mut Transaction<'_>, text: &str) -> Result<Done> {
    let (mut owner, text) = split_owner(tx, text)?;
    let (mut macros, name) = (Macros::load(tx)?, text.to_lowercase());
    if !macros.own.contains_key(&name) && macros.table.contains_key(&name) {
        tx.require_gm("delete the table's saved rolls")?;
        owner = Owner::Table;
    }
    if macros.of(owner).remove(&name).is_none() {
        let mut names = Names::new("saved roll");
        macros.of(owner).keys().for_each(|name| names.add(name.clone(), name, name));
        return Err(names.unknown(text).into());
    }
    tx.reply.heading(format!("Deleted {name}"));
    save(tx, owner, macros.of(owner))
}

fn list(cx: &Context<'_>, text: &str) -> Result<Answer> {
    let (macros, page, mut lines) = (Macros::load(cx)?, screen::page_alone(text)?, Vec::new());
    for (saved, note) in [(&macros.own, ""), (&macros.table, " for this table")] {
        let line = |(name, dice)| Line::new().strong(name).text(" ").code(dice).faint(note);
        lines.extend(saved.iter().map(line));
    }
    if lines.is_empty() {
        lines.push(Line::from("None yet. ").code(MACRO_SET).text(" saves a roll under a name."));
    }
    Ok(Answer::private(Pages::new("Saved rolls", MACRO_LIST, lines, &cx.viewer()).show(page)))
}

/// Whose roll the text is about, and the rest of it.
fn split_owner<'t>(cx: &Context<'_>, text: &'t str) -> Result<(Owner, &'t str), Refusal> {
    match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case(TABLE) => {
            cx.require_gm("change the table's saved rolls").map(|()| (Owner::Table, rest))
        }
        _ => Ok((Owner::Member, text)),
    }
}

fn save(tx: &mut Transaction<'_>, owner: Owner, saved: &Saved) -> Result<Done> {
    let key = key(tx, owner)?;
    tx.writes.push(if saved.is_empty() { Write::Delete(key) } else { stored::put(key, saved)? });
    if owner == Owner::Table {
        return Ok(Done::openly(Event::Changed));
    }
    tx.conceal_reply()?;
    Ok(Done::secretly(Event::Changed))
}

fn key(cx: &Context<'_>, owner: Owner) -> Result<String> {
    let place = &cx.request.place;
    Ok(if owner == Owner::Table {
        keys::table_macros(place)
    } else {
        keys::member_macros(place, &cx.member()?.id)
    })
}

fn complete_roll(_: &Context<'_>, text: &str) -> Vec<Completion> {
    finish_with(text, |head| match head.split_whitespace().filter(|word| *word != TABLE).count() {
        1 => owned(&["1d20", "2d6"]),
        _ => Vec::new(),
    })
}

fn complete_name(cx: &Context<'_>, text: &str) -> Vec<Completion> {
    one_of(text, || {
        Macros::load(cx).map(|macros| macros.names().cloned().collect()).unwrap_or_default()
    })
}
