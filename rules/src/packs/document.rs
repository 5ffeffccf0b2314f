//! A pack's TOML as a tree in which every value knows its line and its field.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::faults::{Fault, Faults, Fix, Stopped};
use super::loose;
use crate::Refusal;
use crate::model::field::{self, Fields};
use crate::model::source::Source;
use crate::names::excerpt;

/// The most tables and lists that a value can be inside. A unit in a scenario is inside five.
const MAX_DEPTH: usize = 16;

/// The most characters in one value, as many as in a whole command.
const MAX_VALUE: usize = 2_000;

/// The most characters in one list of steps, or in a unit's notes.
const MAX_SOURCE: usize = 30_000;

/// The sections whose entries need no headings of their own.
const FLAT: [&str; 7] = ["house_rules", "stats", "pools", "fields", "steps", "on", "tables"];

pub(super) struct Node {
    /// The items of a list share the list's.
    label: Rc<Label>,
    line: usize,
    /// The line of each of its own, for a text that spreads over several.
    lines: Vec<usize>,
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

pub(super) fn parse(source: &str, faults: &mut Faults) -> Result<Node, Stopped> {
    if let Ok(table) = DeTable::parse(source) {
        return Lines::new(source, faults).root(table.get_ref());
    }
    let mended = loose::mend(source, faults)?;
    let mut lines = Lines::new(&mended, faults);
    let table = DeTable::parse(&mended).map_err(|error| {
        let cause = "This clashes with an earlier line of the same name, or is nested too deep.";
        let line = lines.of(error.span().map_or(0, |span| span.start));
        Fault { line, field: String::new(), cause: cause.into(), fix: None }
    });
    let table = lines.faults.or_stop(table)?;
    lines.root(table.get_ref())
}

impl Node {
    /// A table with nothing in it.
    pub(super) fn empty() -> Self {
        Self {
            label: Rc::default(),
            line: 1,
            lines: Vec::new(),
            content: Content::Table(Table::default()),
        }
    }

    pub(super) fn error(&self, cause: impl Display) -> Fault {
        let field = self.label.path.clone();
        Fault { line: self.line, field, cause: cause.to_string(), fix: None }
    }

    /// A refusal of its key or its value, with the likely word if one is in doubt.
    pub(super) fn refused(&self, why: Refusal) -> Fault {
        let Some((typed, candidates)) = why.candidates() else { return self.error(why) };
        let is_near = |meant: &&String| strsim::osa_distance(&typed.to_lowercase(), meant) <= 2;
        let near = candidates.iter().map(|(_, meant)| meant).filter(|_| typed.len() <= 80);
        let meant = near.into_iter().find(is_near).cloned();
        self.error(&why).with(Fix::Word { typed: typed.to_owned(), meant })
    }

    /// As [`Node::refused`], or with an example of what its field among `fields` takes.
    pub(super) fn refused_as(&self, fields: &Fields, why: Refusal) -> Fault {
        let fault = self.refused(why);
        let is_mended = matches!(fault.fix.as_deref(), Some(Fix::Word { meant: Some(_), .. }));
        let example = fields.slot(self.name()).filter(|_| !is_mended).and_then(|slot| {
            Fix::example(self.key(), &fields[slot].kind, &self.text().unwrap_or_default())
        });
        example.into_iter().fold(fault, Fault::with)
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
    pub(super) fn text(&self) -> Result<String, Fault> {
        let text = match &self.content {
            Content::Scalar(text) => text.clone(),
            Content::List(items) if items.is_empty() => "none".to_owned(),
            Content::List(items) => {
                items.iter().map(Self::text).collect::<Result<Vec<String>, Fault>>()?.join(",")
            }
            Content::Table(_) => {
                return Err(self.error(
                    "This takes one value, and cannot be a heading or have a dot after it.",
                ));
            }
        };
        match text.chars().nth(MAX_VALUE) {
            Some(_) => Err(self.error(format!("A value has at most {MAX_VALUE} characters."))),
            None => Ok(text),
        }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// The value as lines that know their places. Each item of a list starts a line.
    pub(super) fn source(&self) -> Result<Source, Fault> {
        let (mut texts, mut lines) = (Vec::new(), Vec::new());
        for item in self.items() {
            let Content::Scalar(text) = &item.content else {
                return Err(item.error("This takes one text, in quotes."));
            };
            let line = |index: usize| item.lines.get(index).copied().unwrap_or(item.line);
            lines.extend((0..text.split('\n').count()).map(line));
            texts.push(text.as_str());
        }
        let text = texts.join("\n");
        match text.chars().nth(MAX_SOURCE) {
            Some(_) => Err(self.error(format!("This has at most {MAX_SOURCE} characters."))),
            None => Ok(Source { text, lines }),
        }
    }

    /// The entries of a table, in the order written.
    pub(super) fn entries(&self) -> Result<&[Self], Fault> {
        Ok(&self.table()?.entries)
    }

    /// The items of a list. Anything else is a list of one.
    pub(super) fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&Self>, Fault> {
        let table = self.table()?;
        Ok(table.by_name.get(name).map(|index| &table.entries[*index]))
    }

    pub(super) fn require(&self, name: &str, example: &str) -> Result<&Self, Fault> {
        let missing = || {
            let fix = Fix::Example(format!("{name} = \"{example}\""));
            self.error(format!("“{name}” is missing.")).with(fix)
        };
        self.get(name)?.ok_or_else(missing)
    }

    fn table(&self) -> Result<&Table, Fault> {
        match &self.content {
            Content::Table(table) => Ok(table),
            _ if self.label.path.starts_with("scenarios.") && self.name() == "units" => {
                let fix = Fix::Example("units = [{ unit = \"ogre\", count = 2 }]".into());
                Err(self.error("Each unit of a scenario goes in curly brackets.").with(fix))
            }
            _ => {
                let cause =
                    "This needs a heading with a name, and its settings on the lines below.";
                let section = self.label.path.split('.').next().unwrap_or_default();
                let id = if self.label.path == section && FLAT.contains(&section) {
                    ""
                } else {
                    ".my-name"
                };
                Err(self.error(cause).with(Fix::Example(format!("[{section}{id}]"))))
            }
        }
    }
}

impl Table {
    /// Adds an entry. Tables whose keys differ only in their spelling become one.
    fn add(&mut self, node: Node) -> Result<(), Fault> {
        let index = *self.by_name.entry(node.name().to_owned()).or_insert(self.entries.len());
        let Some(first) = self.entries.get_mut(index) else {
            self.entries.push(node);
            return Ok(());
        };
        let twice = node.error("This is given twice, in different spellings. Delete one of them.");
        match (&mut first.content, node.content) {
            (Content::Table(table), Content::Table(more)) => {
                more.entries.into_iter().try_for_each(|entry| table.add(entry))
            }
            _ => Err(twice),
        }
    }
}

/// Makes the tree of one text.
struct Lines<'f> {
    /// The offset of each line feed.
    feeds: Vec<usize>,
    source: &'f str,
    faults: &'f mut Faults,
}

impl<'f> Lines<'f> {
    fn new(source: &'f str, faults: &'f mut Faults) -> Self {
        let feeds = source.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { feeds, source, faults }
    }

