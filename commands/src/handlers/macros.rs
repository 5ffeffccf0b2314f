//! Saved rolls: a member's own across the server, and a table's.

use std::collections::BTreeMap;

use volley_dice::Roll;
use volley_rules::{Line, Names, Refusal};

use crate::catalogue::first_word;
use crate::run::{Context, Delivery};
use crate::{Write, keys, refuse, stored};

const MAX_MACROS: usize = 100;
const MAX_NAME: usize = 32;

/// Words that mean something else after `/roll`, `/odds` or `/macro`.
const RESERVED: [&str; 5] = ["secret", "reveal", "rolled", "attack", "table"];

type Saved = BTreeMap<String, String>;

/// The saved rolls that a member can use here. Their own come before the table's.
pub(crate) struct Macros {
    own: Saved,
    table: Saved,
}

impl Macros {
    pub(crate) fn load(cx: &Context<'_>) -> Result<Self, Refusal> {
        let read = |for_table: bool| {
            Ok::<Saved, Refusal>(stored::read_or_default(cx.store, &key(cx, for_table)?)?)
        };
        Ok(Self { own: read(false)?, table: read(true)? })
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Roll, volley_dice::Error> {
        Roll::parse_with(text, &|name| self.own.get(name).or(self.table.get(name)).cloned())
    }

    /// Whether `text` is a roll with no comment after it.
    pub(crate) fn is_bare(&self, text: &str) -> bool {
        self.parse(text).is_ok_and(|roll| !roll.to_string().contains('#'))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.own.keys().chain(self.table.keys())
    }

    fn of(&mut self, for_table: bool) -> &mut Saved {
        if for_table { &mut self.table } else { &mut self.own }
    }
}

pub(crate) fn set(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (for_table, text) = scope(cx, text)?;
    let (name, dice) =
        text.split_at(text.find(|it: char| it.is_whitespace() || it == '=').unwrap_or(text.len()));
    let (name, dice) = (name.to_lowercase(), dice.trim_start_matches([' ', '=']).trim());
    if !Roll::is_macro_name(&name)
        || name.chars().count() > MAX_NAME
        || RESERVED.contains(&name.as_str())
    {
        refuse!(
            "“{}” cannot be a name. Use a letter, then letters, digits or _, up to {MAX_NAME}, that do not already mean something in a roll.",
            crate::excerpt(&name)
        );
    }
    if dice.is_empty() {
        refuse!("After the name, type the roll to save.");
    }
    let mut macros = Macros::load(cx)?;
    if for_table {
        // It must work for everyone.
        macros.own.clear();
    }
    macros.of(for_table).insert(name.clone(), dice.to_owned());
    if macros.of(for_table).len() > MAX_MACROS {
        refuse!("There can be {MAX_MACROS} saved rolls at most. Delete one first.");
    }
    let roll = macros.parse(dice).map_err(|error| super::roll::refusal(&error, dice, None))?;
    cx.draft.heading(format!("Saved {name}{}", if for_table { " for this table" } else { "" }));
    cx.draft.say(Line::new().code(format!("/roll {name}")).text(" rolls ").code(dice));
    cx.draft.say(Line::new().faint(format!("Read as: {}", roll.reading())));
    save(cx, for_table, macros.of(for_table))
}

pub(crate) fn delete(cx: &mut Context<'_>, text: &str) -> Result<(), Refusal> {
    let (mut for_table, text) = scope(cx, text)?;
    let (mut macros, name) = (Macros::load(cx)?, text.to_lowercase());
    if !macros.own.contains_key(&name) && macros.table.contains_key(&name) {
        cx.require_gm("delete the table's saved rolls")?;
        for_table = true;
    }
    if macros.of(for_table).remove(&name).is_none() {
        let mut names = Names::new("saved roll");
        macros.of(for_table).keys().for_each(|name| names.add(name.clone(), name, name));
        return Err(names.unknown(text));
    }
    cx.draft.heading(format!("Deleted {name}"));
    save(cx, for_table, macros.of(for_table))
}

pub(crate) fn list(cx: &mut Context<'_>, _: &str) -> Result<(), Refusal> {
    let macros = Macros::load(cx)?;
    cx.delivery = Delivery::Whispered;
    cx.draft.heading("Saved rolls");
    for (saved, note) in [(&macros.own, ""), (&macros.table, " for this table")] {
        let line = |(name, dice): (&String, &String)| {
            Line::new().strong(name).text(" ").code(crate::shortened(dice, 80)).faint(note)
        };
        cx.draft.extend(saved.iter().map(line));
    }
    if macros.names().next().is_none() {
        cx.draft.say(Line::from("None yet. Save one with ").code("/macro set sneak 3d6+4"));
    }
    Ok(())
}

/// Whether the text starts with `table`, and the rest of it.
fn scope<'t>(cx: &Context<'_>, text: &'t str) -> Result<(bool, &'t str), Refusal> {
    match first_word(text) {
        (word, rest) if word.eq_ignore_ascii_case("table") => {
            cx.require_gm("change the table's saved rolls").map(|()| (true, rest))
        }
        _ => Ok((false, text)),
    }
}

fn save(cx: &mut Context<'_>, for_table: bool, saved: &Saved) -> Result<(), Refusal> {
    let key = key(cx, for_table)?;
    cx.writes.push(if saved.is_empty() { Write::Delete(key) } else { stored::put(key, saved)? });
    if !for_table {
        cx.confide();
    }
    Ok(())
}

fn key(cx: &Context<'_>, for_table: bool) -> Result<String, Refusal> {
    let place = &cx.request.place;
    Ok(if for_table {
        keys::table_macros(place)
    } else {
        keys::member_macros(place, &cx.member()?.id)
    })
}
