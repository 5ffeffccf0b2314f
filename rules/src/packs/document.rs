//! A pack's TOML as a tree in which every value knows its line and its field.

use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;

use toml::de::{DeTable, DeValue};

use super::pack::PackError;
use crate::model::field;
use crate::names::excerpt;

/// The most tables and lists that a value can be inside. A unit in a scenario is inside five.
const MAX_DEPTH: usize = 16;

/// The most characters in one value, as many as in a whole command.
const MAX_VALUE: usize = 2_000;

pub(super) struct Node {
    /// The items of a list share the list's.
    label: Rc<Label>,
    line: usize,
    content: Content,
}

#[derive(Default)]
struct Label {
    /// As written.
    key: String,
    /// As a field's name is declared.
    name: String,
    /// The keys from the top of the file down to this one.
    path: String,
}

enum Content {
    Scalar(String),
    List(Vec<Node>),
    Table(Table),
}

/// Entries in the order written.
#[derive(Default)]
struct Table {
    entries: Vec<Node>,
    by_name: HashMap<String, usize>,
}

pub(super) fn parse(source: &str) -> Result<Node, PackError> {
    let starts: Vec<usize> = source.match_indices('\n').map(|(offset, _)| offset).collect();
    let lines = Lines(starts);
    let table = DeTable::parse(source).map_err(|error| {
        let line = lines.of(error.span().map_or(0, |span| span.start));
        let written = source.lines().nth(line - 1).unwrap_or_default();
        let field = excerpt(written.split('=').next().unwrap_or_default().trim());
        PackError { line, field, cause: format!("This is not valid TOML: {}.", error.message()) }
    })?;
    let content = lines.table(table.get_ref(), "", 0)?;
    Ok(Node { label: Rc::default(), line: 1, content })
}

impl Node {
    pub(super) fn error(&self, cause: impl Display) -> PackError {
        PackError { line: self.line, field: self.label.path.clone(), cause: cause.to_string() }
    }

    /// Its key, as written.
    pub(super) fn key(&self) -> &str {
        &self.label.key
    }

    /// Its key as a field's name is declared.
    pub(super) fn name(&self) -> &str {
        &self.label.name
    }

    /// The value as it would be typed: a list is parted by commas.
    pub(super) fn text(&self) -> Result<String, PackError> {
        let text = match &self.content {
            Content::Scalar(text) => text.clone(),
            Content::List(items) if items.is_empty() => "none".to_owned(),
            Content::List(items) => {
                items.iter().map(Self::text).collect::<Result<Vec<String>, PackError>>()?.join(",")
            }
            Content::Table(_) => return Err(self.error("This takes a value, not a table.")),
        };
        match text.chars().nth(MAX_VALUE) {
            Some(_) => Err(self.error(format!("A value has at most {MAX_VALUE} characters."))),
            None => Ok(text),
        }
    }

    /// The entries of a table, in the order written.
    pub(super) fn entries(&self) -> Result<&[Self], PackError> {
        Ok(&self.table()?.entries)
    }

    /// The items of a list. Anything else is a list of one.
    pub(super) fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&Self>, PackError> {
        let table = self.table()?;
        Ok(table.by_name.get(name).map(|index| &table.entries[*index]))
    }

    pub(super) fn require(&self, name: &str, example: &str) -> Result<&Self, PackError> {
        let missing = || self.error(format!("“{name}” is missing. Add {name} = \"{example}\"."));
        self.get(name)?.ok_or_else(missing)
    }

    fn table(&self) -> Result<&Table, PackError> {
        match &self.content {
            Content::Table(table) => Ok(table),
            _ => Err(self.error(format!("This takes a table, written as [{}].", self.label.path))),
        }
    }
}

impl Table {
    /// Adds an entry. Tables whose keys differ only in their spelling become one.
    fn add(&mut self, node: Node) -> Result<(), PackError> {
        let index = *self.by_name.entry(node.name().to_owned()).or_insert(self.entries.len());
        let Some(first) = self.entries.get_mut(index) else {
            self.entries.push(node);
            return Ok(());
        };
        let twice = node.error("This is given twice, in different spellings.");
        match (&mut first.content, node.content) {
            (Content::Table(table), Content::Table(more)) => {
                more.entries.into_iter().try_for_each(|entry| table.add(entry))
            }
            _ => Err(twice),
        }
    }
}

/// The offset of each line feed.
struct Lines(Vec<usize>);

impl Lines {
    fn of(&self, offset: usize) -> usize {
        self.0.partition_point(|feed| *feed < offset) + 1
    }

    fn table(&self, written: &DeTable<'_>, path: &str, depth: usize) -> Result<Content, PackError> {
        let mut pairs: Vec<_> = written.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut table = Table::default();
        for (key, value) in pairs {
            let (offset, key) = (key.span().start, key.get_ref());
            let path =
                if path.is_empty() { excerpt(key) } else { format!("{path}.{}", excerpt(key)) };
            let label = Rc::new(Label { key: key.to_string(), name: field::key(key), path });
            table.add(self.node(label, offset, value.get_ref(), depth + 1)?)?;
        }
        Ok(Content::Table(table))
    }

    fn node(
        &self,
        label: Rc<Label>,
        offset: usize,
        value: &DeValue<'_>,
        depth: usize,
    ) -> Result<Node, PackError> {
        let line = self.of(offset);
        if depth > MAX_DEPTH {
            let cause = format!("Tables and lists can be at most {MAX_DEPTH} levels deep.");
            return Err(PackError { line, field: excerpt(&label.path), cause });
        }
        let content = match value {
            DeValue::String(text) => Content::Scalar(text.trim().to_owned()),
            DeValue::Integer(number) => Content::Scalar(number.to_string()),
            DeValue::Float(number) => Content::Scalar(number.to_string()),
            DeValue::Boolean(flag) => Content::Scalar(flag.to_string()),
            DeValue::Datetime(date) => Content::Scalar(date.to_string()),
            DeValue::Table(table) => self.table(table, &label.path, depth)?,
            DeValue::Array(items) => {
                let items = items.iter().map(|item| {
                    self.node(Rc::clone(&label), item.span().start, item.get_ref(), depth + 1)
                });
                Content::List(items.collect::<Result<Vec<Node>, PackError>>()?)
            }
        };
        Ok(Node { label, line, content })
    }
}
