//! A pack's TOML as a tree in which every value knows its line and its field.

use std::collections::BTreeMap;
use std::fmt::Display;

use toml::de::{DeTable, DeValue};

use super::pack::PackError;
use crate::model::field;
use crate::names::excerpt;

pub(super) struct Node {
    /// Its key, as written.
    pub(super) key: String,
    path: String,
    line: usize,
    content: Content,
}

enum Content {
    Scalar(String),
    List(Vec<Node>),
    Table(Vec<Node>),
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
    let content = lines.table(table.get_ref(), "")?;
    Ok(Node { key: String::new(), path: String::new(), line: 1, content })
}

impl Node {
    pub(super) fn error(&self, cause: impl Display) -> PackError {
        PackError { line: self.line, field: self.path.clone(), cause: cause.to_string() }
    }

    /// Its key as a field's name is declared.
    pub(super) fn name(&self) -> String {
        field::key(&self.key)
    }

    /// The value as it would be typed: a list is parted by commas.
    pub(super) fn text(&self) -> Result<String, PackError> {
        match &self.content {
            Content::Scalar(text) => Ok(text.clone()),
            Content::List(items) if items.is_empty() => Ok("none".to_owned()),
            Content::List(items) => Ok(items
                .iter()
                .map(Self::text)
                .collect::<Result<Vec<String>, PackError>>()?
                .join(",")),
            Content::Table(_) => Err(self.error("This takes a value, not a table.")),
        }
    }

    /// The entries of a table, in the order written.
    pub(super) fn entries(&self) -> Result<&[Self], PackError> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.error(format!("This takes a table, written as [{}].", self.path))),
        }
    }

    /// The items of a list. Anything else is a list of one.
    pub(super) fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Takes in a table whose key differs from this one's only in its spelling.
    fn merge(&mut self, other: Self) -> Result<(), PackError> {
        let twice = other.error("This is given twice, in different spellings.");
        let (Content::Table(entries), Content::Table(more)) = (&mut self.content, other.content)
        else {
            return Err(twice);
        };
        let known: Vec<String> = entries.iter().map(Self::name).collect();
        for node in more {
            let name = node.name();
            match known.iter().position(|it| *it == name).and_then(|index| entries.get_mut(index)) {
                Some(first) => first.merge(node)?,
                None => entries.push(node),
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&Self>, PackError> {
        Ok(self.entries()?.iter().find(|entry| entry.name() == name))
    }

    pub(super) fn require(&self, name: &str, example: &str) -> Result<&Self, PackError> {
        let missing = || self.error(format!("“{name}” is missing. Add {name} = \"{example}\"."));
        self.get(name)?.ok_or_else(missing)
    }
}

/// The offset of each line feed.
struct Lines(Vec<usize>);

impl Lines {
    fn of(&self, offset: usize) -> usize {
        self.0.partition_point(|feed| *feed < offset) + 1
    }

    fn table(&self, table: &DeTable<'_>, path: &str) -> Result<Content, PackError> {
        let mut pairs: Vec<_> = table.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut seen: BTreeMap<String, usize> = BTreeMap::new();
        let mut entries: Vec<Node> = Vec::new();
        for (key, value) in pairs {
            let word = excerpt(key.get_ref());
            let path = if path.is_empty() { word } else { format!("{path}.{word}") };
            let node = self.node(key.get_ref(), path, key.span().start, value.get_ref())?;
            let index = *seen.entry(node.name()).or_insert(entries.len());
            match entries.get_mut(index) {
                Some(first) => first.merge(node)?,
                None => entries.push(node),
            }
        }
        Ok(Content::Table(entries))
    }

    fn node(
        &self,
        key: &str,
        path: String,
        offset: usize,
        value: &DeValue<'_>,
    ) -> Result<Node, PackError> {
        let content = match value {
            DeValue::String(text) => Content::Scalar(text.trim().to_owned()),
            DeValue::Integer(number) => Content::Scalar(number.to_string()),
            DeValue::Float(number) => Content::Scalar(number.to_string()),
            DeValue::Boolean(flag) => Content::Scalar(flag.to_string()),
            DeValue::Datetime(date) => Content::Scalar(date.to_string()),
            DeValue::Table(table) => self.table(table, &path)?,
            DeValue::Array(items) => {
                let items = items
                    .iter()
                    .map(|it| self.node(key, path.clone(), it.span().start, it.get_ref()));
                Content::List(items.collect::<Result<Vec<Node>, PackError>>()?)
            }
        };
        Ok(Node { key: key.to_owned(), path, line: self.of(offset), content })
    }
}
