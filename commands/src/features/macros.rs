//! Saved rolls: a member's own across the server, and a table's.

use std::cell::Cell;
use std::collections::BTreeMap;

use volley_dice::{Expr, Roll};
use volley_rules::{Line, Names, Refusal, StatValue, Unit, Viewer};

use super::screen::{self, Pages};
use super::{actor, roll_text};
use crate::command::{Answer, Command, Done, Event};
use crate::completion::{finish_with, one_of, owned};
use crate::context::{Context, Transaction};
use crate::error::{Result, refuse};
use crate::grammar::rolled;
pub(super) use crate::grammar::secret::SECRET;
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
pub(super) const REVEAL: &str = "reveal";
const TABLE: &str = "table";
/// The words before what a roll must reach, or stay under.
const GOALS: [&str; 2] = ["dc", "under"];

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
    /// The member's unit, whose stats a roll reads if the channel may know them.
    unit: Option<Unit>,
}

impl Macros {
    pub(crate) fn load(cx: &Context<'_>) -> Result<Self> {
        let read = |owner: Owner| -> Result<Saved> {
            Ok(stored::read_or_default(cx.store, &key(cx, owner)?)?)
        };
        let unit = actor::choose(cx, None, "", &Viewer::Public).ok();
        let unit = unit.filter(|unit| unit.is_known_to(&Viewer::Public)).cloned();
        Ok(Self { own: read(Owner::Member)?, table: read(Owner::Table)?, unit })
    }

    /// The table's saved rolls alone, which are the same for everyone.
    pub(crate) fn of_table(cx: &Context<'_>) -> Result<Self> {
        let table = stored::read_or_default(cx.store, &key(cx, Owner::Table)?)?;
        Ok(Self { own: Saved::new(), table, unit: None })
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
        self.read(text, lines, &|name| stat_of(self.unit.as_ref()?, name)).map(|(roll, _)| roll)
    }

    /// Reads one of `lines` rolls with the stats of `unit`, and says whether it read any.
    ///
    /// The caller keeps a hidden unit's secrets.
    pub(crate) fn parse_for(
        &self,
        text: &str,
        lines: usize,
        unit: &Unit,
    ) -> Result<(Roll, bool), volley_dice::Error> {
        self.read(text, lines, &|name| stat_of(unit, name))
    }

    /// Reads a roll for no unit in particular, and says whether it would read any stat.
    pub(crate) fn parse_for_anyone(
        &self,
        cx: &Context<'_>,
        text: &str,
    ) -> Result<(Roll, bool), volley_dice::Error> {
        let (game, viewer) = (cx.game(), cx.viewer());
        let known = || game.arrivals().iter().filter(|unit| unit.is_known_to(&viewer));
        let stand_in = |name: &str| {
            let is_stat = game.rules().takes_number(name)
                || known().any(|unit| stat_of(unit, name).is_some());
            is_stat.then(|| "1".to_owned())
        };
        self.read(text, 1, &stand_in)
    }

    fn read(
        &self,
        text: &str,
        lines: usize,
        stat: &dyn Fn(&str) -> Option<String>,
    ) -> Result<(Roll, bool), volley_dice::Error> {
        let saved = |name: &str| self.own.get(name).or(self.table.get(name)).cloned();
        let plain = Roll::parse_one_of(text, &saved, lines);
        // In a roll that is whole without stats, a stat's name is a comment, unless it is the goal.
        let has_read = Cell::new(false);
        let any = |name: &str| {
            saved(name).or_else(|| {
                let may_be = Roll::is_macro_name(name) && (plain.is_err() || is_goal(text, name));
                may_be.then(|| stat(name)).flatten().inspect(|_| has_read.set(true))
            })
        };
        if plain.is_ok() && !GOALS.iter().any(|word| text.to_lowercase().contains(word)) {
            return plain.map(|roll| (roll, false));
        }
        match Roll::parse_one_of(text, &any, lines) {
            Ok(roll) => Ok((roll, has_read.get())),
            Err(error) => plain.map(|roll| (roll, false)).map_err(|_| error),
        }
    }

    /// The stats that a roll can read, with no `as`.
    pub(crate) fn stat_names(&self) -> Vec<String> {
        let stats = self.unit.iter().flat_map(Unit::stats);
        let numbers = stats.filter(|(_, value)| matches!(value, StatValue::Number(_)));
        numbers.map(|(name, _)| name).filter(|name| Roll::is_macro_name(name)).collect()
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

/// A unit's stat as a part of a roll. One of its own may also be dice.
fn stat_of(unit: &Unit, name: &str) -> Option<String> {
    let dice = || unit.own_text(name).filter(|it| Expr::parse(it).is_ok()).map(str::to_owned);
    unit.number_named(name).map(|number| format!("{number}[{name}]")).or_else(dice)
}

/// Whether `name` follows one of the [`GOALS`] in `text`.
fn is_goal(text: &str, name: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    words.windows(2).any(|pair| GOALS.contains(&pair[0]) && pair[1] == name)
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
    let (roll, _) = macros
        .parse_for_anyone(tx, dice)
        .map_err(|error| roll_text::refusal(&error, dice, None))?;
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
