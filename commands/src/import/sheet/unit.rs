//! One row of a spreadsheet as a unit.

use std::collections::HashMap;

use volley_rules::internal::keys::NEW;
use volley_rules::internal::{SettingKind, System};
use volley_rules::{Library, Names, Setting, UnitId, fold};

use super::attack::{self, Armoury};
use super::grid::Row;
use super::headers::Role;
use super::layout::Column;
use super::{cells, kinds};
use crate::import::draft::{Draft, Entry, MAX_NAME, Value, id_of};
use crate::import::faults::Faults;
use crate::import::fifth;
use crate::text::excerpt;

/// The longest text of a unit's own stat, and of its `about`.
const MAX_OWN_TEXT: usize = 100;
const MAX_ABOUT: usize = 600;

const REACTIONS: &str = "reactions";

/// All that is the same for each row.
pub(super) struct Reader<'a> {
    pub(super) library: &'a Library,
    pub(super) system: &'a System,
    pub(super) columns: &'a [Column],
    pub(super) armoury: Option<&'a Armoury>,
    /// From [`things_by_name`].
    pub(super) things: HashMap<String, String>,
    pub(super) has_decimal_commas: bool,
}

/// A unit while its cells are read.
#[derive(Default)]
struct Unit {
    entry: Entry,
    notes: Vec<String>,
    /// How many of the notes stand for something that could not be automated.
    left_as_text: usize,
    /// How many weapons of its own it has.
    arms: usize,
}

impl Unit {
    fn keep_as_text(&mut self, column: &Column, text: &str) {
        self.notes.push(labelled(column, text));
        self.left_as_text += 1;
    }

    fn arm(&mut self, armoury: &Armoury, weapon: &Entry, draft: &mut Draft) {
        let names = [&self.entry, weapon].map(|it| it.get("name").map(Value::typed));
        let id =
            draft.add(armoury.section, &names.map(Option::unwrap_or_default).join(" "), weapon);
        // An attack that names nothing takes the first, which should be no spell.
        self.entry.list_at(armoury.section, self.arms, id);
        self.arms += 1;
    }
}