    /// Where each line of a text stands, if it was written over several at `span`.
    ///
    /// Escapes can join and part lines, so each is looked for among the next few.
    fn of_each(&self, text: &str, span: Range<usize>) -> Vec<usize> {
        let written = self.source.get(span.clone()).unwrap_or_default();
        if !written.contains('\n') {
            return Vec::new();
        }
        let (written, first): (Vec<&str>, _) = (written.split('\n').collect(), self.of(span.start));
        let is_blank =
            |line: &&&str| line.trim_matches(['"', '\'', '\\', ' ', '\t', '\r']).is_empty();
        let mut next = written.iter().take_while(is_blank).count();
        let place = |line: &str| {
            let start = line.split(['"', '\\', '\t']).next().unwrap_or_default().trim();
            let start = start.split(' ').take(4).collect::<Vec<&str>>().join(" ");
            match written.iter().skip(next).take(4).position(|it| it.contains(&start)) {
                Some(passed) => next += passed + 1,
                None if next > 0 && written[next - 1].contains(&start) => {}
                None => next = written.len().min(next + 1),
            }
            first + next - 1
        };
        text.split('\n').map(place).collect()
    }

    fn of(&self, offset: usize) -> usize {
        self.feeds.partition_point(|feed| *feed < offset) + 1
    }

    fn root(&mut self, written: &DeTable<'_>) -> Result<Node, Stopped> {
        let content = self.table(written, "", 0)?;
        Ok(Node { label: Rc::default(), line: 1, lines: Vec::new(), content })
    }

    fn table(
        &mut self,
        written: &DeTable<'_>,
        path: &str,
        depth: usize,
    ) -> Result<Content, Stopped> {
        let mut pairs: Vec<_> = written.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        let mut table = Table::default();
        for (key, value) in pairs {
            let (offset, key) = (key.span().start, key.get_ref());
            let path =
                if path.is_empty() { excerpt(key) } else { format!("{path}.{}", excerpt(key)) };
            let label = Rc::new(Label { key: key.to_string(), name: field::key(key), path });
            let node = self.node(label, offset, value, depth + 1)?;
            self.faults.or_note(table.add(node))?;
        }
        Ok(Content::Table(table))
    }

    fn node(
        &mut self,
        label: Rc<Label>,
        offset: usize,
        value: &Spanned<DeValue<'_>>,
        depth: usize,
    ) -> Result<Node, Stopped> {
        let line = self.of(offset);
        if depth > MAX_DEPTH {
            let cause = format!("Tables and lists can be at most {MAX_DEPTH} levels deep.");
            return self.faults.or_stop(Err(Fault {
                line,
                field: excerpt(&label.path),
                cause,
                fix: None,
            }));
        }
        let content = match value.get_ref() {
            DeValue::String(text) => Content::Scalar(text.trim().to_owned()),
            DeValue::Integer(number) => Content::Scalar(number.to_string()),
            DeValue::Float(number) => Content::Scalar(number.to_string()),
            DeValue::Boolean(flag) => Content::Scalar(flag.to_string()),
            DeValue::Datetime(date) => Content::Scalar(date.to_string()),
            DeValue::Table(table) => self.table(table, &label.path, depth)?,
            DeValue::Array(items) => {
                let items = items
                    .iter()
                    .map(|item| self.node(Rc::clone(&label), item.span().start, item, depth + 1));
                Content::List(items.collect::<Result<Vec<Node>, Stopped>>()?)
            }
        };
        let lines = match &content {
            Content::Scalar(text) => self.of_each(text, value.span()),
            _ => Vec::new(),
        };
        Ok(Node { label, line, lines, content })
    }
}
