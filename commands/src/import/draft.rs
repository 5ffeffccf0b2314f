//! A pack that is being written, and what its maker should be told about it.

use std::collections::HashSet;
use std::fmt::{self, Write};

use volley_rules::internal::on_one_line;
use volley_rules::{counted, fold};

use crate::text::{shortened, some_of};

/// The most units in one file.
pub(super) const MAX_UNITS: usize = 2_000;

/// The longest id, which is also the longest name.
pub(super) const MAX_NAME: usize = 40;

/// The longest paragraph of a sheet.
const MAX_PARAGRAPH: usize = 1_900;

/// The most names that a remark lists.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(i64),
    Flag(bool),
    Text(String),
    List(Vec<String>),
    Paragraphs(Vec<String>),
    /// One of each of these pools.
    Costs(Vec<&'static str>),
}

/// The keys and values of one unit or thing, in the order that they are written.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry(Vec<(String, Value)>);

pub(super) struct Draft {
    text: String,
    /// Each section with an id that it has.
    ids: HashSet<(&'static str, String)>,
    pub(super) remarks: Vec<String>,
    /// How many things the rules cannot play, which are text on a sheet instead.
    pub(super) kept_as_text: usize,
}

impl Entry {
    /// Sets a key, in place of any value that it had.
    pub(super) fn set(&mut self, key: impl Into<String>, value: impl Into<Value>) {
        let (key, value) = (key.into(), value.into());
        match self.0.iter_mut().find(|(known, _)| *known == key) {
            Some((_, old)) => *old = value,
            None => self.0.push((key, value)),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value)
    }

    pub(super) fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub(super) fn set_costs(&mut self, pools: &[&'static str]) {
        if !pools.is_empty() {
            self.set("cost", Value::Costs(pools.to_vec()));
        }
    }

    /// Adds words to a list, each once.
    pub(super) fn list(&mut self, key: &str, words: impl IntoIterator<Item = String>) {
        let mut all = if let Some(Value::List(old)) = self.get(key) { old.clone() } else { vec![] };
        for word in words {
            if !all.contains(&word) {
                all.push(word);
            }
        }
        if !all.is_empty() {
            self.set(key, Value::List(all));
        }
    }

    /// Puts a word into a list at `index`, or at its end if that is sooner.
    pub(super) fn list_at(&mut self, key: &str, index: usize, word: String) {
        match self.0.iter_mut().find(|(known, _)| known == key) {
            Some((_, Value::List(words))) => words.insert(index.min(words.len()), word),
            _ => self.set(key, Value::List(vec![word])),
        }
    }

    /// Gives a unit the text of its sheet.
    pub(super) fn set_notes(&mut self, notes: &[String]) {
        let mut paragraphs: Vec<String> = Vec::new();
        for note in notes {
            let mut paragraph = String::new();
            for word in note.split_whitespace() {
                if !paragraph.is_empty() && paragraph.len() + word.len() >= MAX_PARAGRAPH {
                    paragraphs.push(std::mem::take(&mut paragraph));
                }
                paragraph.extend([if paragraph.is_empty() { "" } else { " " }, word]);
            }
            paragraphs.push(paragraph);
        }
        if !paragraphs.is_empty() {
            self.set("notes", Value::Paragraphs(paragraphs));
        }
    }
}

impl Draft {
    pub(super) fn new() -> Self {
        Self { text: String::new(), ids: HashSet::new(), remarks: Vec::new(), kept_as_text: 0 }
    }

    /// Writes an entry under an id that is made from `name`, and gives that id.
    pub(super) fn add(&mut self, section: &'static str, name: &str, entry: &Entry) -> String {
        let (mut id, mut copy) = (id_of(name, MAX_NAME), 1);
        while !self.ids.insert((section, id.clone())) {
            // Counting from the number of ids finds a free one at once, however many are alike.
            copy = if copy < 9 { copy + 1 } else { copy.max(self.ids.len()) + 1 };
            id = format!("{}-{copy}", id_of(name, MAX_NAME - 6));
        }
        self.text += &format!("\n[{section}.{}]\n", Key(&id));
        for (key, value) in &entry.0 {
            self.text += &format!("{} = {value}\n", Key(key));
        }
        id
    }

    /// Remarks on some names, if there are any.
    pub(super) fn remark_on(&mut self, opening: &str, names: &[String]) {
        if !names.is_empty() {
            self.remarks.push(format!("{opening}: {}.", some_of(names, MOST_LISTED)));
        }
    }

    /// The pack's text, and all the remarks.
    pub(super) fn finish(mut self, name: &str, system: &str) -> (String, Vec<String>) {
        if self.kept_as_text > 0 {
            let (count, is) =
                (self.kept_as_text, if self.kept_as_text == 1 { "is" } else { "are" });
            let things = counted(count, "thing");
            self.remarks.push(format!("{things} cannot be automated, and {is} kept as text."));
        }
        (
            format!("name = {}\nsystem = {}\n{}", Quoted(name), Quoted(system), self.text),
            self.remarks,
        )
    }
}

/// A name as an id of at most `most` characters.
pub(super) fn id_of(name: &str, most: usize) -> String {
    let id: String = fold(name).replace(' ', "-").chars().take(most).collect();
    id.trim_end_matches('-').to_owned()
}

/// A name that a pack takes, and whether it had to be shortened for that.
pub(super) fn fitted(name: &str) -> (String, bool) {
    let name = on_one_line(name);
    let short = shortened(&name, MAX_NAME);
    (short.clone(), short != name)
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Value {
    /// As it would be typed after `key=`.
    pub(super) fn typed(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List(words) | Self::Paragraphs(words) => words.join(","),
            Self::Number(_) | Self::Flag(_) | Self::Costs(_) => self.to_string(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |words: &[String]| -> Vec<String> {
            words.iter().map(|word| Quoted(word).to_string()).collect()
        };
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Text(text) => write!(out, "{}", Quoted(text)),
            Self::List(words) => write!(out, "[{}]", quoted(words).join(", ")),
            Self::Costs(pools) => write!(out, "{{ {} = 1 }}", pools.join(" = 1, ")),
            Self::Paragraphs(texts) => write!(out, "[\n  {},\n]", quoted(texts).join(",\n  ")),
        }
    }
}

struct Key<'a>(&'a str);

impl fmt::Display for Key<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = self.0.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        if is_bare { out.write_str(self.0) } else { Quoted(self.0).fmt(out) }
    }
}

/// A string on one line. It may be printed to a terminal, so it holds no control code.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        self.0.chars().try_for_each(|letter| match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Ok(()),
            _ => out.write_char(if letter.is_control() { ' ' } else { letter }),
        })?;
        out.write_char('"')
    }
}