impl Reader<'_> {
    /// Adds the unit to `draft`, or its faults to `faults`.
    pub(super) fn add(
        &self,
        (name, row): (&str, &Row),
        draft: &mut Draft,
        faults: &mut Faults,
    ) -> Result<(), Faults> {
        let mut unit = Unit::default();
        unit.entry.set("name", name);
        let mut attack = Vec::new();
        let place = |column: &Column| format!("line {}, {}", row.line, excerpt(&column.header));
        let filled = self.columns.iter().zip(&row.cells).filter(|(_, cell)| !cells::is_blank(cell));
        for (column, cell) in filled {
            let blame = |cause: String| faults.add(&place(column), cause);
            match &column.role {
                Role::Name | Role::System => {}
                Role::Like => unit.entry.set("like", id_of(cell, MAX_NAME)),
                Role::About if cell.chars().nth(MAX_ABOUT).is_none() => {
                    unit.entry.set("about", cell.as_str());
                }
                Role::About | Role::Notes => unit.notes.push(labelled(column, cell)),
                Role::Attack(part) => attack.push((column, (*part, cell.as_str()))),
                Role::Slots => self.slots(&mut unit, cell).or_else(blame)?,
                Role::Attacks => self.attacks(&mut unit, column, cell, draft),
                Role::Setting(key) => match kinds::of(key, self.system) {
                    SettingKind::Things => self.things(&mut unit, column, key, cell),
                    SettingKind::List => self.words(&mut unit, column, key, cell).or_else(blame)?,
                    _ => self.setting(&mut unit, column, key, cell).or_else(blame)?,
                },
                Role::Own(key) => self.own(&mut unit, column, key, cell).or_else(blame)?,
            }
        }
        if let Some(armoury) = self.armoury {
            let (columns, parts): (Vec<&Column>, Vec<_>) = attack.into_iter().unzip();
            let (weapon, unused) = armoury.weapon(&parts);
            unused.into_iter().for_each(|it| unit.keep_as_text(columns[it], parts[it].1));
            weapon.iter().for_each(|weapon| unit.arm(armoury, weapon, draft));
        }
        let is_player = match unit.entry.get("side") {
            Some(side) => !side.typed().starts_with(['e', 'E']),
            None => {
                ["class", "player"].iter().any(|it| unit.entry.get(&[NEW, it].concat()).is_some())
            }
        };
        if self.system.id() == fifth::ID && is_player && unit.entry.get("hero").is_none() {
            unit.entry.set("hero", true);
        }
        self.write_notes(&mut unit)
            .or_else(|cause| faults.add(&format!("line {}", row.line), cause))?;
        draft.kept_as_text += unit.left_as_text;
        draft.add("units", name, &unit.entry);
        Ok(())
    }

    fn setting(
        &self,
        unit: &mut Unit,
        column: &Column,
        key: &str,
        cell: &str,
    ) -> Result<(), String> {
        let value = match kinds::of(key, self.system) {
            SettingKind::Flag => cells::flag(cell).map_or(cell.into(), Value::Flag),
            SettingKind::Pool if cell.contains('/') && !cell.contains('(') => {
                let (left, most) = cell.split_once('/').unwrap_or_default();
                let (left, most) = (self.number(left.trim())?.0, self.number(most.trim())?.0);
                let maximum = format!("max_{key}");
                self.check_all(&[(key.into(), left.typed()), (maximum.clone(), most.typed())])?;
                unit.entry.set(maximum, most);
                unit.entry.set(key, left);
                return Ok(());
            }
            SettingKind::Word => cell.to_lowercase().into(),
            SettingKind::Other if matches!(key, "pos" | "position") => cell.into(),
            _ => {
                let (value, has_remark) = self.number(cell)?;
                // A score's modifier in brackets says nothing new.
                if has_remark && !cell.contains("(+") && !cell.contains("(-") {
                    unit.notes.push(labelled(column, cell));
                }
                value
            }
        };
        self.check(key, &value)?;
        unit.entry.set(key, value);
        Ok(())
    }

    fn words(&self, unit: &mut Unit, column: &Column, key: &str, cell: &str) -> Result<(), String> {
        let words = if self.system.id() == fifth::ID && fifth::DEFENCES.contains(&key) {
            let (words, unread) = fifth::defences(cell);
            unread.iter().for_each(|text| unit.keep_as_text(column, text));
            words
        } else {
            let words: Vec<String> =
                cells::list(cell).map(|it| fold(it).replace(' ', "_")).collect();
            self.check(key, &Value::List(words.clone()))?;
            words
        };
        unit.entry.list(key, words);
        Ok(())
    }

    fn slots(&self, unit: &mut Unit, cell: &str) -> Result<(), String> {
        for (level, count) in
            (1..).zip(cell.split(['/', ',', ';', ' ']).filter(|it| !it.is_empty()))
        {
            let Ok(count) = count.parse::<i64>() else {
                return Err("Give the slots of each level in turn, such as: 4/3/2".to_owned());
            };
            let (key, count) = (format!("slots{level}"), Value::Number(count));
            self.check(&key, &count)?;
            unit.entry.set(key, count);
        }
        Ok(())
    }

    /// Makes a weapon of each attack in a cell. One that is not all understood is text too.
    fn attacks(&self, unit: &mut Unit, column: &Column, cell: &str, draft: &mut Draft) {
        let Some(armoury) = self.armoury else { return };
        let texts = cell.splitn(attack::MOST_IN_CELL, [';', '\n']).map(str::trim);
        for text in texts.filter(|text| !text.is_empty()) {
            let (weapon, unused) = armoury.weapon(&attack::parts(text));
            weapon.iter().for_each(|weapon| unit.arm(armoury, weapon, draft));
            if weapon.is_none() || !unused.is_empty() {
                unit.keep_as_text(column, text);
            }
        }
    }

    /// Lists the things that a pack defines. Any other is text.
    fn things(&self, unit: &mut Unit, column: &Column, key: &str, cell: &str) {
        let mut ids = match unit.entry.get(key) {
            Some(Value::List(earlier)) => earlier.clone(),
            _ => Vec::new(),
        };
        for word in cells::list(cell) {
            let id = id_of(word, MAX_NAME);
            let thing = self.things.get(&id).cloned();
            match thing.filter(|id| self.check(key, &id.as_str().into()).is_ok()) {
                Some(id) => ids.push(id),
                // A spell may be one, as a shield is.
                None if is_spells(column) && self.is_reaction(&id) => {
                    unit.entry.list(REACTIONS, [id])
                }
                None => unit.keep_as_text(column, word),
            }
        }
        if !ids.is_empty() {
            unit.entry.set(key, Value::List(ids));
        }
    }

    fn is_reaction(&self, id: &str) -> bool {
        self.system.is_stat(REACTIONS) && self.check(REACTIONS, &id.into()).is_ok()
    }

    fn own(&self, unit: &mut Unit, column: &Column, key: &str, cell: &str) -> Result<(), String> {
        let value = match self.number(cell)? {
            (Value::Number(number), false) => Value::Number(number),
            // A challenge rating of 1/4 is no pool.
            _ if matches!(key, "cr" | "challenge") && cell.starts_with("1/") => {
                cell.replace('/', "⁄").into()
            }
            _ => cell.into(),
        };
        let key = [NEW, key].concat();
        match cell.chars().nth(MAX_OWN_TEXT).is_none() && self.check(&key, &value).is_ok() {
            true => unit.entry.set(key, value),
            false => unit.keep_as_text(column, cell),
        }
        Ok(())
    }

    /// A cell's number and whether words follow it, or else its text, for the rules to judge.
    fn number(&self, cell: &str) -> Result<(Value, bool), String> {
        Ok(match cells::number(cell, self.has_decimal_commas)? {
            Some(it) => (it.digits.parse().map_or(it.digits.into(), Value::Number), it.has_remark),
            None => (cell.into(), false),
        })
    }

    /// A system that has no `notes` keeps them in `about`.
    fn write_notes(&self, unit: &mut Unit) -> Result<(), String> {
        if self.system.is_setting("notes") || unit.notes.is_empty() {
            unit.entry.set_notes(&unit.notes);
            return Ok(());
        }
        let about = unit.entry.get("about").map(Value::typed);
        let about =
            about.into_iter().chain(unit.notes.drain(..)).collect::<Vec<String>>().join(" · ");
        if about.chars().nth(MAX_ABOUT).is_some() {
            return Err(format!(
                "A unit of this system holds {MAX_ABOUT} characters of text at most."
            ));
        }
        unit.entry.set("about", about);
        Ok(())
    }

    fn check(&self, key: &str, value: &Value) -> Result<(), String> {
        self.check_all(&[(key.to_owned(), value.typed())])
    }

    fn check_all(&self, settings: &[Setting]) -> Result<(), String> {
        let made = self.library.blank(self.system.id(), "It", UnitId::new(0), settings);
        made.map(drop).map_err(|why| why.to_string())
    }
}

/// The id of each thing, by that id and by its name as an id, unless others share the name.
pub(super) fn things_by_name(things: &Names<String>) -> HashMap<String, String> {
    let mut by_name: HashMap<String, Option<&String>> = HashMap::new();
    for (id, name, _) in things.iter() {
        by_name.entry(id_of(name, MAX_NAME)).and_modify(|it| *it = None).or_insert(Some(id));
    }
    by_name.extend(things.iter().map(|(id, ..)| (id.clone(), Some(id))));
    by_name.into_iter().filter_map(|(name, id)| Some((name, id?.clone()))).collect()
}

fn is_spells(column: &Column) -> bool {
    fold(&column.header).starts_with("spell")
}

fn labelled(column: &Column, text: &str) -> String {
    match column.role == Role::About
        || column.header.is_empty()
        || fold(&column.header).starts_with("note")
    {
        true => text.to_owned(),
        false => format!("{}: {text}", column.header),
    }
}
